"""evidence.md, and the report for a pull request."""

from collections.abc import Iterable, Iterator, Sequence

from irtrial.evidence.findings import Verdict, counted
from irtrial.evidence.folder import CHART
from irtrial.evidence.reports import impact_tables
from irtrial.evidence.reports.data import counter_examples_of, failures_of, setting_of, tally_of
from irtrial.evidence.reports.tables import clause_table, matrix_tables
from irtrial.evidence.reports.text import code, fenced, markdown
from irtrial.study.model import Json
from irtrial.study.summary import Table, summaries

NO_EVIDENCE = "No evidence is given yet."
STALE = "These results differ from the committed `evidence.md`. `irtrial rfc check` shows how."

_MARKS = {Verdict.SUPPORTED: "✅", Verdict.REFUTED: "❌", Verdict.NOT_SHOWN: "⚪"}
_MAX_ITEMS = 20
_MAX_DETAIL = 2_000
"""Characters. With `_MAX_ITEMS`, this keeps failures within the 65,536 that a comment on GitHub may have."""
_MAX_EXAMPLES = 20_000


def evidence_file(outline: Json) -> str:
    """It holds no detail, since those vary by machine."""
    blocks = [
        f"# Evidence for {markdown(outline['title'])}",
        "`irtrial rfc update` writes this file, and `irtrial rfc check` fails if it is out of date.",
        _verdicts(outline),
    ]
    for claim in outline["claims"]:
        blocks += [f"## {code(claim['id'])}", f"**{claim['verdict'].capitalize()}.** {markdown(claim['claim'])}"]
        blocks.append(_grounds(claim))
    if impact := outline["impact"]:
        blocks += ["## Impact", *_impact(impact)]
    if study := outline["study"]:
        blocks += [
            "## The study's figures",
            f"![Tokens to write an average pass]({CHART})",
            *_tables(summaries(study)),
        ]
    return "\n\n".join(blocks) + "\n"


def pull_request(report: Json) -> str:
    blocks = [f"## {markdown(report['title'])}", f"**{tally_of(report)}**"]
    blocks += [] if report["matches_evidence_file"] else [f"> {STALE}"]
    blocks.append(_verdicts(report))
    if impact := report["impact"]:
        blocks += ["### Impact", *_impact(impact), *_folded("An example of each", list(_examples(impact)))]
    grounds = [
        block
        for claim in report["claims"]
        for block in (f"{_verdict(claim['verdict'])} {code(claim['id'])}: {markdown(claim['claim'])}", _grounds(claim))
    ]
    blocks += _folded("The evidence for each claim", grounds)
    if failures := failures_of(report):
        details = [block for item in failures[:_MAX_ITEMS] for block in _detail(item)]
        blocks += _folded(counted(len(failures), "failure"), [*details, *_rest(failures)])
    blocks += _folded("Alternatives", list(_alternatives(report)))
    if study := report["study"]:
        limits = "\n".join(f"- {markdown(limit)}" for limit in study["limits"])
        blocks += _folded("The study", [*_tables(summaries(study)), "**Limits**", limits])
    blocks += _folded("Encodings and targets", list(_tables(matrix_tables(report))))
    blocks += _folded("Clause coverage", list(_tables([clause_table(report)] if report["clauses"] else [])))
    blocks.append("\n".join(f"- {name}: {markdown(value)}" for name, value in setting_of(report)))
    blocks.append(fenced(report["command"], "sh"))
    return "\n\n".join(blocks) + "\n"


def _impact(impact: Json) -> list[str]:
    blocks = [f"**{markdown(impact['headline'])}**"]
    if "groups" in impact:
        blocks += [f"> {impact_tables.ORACLE_WARNING}"] * impact_tables.changes_the_oracle(impact)
        blocks.append("\n".join(f"- {markdown(line)}" for line in impact_tables.change_lines(impact)))
        tables = [*impact_tables.group_tables(impact), *impact_tables.pass_tables(impact)]
        blocks += _tables([*tables, *impact_tables.cost_tables(impact), impact_tables.source_table(impact)])
    return blocks


def _examples(impact: Json) -> Iterator[str]:
    room = _MAX_EXAMPLES
    for at, group in enumerate(groups := impact.get("groups", [])):
        example = group["example"]
        origin = ", reduced" * example["reduced"]
        item = {
            "id": group["programs"][0],
            "outcome": f"({group['effect']}{origin}): {impact_tables.group_label(group)}",
        }
        blocks = list(_detail(item | {"detail": example["detail"]}, example["source"]))
        if (room := room - sum(map(len, blocks))) < 0:
            yield f"The HTML report has the other {len(groups) - at}."
            return
        yield from blocks


def _verdict(verdict: str) -> str:
    return f"{_MARKS[Verdict(verdict)]}&nbsp;{verdict.replace(' ', '&nbsp;')}"


def _verdicts(report: Json) -> str:
    rows = [[_verdict(each["verdict"]), markdown(each["claim"]), code(each["id"])] for each in report["claims"]]
    return _grid([["Verdict", "Claim", "Id"], ["---"] * 3, *rows])


def _grounds(claim: Json) -> str:
    lines = []
    for evidence in claim["evidence"]:
        lines.append(
            f"- {markdown(evidence['test'])} *{evidence['verdict'].capitalize()}:* {markdown(evidence['found'])}"
        )
        items = [item for item in evidence["items"] if evidence["rejects"] or item["verdict"] != Verdict.SUPPORTED]
        lines += [f"  - {code(item['id'])} {markdown(item['outcome'])}" for item in items[:_MAX_ITEMS]]
        lines += [f"  - {more}" for more in _rest(items)]
    return "\n".join(lines) or NO_EVIDENCE


def _rest(items: Sequence[Json]) -> list[str]:
    return [f"and {len(items) - _MAX_ITEMS} more"] if len(items) > _MAX_ITEMS else []


def _alternatives(report: Json) -> Iterator[str]:
    for alternative in report["alternatives"]:
        yield f"{code(alternative['name'])}: {markdown(alternative['summary'])}"
        for item in counter_examples_of(report, alternative["name"])[:1]:
            yield from _detail(item, report["programs"].get(item["id"], {}).get("source", ""))


def _detail(item: Json, source: str = "") -> Iterator[str]:
    yield f"{code(item['id'])} {markdown(item['outcome'])}"
    for text, language in ((source, "python"), (item["detail"], "text")):
        if text:
            yield fenced(text[:_MAX_DETAIL] + "\n..." * (len(text) > _MAX_DETAIL), language)


def _folded(summary: str, blocks: Sequence[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *blocks, "</details>"] if blocks else []


def _tables(tables: Iterable[Table]) -> Iterator[str]:
    for table in tables:
        rule = ["---" if at < table.labels else "--:" for at in range(len(table.header))]
        header, *rows = [[markdown(cell) for cell in row] for row in (table.header, *table.rows)]
        yield f"**{markdown(table.title)}.** {markdown(table.note)}".rstrip()
        yield _grid([header, rule, *rows])


def _grid(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)
