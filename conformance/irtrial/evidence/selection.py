"""Selecting by patterns, and saying what was selected."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from irtrial.cases.yaml.document import Field
from irtrial.evidence.findings import listed

SELECTORS = ("cases", "clauses", "tags", "files")
SELECTION = (*SELECTORS, "except")


def one_or_more(field: Field) -> list[Field]:
    return field.items() if field.is_list else [field]


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """Only `*` is special, since ids may hold brackets and question marks."""
    literal = re.sub(r"[\[?]", r"[\g<0>]", pattern)
    return [name for name in names if fnmatchcase(name, literal)]


def describe_selection(fields: Mapping[str, Field]) -> str:
    """Such as "the cases that cite `view`, or in `rfc.md`"."""
    words = {"cases": "named", "clauses": "that cite", "tags": "tagged", "files": "in"}

    def described(part: Mapping[str, Field]) -> str:
        texts = {key: [item.text() for item in one_or_more(part[key])] for key in SELECTORS if key in part}
        return ", or ".join(f"{words[key]} {listed(names, 'or')}" for key, names in texts.items())

    chosen = described(fields)
    text = "all cases" if chosen == "named `*`" else f"the cases {chosen}"
    return f"{text}, except those {described(fields['except'].entries())}," if "except" in fields else text
