kind: move
returns: program
