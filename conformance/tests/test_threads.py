import re
import subprocess
import sys

import numpy as np
import pytest

import bufir
from bufir.errors import IRError
from bufir.passes.manager import run_passes
from irtrial import cases, oracle
from irtrial.extensions.threads import fuzz
from irtrial.fuzz.generator.state.dice import Dice
from irtrial.runner import run_cases

DEVICE = '    T.func_attr({"calling_conv": 2})'


def outcome(module, inputs, **options):
    args = [np.array(inputs[param.name], np.int32) for param in module.entry.params]
    try:
        oracle.interpret(module, args, **options)
    except IRError as error:
        return str(error)
    return [each.tolist() for each in args]


def checked(program):
    (result,) = run_cases([cases.Case("kernel", program)])
    return result


@pytest.mark.parametrize("seed", range(10))
def test_a_generated_kernel_means_what_its_lowering_does_and_prints_as_it_reads(seed):
    text, inputs = fuzz.kernel(Dice(f"lowering {seed}"))
    module = bufir.parse(text)
    assert bufir.parse(str(module)) == module
    expected = outcome(module, inputs)
    assert isinstance(expected, list) and expected[1] != inputs["Out"]
    assert outcome(run_passes(module, ["lower-extensions"], verify_each=True), inputs) == expected


def test_batches_find_the_races_that_threads_one_by_one_do():
    verdicts = []
    for seed in range(10):
        text, inputs = fuzz.kernel(Dice(f"races {seed}"))
        lines = [line for line in text.splitlines() if seed % 2 or "storage_sync" not in line]
        module = bufir.parse("\n".join([*lines[:2], DEVICE, *lines[2:]]))
        verdicts.append(outcome(module, inputs, batches=None))
        assert outcome(module, inputs, batches=oracle.WHEREVER_POSSIBLE) == verdicts[-1]
    assert {isinstance(each, str) and "data-race" in each for each in verdicts} == {False, True}


def test_a_race_in_one_of_many_blocks_shows_in_batches_and_names_both_threads():
    module = bufir.parse("""
@T.prim_func
def main(A: T.Buffer((65536,), "int32"), To: T.Buffer((65536,), "int32")):
    b = T.launch_thread("blockIdx.x", 256)
    t = T.launch_thread("threadIdx.x", 256)
    S = T.alloc_shared((256,), "int32")
    S[t] = 0
    T.tvm_storage_sync("shared")
    S[To[b * 256 + t]] = t
    A[b * 256 + t] = S[t]
""")
    targets = np.tile(np.arange(256)[::-1], 256)
    assert outcome(module, {"A": np.zeros(65536), "To": targets})[0] == targets.tolist()
    targets[200 * 256 + 7] = 0
    assert re.search(
        r"`S\[0\]`: threadIdx.x = 7 writes it on line 9, and threadIdx.x = 255 writes .*blockIdx.x = 200",
        outcome(module, {"A": np.zeros(65536), "To": targets}),
    )


SIZED = """
@T.prim_func
def main(a: T.handle):
    n = T.int32()
    A = T.match_buffer(a, (n,), "int32")
    t = T.launch_thread("threadIdx.x", 64)
    if t < n:
        A[t % 40] = t
"""


def test_a_race_that_needs_a_larger_size_is_found_by_the_solver():
    failure = checked(SIZED).failure
    assert failure.code == "data-race" and "n = 41" in " ".join(failure.notes)


def test_a_barrier_that_diverges_only_at_some_sizes_is_found():
    program = """
@T.prim_func
def main(A: T.Buffer(("n",), "int32")):
    t = T.launch_thread("threadIdx.x", 64)
    if n != 77 or t < 5:
        T.tvm_storage_sync("shared")
    A[0] = 1
"""
    assert checked(program).failure.code == "divergent-barrier"


AGREEING = """
@T.prim_func
def main(A: T.Buffer(("n", 4), "float32"), B: T.Buffer((2,), "float32")):
    t = T.launch_thread("threadIdx.x", 4)
    S = T.alloc_shared((4,))
    mine = T.alloc_local((2,))
    for v in range(2):
        mine[v] = A[0, t]
    for i in range(n):
        mine[0] = mine[0] + A[i, t]
    S[t] = mine[0]
    for v in range({cleared}):
        mine[v] = 0
    for j in range(4):
        mine[1] = mine[1] * 2 + S[j]
    for i in range(n):
        if i == 20 and {condition}:
            mine[1] = {late}
    for v in range(2):
        B[v] = mine[v]
"""


