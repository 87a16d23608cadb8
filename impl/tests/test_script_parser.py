"""What each spelling of TVMScript means: it has to read as the same module as a plainer spelling of it."""

import textwrap

import pytest

from bufir import ir
from bufir.errors import IRError
from bufir.script import definitions, parse, to_script

PARAMETERS = "i8: T.int8, u8: T.uint8, i32: T.int32, u32: T.uint32, i64: T.int64, "
PARAMETERS += "h: T.float16, f: T.float32, d: T.float64, b: T.bool, v: T.int32x4"
OLD, NEW = "from tvm.script import tir as T\n", "from tvm.script import tirx as T\n"


def program(body, header=""):
    buffers = 'A: T.Buffer((8,), "float32"), M: T.Buffer((4, 8), "int32")'
    return f"{header}@T.prim_func\ndef main({buffers}, {PARAMETERS}):\n{textwrap.indent(body, '    ')}\n"


# The casts are those that TVM 0.27 prints for the same phrase, wherever it accepts the phrase.
@pytest.mark.parametrize(
    ("phrase", "meaning"),
    [
        ("i8 + 1", 'T.Cast("int32", i8) + 1'),
        ("i8 + u8", 'T.Cast("uint8", i8) + u8'),
        ("i64 + u32", 'i64 + T.Cast("int64", u32)'),
        ("u32 + 1", "u32 + T.uint32(1)"),
        ("i32 + 3000000000", 'T.Cast("int64", i32) + T.int64(3000000000)'),
        ("h + 1.5", 'T.Cast("float32", h) + T.float32(1.5)'),
        ("h + i64", 'h + T.Cast("float16", i64)'),
        ("T.max(h, 0)", "T.max(h, T.float16(0.0))"),
        ("0.1 * d", "T.float64(0.1) * d"),
        ("b + i8", 'T.Cast("int8", b) + i8'),
        ("u8 << 1", "u8 << T.uint8(1)"),
        ("u8 < 300", 'T.Cast("int32", u8) < 300'),
        ("b == 1", "b == T.bool(True)"),
        ("v + f", 'T.Cast("float32x4", v) + T.Broadcast(f, 4)'),
        ("-f", "f * T.float32(-1.0)"),
        ("-u8", "u8 * T.uint8(255)"),
        ("7 / 2 + 7 // 2", "T.float32(6.5)"),
        ("1 < i32 <= 3", "1 < i32 and i32 <= 3"),
        ("f if b else d", 'T.if_then_else(b, T.Cast("float64", f), d)'),
        ('T.cast(0.1, "float64")', "T.float64(0.1)"),
        ('T.Cast("float64", 0.1)', 'T.Cast("float64", T.float32(0.1))'),
        ("T.float32(i32)", 'T.Cast("float32", i32)'),
        ("T.float32x4(1)", "T.Broadcast(T.float32(1.0), 4)"),
        ("T.floor(i32)", "i32"),
        ("h < 0.1", "h < T.float16(0.1)"),
        ("i32 & 0xFFFFFFFF", "i32 & -1"),
        ("f**d", 'T.pow(T.Cast("float64", f), d)'),
        ("i32 & ~3", "i32 & -4"),
        ('i32.astype("int64")', 'T.Cast("int64", i32)'),
        ('T.const(3, "int8")', "T.int8(3)"),
        ('T.IntImm("int64", 3)', "T.int64(3)"),
        ("T.BufferLoad(M, [1, i32])", "M[1, i32]"),
        ('T.get_active_lane_mask("boolx4", i64, 3)', "T.Ramp(i64, T.int64(1), 4) < T.Broadcast(T.int64(3), 4)"),
        ("h == 0.1", "h == T.float16(0.1)"),
        ("sum((1, 2, 1)) + math.prod(M.shape) + len(range(1, 7, 2))", "39"),
        ("sum([A[k] * w for k, w in enumerate((2, 3)) if k])", "T.float32(0.0) + A[1] * T.float32(3.0)"),
        ("max(a - b for a, b in zip(M.shape, reversed(M.shape)))", "4"),
        ("sorted((3, 1, 2), reverse=True)[0] + divmod(7, 2)[1] + round(2.5) + pow(2, 3)", "14"),
        ("max((i32, 1))", "T.max(i32, 1)"),
        ('f if "float" in A.dtype and 2 not in (1, 3) and A is not None else d', "f"),
        ('T.cast(f, f"int{8 * 2}")', 'T.Cast("int16", f)'),
        ("max([f])", "f"),
        ("T.bfloat16(-3.4028234663852886e+38)", 'T.bfloat16("-inf")'),
        ('T.max_value("bfloat16")', 'T.bfloat16("inf")'),
        ("u32 / 2", "T.truncdiv(u32, T.uint32(2))"),
        ("T.ceildiv(u8, u8)", "(u8 + u8 - T.uint8(1)) // u8"),
        ('T.reinterpret(f, dtype="int32")', 'T.reinterpret("int32", f)'),
        ("T.truncmod(f, 2)", "T.fmod(f, T.float32(2.0))"),
        ('T.exp(f, dtype="float32")', "T.exp(f)"),
        ("T.clz(i64)", 'T.Cast("int32", T.clz(i64, dtype="int64"))'),
        ("T.ceildiv(i32, 4)", "(i32 + 4 - 1) // 4"),
        ('T.min_value("float16")', "T.float16(-65504.0)"),
        ('T.max_value("uint8")', "T.uint8(255)"),
        ('T.infinity("float64")', 'T.float64("inf")'),
        ('T.vectorhigh("int32x2", v)', "T.Shuffle([v], [2, 3])"),
        ('T.call_pure_extern("float32", "fabsf", f)', "T.abs(f)"),
        ('T.call_extern("cos", f, dtype="float64")', 'T.cos(T.Cast("float64", f))'),
        ("M.shape[0] * M.shape[-1] + A.elem_offset", "32"),
        ("A[i32 * 4 : (i32 + 1) * 4]", "A[T.Ramp(i32 * 4, 1, 4)]"),
        ("M[1, 0:7:2]", "M[1, T.Ramp(0, 2, 4)]"),
        ('A.vload([2], "float32x4", predicate=v < v)', 'T.masked_load("float32x4", A, T.Ramp(2, 1, 4), v < v)'),
        ("T.address_of(M[1, 2])", "T.handle_add_byte_offset(M, T.int64(40))"),
    ],
)
def test_an_expression(phrase, meaning):
    (bind,) = parse(program(f"x = {phrase}")).entry.body.stmts
    assert to_script(bind.value) == meaning


