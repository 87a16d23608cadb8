"""An `allow` that excuses nothing would hide the next fault of its kind, so it fails its case [allow]."""

from collections.abc import Sequence
from dataclasses import replace

from irtrial import oracle
from irtrial.runner.judging.reference import Reference
from irtrial.runner.judging.references import references_for
from irtrial.runner.judging.stages import Cursor, Stop
from irtrial.runner.options import Options
from irtrial.runner.result import Failure, Kind


def idle_allowances(references: Sequence[Reference], is_check: bool, options: Options, cursor: Cursor) -> list[Failure]:
    case, module = references[0].case, references[0].module
    idle = list(case.allow)
    cursor.enter("oracle")
    for reference in references:
        steps = options.max_steps or oracle.MAX_STEPS
        broken = oracle.broken_promises(module, reference.binding.arguments, idle, max_steps=steps)
        idle = [code for code in idle if code not in broken]

    def is_broken_at_some_size(code: str) -> bool:
        strict = replace(case, allow=tuple([each for each in case.allow if each != code]))
        try:
            references_for(strict, module, options, cursor)
        except Stop as stop:
            return stop.failure.code == code
        return False

    idle = [code for code in idle if not (is_check and is_broken_at_some_size(code))]
    cursor.enter("expect")
    return [
        cursor.failure(
            Kind.MISSING_ERROR,
            f"the case allows `{code}`, but the program keeps that promise",
            place=case.place_of("allow"),
            hint="remove it from `allow`",
        )
        for code in idle
    ]
