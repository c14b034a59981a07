# Puts the segment in front of the prompt. starship has a module for that instead.
if not set -q STARSHIP_SHELL; and not functions fish_prompt | string match -q '*__workdir_own_prompt*'
    functions --erase __workdir_own_prompt
    functions --copy fish_prompt __workdir_own_prompt
    function fish_prompt
        # The user's prompt goes first, while it can still see the last status.
        set -l own (__workdir_own_prompt | string collect)
        set -l segment (command @WORKDIR@ prompt 2>/dev/null)
        test -n "$segment"; and printf '[%s] ' $segment
        printf %s $own
    end
end
