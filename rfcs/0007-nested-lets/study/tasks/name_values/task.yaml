kind: insert
returns: program
