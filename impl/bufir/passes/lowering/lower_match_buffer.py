"""Turn each `match_buffer` into a declared alias of its source [pass-lower-match-buffer]."""

from dataclasses import replace

from bufir import ir
from bufir.analysis.undefined import UndefinedVars
from bufir.ir import Bind, Block, Buffer, Expr, Function, IntImm, MatchBuffer, Region, Stmt, Var
from bufir.ir.build import cast, is_const, sub
from bufir.ir.layout import element_strides, fits_layout, index_type, offset_of
from bufir.ir.walk import accesses, blocks, statements
from bufir.passes.lowering.lower_init import without_init
from bufir.passes.manager import function_pass
from bufir.passes.promises import with_accumulators_read


def without_matches(function: Function) -> Function:
    if any(block.matches for block in blocks(function.body)):
        return _MatchLowerer().visit_function(function)
    return function


lower_match_buffer = function_pass(without_matches)


class _MatchLowerer(ir.Mutator):
    def __init__(self) -> None:
        super().__init__()
        self.aliases: dict[Buffer, Buffer] = {}

    def visit_block(self, node: Block) -> Stmt:
        if any(isinstance(each, Block) and each.matches and each.init.stmts for each in statements(node)):
            node = with_accumulators_read(node)
        if not node.matches:
            return super().visit_block(node)
        # The aliases go at the top of the body, where `init` and the regions could not see them.
        block = without_init(node)
        inner = {var for match in block.matches for var in (match.buffer.data, *match.binds)}
        declarations = [stmt for match in block.matches for stmt in self.declare(match)]
        # A list that would lose a region, or miss a load of an origin, promises nothing any more.
        keeps_reads = not accesses(ir.Seq(tuple(declarations))) and not _mentions(block.reads, inner)
        keeps_writes = not _mentions(block.writes, inner)
        return super().visit_block(
            replace(
                block,
                matches=(),
                reads=block.reads if keeps_reads else (),
                writes=block.writes if keeps_writes else (),
                states_both=block.states_both and keeps_reads and keeps_writes,
                body=ir.Seq((*declarations, block.body)),
            )
        )

    def declare(self, match: MatchBuffer) -> list[Stmt]:
        """The statements that take the place of `match`. The mutator has yet to visit them."""
        target, ranges = match.buffer, match.source.ranges
        source = self.aliases.get(match.source.buffer, match.source.buffer)
        dtype = index_type(source, [each.start for each in ranges])
        stmts: list[Stmt] = []

        def read_once(value: Expr) -> Expr:
            if not fits_layout(value):
                stmts.append(Bind(var := Var(f"{target.name}_origin", dtype=value.dtype), value))
                value = var
            return cast(value, dtype)

        starts = [read_once(each.start) for each in ranges]
        strides = element_strides(source, dtype)
        offset = offset_of(starts, strides, cast(source.elem_offset, dtype))
        dropped = len(ranges) - len(target.shape)
        extents = [
            IntImm(1) if each.stop is None else sub(cast(each.stop, dtype), start)
            for each, start in zip(ranges[dropped:], starts[dropped:], strict=True)
        ]
        strides = strides[dropped:]
        actual = (*extents, *(strides if target.strides else ()), offset)
        stmts += [Bind(var, cast(actual[target.layout.index(var)], var.dtype)) for var in match.binds]
        self.aliases[target] = replace(
            target,
            data=source.data,
            strides=() if len(strides) == 1 and is_const(strides[0], 1) else tuple(strides),
            elem_offset=offset,
            axis_separators=(),
        )
        return [*stmts, ir.DeclBuffer(target, span=match.span)]

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        if buffer not in self.aliases:
            return super().visit_buffer_def(buffer, alloc_data)
        alias = super().visit_buffer_def(self.aliases[buffer], alloc_data=False)
        self.variables[buffer.data] = alias.data
        return alias


def _mentions(regions: tuple[Region, ...], variables: set[Var]) -> bool:
    finder = UndefinedVars()
    for region in regions:
        finder.visit_region(region)
    return not variables.isdisjoint(finder.found)
