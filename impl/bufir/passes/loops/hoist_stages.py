"""Fill a temporary once, ahead of a loop that would fill it alike in each iteration [pass-hoist-stages]."""

from functools import cached_property

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.memory.nests import is_plain
from bufir.ir import AllocBuffer, Expr, For, Function, Seq, Stmt, Var
from bufir.ir.walk import holds, statements, variables
from bufir.passes.manager import function_pass


@function_pass
def hoist_stages(function: Function) -> Function:
    return _Hoister(function).visit_function(function)


class _Hoister(ir.Mutator):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self.function = function
        self.effects = EffectTable()

    @cached_property
    def aliases(self) -> Aliases:
        return Aliases(self.function)

    def visit_expr(self, node: Expr) -> Expr:
        return node

    def visit_for(self, node: For) -> Stmt:
        loop = ir.updated(node, body=self.visit_seq(node.body))
        has_temporaries = any(isinstance(each, AllocBuffer) for each in loop.body.stmts)
        if not (has_temporaries and (trips(loop) or 0) > 1 and is_plain(loop)) or _renames_memory(loop):
            return loop
        staying = self.staying(loop)
        hoisted = [each for at, each in enumerate(loop.body.stmts) if at not in staying]
        if not any(isinstance(each, For) for each in hoisted):
            return loop
        return Seq((*hoisted, ir.updated(loop, body=Seq(tuple([loop.body.stmts[at] for at in sorted(staying)])))))

    def staying(self, loop: For) -> set[int]:
        """The positions in the body of the statements that each iteration needs for itself."""
        stmts, effects = loop.body.stmts, self.effects
        own = {each.buffer.data for each in statements(loop) if isinstance(each, AllocBuffer)}
        written = self.aliases.roots(effects[loop.body].writes - own)
        changed = {
            read for read in effects[loop.body].reads - own if any(self.aliases.may_alias(read, w) for w in written)
        }
        # Values, and the handles of memory, that may differ between iterations or within one.
        varying: set[Var] = {loop.var, *changed, *(effects[loop.body].writes - own)}
        needs = [{*variables(each), *effects[each].reads, *effects[each].writes, *_defined(each)} for each in stmts]
        staying: set[int] = set()
        while found := [at for at in range(len(stmts)) if at not in staying and needs[at] & varying]:
            staying.update(found)
            for at in found:
                # What it reads must be complete by then, since hoisted statements all come first.
                later = effects[Seq(stmts[at + 1 :])].writes
                varying.update(_defined(stmts[at]), effects[stmts[at]].writes, effects[stmts[at]].reads & later)
        return staying


def _defined(stmt: Stmt) -> list[Var]:
    return [stmt.buffer.data] if isinstance(stmt, AllocBuffer) else [stmt.var] if isinstance(stmt, ir.Bind) else []


def _renames_memory(loop: For) -> bool:
    return holds(loop, ir.DeclBuffer) or any(each.dtype is ir.HANDLE for each in variables(loop))
