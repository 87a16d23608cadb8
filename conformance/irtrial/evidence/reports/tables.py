"""The tables that every form of a report shows. A cell is text, in which backticks mark code."""

from irtrial.study.model import Json
from irtrial.study.summary import Table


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
                    [_design(name, report), f"`{encoding}`", *[row.get(t, "") for t in targets]]
                    for (name, encoding), row in rows.items()
                ],
                "Encodings run side by side, so a case that fails in one counts against each.",
                labels=2,
            )
        )
    if files := report["result_files"]:
        header = ["File", "Design", "Python", "Compiler", "Encodings", "Targets", "Passed"]
        tables.append(
            Table(
                "Result files",
                header,
                [[f"`{each['name']}`", *_setting(each["environment"]), _share(each)] for each in files],
                "A case that does not pass in one of these counts against the claims about that design.",
                labels=6,
            )
        )
    return tables


def _design(alternative: str, report: Json) -> str:
    if not alternative:
        return "proposed"
    is_listed = any(each["name"] == alternative for each in report["alternatives"])
    return f"alternative: `{alternative}`" if is_listed else "today"


def _setting(environment: Json) -> list[str]:
    values = [environment.get(key, "") for key in ("python", "compiler_version", "encodings", "targets")]
    rfc = environment.get("rfc")
    values.insert(0, [each for each in rfc.values() if each] if isinstance(rfc, dict) else "today")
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
