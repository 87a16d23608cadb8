"""What programs hold, and how much of the language a campaign has reached."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bufir import ir
from bufir.ir.build import is_const
from irtrial.cases import Case

_EXPRESSIONS = [
    *("Var IntImm FloatImm Load Not Cast Reinterpret Select IfThenElse Call Let Ramp Broadcast Shuffle".split()),  # noqa: SIM905
    *(name for name in ir.__all__ if hasattr(getattr(ir, name), "symbol")),
]
_STATEMENTS = "Store Bind AllocBuffer DeclBuffer View For While If Break Continue Return Assert Evaluate Invoke"
_FEATURES = (
    "axis-separators dynamic-shape elem-offset failed-assertion init match-buffer noalias overlapping-parameters "
    "predicate raw-handle strides vector-buffer vector-index where"
)
EVERYTHING = {
    "nodes": sorted([*_EXPRESSIONS, *_STATEMENTS.split(), "Barrier", "Attr", "Block"]),
    "dtypes": [each.name for each in ir.SCALAR_TYPES],
    "functions": sorted(ir.INTRINSICS),
    "features": [*_FEATURES.split(), *(f"{kind}-loop" for kind in ir.LoopKind), *(f"{k}-axis" for k in ir.AxisKind)],
    "steps": ["set_axis_separator", "set_scope", "transform_layout"],
}

Trait = tuple[str, str]
"""A key of `EVERYTHING`, and one of its items."""


class _Traits(ir.Visitor):
    def __init__(self) -> None:
        self.found: set[Trait] = set()

    def note(self, **features: object) -> None:
        self.found.update(("features", name.replace("_", "-")) for name, is_there in features.items() if is_there)

    def visit_function(self, function: ir.Function) -> None:
        self.note(noalias=function.noalias, raw_handle=any(each.dtype is ir.HANDLE for each in function.params))
        super().visit_function(function)

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> None:
        self.note(
            strides=buffer.strides,
            elem_offset=not is_const(buffer.elem_offset, 0),
            axis_separators=buffer.axis_separators,
            vector_buffer=buffer.dtype.lanes > 1,
            dynamic_shape=not all(isinstance(each, ir.IntImm) for each in buffer.shape),
        )
        super().visit_buffer_def(buffer, alloc_data)

    def note_access(self, name: str, node: ir.Load | ir.Store) -> None:
        self.found.add(("nodes", name))
        self.note(predicate=node.predicate, vector_index=node.indices and node.indices[-1].dtype.lanes > 1)

    def visit_expr(self, node: ir.Expr) -> None:
        if isinstance(node, ir.Load):
            self.note_access("Load", node)
        else:
            self.found.add(("nodes", type(node).__name__))
        if isinstance(node, ir.Call):
            self.found.add(("functions", node.name))
        if node.dtype is not ir.HANDLE:
            self.found.add(("dtypes", node.dtype.scalar.name))
        super().visit_expr(node)

    def visit_stmt(self, node: ir.Stmt) -> None:
        if isinstance(node, ir.Store):
            self.note_access("Store", node)
        else:
            self.found.add(("nodes", type(node).__name__))
        if isinstance(node, ir.For):
            self.found.add(("features", f"{node.kind}-loop"))
        elif isinstance(node, ir.Block):
            self.note(init=node.init.stmts, where=node.where, match_buffer=node.matches)
            self.found.update(("features", f"{axis.kind}-axis") for axis in node.axes)
        super().visit_stmt(node)


def traits_of(module: ir.Module, case: Case) -> frozenset[Trait]:
    traits = _Traits()
    for function in module.functions:
        traits.visit_function(function)
    overlaps = any(isinstance(each, dict) and "alias" in each for each in case.inputs.values())
    traits.note(overlapping_parameters=overlaps, failed_assertion=case.expect.error)
    return frozenset(traits.found | {("steps", name) for step in case.schedule for name in step})


@dataclass
class Reach:
    """Each count is of programs."""

    traits: Counter[Trait] = field(default_factory=Counter)
    ran: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    """Like `ran`, by pass, and among the programs that passed."""

    def add(self, other: "Reach") -> None:
        self.traits += other.traits
        self.ran += other.ran
        self.changed += other.changed

    def missed(self) -> list[str]:
        return [name for group, names in EVERYTHING.items() for name in names if not self.traits[group, name]]

    def as_json(self) -> dict[str, Any]:
        return {
            **{group: {name: self.traits[group, name] for name in names} for group, names in EVERYTHING.items()},
            "passes": {name: {"ran": self.ran[name], "changed": self.changed[name]} for name in sorted(self.ran)},
            "missed": self.missed(),
        }
