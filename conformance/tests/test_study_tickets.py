import json
import random
import re
from pathlib import Path

import pytest
import yaml

from irtrial.cli import main
from irtrial.study import load_study
from irtrial.study.edits import applied, edits_between
from irtrial.study.tickets.analysis import Mark, difference, next_step, student_quantile, upper_bound
from irtrial.study.tickets.desk import in_arm
from irtrial.study.tickets.report import ticket_faults
from irtrial.study.tickets.simulation import WORLDS, detection_rate


@pytest.fixture(scope="module")
def study():
    return load_study()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def marks(*rows):
    """A row for each ticket, with a character for each author."""
    return [Mark(str(t), str(a), each == "x") for t, row in enumerate(rows) for a, each in enumerate(row)]


def test_quantiles_and_bounds_are_those_of_the_tables():
    assert [student_quantile(n) for n in (1, 2, 3, 8, 39)] == pytest.approx([12.706, 4.303, 3.182, 2.306, 2.023], 1e-3)
    assert upper_bound(0, 36) == pytest.approx(1 - 0.05 ** (1 / 36))
    assert upper_bound(1, 10, 0.975) == pytest.approx(0.445, abs=1e-3)
    assert upper_bound(3, 3) == 1


def test_the_interval_is_students_over_paired_tickets():
    # 20 gaps of 1 and 20 of 0 have a standard error of 0.5 / sqrt(39). The last ticket has no pair.
    found = difference(marks(*["xx", ".."] * 20, "xx"), marks(*[".."] * 40))
    assert found == pytest.approx((0.5, 0.5 - 2.0227 * 0.08006, 0.5 + 2.0227 * 0.08006, 40), abs=1e-3)
    assert difference(marks(*["xx"] * 5), marks(*[".."] * 5)) is None
    assert difference(marks(*"x" * 40), marks(*"." * 40)) is None  # one author an arm


@pytest.mark.parametrize(
    "first",
    [
        ["xxxxx", *["....."] * 9],  # clones who share one mistake
        ["x..."] * 40,  # one author who fails everything
        ["...."] * 40,
    ],
)
def test_what_is_no_evidence_of_a_difference(first):
    found = difference(marks(*first), marks(*["." * len(first[0])] * len(first)))
    assert found.low < 0 < found.high


def test_the_test_keeps_its_error_rate_and_has_power():
    for world in [each for each in WORLDS if not each.differs]:
        assert detection_rate(world, 300) <= 0.075, world.name  # 5%, and twice its standard error
    assert detection_rate(next(each for each in WORLDS if each.differs), 100) > 0.65


@pytest.mark.parametrize(
    ("rounds", "step"),
    [
        ([(0, 48), (4, 48)], "calibrate"),
        ([(0, 48), (4, 48), (4, 48)], "stop"),
        ([(0, 48), (4, 48), (0, 47)], "calibrate"),
        ([(0, 48), (5, 48)], "trial"),
    ],
)
def test_the_stopping_rule(rounds, step):
    assert next_step(rounds) == step


def test_every_shipped_ticket_reaches_the_hazard(study):
    tickets = study.trial.tickets
    assert ticket_faults(study, tickets, ["unified"], None) == []
    others = ["explicit+util", "explicit+blind", "interface+util", "unified+direction"]
    assert ticket_faults(study, ["coefficient-traffic", "idle-repeats"], others, None) == []
    for source in {ticket.source for ticket in tickets.values()}:
        assert 150 <= len(source.splitlines()) <= 300
        assert set(re.findall(r"def (visit_(?:access|buffer_load|buffer_store))", source)) == {"visit_access"}


def test_edits_give_back_any_text():
    dice = random.Random(0)
    for _ in range(300):
        before, after = ("".join(dice.choices(["a\n", "b\n", "\n", "  \n", "ab"], k=dice.randrange(12))) for _ in "12")
        assert applied(f"top\n{before}", edits_between(f"top\n{before}", after)) == after


def take(author, *options):
    return main(["study", "ticket", "--author", author, *options])


def out(author):
    record = yaml.safe_load(Path(f"irtrial-study/tickets/attempts/{author}.yaml").read_text())
    [ticket] = record["open"]["tickets"]
    return record["arm"], ticket, Path(record["open"]["folder"], f"{ticket}.py")


def test_people_get_opposite_arms_and_the_same_tickets(study, capsys):
    assert take("ada") == take("bo") == 0
    (first, ticket, path), (second, same, other) = out("ada"), out("bo")
    assert ({first, second}, ticket) == (set(study.trial.compared), same)
    assert sorted(each.name for each in path.parent.iterdir()) == ["TASK.md", path.name]
    assert "hazard" not in (path.parent / "TASK.md").read_text()

    path.write_text(path.read_text(), newline="\r\n")
    assert take("ada") == 2
    assert "has not been changed" in capsys.readouterr().err
    path.write_text(in_arm(study, study.trial.tickets[ticket].solution, first) + "# 'null': é\t \r\n1")
    other.write_text(in_arm(study, study.trial.tickets[ticket].slip, second))
    assert (take("ada"), take("bo")) == (0, 1)
    assert f"{ticket}: passed, in 0 min" in capsys.readouterr().out

    assert take("ada") == 0
    assert out("ada")[0] == first
    assert out("ada")[1] != ticket
    assert take("ada", "--give-up") == 1

    assert main(["study", "--with", "irtrial-study", "--only", ticket, "--json", "r.json"]) == 0
    people = json.loads(Path("r.json").read_text())["tickets"]["by_writer"]["person"]["arms"]
    counts = [[people[arm][key] for key in ("attempts", "failed", "direction_mistakes")] for arm in (first, second)]
    assert counts == [[1, 0, 0], [1, 1, 1]]


def test_a_ticket_goes_only_into_an_empty_folder_and_an_author_keeps_their_arm(capsys):
    Path("full").mkdir()
    Path("full/notes").touch()
    assert take("ada", "--dir", "full") == take("ada", "--arm", "explicit") == 2
    assert not Path("irtrial-study").exists()
    assert take("ada", "--arm", "unified") == 0
    assert take("ada", "--give-up") == 1
    assert take("ada", "--arm", "explicit+util") == 2
    assert "recorded with `arm: unified`" in capsys.readouterr().err


OWN = """purpose: trial
summary: Mine.
tickets:
  - id: mine
    pass: fuse_loops
    goal: {goal}
    cases: [{{body: "B[0] = 1"}}]
    hazards: [{{body: "B[0] = 2"}}]
    solution: [{{old: "{old}", new: "import"}}]
    slip: []
"""


@pytest.mark.parametrize(
    ("goal", "old", "status", "message"),
    [
        ("Skip what is only read.", "x", 2, "9.yaml:6:5: a goal must not name a direction, and this has `read`"),
        ("Go faster.", "self", 2, "9.yaml:9:"),
        ("Go faster.", "from dataclasses import dataclass", 1, "the pass closes it as it is"),
    ],
)
def test_a_faulty_ticket_is_named(capsys, goal, old, status, message):
    Path("own/tickets/rounds").mkdir(parents=True)
    Path("own/tickets/rounds/9.yaml").write_text(OWN.format(goal=goal, old=old))
    assert main(["study", "check-tickets", "9", "--with", "own"]) == status
    assert message in "".join(capsys.readouterr())
