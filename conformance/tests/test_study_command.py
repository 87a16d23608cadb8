import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from irtrial import shipped
from irtrial.cli import main
from irtrial.study import figure, load_study, render_chart, render_text, run_study
from irtrial.study.figures import figure_name, figure_texts
from irtrial.study.judging.evolution import evolution
from irtrial.study.model import Solution

CORE = ("explicit", "explicit+util", "unified")
PROGRAM = """
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          B[A[0]] = A[1]
"""
COUNTER = """from arm_explicit import BufferLoad, Visitor
from bufir.ir import Stmt

def count_loads(body: Stmt) -> int:
    found: list[BufferLoad] = []
    class Counter(Visitor):
        def visit_buffer_load(self, node: BufferLoad) -> None:
            found.append(node)
    Counter().visit_stmt(body)
    return len(found)
"""
OWN = {
    "tasks/count_loads/task.yaml": "kind: load-only\nreturns: answer\n",
    "tasks/count_loads/statement.md": "## count_loads\n",
    "tasks/count_loads/driver.py": "def arguments(program, given):\n    return (program.body,)\n",
    "tasks/count_loads/cases.yaml": f"cases:\n  - id: two{PROGRAM}    expect: {{answer: 2}}\n",
    "tasks/count_loads/solutions/explicit.py": COUNTER,
    "tasks/count_loads/solutions/mine.py": COUNTER.replace("arm_explicit", "arm_mine"),
    "arms/mine/arm.yaml": "module: arm_mine\nextends: explicit\nfixed_cost: {arm_mine: [EXTRA]}\n",
    "arms/mine/guide.md": "## Mine\n",
    "arms/mine/arm_mine.py": "from arm_explicit import BufferLoad, BufferStore, Mutator, Visitor\nEXTRA = 1\n"
    '__all__ = ["BufferLoad", "BufferStore", "Mutator", "Visitor"]\n',
    "slips/idle.py": "from irtrial.study.mutation import Slip\ndef slips(source):\n"
    '    return [Slip(m.name, "does nothing", {m.tree.body[0]: "pass"}) for m in source.methods]\n',
}


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IRTRIAL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def result(cache):
    return run_study(load_study())


def write(files, root="own"):
    for name, text in files.items():
        Path(root, name).parent.mkdir(parents=True, exist_ok=True)
        Path(root, name).write_text(text)


def solution(task, arm):
    return (shipped.STUDY / "tasks" / task / "solutions" / f"{arm}.py").read_text()


def test_the_shipped_study_is_sound(result):
    assert result["problems"] == []
    assert len(result["tasks"]) == 15
    assert [arm["solved"] for arm in result["arms"].values()] == [15] * 9
    assert all(arm["passed"] for task in result["tasks"] for arm in task["arms"].values())
    assert result["slips"]["tried"] >= 100
    assert result["slips"]["case_catch_rate"] >= 0.95
    assert all(result["trial"]["arms"][arm]["authors"] >= 5 for arm in CORE)
    assert [(each["tickets"], each["attempts"]) for each in result["tickets"]["rounds"]] == [(12, 48)] * 3
    assert result["tickets"]["next_step"] == "stop"
    assert (result["history"]["lines_saved"], result["history"]["cpp_net"]) == (115, 46)


def test_the_classifier_tells_slips_of_direction_from_others(result):
    direction, other = result["trial"]["classifier"].values()
    assert direction["classed_as_direction"] > 0.8 * direction["slips"]
    assert other["classed_as_direction"] == 0 < other["slips"]


