"""The inputs on which a case's kernels are held to the oracle: a test's own, or those that a check chooses."""

from dataclasses import replace
from typing import NamedTuple

from bufir import codes
from bufir.errors import IRError
from bufir.ir import Module
from irtrial import cases
from irtrial.cases import Binding, Case, Expect
from irtrial.check import Finding, Shown, Trial
from irtrial.check.kinds import is_check, narrowed, shown_by_test
from irtrial.runner.judging.reference import Reference
from irtrial.runner.judging.stages import Cursor, Stop
from irtrial.runner.options import Options

_BRIEF_STEPS = 24_000_000
"""A check that takes more is proved and sampled. Only if that cannot be done does it get the oracle's full limit."""


class References(NamedTuple):
    each: list[Reference]
    shown: Shown


def references_for(case: Case, module: Module, options: Options, cursor: Cursor) -> References:
    """A check that does not pass stops here. A test's stop is left in its one answer, since it may be expected."""
    cursor.enter("inputs")
    case = narrowed(case, module, options.narrowing)
    is_brief = case.expect == Expect() and not options.max_steps
    try:
        try:
            references, shown = _chosen(case, module, options, cursor, _BRIEF_STEPS if is_brief else None)
        except (Finding, IRError) as stop:
            if not is_brief or (stop.error if isinstance(stop, Finding) else stop).code != codes.LIMIT_EXCEEDED:
                raise
            references, shown = _chosen(case, module, options, cursor, None)
    except Finding as finding:
        raise _stop(finding, case, module, options, cursor) from None
    for reference in references:
        reference.make_strict(options, cursor)
    return References(references, shown)


def _chosen(case: Case, module: Module, options: Options, cursor: Cursor, most_steps: int | None) -> References:
    def run(binding: Binding | None, max_steps: int | None) -> Trial:
        reference = Reference(case, module, options, cursor, binding, max_steps or most_steps)
        return Trial(reference.binding, reference.answer.error, reference.stored, reference, reference.budgets)

    first = run(None, None)
    if is_check(case, module, first.binding):
        from irtrial.check import examine

        trials, shown = examine(case, module, run, first, options.narrowing.assumptions)
        if trials[0].is_too_long:
            cursor.enter("oracle")
            shown = replace(shown, compared=trials[0].kept.take_sample())
        return References([trial.kept for trial in trials], shown)
    if first.error and first.is_too_long and most_steps:
        raise first.error
    if first.error and not first.is_too_long and first.binding.seeded and not case.expect.error:
        from irtrial.check.examination import repaired

        first = repaired(case, module, run, first)
    return References([first.kept], shown_by_test(case, module, first))


def _stop(finding: Finding, case: Case, module: Module, options: Options, cursor: Cursor) -> Stop:
    cursor.enter("oracle")
    failure = replace(cursor.failure_of(finding.error), notes=finding.notes)
    if options.witnesses and finding.inputs is not None:
        description = f"Stops with `{finding.error.code}`: {finding.error.message}"
        program = case.program if case.definition is None and case.entry is None else f"{str(module).rstrip()}\n"
        witness = Case(f"witness/{case.id}", program, description, inputs=finding.inputs, allow=case.allow)
        failure = replace(failure, witness=cases.dumps([witness]))
    return Stop(failure)
