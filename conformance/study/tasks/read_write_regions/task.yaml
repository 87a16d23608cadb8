format: 1
number: 6
kind: both-differ
returns: answer
stands_for: BlockReadWriteDetector
