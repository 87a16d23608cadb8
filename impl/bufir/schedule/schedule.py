"""A module under a series of schedule steps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from bufir.errors import suggestion
from bufir.ir import Block, Buffer, Function, Invoke, Load, Module, Store, updated
from bufir.ir.walk import accesses, statements
from bufir.recursion import deep_recursion
from bufir.schedule.index_map import IndexMap, illegal
from bufir.schedule.primitives import SetAxisSeparator, SetScope, TransformLayout
from bufir.schedule.replace import ReplaceBuffer
from bufir.seams import SCHEDULE_STEPS

SCHEDULE_STEPS.define("set_axis_separator", SetAxisSeparator)
SCHEDULE_STEPS.define("set_scope", SetScope)
SCHEDULE_STEPS.define("transform_layout", TransformLayout)

BufferChoice: TypeAlias = str | Sequence[str | int]
"""A buffer's name, or `("read", index)` or `("write", index)` into the block's regions."""


@dataclass(eq=False)
class BlockHandle:
    """Names one block for as long as its schedule lives: `block` is kept up to date."""

    function: str
    block: Block


class Schedule:
    """An illegal step raises `illegal-schedule` with the reason, and changes nothing."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._handles = [
            BlockHandle(function.name, stmt)
            for function in module.functions
            for stmt in statements(function.body)
            if isinstance(stmt, Block)
        ]

    def get_block(self, name: str, function: str | None = None) -> BlockHandle:
        found = [each for each in self._handles if each.block.name == name and function in (None, each.function)]
        if len(found) != 1:
            error = illegal(f"{len(found) or 'no'} blocks are named `{name}`")
            error.hint = "" if found else suggestion(str(name), [each.block.name for each in self._handles])
            raise error
        return found[0]

    def set_axis_separator(self, block: BlockHandle | str, buffer: BufferChoice, separators: Sequence[int]) -> None:
        function, chosen = self._choose(block, buffer)
        self._commit(function, SCHEDULE_STEPS["set_axis_separator"](function, chosen, separators))

    def set_scope(self, block: BlockHandle | str, write_index: int, scope: str) -> None:
        function, chosen = self._choose(block, ("write", write_index))
        self._commit(function, SCHEDULE_STEPS["set_scope"](function, chosen, scope))

    @deep_recursion
    def transform_layout(
        self, block: BlockHandle | str, buffer: BufferChoice, index_map: str | Callable[..., Any]
    ) -> None:
        """On a parameter this changes the signature: callers then pass their array in the new layout."""
        function, chosen = self._choose(block, buffer)
        step = SCHEDULE_STEPS["transform_layout"](function, chosen, IndexMap.of(index_map))
        if chosen in function.params:
            self._require_free_signature(function, chosen, step.buffers[chosen])
        self._commit(function, step)

    def _require_free_signature(self, function: Function, old: Buffer, new: Buffer) -> None:
        for caller in self.module.functions:
            if any(isinstance(stmt, Invoke) and stmt.callee == function.name for stmt in statements(caller.body)):
                raise illegal(f"`{caller.name}` passes `{old.name}` in its present layout")
        after = replace(function, params=tuple(new if param is old else param for param in function.params))
        for var in function.size_vars:
            if var not in after.size_vars:
                raise illegal(f"no parameter's shape would give `{var.name}` any more")

    def _choose(self, block: BlockHandle | str, choice: BufferChoice) -> tuple[Function, Buffer]:
        handle = block if isinstance(block, BlockHandle) else self.get_block(block)
        if handle not in self._handles:
            raise illegal(f"block `{handle.block.name}` belongs to another schedule")
        function, buffer = self.module[handle.function], _buffer_of(handle.block, choice)
        if any(match.buffer is buffer for each in self._handles for match in each.block.matches):
            raise illegal(f"`{buffer.name}` is the target of a match_buffer: schedule its source")
        return function, buffer

    @deep_recursion
    def _commit(self, function: Function, step: ReplaceBuffer) -> None:
        new = step.visit_function(function)
        functions = tuple(new if each is function else each for each in self.module.functions)
        self.module = updated(self.module, functions=functions)
        for handle in self._handles:
            handle.block = step.rebuilt.get(handle.block, handle.block)


def _buffer_of(block: Block, choice: BufferChoice) -> Buffer:
    touched = {"read": _touched(block, Load), "write": _touched(block, Store)}
    match choice:
        case str():
            named = {each for buffers in touched.values() for each in buffers if each.name == choice}
            if len(named) != 1:
                raise illegal(f"block `{block.name}` touches {len(named) or 'no'} buffers named `{choice}`")
            return named.pop()
        case ["read" | "write" as direction, int(index)]:
            buffers = touched[str(direction)]
            if not 0 <= index < len(buffers):
                raise illegal(f"block `{block.name}` has {len(buffers)} {direction} buffers, so no index {index}")
            return buffers[index]
    raise illegal(f"choose a buffer by its name, or by read or write and an index, not by {choice!r}")


def _touched(block: Block, direction: type[Load] | type[Store]) -> list[Buffer]:
    """The declared regions' buffers. Where they are left out, those accessed, in order of first access."""
    declared = block.reads if direction is Load else block.writes
    if declared:
        return [region.buffer for region in declared]
    found = [each for each in accesses(block) if isinstance(each, direction)]
    # As in TVM, a reduction's own result is no read of it.
    results = _touched(block, Store) if direction is Load and block.init.stmts else []
    return list(dict.fromkeys(each.buffer for each in found if each.buffer not in (*results, *block.allocs)))


def apply_steps(module: Module, steps: Iterable[Mapping[str, Mapping[str, Any]]]) -> Module:
    """Run steps as a case spells them. A case's arguments are fixed, so no step may move a parameter's elements."""
    schedule = Schedule(module)
    actions: dict[str, Callable[..., None]] = {
        "set_axis_separator": schedule.set_axis_separator,
        "set_scope": schedule.set_scope,
        "transform_layout": schedule.transform_layout,
    }
    for name, arguments in (each for step in steps for each in step.items()):
        before = schedule.module
        actions[name](**arguments)
        for old, new in zip(before.functions, schedule.module.functions, strict=True):
            if name == "transform_layout" and old.params != new.params:
                raise illegal(f"this would change how `{old.name}` is called; in a case, transform a temporary")
    return schedule.module
