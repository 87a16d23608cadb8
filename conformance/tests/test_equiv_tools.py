"""Comparisons of pipelines, in tests, in the fuzzer and in RFCs."""

import json
from pathlib import Path

import pytest

from irtrial.cli import main
from irtrial.equiv import Verdict, assert_equivalent, compare

SUM = """\
@T.prim_func
def main(A: T.Buffer((12,), "float32"), S: T.Buffer((1,), "float32")):
    for i, j in T.grid(3, {columns}):
        S[0] = S[0] + A[{index}]
"""
PLAIN, COMMUTED, REORDERED, SHORT = (
    SUM.format(columns=columns, index=index)
    for columns, index in ((4, "i * 4 + j"), (4, "j + 4 * i"), (4, "j * 3 + i"), (3, "j * 3 + i"))
)
DOUBLING = """\
from bufir import ir


class Doubling(ir.Mutator):
    def visit_expr(self, node):
        node = super().visit_expr(node)
        if not (isinstance(node, ir.Mul) and node.dtype is ir.UINT32 and getattr(node.b, "value", 0) == 2):
            return node
        twice = ir.Add(node.a, node.a)
        is_rare = ir.EQ(twice, ir.IntImm(RARE, dtype=node.dtype))
        return ir.Select(is_rare, node.a, twice)


def doubling(module):
    return ir.Module(tuple(Doubling().visit_function(each) for each in module.functions))
"""


@pytest.fixture
def irtrial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *args: (main(list(args)), "".join(capsys.readouterr()))


def dumps(**files):
    Path("dumps").mkdir()
    for name, text in files.items():
        Path("dumps", f"{name}.py").write_text(text)


def test_a_folder_names_the_first_wrong_pass(irtrial):
    dumps(p1_input=PLAIN, p2_commute=COMMUTED, p9_reorder=REORDERED, p10_cut=SHORT, p11_back=PLAIN)
    status, output = irtrial("equiv", "dumps", "--json", "steps.json")
    steps = json.loads(Path("steps.json").read_text())["steps"]
    assert [(each["before"], each["verdict"]) for each in steps] == [
        ("p1_input.py", "proved"),
        ("p2_commute.py", "rounding"),
        ("p9_reorder.py", "different"),
        ("p10_cut.py", "different"),
    ]
    assert (status, "the first step that is wrong is p10_cut.py" in output) == (1, True)
    assert any(line.startswith("+") and "T.grid(3, 3)" in line for line in output.splitlines())


def test_rounding_in_a_folder_must_be_allowed(irtrial):
    dumps(a=PLAIN, b=REORDERED)
    assert [irtrial("equiv", "dumps", *more)[0] for more in ([], ["--allow-rounding"])] == [1, 0]


def test_a_dump_that_cannot_be_read_is_undecided(irtrial):
    dumps(a=PLAIN, b="def (", c=PLAIN)
    status, output = irtrial("equiv", "dumps")
    assert (status, "2 steps: 2 undecided" in output, "b.py:1" in output) == (1, True, True)


def test_bad_usage(irtrial):
    dumps(a=PLAIN)
    assert [irtrial("equiv", *args)[0] for args in (["dumps"], ["dumps/a.py"], ["dumps", "dumps/a.py"])] == [2, 2, 2]


def test_a_module_with_relax_and_a_kernel_that_cannot_be_read(irtrial):
    kernels = PLAIN.replace("main", "good") + PLAIN.replace("main", "odd").replace("A[i", "T.nonsense(A)[i")
    text = kernels + "@R.function\ndef main(x: R.Tensor((1,))):\n    return x\n"
    Path("m.py").write_text("@I.ir_module\nclass Module:\n" + "".join(f"    {line}\n" for line in text.splitlines()))
    status, output = irtrial("equiv", "m.py", "m.py", "--json", "m.json", "-j", "2")
    functions = json.loads(Path("m.json").read_text())["functions"]
    assert [(each["name"], each["verdict"]) for each in functions] == [("good", "proved"), ("odd", "undecided")]
    assert (status, "Relax functions, which are not compared: main" in output) == (1, True)
    Path("m.py").write_text(Path("m.py").read_text().replace("T.nonsense(A)", "A"))
    status, output = irtrial("opt", "m.py")
    assert (status, "def odd" in output, "Relax functions are left out: Module.main" in output) == (0, True, True)


def test_the_helper():
    assert [each.verdict for each in compare(PLAIN, COMMUTED)] == [Verdict.PROVED]
    assert_equivalent(PLAIN, REORDERED, allow_rounding=True)
    for after, options in ((REORDERED, {}), (REORDERED, {"allow_rounding": True, "proved": True}), (SHORT, {})):
        with pytest.raises(AssertionError, match="main: "):
            assert_equivalent(PLAIN, after, **options)
    with pytest.raises(TypeError, match="not a int"):
        compare(PLAIN, 3)


@pytest.mark.parametrize(("rare", "status", "words"), [(1, 0, "proved 1 of the 1"), (864_200, 1, "wrong-output")])
def test_check_pass_proves_or_finds_the_one_value(irtrial, rare, status, words):
    Path("my.py").write_text(DOUBLING.replace("RARE", str(rare)))
    program = '@T.prim_func\ndef main(A: T.Buffer((2,), "uint32")):\n    A[0] = A[1] * T.uint32(2)\n'
    Path("k.yaml").write_text(json.dumps({"id": "k", "program": program, "inputs": {"A": [1, 2]}}))
    found = irtrial("check-pass", "my.py:doubling", "k.yaml", "--programs", "1", "-j", "1")
    assert (found[0], words in found[1]) == (status, True), found[1]


def test_the_instrument_names_a_wrong_pass():
    tvm = pytest.importorskip("tvm")
    from irtrial.equiv.instrument import CheckPasses

    def kernel(text):
        return tvm.script.from_source(text.replace("prim_func", "prim_func(s_tir=True)"), {"T": tvm.script.tirx})

    @tvm.tirx.transform.prim_func_pass(opt_level=0, name="Cut")
    def cut(function, module, context):
        return kernel(SHORT)

    module, passes = tvm.IRModule({"main": kernel(PLAIN)}), CheckPasses(allow_rounding=True)
    with pytest.raises(AssertionError, match="no pass changed"):
        passes.check()
    with tvm.transform.PassContext(instruments=[passes]):
        tvm.compile(module, target="llvm")
        passes.check()
        tvm.transform.Sequential([cut])(module)
    assert {step.after: step.verdict for step in passes.steps}["tirx.FlattenBuffer"] is Verdict.PROVED
    with pytest.raises(AssertionError, match="the first step that is wrong is Cut"):
        passes.check()
    assert_equivalent(kernel(PLAIN), kernel(COMMUTED), proved=True)
