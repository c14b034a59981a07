
_workdir_repos() {
    local -a names
    names=(${(f)"$(\command workdir repos --name 2>/dev/null)"})
    compadd -a names || _files -/
}
