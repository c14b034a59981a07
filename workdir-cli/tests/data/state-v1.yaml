version: 1
binding: /home/u/projects/org/100%25%5B%0A]
detached: true
repos:
- path: /home/u/projects/org/api
  at: 1798195079180
  by: write
  touched: true
- path: /home/u/projects/org/web
  at: 1798195078969
  by: two-calls
  touched: true
- path: /home/u/a
  at: 1798195078000
  by: visit
- path: /home/u/b
  at: 1798195077000
  by: three-calls
- path: /home/u/c
  at: 1798195076000
  by: one-call
- path: /home/u/caf%E9
  at: 1798195075000
  by: subagent
agent:
  shells:
  - host@5e1f359a.14807.421188
  calls:
  - 12638187200555641996
  hooked_before: true
  prompts: 3
  told: 4327140908117611899
