"""Run a pass over the suite and over generated programs, in every encoding, and reduce what fails.

It proves each rewrite where it can. It also fails if the pass never changes a program.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from bufir.collector import collector_paused
from irtrial.cli.shared import common, findings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="PASS", help="FILE.py:NAME, which is executed, or the name of a pass")
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="cases to run it over (default: the built-in suite)"
    )
    findings.add_campaign(parser, prove_every=1)
    parser.set_defaults(scheduler=None)  # its workers would not have the pass


def execute(args: argparse.Namespace) -> int:
    began = time.perf_counter()
    with collector_paused():
        from irtrial.cases import load
        from irtrial.cli.shared.loading import load_pass
        from irtrial.fuzz import Plan, Tally, report
        from irtrial.fuzz.faults import SECONDS, without_expectations
        from irtrial.runner import IMPLEMENTATIONS

        name = load_pass(args.name)
        loaded = load(args.paths)
    args.own_passes = [args.name] if args.name != name else []
    plan = Plan(args.seed, common.options_from(args), name, args.prove_every)
    if not IMPLEMENTATIONS[args.impl].uses_passes:
        raise common.UsageError(f"`--impl {args.impl}` runs no passes")
    defined = [case for case in loaded if without_expectations(case).expect.error == case.expect.error]
    written = findings.campaign(plan, args, [replace(without_expectations(case), passes=(name,)) for case in defined])
    generated = Tally() if written.interrupted or written.abandoned else findings.campaign(plan, args)
    total = Tally()
    total.add(written)
    total.add(generated)
    seconds = None if total.interrupted else SECONDS
    saved, was_cut_short = findings.save_faults(total.findings, plan.options, args, seconds=seconds)
    total.interrupted |= was_cut_short
    changed = total.reach.changed[name]
    if args.json:
        parts = {"cases": written.summary(), "generated": generated.summary()}
        findings.write_json(args, plan, total, saved, **{"pass": {"name": name, "changed": changed, **parts}})
    for line in (*report.unsupported_lines(total), *report.proof_lines(total.reach)):
        print(line)
    for tally, noun in ((written, "cases"), (generated, "generated programs")):
        print(f"{report.counts_line(tally, noun)}; `{name}` changed {tally.reach.changed[name]} of those that passed")
    print(f"{findings.files_line(saved)}; {time.perf_counter() - began:.1f} s")
    if total.interrupted:
        raise KeyboardInterrupt
    if not changed and not total.failed:
        print(f"error: `{name}` never changed a program, so nothing is known of it; give it a case that it rewrites")
    return common.PASSED if changed and not (total.failed or total.unsupported) else common.FAILED
