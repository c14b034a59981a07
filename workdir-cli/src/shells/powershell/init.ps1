# Runs workdir and reads its output as UTF-8, leaving the last exit code as it was.
function global:__workdir_run {
    $code, $encoding = $global:LASTEXITCODE, [Console]::OutputEncoding
    try {
        [Console]::OutputEncoding = [Text.Encoding]::UTF8
        & @WORKDIR@ @args
    } catch {
        Write-Verbose $_
    } finally {
        $global:LASTEXITCODE, [Console]::OutputEncoding = $code, $encoding
    }
}

# Records the repos that this shell visits, including one entered and left between two prompts.
if (-not (Test-Path Variable:global:__workdir)) {
    $global:__workdir = @{ Here = ''; Left = ''; HasSegment = $false; Prompt = $function:prompt }
    # Windows PowerShell 5 has no such event, and so sees only the folders that a prompt is drawn in.
    if ($PSVersionTable.PSVersion.Major -ge 7) {
        $global:__workdir.OnMove = $ExecutionContext.InvokeCommand.LocationChangedAction
        $ExecutionContext.InvokeCommand.LocationChangedAction = {
            param($source, $move)
            $global:__workdir.Left = $env:OLDPWD = $move.OldPath.ProviderPath
            $env:PWD = $move.NewPath.ProviderPath
            if ($global:__workdir.OnMove) { $global:__workdir.OnMove.Invoke($source, $move) }
        }
    }
    function global:prompt {
        # The user's prompt goes first, while it can still see the last status.
        $text = & $global:__workdir.Prompt
        $state = $global:__workdir
        if ($PWD.Provider.Name -ne 'FileSystem') { return $text }
        if ($PWD.ProviderPath -cne $state.Here -or $state.Left) {
            $left = @($state.Here, $state.Left | Where-Object { $_ })
            __workdir_run visit @left 2>$null
        }
        $state.Here, $state.Left = $PWD.ProviderPath, ''
        $segment = if ($state.HasSegment) { __workdir_run prompt 2>$null }
        if ($segment) { "[$segment] $text" } else { $text }
    }
}

# Goes to a known checkout by its name or branch, or to the session's repo.
function global:wcd {
    param(
        [ArgumentCompleter({
            param($command, $parameter, $typed)
            __workdir_run repos --name 2>$null | Where-Object { $_.StartsWith($typed) } | ForEach-Object {
                if ($_ -match '^[\w.-]+$') { $_ }
                else { "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_) + "'" }
            }
        })]
        [string] $Name
    )
    $found = if ($Name) { __workdir_run path $Name } else { __workdir_run path --min low }
    if ($found) { Set-Location -LiteralPath ($found -join "`n") }
}
