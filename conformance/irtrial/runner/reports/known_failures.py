"""Lists of known failures: a listed case that fails is excused, and one that passes fails."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from irtrial.cases import Place
from irtrial.cases.yaml.document import read_text
from irtrial.runner.result import Failure, Kind, Result, Status


class KnownFailures:
    """Read from files of one case id a line. A `#` at the start, or after a space, begins a comment."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.places: dict[str, Place] = {}
        for path in paths:
            for number, line in enumerate(read_text(path).splitlines(), 1):
                if case_id := f" {line.expandtabs()}".partition(" #")[0].strip():
                    self.places[case_id] = Place(str(path), number, 1)

    def applied(self, result: Result) -> Result:
        place = self.places.get(result.id)
        if place is None:
            return result
        if result.failure is None:
            kind = Kind.UNEXPECTED_PASS
            message = "the case passes, but is listed as a known failure"
            failure = Failure(kind, kind.value, message, "expect", place=place, hint="take it off the list")
            return replace(result, status=kind.status, failure=failure)
        if result.ok or result.failure.kind is Kind.MALFORMED:
            return result
        return replace(result, status=Status.XFAILED)
