"""Arms that are not about loads and stores, bring their own nodes, or solve only some tasks."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from irtrial import shipped
from irtrial.cli import main
from irtrial.study import figure, load_study, render_chart, render_text, run_study
from irtrial.study.judging.judge import judge
from irtrial.study.report import references_of

LETS = Path(__file__).with_name("lets_study.txt")
NESTED = Path("lets/tasks/double_lets/solutions/nested.py")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture
def lets():
    write(yaml.safe_load(LETS.read_text()))


def test_a_study_of_its_own_has_nothing_of_the_shipped_one(lets):
    result = run_study(load_study(["lets"]))
    assert (result["problems"], result["claims"], list(result["arms"])) == ([], [], ["flat", "nested"])
    flat, nested = (arm["tokens_per_pass"] for arm in result["arms"].values())
    assert nested - flat == len([",", "self", ".", "visit_seq", "(", "node", ".", "body", ")"])
    assert "None" not in render_text(result) + render_chart(result)


def test_a_solution_is_judged_on_the_arms_own_nodes(lets, capsys):
    NESTED.write_text(NESTED.read_text().replace("self.visit_seq(node.body)", "node.body"))
    assert main(["study", "--with", "lets"]) == 1
    assert "the `nested` solution fails case two: `A[0]` is 11, but the case expects 22" in capsys.readouterr().out


def test_an_arms_extension_is_active_for_that_arm_alone(lets):
    emptying = """
from bufir.extension import Extension
from bufir.seams import REPRESENTATION
EXTENSION = Extension("empty")
EXTENSION.provide(REPRESENTATION, "empty", lambda module: ir.Module((ir.updated(module.entry, body=ir.Seq()),)))
"""
    module = Path("lets/arms/nested/arm_nested.py")
    module.write_text(module.read_text() + emptying)
    study = load_study(["lets"])
    failures = judge(study, references_of(study, study.tasks["double_lets"]))
    assert [[each.message for each in found] for found in failures.values()] == [
        [],
        ["`A[0]` is 5, but the case expects 22"],
    ]


def test_a_task_that_one_arm_solves_costs_the_others_no_figure():
    shutil.copytree(shipped.STUDY / "tasks/is_pure", "own/tasks/is_clean", ignore=lambda *_: ["solutions"])
    source = (shipped.STUDY / "tasks/is_pure/solutions/unified.py").read_text()
    write({"own/tasks/is_clean/solutions/unified.py": source.replace("is_pure", "is_clean")})
    result = run_study(load_study(["own"]).only(["is_pure", "is_clean"]))
    assert result["compared_tasks"] == ["is_pure"]
    assert len({arm["tokens_per_pass"] for arm in result["arms"].values()} - {None}) == 1
    assert all(list(change["arms"]) == list(result["arms"]) for change in result["evolution"])


def test_an_arm_with_some_of_the_tasks_has_no_totals():
    source = (shipped.STUDY / "tasks/is_pure/solutions/explicit.py").read_text()
    write(
        {
            "p/rfc.md": "# P\n",
            "p/claims.yaml": "claims:\n  - {id: a, claim: Less., evidence: [{study: "
            "{figure: arms.few.slips.tried, below: {figure: arms.explicit.slips.tried}}}]}",
            "p/study/arms/few/arm.yaml": "module: arm_few\n",
            "p/study/arms/few/guide.md": "Few.\n",
            "p/study/arms/few/arm_few.py": "from arm_explicit import BufferStore, Mutator, Visitor\n"
            '__all__ = ["BufferStore", "Mutator", "Visitor"]\n',
            "p/study/tasks/is_pure/solutions/few.py": source.replace("arm_explicit", "arm_few"),
        }
    )
    result = run_study(load_study(["p/study"]).only(["is_pure", "cache_read"]))
    assert result["compared_tasks"] == ["cache_read", "is_pure"]
    few = result["arms"]["few"]
    assert (few["solved"], few["tokens_per_pass"], few["weighted_saving"], few["slips"]) == (1, None, None, None)
    assert figure(result, "kinds.load-only.median_saving.few") is None
    assert "None" not in render_text(result) + render_chart(result)
    assert "`few` has no totals" in " ".join(render_text(result).split())


MASKED = """
from bufir import ir
from bufir.encodings import explicit

@ir.node
class Fetch(ir.Load):
    source: ir.Buffer
    at: tuple[ir.Expr, ...]
    mask: ir.Expr | None = None
    buffer = property(lambda self: self.source)
    indices = property(lambda self: self.at)
    predicate = property(lambda self: self.mask)

    def __post_init__(self) -> None:
        self.set_dtype(ir.access_type(self.source, self.at))

    def relocated(self, buffer, indices, predicate):
        return Fetch(buffer, indices, predicate)

class Mutator(ir.Mutator):
    def visit_fetch(self, node: Fetch) -> ir.Expr:
        return node.mutate_children(self)

    def visit_load(self, node):
        return self.visit_fetch(node)

ENCODING = ir.Encoding("masked", (Fetch, explicit.BufferStore), load=Fetch, store=explicit.BufferStore)
"""


def test_an_rfcs_own_encoding_with_other_fields_has_a_sound_study(capsys):
    shutil.copytree(shipped.STUDY / "tasks/cache_read", "p/study/tasks/cache_read", ignore=lambda *_: ["solutions"])
    source = (shipped.STUDY / "tasks/cache_read/solutions/explicit.py").read_text()
    for old, new in {"arm_explicit": "arm_masked", "BufferLoad": "Fetch", "visit_buffer_load": "visit_fetch"}.items():
        source = source.replace(old, new)
    write(
        {
            "p/rfc.md": "# P\n",
            "p/claims.yaml": "claims:\n  - {id: a, claim: Ok., evidence: [{study: {figure: slips.tried, above: 0}}]}",
            "p/encodings/masked.py": MASKED,
            "p/study/study.yaml": "baseline: masked",
            "p/study/arms/masked/arm.yaml": "module: arm_masked\nencoding: masked\n"
            "load: {hook: visit_fetch, node: Fetch}\nstore: {hook: visit_store, node: Store}",
            "p/study/arms/masked/guide.md": "Masked.\n",
            "p/study/arms/masked/arm_masked.py": "from bufir import ir\nfrom bufir.ir import Store\n"
            "from masked import Fetch, Mutator\nclass Visitor(ir.Visitor):\n    visit_fetch = ir.Visitor.visit_load\n"
            '__all__ = ["Fetch", "Mutator", "Store", "Visitor"]\n',
            "p/study/tasks/cache_read/solutions/masked.py": source.replace("buffer=cache", "source=cache"),
        }
    )
    main(["rfc", "report", "p", "--allow-code", "--out", "out"])
    report = json.loads(Path("out/p.json").read_text())
    assert report["study"]["problems"] == []
    assert report["claims"][0]["verdict"] == "supported"
    assert report["study"]["slips"]["by_kind"]["drop-predicate"] == 0
    assert "None" not in Path("out/p.md").read_text()
