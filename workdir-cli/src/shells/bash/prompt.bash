# Puts the segment in front of the prompt, again if a theme has rebuilt it. starship has a module
# for that instead. The prompt names the variable, so the segment's text is never expanded.
if [[ -z ${STARSHIP_SHELL-} ]]; then __workdir_has_segment=1; fi

__workdir_draw() {
    __workdir_segment=$(\command @WORKDIR@ prompt 2>/dev/null) || :
    local lead='${__workdir_segment:+[$__workdir_segment] }'
    # Without promptvars no variable is expanded there, so the text itself goes in.
    \builtin shopt -q promptvars || lead=${__workdir_segment:+[$__workdir_segment] }
    PS1=${PS1-}
    if [[ $lead != "${__workdir_lead-}" ]]; then PS1=${PS1/"${__workdir_lead-}"/}; fi
    if [[ $PS1 != *"$lead"* ]]; then PS1=$lead$PS1; fi
    __workdir_lead=$lead
}
