kind: remove
returns: program
