import pytest

from irtrial.study.verdicts.claims import Evidence, verdicts

CONTROLS = ("explicit", "interface", "interface+bound")
HELPERS = ("explicit+blind", "explicit+util", "interface+util")
NODES = ("unified", "unified+direction")
CHANGES = ("field", "field-rebuilt", "atomic", "atomic-as-store")


def task(name, control, helper, node, **others):
    sizes = dict.fromkeys(CONTROLS, control) | dict.fromkeys(HELPERS, helper) | dict.fromkeys(NODES, node)
    sizes |= {arm.replace("_", "+"): size for arm, size in others.items()}
    arms = {arm: {"tokens": n, "untyped_tokens": n, "lines": n, "passed": True} for arm, n in sizes.items()}
    return {"id": name, "kind": "both-same", "arms": arms}


def twice(*sizes, **others):
    return [task(name, *sizes, **others) for name in "ab"]


def evolution(node_edits=1, node_ir_edits=1, node_outcome="loud"):
    def arm(name):
        edits, ir_edits, outcome = (node_edits, node_ir_edits, node_outcome) if name in NODES else (1, 1, "loud")
        return {"ir_edits": ir_edits, "tasks": {each: {"outcome": outcome, "edits": edits} for each in "abc"}}

    return [{"change": name, "arms": {each: arm(each) for each in CONTROLS + HELPERS + NODES}} for name in CHANGES]


def tickets(next_step="trial", **intervals):
    arm = {"failed": 1, "attempts": 9, "upper_bound": 0.25}
    arms = {"unified": arm, "explicit+util": arm}
    differences = {
        writer: ends and {"value": sum(ends) / 2, "low": ends[0], "high": ends[1], "tickets": 40}
        for writer, ends in intervals.items()
    }
    return {"next_step": next_step, "by_writer": {w: {"arms": arms, "difference": d} for w, d in differences.items()}}


def judged(tasks, changes=None, trial=None):
    return {each["id"]: each for each in verdicts(Evidence(tasks, {"both-same": 1}, changes or evolution(), trial))}


@pytest.mark.parametrize(
    ("helper", "node", "expected"),
    [
        (85, 85, ["supported", "supported", "refuted", "refuted"]),
        (90, 80, ["supported", "refuted", "supported", "supported"]),
        (80, 86, ["refuted", "supported", "refuted", "refuted"]),
        (90, 100, ["refuted", "not shown", "refuted", "refuted"]),
        (80, 78, ["supported", "supported", "refuted", "refuted"]),  # 2.5% is a tie
        (100, 97, ["refuted", "refuted", "supported", "supported"]),
    ],
)
def test_verdicts_follow_the_sizes(helper, node, expected):
    claims = judged(twice(100, helper, node))
    assert [claims[name]["verdict"] for name in ("t0", "helper", "node-is-shorter", "strictly-better")] == expected


def test_one_variant_against_a_claim_leaves_it_not_shown_and_is_named():
    t0 = judged(twice(100, 80, 80, interface_bound=82))["t0"]
    assert t0["verdict"] == "not shown"
    assert [each["choice"] for each in t0["decided_by"]] == ["how passes are written without a shared hook"]
    assert "always with `explicit` or `interface`; never with `interface+bound`" in t0["summary"]


def test_a_verdict_that_rests_on_one_task_is_not_shown_and_names_it():
    t0 = judged([task(name, 100, 90, n) for name, n in (("a", 99), ("b", 84), ("c", 70))])["t0"]
    assert (t0["verdict"], t0["robust"], t0["flips_without"]) == ("not shown", False, ["c"])


def test_a_failing_solution_is_no_evidence():
    tasks = twice(100, 50, 10)
    for each in tasks:
        each["arms"]["unified"]["passed"] = False
    assert {claim["verdict"] for claim in judged(tasks).values()} == {"not shown"}


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        (evolution(), "refuted"),
        (evolution(node_edits=0, node_outcome="right"), "supported"),
        (evolution(node_edits=0, node_outcome="silent"), "refuted"),
        (evolution(node_ir_edits=0), "not shown"),
        (evolution(node_edits=None), "not shown"),
    ],
)
def test_the_cost_of_change_counts_for_and_against_the_node(changes, verdict):
    claims = judged(twice(100, 80, 80), changes)
    assert claims["node-eases-change"]["verdict"] == claims["strictly-better"]["verdict"] == verdict


@pytest.mark.parametrize(
    ("trial", "verdict"),
    [
        (tickets(model=(0.02, 0.2)), "supported"),
        (tickets(model=(-0.2, -0.02)), "refuted"),
        (tickets(model=(-0.01, 0.3)), "not shown"),
        (tickets(model=(0.02, 0.2), person=(-0.1, 0.1)), "not shown"),
        (tickets("stop", model=None), "not shown"),
        (None, "not shown"),
    ],
)
def test_t1_needs_an_interval_over_tickets_that_excludes_zero(trial, verdict):
    claims = judged(twice(100, 90, 70), trial=trial)
    assert claims["t1"]["verdict"] == verdict
    if verdict == "supported":
        assert claims["strictly-better"]["verdict"] == "refuted"
