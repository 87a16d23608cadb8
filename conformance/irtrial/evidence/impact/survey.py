"""Running the suite, generated programs and a corpus, without a change and with it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from irtrial.cases import Case, load
from irtrial.cases.errors import quoted
from irtrial.cases.yaml.document import Field
from irtrial.evidence.designs.design import TODAY, Design
from irtrial.evidence.designs.exercise import Uses
from irtrial.evidence.designs.manifest import Manifest
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import NotShown
from irtrial.evidence.fuzzing import read_count, read_seed
from irtrial.evidence.impact.differences import Comparison, Effect, Group, grouped
from irtrial.evidence.impact.passes import by_outputs, optimisations, sweep
from irtrial.evidence.proposal import Alternative
from irtrial.evidence.scope import Scope
from irtrial.evidence.selection import one_or_more
from irtrial.fuzz import generate
from irtrial.fuzz.witness import passes_only
from irtrial.runner import Kind, Options, Result, Status

SUITE, OWN, CORPUS, GENERATED, GENERATED_NEW = "suite", "own cases", "corpus", "generated", "generated with the change"
ONE_PASS = "one pass at a time"

_GENERATED = 200
_SWEPT = 150
"""Programs from each source that each pass is tried on alone. Fewer if fewer are generated."""


class Programs(NamedTuple):
    written: dict[str, Sequence[Case]]
    """By source."""
    generated: int
    seed: int
    targets: tuple[str, ...]


def read_programs(scope: Scope) -> Programs | None:
    if not scope.proposal.changes_something:
        return None
    field = scope.proposal.fields.get("impact")
    fields = field.mapping(optional=("corpus", "programs", "seed", "targets")) if field else {}
    corpus = (
        [case for each in one_or_more(fields["corpus"]) for case in _corpus(each, scope)] if "corpus" in fields else []
    )
    return Programs(
        {SUITE: scope.suite, OWN: scope.own, CORPUS: corpus},
        read_count(fields["programs"], 0) if "programs" in fields else _GENERATED,
        read_seed(fields["seed"]) if "seed" in fields else 0,
        scope.targets(fields.get("targets")),
    )


def _corpus(field: Field, scope: Scope) -> list[Case]:
    if not (field.text().isprintable() and os.path.exists(path := scope.folder.path / field.text())):
        raise field.error(f"there is no file or folder {quoted(field.text())}", "a path starts at the RFC's folder")
    if not (cases := load([path])):
        raise field.error(f"there is no case in {quoted(field.text())}")
    return scope.folder.with_stable_ids(cases)


@dataclass(frozen=True)
class Impact:
    design: Design
    manifest: Manifest
    programs: Programs
    options: Options
    """With the change."""
    comparisons: Sequence[Comparison]
    uses: Sequence[Uses]
    """One for each comparison."""
    groups: Sequence[Group]
    held_back: dict[str, list[Case]]
    swept: int
    trials: int
    """Of one pass on one of the `swept` programs."""

    @property
    def miscompiling(self) -> dict[str, list[Comparison]]:
        """By the pass, or other stage, that is to blame."""
        found: dict[str, list[Comparison]] = {}
        for group in self.groups:
            if group.stage:
                found.setdefault(group.stage, []).extend(group.members)
        return found


def survey(experiments: Experiments, programs: Programs, alternative: Alternative | None = None) -> Impact:
    design = experiments.design(alternative, programs.targets)
    for case in programs.written[CORPUS]:
        if not experiments.folder.holds(Path(case.path)):
            experiments.require_code("a corpus outside the RFC's folder")
    # An alternative is held against today too, so all that it stands on counts as its change.
    whole = design if alternative is None else TODAY.under(*design.layers)
    return experiments.session.remember((whole, "impact"), lambda: _Survey(experiments, programs, whole).run())


class _Survey:
    def __init__(self, experiments: Experiments, programs: Programs, design: Design) -> None:
        self.experiments, self.session, self.programs, self.design = experiments, experiments.session, programs, design
        self.manifest = self.session.manifest(design)
        # The encodings give the same C, so one of them speaks for all but a new one.
        self.today = Options(("explicit",), programs.targets)
        self.options = replace(self.today, encodings=("explicit", *self.manifest.encodings))

    def run(self) -> Impact:
        comparisons: list[Comparison] = []
        uses: list[Uses] = []
        for source, cases in self.sources():
            used = self.session.uses(self.design, cases, self.options)
            comparisons += self.compared(source, cases, cases, used)
            uses += used
            for name in self.manifest.optional_passes:
                for each, its_uses in self.with_pass(source, cases, name):
                    comparisons.append(each)
                    uses.append(its_uses)
        # Under a changed meaning a pass may bring in what the program lacks, as `vectorize` makes an `and` of two ifs.
        always = (OWN, CORPUS) if any(each.part == "oracle" for each in self.manifest.changes) else ()
        pairs = zip(comparisons, uses, strict=True)
        chosen = self.to_sweep([each for each, its_uses in pairs if its_uses or each.source in always])
        held_back, trials = sweep(self.session, self.design, chosen)
        groups = grouped([*comparisons, *self.failed(trials)], self.experiments.proposal.supersedes)
        for group in [each for each in groups if each.kind == Kind.WRONG_IR and each.effect is Effect.SURPRISE]:
            name = group.clause.removeprefix("pass-")
            if name in optimisations():  # it may still fire, but does less
                known = held_back.setdefault(name, [])
                known += [each.case for each in group.members if each.case not in known]
        setting = self.design, self.manifest, self.programs, self.options
        return Impact(*setting, comparisons, uses, groups, held_back, len(chosen), len(trials))

    def sources(self) -> Iterator[tuple[str, Sequence[Case]]]:
        yield from self.programs.written.items()
        yield GENERATED, self.generated(TODAY)
        if self.manifest.generates:
            yield GENERATED_NEW, [replace(case, id=f"{case.id}-new") for case in self.generated(self.design)]

    def generated(self, design: Design) -> list[Case]:
        seed, count = self.programs.seed, self.programs.generated

        def run() -> list[Case]:
            try:
                return [generate(seed, index) for index in range(count)]
            except Exception as error:
                raise NotShown("The fuzzer cannot generate programs.", f"{type(error).__name__}: {error}") from None

        return self.experiments.once(design, ("generated", seed, count), run)

    def compared(
        self, source: str, cases: Sequence[Case], today: Sequence[Case], used: Sequence[Uses]
    ) -> list[Comparison]:
        """A program that passes with the change and never meets it would do just the same today."""
        after = self.session.results(self.design, cases, self.options)
        is_new = source == GENERATED_NEW
        open_ones = [at for at, result in enumerate(after) if not result.ok or (used[at] and not is_new)]
        past = dict(
            zip(open_ones, self.session.results(TODAY, [today[at] for at in open_ones], self.today), strict=True)
        )
        # One that only the change can make has no past, unless it holds nothing new and fails for a reason of its own.
        before = [past.get(at, result) for at, result in enumerate(after)]
        return [
            Comparison(source, case, None if is_new and (old is new or _is_refused(old)) else old, new)
            for case, old, new in zip(cases, before, after, strict=True)
        ]

    def with_pass(self, source: str, cases: Sequence[Case], name: str) -> list[tuple[Comparison, Uses]]:
        """A new pass that no pipeline runs would have no impact, so each program that it changes gets it."""
        plain = [by_outputs(case) for case in cases if name not in case.passes and not case.expect.error]
        given = [replace(case, id=f"{case.id} with {name}", passes=(*case.passes, name)) for case in plain]
        used = self.session.uses(self.design, given, self.options)
        changed = [at for at, each in enumerate(used) if {f"changed under `{name}`", f"failed in `{name}`"} & each]
        compared = self.compared(
            source, [given[at] for at in changed], [plain[at] for at in changed], [used[at] for at in changed]
        )
        return [
            (each._replace(source=f"with `{name}`"), used[at])
            for each, at in zip(compared, changed, strict=True)
            if each.kind != "now-passes"  # which the case shows as it stands, if it is so
        ]

    def to_sweep(self, exercising: Sequence[Comparison]) -> list[Case]:
        """Spread evenly over each source."""
        most, chosen = min(_SWEPT, max(self.programs.generated, 20)), []
        for source in (*self.programs.written, GENERATED, GENERATED_NEW):
            passing = [each for each in exercising if each.source == source and each.after.status is Status.PASSED]
            cases = [each.case for each in passing if each.after.runs]
            chosen += cases[:: -(-len(cases) // most) or 1]
        return chosen

    def failed(self, trials: Sequence[Case]) -> list[Comparison]:
        options = replace(self.today, impl=passes_only())
        results = self.session.results(self.design, trials, options)
        compared = [Comparison(ONE_PASS, case, None, result) for case, result in zip(trials, results, strict=True)]
        failed = [each for each in compared if each.is_miscompiled]
        before = self.session.results(TODAY, [each.case for each in failed], options)
        return [each._replace(before=old) for each, old in zip(failed, before, strict=True)]


def _is_refused(result: Result) -> bool:
    return result.failure is not None and result.failure.kind in (Kind.REFUSED, Kind.UNSUPPORTED)
