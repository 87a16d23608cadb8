"""What a check finds, and what it lets be. Each expected size is worked out from the program by reasoning."""

import textwrap

import pytest

from irtrial import check
from irtrial.cases import Case, bind
from irtrial.check import Finding

N = 'A: T.Buffer(("n",), "float32"), B: T.Buffer(("n",), "float32")'
INTS = 'A: T.Buffer(("n",), "int32"), B: T.Buffer(("n",), "int32")'
EIGHT = 'A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")'
TAKE = 'I: T.Buffer((4,), "int32"), A: T.Buffer((8,), "float32"), B: T.Buffer((4,), "float32")'
MATRIX = 'A: T.Buffer(("n", "m"), "float32"), B: T.Buffer(("n", "m"), "float32")'
ROWS = 'P: T.Buffer(("n + 1",), "int32"), X: T.Buffer(("m",), "float32"), Y: T.Buffer(("n",), "float32")'
WIDE = 'I: T.Buffer((4,), "int32"), a: T.handle, B: T.Buffer((4,), "float32")'
HUGE = 'A: T.Buffer((1024, 1024), "float32"), B: T.Buffer((1024, 1024), "float32")'


def kernel(params, body, **fields):
    sizes = [f"{name} = T.int32()\n" for name in "nm" if f'"{name}"' in params or f'"{name} ' in params]
    text = "".join(sizes) + textwrap.dedent(body).strip("\n").replace("; ", "\n")
    return Case("kernel", f"@T.prim_func\ndef main({params}):\n{textwrap.indent(text, '    ')}\n", **fields)


def examine(case, *assumed, max_steps=None):
    module = case.parse()
    run = check.try_in_oracle(module, case.allow, most_steps=max_steps)
    return check.examine(case, module, run, run(bind(case, module), None), assumed)


def finding(case, *assumed, **options):
    with pytest.raises(Finding) as raised:
        examine(case, *assumed, **options)
    return raised.value


