"""What a kernel checks before it runs."""

import threading
from pathlib import Path

import numpy as np
import pytest

import bufir
from bufir.codegen import generate
from bufir.runtime import Cache, compile_programs, libraries, load

SHIFT = """
@T.prim_func
def main(a: T.handle, b: T.handle, k: T.int8):
    T.func_attr({"tirx.noalias": True})
    n = T.int32()
    A = T.match_buffer(a, (n + 1,), "int32")
    B = T.match_buffer(b, (n,), "int32")
    for i in range(n):
        B[i] = A[i + 1] + T.Cast("int32", k)
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    cache = Cache(tmp_path_factory.mktemp("cache"))
    return lambda text, target="c -O2": bufir.build(bufir.parse(text), target, cache=cache)


def ints(count):
    return np.arange(count, dtype="int32")


def read_only(array):
    array.flags.writeable = False
    return array


def test_sizes_are_bound_anew_at_each_call(build):
    kernel = build(SHIFT)
    for count in (3, 0, 5, 3):
        result = ints(count)
        assert kernel(read_only(ints(count + 1)), result, np.int64(-2)) is None
        assert result.tolist() == list(range(-1, count - 1))


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((ints(4), ints(3)), "takes 3 arguments"),
        (([0, 1, 2, 3], ints(3), 0), "`A` must be a NumPy array"),
        ((ints(4).astype("int64"), ints(3), 0), "dtype int32, not int64"),
        ((ints(4).astype(">i4"), ints(3), 0), "dtype int32"),
        ((ints(4).reshape(2, 2), ints(3), 0), "rank 1"),
        ((ints(3), ints(3), 0), r"shape \(4,\), not \(3,\).*n = 3"),
        ((ints(8)[::2], ints(3), 0), "contiguous"),
        ((ints(4), read_only(ints(3)), 0), "read-only"),
        ((np.zeros(17, "uint8")[1:].view("int32"), ints(3), 0), "aligned to 4"),
        ((ints(4), ints(3), 128), "outside the range"),
        ((ints(4), ints(3), 1.0), "scalar of type int8"),
        ((ints(4), ints(3), ints(1)), "scalar of type int8"),
    ],
)
def test_bad_arguments_are_refused_even_after_a_good_call(build, args, words):
    kernel = build(SHIFT)
    kernel(ints(4), ints(3), 0)
    with pytest.raises(bufir.IRError, match=words) as raised:
        kernel(*args)
    assert raised.value.code == "bad-argument"


def test_overlap_is_refused_only_where_it_is_forbidden(build):
    memory = ints(8)
    build(SHIFT)(memory[:4], memory[4:7], 0)
    build(SHIFT)(memory[3:7], memory[:3], 0)
    for first, second in ((memory[:4], memory[3:6]), (memory[2:6], memory[:3])):
        with pytest.raises(bufir.IRError) as raised:
            build(SHIFT)(first, second, 0)
        assert raised.value.code == "forbidden-alias"
    memory = ints(5)
    build(SHIFT.replace('"tirx.noalias": True', ""))(memory[:4], memory[2:], 10)
    assert memory.tolist() == [0, 1, 11, 21, 31]


def test_declared_strides_and_offset(build):
    kernel = build("""
@T.prim_func
def main(a: T.handle, B: T.Buffer((2,), "int32", strides=(3,), elem_offset=5)):
    s, t = T.int32(), T.int32()
    A = T.match_buffer(a, (2, 2), "int32", strides=(s, t))
    for i in range(2):
        B[i] = A[i, 1]
""")
    result = np.zeros(4, "int32")
    kernel(ints(12).reshape(3, 4).T[1:3, :2], result[::3])
    assert result.tolist() == [5, 0, 0, 6]
    with pytest.raises(bufir.IRError, match="must have strides"):
        kernel(ints(4).reshape(2, 2), result[:2])
    with pytest.raises(bufir.IRError, match="no size"):
        kernel(ints(4).reshape(2, 2)[::-1], result[::3])


def test_a_view_raises_the_alignment_that_its_bytes_need(build):
    kernel = build("""
@T.prim_func
def main(Raw: T.Buffer((8,), "uint8")) -> T.float64:
    V = T.view(Raw, 0, (1,), "float64")
    return V[0]
