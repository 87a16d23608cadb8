"""Extensions: their nodes among the passes, and each of the compiler's seams."""

import itertools
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import bufir
from bufir import Extension, IRError, codes, ir, seams
from bufir.ir.walk import statements
from bufir.passes import PASSES, run_passes
from bufir.passes.pipeline import optional_passes, pass_names
from irtrial.cases import Case, Expect, loads
from irtrial.cli import main
from irtrial.runner import Options, judge, run_cases

ROOT = Path(__file__).parents[2]
AWKWARD = Path(__file__).parent / "extensions" / "awkward_nodes.py"
QUICK = Options(targets=("c -O0",), blame=False)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def awkward():
    with bufir.load_extension(AWKWARD).activated():
        yield


@pytest.fixture
def extension():
    made = Extension("test")
    with made.activated():
        yield made


def program(*lines):
    head = '@T.prim_func\ndef main(A: T.Buffer((4,), "int32"), n: T.int32):\n'
    return head + "".join(f"    {line}\n" for line in lines)


def refusal(text):
    with pytest.raises(IRError) as caught:
        bufir.parse(text)
    return caught.value


# With A = [1, 2, 3, 4] and n = 2. Each tempts a pass that took the node for pure, or its body for run once.
TEMPTATIONS = {
    "forwarded": (["A[0] = 7", "old = T.exchange(A[0], 5)", "A[1] = A[0] + old"], [5, 12, 3, 4]),
    "dead": (["A[0] = 7", "A[1] = T.peek(A[0])", "A[0] = 0"], [0, 7, 3, 4]),
    "dead-in-body": (["with T.twice():", "    A[1] = A[0]", "    A[0] = 9", "A[0] = 0"], [0, 9, 3, 4]),
    "shared": (["A[1] = A[0] * 3", "T.exchange(A[0], 2)", "A[2] = A[0] * 3"], [2, 3, 6, 4]),
    "shared-peek": (["A[1] = T.peek(A[0]) + n", "A[0] = 5", "A[2] = T.peek(A[0]) + n"], [5, 3, 7, 4]),
    "hoisted": (["for i in range(2):", "    A[i + 1] = A[0] * 2", "    T.exchange(A[0], 5)"], [5, 2, 10, 4]),
    "hoisted-peek": (["for i in range(3):", "    A[0] = T.peek(A[0]) * 2"], [8, 2, 3, 4]),
    "inlined": (["x: T.let = A[0]", "with T.twice():", "    A[0] = A[0] + x"], [3, 2, 3, 4]),
    "read-again": (["A[0] = 0", "with T.until(A[0] == 2):", "    A[0] = A[0] + 1"], [2, 2, 3, 4]),
    "compacted": (['B = T.alloc_buffer((2, 4), "int32")', "B[1, 3] = 6", "A[0] = T.peek(B[1, 3])"], [6, 2, 3, 4]),
    "vectorized": (["for i in T.vectorized(3):", "    A[i + 1] = T.peek(A[i])"], [1, 1, 1, 1]),
}


@pytest.mark.parametrize("name", TEMPTATIONS)
def test_no_pass_is_tempted(name, awkward):
    lines, expected = TEMPTATIONS[name]
    inputs, expect = {"A": [1, 2, 3, 4], "n": 2}, Expect(outputs={"A": expected})
    case = Case(name, program(*lines), inputs=inputs, expect=expect, allow=("data-race",) * (name == "vectorized"))
    cases = [replace(case, id=each, passes=(each,)) for each in PASSES.standard()]
    assert [(result.id, result.message) for result in judge(cases, QUICK) if not result.ok] == []


def test_generated_programs_with_awkward_nodes_pass(capsys):
    assert main(["fuzz", "--programs", "40", "--seed", "3", "--extension", str(AWKWARD)]) == 0
    changed, ran = re.search(r"lower-extensions (\d+)/(\d+)", " ".join(capsys.readouterr().out.split())).groups()
    assert int(changed) > int(ran) / 2


def test_passes_still_work_beside_declared_effects(awkward):
    module = bufir.parse(program('B = T.alloc_buffer((1,), "int32")', "B[0] = 7", "T.exchange(A[0], 5)", "A[1] = B[0]"))
    assert "A[1] = 7" in str(run_passes(module, ["forward-stores"]))


def test_a_node_with_no_declared_effects_may_do_anything(awkward):
    module = bufir.parse(program("A[0] = 7", "with T.twice():", "    pass", "A[1] = A[0]", "A[0] = 0"))
    assert run_passes(module, ["forward-stores", "remove-dead-stores", "remove-no-op"]) is module


