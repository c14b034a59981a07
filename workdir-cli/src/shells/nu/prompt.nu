# Puts the segment in front of the prompt. starship has a module for that instead.
if $env.STARSHIP_SHELL? == null and $env.__workdir_segment? != $nu.pid {
    let own = $env.PROMPT_COMMAND? | default ''
    $env.__workdir_segment = $nu.pid
    $env.PROMPT_COMMAND = {||
        let text = if ($own | describe) == 'closure' { do $own } else { $own }
        let segment = try { ^@WORKDIR@ prompt | complete | get stdout | str trim } catch { '' }
        if $segment == '' { $text } else { $"[($segment)] ($text)" }
    }
}
