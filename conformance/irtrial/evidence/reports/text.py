"""Users' text in Markdown and HTML. Backticks mark code, and nothing else has any meaning."""

import re
from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup

from irtrial.runner.reports.render import printable

_CODE = re.compile(r"`([^`]+)`")
_LINKED = re.compile(r"@\w|://|www\.|#\d|:[\w+-]+:|gh-\d", re.IGNORECASE)
"""GitHub makes a mention, a link or an emoji of such a word, however it is escaped, unless it is code."""
_SPECIAL = re.compile(r"[\\*_\[\]<>&~#$]")
_OPENS_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def _one_line(text: object) -> str:
    return printable(" ".join(str(text).split()))


def _pieces(text: object) -> Iterator[tuple[bool, str]]:
    """Whether each stretch is code, and its text."""
    return ((bool(at % 2), piece) for at, piece in enumerate(_CODE.split(_one_line(text))) if piece)


def html(text: object) -> Markup:
    return Markup().join(Markup("<code>{}</code>").format(piece) if code else piece for code, piece in _pieces(text))


def plain(text: object) -> str:
    return "".join(piece for _, piece in _pieces(text))


def markdown(text: object) -> str:
    words = [
        (is_code or bool(_LINKED.search(word)), word)
        for is_code, piece in _pieces(text)
        for word in ([piece] if is_code else re.split("( )", piece))
        if word
    ]
    # Neighbouring code is joined, since two spans that touch would read as one longer fence.
    runs = [(is_code, "".join(word for _, word in run)) for is_code, run in groupby(words, key=lambda each: each[0])]
    return _OPENS_BLOCK.sub(r"\1\\", "".join(_span(run) if is_code else _escaped(run) for is_code, run in runs))


def code(text: object) -> str:
    return _span(_one_line(text))


def fenced(text: str, language: str = "text") -> str:
    text = printable(text.rstrip())
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text).replace("`", "&#96;")


def _span(text: str) -> str:
    fence = _fence(text, 1)
    pad = " " if text.strip(" ") and text != text.strip("` ") else ""
    return f"{fence}{pad}{text}{pad}{fence}" if text else ""


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])
