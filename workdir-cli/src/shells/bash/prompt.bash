# Puts the segment in front of the prompt, again if a theme has rebuilt it. starship has a module
# for that instead. The prompt names the variable, so the segment's text is never expanded.
if [[ -z ${STARSHIP_SHELL-} ]]; then __workdir_has_segment=1; fi

__workdir_draw() {
    __workdir_segment=$(\command @WORKDIR@ prompt 2>/dev/null) || :
    if [[ ${PS1-} != *__workdir_segment* ]]; then
        PS1='${__workdir_segment:+[$__workdir_segment] }'${PS1-}
    fi
}
