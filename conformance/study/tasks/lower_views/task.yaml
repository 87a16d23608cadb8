format: 1
number: 3
kind: both-same
returns: program
stands_for: MatchBufferLower
