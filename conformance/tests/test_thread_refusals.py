"""GPU kernels that cannot be read are refused with their cause and line."""

import textwrap

import pytest

import bufir
from bufir.errors import IRError

THREAD = 't = T.launch_thread("threadIdx.x", 32); '
SHUFFLE = "A[t] = T.tvm_warp_shuffle(T.tvm_warp_activemask(), A[t], 0, {}, {})"
REDUCER = 'with T.attr(T.comm_reducer(lambda x, y: x + y, [{}]), "reduce_scope", 0):;   '


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("for t in T.thread_binding(32):;   A[t] = 0", "names its thread"),
        ("t = T.launch_thread(3, 32); A[t] = 0", "takes a tag"),
        (THREAD + 'T.tvm_storage_sync("global")', "a barrier of scope `global`"),
        (THREAD + 'S = T.alloc_buffer((4,), "int32", scope="wmma.matrix_a"); S[0] = 1', "the scope `wmma.matrix_a`"),
        (THREAD + SHUFFLE.format(64, 64), "a warp of 64 threads"),
        (THREAD + SHUFFLE.format(12, 32), "must divide 32"),
        ("t = 0; " + SHUFFLE.format(32, 32), "only the threads of a kernel"),
        (THREAD + "T.tvm_thread_allreduce(T.uint32(1), A[t], True, A[0], t)", "needs a `T.attr"),
        (THREAD + REDUCER.format(0) + "T.tvm_thread_allreduce(T.uint32(2), A[t], True, A[0], t)", "takes a count"),
    ],
)
def test_a_refusal_names_its_cause(body, words):
    text = textwrap.indent(body.replace("; ", "\n"), "    ")
    with pytest.raises(IRError) as raised:
        bufir.parse(f'@T.prim_func\ndef main(A: T.Buffer((32,), "int32")):\n{text}\n')
    assert words in raised.value.message
    assert raised.value.span.line >= 3
