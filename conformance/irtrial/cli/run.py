"""Compile each case in every encoding, run it, and hold it against the oracle and its own expectations."""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bufir.collector import collector_paused
from irtrial.check import narrowing
from irtrial.cli.shared import common, outputs, proposals
from irtrial.cli.shared.progress import progress
from irtrial.cli.shared.rerun import rerun_command

if TYPE_CHECKING:
    from irtrial.cases import Case
    from irtrial.runner import Options, Result

_MAX_LISTED = 10
"""Failures shown with their IR and C. Later ones give only the message, the place and the rerun command."""


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_selection(parser)
    common.add_judging(parser)
    common.add_jobs(parser)
    common.add_scheduler(parser)
    parser.add_argument(
        "--known-failures",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="cases that must fail, one a line: ID, or ID (KIND)",
    )
    checks = parser.add_argument_group("checks")
    checks.add_argument(
        "--size",
        dest="sizes",
        action="append",
        default=[],
        type=_usage(narrowing.size),
        metavar="NAME=N",
        help="check at this size only; may be repeated",
    )
    checks.add_argument(
        "--assume",
        dest="assumptions",
        action="append",
        default=[],
        type=_usage(narrowing.assumption),
        metavar="CONDITION",
        help='check only the sizes where it holds, such as "n %% 16 == 0"; may be repeated',
    )
    checks.add_argument(
        "--witnesses", type=outputs.WITNESSES, metavar="FILE", help="write a case that shows each fault that is found"
    )
    parser.add_argument("--json", type=outputs.RESULTS, metavar="FILE", help="write the results as JSON")
    parser.add_argument("--junit", type=outputs.JUNIT, metavar="FILE", help="write the results as JUnit XML")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every case, and every failure in full")


def _usage(parse: Callable[[str], object]) -> Callable[[str], object]:
    def parsed(text: str) -> object:
        try:
            return parse(text)
        except ValueError as error:
            raise common.UsageError(str(error)) from None

    return parsed


def execute(args: argparse.Namespace) -> int:
    began = time.perf_counter()
    if args.scheduler is not None and args.own_passes:
        raise common.UsageError("Dask workers cannot see the file of `--load-pass`; install the pass on them instead")
    with collector_paused():
        from bufir.errors import IRError
        from irtrial.cli.shared.selection import loaded_cases, select
        from irtrial.errors import SetupError
        from irtrial.runner import Kind, Status
        from irtrial.runner.reports import history
        from irtrial.runner.reports.known_failures import KnownFailures

        narrowed = narrowing.Narrowing(tuple(args.sizes), tuple(args.assumptions))
        options = replace(common.options_from(args), narrowing=narrowed, witnesses=bool(args.witnesses))
        loaded = loaded_cases(args, _read_while_importing if args.jobs != 1 else None)
        from irtrial.runner import stream_cases

        cases = select(loaded, args)
        if unused := narrowed.unused(cases):
            raise common.UsageError(unused)
        known = KnownFailures(args.known_failures, {case.id for case in loaded})
        if not (args.keywords or args.ids or args.tags or args.clauses or args.last_failed):
            known.require_known_ids()
    setting = _setting(options, args)
    finished: dict[int, Result] = {}
    try:
        with progress(len(cases), "case") as advance:
            for index, result in stream_cases(cases, options, workers=args.jobs, scheduler=args.scheduler):
                finished[index] = known.applied(result)
                advance()
    except (KeyboardInterrupt, IRError, SetupError) as error:
        if isinstance(error, Exception) and not finished:
            raise
        # No report file is written: a part of a run must not be taken for the whole.
        done = sorted(finished)
        history.remember([finished[index] for index in done])
        _print_results([cases[index] for index in done], [finished[index] for index in done], args)
        print(f"{_summary(list(finished.values()))}; {len(cases) - len(done)} not run")
        raise
    results = [finished[index] for index in range(len(cases))]
    history.remember(results)
    try:
        _write_reports(cases, results, setting, args)
    finally:
        _print_results(cases, results, args)
        print(f"{_summary(results)} in {time.perf_counter() - began:.1f} s")
    if any(result.failure and result.failure.kind is Kind.MALFORMED for result in results):
        return common.MISUSED
    ran = any(result.status is not Status.SKIPPED for result in results)
    return common.PASSED if ran and all(result.ok for result in results) else common.FAILED