def test_bodies_scopes_and_equality_follow_from_fields(awkward):
    lines = ['with T.scratch((2,), "int32") as S:', "    S[0] = n", "    A[0] = S[0]"]
    module = bufir.parse(program(*lines))
    assert [isinstance(each, ir.Store) for each in statements(module.entry.body)] == [False, True, True]
    assert module == bufir.parse(program(*lines).replace("S", "Other")) == bufir.parse(str(module))
    assert module != bufir.parse(program(*lines).replace("(2,)", "(3,)"))
    (scratch,) = module.entry.body.stmts
    escaped = ir.updated(module.entry, body=ir.Seq((scratch, scratch.body.stmts[0])))
    with pytest.raises(IRError, match="outside the scope"):
        bufir.verify(ir.Module((escaped,)))


@pytest.mark.parametrize(
    ("lines", "code", "line"),
    [
        (["for i in range(2):", "    with T.twice():", "        break"], "misplaced-jump", 5),
        (["T.twice()"], "syntax-error", 3),
        (["with T.exchange(A[0], 1):", "    pass"], "syntax-error", 3),
        (["a, b = T.exchange(A[0], 1)"], "syntax-error", 3),
        (["T.exchange(n, 1)"], "type-mismatch", 3),
    ],
)
def test_a_misused_node_is_refused_by_line(lines, code, line, awkward):
    error = refusal(program(*lines))
    assert (error.code, error.span.line) == (code, line)


def test_a_node_is_refused_once_its_extension_is_gone():
    with bufir.load_extension(AWKWARD).activated():
        module = bufir.parse(program("with T.twice():", "    A[0] = 1"))
    assert refusal(program("with T.twice():", "    A[0] = 1")).code == "unsupported-construct"
    for step in (bufir.verify, lambda module: run_passes(module, ["lower-extensions"])):
        with pytest.raises(IRError, match="Twice"):
            step(module)


def test_a_wrong_lowering_is_caught(awkward):
    twice = type(bufir.parse(program("with T.twice():", "    pass")).entry.body.stmts[0])
    wrong = Extension("once")
    wrong.provide(seams.LOWERING, twice, lambda node, encoding: node.body)
    case = Case("twice", program("with T.twice():", "    A[0] = A[0] + 1"), inputs={"A": 0, "n": 0})
    with wrong.activated():
        (result,) = judge([case])
    assert (result.failure.kind, result.failure.stage) in {
        ("wrong-output", "lower-extensions"),
        ("wrong-output", "run"),
    }


def test_a_verifier_rule_adds_to_the_built_in_ones(extension):
    @extension.provides(seams.VERIFIER_RULES, ir.For)
    def no_empty_loops(loop, around):
        if not loop.body.stmts:
            raise IRError(codes.UNSUPPORTED_CONSTRUCT, f"an empty loop in {around.function.name}")

    error = refusal(program("A[0] = 0", "for i in range(2):", "    pass"))
    assert error.span.line == 4 and "an empty loop in main" in error.message
    assert refusal(program("for i in range(2.5):", "    A[0] = 0")).code == "type-mismatch"


def test_added_fields_are_read_printed_compared_and_kept(extension):
    for base in (ir.Buffer, ir.For, ir.Block):
        extension.provide(
            seams.FIELDS, base, ir.node(type("Tagged", (base,), {"__annotations__": {"tag": int}, "tag": 0}))
        )
    text = program(
        'B = T.alloc_buffer((2, 2), "int32", tag=1)',
        "for i in T.serial(n + 0, tag=2):",
        '    with T.sblock("b", tag=3):',
        "        B[0, 0] = i",
    )
    module = run_passes(bufir.parse(text), ["simplify", "flatten"], verify_each=True)
    assert re.findall(r"tag=(\d)", str(module)) == ["1", "2", "3"]
    assert bufir.parse(str(module)) == module != bufir.parse(str(module).replace("tag=2", "tag=4"))


def test_a_representation_and_a_pipeline_edit_take_effect(extension):
    extension.provide(seams.REPRESENTATION, "folded", PASSES["simplify"])
    extension.provide(seams.PASSES, "mine", lambda module: module)
    extension.provide(seams.PIPELINE, "mine", lambda names: ["mine", *names])
    assert "A[0] = n\n" in str(bufir.parse(program("A[0] = n + 0")))
    assert pass_names()[0] == "mine" and "mine" not in optional_passes()


def test_a_built_in_node_can_be_compiled_another_way(extension):
    extension.provide(seams.LOWERING, ir.Add, lambda node, encoding: ir.Add(node, ir.IntImm(1)))
    module = run_passes(bufir.parse(program("A[0] = n + n")), ["lower-extensions"])
    assert "A[0] = n + n + 1\n" in str(module)


