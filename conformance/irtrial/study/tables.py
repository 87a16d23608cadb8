"""The study's result, for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from irtrial.study.model import EXPLICIT, Json
from irtrial.study.slips import NOTHING, STOPS

WIDTH = 110
_MEASURES = ("tokens", "hooks", "duplicated_tokens", "complexity")


def render_text(result: Json, *, every_slip: bool = False) -> str:
    sections = [
        ("Effort: tokens (hooks, duplicated tokens, cognitive complexity)", _effort(result)),
        ("Totals, weighted by the census of TVM's passes", _totals(result)),
        ("Possible slips", _slips(result, every_slip)),
        ("Actual slips, in blind first attempts", _trial(result["trial"])),
        ("Agreement", _agreement(result["agreement"])),
        ("Beside TVM's history", _bullets(result["history"]["notes"])),
        ("Limits", _bullets(result["limits"])),
        ("Verdicts", [line for claim in result["claims"] for line in _claim(claim)]),
        ("Problems", [textwrap.indent(f"- {problem}", "  ")[2:] for problem in result["problems"]]),
    ]
    return "\n".join(f"{title}\n{textwrap.indent(chr(10).join(lines), '  ')}\n" for title, lines in sections if lines)


def render_attempt(attempt: Json, arm: str, references: Json) -> str:
    """One attempt, with its failures, beside the reference solutions to its task."""
    outcome = "passed" if attempt["passed"] else f"FAILED, classed as `{attempt['mistake']}`"
    by_message: dict[str, list[str]] = {}
    for failure in attempt["failures"]:
        by_message.setdefault(f"[{failure['stage']}] {failure['message']}", []).append(failure["case"])
    lines = [f"{_some(cases)}: {message}" for message, cases in by_message.items()]
    rows = {f"yours ({arm})": attempt} | {f"reference ({name})": each for name, each in references.items()}
    lines += table(
        [["", "tokens", "hooks", "duplicated", "complexity"], *[[n, *map(r.get, _MEASURES)] for n, r in rows.items()]]
    )
    return f"{attempt['task']}: {outcome}\n" + textwrap.indent("\n".join(lines), "  ")


def table(rows: Sequence[Sequence[object]], text_columns: int = 1) -> list[str]:
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.ljust(widths[at]) if at < text_columns else cell.rjust(widths[at]) for at, cell in enumerate(row)
        ).rstrip()
        for row in cells
    ]


def _effort(result: Json) -> list[str]:
    arms = list(result["arms"])

    def cell(solution: Json | None) -> str | None:
        if solution is None:
            return None
        return "{}{} ({}, {:>2}, {:>2})".format("" if solution["passed"] else "FAILS ", *map(solution.get, _MEASURES))

    rows: list[list[object]] = [["", *arms, "port"]]
    for kind, summary in result["kinds"].items():
        rows.append([f"{kind} ({summary['weight']:.0%} of passes)", *[""] * len(arms), ""])
        for task in [task for task in result["tasks"] if task["kind"] == kind]:
            rows.append([f"  {task['id']}", *[cell(task["arms"].get(arm)) for arm in arms], task["port_tokens"]])
        rows.append(["  median saving", *[_percent(summary["median_saving"].get(arm)) for arm in arms], ""])
    return [*table(rows), "port: tokens changed to turn the `explicit` solution into the `unified` one"]


def _totals(result: Json) -> list[str]:
    arms = result["arms"]
    rows = [
        ["", *arms],
        ["tokens for a pass", *[arm["tokens_per_pass"] and f"{arm['tokens_per_pass']:.1f}" for arm in arms.values()]],
        [f"saving against {EXPLICIT}", *[_percent(arm["weighted_saving"]) for arm in arms.values()]],
        ["fixed cost in tokens", *[arm["fixed_tokens"] for arm in arms.values()]],
    ]
    for other in list(arms)[:2]:
        passes = [arm["break_even_against"].get(other, "-") if arm["tokens_per_pass"] else "-" for arm in arms.values()]
        rows.append([f"passes to beat {other}", *["never" if each is None else each for each in passes]])
    return table(rows)


def _slips(result: Json, every_slip: bool) -> list[str]:
    columns = {name: arm["slips"] for name, arm in result["arms"].items()} | {"all": result["slips"]}
    rows = [
        ["", *columns],
        ["can be written", *[each["tried"] for each in columns.values()]],
        *[[f"  {kind}", *[each["by_kind"][kind] for each in columns.values()]] for kind in result["slips"]["by_kind"]],
        *[[f"first stopped by {stop}", *[each["first_stop"][stop] for each in columns.values()]] for stop in STOPS],
        ["caught by the cases alone", *[_percent(each["case_catch_rate"]) for each in columns.values()]],
        ["equivalent, not counted", *[each["equivalent"] for each in columns.values()]],
    ]
    listed = []
    for task in result["tasks"]:
        for arm, solution in task["arms"].items():
            for each in solution["slips"]["mutants"] + solution["slips"]["equivalent"] * every_slip:
                if every_slip or not each["caught_by_cases"]:
                    fate = f"equivalent: {each['reason']}" if "reason" in each else f"stopped by {each['first_stop']}"
                    missed = (
                        "" if each.get("caught_by_cases", True) or each["first_stop"] == NOTHING else ", and by no case"
                    )
                    listed.append(f"{task['id']}, {arm}, {each['id']}: {each['change']}; {fate}{missed}")
    return table(rows) + _bullets(listed)


def _trial(trial: Json) -> list[str]:
    arms = trial["arms"]
    classes = sorted({mistake for arm in arms.values() for mistake in arm["mistakes"]})
    rows = [
        ["", *arms],
        ["authors", *[arm["authors"] for arm in arms.values()]],
        ["distinct, up to names", *[f"{arm['distinct_attempts']} of {arm['attempts']}" for arm in arms.values()]],
        ["passed", *[f"{arm['passed']} of {arm['attempts']}" for arm in arms.values()]],
        *[[f"  failed: {name}", *[arm["mistakes"].get(name, 0) for arm in arms.values()]] for name in classes],
        [
            "direction mistakes",
            *[f"{arm['direction_mistakes']} of {arm['direction_attempts']}" for arm in arms.values()],
        ],
        ["their saving on both-same", *[_percent(arm["median_saving"]) for arm in arms.values()]],
    ]
    others = [
        f"Not blind, so not counted: {author['id']} passed "
        f"{sum(attempt['passed'] for attempt in author['attempts'])} of {len(author['attempts'])} at the first attempt."
        for author in trial["authors"]
        if not author["blind"]
    ]
    counts = [f"{each['classed_as_direction']} of {each['slips']}" for each in trial["classifier"].values()]
    check = "Tried on well-typed mutants, the rule classes as `direction` {} slips of direction and {} others."
    return ([*table(rows), check.format(*counts)] if arms else []) + others


def _agreement(found: Json | None) -> list[str]:
    if found is None:
        return []
    return _bullets(
        [
            f"{found['compared']} comparisons on {found['programs']} programs, with {len(found['disagreements'])} "
            f"disagreements. Left out: {len(found['unread'])} programs that are not valid, and "
            f"{found['stopped_in_every_arm']} comparisons in which no arm came to a result."
        ]
    )


def _claim(claim: Json) -> list[str]:
    flips = ", ".join(claim["flips_without"])
    robustness = (
        f"The verdict changes without any one of: {flips}."
        if flips
        else "Leaving out any one task does not change the verdict."
    )
    margin = " " * 11
    detail = textwrap.wrap(
        f"{claim['summary']} {robustness}", WIDTH - 2, initial_indent=margin, subsequent_indent=margin
    )
    return [f"{claim['verdict']:<11}{claim['claim']}", *detail]


def _bullets(items: Iterable[str]) -> list[str]:
    return [
        textwrap.fill(item, WIDTH - 2, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
        for item in items
    ]


def _percent(fraction: float | None) -> str | None:
    return None if fraction is None else f"{fraction:.1%}"


def _some(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more cases"