SEPARATED = "B = T.sblock_alloc_buffer((2, 2), axis_separators=[1])\n"
SUM = "s = 0\nfor i in range(8):\n    s = s + M[0, i]\nM[1, 0] = s"
OVERWRITTEN = "s: T.int32\n" + SUM
HIDDEN = "s: T.let = 0\nfor i in range(8):\n    t: T.let = s + M[0, i]\nM[1, 0] = s"


@pytest.mark.parametrize(
    ("header", "body", "plain"),
    [
        (NEW, SUM, OVERWRITTEN),
        (f"# {NEW}", SUM, OVERWRITTEN),
        ("", f"{SUM}\nz: T.let = 1", f"{OVERWRITTEN}\nz = 1"),
        (OLD, SUM, HIDDEN),
        ("", f"{SUM}\nwith T.LetStmt(1) as z:\n    pass", f"{HIDDEN}\nz = 1"),
        (
            NEW,
            "s = T.bind(5)\nif b:\n" + textwrap.indent(SUM, " "),
            "z = 5\nif b:\n" + textwrap.indent(OVERWRITTEN, " "),
        ),
        ("", "if b:\n    x = 1\nelse:\n    x = 2", "if b:\n    x = 1\nelse:\n    y = 2"),
        ("", "T.evaluate(A.data)", "p = A.data"),
        (
            "",
            "A.vstore([T.Ramp(0, 2, 4)], A.vload([T.Ramp(4, 1, 4)], 'float32x4'), predicate=v > 0)",
            "T.masked_store(A, A[4:8], T.Ramp(0, 2, 4), v > 0)",
        ),
        ("", "B = T.Buffer((8,), data=A.data, buffer_type='auto')", "B = T.decl_buffer((8,), data=A.data)"),
        ("", "B = T.buffer_decl([8], data=A.data, type='auto')", "B = T.decl_buffer((8,), data=A.data)"),
        ("", "T.preflattened_buffer(A, [2, 4], data=A.data)\nA[0] = f", "A[0] = f"),
        ("", "x = T.var('int32')\nwith T.let(x, 3):\n    M[0, 0] = x", "x = 3\nM[0, 0] = x"),
        ("", "x = T.var('int32')\nM[0, 0] = T.let(x, 3, x + 1)", "M[0, 0] = T.Let(x + 1, where={x: 3})"),
        ("", "T.attr(T.iter_var(i32, None, 'DataPar', ''), 'k', 1)\nA[0] = f", "T.attr(0, 'k', 1)\nA[0] = f"),
        (
            "",
            f"{SEPARATED}S = T.match_buffer(B[0, 0], [], axis_separators=[1])",
            f"{SEPARATED}S = T.match_buffer(B[0, 0], [], axis_separators=[0])",
        ),
        ("", "B = T.alloc_buffer((2, 2), strides=(1,))", "B = T.alloc_buffer((2, 2))"),
        ("", 'T.tvm_storage_sync("shared", T.bool(False), -1)', 'T.tvm_storage_sync("shared")'),
        ("", "for i in T.serial(4, unroll=True): pass", "for i in T.unroll(4): pass"),
        (
            "",
            "x = T.decl_scalar(T.int32, data=M.data, elem_offset=3)\nx = x + 1",
            'X = T.decl_buffer((), "int32", data=M.data, elem_offset=3)\nX[()] += 1',
        ),
        (
            "",
            'x: T.int32 = 1\nB = x.view("int8")',
            'X = T.alloc_local((), "int32")\nX[()] = 1\nB = T.decl_buffer(4, "int8", data=X.data, scope="local")',
        ),
        ("", "A[i32] += 1", "A[i32] = A[i32] + T.float32(1)"),
        ("", "A[0] = i32", 'A[0] = T.Cast("float32", i32)'),
        ("", "A.vstore([4], v)", 'A[4:8] = T.Cast("float32x4", v)'),
        ("", '"""Says nothing."""\nif i32:\n    ...', "if i32 != 0:\n    pass"),
        ("", "for i in range(7, 0, -3):\n    pass", "for k in range(3):\n    i = k * -3 + 7"),
        ("", "for i in T.serial(1, 5, step=1):\n    pass", "for i in range(1, 5):\n    pass"),
        ("", "for x in T.grid(4, 8):\n    M[x] = 0", "for i in range(4):\n    for j in range(8):\n        M[i, j] = 0"),
        ("", "for *x, j in T.grid(*M.shape):\n    M[(*x, j)] = 0", "for i, j in T.grid(4, 8):\n    M[i, j] = 0"),
        ("", "for i, *x, j in T.grid(4, 8):\n    M[(i, *x, j)] = 0", "for i, j in T.grid(4, 8):\n    M[i, j] = 0"),
        ("", "*lead, last = T.meta_var((1, 2, 3))\nM[lead] = last", "M[1, 2] = 3"),
        (
            "",
            'with T.sblock(""):\n n = T.Buffer((1,), "int32")\n T.reads(M[1, 2 : n[0]], n[0])\n'
            ' n = T.sblock_alloc_buffer((1,), "int32")\n n[0] = 1',
            'with T.sblock(""):\n T.reads(M[1, 0:8])\n n = T.sblock_alloc_buffer((1,), "int32")\n n[0] = 1',
        ),
        ("", "n = T.int32()\nB = T.decl_buffer((n * 2,), data=A.data)", "B = T.decl_buffer(2**31 - 1, data=A.data)"),
        ("", "B = T.alloc_buffer((M[0, 0],))", "n = M[0, 0]\nB = T.alloc_buffer((n,))"),
        ("", "B = M.view(-1, 2)", 'B = T.decl_buffer((16, 2), "int32", data=M.data)'),
        ("", 'B = A.view("int8")', 'B = T.decl_buffer((32,), "int8", data=A.data)'),
        ("", "B = T.Buffer((8,), data=A.data)", "B = T.decl_buffer((8,), data=A.data)"),
        ("", "B: T.int8[4]", 'B = T.alloc_buffer((4,), "int8", scope="local")'),
        (
            "",
            'p = T.allocate([8], "int8", "global")\nwith T.decl_buffer(2, data=p) as B:\n    B[0] = 0',
            'P = T.alloc_buffer((8,), "int8")\nB = T.decl_buffer((2,), data=P.data)\nB[0] = 0',
        ),
        ("", 'p = T.allocate_const([3, 4], "int8", [2])', 'P = T.alloc_buffer((2,), "int8")\nP[0] = 3\nP[1] = 4'),
        ("", 'T.attr(0, "k", T.int64(1))\nA[0] = 0', 'with T.attr({"k": 1}):\n    A[0] = 0'),
        ("", 'assert b, ("RuntimeError", ["no ", "good"])', 'with T.Assert(b, "no good"):\n    pass'),
        ("", "x = T.meta_var(A[0])\nA[0] = 1\nA[1] = x + x", "A[0] = 1\nA[1] = A[0] + A[0]"),
        ("N = 2\nK, L = N * 2, 1\nN = 3\n", "A[N] = K - L", "A[3] = 3"),
        ("import math\nfrom tvm.script import tirx as Tx\n", "A[0] = Tx.exp(math.pi)", "A[0] = T.exp(3.1415927)"),
        ("@T.macro\ndef put(B, i, x=2):\n    y = x\n    B[i] = y\n", "put(A, i32 + 1)", "y = 2\nA[i32 + 1] = y"),
        ("", "@T.inline\ndef twice(x):\n    return x * f\nA[0] = twice(A[1])", "A[0] = A[1] * f"),
    ],
)
def test_statements(header, body, plain):
    assert parse(program(body, header)) == parse(program(plain))


