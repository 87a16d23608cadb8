"""Reading result files back, and finding how two of them differ."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from irtrial.cases import CaseError, Place
from irtrial.runner.result import Run, Status


class SavedResult(NamedTuple):
    """One case of a result file."""

    status: Status
    message: str
    outputs: dict[str, frozenset[str]]
    """Output hashes by target. Encodings must agree, so which of them ran does not matter."""
    runs: tuple[Run, ...] = ()


class ResultFile(NamedTuple):
    environment: dict[str, Any]
    cases: dict[str, SavedResult]


def read_result_file(path: Path) -> ResultFile:
    try:
        data = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise CaseError(f"not JSON: {error.msg}", Place(str(path), error.lineno, error.colno)) from error
    except (ValueError, RecursionError) as error:
        raise CaseError(f"not JSON: {error}", Place(str(path))) from error
    try:
        if data["format"] != 1:
            raise ValueError(f"format {data['format']!r} is not 1")
        cases = {str(case["id"]): _stored(case) for case in data["cases"]}
        if not cases or len(cases) != len(data["cases"]):
            raise ValueError("an id appears twice" if cases else "it holds no case")
        environment = dict(data.get("environment", {}))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise CaseError(f"not a result file of `irtrial run --json`: {cause}", Place(str(path))) from error
    return ResultFile(environment, cases)


def _stored(case: Any) -> SavedResult:
    outputs: dict[str, frozenset[str]] = {}
    runs = tuple(
        Run(str(run.get("encoding", "")), str(run.get("target", "")), run.get("c_sha256"), run["output_sha256"])
        for run in case["runs"]
    )
    for run in runs:
        if run.output_sha256:
            outputs[run.target] = outputs.get(run.target, frozenset()) | {run.output_sha256}
    return SavedResult(Status(case["status"]), str(case["message"] or ""), outputs, runs)


def changes(old: Mapping[str, SavedResult], new: Mapping[str, SavedResult]) -> Iterator[tuple[str, str]]:
    """The id of each case that differs, and how."""
    for case_id in {**old, **new}:
        before, after = old.get(case_id), new.get(case_id)
        if before is None or after is None:
            yield case_id, f"only in the {'old' if before else 'new'} file"
        elif before.status is not after.status:
            yield case_id, f"{before.status} -> {after.status}" + (after.message and f" ({after.message})")
        elif _outputs_differ(before.outputs, after.outputs):
            yield case_id, f"{after.status} in both, but with different outputs"


def _outputs_differ(old: dict[str, frozenset[str]], new: dict[str, frozenset[str]]) -> bool:
    if old.keys() == new.keys():
        return old != new
    return frozenset().union(*old.values()) != frozenset().union(*new.values())
