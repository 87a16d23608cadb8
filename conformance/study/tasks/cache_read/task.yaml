format: 1
number: 10
kind: load-only
returns: program
stands_for: CacheReadRewriter
