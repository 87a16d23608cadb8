"""What a case expects of its IR and of its C. Each check returns what is wrong, or None."""

import difflib
from itertools import islice

from bufir.errors import IRError
from bufir.ir import Module
from irtrial.cases.errors import CaseError, quoted
from irtrial.cases.model import UNCHANGED, Case

_MOST_DIFF_LINES = 200


def ir_mismatch(case: Case, before: Module, after: Module) -> str | None:
    """`before` is the program as parsed, and `after` is what its schedule and passes made of it."""
    if case.expect.ir is None:
        return None
    expected = before if case.expect.ir == UNCHANGED else _expected_module(case, case.expect.ir, after)
    if expected is after or expected == after:
        return None
    diff = difflib.unified_diff(str(expected).splitlines(), str(after).splitlines(), "expected", "actual", lineterm="")
    headline = "the IR was expected to stay unchanged" if expected is before else "the IR is not as expected"
    return "\n".join([headline, *islice(diff, _MOST_DIFF_LINES)])


def _expected_module(case: Case, text: str, after: Module) -> Module:
    from bufir.script import parse

    try:
        return parse(text, after.encoding)
    except IRError as error:
        message = f"`expect.ir` is not a valid program: [{error.code}] {error.message}"
        raise CaseError(message, case.locate(error.span, "expect.ir"), error.hint) from None


def c_mismatch(case: Case, c_text: str) -> str | None:
    if not case.expect.c_contains and not case.expect.c_absent:
        return None
    lines = [(line.strip(), _squeezed(line)) for line in c_text.splitlines()]
    faults = [f"no line of the C has {quoted(each)}" for each in case.expect.c_contains if not _find(each, lines)]
    for pattern in case.expect.c_absent:
        if line := _find(pattern, lines):
            faults.append(f"the C should not have {quoted(pattern)}, but has: {line}")
    return "\n".join(faults) or None


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _find(pattern: str, lines: list[tuple[str, str]]) -> str | None:
    """The first line that has the pattern's pieces in order. Taking each piece early never needs a retry."""
    pieces = [_squeezed(piece) for piece in pattern.split("...")]
    for line, squeezed in lines:
        position = 0
        for piece in pieces:
            position = squeezed.find(piece, position)
            if position < 0:
                break
            position += len(piece)
        else:
            return line
    return None
