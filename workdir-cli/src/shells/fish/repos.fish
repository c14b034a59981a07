complete -c workdir -n "__fish_workdir_using_subcommand bind path" -f -d repo -a "(command workdir repos --name 2>/dev/null)"
complete -c workdir -n "__fish_workdir_using_subcommand log sessions" -l repo -x -a "(command workdir repos --name 2>/dev/null)"
complete -c workdir -n "__fish_workdir_using_subcommand bind unbind" -l to -x -a "(command workdir sessions --live --ids 2>/dev/null)"
