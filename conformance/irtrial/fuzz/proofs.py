"""Holding the solver to the oracle, on generated programs that a changed constant may have made undefined."""

from collections.abc import Iterator
from dataclasses import replace

from bufir import ir
from bufir.analysis.verifying.verifier import verify
from bufir.errors import IRError
from bufir.ir.walk import subexpressions
from bufir.recursion import deep_recursion
from irtrial.cases import Case, CaseError, bind
from irtrial.cases.inputs.binding import given_by
from irtrial.cases.inputs.layouts import layout_variables
from irtrial.check import Trial, try_in_oracle
from irtrial.check.obligations import Obligations
from irtrial.check.subject import stops_at
from irtrial.fuzz.generator import generated
from irtrial.fuzz.generator.state.dice import Dice
from irtrial.symbolic import Given, Model, Solver, Substitution
from irtrial.symbolic.terms import all_of, any_of
from irtrial.symbolic.traversal import is_exact

_STEPS = 2_000_000


class _Nudge(ir.Mutator):
    def __init__(self, constant: ir.IntImm, step: int) -> None:
        super().__init__()
        self.constant, self.step = constant, step

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        if node is self.constant:
            return ir.IntImm(self.constant.value + self.step, dtype=node.dtype)
        return super().visit_expr(node)


@deep_recursion
def mutants(seed: int, index: int, tries: int = 12) -> Iterator[tuple[Case, Trial]]:
    """A generated program, and then those of its mutants that stop, each with the oracle's run of it."""
    module, case = generated(seed, index)
    dice, case = Dice(f"{seed}/{index}/mutants"), replace(case, passes=(), schedule=())
    nodes = subexpressions(module.entry.body)
    constants = [each for each in nodes if isinstance(each, ir.IntImm) and each.dtype.is_integer]
    for number in range(tries if constants else 1):
        entry = module.entry
        if number:
            body = _Nudge(dice.choice(constants), dice.one_of(-1, 1, 1, 2, -3)).visit_seq(entry.body)
            entry = ir.updated(entry, body=body)
        try:
            changed = ir.Module(tuple([entry if each is module.entry else each for each in module.functions]))
            verify(changed)
            mutant = replace(case, program=str(changed))
            parsed = mutant.parse()
            trial = try_in_oracle(parsed, case.allow, _STEPS)(bind(mutant, parsed), None)
        except (IRError, CaseError):
            continue
        if not trial.is_too_long and (trial.error or not number):
            yield mutant, trial._replace(kept=parsed)


@deep_recursion
def disagreement(case: Case, trial: Trial, *, is_given: bool) -> str:
    """What the solver says that the run belies. Unless `is_given`, it is told no data, and if it can be, no sizes."""
    module, given = trial.kept, given_by(case, trial.kept)
    sizes = {var: given.values[var] for var in layout_variables(*module.entry.buffer_params) if var in given.values}
    known = given if is_given else Given(sizes, aliases=given.aliases)
    obligations = Obligations(module, known, case.allow)
    if not (is_given or given.aliases):
        opened = Obligations(module, Given(), case.allow)
        at = {term: sizes[var] for var, term in opened.trace.sizes.items()}
        is_inside = all(term.low <= size <= term.high for term, size in at.items())
        obligations = opened if is_inside and Substitution(at)(all_of(opened.trace.premises)) is True else obligations
    trace, listed = obligations.trace, obligations.listed(has_run=False)
    if trace.gaps:
        return f"it does not follow a `{type(trace.gaps[0][0]).__name__}`: {trace.gaps[0][1]}"
    solver, error = Solver(trace.premises), trial.error
    if error and all(solver.refutes(each.fails) for each in listed if stops_at(error, each)):
        return f"it proves that this cannot happen: {error}"
    for store in trial.stored:
        ways = [each.point.reached for each in trace.accesses if each.point.node is store]
        if (reached := any_of(ways)) is not True and solver.refutes(reached):
            return f"it proves that the store on line {store.span and store.span.line} cannot run"
    for each in listed if is_given and not error and not trial.binding.seeded else ():
        exactly = each.exactly() if each.exactly else []
        is_sure = is_exact(each.fails, *[rule.holds for rule in exactly]) and (exactly or not each.exactly)
        if is_sure and isinstance(solver.solve(each.fails, always=exactly), Model):
            return f"it finds `{each.code}` on line {each.point.node.span and each.point.node.span.line} of a sound run"
    return ""
