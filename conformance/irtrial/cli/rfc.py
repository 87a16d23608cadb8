"""Run the evidence behind each claim of a proposal, and report it to reviewers."""

from __future__ import annotations

import argparse
import re
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bufir.collector import collector_paused
from irtrial.cli.shared import outputs
from irtrial.cli.shared.common import FAILED, PASSED, UsageError, add_command, add_jobs
from irtrial.cli.shared.rerun import shell_command
from irtrial.evidence.scaffold import starter_files
from irtrial.files import write_json, write_text
from irtrial.runner import Options
from irtrial.runner.reports.render import printable
from irtrial.runner.reports.result_files import read_result_file

if TYPE_CHECKING:
    from irtrial.evidence.claims import Review, Rfc
    from irtrial.evidence.experiments import Session

_KINDS = ("node", "representation", "meaning", "pass")
_MAX_FAILURES = 3
_MAX_DIFF_LINES = 60


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    command = partial(add_command, commands)
    new = command("new", _new, "start a proposal")
    new.add_argument("name", metavar="NAME", help="makes rfcs/NNNN-NAME; a path with a / is taken as it is")
    new.add_argument("--kind", choices=_KINDS, help="start from a small change of this kind that runs, with evidence")
    report = command("report", _report, "run the evidence, and write HTML, Markdown and JSON")
    check = command("check", _check, "run the evidence, and fail if evidence.md says otherwise")
    update = command("update", _update, "run the evidence, and write evidence.md")
    for each in (report, check, update):
        where = "an RFC, or a folder of them" + " (default: those that ship with irtrial)" * (each is not update)
        each.add_argument("paths", nargs="+" if each is update else "*", type=Path, metavar="PATH", help=where)
        each.add_argument(
            "--allow-code",
            action="store_true",
            help="execute a proposal's own extension, passes, encodings, alternatives, tests and study",
        )
        add_jobs(each)
    report.add_argument("--out", required=True, type=outputs.folder, metavar="DIR", help="the folder for the reports")
    report.add_argument(
        "--results",
        action="extend",
        nargs="+",
        default=[],
        type=Path,
        metavar="FILE",
        help="result files of `irtrial run --json`, or folders of them, such as a tox matrix leaves",
    )


def execute(args: argparse.Namespace) -> int:
    status: int = args.action(args)
    return status


def _new(args: argparse.Namespace) -> int:
    from irtrial.evidence.claims import review
    from irtrial.evidence.experiments import Session

    path = _new_folder(args.name)
    for name, text in starter_files(path.name, args.kind).items():
        write_text(path / name, text)
    session = Session(allow_code=True)  # which is irtrial's own
    _write_evidence(review(_read([path], session)[0], session))
    shown, allow = shlex.quote(str(path)), " --allow-code" * bool(args.kind)
    print(f"wrote {path}; edit {'extension.py, cases/, ' * bool(args.kind)}rfc.md and claims.yaml, and then:")
    if args.kind:
        print(f"  irtrial run {shown} --rfc {shown}")
    print(f"  irtrial rfc update {shown}{allow}\n  irtrial rfc report {shown}{allow} --out report")
    return PASSED


def _new_folder(name: str) -> Path:
    path = Path(name)
    if not re.fullmatch(r"\w[\w.-]*", path.name):
        raise UsageError(f"{name!r} is no name for a proposal; use letters, digits and hyphens, as in `fold-selects`")
    if "/" not in name:
        taken = [found for each in Path("rfcs").glob("*/") if (found := re.fullmatch(r"(\d+)-(.*)", each.name))]
        number = max([int(each[1]) for each in taken], default=0) + 1
        numbered = name if re.match(r"\d{4}-", name) else f"{number:04}-{name}"
        path = Path("rfcs", next((each[0] for each in taken if each[2] == name), numbered))
    if path.exists() and any(path.iterdir()):
        raise UsageError(f"{path} already exists; choose another name")
    return path


def _check(args: argparse.Namespace) -> int:
    from irtrial.evidence.claims import review
    from irtrial.evidence.reports.record import differences

    session, stale = _session(args), []
    for rfc in (rfcs := _read(args.paths, session)):
        reviewed = review(rfc, session)
        diff = differences(reviewed)
        _print_review(reviewed, "differs" if diff else "up to date", in_full=bool(diff))
        if diff:
            _print(*diff[:_MAX_DIFF_LINES], *["..."] * (len(diff) > _MAX_DIFF_LINES), "")
            stale.append(reviewed)
    if any(each.code_withheld for each in stale):
        print("some evidence needs the proposal's own code; read it, and then add --allow-code")
    elif stale:
        paths = [str(each.rfc.folder.path) for each in stale]
        command = shlex.join(["irtrial", "rfc", "update", *paths, *["--allow-code"] * args.allow_code])
        _print(f"{len(stale)} of {len(rfcs)} differ; if the change is meant, run: {command}")
    return FAILED if stale else PASSED


