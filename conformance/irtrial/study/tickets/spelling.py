"""A ticket's pass is written once, and put into each arm's names, so that the arms differ in nothing else."""

import ast
import re
from contextlib import suppress

from irtrial.study.model import Arm


def can_spell(arm: Arm) -> bool:
    return bool(arm.load and arm.store and arm.access) and "updated" in arm.module.__all__


def respelt(source: str, written_in: Arm, arm: Arm) -> str:
    """`source`, written for an arm whose nodes hold their own location, as an author in `arm` would have it."""
    assert written_in.load and written_in.store and written_in.access and arm.load and arm.store and arm.access
    if arm.location_field:
        with suppress(SyntaxError):  # which the judge reports
            source = _with_locations(source, written_in.load.node, written_in.store.node, arm.access.node)
    names = {written_in.module.__name__: arm.module.__name__}
    for old, new in ((written_in.load, arm.load), (written_in.store, arm.store), (written_in.access, arm.access)):
        names |= dict(zip(old, new, strict=True))
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), source)


def _with_locations(source: str, load: str, store: str, location: str) -> str:
    """`Store(buffer, indices, value)` becomes `Store(Location(buffer, indices), value)`, and a load likewise."""
    lines = source.encode().splitlines(keepends=True)
    calls = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in (load, store)
    ]
    insertions = []
    for call in calls:
        first, last = call.args[0], call.args[-1 if ast.unparse(call.func) == load else 1]
        insertions += [(first.lineno, first.col_offset, f"{location}("), (last.end_lineno, last.end_col_offset, ")")]
    for line, column, text in sorted(insertions, reverse=True):
        assert line is not None
        lines[line - 1] = lines[line - 1][:column] + text.encode() + lines[line - 1][column:]
    return b"".join(lines).decode()