@pytest.mark.parametrize(
    ("change", "races"),
    [({}, False), ({"cleared": 1}, True), ({"condition": "t > 0"}, True), ({"late": "A[i, t]"}, True)],
)
def test_threads_that_compute_one_value_may_all_store_it(change, races):
    result = checked(AGREEING.format(**{"cleared": 2, "condition": "n > 1", "late": "A[i, 0]", **change}))
    assert result.failure.code == "data-race" if races else result.shown.safety == "proved"


def test_tiles_of_a_padded_schedule_are_proved_at_every_size():
    result = checked("""
@T.prim_func(s_tir=True)
def main(a: T.handle, b: T.handle):
    n = T.int64()
    A = T.match_buffer(a, (n, 8), "int32")
    B = T.match_buffer(b, (8, n), "int32")
    S = T.sblock_alloc_buffer(((n + 3) // 4 * 4, 8), "int32", scope="shared")
    for bx in T.thread_binding((n + 3) // 4, thread="blockIdx.x"):
        for t in T.thread_binding(T.int64(32), thread="threadIdx.x"):
            S[bx * 4 + t // 8, t % 8] = T.if_then_else(bx * 4 + t // 8 < n, A[bx * 4 + t // 8, t % 8], 0)
            if bx * 4 + t % 4 < n:
                B[t // 4, bx * 4 + t % 4] = S[bx * 4 + t % 4, t // 4]
""")
    assert result.failure is None and result.shown.is_check and not result.shown.doubts


def test_a_host_function_of_any_name_is_the_entry_of_its_kernels(tmp_path):
    (tmp_path / "split.py").write_text("""
@I.ir_module
class Module:
    @T.prim_func
    def fill_kernel(p: T.handle("int32")):
        T.func_attr({"calling_conv": 2})
        A = T.decl_buffer((4,), "int32", data=p)
        t = T.launch_thread("threadIdx.x", 4)
        A[t] = t

    @T.prim_func
    def fill(A: T.Buffer((4,), "int32")):
        T.call_ffi_kernel("fill_kernel", A.data, 4, launch_params=["threadIdx.x"])
""")
    (result,) = run_cases(cases.load([tmp_path / "split.py"]))
    assert result.id.endswith("Module.fill") and result.failure is None


def test_each_thread_has_room_for_its_tile_alone():
    module = bufir.parse("""
@T.prim_func(s_tir=True)
def main(A: T.Buffer((64,), "int32")):
    L = T.sblock_alloc_buffer((64, 1 << 24), "int32", scope="local")
    for t in T.thread_binding(64, thread="threadIdx.x"):
        L[t, t * 1000] = A[t]
        T.tvm_storage_sync("shared")
        A[63 - t] = L[t, t * 1000]
""")
    assert outcome(module, {"A": range(64)}) == [list(range(63, -1, -1))]
    values = np.arange(64, dtype=np.int32)
    bufir.build(module)(values)
    assert values.tolist() == list(range(63, -1, -1))


@pytest.mark.parametrize("name", ["forward-stores", "remove-dead-stores"])
def test_passes_respect_a_barrier_that_stands_alone(name):
    def after(between):
        body = f"S[0] = 1\n    {between}\n    " + ("A[0] = S[0]" if name == "forward-stores" else "S[0] = 2")
        module = bufir.parse(
            f'@T.prim_func\ndef main(A: T.Buffer((1,), "int32"), S: T.Buffer((1,), "int32")):\n    {body}'
        )
        return run_passes(module, [name]) == module

    assert after('T.tvm_storage_sync("shared")') and not after("pass")


def test_a_program_without_threads_does_not_import_them():
    program = '@T.prim_func\ndef f(A: T.Buffer((1,))):\n  T.tvm_storage_sync("shared")\n  A[0] = 1.0'
    code = (
        "import sys, numpy, bufir; from irtrial import oracle; from bufir.passes.pipeline import lower\n"
        f"m = bufir.parse({program!r}); oracle.interpret(m, [numpy.zeros(1, 'float32')]); lower(m)\n"
        "print([name for name in sys.modules if 'extensions.threads.' in name])"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "[]\n", run.stderr
