"""The tables of a change's impact."""

from irtrial.evidence.findings import listed
from irtrial.study.model import Json
from irtrial.study.summary import Table

ORACLE_WARNING = "It changes the oracle: under it, existing programs are judged by another meaning."
HEADINGS = {
    "surprise": "Surprises",
    "intended": "Intended breaks",
    "not judged": "Not judged",
    "gain": "Programs that now pass",
}
_GLOSSES = {
    "wrong-ir": "the passes give other IR than the case expects",
    "wrong-c": "the C is not what the case expects",
    "wrong-output": "the compiler disagrees with the oracle",
    "wrong-expectation": "the program computes something else",
    "other-outputs": "the program computes something else",
    "missing-error": "an error that the case expects is gone",
}


def change_lines(impact: Json) -> list[str]:
    lines = [
        f"{each['action'].capitalize()}{', in the oracle,' * (each['part'] == 'oracle')} {each['text']}."
        for each in impact["changes"]
    ]
    if clauses := impact["supersedes"]:
        lines.append(f"Supersedes the clause{'s' * (len(clauses) > 1)} {listed(clauses)}.")
    return lines


def changes_the_oracle(impact: Json) -> bool:
    return any(each["part"] == "oracle" for each in impact["changes"])


def source_table(impact: Json) -> Table:
    columns = {"programs": "Programs", "exercised": "Exercise it", "surprise": "Surprises", "intended": "Intended"}
    columns |= {"gain": "Now pass", "fail_either_way": "Fail either way", "not judged": "Not judged"}
    shown = [key for at, key in enumerate(columns) if at < 4 or any(each[key] for each in impact["sources"])]
    return Table(
        "What ran, without the proposal and with it",
        ["Source", *[columns[key] for key in shown]],
        [[each["name"], *[str(each[key]) for key in shown]] for each in impact["sources"]],
        f"On {listed(impact['targets'])}, with seed {impact['seed']}. {impact['exercise']}",
    )


def group_label(group: Json) -> str:
    where = f" after `{group['pass']}`" * bool(group["pass"]) + f" under `{group['clause']}`" * bool(group["clause"])
    return f"`{group['kind']}`{where}" + (f": {gloss}" if (gloss := _GLOSSES.get(group["kind"])) else "")


def group_tables(impact: Json) -> list[Table]:
    rows = []
    for each in impact["groups"]:
        names = [each["kind"], each["clause"], each["pass"], each["programs"][0]]
        rows.append([each["effect"], *[f"`{name}`" if name else "" for name in names], str(len(each["programs"]))])
    header = ["Effect", "Kind", "Clause", "To blame", "Shortest", "Programs"]
    return [Table("What changes", header, rows, labels=5)] if rows else []


def pass_tables(impact: Json) -> list[Table]:
    rows = [
        [f"`{each['name']}`", f"`{[*each['miscompiled'], *each['held_back']][0]}`"]
        + [str(len(each[key]) or "") for key in ("miscompiled", "held_back")]
        for each in impact["passes"]
    ]
    note = f"Each pass was also tried alone on {impact['swept']} programs that exercise the proposal."
    return (
        [Table("Passes that it upsets", ["Pass", "As in", "Miscompiles", "Holds back on"], rows, note, 2)]
        if rows
        else []
    )


def cost_tables(impact: Json) -> list[Table]:
    if not (costs := impact.get("costs")) or not costs["ratios"]:
        return []
    forms = ("{measure}", "{median:.2f}", "{low:.2f} to {high:.2f}", "{worst_ratio:.2f}", "{programs}")
    rows = [[form.format(**each) for form in forms] for each in costs["ratios"]]
    note = (
        f"Over {costs['programs']} programs that run either way, of which {costs['exercising']} exercise the proposal "
        f"and {costs['same_c']} give the same C. Kernels are timed where the C differs. "
        "Those under 5 µs count only if all are."
    )
    return [
        Table("Cost, with the proposal over without", ["", "Median", "Middle 80%", "Worst", "Programs"], rows, note)
    ]
