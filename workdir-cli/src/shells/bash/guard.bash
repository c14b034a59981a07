# Wraps one package manager. A function of the user's own is kept, and runs in place of the program.
# One that replaces itself when first called, as nvm's lazy loader does, is wrapped again.
# The wrapper needs no other function, because `export -f` takes it to a child shell alone.
__workdir_guard() {
    local own run="command $1"
    own=$(declare -f "$1") || :
    if [[ $own == *workdir_allows* ]]; then
        return
    elif [[ -n $own ]]; then
        run="function workdir_own_$own"$'\n'workdir_own_$1
    fi
    eval "function $1 {
        if declare -F workdir_allows >/dev/null; then workdir_allows $1 \"\$@\" || return; fi
        $run \"\$@\"
        local status=\$?
        if [[ \$- == *i* ]] && declare -F __workdir_guard >/dev/null; then __workdir_guard $1; fi
        return \$status
    }"
}

# Only a no or a signal stops the command, so a missing or failing workdir does not.
workdir_allows() {
    [[ $- == *i* && -t 0 && -t 2 ]] || return 0
    local folder
    folder=$(\command @WORKDIR@ confirm --offer -- "$@") || (($? != 125 && $? < 128)) || return 125
    [[ -z $folder ]] || \builtin cd -- "$folder" || return
}

if [[ $- == *i* ]]; then
    # shellcheck disable=SC2043 # `init` puts the list in its place.
    for __workdir_name in @MANAGERS@; do
        if type -t "$__workdir_name" >/dev/null; then __workdir_guard "$__workdir_name"; fi
    done
    unset __workdir_name
fi