""")
    memory = np.array([2.5, 0]).view("uint8")
    assert kernel(memory[:8]) == 2.5
    with pytest.raises(bufir.IRError, match="aligned to 8"):
        kernel(memory[4:12])


def test_vector_elements_rank_zero_and_no_parameters(build):
    kernel = build("""
@T.prim_func
def main(V: T.Buffer((2,), "int32x3"), S: T.Buffer((), "int32")):
    V[0] = V[1] + S[()]
""")
    vectors = ints(6).reshape(2, 3)
    kernel(vectors, np.array(10, "int32"))
    assert vectors[0].tolist() == [13, 14, 15]
    with pytest.raises(bufir.IRError, match="3 lanes"):
        kernel(ints(2), np.array(10, "int32"))
    assert build("@T.prim_func\ndef main() -> T.bool:\n    return T.bool(True)")() is True


def test_one_module_for_several_targets(build):
    kernels = build(SHIFT, ["c -O0", "c", "c -O2", bufir.Target("c -O3")])
    assert [target.text for target in kernels] == ["c -O0", "c -O2", "c -O3"]
    result = ints(2)
    kernels[bufir.Target("c -O3")](ints(3), result, 1)
    assert result.tolist() == [2, 3]


def test_a_scalar_of_each_type_reaches_the_kernel():
    values = {"bool": True, "float16": -1.5, "float32": 0.25, "float64": 0.1}
    for bits in (8, 16, 32, 64):
        values |= {f"int{bits}": -(2 ** (bits - 1)), f"uint{bits}": 2**bits - 1}
    texts = [f"@T.prim_func\ndef main(x: T.{name}) -> T.{name}:\n    return x" for name in values]
    programs = [generate(bufir.parse(text)) for text in texts]
    kernels = map(load, programs, compile_programs(programs))
    assert [each(value) for each, value in zip(kernels, values.values(), strict=True)] == [*values.values()]


STRIDED = """
@T.prim_func
def main(a: T.handle, b: T.handle):
    T.func_attr({"tirx.noalias": True})
    l, m, n, p, q, r, s, t, u = [T.int64() for _ in range(9)]
    A = T.match_buffer(a, (l, l, l), "int8", strides=(p, q, r))
    B = T.match_buffer(b, (m, m, n), "int8", strides=(s, t, u))
    B[0, 0, 0] = A[0, 0, 0] + T.int8(1)
""".replace("[T.int64() for _ in range(9)]", ", ".join(["T.int64()"] * 9))


@pytest.mark.parametrize("offset", [611_201, 611_200])
def test_overlap_is_settled_where_numpy_gives_up(build, offset):
    """A's bytes are all even, and B's are odd or even with its offset."""
    memory = np.zeros(1 << 22, "int8")
    a = np.lib.stride_tricks.as_strided(memory, (105,) * 3, (3668, 6112, 8558))
    b = np.lib.stride_tricks.as_strided(memory[offset:], (40, 40, 1), (12224, 12226, 2))
    places = [np.add.reduce(np.indices(x.shape).T * x.strides, -1) + at for x, at in ((a, 0), (b, offset))]
    is_shared = bool(np.intersect1d(*places).size)
    assert is_shared == (offset % 2 == 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bufir.runtime.arguments._MAX_OVERLAP_WORK", 0)
        if is_shared:
            with pytest.raises(bufir.IRError, match="overlap"):
                build(STRIDED)(a, b)
        else:
            build(STRIDED)(a, b)
    assert memory[offset] == (not is_shared)


@pytest.mark.parametrize("target", ["c -O0", "c -O2", "c -O3"])
@pytest.mark.parametrize("shape", ["n, n, n, n", "65536, 65536, 65536, 65536", "n, n * n, n + 1, n"])
def test_an_allocation_whose_size_wraps_is_refused(build, target, shape):
    shape = shape.replace("n * n", "T.Cast('int64', n) * T.Cast('int64', n)")
    kernel = build(
        f"""
@T.prim_func
def main(R: T.Buffer((2,), "int32"), n: T.int32):
    Big = T.alloc_buffer(({shape}), "int32")
    Big[R[1], R[1], R[1], R[1]] = 7
    R[0] = Big[1, 1, 1, 1]
