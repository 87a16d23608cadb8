"""Applying an edit to a candidate."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, TypeAlias

from bufir import ir
from irtrial.fuzz.reducer.candidate import Candidate

Edit: TypeAlias = Callable[[], Candidate]
"""Put off, since a search skips most of the edits that it lists."""
Edits: TypeAlias = Callable[[Candidate], Iterator[Edit]]
Param: TypeAlias = ir.Var | ir.Buffer


class _Replacer(ir.Mutator):
    """What takes a node's place is rewritten in its turn."""

    def __init__(self, replacements: Mapping[Any, Any]) -> None:
        super().__init__()
        self.replacements = replacements

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        if node in self.replacements:
            return ir.substitute(super().visit_expr(self.replacements[node]), {})
        return super().visit_expr(node)

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        return super().visit_stmt(self.replacements.get(node, node))

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> ir.Buffer:
        return super().visit_buffer_def(self.replacements.get(buffer, buffer), alloc_data)

    def visit_buffer_use(self, buffer: ir.Buffer) -> ir.Buffer:
        return self.buffers.get(buffer) or super().visit_buffer_use(self.replacements.get(buffer, buffer))


def replacing(
    candidate: Candidate, replacements: Mapping[Any, Any], params: Sequence[Param] = (), **inputs: Any
) -> Edit:
    """The edit that puts nodes, variables or buffers in the place of others, and adds `params` to the entry."""

    def edit() -> Candidate:
        entry, functions = candidate.module.entry, []
        for function in candidate.module.functions:
            if function is entry:
                kept = [each for each in entry.params if isinstance(each, ir.Buffer) or each not in replacements]
                function = replace(entry, params=(*kept, *params))
            functions.append(_Replacer(replacements).visit_function(function))
        return candidate.using(ir.Module(tuple(functions)), {**candidate.case.inputs, **inputs})

    return edit


def with_entry(candidate: Candidate, **fields: Any) -> Candidate:
    entry = candidate.module.entry
    functions = tuple(replace(each, **fields) if each is entry else each for each in candidate.module.functions)
    return candidate.using(ir.Module(functions), candidate.case.inputs)


def unused_name(candidate: Candidate, stem: str) -> str:
    return next(name for number in count() if (name := f"{stem}{number or ''}") not in candidate.case.inputs)