def _update(args: argparse.Namespace) -> int:
    from irtrial.evidence.claims import review
    from irtrial.evidence.reports.record import differences

    rfcs = _read(args.paths, session := _session(args))
    reviews = [review(rfc, session) for rfc in rfcs]
    for each in reviews:
        if each.code_withheld:  # or a forgotten option would wipe out verdicts
            raise UsageError(f"the evidence of {each.rfc.folder.path} needs its own code; add --allow-code to run it")
    for each in reviews:
        if changed := bool(differences(each)):
            _write_evidence(each)
        _print_review(each, "updated" if changed else "up to date", in_full=changed)
    return PASSED


def _write_evidence(review: Review) -> None:
    from irtrial.evidence.folder import CHART
    from irtrial.evidence.reports.record import generated_files

    folder = review.rfc.folder
    for name, text in generated_files(review).items():
        if not folder.holds(folder.path / name):
            raise UsageError(f"{folder.path / name} is a link that leads out of the RFC's folder")
        write_text(outputs.CHART(folder.path / name) if name == CHART else folder.path / name, text)


def _report(args: argparse.Namespace) -> int:
    from irtrial.evidence.claims import review
    from irtrial.evidence.reports import pages
    from irtrial.evidence.reports.data import full_report
    from irtrial.evidence.reports.markdown import pull_request
    from irtrial.evidence.reports.record import differences
    from irtrial.runner.reports.formats import environment

    rfcs = _read(args.paths, session := _session(args))
    files = {str(path): read_result_file(path) for given in args.results for path in _result_files(given)}
    _make_room(args.out, rfcs)
    setting = {key: value for key, value in environment(Options()).items() if key not in ("targets", "encodings")}
    reports = []
    for rfc in rfcs:
        reviewed = review(rfc, session)
        stale = bool(differences(reviewed))
        reviewed = review(rfc, session, files) if files else reviewed
        reports.append(report := full_report(reviewed, session, setting, _command(args, rfc), files, stale))
        name = rfc.folder.name
        write_json(args.out / f"{name}.json", report)
        write_text(args.out / f"{name}.md", pull_request(report))
        write_text(args.out / f"{name}.html", pages.page(report, rfc.prose))
        _print_review(reviewed, "differs from evidence.md" if stale else "", in_full=stale or bool(args.paths))
    write_text(args.out / "index.html", pages.index(reports))
    print(f"wrote {args.out / 'index.html'}, and HTML, Markdown and JSON for each RFC")
    return PASSED


def _result_files(path: Path) -> list[Path]:
    if found := sorted(path.glob("*.json")) if path.is_dir() else [path]:
        return found
    raise UsageError(f"there is no .json file in {path}")


def _make_room(out: Path, rfcs: Sequence[Rfc]) -> None:
    for rfc in rfcs:
        if rfc.folder.name == "index" or out.resolve() == rfc.folder.path.resolve():
            raise UsageError(f"the report of {rfc.folder.path} could overwrite another file; use another folder")
        outputs.REPORT_JSON(out / f"{rfc.folder.name}.json")
        outputs.REPORT_MARKDOWN(out / f"{rfc.folder.name}.md")
        outputs.REPORT_PAGE(out / f"{rfc.folder.name}.html")
    outputs.REPORT_PAGE(out / "index.html")
    out.mkdir(parents=True, exist_ok=True)


def _command(args: argparse.Namespace, rfc: Rfc) -> str:
    words = ["irtrial", "rfc", "report", *[str(rfc.folder.path)] * bool(args.paths), "--out", str(args.out)]
    words += ["--allow-code"] * args.allow_code + ["--results"] * bool(args.results) + list(map(str, args.results))
    return shell_command(words)


def _read(paths: Sequence[Path], session: Session) -> list[Rfc]:
    """All of them before any runs, so that a malformed one is refused at once."""
    with collector_paused():
        from irtrial.cases import load
        from irtrial.evidence.claims import read_rfc
        from irtrial.evidence.folder import find_folders

        folders, suite = find_folders(paths), load()
        return [read_rfc(folder, suite, session) for folder in folders]


def _session(args: argparse.Namespace) -> Session:
    from irtrial.evidence.experiments import Session
    from irtrial.runner import check_options

    check_options(Options())
    return Session(args.allow_code, args.jobs)


def _print_review(review: Review, state: str, *, in_full: bool) -> None:
    from irtrial.evidence.reports.data import failures_of, outline, tally_of

    report = outline(review)
    _print(f"{report['name']}: {tally_of(report)}" + (state and f" ({state})"))
    if in_full:
        for claim in report["claims"]:
            reasons = [each["found"] for each in claim["evidence"] if each["verdict"] != "supported"]
            _print(f"  {claim['verdict']:<10} {claim['id']}" + "".join(f": {reason}" for reason in reasons[:1]))
        if report["impact"]:
            _print(f"  {'impact':<10} {report['impact']['headline']}")
        for item in failures_of(report)[:_MAX_FAILURES]:
            _print("", f"{item['id']}: {item['outcome']}", *item["detail"].splitlines()[:20])
        print(flush=True)


def _print(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)
