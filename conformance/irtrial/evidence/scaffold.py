"""The files of a new proposal."""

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
# The proposal may bring cases/, passes/, encodings/, study/ and tests. Its code runs only with --allow-code.
format: 1

# alternatives:
#   naive:
#     summary: The design that first comes to mind.
#     file: alternatives/naive.py  # defines install(patch)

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


def starter_files(name: str) -> dict[str, str]:
    words = name.lstrip("0123456789").replace("_", " ").replace("-", " ").strip() or name
    return {
        "rfc.md": _PROSE.format(title=words[0].upper() + words[1:]),
        "claims.yaml": _CLAIMS,
        "cases/cases.yaml": STARTER.format(name=f"rfc-{name}"),
    }
