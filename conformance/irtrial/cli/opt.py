"""Run passes over a TVMScript file and print the result. What each pass makes is verified."""

import argparse
import sys
from pathlib import Path

from bufir.errors import IRError
from bufir.passes import PASSES, trace_passes
from irtrial.cases import Case, Place
from irtrial.cases.entries import each_entry
from irtrial.cases.model import Origin
from irtrial.cli.shared import common, outputs, printing
from irtrial.cli.shared.loading import load_pass
from irtrial.files import write_text
from irtrial.runner.judging.stages import Cursor


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="TVMScript, or - for standard input")
    parser.add_argument(
        "-p",
        "--passes",
        action="extend",
        type=lambda text: [name.strip() for name in text.split(",") if name.strip()],
        default=[],
        metavar="PASS,...",
        help="in order; each a name, or FILE.py:NAME for your own, or `lowering` for the target's",
    )
    parser.add_argument("--definition", metavar="NAME", help="only this function or module of the file")
    parser.add_argument("--print-after-all", action="store_true", help="print each pass's result to standard error")
    parser.add_argument("--time", action="store_true", help="print each pass's time to standard error")
    parser.add_argument("--no-verify", action="store_true", help="do not verify after each pass")
    parser.add_argument("--list-passes", action="store_true", help="print the names of the passes and exit")
    parser.add_argument("-o", "--output", type=outputs.PROGRAM, metavar="FILE", help="(default: standard output)")
    printing.add_forms(parser)


def execute(args: argparse.Namespace) -> int:
    if args.list_passes:
        print("\n".join(PASSES.names()))
        return common.PASSED
    if args.file is None:
        raise common.UsageError("name a FILE, or - for standard input")
    if args.output and args.output.resolve() == Path(args.file).resolve():
        raise common.UsageError(f"will not write over `{args.output}`, which is also the input")
    lowering = printing.lowering(args)
    names = [name for each in args.passes for name in (lowering if each == "lowering" else [load_pass(each)])]
    if args.c and args.passes[-1:] != ["lowering"]:
        names += lowering
    texts = []
    for index, case in enumerate(_programs(args.file, args.definition)):
        cursor = Cursor(index, encoding=args.encoding)
        try:
            texts.append(_optimised(case, names, cursor, args))
        except Exception as error:
            return printing.report(case, cursor, error)
    if args.output:
        write_text(args.output, outputs.sealed("\n\n\n".join(texts) + "\n", "//" if args.c else "#"))
    else:
        print("\n\n\n".join(texts))
    return common.PASSED


def _programs(file: str, definition: str | None) -> list[Case]:
    from bufir.script import definitions
    from irtrial.cases.yaml.document import read_text

    if Path(file).suffix in (".yaml", ".yml"):
        raise common.UsageError(f"{file} is a case file; print its programs with `irtrial show --after PASS`")
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if file == "-" else read_text(Path(file))
    try:
        found = definitions(text)
    except IRError:  # parsing will say so again, with the place
        found = []
    if definition and found and definition not in found:
        raise common.UsageError(f"{file} does not define `{definition}`; choose from {', '.join(found)}")
    origin = Origin(Place("<stdin>" if file == "-" else file), {})
    chosen: list[str | None] = [definition] if definition or not found else [*found]
    cases = [Case(name or origin.place.path, text, definition=name, origin=origin) for name in chosen]
    return [each for case in cases for each in _without_relax(case)] or cases


def _without_relax(case: Case) -> list[Case]:
    """A module that has Relax functions cannot be read whole, so each of its kernels is taken by itself."""
    parts = each_entry([case])
    if not (relax := [each.kernel for each in parts if each.is_relax]):
        return [case]
    print(f"note: Relax functions are left out: {', '.join(relax)}", file=sys.stderr)
    return [each for each in parts if not each.is_relax]


def _optimised(case: Case, names: list[str], cursor: Cursor, args: argparse.Namespace) -> str:
    module = case.parse(cursor.encoding)
    for name in names:
        cursor.enter(name)
        (step,) = trace_passes(module, [name], verify_each=not args.no_verify)
        idle, module = step.after is module, step.after
        if args.print_after_all:
            print(f"# after {name}: unchanged" if idle else f"# after {name}\n{module}", file=sys.stderr)
        if args.time:
            print(f"# {step.seconds * 1000:9.2f} ms  {name}{' (unchanged)' * idle}", file=sys.stderr)
    cursor.enter("codegen")
    return printing.printed(module, args)