def test_the_style_of_the_old_schedule_tests():
    old = parse("""
        @T.prim_func
        def main(a: T.handle, b: T.handle) -> None:
            T.func_attr({"tir.noalias": T.bool(True)})
            n = T.var("int32")
            A = T.match_buffer(a, [n, 8])
            B = T.match_buffer(b, (n,), dtype="float32")
            C = T.alloc_buffer([n], elem_offset=0, align=64, offset_factor=1)
            for i in T.serial(0, n, annotations={"unroll": 1}):
                for k in T.serial(2, 8):
                    with T.block("C"):
                        vi = T.axis.S(n, i)
                        (vk,) = T.axis.remap("R", [k])
                        vo = T.axis.opaque(4, T.floordiv(k, 2))
                        T.reads([A[vi, 0:8]])
                        Row = T.match_buffer(A[vi, :], [8], offset_factor=1)
                        with T.init():
                            C[vi] = T.min_value("float32")
                        C[vi] += Row[vk] * 2
    """)
    assert (
        str(old)
        == textwrap.dedent("""
        @T.prim_func(s_tir=True)
        def main(a: T.handle, b: T.handle):
            T.func_attr({"tirx.noalias": True})
            n = T.int32()
            A = T.match_buffer(a, (n, 8), "float32")
            B = T.match_buffer(b, (n,), "float32")
            # with T.sblock("root"):
            C = T.sblock_alloc_buffer((n,))
            for i in T.serial(n, annotations={"unroll": 1}):
                for k in range(2, 8):
                    with T.sblock("C"):
                        vi = T.axis.spatial(n, i)
                        vk = T.axis.reduce((2, 8), k)
                        vo = T.axis.opaque(4, k // 2)
                        Row_elem_offset = T.int32()
                        Row = T.match_buffer(A[vi, 0:8], (8,), elem_offset=Row_elem_offset)
                        T.reads(A[vi, 0:8])
                        with T.init():
                            C[vi] = T.float32(-3.402823466e+38)
                        C[vi] = C[vi] + Row[vk] * T.float32(2.0)
    """).lstrip()
    )
    assert parse(str(old)) == old
    assert [(param.name, param.data.name) for param in old.entry.params] == [("A", "a"), ("B", "b")]


