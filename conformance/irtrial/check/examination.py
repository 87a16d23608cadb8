"""A check from start to end, and the lesser questions that a test and a recording ask."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bufir import codes, ir
from bufir.errors import Span
from bufir.ir.walk import variables
from bufir.recursion import deep_recursion
from irtrial.cases import Case
from irtrial.check import blame
from irtrial.check.coverage import Coverage, defined_input
from irtrial.check.faults import doubts_of
from irtrial.check.findings import Finding, not_checked
from irtrial.check.kinds import lines_of
from irtrial.check.shown import Condition, Doubt, Shown, on_lines
from irtrial.check.subject import Subject
from irtrial.check.trials import Runner, Trial, not_among, stores_of
from irtrial.symbolic import Obligation

_LONGEST_STATED = 100


class Examined(NamedTuple):
    trials: list[Trial]
    """Inputs on which the program is defined, which between them run every store that was run."""
    shown: Shown


@deep_recursion
def examine(case: Case, module: ir.Module, run: Runner, first: Trial, assumed: tuple[str, ...] = ()) -> Examined:
    """Raises a `Finding` unless the kernel is safe and every store runs. `first` is the run on the seeded input."""
    subject = Subject(case, module, run, first, assumed)
    doubts = _doubts(subject, doubts_of(subject))
    coverage = Coverage(subject)
    if coverage.is_too_long:
        _require_proof(subject, doubts, coverage)
    tried = list(subject.sampled()) if doubts and not coverage.missing else []
    if coverage.missing:
        lines = on_lines(lines_of(case, coverage.missing))
        notes = [f"the {doubt} was not followed by the solver" for doubt in doubts if subject.trace.gaps][:1]
        message = f"no input was found that runs this store, and it is not proved unreachable ({lines} in all)"
        message = message if len(coverage.missing) > 1 else message.rpartition(" (")[0]
        raise not_checked(message, coverage.missing[0].span, "add a case whose `inputs` reach it", notes)
    extents = variables(*[each for buffer in module.entry.buffer_params for each in buffer.shape])
    fixed = [var for var in extents if var in subject.given.values]
    shown = Shown(
        is_check=True,
        stores=len(coverage.stores),
        unreachable=lines_of(case, coverage.unreachable),
        not_run=lines_of(case, coverage.out_of_reach),
        open_sizes=tuple([var.name for var in subject.trace.sizes]),
        fixed_sizes=tuple([(var.name, subject.given.values[var]) for var in fixed]),
        assumed=subject.assumed,
        inputs=tuple([tuple([(v.name, n) for v, n in subject.sizes_of(t.binding).items()]) for t in coverage.trials]),
        doubts=doubts,
        samples=len(coverage.trials) + sum(each is not None and each.error is None for each in tried) if doubts else 0,
        conditions=_conditions(subject),
    )
    return Examined(coverage.trials, shown)


@deep_recursion
def repaired(case: Case, module: ir.Module, run: Runner, first: Trial) -> Trial:
    """For a test that has stopped. If its seeded values broke a condition on the caller, a run on some that do not."""
    subject = Subject(case, module, run, first)
    try:
        return defined_input(subject)
    except Finding:
        return first


@deep_recursion
def covering_inputs(case: Case, module: ir.Module, run: Runner, first: Trial) -> list[Trial]:
    """Inputs on which the program is defined, which between them run every store that they can be made to."""
    if first.error is None and not not_among(stores_of(module), first.stored):
        return [first]
    return Coverage(Subject(case, module, run, first)).trials


def _require_proof(subject: Subject, doubts: Sequence[Doubt], coverage: Coverage) -> None:
    """With no run to lean on, a doubt is no verdict. Nor does the solver prove that a `while` ends."""
    trial = coverage.trials[0]
    assert trial.error
    endless = [
        Doubt("the end of a `while`", lines_of(subject.case, [x.node])) for x in subject.trace.loops if not x.var
    ]
    unmet = [each for each in subject.conditions if not subject.inputs.surely_meets(trial.binding, each)]
    others = [
        Doubt("that the seeded input is a valid one", lines_of(subject.case, [each.point.node for each in unmet])),
        Doubt("that every store can run", lines_of(subject.case, coverage.missing)),
    ]
    if reasons := [*doubts, *endless, *[each for each in others if each.lines]]:
        notes = [f"and this is not proved: {'; '.join(map(str, dict.fromkeys(reasons)))}"]
        raise Finding(trial.error, notes)


def _doubts(subject: Subject, undecided: Iterable[Obligation]) -> tuple[Doubt, ...]:
    nodes: dict[str, list[ir.Node]] = {}
    for each in undecided:
        nodes.setdefault(f"`{each.code}`", []).append(each.point.node)
    for node, reason in subject.trace.gaps:
        name = f"T.{node.name}" if isinstance(node, ir.Call) else type(node).__name__
        nodes[f"all from a `{name}` on, since {reason}"] = [node]
    return tuple([Doubt(what, tuple(sorted(set(lines_of(subject.case, each))))) for what, each in nodes.items()])


def _conditions(subject: Subject) -> tuple[Condition, ...]:
    groups: dict[tuple[str, str], list[Obligation]] = {}
    stated = set(subject.trace.preconditions)
    for each in subject.conditions:
        text = _stated(subject.case, each.point.node) if each in stated else ""
        groups.setdefault((each.code, text), []).append(each)
    conditions = []
    for (code, text), group in groups.items():
        inputs = dict.fromkeys(each.name for each in blame.inputs_of(group))
        lines = sorted(set(lines_of(subject.case, [each.point.node for each in group])))
        conditions.append(Condition(code, tuple(inputs), tuple(lines), text))
    return tuple(sorted(conditions, key=lambda each: (not each.stated, each.code == codes.INTEGER_OVERFLOW)))


def _stated(case: Case, node: ir.Node) -> str:
    span: Span | None = getattr(node, "condition", node).span or node.span
    if span is None:
        return "what it asserts"
    rows = case.program.encode().splitlines()[span.line - 1 : span.end_line]
    text = b" ".join(rows)[span.column : None if len(rows) > 1 else span.end_column].decode(errors="replace")
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_STATED else text[:_LONGEST_STATED] + "..."
