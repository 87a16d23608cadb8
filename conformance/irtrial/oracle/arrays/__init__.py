"""Running many iterations at once, each loop an axis of NumPy's arrays.

A batch runs statement by statement, on the guess that this gives what the iterations would in their own order. The
addresses that it then touches show whether that is so. If not, or if a check fails in any lane, the batch is undone and
tried in another shape, and in the end one iteration at a time. So the shape decides only the speed, and a fault is
always found and worded by the scalar machine.
"""
