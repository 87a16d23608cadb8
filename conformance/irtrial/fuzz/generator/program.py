"""A whole program, with its inputs, its schedule and its passes."""

from collections.abc import Callable
from typing import NamedTuple

from bufir import codes, ir
from bufir.passes import PASSES
from bufir.script import parse
from irtrial.cases import Case, Expect
from irtrial.extensions.threads import fuzz as fuzz_threads
from irtrial.fuzz.generator.constructs import expressions, statements
from irtrial.fuzz.generator.constructs.results import closed
from irtrial.fuzz.generator.promises import with_allowances, with_regions
from irtrial.fuzz.generator.sections import (
    displacements,
    featured,
    groups,
    interference,
    kernels,
    large,
    lifetimes,
    mixtures,
    recurrences,
    tables,
    tiles,
)
from irtrial.fuzz.generator.state.builder import ENCODING, Builder, Notes
from irtrial.fuzz.generator.state.dice import Dice
from irtrial.fuzz.generator.state.signature import Signature
from irtrial.fuzz.generator.state.style import Style
from irtrial.fuzz.generator.treatment import passes_for, schedule_for

SIZE = 8
"""About how many statements a section has at most."""
_GPU_SHARE = 0.03


class Generated(NamedTuple):
    module: ir.Module
    """As it was built. The case holds its text."""
    case: Case


_SECTIONS: dict[Callable[[Builder, int], None], float] = {
    kernels.kernel: 26,
    kernels.contraction: 5,
    kernels.image: 4,
    kernels.columns: 3,
    tiles.tiles: 9,
    recurrences.recurrences: 12,
    displacements.wavefront: 4,
    displacements.exchange: 5,
    displacements.stream: 7,
    interference.interference: 16,
    lifetimes.lifetimes: 7,
    tables.table: 13,
    statements.several: 16,
    statements.loop: 14,
    mixtures.lanes_loop: 10,
    mixtures.memory_traffic: 12,
    mixtures.arithmetic: 16,
    tables.conversions: 4,
    tables.constants: 4,
    groups.idioms: 20,
    large.long_product: 1,
    large.heavy_rows: 1,
}


def generated(seed: int, index: int, size: int = SIZE) -> Generated:
    dice = Dice(f"{seed}/{index}")
    if size >= SIZE and Dice(f"{seed}/{index}/threads").chance(_GPU_SHARE):
        return _gpu_kernel(f"fuzz/{seed}-{index}", dice)
    style, notes = Style(dice), Notes()
    signature = Signature(style)
    b = Builder(style, notes, signature, returns=style.dtype() if dice.chance(0.1) else None)
    for _ in range(1 + (size >= SIZE and dice.chance(0.2))):
        dice.weighted(_SECTIONS)(b, dice.randint((size + 2) // 3, size))
    featured.featured(b)
    if not notes.returns_early and dice.chance(0.02):
        mixtures.failing_assertion(b)
    returned = b.returns and expressions.exact(b, b.returns, 1)
    body = closed(b)
    body = ir.Seq((*signature.prologue, body, ir.Return(returned.expr) if returned else ir.EMPTY))
    entry = ir.Function("main", signature.finished(), body, ENCODING, b.returns, style.noalias)
    module = with_regions(ir.Module((*notes.callees, entry)), Dice(f"{seed}/{index}/regions"))
    case = Case(
        id=f"fuzz/{seed}-{index}",
        program=str(module),
        inputs=signature.inputs,
        schedule=schedule_for(dice, notes, module),
        passes=passes_for(dice, notes),
        expect=Expect(error=codes.ASSERTION_FAILED if notes.fails else None),
    )
    return Generated(module, with_allowances(case, module))


def _gpu_kernel(name: str, dice: Dice) -> Generated:
    """Other passes leave threads alone, so they come after the lowering."""
    text, inputs = fuzz_threads.kernel(dice, may_launch=True)
    module = parse(text, ENCODING)
    passes = ("lower-extensions", *dice.sample(PASSES.standard(), dice.randint(0, 6)))
    return Generated(module, Case(id=name, program=str(module), inputs=dict(inputs), passes=passes))


def generate(seed: int, index: int) -> Case:
    """The same case for the same numbers, in any process."""
    return generated(seed, index).case