def test_what_each_change_does_to_the_passes(result):
    def outcome(change, arm, task):
        return figure(result, f"evolution.{change}.arms.{arm}.tasks.{task}.outcome")

    # No hook of the pass sees the new node, so it keeps the old buffer, which only the first task still defines.
    assert outcome("atomic", "explicit", "replace_buffer") == "silent"
    assert outcome("atomic", "explicit", "flatten_buffers") == "loud"
    assert outcome("atomic", "unified", "replace_buffer") == outcome("atomic-as-store", "explicit", "lower_views")
    assert outcome("atomic", "unified", "replace_buffer") == "right"
    # An update that still reads the buffer, and not its cache, is only slower.
    assert outcome("atomic", "explicit", "cache_read") == "right"
    assert outcome("field", "unified", "find_out_of_bounds") == "silent"
    assert outcome("field", "explicit", "replace_buffer") == "right"
    assert outcome("field-rebuilt", "explicit", "replace_buffer") == "silent"
    assert figure(result, "evolution.field-rebuilt.arms.explicit.tasks.replace_buffer.edits") == 2  # one for each twin
    for change in result["evolution"]:
        assert change["passes"] == (14 if "atomic" in change["id"] else 15)  # an expression holds no update
        assert list(change["arms"]) == list(result["arms"])
        for arm in change["arms"].values():
            assert arm["right"] + arm["loud"] + arm["silent"] == change["passes"]
            assert arm["edits"] >= arm["loud"] + arm["silent"]
    assert sum(figure(result, "evolution.field.arms.explicit.submissions").values()) == 75


@pytest.mark.parametrize("old", ["node.guard is None", "node.predicate is None"])
def test_a_repair_must_work_with_the_change_and_without(old):
    edit = f"{{old: {old}, new: 'True'}}"
    write({"changes/field/edits.yaml": f"repairs: [{{task: find_out_of_bounds, arms: [unified], edits: [{edit}]}}]"})
    study, key = load_study(["own"]), ("find_out_of_bounds", "unified")
    _, [problem] = evolution(study, study.changes["field"], {key: Solution(*key, solution(*key))}, [], 1)
    assert "the `unified` repair for `field` fails" in problem


def test_the_figures_and_claims_of_the_first_release_are_still_there(result):
    ends = ["tokens_per_pass", "fixed_tokens", "weighted_saving", "slips.tried", "slips.first_stop.type-checker"]
    paths = [f"arms.{arm}.{end}" for arm in (*CORE, "explicit+hook") for end in ends]
    paths += ["trial.arms.unified.direction_mistakes", "kinds.both-same.median_saving.unified", "history.cpp_net"]
    paths += [f"claims.{claim}.value" for claim in ("t0", "helper", "strictly-better")]
    assert all(isinstance(figure(result, path), int | float) for path in paths)
    assert {"verdict", "low", "high", "flips_without"} <= figure(result, "claims.t1").keys()


def test_a_figure_reads_as_words_and_two_that_differ_never_read_the_same():
    assert figure_name("arms.explicit+util.tokens_per_pass").startswith("the size of an average pass under `explicit+")
    assert figure_texts("arms.a.tokens_per_pass", [134.4504, 12345]) == ["134.5", "12345"]
    assert figure_texts("arms.a.tokens_per_pass", [134.4504, 134.46]) == ["134.45", "134.46"]
    assert figure_texts("arms.a.weighted_saving", [0.1318, 0]) == ["13.18%", "0%"]


def test_figures_text_and_chart(result):
    assert figure(result, "tasks.cache_read.arms.unified.hooks") == 1
    with pytest.raises(KeyError):
        figure(result, "claims.t2.value")
    assert all(claim["claim"] in render_text(result) for claim in result["claims"])
    hostile = json.loads(json.dumps(result).replace("explicit+blind", "<b>&"))
    assert "<b>&" in [each.text for each in ElementTree.fromstring(render_chart(hostile)).iter()]


