
# Offers each line that `workdir ARGUMENTS` prints, if it starts with the first argument.
_workdir_offer() {
    local typed=$1 line
    shift
    # Not `compgen -W`, which would expand a folder named `$(…)`.
    while IFS= read -r line; do
        printf -v line %q "$line"
        if [[ $line == "$typed"* ]]; then COMPREPLY+=("$line"); fi
    done < <(\command workdir "$@" 2>/dev/null)
}

_workdir_with_repos() {
    local typed=${2-} before=${COMP_LINE:0:COMP_POINT} at=1 verb='' flag=''
    while [[ ${COMP_WORDS[at]-} =~ ^(-C|--session|--app)$ ]]; do
        if [[ ${COMP_WORDS[at + 1]-} == = ]]; then at=$((at + 3)); else at=$((at + 2)); fi
    done
    if ((at < COMP_CWORD)); then verb=${COMP_WORDS[at]}; fi
    # The flag is read from the line, because bash splits words at `=`, `:` and `@`.
    before=${before%"$typed"}
    if [[ $before =~ \ (-C|--session|--app|--shell|--min|--to|--repo)(=|\ +)$ ]]; then
        flag=${BASH_REMATCH[1]}
    fi
    COMPREPLY=()
    case "$verb $flag" in
        'bind --to' | 'unbind --to') _workdir_offer "$typed" sessions --live --ids ;;
        'bind ' | 'path ' | 'log --repo' | 'sessions --repo')
            if [[ $typed == -* ]]; then
                _workdir "$@"
            elif [[ $before == *[\ =] ]]; then
                _workdir_offer "$typed" repos --name
            fi
            ;;
        *) _workdir "$@" ;;
    esac
}
complete -F _workdir_with_repos -o bashdefault -o default workdir
