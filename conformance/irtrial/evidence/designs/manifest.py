"""What a design adds and replaces, read from its entries, as plain data."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from bufir import codes, ir, seams
from bufir.encodings import ENCODINGS
from bufir.extension import Entry, Extension, Seam
from bufir.ir.fields import added_names
from bufir.passes import PASSES
from bufir.passes.pipeline import pass_names
from bufir.schedule import STEP_ARGUMENTS
from irtrial import seams as harness
from irtrial.cases.format.reader import ANALYSIS_KEYS
from irtrial.evidence.designs.design import TODAY, Design, Patches, isolated, loaded
from irtrial.evidence.folder import Folder

ORACLE = (harness.MEANINGS, harness.EXPANSIONS, harness.OPERATORS, harness.OUTCOMES)
FUZZER = (harness.FUZZ_STATEMENTS, harness.FUZZ_EXPRESSIONS, harness.FUZZ_ALIASES)

_DUTIES: dict[str, tuple[Seam[Any, Any], ...]] = {
    "It cannot be printed.": (seams.STATEMENT_PRINTING, seams.EXPRESSION_PRINTING),
    "It has no meaning, so the oracle refuses it.": ORACLE,
    "It has no lowering.": (seams.LOWERING,),
    "It declares no effects, so passes hold back around it.": (seams.EFFECTS,),
    "The fuzzer cannot make it.": FUZZER,
}
_NOUNS: dict[Seam[Any, Any], str] = {ir.TYPES: "type", ir.INTRINSICS: "intrinsic"}
_NAMED_IN_CASES: tuple[Seam[Any, Any], ...] = (codes.PHASES, seams.PASSES, seams.ENCODINGS, seams.ANALYSES)


class Change(NamedTuple):
    action: str
    """`adds` or `replaces`."""
    part: str
    """`oracle` where it changes what existing programs mean, and otherwise `compiler`, `fuzzer` or `node`."""
    text: str


class Manifest(NamedTuple):
    changes: tuple[Change, ...] = ()
    names: tuple[tuple[int, str, Any], ...] = ()
    """What cases and claims may name: a place in `_NAMED_IN_CASES`, a key, and for an error code its phase."""
    optional_passes: tuple[str, ...] = ()
    """New passes that no pipeline runs."""
    encodings: tuple[str, ...] = ()
    generates: bool = False
    is_opaque: bool = False
    """It patches the compiler, so only its results tell what it does."""

    @classmethod
    def of_files(cls, folder: Folder) -> "Manifest":
        """The names that can be told without running any code."""
        named = ((seams.PASSES, folder.passes), (seams.ENCODINGS, folder.encodings))
        return cls(names=tuple((_NAMED_IN_CASES.index(seam), name, None) for seam, names in named for name in names))

    def stand_in(self) -> Extension:
        """Has its names and none of its code, for reading cases."""
        extension = Extension("names")
        for at, key, value in self.names:
            extension.provide(_NAMED_IN_CASES[at], key, value)
        return extension


def manifest_of(design: Design) -> Manifest:
    return isolated(design.base or TODAY, lambda: _manifest(design)) if design.own else Manifest()


def is_new_node(key: object) -> bool:
    return isinstance(key, type) and key.__module__.partition(".")[0] not in ("bufir", "irtrial")


def key_name(key: object) -> str:
    return key.__name__ if isinstance(key, type) else str(key)


def _manifest(design: Design) -> Manifest:
    known_passes, lowering = set(PASSES.names()), _pipelines()
    entries: list[Entry] = []
    changes: list[Change] = []
    nodes: dict[type, None] = {}
    is_opaque = False
    for layer in design.own:
        extension = loaded(layer)
        if isinstance(extension, Patches):
            is_opaque = True
            changes.append(Change("replaces", "compiler", f"whatever `{layer.name}` patches, outside the seams"))
        for entry in extension.entries:
            if is_new_node(entry.key) and (entry.key in nodes or not _is_known(entry.key)):
                nodes[entry.key] = None
            elif entry.seam is not seams.PIPELINE:
                changes.append(_change(entry))
        entries += extension.entries
        extension.activate()
    changes[:0] = map(_node, nodes)
    changes += _pipeline_changes(lowering, _pipelines())
    scheduled = {name for names in _pipelines().values() for name in names}
    return Manifest(
        tuple(sorted(dict.fromkeys(changes), key=lambda each: each.part != "oracle")),
        tuple(
            (_NAMED_IN_CASES.index(seam), key, value if seam is codes.PHASES else None)
            for seam, key, value in entries
            if seam in _NAMED_IN_CASES
        ),
        tuple(key for seam, key, _ in entries if seam is seams.PASSES and key not in known_passes | scheduled),
        tuple(key for seam, key, _ in entries if seam is seams.ENCODINGS),
        any(entry.seam in (*FUZZER, ir.TYPES, ir.INTRINSICS, ir.WRAPPING) for entry in entries),
        is_opaque,
    )


def _is_known(cls: type) -> bool:
    """An alternative may give another rule to a node of the proposal."""
    return any(cls in seam for duty in _DUTIES.values() for seam in duty)


def _node(cls: type) -> Change:
    kind = "statement" if issubclass(cls, ir.Stmt) else "expression" if issubclass(cls, ir.Expr) else "node"
    fields = ", ".join(ir.field_names(cls)) if issubclass(cls, ir.Node) else ""
    gaps = [gap for gap, duty in _DUTIES.items() if not any(seam.for_class(cls) for seam in duty)]
    if seams.REPRESENTATION.items():  # which makes it of what the fuzzer does make
        gaps = [gap for gap in gaps if _DUTIES[gap] is not FUZZER]
    text = " ".join([f"the {kind} `{cls.__name__}({fields})`.", *gaps])
    return Change("adds", "node", text.removesuffix("."))


def _change(entry: Entry) -> Change:
    seam, key, value = entry
    name = key_name(key)
    if seam is harness.OUTCOMES:
        return Change("replaces", "oracle", f"the undefined behaviour `{name}`, which now has a value")
    if seam is harness.MONITORS:
        return Change("adds", "oracle", f"the monitor `{name}`, which may stop any run")
    if seam is ir.WRAPPING:
        return Change("replaces", "compiler", f"whether the passes and the C take `{name}` to wrap")
    if seam is seams.FIELDS:
        added = [f"`{each}`" for each in added_names(value, key)]
        return Change("adds", "node", f"{', '.join(added)} to the fields of `{name}`")
    if seam is seams.REPRESENTATION:
        return Change("replaces", "compiler", f"how every program is held, by the representation `{name}`")
    if seam in FUZZER:
        return Change("adds", "fuzzer", f"a way to generate `{name}`")
    if seam is seams.VERIFIER_RULES:
        return Change("adds", "compiler", f"a {seam.name} for `{name}`")
    registries: dict[Seam[Any, Any], Collection[Any]] = {
        seams.PASSES: PASSES.names(),
        seams.ENCODINGS: ENCODINGS.names(),
        seams.ANALYSES: {*seams.ANALYSES, *ANALYSIS_KEYS},
        seams.SCHEDULE_STEPS: STEP_ARGUMENTS,
        harness.OPERATORS: list(ir.INTRINSICS),
    }
    exists = isinstance(key, type) or key in registries.get(seam, seam)
    means = exists and seam in (*ORACLE, ir.TYPES, ir.INTRINSICS)
    noun = "meaning" if seam in ORACLE else _NOUNS.get(seam, seam.name.partition(" of ")[0])
    text = f"the {noun} {'of ' * (isinstance(key, type) or seam in ORACLE)}`{name}`"
    return Change("replaces" if exists else "adds", "oracle" if means else "compiler", text)


def _pipelines() -> dict[str, tuple[str, ...]]:
    return {target: pass_names(target) for target in ("c -O2", "c -O3")}


def _pipeline_changes(before: dict[str, tuple[str, ...]], after: dict[str, tuple[str, ...]]) -> list[Change]:
    targets: dict[str, list[str]] = defaultdict(list)
    for target, old in before.items():
        if (new := after[target]) != old:
            parts = [f"with `{name}`" for name in dict.fromkeys(new) if name not in old]
            parts += [f"without `{name}`" for name in dict.fromkeys(old) if name not in new]
            targets[", ".join(parts) or "in another order"].append(f"`{target}`")
    return [Change("replaces", "compiler", f"the lowering at {' and '.join(at)}: {how}") for how, at in targets.items()]
