format: 1
number: 7
kind: both-differ
returns: program
stands_for: DoubleBufferInjector
