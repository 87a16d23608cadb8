"""Results as JSON and as JUnit XML."""

import platform
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from irtrial.cases import Case
from irtrial.errors import NO_CLUSTER, SetupError
from irtrial.runner.implementation import open_implementation
from irtrial.runner.options import Options
from irtrial.runner.reports.render import printable
from irtrial.runner.result import Failure, Result, Status, tally
from irtrial.runner.workers.worker import Lost

_JUNIT_TAGS = {
    Status.FAILED: "failure",
    Status.ERROR: "error",
    Status.UNSUPPORTED: "failure",  # it fails the run, so a CI page must not show it as green
    Status.XFAILED: "skipped",
    Status.SKIPPED: "skipped",
}


def environment(options: Options, scheduler: str | None = None) -> dict[str, Any]:
    """What a reader needs to tell one run of a matrix from another. On a Dask cluster, it is one worker's."""
    from importlib.metadata import version

    if scheduler is not None:
        return _remote_environment(options, scheduler)
    with open_implementation(options) as impl:
        return {
            "irtrial": version("irtrial"),
            "python": platform.python_version(),
            "numpy": version("numpy"),
            "platform": f"{sys.platform}-{platform.machine()}",
            "impl": options.impl,
            **impl.describe(),
            "targets": list(impl.targets),
            "encodings": list(options.encodings) if impl.uses_passes else [],
        }


def _remote_environment(options: Options, scheduler: str) -> dict[str, Any]:
    from irtrial.runner.workers.cluster import Cluster

    with Cluster(_listed_environment, scheduler) as cluster:
        ((_, setting),) = cluster.run([options])
    if isinstance(setting, Lost):
        raise SetupError(NO_CLUSTER, f"no Dask worker could describe itself: {setting.reason}")
    return setting


def _listed_environment(options: Options) -> list[dict[str, Any]]:
    return [environment(options)]


def as_json(cases: Sequence[Case], results: Sequence[Result], setting: dict[str, Any]) -> dict[str, Any]:
    return {
        "format": 1,
        "environment": setting,
        "summary": tally(results),
        "cases": [
            {
                "id": result.id,
                "status": result.status,
                "message": result.message,
                "runs": [run._asdict() for run in result.runs],
                "file": case.path,
                "line": case.place.line,
                "tags": case.tags,
                "clauses": case.clauses,
                "seconds": round(result.seconds, 4),
                "failure": result.failure and _failure_json(case, result.failure),
                "shown": result.shown and result.shown.as_json(),
            }
            for case, result in zip(cases, results, strict=True)
        ],
    }


def _failure_json(case: Case, failure: Failure) -> dict[str, Any]:
    place = failure.place or case.locate(failure.span)
    return {
        "kind": failure.kind,
        "code": failure.code,
        "stage": failure.stage,
        "encoding": failure.encoding,
        "target": failure.target,
        "line": place.line,
        "column": place.column,
        "hint": failure.hint,
        "notes": failure.notes,
        "listings": [listing._asdict() for listing in failure.listings],
    }


def as_witnesses(results: Sequence[Result]) -> str:
    """One case file, from that of each fault."""
    files = [result.failure.witness for result in results if result.failure and result.failure.witness]
    return "".join([*files[:1], *[text.partition("cases:\n")[2] for text in files[1:]]])


def _cell(setting: dict[str, Any]) -> str:
    """Tells the runs of a matrix apart, since a CI service keeps only one test of each name. No upgrade changes it."""
    python = "py" + "".join(setting["python"].split(".")[:2])
    compiler = setting.get("compiler", setting["impl"])
    return ", ".join([setting["platform"], python, compiler, *setting["targets"], *setting["encodings"]])


def as_junit(
    cases: Sequence[Case], results: Sequence[Result], setting: dict[str, Any], render: Callable[[Case, Result], str]
) -> str:
    from xml.etree import ElementTree

    def element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {key: printable(str(value)) for key, value in attributes.items()})

    cell = _cell(setting)
    tags = Counter(_JUNIT_TAGS.get(result.status) for result in results)
    root = ElementTree.Element("testsuites")
    suite = element(
        root,
        "testsuite",
        name=f"irtrial [{cell}]",
        tests=len(results),
        failures=tags["failure"],
        errors=tags["error"],
        skipped=tags["skipped"],
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    properties = element(suite, "properties")
    for name, value in setting.items():
        element(properties, "property", name=name, value=", ".join(value) if isinstance(value, list) else value)
    for case, result in zip(cases, results, strict=True):
        test = element(
            suite,
            "testcase",
            name=case.id,
            classname=f"{case.path} [{cell}]",
            file=case.path,
            time=f"{result.seconds:.3f}",
        )
        if tag := _JUNIT_TAGS.get(result.status):
            element(test, tag, message=result.message, type=result.status).text = render(case, result)
        elif result.shown and (sentences := result.shown.sentences()):
            element(test, "system-out").text = printable("\n".join(sentences))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
