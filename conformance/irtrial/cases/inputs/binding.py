"""Fitting a case's inputs and expected outputs to the parameters of its program."""

import math
import operator
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from bufir import ir
from bufir.errors import IRError
from bufir.recursion import deep_recursion
from irtrial.cases.errors import CaseError, alternatives, quoted
from irtrial.cases.inputs.arguments import Binding, Scalar, Slot
from irtrial.cases.inputs.intervals import Interval, value_of
from irtrial.cases.inputs.probe import Probe, Value
from irtrial.cases.inputs.seeding import LARGEST_COUNT, Recipe, recipes
from irtrial.cases.inputs.sizes import as_asserted, infer_sizes
from irtrial.cases.inputs.values import Array, Written, with_lanes
from irtrial.cases.limits import MAX_ARGUMENT_BYTES
from irtrial.cases.model import RETURN, Case

__all__ = ["Binding", "bind"]

Param: TypeAlias = ir.Var | ir.Buffer
_INPUTS, _OUTPUTS = "inputs", "expect.outputs"
_HANDLE_ELEMENTS = 256
_MOST_GUESSED = 1 << 20


@deep_recursion
def bind(case: Case, program: ir.Module | ir.Function, *, seed: int = 0) -> Binding:
    """Given a whole module, the seeded values also suit the functions that its entry calls."""
    module = program if isinstance(program, ir.Module) else ir.Module((program,))
    return _Binder(case, module, seed).binding()


def _variable(param: Param) -> ir.Var:
    return param.data if isinstance(param, ir.Buffer) else param


def _is_handle(param: Param) -> bool:
    return param.dtype is ir.HANDLE


def _is_array(param: Param) -> bool:
    return isinstance(param, ir.Buffer) or _is_handle(param) or param.dtype.lanes > 1


def _range(array: Array) -> Interval:
    return (array.min().item(), array.max().item()) if array.size else (0, 0)


