"""A design is the code that is in force for a run. Each is loaded in a process of its own."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bufir import codes, seams
from bufir.errors import IRError
from bufir.extension import Extension
from bufir.passes import PASSES
from bufir.plugins import Reader, executed, faults_in, load_extension
from irtrial.cases import CaseError
from irtrial.errors import SetupError
from irtrial.evidence.findings import NotShown
from irtrial.evidence.folder import CLAIMS
from irtrial.runner.workers.pool import Lost, Pool, checkpoint, map_jobs

LOAD_SECONDS = 60.0
ITEM_SECONDS = 30.0

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


class Layer(NamedTuple):
    file: Path
    read: Reader

    @property
    def name(self) -> str:
        is_nested = not self.file.with_name(CLAIMS).exists()
        return f"{self.file.parent.name}/" * is_nested + self.file.name

    def load(self) -> Extension:
        sys.dont_write_bytecode = True  # the folder is the user's, or read-only
        return load_extension(self.file, self.read)


class Design(NamedTuple):
    """Runs under equal designs are shared, among RFCs too."""

    own: tuple[Layer, ...] = ()
    """What it changes."""
    base: Design | None = None
    """What it changes that from."""

    def under(self, *layers: Layer) -> Design:
        return Design(layers, self) if layers else self

    @property
    def layers(self) -> tuple[Layer, ...]:
        return (*(self.base.layers if self.base else ()), *self.own)

    @contextmanager
    def activated(self, *, for_study: bool = False) -> Iterator[None]:
        """In a study, a representation is left to the arm that asks for it, or there would be nothing to compare."""
        with ExitStack() as active:
            for extension in map(Layer.load, self.layers):
                if not (for_study and any(entry.seam is seams.REPRESENTATION for entry in extension.entries)):
                    active.enter_context(extension.activated())
            yield


TODAY = Design()


class Patches(Extension):
    """Stands for what an `install(patch)` did, which no seam knows of."""


def read_extension(file: Path) -> Extension:
    """Its `EXTENSION`, or else what its `install(patch)` does. It can import from the top of its RFC."""
    sys.path += [str(each) for each in file.resolve().parents if (each / CLAIMS).exists()][:1]
    module = executed(file)
    if isinstance(extension := getattr(module, "EXTENSION", None), Extension):
        return extension
    if not hasattr(module, "install"):
        hint = 'write `EXTENSION = bufir.Extension("name")`, and `provide` entries for its seams'
        raise IRError(codes.BROKEN_PLUG_IN, f"{file} defines no `EXTENSION`", hint=hint)
    from pytest import MonkeyPatch

    patches, before = Patches(file.stem), PASSES.registered()
    with faults_in(file):
        module.install(MonkeyPatch())
    # As entries, the passes that it registers need not be pickled for a fresh interpreter, which reads this file too.
    for name in PASSES.registered().keys() - before.keys():
        patches.provide(seams.PASSES, name, PASSES.unregister(name))
    return patches


def read_pass(file: Path) -> Extension:
    extension = Extension(file.stem)
    extension.provide(seams.PASSES, file.stem.replace("_", "-"), _defined_in(file, file.stem.replace("-", "_")))
    return extension


def read_encoding(file: Path) -> Extension:
    extension = Extension(file.stem)
    extension.provide(seams.ENCODINGS, file.stem.replace("_", "-"), _defined_in(file, "ENCODING"))
    return extension


def _defined_in(file: Path, name: str) -> Any:
    if not hasattr(module := executed(file), name):
        raise IRError(codes.BROKEN_PLUG_IN, f"{file} defines no `{name}`")
    return getattr(module, name)


def loaded(layer: Layer) -> Extension:
    try:
        return layer.load()
    except IRError as error:
        detail = error.message + (error.hint and f"; {error.hint}")
        raise NotShown(f"`{layer.name}` does not load.", detail) from None


def isolated(design: Design, work: Callable[[], _Value]) -> _Value:
    """What `work` returns in a fresh fork, under `design`."""

    def job(_: None) -> _Value | Exception:
        try:
            checkpoint("loading", LOAD_SECONDS)
            for layer in design.layers:
                loaded(layer).activate()
            checkpoint("running")
            return work()
        except (NotShown, CaseError, IRError, SetupError) as error:
            return error

    ((_, value),) = map_jobs(job, [None], workers=1)
    if isinstance(value, Lost):
        raise NotShown("The run did not finish.", f"while {value.label}: {value.reason}\n{value.output}".strip())
    if isinstance(value, Exception):
        raise value
    return value


def for_each(work: Callable[[_Item], _Value], items: Sequence[_Item], workers: int) -> list[_Value | None]:
    """On worker processes. An item on which a design's code raises, crashes or hangs gives None."""
    values: dict[int, _Value | None] = {}

    def share(indices: Sequence[int]) -> Iterator[tuple[int, _Value | None]]:
        for index in indices:
            checkpoint("working", ITEM_SECONDS)
            try:
                yield index, work(items[index])
            except Exception:
                yield index, None

    with Pool[Sequence[int], tuple[int, _Value | None]](share, workers) as pool:
        for indices, heard in pool.run(range(start, len(items), workers) for start in range(workers)):
            if not isinstance(heard, Lost):
                values[heard[0]] = heard[1]
            elif rest := [index for index in indices if index not in values][1:]:
                pool.add(rest)
    return [values.get(index) for index in range(len(items))]
