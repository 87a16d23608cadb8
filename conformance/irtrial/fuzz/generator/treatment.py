"""The schedule steps and the passes that a program is put through."""

from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from bufir.passes import PASSES
from bufir.passes.pipeline import OPTIMISED_LOWERING
from bufir.schedule import apply_steps
from irtrial.fuzz.generator.state.builder import Notes, Producer
from irtrial.fuzz.generator.state.dice import Dice

_ON_PLAIN_LOOPS = ["split-fused-loops", "join-split-loops", "pack-operands", "fuse-loops", "sink-reductions"]
_ON_PLAIN_LOOPS += ["jam-loops", "promote-accumulators", "inline-producers", "tile-transposes", "hoist-stages"]
_ON_PLAIN_LOOPS += ["fold-reductions", "merge-axes", "tabulate-rows"]
"""These leave blocks alone."""


def passes_for(dice: Dice, notes: Notes) -> tuple[str, ...]:
    """Mostly those that the program invites, with a few of any kind, in any order."""
    if dice.chance(0.05):
        return OPTIMISED_LOWERING
    invited = dice.sample(notes.passes, min(len(notes.passes), dice.randint(3, 8)))
    names = dice.shuffled([*dict.fromkeys(invited), *dice.choices(PASSES.standard(), k=dice.randint(0, 2))])
    if dice.chance(0.3):
        names.append("simplify")
    names = [name for name in dict.fromkeys(notes.leading) if dice.chance(0.7)] + names
    if "lower-blocks" in notes.passes and any(name in _ON_PLAIN_LOOPS for name in names) and dice.chance(0.8):
        names = ["lower-blocks", *["inline-lets"] * dice.chance(0.7), *names]
    if "jam-loops" in names and dice.chance(0.5):
        names.insert(names.index("jam-loops"), "sink-reductions")
    if "vectorize" in names and dice.chance(0.4):
        names.insert(names.index("vectorize"), "flatten")
    if "vectorize" in names and dice.chance(0.2):
        names.append("devectorize")
    return tuple(names)


def schedule_for(dice: Dice, notes: Notes, module: ir.Module) -> tuple[dict[str, Any], ...]:
    """Steps that must be accepted, and then those of doubtful legality that are: they too must keep the meaning."""
    steps = [step for producer in notes.producers if dice.chance(0.6) for step in _steps(dice, producer)]
    for step in [step for producer in notes.producers for step in _doubtful_steps(dice, producer)]:
        if not _is_refused(module, [*steps, step]):
            steps.append(step)
    return tuple(steps)


def _is_refused(module: ir.Module, steps: list[dict[str, Any]]) -> bool:
    try:
        apply_steps(module, steps)
    except Exception as error:  # any other failure is a finding, which the run of the case reports
        return isinstance(error, IRError) and error.code == codes.ILLEGAL_SCHEDULE
    return False


def _doubtful_steps(dice: Dice, producer: Producer) -> list[dict[str, Any]]:
    """On memory that has another name, or is not the function's own."""
    array, steps = producer.array, []
    if (array.storage.is_aliased or not producer.is_temporary) and all(array.extents) and dice.chance(0.7):
        steps.append(_transform(producer, _moved_indices(dice, array.buffer)))
    if not producer.is_temporary and dice.chance(0.5):
        steps.append(_set_scope(dice, producer))
    return steps


def _transform(producer: Producer, indices: list[str]) -> dict[str, Any]:
    index_map = f"lambda {', '.join('ijk'[: len(producer.array.dims)])}: ({', '.join(indices)},)"
    return {"transform_layout": {"block": producer.block, "buffer": ["write", 0], "index_map": index_map}}


def _set_scope(dice: Dice, producer: Producer) -> dict[str, Any]:
    scope = dice.one_of("local", "shared", "global", "warp", "local.tile")
    return {"set_scope": {"block": producer.block, "write_index": 0, "scope": scope}}


def _steps(dice: Dice, producer: Producer) -> list[dict[str, Any]]:
    array = producer.array
    steps: list[dict[str, Any]] = []
    target, rank = {"block": producer.block, "buffer": ["write", 0]}, len(array.dims)
    if producer.is_temporary and not array.storage.is_aliased and all(array.extents) and dice.chance(0.7):
        indices = _moved_indices(dice, array.buffer)
        steps.append(_transform(producer, indices))
        rank = len(indices)
    if array.is_plain and dice.chance(0.4):
        separators = sorted(dice.randint(0, rank) for _ in range(dice.one_of(1, 1, 2)))
        steps.append({"set_axis_separator": {**target, "separators": separators}})
    if producer.is_temporary and dice.chance(0.5):
        steps.append(_set_scope(dice, producer))
    return steps


def _moved_indices(dice: Dice, buffer: ir.Buffer) -> list[str]:
    indices = []
    for name, extent in zip("ijk", buffer.shape, strict=False):
        width = dice.randint(2, 4)
        ways = [[name], [f"{name} // {width}", f"{name} % {width}"]]
        if isinstance(extent, ir.IntImm):
            ways += [[f"{name} + {width}"], [f"{extent.value - 1} - {name}"], [f"{name} * {width}"]]
        indices += dice.choice(ways)
    return dice.shuffled(indices)
