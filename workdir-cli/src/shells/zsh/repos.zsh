
_workdir_repos() {
    local -a names
    names=(${(f)"$(\command workdir repos --name 2>/dev/null)"})
    compadd -a names || _files -/
}

_workdir_ids() {
    local -a ids
    ids=(${(f)"$(\command workdir sessions --live --ids 2>/dev/null)"})
    compadd -a ids
}
