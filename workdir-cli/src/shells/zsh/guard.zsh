# Wraps one package manager. A function of the user's own is kept, and runs in place of the program.
# One that replaces itself when first called, as nvm's lazy loader does, is wrapped again.
__workdir_guard() {
    \builtin emulate -L zsh
    local run="command $1"
    if [[ ${functions[$1]-} == *workdir_allows* ]]; then
        return
    elif (( $+functions[$1] )); then
        # A copy under another name would see that name as $0, which some loaders run.
        typeset -gA workdir_own
        autoload +X $1 2>/dev/null
        workdir_own[$1]=$functions[$1]
        run="functions[$1]=\${workdir_own[$1]}; \\$1"
    fi
    functions[$1]="workdir_allows $1 \"\$@\" || return
        { $run \"\$@\" } always { if [[ -o interactive ]]; then __workdir_guard $1; fi }"
}

# Only a no or a signal stops the command, so a missing or failing workdir does not.
workdir_allows() {
    [[ -o interactive && -t 0 && -t 2 ]] || return 0
    local folder
    folder=$(\command @WORKDIR@ confirm --offer -- "$@") || (( $? != 125 && $? < 128 )) || return 125
    [[ -z $folder ]] || \builtin cd -- "$folder"
}

if [[ -o interactive ]]; then
    for __workdir_name in @MANAGERS@; do
        if whence $__workdir_name >/dev/null; then __workdir_guard $__workdir_name; fi
    done
    unset __workdir_name
fi
