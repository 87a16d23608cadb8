"""Fitting a case's inputs and expected outputs to the parameters of its program."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from bufir import ir
from bufir.errors import IRError
from bufir.recursion import deep_recursion
from irtrial.cases.errors import CaseError, alternatives, quoted
from irtrial.cases.inputs.arguments import Binding, Scalar, Slot
from irtrial.cases.inputs.layouts import default_sizes, implied_sizes, layout_variables, value_of
from irtrial.cases.inputs.seeding import Param, Recipe, recipes
from irtrial.cases.inputs.values import Array, Written, with_lanes
from irtrial.cases.limits import MAX_ARGUMENT_BYTES
from irtrial.cases.model import RETURN, Case

if TYPE_CHECKING:
    from irtrial.symbolic import Given

_INPUTS, _OUTPUTS = "inputs", "expect.outputs"


@deep_recursion
def bind(case: Case, module: ir.Module, *, seed: int = 0, values: Mapping[ir.Var, Scalar] | None = None) -> Binding:
    """The seeded values also suit the entry's callees. `values` are for sizes and scalars that the case leaves open."""
    return _Binder(case, module, values or {}).binding(seed)


@deep_recursion
def given_by(case: Case, module: ir.Module) -> Given:
    """All that the case settles of the arguments."""
    return _Binder(case, module, {}).given()


def _is_handle(param: Param) -> bool:
    return param.dtype is ir.HANDLE


def _is_array(param: Param) -> bool:
    return _is_output(param) or param.dtype.lanes > 1


class _Binder:
    def __init__(self, case: Case, module: ir.Module, chosen: Mapping[ir.Var, Scalar]) -> None:
        self.case, self.module, self.function = case, module, module.entry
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
        self.settled: dict[ir.Var, Scalar] = dict(chosen) | {
            var: written.array(var.dtype, ()).item()
            for var, written in self.inputs.items()
            if isinstance(var, ir.Var) and not _is_array(var)
        }
        given = {var: int(value) for var, value in self.settled.items() if var.dtype.is_integer}
        shaped = [(p, w) for p, w in (*self.inputs.items(), *self.outputs.items()) if isinstance(p, ir.Buffer)]
        self.settled |= implied_sizes(self.function, given, shaped)

    @cached_property
    def sizes(self) -> dict[ir.Var, int]:
        sizes = {var: int(value) for var, value in self.settled.items() if var.dtype.is_integer}
        return sizes | default_sizes(self.module, self.settled, obliging=not self.case.expect.error)

    def given(self, *, at_default_sizes: bool = False) -> Given:
        from irtrial.symbolic import Given

        arrays = {param: written for param, written in self.inputs.items() if _is_array(param)}
        owners = {p: self.by_name.get(alias["alias"]) for p, (_, alias) in self.aliases.items()}
        aliases = {
            param: (owner, self.aliases[param][1].get("byte_offset", 0))
            for param, owner in owners.items()
            if owner is not None and _is_output(owner) and _is_output(param) and owner not in self.aliases
        }
        placed = [*[p for p, written in arrays.items() if written.shape], *aliases, *owners.values()]
        buffers = [p for p in self.function.buffer_params if at_default_sizes or p in placed]
        values = self.settled | {var: self.sizes[var] for var in layout_variables(*buffers)}
        memory, filled = dict[Param, Array](), dict[Param, Array]()
        for param, written in arrays.items():
            if isinstance(param, ir.Buffer) and not written.shape:
                filled[param] = written.numbers(param.dtype)
                continue
            slot = self.slot(param)._replace(offset=0)
            memory[param] = np.zeros(slot.end, np.uint8)
            slot.view([memory[param]])[...] = written.array(slot.dtype, slot.shape)
        return Given(values, memory, aliases, filled=filled)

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

    def binding(self, seed: int) -> Binding:
        params, scalars = self.function.params, self.settled | self.sizes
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

        left_out = [p for p in params if p not in given and p not in scalars and p not in self.aliases]
        wanted = {param: slots.get(param, param).dtype.scalar for param in left_out}
        drawn = recipes(self.module, partial(self.given, at_default_sizes=True), wanted) if wanted else {}
        blocks: list[Array] = []
        for position, param in enumerate(params):
            recipe = drawn.get(param)
            if param in slots and param not in self.aliases:
                slots[param] = slots[param]._replace(block=len(blocks))
                blocks.append(_block(slots[param].end, recipe, f"{seed}/{position}"))
                if param in given:
                    self.fill(param, slots[param].view(blocks), given[param])
            elif recipe and isinstance(param, ir.Var):
                scalars[param] = recipe.draw(f"{seed}/{position}", 1).item()
        for param in self.aliases:
            slots[param] = self.alias_slot(param, slots)
        counts = {p: int(scalars[p]) for p in left_out if isinstance(p, ir.Var) and p in scalars and p.dtype.is_integer}
        if counts and not self.case.expect.error:
            from irtrial.cases.inputs.defaults import accepted_scalars

            scalars |= accepted_scalars(self.module, self.given(at_default_sizes=True), counts)
        binding = Binding(
            names=tuple(param.name for param in params),
            expected=expected,
            returns=self.function.returns,
            slots=tuple(scalars[p] if isinstance(p, ir.Var) and p not in slots else slots[p] for p in params),
            blocks=tuple(blocks),
            sizes={var.name: self.sizes[var] for var in self.function.size_vars if self.by_name[var.name] is var},
            handles=frozenset(param.name for param in params if _is_handle(param)),
            seeded=tuple(param.name for param in left_out),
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

    def handle_slot(self, param: Param) -> Slot:
        """A raw handle has the type of the first buffer declared on it, and the shape of its values."""
        from irtrial.cases.inputs.handles import declared_on

        shapes = [each.shape for each in (self.inputs.get(param), self.outputs.get(param)) if each and each.shape]
        dtype = self.handle_types.get(param)
        if not (dtype and shapes):
            dtype, count = declared_on(self.module, param, self.sizes, dtype)
            shapes.append((count,))
        return Slot(dtype, shapes[0])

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
