
_workdir_with_repos() {
    local typed=${COMP_WORDS[COMP_CWORD]} name
    if [[ ! ${COMP_WORDS[1]-} =~ ^(bind|path)$ || $COMP_CWORD -lt 2 || $typed == [-.~]* || $typed == */* ]]; then
        _workdir "$@"
        return
    fi
    # Not `compgen -W`, which would expand a folder named `$(…)`.
    COMPREPLY=()
    while IFS= read -r name; do
        printf -v name %q "$name"
        if [[ $name == "$typed"* ]]; then COMPREPLY+=("$name"); fi
    done < <(\command workdir repos --name 2>/dev/null)
}
complete -F _workdir_with_repos -o bashdefault -o default workdir
