# Records the repos that this shell visits. $OLDPWD shows a visit that began and ended between two
# prompts; the value inherited from another shell is no visit.
__workdir_ready=1
__workdir_here=${__workdir_here-}
__workdir_old=${__workdir_old-${OLDPWD-}}

__workdir_prompt() {
    local __workdir_status=$? __workdir_left=
    if [[ ${OLDPWD-} != "$__workdir_old" && ${OLDPWD-} != "$PWD" ]]; then
        __workdir_left=${OLDPWD-}
    fi
    if [[ $PWD != "$__workdir_here" || -n $__workdir_left ]]; then
        \command @WORKDIR@ visit -- "$__workdir_here" "$__workdir_left" 2>/dev/null || :
    fi
    __workdir_here=$PWD
    __workdir_old=${OLDPWD-}
    if [[ -n ${__workdir_has_segment-} ]]; then __workdir_draw; fi
    return "$__workdir_status"
}

# It goes last, because returning $? does not restore PIPESTATUS for the hooks that follow. A child shell
# may inherit PROMPT_COMMAND without the function, and there the entry expands to nothing.
__workdir_entry='${__workdir_ready:+__workdir_prompt}'
if [[ ${PROMPT_COMMAND[*]-} != *__workdir_prompt* ]]; then
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) &&
        [[ -n ${PROMPT_COMMAND[*]+set} && ${PROMPT_COMMAND[*]@A} == "declare -a"* ]]; then
        PROMPT_COMMAND+=("$__workdir_entry")
    elif [[ -n ${PROMPT_COMMAND-} ]]; then
        PROMPT_COMMAND+=$'\n'$__workdir_entry
    else
        PROMPT_COMMAND=$__workdir_entry
    fi
fi
unset __workdir_entry

# Goes to a known checkout by its name or branch, or to the session's repo.
function wcd {
    # The x keeps a newline at the end of a name.
    local __workdir_path
    __workdir_path=$(\command @WORKDIR@ path --min low -- "$@" && echo x) || return
    \builtin cd -- "${__workdir_path%$'\n'x}" || return
}

# Not `compgen -W`, which would expand a folder named `$(…)`.
__workdir_names() {
    local name
    COMPREPLY=()
    while IFS= read -r name; do
        printf -v name %q "$name"
        if [[ $name == "${COMP_WORDS[COMP_CWORD]}"* ]]; then COMPREPLY+=("$name"); fi
    done < <(\command @WORKDIR@ repos --name 2>/dev/null)
}
if [[ $- == *i* ]]; then complete -F __workdir_names -o dirnames wcd; fi
