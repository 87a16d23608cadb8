import numpy as np

import bufir
from irtrial.oracle import interpret

PROGRAM = """
@T.prim_func
def main(Words: T.Buffer((2,), "float64"), Out: T.Buffer((1,), "float64")):
    tail: T.let = T.handle_add_byte_offset(Words.data, 5)
    Tail = T.decl_buffer((11,), "uint8", data=tail)
    V = T.view(Tail, 3, (1,), "float64")
    Out[0] = V[0]
"""


def test_five_bytes_and_three_more_is_the_second_float64():
    out = np.zeros(1)
    interpret(bufir.parse(PROGRAM), [np.array([1.5, 2.5]), out])
    assert out[0] == 2.5
