kind: scope
returns: answer