""",
        target,
    )
    with pytest.raises(bufir.IRError, match="no memory for `Big`"):
        kernel(ints(2), 65536)


@pytest.mark.parametrize("target", ["c -O0", "c -O2"])
def test_a_kernel_fits_a_thread_with_a_small_stack(build, target):
    lines = [f'    A{k} = T.alloc_buffer((8000,), "int32")\n    A{k}[R[1]] = {k}' for k in range(10)]
    lines += [f"    v{k}: T.let = T.Ramp(T.int64(R[1]), T.int64({k}), 1024)" for k in range(20)]
    lines += [f"    R[0] = R[0] + A{k}[1]" for k in range(10)]
    lines += [f"    W[0:1024] = W[0:1024] + v{k}" for k in range(20)]
    heading = '@T.prim_func\ndef main(R: T.Buffer((2,), "int32"), W: T.Buffer((1024,), "int64")):\n'
    kernel, result, wide = build(heading + "\n".join(lines), target), ints(2), np.zeros(1024, "int64")
    usual = threading.stack_size(128 << 10)
    try:
        thread = threading.Thread(target=kernel, args=(result, wide))
        thread.start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert result[0] == 45
    np.testing.assert_array_equal(wide, 20 + 190 * np.arange(1024))


def test_more_parameters_than_a_foreign_call_takes(build):
    params = ", ".join(f'A{k}: T.Buffer((1,), "int32"), x{k}: T.int8' for k in range(600))
    body = "".join(f"    A{k}[0] = x{k}\n" for k in range(0, 600, 7))
    kernel = build(f'@T.prim_func\ndef main({params}):\n    T.func_attr({{"tirx.noalias": True}})\n{body}', "c -O0")
    memory = np.zeros((600, 1), "int32")
    kernel(*[arg for k in range(600) for arg in (memory[k], -(k % 100))])
    assert memory.ravel().tolist() == [0 if k % 7 else -(k % 100) for k in range(600)]


def test_a_repeated_call_is_checked_in_c_and_takes_its_own_arguments(build, monkeypatch):
    kernel = build("""
@T.prim_func
def main(a: T.handle, x: T.float32, m: T.int16, b: T.handle, flag: T.bool) -> T.float32:
    T.func_attr({"tirx.noalias": True})
    n = T.int32()
    A = T.match_buffer(a, (n,), "int32")
    B = T.match_buffer(b, (m,), "int32", elem_offset=3)
    assert flag, "unset"
    B[m - 1] = A[n - 1] + n
    return x
""")
    kernel(ints(4), 1.0, 2, ints(2), True)
    kernel(ints(6), 1.0, 2, ints(2), True)
    memory = ints(8)
    for args, words in [
        ((ints(4), 1.0, 3, ints(2), True), "must have shape"),
        ((ints(4), 1.0, 2 + 2**16, ints(2), True), "outside the range"),
        ((memory[:4], 1.0, 2, memory[3:5], True), "overlap"),
        ((ints(4), 1.0, 2, ints(2), True, 0), "takes 5 arguments"),
        ((ints(4), 1.0), "takes 5 arguments"),
        ((None, 1.0, 2, ints(2), True), "NumPy array"),
    ]:
        with pytest.raises(bufir.IRError, match=words):
            kernel(*args)
    assert [kernel(ints(4), each, 2, ints(2), True) for each in (3, 2**70, -5)] == [3, 2.0**70, -5]
    assert kernel(ints(4), 1e300, 2, ints(2), True) == np.inf
    monkeypatch.setattr("bufir.runtime.kernel._Checker._layout", None)
    for count in (4, 6, 4):
        result = ints(2)
        assert kernel(ints(count) * 10, 0.1 * count, 2, result, True) == np.float32(0.1 * count)
        assert result.tolist() == [0, 11 * count - 10]
    with pytest.raises(bufir.IRError, match="unset"):
        kernel(ints(4), 1.0, 2, ints(2), False)


def test_the_checked_in_declarations_are_current(tmp_path):
    libraries.write_abi(tmp_path / "abi.py")
    assert (tmp_path / "abi.py").read_text() == Path(libraries.__file__).with_name("_abi.py").read_text()