def test_size_variables():
    function = parse("""
        n = TypeVar("n")
        @T.prim_func
        def main(A: T.Buffer((n, "m"), strides=("s", 1)), B: T.Buffer[("m + k",), "int8"], k: T.int32):
            m = T.int32()
            A[0, m - 1] = A.strides[0]
    """).entry
    assert [(var.name, var.dtype.name) for var in function.size_vars] == [
        ("n", "int64"),
        ("m", "int32"),
        ("s", "int64"),
    ]


def test_a_declared_variable_serves_two_matches():
    block = 'with T.block(""):\n    S = T.match_buffer(M[0:2, 0:2], (2, 2), "int32", strides=[s, 1])\n'
    first, second = parse(program(f"s = T.int32()\n{block}{block}")).entry.body.stmts
    assert first.matches[0].binds[0] is not second.matches[0].binds[0]


def module(statement):
    return f"""
        @I.ir_module
        class M:
            @T.prim_func
            def main(A: T.Buffer((2,), "int32")):
                {statement}
            @T.prim_func(private=True)
            def bump(p: T.handle("int32"), by: T.int64) -> T.int32:
                return 1
            @T.prim_func(private=True)
            def twice(x: T.int32):
                return x * 2
    """


def test_calls_are_moved_out_of_expressions_in_order():
    moved = parse(module("A[0] = M.bump(A.data, 1) + A[1] + M.twice(A[0])"))
    assert moved == parse(module("x = M.bump(A, T.int64(1)); y = M.twice(A[0]); A[0] = x + A[1] + y"))


