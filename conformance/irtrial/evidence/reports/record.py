"""The generated files that are committed beside a proposal."""

import difflib

from irtrial.evidence.claims import Review
from irtrial.evidence.folder import CHART, EVIDENCE
from irtrial.evidence.reports.data import outline
from irtrial.evidence.reports.markdown import evidence_file
from irtrial.study import render_chart


def generated_files(review: Review) -> dict[str, str]:
    files = {EVIDENCE: evidence_file(outline(review))}
    if review.study:
        files[CHART] = render_chart(review.study)
    return files


def differences(review: Review) -> list[str]:
    """How the committed files differ from what the evidence gives now. Spaces at the end of a line do not count."""
    folder, lines = review.rfc.folder, []
    for name, text in generated_files(review).items():
        path = folder.path / name
        if not path.exists():
            lines.append(f"{path} is missing")
        elif (old := _lines(folder.read(name))) != (new := _lines(text)):
            diff = difflib.unified_diff(old, new, f"{path} (committed)", f"{path} (now)", n=0, lineterm="")
            lines += diff if name == EVIDENCE else [f"{path} differs"]
    return lines


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]
