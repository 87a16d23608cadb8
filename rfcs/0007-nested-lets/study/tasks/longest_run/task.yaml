kind: neighbours
returns: answer
