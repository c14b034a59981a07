# Records the repos that this shell visits. $OLDPWD shows a visit that began and ended between two
# prompts; the value inherited from another shell is no visit.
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
    return "$__workdir_status"
}

# It goes last, because returning $? does not restore PIPESTATUS for the hooks that follow.
if [[ ${PROMPT_COMMAND[*]-} != *__workdir_prompt* ]]; then
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) &&
        [[ -n ${PROMPT_COMMAND[*]+set} && ${PROMPT_COMMAND[*]@A} == "declare -a"* ]]; then
        PROMPT_COMMAND+=(__workdir_prompt)
    elif [[ -n ${PROMPT_COMMAND-} ]]; then
        PROMPT_COMMAND+=$'\n'__workdir_prompt
    else
        PROMPT_COMMAND=__workdir_prompt
    fi
fi
