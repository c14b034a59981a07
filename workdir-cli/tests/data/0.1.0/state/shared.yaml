version: 1
repos: []
agent:
  told: 4327140908117611899
  told_user: 12756921744812075627
  name: codex
  process: '@a62cbfc0.28442.76393'
  shared: true
