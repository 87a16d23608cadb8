"""Cases as tidy YAML: programs in `|` blocks, and a row of numbers to a line."""

import json
import math
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from irtrial.cases.format.reader import CASE_KEYS
from irtrial.cases.model import Case, Expect, Query
from irtrial.cases.yaml.document import plain_value

_WIDTH = 120
_PLAIN = re.compile(r"[A-Za-z_][\w./-]*", re.ASCII)
_PLAIN_IN_BLOCK = re.compile(r"[A-Za-z_](?:[\w./,;()'`*+=<>%-]| (?=[^ ]))*", re.ASCII)


def dumps(cases: Iterable[Case]) -> str:
    blocks = []
    for case in cases:
        lines = list(mapping_lines(_case_data(case), 4))
        blocks.append("\n".join([f"  - {lines[0].lstrip()}", *lines[1:]]) + "\n")
    return "cases:\n" + "\n".join(blocks)


def _case_data(case: Case) -> dict[str, Any]:
    program = str(case.parse()) if case.kernel else case.program
    data = {key: getattr(case, key) for key in CASE_KEYS}
    return _filled(data | {"program": program, "expect": _expect_data(case.expect)})


def _expect_data(expect: Expect) -> dict[str, Any]:
    data = {
        "outputs": expect.outputs,
        "tolerance": expect.tolerance and _Inline(expect.tolerance._asdict()),
        "error": expect.error,
        "ir": expect.ir,
        "analysis": [_query_data(query) for query in expect.analysis],
        "c": _filled({"contains": expect.c_contains, "absent": expect.c_absent}),
    }
    return _filled(data)


def _query_data(query: Query) -> dict[str, Any]:
    return {query.analysis: query.answer} | _filled(
        {"block": query.block, "loop": query.loop, "buffers": query.buffers}
    )


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value}


class _Inline(dict[str, Any]):
    """A mapping that reads better on one line."""


def mapping_lines(data: Mapping[str, Any], indent: int) -> Iterator[str]:
    for key, value in data.items():
        yield from _value_lines(f"{' ' * indent}{flow(key)}:", value, indent + 2)


def _value_lines(head: str, value: Any, indent: int) -> Iterator[str]:
    pad = " " * indent
    if isinstance(value, Mapping) and not isinstance(value, _Inline):
        yield head
        yield from mapping_lines(value, indent)
    elif isinstance(value, str):
        yield from _text_lines(head, value, pad)
    elif len(head) + len(text := flow(value)) < _WIDTH or not _is_list(value):
        yield f"{head} {text}"
    elif _is_list(value[0]) or isinstance(value[0], Mapping | str):
        yield head
        for item in value:
            yield from _value_lines(f"{pad}-", item, indent + 2) if _is_list(item) else [f"{pad}- {flow(item)}"]
    else:
        yield from textwrap.wrap(
            text,
            _WIDTH,
            initial_indent=f"{head} ",
            subsequent_indent=pad,
            break_on_hyphens=False,
            break_long_words=False,
        )


def _text_lines(head: str, text: str, pad: str) -> Iterator[str]:
    body = text.removesuffix("\n")
    if "\n" in text and body.strip() and not body.endswith("\n") and re.sub("[\n\t]", "", body).isprintable():
        indicator = "2" if body.lstrip("\n")[0] in " \t" else ""
        yield f"{head} |{indicator}{'-' if body == text else ''}"
        yield from (pad + line if line else "" for line in body.split("\n"))
    else:
        yield f"{head} {text if _is_plain(text, _PLAIN_IN_BLOCK) else flow(text)}"


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _is_plain(text: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(text)) and isinstance(plain_value(text), str)


def flow(value: Any) -> str:
    """On one line. A float has the fewest digits that give it back in its own type."""
    if isinstance(value, str):
        return value if _is_plain(value, _PLAIN) else _double_quoted(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join([f"{flow(key)}: {flow(each)}" for key, each in value.items()]) + "}"
    if _is_list(value):
        return f"[{', '.join([flow(each) for each in value])}]"
    number = value.item() if hasattr(value, "item") else value
    if not isinstance(number, float):
        return json.dumps(number)
    if not math.isfinite(number):
        return repr(number).replace("inf", ".inf").replace("nan", ".nan")
    if hasattr(value, "dtype"):
        short = float(str(value[()]))
        if value.dtype.type(short) == number:  # read through a double, the shortest digits can round otherwise
            number = short
    return repr(number)


def _double_quoted(text: str) -> str:
    escaped = (c if c.isprintable() and c != "\\" else c.encode("unicode_escape").decode() for c in text)
    return '"' + "".join(escaped).replace('"', '\\"') + '"'
