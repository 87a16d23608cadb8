"""Run two TVMScript files on many inputs in the oracle, and show an input on which they differ.

Exit status: 0, no difference was found; 1, they differ or no input could be compared; 2, a file is malformed.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from bufir.collector import collector_paused
from irtrial.cli import common, outputs
from irtrial.cli.progress import progress

if TYPE_CHECKING:
    from irtrial.cases import Binding, Case
    from irtrial.equiv.pair import Outcome, Pair, Side

_MOST_LINES_AN_INPUT = 12


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("before", metavar="BEFORE", help="a TVMScript file: the reference")
    add("after", metavar="AFTER", help="a TVMScript file: has to agree wherever BEFORE is defined")
    add("--inputs", type=common.positive_int, default=500, metavar="N", help="how many to try (default: 500)")
    add("--seconds", type=common.seconds, default=10.0, help="start no more inputs after this long (default: 10)")
    add("--seed", type=_seed, default=0, metavar="S", help="another seed tries other inputs (default: 0)")
    add("--rtol", type=_tolerance, default=0.0, metavar="X", help="relative error to allow (default: exact)")
    add("--atol", type=_tolerance, default=0.0, metavar="X", help="absolute error to allow (default: exact)")
    add("--overlap", action="store_true", help="also pass one buffer for two parameters")
    add("--max-steps", type=common.positive_int, metavar="N", help="the oracle's step limit for one run")
    add("--out", type=outputs.NEW_FILE, metavar="FILE", help="save a difference as a new case file")
    common.add_jobs(parser)


def _seed(text: str) -> int:
    return 0 if text == "0" else common.positive_int(text)


def _tolerance(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"`{text}` is not a finite number of 0 or more")
    return float(text)


def execute(args: argparse.Namespace) -> int:
    with collector_paused():
        from irtrial import oracle
        from irtrial.cases import Tolerance, dumps
        from irtrial.equiv.pair import Pair
        from irtrial.files import write_text

    if args.rtol >= 1:
        raise common.UsageError("an `--rtol` of 1 or more lets zero pass for any value; 1e-6 is usual for float32")
    before, after = _sides(args.before), _sides(args.after)
    if len(before) == len(after) == 1:
        after = dict(zip(before, after.values(), strict=True))
    tolerance = Tolerance(args.rtol, args.atol) if args.rtol or args.atol else None
    same, saved = True, list["Case"]()
    for name, side in before.items():
        if name in after:
            pair = Pair(side, after[name], tolerance, args.max_steps or oracle.MAX_STEPS)
            same &= _compare(name, pair, args, saved)
        else:
            same = False
            print(f"{name}: different: AFTER has only {', '.join(after)}")
    for name in [name for name in after if name not in before]:
        print(f"{name}: only in AFTER, so not compared")
    if args.out and saved:
        write_text(args.out, dumps(saved))
        print(f"wrote {args.out}")
    return common.PASSED if same else common.FAILED


def _sides(path: str) -> dict[str, Side]:
    """Every function that a caller could run, by name."""
    from irtrial.cases.entries import uncalled, with_entry
    from irtrial.cases.sources import load_kernels, parse_or_refuse
    from irtrial.equiv.pair import Side

    cases = load_kernels(path)
    sides = {}
    for case in cases:
        module = parse_or_refuse(case)
        roots = uncalled(module)
        for function in [each for each in module.functions if not each.private or each.name in roots]:
            qualified = len(cases) > 1 and case.definition != function.name
            alone = with_entry(module, function.name)
            sides[f"{case.definition}.{function.name}" if qualified else function.name] = Side(case, alone)
    return sides


def _compare(name: str, pair: Pair, args: argparse.Namespace, saved: list[Case]) -> bool:
    from irtrial.cases.inputs.samples import Samples
    from irtrial.equiv.pair import Verdict, signature_difference
    from irtrial.equiv.search import search
    from irtrial.runner.reports.render import printable

    if mismatch := signature_difference(pair.before.module.entry, pair.after.module.entry):
        print(f"{name}: different: {mismatch}")
        return False
    inputs = Samples(pair.before.case, pair.before.module, pair.after.module, seed=args.seed, overlap=args.overlap)
    with progress(args.inputs, "input") as advance:
        found = search(pair, inputs, args.inputs, args.seconds, args.jobs, advance)
    if found.finding:
        number, outcome = found.finding
        word = "different" if outcome.verdict is Verdict.DIFFER else "undecided"
        print(printable(f"{name}: {word}: {outcome.message}"), *_input_lines(inputs[number]), sep="\n")
        saved.append(_as_case(name, pair, inputs[number], outcome))
        return False
    tally = ", ".join(f"{found.counts[verdict]} {verdict}" for verdict in Verdict if found.counts[verdict])
    tried = found.counts.total()
    if found.ordinary_too_long or not found.counts[Verdict.AGREE]:
        print(f"{name}: undecided: no {'ordinary ' * found.ordinary_too_long}input could be compared ({tally})")
        print(printable(next((each.message for _, each in sorted(found.first.values()) if each.message), "")))
        if found.counts[Verdict.TOO_LONG]:
            print("use smaller shapes, or raise --max-steps")
        return False
    print(f"{name}: no difference found on {tried} inputs ({tally})")
    if tried < args.inputs:
        print(f"stopped after {args.seconds:g} s; raise --seconds to try more")
    return True


def _input_lines(binding: Binding) -> Iterator[str]:
    from irtrial.cases.yaml.writer import mapping_lines

    yield "inputs:"
    for name, value in binding.inputs().items():
        lines = mapping_lines({name: value}, 2)
        yield from (line for _, line in zip(range(_MOST_LINES_AN_INPUT), lines, strict=False))
        if next(lines, None):
            yield "    # ... and more, which --out FILE saves"


def _as_case(name: str, pair: Pair, binding: Binding, outcome: Outcome) -> Case:
    """AFTER as a case that expects what BEFORE does."""
    from irtrial.cases import Case, Expect
    from irtrial.equiv.pair import ASSERTION_FAILED, renamed

    entry = pair.after.module.entry
    expect = Expect(error=ASSERTION_FAILED)
    if outcome.outputs is not None:
        expect = Expect(renamed(outcome.outputs, pair.before.module.entry, entry), pair.tolerance)
    case = Case(f"equiv/{name}", f"{str(pair.after.module).rstrip()}\n", expect=expect)
    return replace(case, inputs=renamed(binding.inputs(), pair.before.module.entry, entry))
