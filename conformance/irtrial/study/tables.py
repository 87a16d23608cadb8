"""The study's result, for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from irtrial.study.judging.slips import NOTHING
from irtrial.study.model import Json
from irtrial.study.summary import NO_FIGURE, Table, summaries
from irtrial.study.verdicts.costs import solution

WIDTH = 110
_MEASURES = ("tokens", "hooks", "duplicated_tokens", "complexity")


def render_text(result: Json, *, every_slip: bool = False) -> str:
    sections = [
        ("Arms", table([[name, arm["summary"]] for name, arm in result["arms"].items()], text_columns=2)),
        ("Tokens for each task", _effort(result)),
        *[(each.title, _laid_out(each)) for each in summaries(result)],
        ("Slips" if every_slip else "Slips that no case catches", _slips(result, every_slip)),
        ("Failed tickets", _bullets(_failed_tickets(result["tickets"]))),
        ("Not blind, so not counted", _bullets(_not_blind(result["trial"]))),
        ("Agreement", _agreement(result["agreement"])),
        ("Beside TVM's history", _bullets(result["history"]["notes"] if result["history"] else ())),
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
    cells = [[NO_FIGURE if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.ljust(widths[at]) if at < text_columns else cell.rjust(widths[at]) for at, cell in enumerate(row)
        ).rstrip()
        for row in cells
    ]


def _laid_out(summary: Table) -> list[str]:
    rows = [[cell.replace("`", "") for cell in row] for row in (summary.header, *summary.rows)]
    return [*table(rows), *textwrap.wrap(summary.note, WIDTH - 2, break_on_hyphens=False)]


def _effort(result: Json) -> list[str]:
    def cell(found: Json | None) -> object:
        return found and (found["tokens"] if found["passed"] else "FAILS")

    # An arm's name is split at its `+`, to keep the columns narrow.
    names = [name.partition("+") for name in result["arms"]]
    rows: list[Sequence[object]] = [["", "", *[base for base, _, _ in names]]]
    rows += [["", "", *[plus + rest for _, plus, rest in names]]] if any(rest for _, _, rest in names) else []
    for task in result["tasks"]:
        rows.append([task["id"], task["kind"], *[cell(solution(task, arm)) for arm in result["arms"]]])
    return table(rows, text_columns=2) if result["tasks"] else []


def _slips(result: Json, every_slip: bool) -> list[str]:
    listed = []
    for task in result["tasks"]:
        for arm, solved in task["arms"].items():
            for each in solved["slips"]["mutants"] + solved["slips"]["equivalent"] * every_slip:
                if every_slip or not each["caught_by_cases"]:
                    fate = f"equivalent: {each['reason']}" if "reason" in each else f"stopped by {each['first_stop']}"
                    missed = (
                        "" if each.get("caught_by_cases", True) or each["first_stop"] == NOTHING else ", and by no case"
                    )
                    listed.append(f"{task['id']}, {arm}, {each['id']}: {each['change']}; {fate}{missed}")
    return _bullets(listed)


def _failed_tickets(tickets: Json | None) -> list[str]:
    return [
        f"{each['ticket']}, {each['author']} ({each['arm']}): {failure['case']}: {failure['message']}"
        for each in (tickets["first_attempts"] if tickets else ())
        for failure in each["failures"][:1]
    ]


def _not_blind(trial: Json) -> list[str]:
    return [
        f"{author['id']} passed {sum(each['passed'] for each in author['attempts'])} of {len(author['attempts'])} at "
        "the first attempt."
        for author in trial["authors"]
        if not author["blind"]
    ]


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
    margin = " " * 11
    detail = textwrap.wrap(claim["summary"], WIDTH - 2, initial_indent=margin, subsequent_indent=margin)
    return [f"{claim['verdict']:<11}{claim['claim']}", *detail]


def _bullets(items: Iterable[str]) -> list[str]:
    return [
        textwrap.fill(item, WIDTH - 2, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
        for item in items
    ]


def _some(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more cases"
