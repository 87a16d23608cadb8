"""Views: a typed buffer on a stretch of a byte buffer, as MLIR's `memref.view`. The oracle has their meaning."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bufir import codes, ir, seams
from bufir.errors import IRError
from bufir.extension import Extension
from bufir.ir.build import cast, is_const

if TYPE_CHECKING:
    from bufir.analysis.verifying.rules import Surroundings
    from bufir.script import Phrase, StatementPrinter

EXTENSION = Extension("views")


@ir.node
class View(ir.Stmt):
    """Defines `buffer` and its `data`, which starts `byte_shift` bytes into the byte buffer `source`."""

    buffer: ir.NewBuffer
    source: ir.Buffer
    byte_shift: ir.Expr

    @property
    def start(self) -> ir.Expr:
        # The shift moves the handle and not `elem_offset`, so a callee that is given `data` sees it too.
        shift = self.byte_shift if self.byte_shift.dtype is ir.INT32 else cast(self.byte_shift, ir.INT64)
        return ir.Call("handle_add_byte_offset", (self.source.data, shift), dtype=ir.HANDLE, span=self.span)

    def mutate_children(self, mutator: ir.Mutator) -> ir.Stmt:
        view = mutator.visit_fields(self)
        if view is self or _constant_fault(view) is None:
            return view
        # A view that never runs may have any shift, but the verifier would refuse it as a constant.
        shift = ir.Var("shift", dtype=view.byte_shift.dtype)
        return ir.Seq((ir.Bind(shift, view.byte_shift), replace(view, byte_shift=shift)))


@EXTENSION.provides(seams.STATEMENT_SYNTAX, "T.view")
def _read(phrase: Phrase) -> ir.Stmt:
    signature = "source byte_shift shape dtype elem_offset? scope? axis_separators?"
    source, shift, shape, dtype, offset, scope, separators = phrase.take(signature)
    memory = phrase.buffer(source)
    scope = memory.scope if scope is None else scope
    buffer = phrase.define_buffer(shape, dtype, elem_offset=offset, scope=scope, axis_separators=separators)
    return View(buffer, memory, phrase.expr(shift))


@EXTENSION.provides(seams.STATEMENT_PRINTING, View)
def _print(view: View, out: StatementPrinter) -> None:
    layout = out.layout(view.buffer, scope=view.source.scope, with_dtype=True)
    out.line(out.definition(view.buffer, "view", f"{out.names[view.source]}, {out.expr(view.byte_shift)}, {layout}"))


@EXTENSION.provides(seams.VERIFIER_RULES, View)
def _verify(view: View, around: Surroundings) -> None:
    source, shift = view.source, view.byte_shift.dtype
    is_bytes = source.dtype in (ir.INT8, ir.UINT8) and len(source.shape) == 1
    if not is_bytes or not _is_identity(source) or source in around.match_targets:
        raise IRError(codes.INVALID_VIEW, f"`{source.name}` is not a contiguous 1-D int8 or uint8 buffer at offset 0")
    if view.buffer.strides or not _is_identity(view.buffer):
        raise IRError(codes.INVALID_VIEW, f"view `{view.buffer.name}` cannot have strides or an offset")
    if not shift.is_integer or shift.lanes != 1:
        raise IRError(codes.TYPE_MISMATCH, f"the shift of a view must be a scalar integer, not {shift}")
    if fault := _constant_fault(view):
        raise IRError(*fault)


@EXTENSION.provides(seams.EFFECTS, View)
def _effects(view: View) -> ir.NodeEffects:
    return ir.NodeEffects(handles={view.buffer.data: view.start})


@EXTENSION.provides(seams.LOWERING, View)
def _lower(view: View, encoding: ir.Encoding) -> ir.Stmt:
    return ir.Seq((ir.Bind(view.buffer.data, view.start, span=view.span), ir.DeclBuffer(view.buffer, span=view.span)))


@EXTENSION.provides(seams.PASSES, "lower-views")
def lower_views(module: ir.Module) -> ir.Module:
    """Turn each view into a shifted handle and a buffer declared on it [pass-lower-views]."""
    from bufir.passes import lower_nodes

    return lower_nodes(module, View)


@EXTENSION.provides(seams.PIPELINE, "lower-views")
def _schedule(names: Sequence[str]) -> Sequence[str]:
    at = names.index("lower-extensions")
    return [*names[:at], "lower-views", *names[at:]]


def _is_identity(buffer: ir.Buffer) -> bool:
    return is_const(buffer.elem_offset, 0) and all(is_const(stride, 1) for stride in buffer.strides)


def _constant_fault(view: View) -> tuple[codes.ErrorCode, str] | None:
    """The error code and message, if the view's shift is a constant that cannot be right."""
    if not isinstance(view.byte_shift, ir.IntImm):
        return None
    buffer, source, shift = view.buffer, view.source, view.byte_shift.value
    extents = [extent.value for extent in buffer.shape if isinstance(extent, ir.IntImm)]
    if min(extents, default=0) < 0:
        return codes.INVALID_LAYOUT, f"view `{buffer.name}` has a negative extent, {min(extents)}"
    if shift < 0:
        return codes.VIEW_OUT_OF_BOUNDS, f"view `{buffer.name}` starts at byte {shift}, ahead of `{source.name}`"
    if shift % buffer.dtype.size:
        return codes.VIEW_MISALIGNED, (
            f"view `{buffer.name}` starts at byte {shift}, which is no multiple of {buffer.dtype.size}, "
            f"the size of {buffer.dtype}"
        )
    end = shift + (math.prod(extents) * buffer.dtype.size if len(extents) == len(buffer.shape) else 0)
    if isinstance(length := source.shape[0], ir.IntImm) and end > length.value:
        return (
            codes.VIEW_OUT_OF_BOUNDS,
            f"view `{buffer.name}` reaches byte {end}, but `{source.name}` has {length.value}",
        )
    return None
