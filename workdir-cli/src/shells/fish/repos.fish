complete -c workdir -n "__fish_seen_subcommand_from bind path" -f -d repo -a "(command workdir repos --name 2>/dev/null)"
