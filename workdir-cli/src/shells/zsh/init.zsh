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

# What runs outside `emulate -L zsh` must work under the user's options, such as ksh_arrays.
typeset -ga precmd_functions
precmd_functions=("${(@)precmd_functions[@]:#__workdir_prompt}" __workdir_prompt)

# Goes to a known checkout by its name or branch, or to the session's repo.
function wcd {
    # The x keeps a newline at the end of a name.
    local __workdir_path
    __workdir_path=$(\command @WORKDIR@ path --min low -- "$@" && echo x) || return
    \builtin cd -- "${__workdir_path%$'\n'x}"
}

__workdir_names() {
    local -a names
    names=(${(f)"$(\command @WORKDIR@ repos --name 2>/dev/null)"})
    compadd -a names || _files -/
}

# Without compinit there is only the older kind of completion.
__workdir_old_names() {
    \builtin emulate -L zsh
    reply=(${(f)"$(\command @WORKDIR@ repos --name 2>/dev/null)"})
}
if typeset -f compdef >/dev/null; then
    compdef __workdir_names wcd
elif [[ -o interactive ]]; then
    compctl -K __workdir_old_names wcd
fi
