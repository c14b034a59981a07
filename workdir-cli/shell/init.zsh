# Records the repos that this shell visits. $OLDPWD shows a visit that began and ended between two
# prompts; the value inherited from another shell is no visit.
typeset -g __workdir_here=${__workdir_here-}
typeset -g __workdir_old=${__workdir_old-${OLDPWD-}}

__workdir_prompt() {
    \builtin emulate -L zsh
    local left=
    if [[ $OLDPWD != "$__workdir_old" && $OLDPWD != "$PWD" ]]; then
        left=$OLDPWD
    fi
    if [[ $PWD != "$__workdir_here" || -n $left ]]; then
        \command @WORKDIR@ visit -- "$__workdir_here" "$left" 2>/dev/null
    fi
    __workdir_here=$PWD
    __workdir_old=$OLDPWD
}

typeset -ga precmd_functions
precmd_functions=("${(@)precmd_functions:#__workdir_prompt}" __workdir_prompt)
