"""Lists of known failures: a listed case is excused if it fails as the list says, and fails if it passes."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bufir.errors import suggestion
from irtrial import cases
from irtrial.cases import CaseError, Place
from irtrial.cases.errors import quoted
from irtrial.runner.result import Failure, Kind, Result, Status

_WITH_KINDS = re.compile(r"(.*\S) +\(([\w ,-]+)\)")
_AS_PRINTED = re.compile(r" *(?:failed|error|unsupported) \(([\w-]+)\)")


class _Entry(NamedTuple):
    place: Place
    kinds: list[str]
    """Kinds of failure or error codes."""
    is_open: bool
    """The line is an id alone."""

    def excuses(self, failure: Failure) -> bool:
        if failure.kind in self.kinds or failure.code in self.kinds:
            return True
        # These are what a broken tool looks like, and would turn every listed case green.
        is_tools_fault = failure.kind in (Kind.COMPILE_FAILED, Kind.INTERNAL_ERROR) or failure.stage == "compile"
        return self.is_open and not is_tools_fault


class KnownFailures:
    """Each line is `ID` or `ID (KIND, ...)`. A `#` at the start, or after a space, begins a comment."""

    def __init__(self, paths: Iterable[Path], ids: Collection[str]) -> None:
        self._ids = ids
        self._entries: dict[str, list[_Entry]] = {}
        for path in paths:
            from irtrial.cases.yaml.document import read_text

            for number, line in enumerate(read_text(path).splitlines(), 1):
                text, _, comment = f" {line.expandtabs()}".partition(" #")
                case_id, place = text.strip(), Place(str(path), number, 1)
                if case_id not in ids and (named := _WITH_KINDS.fullmatch(case_id)):
                    case_id, entry = named[1], _Entry(place, named[2].replace(",", " ").split(), is_open=False)
                else:  # lists in format 1 have the code in a comment, as in `# failed (crash)`
                    entry = _Entry(place, _AS_PRINTED.findall(comment), is_open=True)
                if case_id:
                    self._entries.setdefault(case_id, []).append(entry)

    def require_known_ids(self) -> None:
        """A list for the built-in suite also serves for a part of it."""
        unknown = [each for each in self._entries if each not in self._ids]
        built_in = {case.id for case in cases.load()} if unknown else set()
        for case_id in unknown:
            if case_id not in built_in:
                hint = suggestion(case_id, self._ids) or "take it off the list, or add `-k ''` to run only some files"
                raise CaseError(f"no case has the id {quoted(case_id)}", self._entries[case_id][0].place, hint)

    def applied(self, result: Result) -> Result:
        entries, failure = self._entries.get(result.id), result.failure
        if not entries:
            return result
        place = entries[0].place
        if failure is None:
            kind = Kind.UNEXPECTED_PASS
            message = "the case passes, but is listed as a known failure"
            failure = Failure(kind, kind.value, message, "expect", place=place, hint="take it off the list")
            return replace(result, status=kind.status, failure=failure)
        if result.ok or failure.kind is Kind.MALFORMED:
            return result
        if any(entry.excuses(failure) for entry in entries):
            return replace(result, status=Status.XFAILED)
        note = f"{place.path}:{place.line} lists the case as a known failure, but not as `{result.id} ({failure.code})`"
        return replace(result, failure=replace(failure, notes=(*failure.notes, note)))
