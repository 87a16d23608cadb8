"""The greedy search over edits."""

import hashlib
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from bufir.analysis.verifying.verifier import verify
from irtrial.fuzz.reducer import case_edits, program_edits
from irtrial.fuzz.reducer.candidate import Candidate
from irtrial.fuzz.reducer.rewriting import Edit, Edits

FailAlike = Callable[[Sequence[Candidate]], Sequence[bool]]

_KINDS: tuple[Edits, ...] = (
    case_edits.steps,
    program_edits.deletions,
    case_edits.parameters,
    program_edits.unwrappings,
    program_edits.definitions,
    program_edits.observations,
    program_edits.expressions,
    case_edits.parameters,
    case_edits.sizes,
    program_edits.constants,
    case_edits.inputs,
)
"""Those that can remove most come first."""


def shrink(start: Candidate, fail_alike: FailAlike, seconds: float, batch: int = 1) -> Iterator[Candidate]:
    """Ever simpler candidates that fail, until no edit gives another or the time is up."""
    search = _Search(start, fail_alike, time.monotonic() + seconds, batch)
    before = None
    while search.best is not before:
        before = search.best
        for edits in _KINDS:
            yield from search.sweep(edits)


class _Search:
    def __init__(self, start: Candidate, fail_alike: FailAlike, deadline: float, batch: int) -> None:
        self.best = start
        self.fail_alike, self.deadline, self.batch = fail_alike, deadline, batch
        self.rejected: set[bytes] = set()

    def sweep(self, edits: Edits) -> Iterator[Candidate]:
        """After a success it goes on from the same place in the new list of edits."""
        position = 0
        while (found := self.first_success(islice(enumerate(edits(self.best)), position, None))) is not None:
            position, self.best = found
            yield self.best

    def first_success(self, edits: Iterator[tuple[int, Edit]]) -> tuple[int, Candidate] | None:
        """Candidates share a run of the compiler, in batches that grow while they all come to nothing."""
        fresh, size = self.fresh(edits), self.batch
        while chosen := list(islice(fresh, size)):
            verdicts = self.fail_alike([candidate for _, candidate, _ in chosen])
            self.rejected.update(key for (_, _, key), fails in zip(chosen, verdicts, strict=True) if not fails)
            if any(verdicts):
                return chosen[list(verdicts).index(True)][:2]
            size = min(size * 2, self.batch**2)
        return None

    def fresh(self, edits: Iterator[tuple[int, Edit]]) -> Iterator[tuple[int, Candidate, bytes]]:
        """The valid, simpler and untried results of edits."""
        weight, offered = self.best.weight(), set()
        for position, edit in edits:
            if time.monotonic() > self.deadline:
                return
            try:
                candidate = edit()
                if candidate.weight() >= weight:
                    continue
                verify(candidate.module)
            except Exception:  # an edit is a guess, which may not even print
                continue
            case = candidate.case
            key = hashlib.sha256(pickle.dumps((case.program, case.passes, case.schedule, case.inputs))).digest()
            if key not in self.rejected and key not in offered:
                offered.add(key)
                yield position, candidate, key
