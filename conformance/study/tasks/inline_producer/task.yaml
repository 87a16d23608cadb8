format: 1
number: 11
kind: load-only
returns: program
stands_for: ComputeInliner