def test_a_users_task_arm_and_kind_of_slip():
    write(OWN)
    write({"c.yaml": f"cases:\n  - id: c{PROGRAM}"}, "corpus")
    command = ["study", "--with", "own", "--only", "count_loads", "--corpus", "corpus", "--chart", "c.svg", "--json"]
    assert main([*command, "a.json"]) == main([*command, "b.json"]) == 0
    assert Path("a.json").read_text() == Path("b.json").read_text()
    result = json.loads(Path("a.json").read_text())
    assert result["arms"]["mine"]["fixed_tokens"] == result["arms"]["explicit"]["fixed_tokens"] + 3
    stops = {each["id"]: each["first_stop"] for each in figure(result, "tasks.count_loads.arms.mine.slips.mutants")}
    assert stops["idle/visit_buffer_load"] == "case"
    assert stops["swap-direction/visit_buffer_load"] == "type-checker"  # a store does not go in a list of loads
    assert result["agreement"]["compared"] == 1
    assert all("mine" not in change["arms"] for change in result["evolution"])  # no change says what it does to it
    assert not list(Path("own").rglob("__pycache__"))


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("solutions/mine.py", COUNTER.replace("arm_explicit", "arm_mine").replace("len(found)", "2"), "arms disagree"),
        ("solutions/explicit.py", COUNTER.replace("len(found)", "3"), "fails case two: the answer is 3, not 2"),
        ("solutions/explicit.py", COUNTER.replace(" -> int", ""), "not clean under mypy"),
        ("equivalent.yaml", "mine: {idle/visit_buffer_load: Wishful.}", "listed as equivalent, but fails"),
    ],
    ids=["disagrees", "fails", "untyped", "not-equivalent"],
)
def test_what_makes_the_study_fail(capsys, name, text, problem):
    write(OWN | {f"tasks/count_loads/{name}": text})
    write({"c.yaml": f"cases:\n  - id: c{PROGRAM.replace('A[1]', '1')}"}, "corpus")
    assert main(["study", "--with", "own", "--only", "count_loads", "--corpus", "corpus"]) == 1
    assert problem in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("tasks/count_loads/task.yaml", "kind: load\nreturns: answer", "task.yaml:1:1: unknown kind `load`"),
        ("tasks/count_loads/driver.py", "\nimport nothing", "driver.py:2:1: ModuleNotFoundError"),
        (
            "tasks/count_loads/cases.yaml",
            f"cases:\n  - id: a{PROGRAM}    expect: {{anser: 2}}",
            "did you mean `answer`",
        ),
        ("tasks/count_loads/cases.yaml", f"cases:\n  - id: a{PROGRAM[:-5]}Z[0]\n    expect: {{answer: 2}}", "yaml:6:"),
        ("tasks/count_loads/solutions/explicit.py", "\ndef (", "explicit.py:2:"),
        ("tasks/count_loads/solutions/unifed.py", "", "did you mean `unified`"),
        ("tasks/cache_reed/solutions/mine.py", "", "did you mean `cache_read`"),
        ("arms/mine/arm.yaml", "module: arm_mine\nextends: mine", "extends itself"),
        ("slips/idle.py", "def slips(source):\n    return 1 / 0", "idle.py:2:1: ZeroDivisionError"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_malformed_folder_is_refused_with_its_place(capsys, name, text, message):
    write(OWN | {name: text})
    assert main(["study", "--with", "own", "--only", "count_loads"]) == 2
    assert message in capsys.readouterr().err


def test_try_records_every_attempt_and_only_the_first_counts(capsys):
    right = solution("cache_read", "explicit+util")
    command = ["study", "try", "mine.py", "--author", "ada", "--blind"]
    write({"mine.py": right.replace("visit_buffer_load", "visit_access")}, ".")
    assert main(command) == 1
    output = capsys.readouterr().out
    assert "cache_read: FAILED, classed as `direction`" in output
    assert "reference (unified)" in output
    write({"mine.py": right}, ".")
    assert main(command) == main(command) == 0
    kept = sorted(path.name for path in Path("irtrial-study/trial/explicit+util/ada").iterdir())
    assert kept == ["author.yaml", "cache_read.2.py.txt", "cache_read.py.txt"]

    assert main(["study", "--with", "irtrial-study", "--only", "cache_read", "--json", "r.json"]) == 0
    [attempt] = figure(json.loads(Path("r.json").read_text()), "trial.authors.explicit+util/ada.attempts")
    assert attempt["mistake"] == "direction"


def test_try_takes_a_folder_and_keeps_a_file_that_does_not_parse(capsys):
    write({"is_pure.py": "from arm_unified import Visitor\ndef is_pure(:"}, "work")
    shutil.copy(shipped.STUDY / "tasks/buffers_read/solutions/unified.py", "work/buffers_read.py")
    assert main(["study", "try", "work"]) == 1
    output = capsys.readouterr().out
    assert "line 2: SyntaxError" in output
    assert "1 of 2 passed" in output
    assert Path("irtrial-study/trial/unified/anonymous/is_pure.py.txt").exists()
