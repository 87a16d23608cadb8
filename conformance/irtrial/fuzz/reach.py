"""What programs hold, and how much of the language a campaign has reached."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bufir import ir
from bufir.extension import active_extensions
from bufir.extensions import threads  # noqa: F401  (its nodes count whether or not a program has named one yet)
from bufir.ir.build import is_const
from irtrial.cases import Case
from irtrial.fuzz.fields import descendants

_FEATURES = (
    "axis-separators dynamic-shape elem-offset failed-assertion init match-buffer noalias overlapping-parameters "
    "predicate raw-handle strides vector-buffer vector-index where"
)

Trait = tuple[str, str]
"""A key of `everything()`, and one of its items."""


def everything() -> dict[str, list[str]]:
    """What a campaign could reach. A node of an active extension is listed even if nothing generates it."""
    exported = set(filter(_is_node_class, vars(ir).values()))
    abstract = {base for each in exported for base in each.__mro__[1:]}
    added = {entry.key for extension in active_extensions() for entry in extension.entries if _is_node_class(entry.key)}
    added = {each for each in added if not each.__module__.startswith("irtrial.")}  # those only occur in expansions
    return {
        "nodes": sorted({_name_of(each) for each in (exported | added) - abstract - {ir.Seq}}),
        "dtypes": [each.name for each in ir.scalar_types()],
        "functions": sorted(ir.INTRINSICS),
        "features": [*_FEATURES.split(), *(f"{k}-loop" for k in ir.LoopKind), *(f"{k}-axis" for k in ir.AxisKind)],
        "steps": ["set_axis_separator", "set_scope", "transform_layout"],
    }


def _is_node_class(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, (ir.Expr, ir.Stmt))


def _name_of(cls: type) -> str:
    """Each encoding has classes of its own for these two."""
    return "Load" if issubclass(cls, ir.Load) else "Store" if issubclass(cls, ir.Store) else cls.__name__


def _features_of(node: ir.Node) -> dict[str, object]:
    match node:
        case ir.Load() | ir.Store():
            return {"predicate": node.predicate, "vector-index": node.indices and node.indices[-1].dtype.lanes > 1}
        case ir.Buffer():
            return {
                "strides": node.strides,
                "elem-offset": not is_const(node.elem_offset, 0),
                "axis-separators": node.axis_separators,
                "vector-buffer": node.dtype.lanes > 1,
                "dynamic-shape": not all(isinstance(each, ir.IntImm) for each in node.shape),
            }
        case ir.For():
            return {f"{node.kind}-loop": True}
        case ir.Axis():
            return {f"{node.kind}-axis": True}
        case ir.Block():
            return {"init": node.init.stmts, "where": node.where, "match-buffer": node.matches}
        case ir.Function():
            return {"noalias": node.noalias, "raw-handle": any(each.dtype is ir.HANDLE for each in node.params)}
    return {}


def traits_of(module: ir.Module, case: Case) -> frozenset[Trait]:
    nodes = descendants(module)
    features = {name for node in nodes for name, is_there in _features_of(node).items() if is_there}
    if any(isinstance(each, dict) and "alias" in each for each in case.inputs.values()):
        features.add("overlapping-parameters")
    if case.expect.error:
        features.add("failed-assertion")
    dtypes = {node.dtype for node in nodes if isinstance(node, ir.Expr)} - {ir.HANDLE}
    return frozenset(
        [
            *(("nodes", _name_of(cls)) for cls in set(map(type, nodes)) if _is_node_class(cls)),
            *(("dtypes", dtype.scalar.name) for dtype in dtypes),
            *(("functions", node.name) for node in nodes if isinstance(node, ir.Call)),
            *(("features", name) for name in features),
            *(("steps", name) for step in case.schedule for name in step),
        ]
    )


@dataclass
class Reach:
    """Each count is of programs."""

    traits: Counter[Trait] = field(default_factory=Counter)
    ran: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    """Like `ran`, by pass, and among the programs that passed."""
    proofs: Counter[str] = field(default_factory=Counter)
    """Of rewrites and not programs: how those fared that were put to the prover."""

    def add(self, other: "Reach") -> None:
        self.traits += other.traits
        self.ran += other.ran
        self.changed += other.changed
        self.proofs += other.proofs

    def missed(self) -> list[str]:
        return [name for group, names in everything().items() for name in names if not self.traits[group, name]]

    def as_json(self) -> dict[str, Any]:
        return {
            **{group: {name: self.traits[group, name] for name in names} for group, names in everything().items()},
            "passes": {name: {"ran": self.ran[name], "changed": self.changed[name]} for name in sorted(self.ran)},
            "proofs": {"tried": self.proofs.total(), "proved": 0, **dict(sorted(self.proofs.items()))},
            "missed": self.missed(),
        }
