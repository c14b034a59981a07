# Puts the segment in front of the prompt, again if a theme has rebuilt it. starship has a module
# for that instead. It goes through psvar, whose text is never expanded.
__workdir_draw() {
    local lead=
    if [[ -o prompt_percent ]]; then lead='%47(V.[%47v] .)'; fi
    \builtin emulate -L zsh
    psvar[47]=$(\command @WORKDIR@ prompt 2>/dev/null)
    # Without prompt_percent, as under `emulate sh`, the text itself goes in.
    if [[ -z $lead && -n $psvar[47] ]]; then lead="[$psvar[47]] "; fi
    if [[ $lead != "${__workdir_lead-}" ]]; then PS1=${PS1/"${__workdir_lead-}"/}; fi
    if [[ $PS1 != *"$lead"* ]]; then PS1=$lead$PS1; fi
    typeset -g __workdir_lead=$lead
}

if [[ -z ${STARSHIP_SHELL-} ]]; then
    precmd_functions=("${(@)precmd_functions[@]:#__workdir_draw}" __workdir_draw)
fi
