"""A failure as a person reads it: the code, the place in their own file, the values, and the next step."""

import re

from bufir.errors import Span
from irtrial.cases import Case, CaseError
from irtrial.runner.reports.rules import rule_for
from irtrial.runner.result import Failure, Kind, Listing, Result

_MAX_LINES = 60
_MAX_WIDTH = 160
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """With escapes for what would command a terminal or be illegal in XML."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def render_failure(case: Case, result: Result, rerun: str = "") -> str:
    failure = result.failure
    if failure is None:
        return ""
    if failure.kind is Kind.MALFORMED:  # in the form of the faults that loading finds
        return printable(str(CaseError(failure.message, failure.place or case.place, failure.hint)))
    where = [f"case {case.id}", f"stage {failure.stage}"]
    if failure.encoding:
        where.append(f"encoding {failure.encoding}")
    if failure.target:
        where.append(f"target {failure.target}")
    lines = [
        f"error[{failure.code}]: {failure.message}",
        f"  --> {failure.place or case.locate(failure.span)} ({', '.join(where)})",
        *excerpt(case, failure.span),
        *_footnotes(case, failure, rerun),
    ]
    for listing in failure.listings:
        lines += _listed(listing)
    return printable("\n".join(lines))


def excerpt(case: Case, span: Span | None) -> list[str]:
    """The line of a span, underlined, after the line before it."""
    source = case.program.encode(errors="replace").splitlines()
    if span is None or not 1 <= span.line <= len(source):
        return []
    line = source[span.line - 1]
    stop = span.end_column if span.end_line == span.line else len(line)
    before, marked, after = (_text(part) for part in (line[: span.column], line[span.column : stop], line[stop:]))
    if len(before) > _MAX_WIDTH // 2 and len(line) > _MAX_WIDTH:
        before = "..." + before[-_MAX_WIDTH // 2 :]
    number = case.locate(span).line
    gutter = " " * max(2, len(str(number)))
    rows = [f"{gutter} |"]
    if span.line > 1 and source[span.line - 2].strip():
        rows.append(f"{number - 1:>{len(gutter)}} | {_clipped(_text(source[span.line - 2]))}")
    rows.append(f"{number:>{len(gutter)}} | {_clipped(before + marked + after)}")
    rows.append(f"{gutter} | {(' ' * len(before) + '^' * max(1, len(marked)))[:_MAX_WIDTH]}")
    return [*rows, f"{gutter} |"]


def _footnotes(case: Case, failure: Failure, rerun: str) -> list[str]:
    notes = [("note", note) for note in failure.notes]
    notes += [("rule", rule_for(failure, case.clauses)), ("help", failure.hint), ("rerun", rerun)]
    return [f"   = {label}: {text}" for label, text in notes if text]


def _listed(listing: Listing) -> list[str]:
    lines = listing.text.rstrip().splitlines()
    shown = [f"       {line[:1000]}".rstrip() for line in lines[:_MAX_LINES]]
    if len(lines) > _MAX_LINES:
        shown.append(f"       ... and {len(lines) - _MAX_LINES} more lines, which --json keeps")
    return [f"   = {listing.title}:", *shown]


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\t", "    ")


def _clipped(line: str) -> str:
    return line if len(line) <= _MAX_WIDTH else line[:_MAX_WIDTH] + "..."
