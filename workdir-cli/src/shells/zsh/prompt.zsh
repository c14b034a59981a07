# Puts the segment in front of the prompt, again if a theme has rebuilt it. starship has a module
# for that instead. It goes through psvar, whose text is never expanded.
__workdir_draw() {
    \builtin emulate -L zsh
    psvar[47]=$(\command @WORKDIR@ prompt 2>/dev/null)
    [[ $PROMPT == *%47v* ]] || PROMPT='%47(V.[%47v] .)'$PROMPT
}

if [[ -z ${STARSHIP_SHELL-} ]]; then
    precmd_functions=("${(@)precmd_functions:#__workdir_draw}" __workdir_draw)
fi
