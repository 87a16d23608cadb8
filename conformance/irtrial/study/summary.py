"""The tables of a result, which the terminal and an RFC's report both show. Backticks in a cell mark code."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from irtrial.study.model import Json

NO_FIGURE = "-"

_NEXT_STEPS = {
    "calibrate": "Calibration is not finished.",
    "stop": "No round reached 10% of failures, so by the protocol the main trial was not run.",
    "trial": "A round reached 10% of failures, which by the protocol calls for the main trial.",
}


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    """How many columns at the left hold words. The rest hold figures."""


def summaries(result: Json) -> list[Table]:
    tables = [_sizes(result), _changes(result), _tickets(result["tickets"]), _first_trial(result), _slips(result)]
    return [table for table in tables if table and table.rows]


def percent(share: float | None, form: str = ".1%") -> str:
    return NO_FIGURE if share is None else format(share, form)


def against_baseline(saving: float | None) -> str:
    return "0%" if saving == 0 else percent(saving and -saving, "+.1%")


def _by_arm(arms: Json, cells: Callable[[str, Json], Iterable[object]]) -> list[list[str]]:
    return [
        [f"`{name}`", *[NO_FIGURE if cell is None else str(cell) for cell in cells(name, arm)]]
        for name, arm in arms.items()
    ]


def _sizes(result: Json) -> Table | None:
    kinds, count = result["kinds"], len(result["compared_tasks"])
    if not count:
        return None

    def cells(name: str, arm: Json) -> list[object]:
        savings = [kind["median_saving"].get(name, arm["weighted_saving"]) for kind in kinds.values()]
        size = percent(arm["tokens_per_pass"], ".1f")
        return [size, against_baseline(arm["weighted_saving"]), *map(against_baseline, savings), arm["fixed_tokens"]]

    shares = ", ".join(f"{name} {kind['weight']:.0%}" for name, kind in kinds.items())
    note = (
        f"Over {count} task{'s' * (count != 1)}. The average pass weighs the kinds of task: {shares}. A kind's "
        f"column is the median change against `{result['baseline']}`. Set-up is an arm's nodes and hooks, paid once."
    )
    for name, arm in result["arms"].items():
        if arm["tokens_per_pass"] is None:
            note += f" `{name}` has no totals, since it does not solve all these tasks."
    return Table("Tokens", ["", "average pass", "change", *kinds, "set-up"], _by_arm(result["arms"], cells), note)


def _changes(result: Json) -> Table | None:
    changes = [change for change in result["evolution"] if change["arms"]]

    def cell(record: Json | None) -> str | None:
        if record is None:
            return None
        edits = "?" if record["edits"] is None else record["edits"]
        return "{right}/{loud}/{silent}, {}+{ir_edits}".format(edits, **record)

    arms = {name: arm for name, arm in result["arms"].items() if any(name in each["arms"] for each in changes)}
    rows = _by_arm(arms, lambda name, _: [cell(change["arms"].get(name)) for change in changes])
    notes = [
        "Reference solutions that stay right / fail loudly / go silently wrong, then the edits that repair them + the "
        "edits to the IR itself."
    ]
    for change in changes:
        notes.append(f"`{change['change']}`: {change['summary']}")
        for key, label in (("submissions", "the tasks"), ("tickets", "tickets")):
            counts = [
                "`{}` {right}/{loud}/{silent}".format(name, **arm[key])
                for name, arm in change["arms"].items()
                if any(arm[key].values())
            ]
            notes += [f"Authors' attempts at {label}: {', '.join(counts)}."] if counts else []
    return Table("The cost of change", ["", *[f"`{each['change']}`" for each in changes]], rows, " ".join(notes))


def _tickets(tickets: Json | None) -> Table | None:
    if not tickets or not tickets["attempts"]:
        return None
    arms = list(tickets["arms"])

    def row(label: str, group: Json, cell: Callable[[Json], str] = "{0[failed]} of {0[attempts]}".format) -> list[str]:
        found = [group["arms"].get(arm) for arm in arms]
        return [label, *[cell(each) if each and each["attempts"] else NO_FIGURE for each in found]]

    rows = [
        row(f"models, round {each['id']} ({'calibration' if each['calibration'] else 'main trial'})", each)
        for each in tickets["rounds"]
    ]
    if people := tickets["by_writer"].get("person"):
        rows.append(row("people", people))
        rows.append(row("… median seconds", people, lambda arm: percent(arm["median_seconds"], ".0f")))
    rows += [
        row("all", tickets),
        row("… in direction alone", tickets, lambda arm: str(arm["direction_mistakes"])),
        row("tickets that tripped anyone", tickets, "{0[tickets_failed]} of {0[tickets]}".format),
        row("… 95% upper bound", tickets, lambda arm: percent(arm["upper_bound"], ".0%")),
    ]
    note = f"Failed first attempts, by {tickets['authors']} authors. {_NEXT_STEPS[tickets['next_step']]}"
    return Table("Maintenance tickets", ["", *[f"`{arm}`" for arm in arms]], rows, note)


def _first_trial(result: Json) -> Table:
    def cells(_: str, arm: Json) -> list[object]:
        passed, distinct = (f"{arm[key]} of {arm['attempts']}" for key in ("passed", "distinct_attempts"))
        return [arm["authors"], passed, distinct, f"{arm['direction_mistakes']} of {arm['direction_attempts']}"]

    writers = Counter(author["written_by"] for author in result["trial"]["authors"] if author["blind"])
    who = ", ".join(f"{count} ({kind})" for kind, count in sorted(writers.items()))
    note = f"Authors, each given only a guide and the statements: {who}. No verdict rests on these attempts."
    header = ["", "authors", "passed", "distinct", "direction mistakes"]
    return Table("Blind first attempts at the tasks", header, _by_arm(result["trial"]["arms"], cells), note)


def _slips(result: Json) -> Table | None:
    kinds = [kind for kind, count in result["slips"]["by_kind"].items() if count]
    if not kinds:
        return None

    def cells(_: str, arm: Json) -> list[object]:
        slips = arm["slips"]
        if slips is None:
            return [None] * (len(kinds) + 2)
        return [slips["tried"], *[slips["by_kind"][kind] for kind in kinds], slips["first_stop"]["type-checker"]]

    totals = result["slips"]
    note = (
        "Mutants of the reference solutions, by kind, and how many the type checker stops. The cases catch "
        f"{totals['caught_by_cases']} of {totals['tried']}; {totals['equivalent']} more are equivalent."
    )
    return Table("Possible slips", ["", "all", *kinds, "typed"], _by_arm(result["arms"], cells), note)
