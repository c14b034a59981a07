# Records the repos that this shell visits. $env.OLDPWD shows a visit that began and ended between two
# prompts; the value inherited from another shell is no visit.
def --env __workdir_prompt [] {
    let here = $env.__workdir_here? | default ''
    let old = $env.OLDPWD? | default ''
    let left = if $old != ($env.__workdir_old? | default $old) and $old != $env.PWD { $old } else { '' }
    if $env.PWD != $here or $left != '' {
        try { ^@WORKDIR@ visit -- $here $left | complete | ignore }
    }
    load-env { __workdir_here: $env.PWD, __workdir_old: $old }
}

$env.__workdir_here = ''
$env.__workdir_old = $env.OLDPWD? | default ''
$env.config.hooks.pre_prompt = ($env.config.hooks.pre_prompt? | default []
    | where $it != '__workdir_prompt' | append '__workdir_prompt')

def __workdir_names [] {
    ^@WORKDIR@ repos --name | complete | get stdout | lines
    | each {|name| if $name =~ '^[\w.-]+$' { $name } else { $name | to nuon } }
}

# Goes to a known checkout by its name or branch, or to the session's repo.
def --env wcd [name?: string@__workdir_names] {
    let found = ^@WORKDIR@ path --min low -- ...([$name] | compact) | complete
    if $found.exit_code != 0 { error make --unspanned { msg: ($found.stderr | str trim) } }
    cd ($found.stdout | str replace --regex '\n\z' '')
}
