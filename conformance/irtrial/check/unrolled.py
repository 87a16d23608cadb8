"""Inputs for a goal that depends on what loops carry, such as a sum. At small sizes, every iteration is followed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

from bufir import ir
from irtrial import symbolic
from irtrial.cases import Binding
from irtrial.check.inputs import InputSolver
from irtrial.check.subject import Subject
from irtrial.oracle import Value
from irtrial.symbolic import Model, Solver, Trace
from irtrial.symbolic.search import smallest
from irtrial.symbolic.terms import all_of

_MOST_REPLAYS = 4


def unrolled_inputs(subject: Subject, roughly: Value, exactly: Callable[[Trace], Value]) -> Iterator[Binding]:
    """`roughly` is the goal in the subject's own trace, and `exactly` gives it in one that is unrolled."""
    open_sizes = subject.trace.sizes
    callers = {(each.point.node, each.code) for each in subject.conditions}
    for least in (1, 3) if open_sizes else (1,):
        floor = all_of(term >= min(least, term.high) for term in open_sizes.values())
        model = smallest(subject.solver, list(open_sizes.values()), roughly, floor)
        if not isinstance(model, Model):
            return
        sizes: dict[ir.Var, int] = subject.inputs.sizes(model)
        given = replace(subject.given, values={**subject.given.values, **sizes})
        trace = symbolic.trace(subject.module, given, allow=subject.case.allow, unrolled=True)
        case = replace(subject.case, inputs={**{var.name: n for var, n in sizes.items()}, **subject.case.inputs})
        inputs = InputSolver(case, trace, Solver(trace.premises))
        for each in trace.obligations:
            if (each.point.node, each.code) in callers and each.holds is not False:
                inputs.meet(each)
        solutions = inputs.solutions(exactly(trace))
        yield from islice(chain.from_iterable(map(inputs.bindings, solutions)), _MOST_REPLAYS)
