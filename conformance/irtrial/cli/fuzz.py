"""Generate programs, judge each as `irtrial run` would, and reduce what fails to one case file for each fault."""

import argparse
import time

from bufir.collector import collector_paused
from irtrial.cli.shared import common, findings


def configure(parser: argparse.ArgumentParser) -> None:
    findings.add_campaign(parser, prove_every=200)
    common.add_scheduler(parser)
    parser.set_defaults(own_passes=[])


def execute(args: argparse.Namespace) -> int:
    began = time.perf_counter()
    with collector_paused():
        from irtrial.fuzz import Plan, report
        from irtrial.fuzz.faults import SECONDS

    plan = Plan(args.seed, common.options_from(args), prove_every=args.prove_every)
    tally = findings.campaign(plan, args)
    seconds = None if tally.interrupted else SECONDS
    saved, was_cut_short = findings.save_faults(tally.findings, plan.options, args, seconds=seconds)
    tally.interrupted |= was_cut_short
    if args.json:
        findings.write_json(args, plan, tally, saved)
    print(
        *report.reach_lines(tally.reach), *report.proof_lines(tally.reach), *report.unsupported_lines(tally), sep="\n"
    )
    elapsed = time.perf_counter() - began
    print(f"seed {plan.seed}: {report.counts_line(tally, 'programs')}; {findings.files_line(saved)}; {elapsed:.1f} s")
    if tally.interrupted:
        raise KeyboardInterrupt
    return common.FAILED if tally.failed or tally.unsupported or not tally.programs else common.PASSED
