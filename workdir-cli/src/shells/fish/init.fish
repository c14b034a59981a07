# Records the repos that this shell visits, including one entered and left between two prompts.
set -q __workdir_now; or set -g __workdir_now $PWD

function __workdir_moved --on-variable PWD
    if test "$PWD" != "$__workdir_now"
        set -g __workdir_left $__workdir_now
        # As in other shells, this shows workdir a visit that no prompt has recorded yet.
        set -gx OLDPWD $__workdir_now
        set -g __workdir_now $PWD
    end
end

function __workdir_prompt --on-event fish_prompt
    if test -z "$fish_private_mode"
        if test "$PWD" != "$__workdir_here"; or test -n "$__workdir_left"
            command @WORKDIR@ visit -- "$__workdir_here" "$__workdir_left" 2>/dev/null
        end
    end
    set -g __workdir_here $PWD
    set -g __workdir_left ''
end

function wcd --description "Go to a known checkout by its name or branch, or to the session's repo"
    set -l found (command @WORKDIR@ path --min low -- $argv)
    or return
    cd (string join -- \n $found | string collect)
end

function __workdir_names
    command @WORKDIR@ repos --name 2>/dev/null
end
complete -c wcd -f -a '(__workdir_names)'
