# Puts the segment in front of the prompt. starship has a module for that instead.
$global:__workdir.HasSegment = -not $env:STARSHIP_SHELL