BOUNDS, OVERFLOW, UNWRITTEN = "index-out-of-bounds", "integer-overflow", "uninitialised-read"
# The parameters, a body with a hole, what breaks it, what mends it, and the code and sizes of the fault.
TWINS = {
    "tail": (
        N,
        "for i, j in T.grid((n + 7) // 8, 8):;   if i * 8 + j {} n:;     B[i * 8 + j] = 1",
        "<=",
        "<",
        BOUNDS,
        "n = 1",
    ),
    "whole tile": (N, "for i, j in T.grid(n // 64, 64):;   B[i * 64 + j] = A[i * 64 + j + {}]", 1, 0, BOUNDS, "n = 64"),
    "one size": (N, "if n == 777:;   B[n - {}] = 1", 0, 1, BOUNDS, "n = 777"),
    "scratch": (
        N,
        "S = T.alloc_buffer(({},)); for i in range(n):;   S[i] = A[i];   B[i] = S[i]",
        300,
        "n",
        BOUNDS,
        "n = 301",
    ),
    "swapped": (MATRIX, "for i, j in T.grid(n, m):;   B[i, j] = A[{}]", "j, i", "i, j", BOUNDS, "= 2"),
    "fused": (MATRIX, "for f in range(n * m):;   B[f // m, f % {}] = 1", "n", "m", BOUNDS, "n = 2, m = 1"),
    "square": (N, "for i in range(n):;   B[i] = A[{} % n]", "i * i", "i", OVERFLOW, "n = 46342"),
    "midpoint": (N, "B[0] = A[(n - 1) * {} // 4]", 3, 1, OVERFLOW, "n = 715827884"),
    "divisor": (N, "B[0] = A[n // ({}) % n]", "n % 97", "n % 97 + 1", "division-by-zero", "n = 97"),
    "shift": (INTS, "for i in range(n):;   B[i] = A[i] >> i % {}", 33, 32, "shift-out-of-range", "n = 33"),
    "narrow index": (
        N,
        "for i in range(n):;   B[T.Cast('int32', T.Cast('{}', i))] = 1",
        "int8",
        "uint8",
        BOUNDS,
        "n = 129",
    ),
    "negative extent": (N, "S = T.alloc_buffer((n - {},)); B[0] = 1", 2, 1, "invalid-layout", "n = 1"),
    "unwritten tail": (
        N,
        "S = T.alloc_buffer((n,)); for i in range({}):;   S[i] = A[i]; for i in range(n):;   B[i] = S[i]",
        *("T.min(n, 100)", "n", UNWRITTEN, "n = 101"),
    ),
    "pipeline": (
        N,
        "S = T.alloc_buffer((n + 1,)); S[0] = 0; for i in range(n):;   B[i] = S[i];   if i != {}:;     S[i + 1] = A[i]",
        *(40, -1, UNWRITTEN, "n = 42"),
    ),
    "unwritten on data": (
        EIGHT,
        "S = T.alloc_buffer((1,)); if A[0] < 50{}:;   S[0] = 1; B[0] = S[0]",
        *("", " or True", UNWRITTEN, "A[0] = "),
    ),
    "in place": (EIGHT, "for i in range(8):;   if A[i] > 1000:;     A[i + {}] = 0", 1, 0, BOUNDS, "A[7] = "),
    "computed threshold": (EIGHT, "if A[0] * A[1] > 900:;   B[{}] = 0", 8, 7, BOUNDS, "A[0] = "),
    "huge threshold": (EIGHT, "if A[3] > T.float32(1e30):;   B[{}] = 0", 8, 7, BOUNDS, "A[3] = "),
    "nan": (EIGHT, "if T.isnan(A[3]):;   B[{}] = 0", -1, 0, BOUNDS, "A[3] = nan"),
    "magic number": (INTS, "if A[0] * 3 == 370371:;   B[n - {}] = 0", 0, 1, BOUNDS, "A[0] = 123457"),
    "flag": (f"{EIGHT}, mode: T.int32", "if mode == 12:;   B[{}] = 0", 8, 7, BOUNDS, "mode = 12"),
    "guard": (TAKE, "for i in range(4):;   if 0 <= I[i] and I[i] {} 8:;     B[i] = A[I[i]]", "<=", "<", BOUNDS, "= 8"),
    "clamp": (TAKE, "for i in range(4):;   B[i] = A[T.max(T.min(I[i], {}), 0)]", 8, 7, BOUNDS, ""),
    "mask": (TAKE, "for i in range(4):;   B[i] = A[I[i] & {}]", 15, 7, BOUNDS, ""),
    "truncmod": (TAKE, "for i in range(4):;   B[i] = A[T.{}(I[i], 8)]", "truncmod", "floormod", BOUNDS, ""),
    "negative mask": (EIGHT, "for i in range({}):;   B[(i & -2) + 1] = 1", 9, 8, BOUNDS, ""),
    "negative divisor": (N, "for i in range(n):;   B[(-i - {}) // -2] = 1", 2, 0, BOUNDS, "n = 1"),
    "shifted one": (TAKE, "for i in range(4):;   B[i] = A[(1 << (I[i] & 3)) - {}]", 0, 1, BOUNDS, ""),
    "shifted mask": (TAKE, "for i in range(4):;   B[i] = A[{} >> (I[i] & 3)]", 8, 7, BOUNDS, ""),
    "quotient of floats": (EIGHT, "if A[0] / 4 > 100:;   B[{}] = 0", 8, 7, BOUNDS, "A[0] = "),
    "guarded divisor": (INTS, "if A[0] {} 0:;   B[0] = 100 // A[0]", ">=", ">", "division-by-zero", "A[0] = 0"),
    "float clamp": (EIGHT, "B[0] = A[T.Cast('int32', T.max(T.min(A[0], {}), 0))]", 8, 7, BOUNDS, "A[0] = "),
    "beside an index": (TAKE, "for i in range(4):;   if I[i] > 5:;     B[i + {}] = A[I[i]]", 1, 0, BOUNDS, ""),
    "clamp through memory": (
        TAKE,
        "S = T.alloc_buffer((4,), 'int32'); for i in range(4):;   S[i] = T.max(T.min(I[i], {}), 0); "
        "for i in range(4):;   B[i] = A[S[i]]",
        *(8, 7, BOUNDS, ""),
    ),
    "count": (
        N,
        "S = T.alloc_buffer(({},)); c = T.alloc_buffer((1,), 'int32'); c[0] = 0; "
        "for i in range(n):;   if A[i] > 9:;     S[c[0]] = A[i];     c[0] = c[0] + 1",
        *(200, "n", BOUNDS, "n = 201"),
    ),
    "nested count": (
        MATRIX,
        "S = T.alloc_buffer((n * m,)); c = T.alloc_buffer((1,), 'int32'); c[0] = {}; "
        "for i, j in T.grid(n, m):;   S[c[0]] = A[i, j];   c[0] = c[0] + 1",
        *(1, 0, BOUNDS, "n = 1, m = 1"),
    ),
    "while": (
        N,
        "k = T.alloc_buffer((1,), 'int32'); k[0] = 0; while k[0] {} n:;   B[k[0]] = 1;   k[0] = k[0] + 1",
        *("<=", "<", BOUNDS, "n = 1"),
    ),
    "break": (N, "for i in range(n + 1):;   if i == {}:;     break;   B[i] = 1", 50, "n", BOUNDS, "n = 1"),
    "asserted": (N, "assert n % 4 == 0, 'tiles'; for i in range(n // 4):;   B[i * 4 + {}] = 1", 4, 3, BOUNDS, "n = 4"),
    "through a float": (
        N,
        "for i in range(n):;   B[i] = A[T.Cast('int32', T.Cast('{}', i))]",
        *("float16", "float64", BOUNDS, "n = 2052"),
    ),
    "ring": (
        N,
        "S = T.alloc_buffer((40,)); p = T.alloc_buffer((1,), 'int32'); p[0] = 0; "
        "for i in range(n):;   S[p[0]] = A[i];   p[0] = p[0] + 1;   if p[0] == {}:;     p[0] = 0",
        *(41, 40, BOUNDS, "n = 41"),
    ),
    "empty mean": (
        INTS,
        "c = T.alloc_buffer((1,), 'int32'); c[0] = {}; for i in range(n):;   if A[i] != -4321:;     c[0] = c[0] + 1; "
        "B[0] = 60 // c[0]",
        *(0, 1, "division-by-zero", "n = 1"),
    ),
    "one sum": (
        INTS,
        "s = T.alloc_buffer((1,), 'int32'); s[0] = 0; for i in range(n):;   if A[i] == 0:;     break;   s[0] += A[i]; "
        "if s[0] == 5003:;   B[n - {}] = 1",
        *(0, 1, BOUNDS, "n = 1"),
    ),
    "float in memory": (
        N,
        "S = T.alloc_buffer((n,)); for i in range(n):;   S[i] = A[i] * 3 + 1; "
        "for i in range(n):;   if S[i] > 300 and S[i] < 310:;     B[i + {}] = 1",
        *(1, 0, BOUNDS, "n = 1"),
    ),
    "skipped store": (
        N,
        "S = T.alloc_buffer((n,)); for i in range(n):;   if i == 70:;     {};   S[i] = A[i]; B[0] = S[n - 1]",
        *("break", "B[i] = 0", UNWRITTEN, "n = 71"),
    ),
    "store after a break": (
        N,
        "S = T.alloc_buffer((n,)); for i in range(n):;   if i == 70:;     {};   S[i] = A[i]; "
        "B[0] = S[T.Select(n > 80, n - 1, 0)]",
        *("break", "continue", UNWRITTEN, "n = 81"),
    ),
    "read ahead": (
        N,
        "S = T.alloc_buffer((n,)); for i in range(n):;   S[i] = A[i];   B[i] = S[T.min(i {} i // 50, n - 1)]",
        *("+", "-", UNWRITTEN, "n = 52"),
    ),
    "written too late": (
        N,
        "S = T.alloc_buffer((n,)); for i in range(n):;   S[i] = A[i];   if i > 20 and i < n - 1:;     B[i] = S[i {} 1]",
        *("+", "-", UNWRITTEN, "n = 23"),
    ),
    "after a branch": (
        N,
        "if n > 10:;   B[0] = 1; if n < {}:;   B[n - 1] = A[n // 400 * n]",
        401,
        400,
        BOUNDS,
        "n = 400",
    ),
    "race": (N, "for i in T.parallel(n):;   B[i % {}] = A[i]", 500, "n", "data-race", "n = 501"),
    "race of tiles": (
        N,
        "for i in T.parallel(n // 32):;   for j in range({}):;     if i * 32 + j < n:;       B[i * 32 + j] = A[j % n]",
        *(33, 32, "data-race", "n = 64"),
    ),
    "race of flags": (
        'A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "bool")',
        "for i in T.parallel(8):;   B[{}] = A[i] > 100",
        *(0, "i", "data-race", "A["),
    ),
    "race on data": (EIGHT, "for i in T.parallel(8):;   if A[i] > 20:;     B[{}] += 1", 0, "i", "data-race", "A["),
    "same value": (
        N,
        "for i in T.parallel(n):;   if i >= 30:;     B[0] = {}",
        "A[i]",
        "A[0] * 2",
        "data-race",
        "n = 32",
    ),
    "region": (
        N,
        "for i in range(n):;   with T.sblock('b'):;     v = T.axis.spatial(n, i);     T.reads(A[0:{}]);"
        "     T.writes(B[v]);     B[v] = A[v]",
        *(128, "n", "undeclared-access", "n = 129"),
    ),
    "domain": (
        N,
        "for i in range(n):;   with T.sblock('b'):;     v = T.axis.spatial({}, i);     B[v] = A[v]",
        *(1024, "n", "axis-out-of-domain", "n = 1025"),
    ),
    "spatial": (
        N,
        "for i in range(n):;   with T.sblock('b'):;     v = T.axis.spatial(n, i);     B[v % {}] = A[v]",
        *(90, "n", "spatial-axis-conflict", "n = 91"),
    ),
    "assumed of a counter": (
        N,
        "for i in range(n):;   T.assume(i {});   B[i] = 1",
        "< 64",
        ">= 0",
        "false-assumption",
        "n = 65",
    ),
    "assumed of a size": (
        N,
        "T.assume(n % {} == 0); for i, j in T.grid((n + 7) // 8, 8):;   B[i * 8 + j] = 1",
        4,
        8,
        BOUNDS,
        "n = 4",
    ),
    "rows": (
        ROWS,
        "S = T.alloc_buffer((2,)); for i in range(n):;   for j in range(P[i], P[i + 1]):;     if j - P[i] == 2:;"
        "       S[{}] = X[j]",
        *(2, 1, BOUNDS, "n = 1, m = 1, with P[0] = -2"),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_fault_is_found_at_its_smallest(name):
    params, body, bad, _, code, witness = TWINS[name]
    found = finding(kernel(params, body.format(bad)))
    assert found.error.code == code
    assert witness in " ".join(found.notes)


@pytest.mark.parametrize("name", TWINS)
def test_its_mended_twin_is_proved_and_every_store_runs(name):
    params, body, _, good, _, _ = TWINS[name]
    case = kernel(params, body.format(good))
    trials, shown = examine(case)
    assert (shown.safety, shown.not_run, shown.unreachable) == ("proved", (), ())
    assert len({node for trial in trials for node in trial.stored}) == shown.stores


@pytest.mark.parametrize(
    ("params", "body", "conditions"),
    [
        (TAKE, "for i in range(4):;   B[i] = A[I[i]]", {BOUNDS: ("I",)}),
        (TAKE, "for i in range(4):;   if I[i] != -1:;     B[i] = A[I[i]]", {BOUNDS: ("I",)}),
        (TAKE, "for i in range(4):;   if I[i] >= 0:;     B[i] = A[I[i]]", {BOUNDS: ("I",)}),
        (TAKE, "for i in range(4):;   B[i] = A[T.Cast('int32', T.Cast('uint8', I[i]))]", {BOUNDS: ("I",)}),
        (TAKE, "B[0] = A[I[0] - 1000]", {BOUNDS: ("I",), OVERFLOW: ("I",)}),
        (TAKE, "for i in range(I[0]):;   B[i] = 1", {BOUNDS: ("I",)}),
        (TAKE, "B[0] = A[(I[0] + 1) % 8]", {OVERFLOW: ("I",)}),
        (INTS, "for i in range(n):;   B[0] = B[0] + A[i]", {OVERFLOW: ("A", "B")}),
        (INTS, "for i in range(n):;   B[i] = 7 % A[i]", {"division-by-zero": ("A",)}),
        (INTS, "B[0] = 7 % T.abs(A[0])", {"division-by-zero": ("A",), OVERFLOW: ("A",)}),
        (ROWS, "for i in range(n):;   for j in range(P[i], P[i + 1]):;     Y[i] += X[j]", {BOUNDS: ("P",)}),
        (f"{N}, k: T.int32", "for i in range(k):;   B[i] = 1", {BOUNDS: ("k",)}),
        (EIGHT, "T.assume(A[0] == 77); B[0] = 1", {"false-assumption": ("A",)}),
        (
            'I: T.Buffer((900,), "int32"), A: T.Buffer((900,), "float32"), B: T.Buffer((900,), "float32")',
            "for i in T.parallel(900):;   B[I[i]] = A[i]",
            {BOUNDS: ("I",), "data-race": ("I",)},
        ),
        (N, "assert n >= 100, 'long'; B[99] = 1", {"assertion-failed": ()}),
    ],
)
def test_what_comes_of_an_input_is_left_to_the_caller(params, body, conditions):
    trials, shown = examine(kernel(params, body))
    assert {each.code: tuple(sorted(each.inputs)) for each in shown.conditions} == conditions
    assert shown.safety == "proved"
    assert any(trial.stored for trial in trials)


def test_an_index_that_overflows_within_its_buffer_is_the_kernels_fault():
    def gather(bits, index):
        return kernel(WIDE, f"n = T.int{bits}(); A = T.match_buffer(a, (n,)); for i in range(4):;   B[i] = A[{index}]")

    found = finding(gather(64, "T.Cast('int64', I[i] * 4096)"))
    assert found.error.code == OVERFLOW
    assert f"n = {2**31 + 1}" in found.notes[0]
    assert "too large to run" in found.notes[1]
    assert examine(gather(64, "T.Cast('int64', I[i]) * 4096")).shown.safety == "proved"
    assert examine(gather(32, "I[i] * 4096")).shown.safety == "proved"


def test_what_a_case_gives_stays_fixed():
    body = "for i in range(4):;   B[i] = A[I[i]]"
    assert finding(kernel(TAKE, body, inputs={"I": [0, 1, 8, 2]})).error.code == BOUNDS
    assert not examine(kernel(TAKE, body, inputs={"I": [0, 1, 7, 2]})).shown.conditions
    rare = "for i in range(4):;   if A[0] > 70:;     B[i] = A[I[i]]"
    assert finding(kernel(TAKE, rare, inputs={"I": [0, 1, 8, 2]})).error.code == BOUNDS
    shown = examine(kernel(N, "for i in range(n // 8):;   B[i * 8 + 8] = 1", inputs={"n": 7})).shown
    assert (shown.fixed_sizes, shown.unreachable) == ((("n", 7),), (5,))


def test_an_assumption_narrows_the_sizes():
    case = kernel(N, "for i, j in T.grid((n + 15) // 16, 16):;   B[i * 16 + j] = 1")
    assert "n = 1" in finding(case).notes[0]
    shown = examine(case, "n % 16 == 0").shown
    assert shown.sentences()[0].startswith("proved safe for every n where n % 16 == 0;")
    assert all(size % 16 == 0 for sizes in shown.inputs for _, size in sizes)
    assert "n = 24" in finding(case, "n % 8 == 0", "n > 8").notes[0]
    assert finding(case, "n < 0").error.code == "not-checked"


@pytest.mark.parametrize(
    ("params", "body"),
    [
        (EIGHT, "if T.sin(A[0]) * 1000 == 123.456:;   B[0] = 1"),
        (TAKE, "if I[1] > 100:;   B[0] = A[I[1]]"),
    ],
)
def test_a_store_that_never_ran_is_no_pass(params, body):
    found = finding(kernel(params, body))
    assert (found.error.code, found.error.span.line) == ("not-checked", 4)


def test_a_stage_that_only_a_long_input_adds_is_run():
    body = (
        "B[0] = 0; for stage in range(T.Cast('int32', T.log2(T.Cast('float64', n)))):;   if stage == 11:;     B[0] = 1"
    )
    trials, _ = examine(kernel(N, body))
    assert trials[-1].binding.sizes["n"] >= 4096


def test_a_store_that_a_run_cut_short_leaves_in_doubt_asks_for_a_longer_one():
    body = """
        for i, j in T.grid(1024, 1023):
            if B[i, j] > A[i, j]:
                B[i, j + 1] = 1
    """
    assert finding(kernel(HUGE, body), max_steps=1000).error.code == "limit-exceeded"


def test_a_tree_of_integer_steps_is_followed_in_time_linear_in_its_depth():
    step = "for i in range({0}):;   S[i] = T.max(S[i], S[i + {0}]); "
    steps = "".join(step.format(1 << level) for level in reversed(range(12)))
    body = f"S = T.alloc_buffer((4096,), 'int32'); for i in range(4096):;   S[i] = A[i % n]; {steps}B[0] = S[0]"
    assert examine(kernel(INTS, body)).shown.safety == "proved"


def test_an_index_that_is_flattened_and_taken_apart_again_is_proved():
    body = "for i, j in T.grid(n, m):;   B[(i * m + j) // m, (i * m + j) % m] = A[(i * m + j + {}) // m, j]"
    assert examine(kernel(MATRIX, body.format(0))).shown.safety == "proved"
    assert finding(kernel(MATRIX, body.format(1))).error.code == BOUNDS


def test_a_fault_behind_a_flag_is_found_beside_an_index_that_the_solver_cannot_follow():
    params = f'{ROWS}, Table: T.Buffer((2, 4), "float32"), mode: T.int32'
    body = """
        row = T.alloc_buffer((1,), "int32")
        row[0] = 0
        while row[0] < n:
            for j in range(4):
                Y[row[0]] = T.if_then_else(mode == 77, Table[P[row[0]], j + {}], Table[P[row[0]], j])
            row[0] = row[0] + 1
    """
    found = finding(kernel(params, body.format(1)))
    assert found.error.code == BOUNDS and ", 4]`" in found.error.message
    assert examine(kernel(params, body.format(0))).shown.safety == "proved"


def test_one_run_settles_a_tile_that_is_filled_alike_at_every_size(monkeypatch):
    body = """
        for i in range(n):
            if i >= {first}:
                S = T.alloc_buffer((31,))
                for j in range(31):
                    if j != {skipped}:
                        S[j * 7 % 31] = A[i]
                for j in range(31):
                    B[i] += S[j]
    """
    for first, skipped in [(0, "i - 40"), (0, "n - 40"), (40, 3)]:
        assert finding(kernel(N, body.format(first=first, skipped=skipped))).error.code == UNWRITTEN
    monkeypatch.setattr("irtrial.symbolic.Solver._check", None)
    assert examine(kernel(N, body.format(first=0, skipped=-1))).shown.safety == "proved"


def test_a_kernel_that_no_input_suits_is_no_pass():
    assert finding(kernel(TAKE, "B[0] = A[I[0]] + A[I[0] + 8]")).error.code == BOUNDS
    assert finding(kernel(N, "assert n < 0, 'never'; B[0] = 1")).error.code == "assertion-failed"


def test_what_the_solver_cannot_decide_is_said_to_be_sampled():
    body = "for i in range(n):;   B[i] = A[T.popcount(i) * T.popcount(i) // 3 % (i + 1) * T.min(T.popcount(i), {})]"
    shown = examine(kernel(N, body.format(2))).shown
    assert shown.safety == "sampled"
    assert shown.samples > 10
    assert "not proved" in shown.sentences()[0]
    assert finding(kernel(N, "for i in range(n):;   B[i] = A[i + T.popcount(i) // 6]")).error.code == BOUNDS


def test_the_search_for_a_doubt_is_bounded_by_the_steps_that_it_takes(monkeypatch):
    body = "for i in range(n):;   B[i] = A[T.popcount(i) * T.popcount(i) // 3 % (i + 1) * T.min(T.popcount(i), 2)]"
    monkeypatch.setattr("irtrial.check.subject._SAMPLE_EFFORT", 0)
    shown = examine(kernel(N, body)).shown
    assert (shown.safety, shown.samples) == ("sampled", 2)
    monkeypatch.setattr("irtrial.check.subject._SEARCH_EFFORT", -1)
    assert finding(kernel(N, "if n == 777:;   B[n] = 1")).error.code == BOUNDS


def test_a_kernel_too_long_to_run_is_judged_by_proof():
    body = """
        S = T.alloc_buffer((1024, 1024))
        for f, k in T.grid(1024 * 1024 // 64, {}):
            S[f // 16, f % 16 * 64 + k] = A[f // 16, k]
        for i, j in T.grid(1024, 1024):
            B[i, j] = S[j, i + {}]
    """
    assert examine(kernel(HUGE, body.format(64, 0)), max_steps=1000).shown.safety == "proved"
    assert finding(kernel(HUGE, body.format(63, 0)), max_steps=1000).error.code == UNWRITTEN
    assert finding(kernel(HUGE, body.format(64, 1)), max_steps=1000).error.code == BOUNDS


def test_a_plain_kernel_needs_no_solver(monkeypatch):
    monkeypatch.setattr("irtrial.symbolic.Solver._check", None)
    assert examine(kernel(N, "for i in range(n):;   B[i] = A[n - 1 - i]")).shown.safety == "proved"
