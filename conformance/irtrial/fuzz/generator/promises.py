"""What a generated program promises, and which of that it breaks."""

from collections.abc import Mapping
from dataclasses import replace

from bufir import ir
from bufir.errors import IRError
from bufir.ir.walk import accesses, statements
from irtrial import oracle
from irtrial.cases import Case, CaseError, bind
from irtrial.fuzz.generator.state.dice import Dice
from irtrial.oracle.promises import plan_of


def with_regions(module: ir.Module, dice: Dice) -> ir.Module:
    """Most blocks that declare nothing come to declare just the buffers that they name, for passes to keep true."""

    class Declarer(ir.Mutator):
        def visit_block(self, node: ir.Block) -> ir.Stmt:
            block = super().visit_block(node)
            assert isinstance(block, ir.Block)
            if block.reads or block.writes or block.name == "root" or dice.chance(0.3):
                return block
            inside = ir.Seq((block.init, block.body))
            hidden = {each for stmt in statements(inside) for each in ir.definitions(stmt)}
            named = [each for each in accesses(inside) if each.buffer not in hidden]
            stored = dict.fromkeys([each.buffer for each in named if isinstance(each, ir.Store)])
            loaded = dict.fromkeys([each.buffer for each in named if isinstance(each, ir.Load)])
            reads = [_all_of(each) for each in loaded if not (block.init.stmts and each in stored)]
            return replace(block, reads=tuple(reads), writes=tuple(map(_all_of, stored)), states_both=True)

    return replace(module, functions=tuple(map(Declarer().visit_function, module.functions)))


def _all_of(buffer: ir.Buffer) -> ir.Region:
    ranges = [ir.Range(ir.IntImm(0, dtype=each.dtype), ir.substitute(each, {})) for each in buffer.shape]
    return ir.Region(buffer, tuple(ranges))


def with_allowances(case: Case, module: ir.Module) -> Case:
    """Loop kinds and axes are drawn at random. The case allows what it thereby breaks, and is held to the rest."""
    has_aliases = any(isinstance(each, Mapping) and "alias" in each for each in case.inputs.values())
    try:
        if not plan_of(module, (), has_aliases):
            return case
        return replace(case, allow=oracle.broken_promises(module, bind(case, module).arguments))
    except (IRError, CaseError):  # running the case reports it
        return case
