"""The statements that fill in the header of a block."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir import AxisKind, Expr, Var
from bufir.ir.walk import subexpressions
from bufir.script.parser.annotations import entries
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import accesses
from bufir.script.parser.context import Context, OpenBlock
from bufir.script.parser.expressions import evaluate, reference
from bufir.script.parser.promotion import as_condition, as_expr, common_type, convert, holds, type_of
from bufir.script.parser.text.source import span_of
from bufir.script.parser.values import Value, as_buffer, as_dtype, as_items, as_str, expected, unsupported

_LETTERS = {"S": AxisKind.SPATIAL, "R": AxisKind.REDUCE}
AXIS_KINDS = {f"T.axis.{name}": kind for name, kind in (_LETTERS | {kind.value: kind for kind in AxisKind}).items()}


def enclosing_block(context: Context, path: str, root_too: bool = False) -> OpenBlock:
    block = context.block
    if context.statements is not block.statements or (block is context.root and not root_too):
        raise unsupported(f"a `{path}` that is not directly in a block")
    return block


def region_or_value(context: Context, node: ast.expr) -> Value:
    """Like `evaluate`, but a buffer or a subscript of one is a region."""
    if isinstance(node, (ast.Tuple, ast.List)):
        return tuple([region_or_value(context, each) for each in node.elts])
    if isinstance(node, ast.Subscript):
        buffer, index = as_buffer(reference(context, node.value)), evaluate(context, node.slice)
        return accesses.region(buffer, index, span_of(node))
    value = reference(context, node)
    if isinstance(value, ir.Load):
        return accesses.region(value.buffer, value.indices, span_of(node))
    return accesses.region(value, None, span_of(node)) if isinstance(value, ir.Buffer) else value


def declare_regions(context: Context, path: str, node: ast.Call) -> None:
    block = enclosing_block(context, path, root_too=True)
    if node.keywords:
        raise unsupported(f"a keyword argument of `{path}`")
    block.stated_lists.add(path)
    for argument in node.args:
        for region in as_items(region_or_value(context, argument)):
            if not isinstance(region, ir.Region):
                raise expected("a region of a buffer", region)
            if region.buffer not in context.announced:
                (block.reads if path == "T.reads" else block.writes).append(_known_on_entry(context, region))


def _known_on_entry(context: Context, region: ir.Region) -> ir.Region:
    """A range that reads a buffer which is yet to be allocated has no value on entry, and becomes the whole axis."""
    if not context.announced:
        return region

    def is_known(part: ir.Range) -> bool:
        inside = [each for end in (part.start, part.stop) if end is not None for each in subexpressions(end)]
        return not any(isinstance(each, ir.Load) and each.buffer in context.announced for each in inside)

    ranges = [
        part if is_known(part) else accesses.span_between(0, context.copy(extent))
        for part, extent in zip(region.ranges, region.buffer.shape, strict=True)
    ]
    return replace(region, ranges=tuple(ranges))


def axis(call: Arguments, name: str) -> Var:
    domain, value, stated = call.take("dom binding dtype?")
    ends = as_items(domain)
    if len(ends) not in (1, 2):
        raise expected("an extent, or a start and a stop", domain)
    start, stop = ends if len(ends) == 2 else (0, ends[0])
    bounds = ir.Range(as_expr(start)) if stop is None else accesses.span_between(start, stop)
    extent_type = (bounds.stop or bounds.start).dtype
    if stated is not None:
        dtype = as_dtype(stated)
    else:
        dtype = extent_type if holds(extent_type, value) else common_type(extent_type, type_of(value))
    return _define_axis(call, name, AXIS_KINDS[call.path], bounds, convert(value, dtype))


def remap(call: Arguments, names: Sequence[str]) -> list[Var]:
    context = call.context
    letters, values, _ = call.take("kinds bindings dtype?")
    kinds, loops = as_str(letters), as_items(values)
    if not len(kinds) == len(loops) == len(names):
        raise call.misused(f"has {len(kinds)} kinds and {len(loops)} variables for {len(names)} names")
    axes = []
    for name, letter, loop in zip(names, kinds, loops, strict=True):
        if letter not in _LETTERS:
            raise call.misused(f"takes the kinds S and R, not `{letter}`")
        if not isinstance(loop, Var) or loop not in context.ranges:
            raise IRError(codes.TYPE_MISMATCH, "`T.axis.remap` takes loop variables", hint="use `T.axis.spatial`")
        bounds = context.ranges[loop]
        domain = ir.Range(context.copy(bounds.start), bounds.stop and context.copy(bounds.stop))
        axes.append(_define_axis(call, name, _LETTERS[letter], domain, loop))
    return axes


def _define_axis(call: Arguments, name: str, kind: AxisKind, domain: ir.Range, value: Expr) -> Var:
    var = Var(name, dtype=value.dtype, span=call.span)
    enclosing_block(call.context, call.path).axes.append(ir.Axis(var, kind, domain, value, span=call.span))
    call.context.ranges[var] = domain
    return var


def _where(call: Arguments) -> None:
    block, condition = enclosing_block(call.context, call.path), as_condition(call.take("predicate")[0])
    block.where = condition if block.where is None else ir.And(block.where, condition, span=call.span)


def _annotate(call: Arguments) -> None:
    block = enclosing_block(call.context, call.path, root_too=True)
    block.annotations |= entries(call.context, call.take("attrs")[0])


HEADERS: dict[str, Callable[[Arguments], None]] = {
    "T.where": _where,
    "T.block_attr": _annotate,
    "T.sblock_attr": _annotate,
}