class _Binder:
    def __init__(self, case: Case, module: ir.Module, seed: int) -> None:
        self.case, self.module, self.function, self.seed = case, module, module.entry, seed
        self.by_name: dict[str, Param] = {buffer.data.name: buffer for buffer in self.function.buffer_params}
        self.by_name |= {each.name: each for each in (*self.function.size_vars, *self.function.params)}
        self.inputs: dict[Param, Written] = {}
        self.aliases: dict[Param, tuple[str, Mapping[str, Any]]] = {}
        self.handle_types: dict[Param, ir.DType] = {}
        for param, name in self.resolve(_INPUTS, case.inputs).items():
            self.read_input(param, name, case.inputs[name])
        outputs = case.expect.outputs
        self.outputs = {
            param: Written.of(case, _OUTPUTS, name, outputs[name])
            for param, name in self.resolve(_OUTPUTS, outputs).items()
        }
        self.scalars: dict[ir.Var, Scalar] = {
            var: written.array(var.dtype, ()).item()
            for var, written in self.inputs.items()
            if isinstance(var, ir.Var) and not _is_array(var)
        }
        given = {var: int(value) for var, value in self.scalars.items() if var.dtype.is_integer}
        shaped = [(p, w) for p, w in (*self.inputs.items(), *self.outputs.items()) if isinstance(p, ir.Buffer)]
        self.sizes = infer_sizes(self.function, given, shaped)
        self.scalars |= self.sizes

    def resolve(self, section: str, values: Mapping[str, Any]) -> dict[Param, str]:
        known = {name: p for name, p in self.by_name.items() if section == _INPUTS or _is_output(p)}
        returned = [RETURN] if section == _OUTPUTS and self.function.returns else []
        found: dict[Param, str] = {}
        for name in values:
            if name in returned:
                continue
            if name not in known:
                noun = "input" if section == _INPUTS else "output"
                hint = alternatives(name, [*known, *returned])
                raise self.case.error(f"{section}.{name}", f"the program has no {noun} {quoted(name)}", hint)
            if found.setdefault(known[name], name) != name:
                message = f"{quoted(name)} and {quoted(found[known[name]])} are the same parameter"
                raise self.case.error(f"{section}.{name}", message)
        return found

    def read_input(self, param: Param, name: str, value: Any) -> None:
        if isinstance(value, Mapping) and "alias" in value:
            self.aliases[param] = name, value
            return
        if isinstance(value, Mapping):
            if not _is_handle(param):
                raise self.case.error(f"inputs.{name}", f"{quoted(name)} has its own dtype", "give just its values")
            try:
                dtype = ir.dtype(value["dtype"])
            except IRError as error:
                raise self.case.error(f"inputs.{name}", error.message, error.hint) from None
            if dtype is ir.HANDLE:
                raise self.case.error(f"inputs.{name}", "memory cannot hold a handle")
            self.handle_types[param], value = dtype.scalar, value["values"]
        self.inputs[param] = Written.of(self.case, _INPUTS, name, value)

    def binding(self) -> Binding:
        params = self.function.params
        for var, size in self.sizes.items():
            if size > var.dtype.max_int:
                raise self.error(var, f"the shape needs `{var.name}` to be {size}, which {var.dtype} cannot hold")
        slots = {param: self.slot(param) for param in params if _is_array(param)}
        if (total := sum(max(s.end, math.prod(s.shape)) for s in slots.values())) > MAX_ARGUMENT_BYTES:
            message = f"the buffers take {total:,} bytes, which is past the limit of {MAX_ARGUMENT_BYTES >> 20} MiB"
            raise self.error(max(slots, key=lambda param: slots[param].end), message, "use smaller shapes")
        given = {p: w.array(slots[p].dtype, slots[p].shape) for p, w in self.inputs.items() if p in slots}
        expected = {p.name: w.array(slots[p].dtype, slots[p].shape) for p, w in self.outputs.items()}
        if RETURN in self.case.expect.outputs and (returns := self.function.returns):
            written = Written.of(self.case, _OUTPUTS, RETURN, self.case.expect.outputs[RETURN])
            expected[RETURN] = written.array(returns, with_lanes((), returns))

        drawn = self.recipes(slots, given)
        blocks: list[Array] = []
        for position, param in enumerate(params):
            seed, recipe = f"{self.seed}/{position}", drawn.get(_variable(param))
            if param in slots and param not in self.aliases:
                slots[param] = slots[param]._replace(block=len(blocks))
                blocks.append(_block(slots[param].end, recipe, seed))
                if param in given:
                    self.fill(param, slots[param].view(blocks), given[param])
            elif recipe and isinstance(param, ir.Var):
                self.scalars[param] = recipe.draw(seed, 1).item()
        for param in self.aliases:
            slots[param] = self.alias_slot(param, slots)
        seeded = [param for param in params if _variable(param) in drawn]
        if not self.case.expect.error:
            free = [var for var in seeded if isinstance(var, ir.Var) and var in self.scalars and var.dtype.is_integer]
            self.scalars |= as_asserted(self.function, free, self.scalars)
        binding = Binding(
            names=tuple(param.name for param in params),
            expected=expected,
            returns=self.function.returns,
            slots=tuple(slots[param] if param in slots else self.scalars[_variable(param)] for param in params),
            blocks=tuple(blocks),
            sizes={var.name: self.sizes[var] for var in self.function.size_vars if self.by_name[var.name] is var},
            handles=frozenset(param.name for param in params if _is_handle(param)),
            seeded=tuple(param.name for param in seeded),
        )
        return binding.flipped(binding.coincidences(expected))

    def error(self, param: Param, message: str, hint: str = "") -> CaseError:
        if written := self.inputs.get(param) or self.outputs.get(param):
            return written.error(message, hint)
        return CaseError(message, self.case.locate(param.span), hint)

    def slot(self, param: Param) -> Slot:
        if _is_handle(param):
            return self.handle_slot(param)
        if isinstance(param, ir.Var):
            return Slot(param.dtype, (param.dtype.lanes,))
        layout = [value_of(each, self.sizes) for each in param.layout]
        numbers = [each for each in layout if each is not None and 0 <= each < 1 << 56]
        if len(numbers) < len(layout):
            sizes = ", ".join(f"{var.name} = {value}" for var, value in self.sizes.items())
            message = f"the shape, strides or offset of `{param.name}` is negative or past any limit"
            raise self.error(param, f"{message} with {sizes}" if sizes else message)
        dtype, rank, offset = param.dtype, len(param.shape), numbers[-1]
        if offset and param.elem_offset in self.function.size_vars:
            raise self.error(param, f"`{param.name}` is passed by its first element, so its variable offset is 0")
        strides = [stride * dtype.size for stride in numbers[rank:-1]] + [dtype.scalar.size] * (dtype.lanes > 1)
        shape = with_lanes(tuple(numbers[:rank]), dtype)
        return Slot(dtype, shape, tuple(strides) if param.strides else None, offset * dtype.size)

    @cached_property
    def declared(self) -> Probe:
        counts = [p for p in self.function.params if isinstance(p, ir.Var) and p.dtype.is_integer]
        values = {var: Value((0, LARGEST_COUNT), frozenset([var])) for var in counts}
        values |= {var: Value((size, size)) for var, size in self.sizes.items()}
        probe = Probe({f.name: f for f in self.module.functions}, values)
        probe.visit_function(self.function)
        return probe

    def handle_slot(self, param: Param) -> Slot:
        """A raw handle has the type of the first buffer declared on it, and the shape of its values."""
        buffers = self.declared.aliases.get(_variable(param), [])
        dtype = self.handle_types.get(param) or (buffers[0].dtype.scalar if buffers else ir.UINT8)
        for written in (self.inputs.get(param), self.outputs.get(param)):
            if written and written.shape:
                return Slot(dtype, written.shape)
        needs = []
        for buffer in buffers:
            *shape, offset = [self.declared.value(each).range[1] for each in (*buffer.shape, buffer.elem_offset)]
            strides = [self.declared.value(each).range[1] for each in buffer.strides]
            reach = sum(map(operator.mul, shape, strides)) if strides else math.prod(shape)
            size = (reach + offset) * buffer.dtype.size / dtype.size
            is_settled = not any(self.declared.value(each).sources for each in buffer.layout)
            if buffer.data is param and not strides and is_settled and math.isfinite(size):
                needs.append(math.ceil(size))
            else:  # an estimate, and the buffer may start further in
                needs.append(_HANDLE_ELEMENTS + (math.ceil(size) if _HANDLE_ELEMENTS < size <= _MOST_GUESSED else 0))
        return Slot(dtype, (max(0, *needs) if needs else _HANDLE_ELEMENTS,))

    def recipes(self, slots: Mapping[Param, Slot], given: Mapping[Param, Array]) -> dict[ir.Var, Recipe]:
        known: dict[ir.Var, Interval] = {var: (value, value) for var, value in self.scalars.items()}
        left_out = [p for p in self.function.params if p not in given and p not in known and p not in self.aliases]
        if not left_out:
            return {}
        known |= {_variable(param): _range(array) for param, array in given.items()}
        wanted = {_variable(p): slots.get(p, p).dtype.scalar for p in left_out}
        return recipes(self.module, self.function, known, wanted)

    def fill(self, param: Param, view: Array, values: Array) -> None:
        view[...] = values
        if isinstance(param, ir.Buffer) and param.strides and view.tobytes() != values.tobytes():
            raise self.error(param, f"the strides of `{param.name}` put elements of different values in one place")

    def alias_slot(self, param: Param, slots: Mapping[Param, Slot]) -> Slot:
        name, alias = self.aliases[param]
        part, shift = f"inputs.{name}", alias.get("byte_offset", 0)
        owners = {key: p for key, p in self.by_name.items() if _is_output(p) and p not in self.aliases}
        if not _is_output(param):
            raise self.case.error(part, f"{quoted(name)} is a value, so it cannot be an alias")
        if alias["alias"] not in owners:
            message = f"{quoted(alias['alias'])} is not a parameter with memory of its own"
            raise self.case.error(part, message, alternatives(alias["alias"], owners))
        owner, slot = slots[owners[alias["alias"]]], slots[param]
        if _is_handle(param) and param not in self.outputs:
            slot = slot._replace(shape=(max(0, owner.end - owner.offset - shift) // slot.dtype.size,))
        placed = slot._replace(block=owner.block, offset=owner.offset + shift)
        if placed.offset < slot.offset or placed.end > owner.end:
            raise self.case.error(part, f"{quoted(name)} does not fit in {quoted(alias['alias'])} at byte {shift}")
        if placed.offset % slot.dtype.scalar.size:
            raise self.case.error(part, f"`byte_offset` {shift} is not aligned for {slot.dtype}")
        return placed


def _is_output(param: Param) -> bool:
    return isinstance(param, ir.Buffer) or _is_handle(param)


def _block(size: int, recipe: Recipe | None, seed: str) -> Array:
    if recipe is None:
        return np.zeros(size, np.uint8)
    return recipe.draw(seed, -(-size // recipe.dtype.size)).view(np.uint8)[:size]
