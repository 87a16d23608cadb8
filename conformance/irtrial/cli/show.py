"""Print a case's program as it is parsed or after any pass, as TVMScript, as a tree of nodes, or as C."""

import argparse

from bufir.ir import Module
from bufir.passes import run_passes
from irtrial.cases import Case
from irtrial.cli.shared import common, printing
from irtrial.cli.shared.loading import load_pass
from irtrial.cli.shared.selection import selected_cases
from irtrial.runner.judging.preparation import prepare
from irtrial.runner.judging.stages import Cursor
from irtrial.runner.reports.render import printable

_MOMENTS = ("parse", "schedule", "passes", "lowering")


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_selection(parser)
    parser.add_argument(
        "--after",
        metavar="PASS",
        help="a pass, or one of parse (the default), schedule, passes and lowering. A pass that neither the case nor "
        "the lowering runs is run after the case's own",
    )
    printing.add_forms(parser)


def execute(args: argparse.Namespace) -> int:
    if args.c and args.after:
        raise common.UsageError("--c prints the end of the lowering, so it does not go with --after")
    lowering = printing.lowering(args)
    after = args.after or ("lowering" if args.c else "parse")
    if after not in _MOMENTS:
        after = load_pass(after)
    cases = selected_cases(args)
    status = common.PASSED
    for index, case in enumerate(cases):
        cursor = Cursor(index, encoding=args.encoding)
        try:
            text = printing.printed(_program_after(after, case, lowering, cursor), args)
        except Exception as error:
            status = max(status, printing.report(case, cursor, error))
            continue
        heading = f"{'//' if args.c else '#'} case {printable(repr(case.id))}"
        print(f"{heading}\n{text}\n" if len(cases) > 1 else text)
    return status


def _program_after(after: str, case: Case, lowering: tuple[str, ...], cursor: Cursor) -> Module:
    if after == "parse":
        return case.parse(cursor.encoding)
    whole = (*case.passes, *lowering)
    names = {"schedule": (), "passes": case.passes, "lowering": whole}.get(after)
    if names is None:
        names = whole[: whole.index(after) + 1] if after in whole else (*case.passes, after)
    module = prepare(case, cursor, passes=False).scheduled
    for name in names:
        cursor.enter(name)
        module = run_passes(module, [name], verify_each=True)
    cursor.enter("codegen")
    return module
