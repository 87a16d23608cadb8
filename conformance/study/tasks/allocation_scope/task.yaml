format: 1
number: 5
kind: both-same
returns: answer
stands_for: LCADetector
