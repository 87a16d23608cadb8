"""Holds the prover to the oracle on mutants of generated programs, or counts its verdicts on pairs of files.

    python benchmarks/equiv.py mutants [--programs N] [--seed S]
    python benchmarks/equiv.py mutants BEFORE AFTER [--seed S]
    python benchmarks/equiv.py pairs FOLDER

A mutant has one node changed: of a generated program, or of a kernel in AFTER. It exits with 1 if one is proved
although the oracle tells it apart, and lists those that are not `different`. A folder has `NAME.before.py` and
`NAME.after.py`. Time is the processor's.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from bufir import codes, ir
from bufir.analysis.verifying.verifier import verify
from bufir.errors import IRError
from irtrial.cases import Case, CaseError, bind
from irtrial.cases.inputs.samples import Samples
from irtrial.equiv import Options, Verdict, compare
from irtrial.equiv.flows import Flows
from irtrial.equiv.kernels import compare_kernels
from irtrial.equiv.pair import Side
from irtrial.equiv.programs import load_program
from irtrial.equiv.proof.solver import Effort
from irtrial.equiv.proofs import Prover, has_open_sizes
from irtrial.equiv.rounding import Rounding
from irtrial.equiv.trials import Trials
from irtrial.equiv.verdicts import worst
from irtrial.fuzz.generator import generated
from irtrial.runner.judging.compare import exact_difference

MUTANTS_PER_PROGRAM = 4
MUTANTS_PER_KERNEL = 8
SAMPLES = 15
STEPS = 300_000
REORDERED = "dataflow, as real numbers"
OTHER_OPERATOR = {
    ir.Add: ir.Sub,
    ir.Sub: ir.Add,
    ir.Mul: ir.Add,
    ir.Min: ir.Max,
    ir.Max: ir.Min,
    ir.LT: ir.LE,
    ir.LE: ir.LT,
    ir.GT: ir.GE,
    ir.GE: ir.GT,
    ir.EQ: ir.LE,
    ir.FloorDiv: ir.Div,
    ir.FloorMod: ir.Mod,
    ir.Mod: ir.FloorMod,
    ir.And: ir.Or,
    ir.BitOr: ir.BitXor,
}


def changes(node: ir.Node) -> list[Callable[[], ir.Node]]:
    found: list[Callable[[], ir.Node]] = []
    if isinstance(node, ir.Binary):
        found += [lambda: type(node)(node.b, node.a), lambda: node.a if node.a.dtype is node.dtype else node]
        found += [lambda: OTHER_OPERATOR[type(node)](node.a, node.b)] * (type(node) in OTHER_OPERATOR)
        if isinstance(inner := node.a, type(node)) and isinstance(node, ir.Add | ir.Mul | ir.Min | ir.Max):
            found += [lambda: type(node)(inner.a, type(node)(inner.b, node.b))] * 4
    elif isinstance(node, ir.IntImm) and node.dtype.is_integer and node.value < node.dtype.max_int:
        found.append(lambda: ir.updated(node, value=node.value + 1))
    elif isinstance(node, ir.IfThenElse):
        found.append(lambda: ir.Select(node.condition, node.then, node.otherwise))
    elif isinstance(node, ir.Seq) and len(node.stmts) > 1:
        found += [lambda: ir.Seq(node.stmts[:-1]), lambda: ir.Seq((*node.stmts[:-2], *node.stmts[:-3:-1]))]
    elif isinstance(node, ir.If):
        found.append(lambda: node.then)
    return found


class Mutation(ir.Mutator):
    """Changes the node with this number, among those that can be changed. It counts them in `seen`."""

    def __init__(self, number: int, rng: random.Random) -> None:
        super().__init__()
        self.number, self.rng, self.seen = number, rng, 0

    def changed(self, node: ir.Node) -> ir.Node:
        options = changes(node)
        self.seen += bool(options)
        return self.rng.choice(options)() if options and self.seen == self.number else node

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        return self.changed(super().visit_expr(node))  # type: ignore[return-value]

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        return self.changed(super().visit_stmt(node))  # type: ignore[return-value]

    def of(self, module: ir.Module) -> ir.Module:
        return ir.Module(tuple(ir.updated(each, body=self.visit_stmt(each.body)) for each in module.functions))


def is_told_apart(case: Case, before: Side, after: Side, inputs: int, as_reals: bool) -> bool:
    """By the oracle alone, on the case's input and on edge values, or `as_reals` by fingerprints."""
    samples, like = Samples(before.case, before.module, after.module, seed=1), before.module.entry
    reals = Rounding(before.module, after.module, 0, 100 * STEPS)
    allow = set(codes.PROMISES) - {codes.FALSE_ASSUMPTION}
    is_apart = not any(isinstance(each, dict) and "alias" in each for each in case.inputs.values())
    for number in range(inputs):
        binding = bind(case, before.module) if is_apart and not number else samples[number]
        wanted = before.run(binding, like, STEPS, allow)
        if wanted.code in (None, codes.ASSERTION_FAILED):
            got = after.run(binding, like, 10 * STEPS, allow)
            if got.code not in (wanted.code, codes.LIMIT_EXCEEDED):
                return True
            differs = not got.error and exact_difference(got.outputs, wanted.outputs)
            if differs and not (as_reals and reals.equality(binding, like).holds):
                return True
    return False


