"""The files of a new proposal."""

from pathlib import Path

from irtrial.cases.starter import STARTER

_PROSE = """\
# {title}

## Summary

What changes, in a few sentences. A link such as [this one](evidence.md#computes-the-same) cites a claim.

## Motivation

What goes wrong today. Show a program.

## Design

How it works. A `yaml` block that holds a case is one of this proposal's cases, so an example can be evidence.

## Drawbacks

What it costs.

## Alternatives

The designs that you rejected, and the program that each gets wrong.

## Prior art

Who has done this before, with links.

## Open questions

What the evidence does not settle.
"""

_CLAIMS = """\
# A claim is a sentence, and what would bear it out. One with no evidence is "not shown".
# The change itself goes in extension.py, which runs only with --allow-code. `rfc new --kind` writes one.
format: 1

# alternatives:
#   naive:
#     summary: The design that first comes to mind.
#     file: alternatives/naive.py  # defines EXTENSION

claims:
  - id: computes-the-same
    claim: Programs compute what they did before.
    # evidence:
    #   - pass: {files: [cases/cases.yaml], targets: [c -O0, c -O2]}
    #   - fuzz: {programs: 100, seed: 1}
    #   - same_outputs: {baseline: results/main.json, branch: results/branch.json}

  - id: is-needed
    claim: The simpler design gets some program wrong.
    # evidence:
    #   - fail: {alternative: naive, files: [cases/cases.yaml], with: wrong-output}

  - id: is-easier
    claim: Passes are easier to write.
    # evidence:
    #   - study: {figure: arms.unified.weighted_saving, at_least: 0.05}
"""


_HEAD = """\
# A claim is a sentence, and what would bear it out. docs/rfcs.md lists the kinds of evidence.
format: 1

impact:
  programs: 30  # generated ones. Raise it to some hundreds before a review.
  # corpus: [my-kernels/]

"""

_STARTERS = Path(__file__).with_name("starters")
_PLACES = {"cases.yaml": "cases/", "other.py": "alternatives/"}


def starter_files(name: str, kind: str | None = None) -> dict[str, str]:
    words = name.lstrip("0123456789").replace("_", " ").replace("-", " ").strip() or name
    files = {"rfc.md": _PROSE.format(title=words[0].upper() + words[1:])}
    if kind is None:
        return files | {"claims.yaml": _CLAIMS, "cases/cases.yaml": STARTER.format(name=f"rfc-{name}")}
    for path in (_STARTERS / kind).glob("*.in"):
        files[_PLACES.get(path.stem, "") + path.stem] = path.read_text(encoding="utf-8").replace("{name}", name)
    files["rfc.md"] = files["rfc.md"].replace("#computes-the-same", "#works")
    return files | {"claims.yaml": _HEAD + files["claims.yaml"]}
