"""The tables that every form of a report shows. A cell is text, in which backticks mark code."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = dict[str, Any]


_KINDS = (
    "Summed over the tasks of each kind, with the median change against `explicit`. A both-same pass treats loads and "
    "stores alike, and a both-differ pass handles each in its own way."
)
_SLIPS = "Mutants of each arm's own solutions, less the equivalent ones. `explicit+hook` solves only some tasks."


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    """How many columns at the left hold words. The rest hold figures."""


def matrix_tables(report: Json) -> list[Table]:
    tables = []
    if cells := report["matrix"]:
        targets = list(dict.fromkeys(cell["target"] for cell in cells))
        rows: dict[tuple[str, str], dict[str, str]] = {}
        for cell in sorted(cells, key=lambda each: bool(each["alternative"])):
            rows.setdefault((cell["alternative"], cell["encoding"]), {})[cell["target"]] = _share(cell)
        tables.append(
            Table(
                "Cases that pass, by encoding and target",
                ["Design", "Encoding", *[f"`{target}`" for target in targets]],
                [
                    [f"rejected: `{name}`" if name else "proposed", f"`{encoding}`", *[row.get(t, "") for t in targets]]
                    for (name, encoding), row in rows.items()
                ],
                "Encodings run side by side, so a case that fails in one counts against each.",
                labels=2,
            )
        )
    if files := report["result_files"]:
        header = ["File", "Python", "Compiler", "Encodings", "Targets", "Passed"]
        tables.append(
            Table(
                "Result files",
                header,
                [[f"`{each['name']}`", *_setting(each["environment"]), _share(each)] for each in files],
                "A case that does not pass in one of these counts against the claims that need it to.",
                labels=5,
            )
        )
    return tables


def _setting(environment: Json) -> list[str]:
    values = [environment.get(key, "") for key in ("python", "compiler_version", "encodings", "targets")]
    return [", ".join(map(str, value)) if isinstance(value, list) else str(value) for value in values]


def _share(counts: Json) -> str:
    return f"{counts['passed']} of {counts['cases']}"


def clause_table(report: Json) -> Table:
    clauses = report["clauses"]
    covered = sum(each["in_spec"] for each in clauses)
    return Table(
        f"The claims' cases cite {covered} of the spec's {report['spec_clauses']} clauses",
        ["Clause", "Title", "Cases that pass"],
        [[f"`{each['id']}`", each["title"] or "(not in the spec)", _share(each)] for each in clauses],
        labels=2,
    )


def study_tables(study: Json) -> list[Table]:
    arms = study["arms"]
    names = [f"`{arm}`" for arm in arms]

    def across(label: str, value: Callable[[Json], object], records: Json = arms) -> list[str]:
        return [label, *[str(value(record)) for record in records.values()]]

    effort = [
        [
            f"{kind} ({each['weight']:.0%} of TVM)",
            *[f"{each['tokens'].get(arm, '')}{_change(each['median_saving'].get(arm))}" for arm in arms],
        ]
        for kind, each in study["kinds"].items()
    ]
    effort += [
        across("a pass, weighted by those shares", lambda arm: _rounded(arm["tokens_per_pass"])),
        across("fixed cost", lambda arm: arm["fixed_tokens"]),
        across("passes to repay it", lambda arm: "-" if arm["break_even_passes"] is None else arm["break_even_passes"]),
    ]
    slips = [across("can be written", lambda arm: arm["slips"]["tried"])]
    slips += [
        [f"… {kind}", *[str(arm["slips"]["by_kind"].get(kind, 0)) for arm in arms.values()]]
        for kind in study["slips"]["by_kind"]
    ]
    slips += [
        [f"first stopped by: {stop}", *[str(arm["slips"]["first_stop"][stop]) for arm in arms.values()]]
        for stop in study["slips"]["first_stop"]
    ]
    tables = [
        Table("Tokens", ["", *names], effort, _KINDS),
        Table("Possible slips", ["", *names], slips, _SLIPS),
    ]
    if trial := study["trial"]["arms"]:
        rows = [
            across("authors", lambda arm: arm["authors"], trial),
            across("passed", lambda arm: f"{arm['passed']} of {arm['attempts']}", trial),
            across(
                "direction mistakes", lambda arm: f"{arm['direction_mistakes']} of {arm['direction_attempts']}", trial
            ),
        ]
        writers = Counter(author["written_by"] for author in study["trial"]["authors"] if author["blind"])
        who = ", ".join(f"{count} ({kind})" for kind, count in sorted(writers.items()))
        note = f"Authors, each given only a guide and the statements: {who}."
        tables.append(Table("Blind first attempts", ["", *[f"`{arm}`" for arm in trial]], rows, note))
    return tables


def _change(saving: float | None) -> str:
    return "" if saving is None else f" ({-saving:+.1%})" if saving else " (0%)"


def _rounded(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}"
