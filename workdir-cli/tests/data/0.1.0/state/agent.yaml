version: 1
repos:
- path: /home/u/trees/fix
  at: 1798557859262
  by: one-call
  touched: true
  wrote: 1798557859213
- path: /home/u/projects/org/api
  at: 1798557859247
  by: write
  touched: true
  wrote: 1798557859247
agent:
  shells:
  - '@a62cbfc0.28445.76394'
  calls:
  - 12638131125462603235
  - 12638136623020744290
  - 12638134423997487868
  hooked_before: true
  prompts: 1
  told: 5120830858585870165
  owes_note: true
  told_user: 12756921744812075627
  name: gemini
  process: '@a62cbfc0.28447.76394'
  said:
  - 14074627926585892581
  denied:
  - call: 12791269019282574542
    id: 12638130025950975024
  insisted:
  - 7792736119170273878
  held:
  - /home/u/trees/fix/src/src/main does not exist, but /home/u/trees/fix/src/main does. Relative paths start at /home/u/trees/fix/src