@pytest.mark.parametrize(
    "statement",
    [
        "A[0] = A[0] + M.bump(A.data, 1)",
        "A[0] += M.bump(A.data, 1)",
        "A[0] = T.if_then_else(A[1] > 0, M.twice(1), 0)",
        "A[0] = A[1] > 0 and M.twice(1) > 0",
        "while M.twice(A[0]) > 0: pass",
    ],
)
def test_a_call_that_cannot_be_moved_is_refused(statement):
    with pytest.raises(IRError, match="unsupported-construct"):
        parse(module(statement))


def test_definitions_of_a_python_file():
    text = f"""import sys\nsys.exit(3)\n{program("pass")}\ndef test(): pass\n{textwrap.dedent(module("pass"))}"""
    assert definitions(text) == ["main", "M"]
    assert [function.name for function in parse(text, definition="M").functions] == ["main", "bump", "twice"]
    with pytest.raises(IRError, match="no-entry"):
        parse(text)


def test_text_as_people_save_it():
    clean = program("A[0] = 1")
    for text in ("\ufeff" + clean.replace("\n", "\r\n"), textwrap.indent(clean, "\t"), clean.replace("    ", "\t")):
        assert parse(text) == parse(clean)
    assert parse(textwrap.indent(clean, "  ")).entry.body.stmts[0].span == (3, 6, 3, 14)


def test_the_nodes_are_those_of_the_encoding():
    for encoding, name in (("explicit", "BufferStore"), ("unified", "AccessStore")):
        (store,) = parse(program("A[0] = 1"), encoding).entry.body.stmts
        assert isinstance(store, ir.Store) and type(store).__name__ == name


@pytest.mark.parametrize("encoding", ["explicit", "unified"])
@pytest.mark.parametrize("use", ["x = {}", "A[0] = {}", "A[0] = {} + 1", "T.evaluate({})", "A[0] = T.exp({})"])
def test_a_location_is_no_expression(use, encoding):
    with pytest.raises(IRError, match="not-an-expression"):
        parse(program(use.format("T.access(A[0])")), encoding)


DOUBLING = "x = T.meta_var(f + f)\n" + "x = T.meta_var(x + x); " * 60


