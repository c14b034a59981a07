# Wraps one package manager. A function of the user's own is kept, and runs in place of the program.
function __workdir_guard --argument-names name
    set -l run command $name
    if functions --query $name
        functions $name | string match -q '*workdir_allows*'; and return
        functions --erase workdir_own_$name
        functions --copy $name workdir_own_$name
        set run workdir_own_$name
    end
    echo "function $name; workdir_allows $name \$argv; or return; $run \$argv; end" | source
end

# Only a no or a signal stops the command, so a missing or failing workdir does not.
function workdir_allows
    isatty stdin; and isatty stderr; or return 0
    set -l folder (command @WORKDIR@ confirm --offer -- $argv)
    test $status -ne 125 -a $status -lt 128; or return 125
    test -z "$folder"; or cd $folder
end

if status is-interactive
    for __workdir_name in @MANAGERS@
        if type --query $__workdir_name
            __workdir_guard $__workdir_name
        end
    end
    set --erase __workdir_name
end