def proofs_of(case: Case, before: Side, after: Side) -> list[str]:
    """Each method by itself, with no run to stop a wrong one."""
    prover, binding = Prover(before.module, after.module, 0, STEPS, Effort(8_000, 300_000)), bind(case, before.module)
    flows, is_fixed = Flows(Trials(before, after, Options())), not has_open_sizes(before.module.entry)
    found = ["the solver"] * bool(prover.by_solver(binding, {}, lambda model: None))
    found += ["fingerprints"] * bool(is_fixed and prover.by_fingerprints(binding, before.module.entry))
    return found + (["dataflow"] if flows.are_same else [REORDERED] * flows.are_reordered)


def generated_pairs(programs: int, seed: int) -> Iterator[tuple[Case, ir.Module, ir.Module]]:
    for index in range(programs):
        module, case = generated(seed, index)
        yield replace(case, passes=(), schedule=()), module, module


def given_pairs(before: Path, after: Path) -> Iterator[tuple[Case, ir.Module, ir.Module]]:
    for old, new in zip(load_program(before).kernels.values(), load_program(after).kernels.values(), strict=True):
        if isinstance(old, Side) and isinstance(new, Side):
            yield Case(old.module.entry.name, old.case.program), old.module, new.module


def mutants(programs: Iterable[tuple[Case, ir.Module, ir.Module]], each: int, seed: int) -> int:
    counts: Counter[str] = Counter()
    for index, (case, module, rewritten) in enumerate(programs):
        rng = random.Random(f"{seed}/{index}")
        (counter := Mutation(0, rng)).of(rewritten)
        for number in rng.sample(range(1, counter.seen + 1), min(each, counter.seen)):
            try:
                verify(mutant := Mutation(number, rng).of(rewritten))
                before, after = (Side(Case(case.id, case.program), side) for side in (module, mutant))
                proofs = proofs_of(case, before, after)
                is_different = is_told_apart(case, before, after, SAMPLES if proofs else 2, proofs == [REORDERED])
            except (IRError, CaseError):
                continue
            if is_different and not proofs:
                found = compare_kernels(case.id, before, after, Options(inputs=4, max_steps=10 * STEPS))
                counts[f"told apart, and {found.verdict}"] += 1
                if found.verdict is not Verdict.DIFFERENT:
                    print(f"node {number} of", *str(found).splitlines()[:2], flush=True)
            elif is_different:
                print(f"program {index}, node {number}: proved by {' and '.join(proofs)}")
                counts["told apart, and proved"] += 1
            else:
                counts[f"not told apart, and {'proved' if proofs else 'not proved'}"] += 1
                counts.update(f"    by {method}" for method in proofs)
    total = sum(count for label, count in counts.items() if "told" in label)
    print(f"{total} mutants", *[f"{count:6} {label}" for label, count in sorted(counts.items())[::-1]], sep="\n")
    return int(counts["told apart, and proved"] > 0)


def pairs(folder: Path) -> int:
    counts, seconds = Counter[str](), []
    for before in sorted(folder.glob("*.before.py")):
        began, name = time.process_time(), before.name.removesuffix(".before.py")
        try:
            verdict = str(worst(each.verdict for each in compare(before, folder / f"{name}.after.py", workers=1)))
        except CaseError:
            verdict = "not read"
        counts[verdict] += 1
        seconds.append(time.process_time() - began)
        print(f"{seconds[-1]:7.2f} s  {verdict:<9}  {name}", flush=True)
    print(f"{counts.total()} pairs, in a median of {statistics.median(seconds):.2f} s: {dict(counts.most_common())}")
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["mutants", "pairs"])
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.kind == "pairs":
        raise SystemExit(pairs(*args.paths))
    if args.paths:
        raise SystemExit(mutants(given_pairs(*args.paths), MUTANTS_PER_KERNEL, args.seed))
    raise SystemExit(mutants(generated_pairs(args.programs, args.seed), MUTANTS_PER_PROGRAM, args.seed))