# Each is refused on the last line of its body.
@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ("x = 1\nx = 2", "ambiguous-dialect", "`x`"),
        ("x = 1\nx += 2", "ambiguous-dialect", "`x`"),
        ("x: T.let = 1\nx = 2", "redefinition", "immutable"),
        ('for i in T.thread_binding(4, thread="threadIdx.w"): pass', "unsupported-construct", "threadIdx.w"),
        ("T.tvm_mma_sync(0)", "unsupported-construct", "T.tvm_mma_sync"),
        ('T.attr(0, "thread_extent", 4)', "unsupported-construct", "thread_extent"),
        ('T.call_extern("int32", "system", 0)', "unsupported-construct", "system"),
        ('T.call_packed("f")', "unsupported-construct", "T.call_packed"),
        ("A[0] = T.sqtr(f)", "unsupported-construct", "T.sqrt"),
        ("B = T.alloc_buffer((4,), dtpye='int8')", "unsupported-construct", "dtpye"),
        ("B = T.alloc_buffer((4,), buffer_type='sparse')", "unsupported-construct", "buffer_type"),
        ("import os", "unsupported-construct", "import"),
        ("A[0] = [k for k in A][0]", "unsupported-construct", "comprehension"),
        ("A[0] = [k for k in (1, 2) if b][0]", "unsupported-construct", "no constant"),
        ("A[0] = sum(range(i32))", "unsupported-construct", "`range`"),
        ("A[0] = sum(range(10**12))", "limit-exceeded", "limit"),
        ("A[0] = len([0 for i in range(9999) for j in range(9999)])", "limit-exceeded", "limit"),
        ("A[0] = i32 in (1, 2)", "unsupported-construct", "`in`"),
        ("B = T.Buffer((1,))\nA[0] = B[0]", "unsupported-construct", "no memory"),
        ("T.where(b)", "unsupported-construct", "block"),
        ("A[0:i32] = f", "unsupported-construct", "lanes"),
        ("A = 1", "unsupported-construct", "buffer"),
        ("A[0] = T.float8_e8m0fnu(1)", "unsupported-dtype", "float8_e8m0fnu"),
        ("A[0] = y", "undefined-name", "`y`"),
        ("if b:\n    y = 1\nA[0] = y", "undefined-name", "`y`"),
        ("M[0] = 1", "rank-mismatch", "2 axes"),
        ("A[0] = i32 / 2", "type-mismatch", "//"),
        ("A[0] = T.exp()", "call-signature", "T.exp"),
        ("A[0] = A", "not-an-expression", "`A`"),
        ("A[0] = T.uint8(-1)", "literal-out-of-range", "uint8"),
        ("A[0] = T.bfloat16(3.5e38)", "literal-out-of-range", "bfloat16"),
        ("A[0] = T.float8_e4m3fn(1e999)", "literal-out-of-range", "float8"),
        ("A[0] = T.float16(1e10)", "literal-out-of-range", "float16"),
        ("A[0] = 9 ** 9 ** 9", "literal-out-of-range", "integer"),
        ("A[0] = h < 2**999", "literal-out-of-range", "float16"),
        ("A[0] = 1 // 0", "division-by-zero", "zero"),
        ("A[0] = (", "syntax-error", "("),
        ("pass\nA[0] = \0", "syntax-error", "null"),
        ("pass\n# \ud800", "syntax-error", "surrogate"),
        pytest.param("A[0] = " + "9" * 5000, "limit-exceeded", "limit", id="digits"),
        pytest.param("A[0] = " + "(" * 500 + "f" + ")" * 500, "limit-exceeded", "limit", id="brackets"),
        pytest.param("A[0] = " + "-" * 100_000 + "f", "limit-exceeded", "limit", id="signs"),
        pytest.param("A[0] = f" + " + f" * 5000, "limit-exceeded", "limit", id="sum"),
        pytest.param(DOUBLING, "limit-exceeded", "limit", id="doubling"),
    ],
)
def test_a_refusal_has_a_code_a_line_and_a_cause(body, code, words):
    with pytest.raises(IRError) as caught:
        parse(program(body))
    assert (caught.value.code, caught.value.span.line) == (code, 3 + body.count("\n"))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "no-entry"),
        ("def main(): pass", "no-entry"),
        (program("pass") * 2, "redefinition"),
        (program("pass", "@cached\n"), "unsupported-construct"),
        (program("A[N] = 0", "N = 1\nif big:\n    N = 2\n"), "unsupported-construct"),
        (program("A[S[-1]] = 0", "S = [1]\nS.append(2)\n"), "unsupported-construct"),
        (program("again()", "@T.macro(hygienic=False)\ndef again():\n    again()\n"), "limit-exceeded"),
        (program("A[0] = f" + " + f" * 1000), "limit-exceeded"),
        (program("A[0] = b" + " and b" * 50_000), "limit-exceeded"),
        (program(SUM) + "for step in steps:\n    schedule.bind(step=step)\n    break", "ambiguous-dialect"),
        (module("M.main(A)"), "recursion"),
        ("@T.prim_func\ndef f(a: T.handle):\n n = T.int32()\n A = T.match_buffer(a, (n * 2,))", "undefined-name"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_refused_file(text, code):
    with pytest.raises(IRError) as caught:
        parse(text)
    assert caught.value.code == code and caught.value.span


@pytest.mark.parametrize("header", ["main[n, m]", "main [ n: int,\n    m, ]"])
def test_type_parameters_are_size_variables_on_any_python(header):
    rest = "(A: T.Buffer((n, m))):\n    A[0, 0] = n\n"
    function = parse(f"@T.prim_func\ndef {header}{rest}").entry
    assert [(var.name, var.dtype.name) for var in function.size_vars] == [("n", "int64"), ("m", "int64")]
    assert function.body.stmts[0].span.line == 3 + header.count("\n")


@pytest.mark.parametrize(
    ("loop", "dtype"),
    [
        ("range(i8)", "int32"),
        ("range(u8)", "uint32"),
        ("range(-1, u8)", "int32"),
        ("T.serial(i8)", "int8"),
        ("T.grid(i8)", "int8"),
        ("T.serial(4, dtype='uint32')", "uint32"),
    ],
)
def test_the_type_of_a_counter(loop, dtype):
    read = parse(program(f"for i in {loop}: pass"))
    assert read.entry.body.stmts[0].var.dtype.name == dtype
    assert parse(str(read)) == read