def test_a_case_can_ask_an_added_analysis(extension):
    extension.provide(seams.ANALYSES, "parameters", lambda function: [each.name for each in function.params])
    body = "".join(f"      {line}\n" for line in program("A[0] = n").splitlines())
    cases = "".join(
        f"  - id: c{number}\n    program: |\n{body}    expect: {{analysis: [{{parameters: {answer}}}]}}\n"
        for number, answer in enumerate(("[n, A]", "[A]"))
    )
    assert [result.ok for result in judge(loads(f"cases:\n{cases}"), QUICK)] == [True, False]


def test_a_prover_decides_what_the_built_in_search_cannot(extension):
    """In integers, `3i <= 2j` and `2j <= 3i` leave no odd `i`. Only a search over the integers sees that."""
    module = bufir.parse(
        program(
            "for i, j in T.grid(2, 4):",
            "    if 3 * i <= 2 * j and 2 * j <= 3 * i:",
            "        A[0] = T.Select(i <= 0, 1, 2)",
        )
    )
    assert "Select" in str(run_passes(module, ["simplify"]))

    @extension.provides(seams.PROVERS, "search")
    def search(goal, premises):
        unknowns = list({each: None for form in (goal, *premises) for each in form.terms})

        def value(form, point):
            return form.constant + sum(factor * point[unknowns.index(each)] for each, factor in form.terms.items())

        points = itertools.product(range(-1, 6), repeat=len(unknowns))
        return all(value(goal, at) >= 0 for at in points if all(value(each, at) >= 0 for each in premises))

    assert "A[0] = 1\n" in str(run_passes(module, ["simplify"]))


def test_a_fresh_interpreter_has_the_extension_too(awkward):
    text = program("with T.twice():", "    A[0] = A[0] + n")
    case = Case("twice", text, inputs={"A": 0, "n": 2}, expect=Expect(outputs={"A": [4, 0, 0, 0]}))
    (result,) = run_cases([case], Options(targets=("c -O0 -fsanitize=address",)))
    assert result.ok, result.message


def test_the_manuals_node_works_as_an_installed_plug_in(tmp_path):
    page = (ROOT / "docs" / "adding-a-node.md").read_text()
    files = dict(re.findall(r"^```\w+ file=(?:countdown/)?(\S+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL))
    assert len(files["countdown.py"].splitlines()) <= 80
    info = tmp_path / "countdown-0.1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: countdown\nVersion: 0.1\n")
    (info / "entry_points.txt").write_text("[bufir.extensions]\ncountdown = countdown:EXTENSION\n")
    (tmp_path / "shift.yaml").write_text(files["shift.yaml"])

    def run(source):
        (tmp_path / "countdown.py").write_text(source)
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-m", "irtrial", "run", "shift.yaml"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert run(files["countdown.py"]).stdout.startswith("1 passed")
    broken = run("1 / 0")
    assert broken.returncode == 2 and "ZeroDivisionError" in broken.stderr and "Traceback" not in broken.stderr


@pytest.mark.parametrize(("source", "said"), [("x = 1\nundefined\n", "mine.py:2: NameError"), ("", "no `EXTENSION`")])
def test_a_broken_extension_file_is_named(source, said, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(source)
    assert main(["list", "--extension", "mine.py"]) == 2
    assert said in capsys.readouterr().err


OWN_NODE = """
from bufir import Extension, ir, seams
from irtrial.seams import MEANINGS

EXTENSION = Extension("mine")

@ir.node
class Mine(ir.Stmt):
    pass

EXTENSION.provide(seams.STATEMENT_SYNTAX, "T.mine", lambda phrase: Mine())
EXTENSION.provide(seams.STATEMENT_PRINTING, Mine, lambda node, out: out.line("T.mine()"))
EXTENSION.provide(seams.LOWERING, Mine, lambda node, encoding: ir.EMPTY)
"""


def report_on_own_node(more, capsys):
    Path("mine.py").write_text(OWN_NODE + more)
    Path("kernel.py").write_text(program("T.mine()", "A[0] = n"))
    assert main(["run", "kernel.py", "--extension", "mine.py"]) == 1
    return capsys.readouterr().out


def test_a_mistake_in_a_meaning_is_shown_in_its_own_file(capsys):
    meaning = "EXTENSION.provide(MEANINGS, Mine, lambda m, node: m.loop(ir.Var('i', dtype=ir.INT32), 0, 2, print))"
    report = report_on_own_node(meaning, capsys)
    assert "error[internal-error]" in report
    assert f'mine.py", line {OWN_NODE.count(chr(10)) + 1}' in report and meaning in report


def test_a_node_with_no_meaning_cites_no_rule_about_encodings(capsys):
    report = report_on_own_node("", capsys)
    assert "error[foreign-node]: a `Mine` has no meaning" in report
    assert "= rule:" not in report
