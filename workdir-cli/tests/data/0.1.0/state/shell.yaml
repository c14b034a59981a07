version: 1
binding: /home/u/projects/org/api
repos:
- path: /home/u/projects/org/web
  at: 1798557859142
  by: write
  touched: true
  wrote: 1798557859142
