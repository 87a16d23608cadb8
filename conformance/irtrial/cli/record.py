"""Write the oracle's outputs, or the IR after a case's passes, into its `expect`. Nothing else changes."""

import argparse
import codecs
import sys
from difflib import unified_diff
from pathlib import Path
from typing import Any

from bufir.errors import IRError
from irtrial.cases import Case, CaseError
from irtrial.cli.shared import common
from irtrial.cli.shared.progress import progress
from irtrial.cli.shared.selection import selected_cases
from irtrial.files import require_writable, write_text
from irtrial.runner.reports.render import printable
from irtrial.runner.workers.pool import Lost, map_jobs


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_selection(parser, "a YAML case file, or a folder of them; give at least one")
    common.add_jobs(parser)
    parser.add_argument("--ir", action="store_true", help="record the IR after the case's passes, not its outputs")
    parser.add_argument("--dry-run", action="store_true", help="print a diff and write nothing")
    parser.add_argument("--max-steps", type=common.positive_int, metavar="N", help="the oracle's step limit for a case")


def execute(args: argparse.Namespace) -> int:
    from irtrial.cases.yaml.document import read_bytes

    if not args.paths:
        raise common.UsageError("name the case files or folders to record")
    selected = [case for case in selected_cases(args) if Path(case.path).suffix.lower() not in (".py", ".md")]
    if not selected:
        raise common.UsageError("only a YAML case file can hold values; `irtrial init --from KERNEL.py` makes one")
    cases = [case for case in selected if not case.expect.error and not case.entry]
    contents = {path: read_bytes(path) for path in dict.fromkeys(case.path for case in cases)}
    outcomes = {}
    with progress(len(cases), "case") as advance:
        for index, outcome in map_jobs(lambda at: _change(cases[at], args), range(len(cases)), workers=args.jobs):
            outcomes[index] = outcome
            advance()
    changes: dict[str, dict[str, Any]] = {}
    notes: dict[str, list[str]] = {}
    failed = 0
    for index, case in enumerate(cases):
        outcome = outcomes[index]
        if isinstance(outcome, CaseError):
            raise outcome
        if isinstance(outcome, str | Lost):
            failed += 1
            reason = outcome if isinstance(outcome, str) else f"{case.place}: {outcome.reason} (case {case.id})"
            print(printable(reason), file=sys.stderr)
        elif outcome[0]:
            changes.setdefault(case.path, {})[case.id], notes[case.id] = outcome
    # Every file is prepared before any is written.
    texts = {path: _edited(path, contents[path], by_id) for path, by_id in changes.items()}
    for path in () if args.dry_run else texts:
        require_writable(Path(path))
    for path, text in texts.items():
        _write(path, contents[path], text, args.dry_run)
        for case_id, change in changes[path].items():
            print(f"{'would record' if args.dry_run else 'recorded'} {case_id}: {_names(change)}")
            for note in notes[case_id]:
                print(f"  {note}")
    recorded = sum(map(len, changes.values()))
    counts = {
        "to record" if args.dry_run else "recorded": recorded,
        "left as they were": len(selected) - recorded - failed,
        "could not be recorded": failed,
    }
    print(", ".join(f"{count} {label}" for label, count in counts.items() if count))
    return common.FAILED if failed else common.PASSED


def _change(case: Case, args: argparse.Namespace) -> tuple[dict[str, Any], list[str]] | str | CaseError:
    from irtrial.recording import ir_change, outputs_change

    try:
        return (ir_change(case), []) if args.ir else outputs_change(case, args.max_steps)
    except IRError as error:
        return f"{case.locate(error.span)}: error[{error.code}]: {error.message} (case {case.id})"
    except CaseError as error:
        return error


def _edited(path: str, content: bytes, changes: dict[str, Any]) -> str:
    from irtrial.cases.yaml.editing import with_changes

    if b"\0" in content:
        raise common.UsageError(f"{path} is UTF-16; save it as UTF-8 to record into it")
    mark = "\ufeff" if content.startswith(codecs.BOM_UTF8) else ""
    return mark + with_changes(content.decode("utf-8-sig"), path, changes)


def _write(path: str, content: bytes, text: str, dry_run: bool) -> None:
    if dry_run:
        print(*unified_diff(content.decode().splitlines(), text.splitlines(), path, path, lineterm=""), sep="\n")
    elif Path(path).read_bytes() != content:
        raise common.UsageError(f"{path} changed during the run, so nothing was written to it")
    else:
        write_text(Path(path), text)


def _names(change: dict[str, Any]) -> str:
    inputs = f" (and the seeded inputs {', '.join(change['inputs'])})" if "inputs" in change else ""
    return ", ".join(change["expect"].get("outputs", ["the IR"])) + inputs