def _read_while_importing(paths: Sequence[Path]) -> list[Case]:
    """Importing NumPy and the judges takes about as long as reading a few hundred cases, so another core reads."""
    from irtrial.cli.shared.selection import read_cases
    from irtrial.runner.workers.pool import in_background, usable_cores

    # Workers inherit the syntax tree of a TVMScript file, and a pipe can be read only once.
    is_stored_yaml = all(path.is_dir() or (path.is_file() and path.suffix != ".py") for path in paths)
    if "numpy" in sys.modules or not is_stored_yaml or usable_cores() == 1:
        return read_cases(paths)
    return in_background(partial(read_cases, paths), map(import_module, _likely_modules()))


def _likely_modules() -> Iterator[str]:
    """Those that every run needs, and then those that each worker of a long one would import for itself."""
    yield from ("irtrial.runner.workers.dispatch", "bufir.script", "irtrial.runner.builtin")
    from bufir.passes import PASSES

    yield from [reference.partition(":")[0] for reference in PASSES.built_in.values()]
    yield from ("irtrial.symbolic", "irtrial.cases.expectations", "bufir.schedule", "bufir.codegen.vectors.strips")


def _setting(options: Options, args: argparse.Namespace) -> dict[str, Any]:
    """Asked for ahead of the run, whose results must not hang on a cluster that may be gone by its end."""
    if not (args.json or args.junit):
        return {}
    from irtrial.runner.reports.formats import environment

    return environment(options, args.scheduler) | proposals.setting(args)


def _write_reports(
    cases: Sequence[Case], results: Sequence[Result], setting: dict[str, Any], args: argparse.Namespace
) -> None:
    if not (args.json or args.junit or args.witnesses):
        return
    from irtrial.files import write_json, write_text
    from irtrial.runner.reports.formats import as_json, as_junit, as_witnesses

    if args.witnesses and (text := as_witnesses(results)):
        write_text(args.witnesses, outputs.sealed(text, "#", "run"))
        print(f"wrote {args.witnesses}")
    if args.json:
        write_json(args.json, as_json(cases, results, setting))
    if args.junit:
        write_text(args.junit, as_junit(cases, results, setting, partial(_rendered, args)))


def _print_results(cases: Sequence[Case], results: Sequence[Result], args: argparse.Namespace) -> None:
    from irtrial.runner import Kind
    from irtrial.runner.reports.render import printable

    failed = [(case, result) for case, result in zip(cases, results, strict=True) if not result.ok]
    for number, (case, result) in enumerate(failed):
        assert result.failure is not None
        stream = sys.stderr if result.failure.kind is Kind.MALFORMED else sys.stdout
        if number >= _MAX_LISTED and not args.verbose:
            result = replace(result, failure=replace(result.failure, listings=()))
        print(_rendered(args, case, result), end="\n\n", file=stream, flush=True)
    for result in results:
        sentences = result.shown.sentences() if result.shown else []
        # A long run of tests would drown in notes on their stores, which are in the JSON and under --verbose.
        is_worth_saying = result.shown and (result.shown.is_check or len(results) <= _MAX_LISTED)
        if args.verbose or not result.ok or (sentences and is_worth_saying):
            verdict = f"{result.status:<11} {result.id}" + (f" ({result.failure.code})" if result.failure else "")
            print(printable("\n  ".join([verdict, *sentences])))
    if relax := [case.id for case in cases if case.is_relax]:
        print(printable(f"Relax functions, which are not checked: {', '.join(relax)}"))


def _summary(results: Sequence[Result]) -> str:
    from irtrial.runner.result import tally

    return ", ".join(f"{count} {status}" for status, count in tally(results).items() if count) or "none finished"


def _rendered(args: argparse.Namespace, case: Case, result: Result) -> str:
    from irtrial.runner import render_failure

    return render_failure(case, result, _rerun_command(args, case))


def _rerun_command(args: argparse.Namespace, case: Case) -> str:
    """A shell command that runs this one case as it was run."""
    lists = [("--known-failures", path) for path in args.known_failures]
    narrowed = [
        *[("--size", f"{name}={size}") for name, size in args.sizes],
        *[("--assume", a) for a in args.assumptions],
    ]
    lists += [each for each in narrowed if narrowing.applies(each[1], case)]
    return rerun_command(args, case.path if args.paths else None, ("--id", case.id), *lists)
