"""The clauses of the specification, and the cases that cite them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bufir.errors import suggestion
from irtrial import shipped
from irtrial.cases import Case, CaseError, Place, load
from irtrial.cases.yaml.document import read_text

_HEADING = re.compile(r"#+ +(?:(?P<number>\d+(?:\.\d+)*) +)?(?P<title>.*?) *\{#(?P<id>[^\s{}]+)\} *")


class Clause(NamedTuple):
    id: str
    number: str
    """For readers only, and empty if the heading has none. Cases cite `id`."""
    title: str
    path: Path
    line: int


class Coverage(NamedTuple):
    cited_by: dict[Clause, list[str]]
    faults: list[str]
    """Each clause without a case, and each citation of no clause."""


def clauses(folder: Path = shipped.SPEC) -> list[Clause]:
    """Every heading with an anchor: the numbered ones in order, and then the others."""
    found: dict[str, Clause] = {}
    for path in sorted(folder.rglob("*.md")):
        fenced = False
        for line, text in enumerate(read_text(path).splitlines(), 1):
            fenced ^= text.lstrip().startswith("```")
            if not fenced and (heading := _HEADING.fullmatch(text)):
                clause = Clause(heading["id"], heading["number"] or "", heading["title"], path, line)
                if (first := found.setdefault(clause.id, clause)) is not clause:
                    hint = f"it is first used at {first.path}:{first.line}"
                    raise CaseError(f"duplicate clause `{clause.id}`", Place(str(path), line, 1), hint)
    return sorted(found.values(), key=lambda each: (not each.number, [*map(int, re.findall(r"\d+", each.number))]))


def coverage(all_clauses: Sequence[Clause] | None = None, cases: Sequence[Case] | None = None) -> Coverage:
    """Which cases cite each clause. By default, those of the built-in suite, which includes the spec's examples."""
    by_id = {clause.id: clause for clause in (clauses() if all_clauses is None else all_clauses)}
    cited_by: dict[Clause, list[str]] = {clause: [] for clause in by_id.values()}
    faults = []
    for case in load() if cases is None else cases:
        for cited in dict.fromkeys(case.clauses):
            if cited in by_id:
                cited_by[by_id[cited]].append(case.id)
            else:
                hint = suggestion(cited, by_id)
                faults.append(
                    f"{case.place}: case `{case.id}` cites `{cited}`, which is no clause{hint and '; '}{hint}"
                )
    faults += [f"{each.path}:{each.line}: no case cites `{each.id}`" for each, ids in cited_by.items() if not ids]
    return Coverage(cited_by, faults)
