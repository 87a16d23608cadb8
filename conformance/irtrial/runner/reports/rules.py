"""Finding the clause of the spec that a failure breaks."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from bufir.codes import FOREIGN_NODE, codes_in
from irtrial.cases import CaseError
from irtrial.runner.result import Failure

_COMPARISONS = {"wrong-output": "compare-oracle", "wrong-expectation": "compare-expected"}


def rule_for(failure: Failure, cited: Sequence[str]) -> str:
    """The one clause that names an error code. Where several do and none stands out, no rule beats a wrong one."""
    code = failure.code
    if code == FOREIGN_NODE and failure.stage == "oracle":  # it lacks a meaning, which no clause is about
        return ""
    try:
        rules = _rules_by_code().get(code, {})
    except CaseError:  # a spec that is being edited must not hide the failure
        return ""
    for anchors in (list(rules), [each for each in rules if each in cited], [each for each in rules if each in code]):
        if len(anchors) == 1:
            return rules[anchors[0]]
    return ""


@cache
def _rules_by_code() -> dict[str, dict[str, str]]:
    from irtrial.cases.yaml.document import read_text
    from irtrial.spec import clauses

    lines_of = cache(lambda path: read_text(path).splitlines())
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for clause in clauses():
        prose = re.split(r"\n#|\n```", "\n".join(lines_of(clause.path)[clause.line :]), maxsplit=1)[0]
        codes: list[str] = [code for code in codes_in() if f"`{code}`" in prose]
        codes += [code for code, anchor in _COMPARISONS.items() if anchor == clause.id]
        for code in codes:
            found[code][clause.id] = f"{clause.number} [{clause.id}], {clause.title}".lstrip()
    return found
