version: 1
repos:
- path: /home/u/projects/org/web
  at: 1798557859300
  by: write
  touched: true
  wrote: 1798557859300
agent:
  shells:
  - parent
  - '@a62cbfc0.28445.76394'
  calls:
  - 12638143220090513556
  hooked_before: true
  told: 4327140908117611899
  told_user: 12756921744812075627
  name: claude
  process: '@a62cbfc0.28447.76394'
  subagent: true
