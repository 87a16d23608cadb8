"""The integer passes in random orders on small random programs, judged by the oracle before and after."""

import random

import numpy as np
import pytest

from bufir.analysis.size import depth, size
from bufir.analysis.verifying.verifier import verify
from bufir.codes import PROMISES
from bufir.errors import IRError
from bufir.limits import MAX_DEPTH
from bufir.passes import PASSES, run_passes
from bufir.script import parse
from irtrial.oracle import interpret

INTEGER_PASSES = ["simplify", "unroll", "remove-no-op", "inline-lets", "cse", "partition-loops", "compact-buffers"]
SIGNATURE = 'def main(A: T.Buffer((16,), "int32"), B: T.Buffer((16,), "int32"), n: T.int32):'


def program(lines):
    return "\n".join(["@T.prim_func", SIGNATURE, *indented(lines)])


def indented(lines):
    return ["    " + line for line in lines]


class Writer:
    """Writes programs that tempt each pass. Some read a temporary too early, and the oracle weeds those out."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.serial = 0
        self.seen = []

    def name(self):
        self.serial += 1
        return f"v{self.serial}"

    def affine(self, names):
        terms = [
            f"{name} * {self.pick([1, 1, 2, 3, 4, -1])}" for name in self.random.sample(names[-3:], min(2, len(names)))
        ]
        return f"({' + '.join(terms[: self.pick([1, 2, 2])])} + {self.pick([0, 0, 1, 2, -1])})"

    def value(self, names, levels=2):
        again = [text for text, needs in self.seen if needs <= set(names)]
        if again and self.random.random() < 0.25:
            return self.pick(again)
        match self.random.randrange(7 if levels else 3):
            case 0 | 1:
                text = self.affine(names)
            case 2:
                text = f"{self.pick('AB')}[{self.affine(names)} % 16]"
            case 3:
                text = f"({self.value(names, levels - 1)} {self.pick(['//', '%'])} {self.pick([2, 3, 4, 8, -2])})"
            case 4:
                arms = f"{self.value(names, levels - 1)}, {self.value(names, levels - 1)}"
                text = f"T.{self.pick(['if_then_else', 'Select'])}({self.condition(names)}, {arms})"
            case 5:
                divisor = self.pick(names)
                text = f"T.if_then_else({divisor} != 0, 12 // {divisor}, 0)"
            case _:
                operator = self.pick(["Add", "Sub", "min", "max"])
                text = f"T.{operator}({self.value(names, levels - 1)}, {self.value(names, 0)})"
        self.seen.append((text, set(names)))
        return text

    def condition(self, names):
        left = self.pick([self.affine(names)] * 3 + [f"{self.affine(names)} // 2", self.value(names, 0)])
        right = self.pick([str(self.random.randrange(8))] * 2 + [self.pick(names)])
        text = f"{left} {self.pick(['<', '<', '<=', '>', '>=', '==', '!='])} {right}"
        return f"({text} {self.pick(['and', 'or'])} {self.condition(names)})" if self.random.random() < 0.3 else text

    def body(self, names, levels, in_loop=False):
        lines, names = [], list(names)
        for _ in range(self.random.randint(1, 3)):
            var = self.name()
            match self.random.randrange(10 if levels else 4):
                case 0 | 1:
                    lines.append(f"{self.pick('ABB')}[{self.affine(names)} % 16] = {self.value(names)} % 100")
                case 2:
                    lines.append(f"{var}: T.let[T.int32] = {self.value(names, 1)}")
                    names.append(var)
                case 3:
                    lines += [
                        f"if {self.condition(names)}:",
                        f"    {self.pick(['break', 'continue']) if in_loop else 'pass'}",
                    ]
                case 4 | 5 | 6:
                    start, stop = (
                        self.pick(["0", "0", "1", f"{self.pick(names)} % 3"]),
                        self.pick([*"1346n", names[-1] + " % 5"]),
                    )
                    kind = self.pick(["range", "T.unroll", "T.unroll", "T.parallel", "T.vectorized", "T.vectorized"])
                    lines.append(f"for {var} in {kind}({start}, {stop}):")
                    lines += indented(self.body([*names, var], levels - 1, True))
                case 7:
                    lines += [f"if {self.condition(names)}:", *indented(self.body(names, levels - 1, in_loop))]
                    lines += ["else:", *indented(self.body(names, levels - 1, in_loop))]
                case 8:
                    header = [f"{var} = T.axis.spatial(4, {self.affine(names)})", f"T.where({self.condition(names)})"]
                    lines += ['with T.sblock("b"):', *indented(header + self.body([*names, var], levels - 1))]
                case _:
                    lines += self.staged(names)
        return lines

    def staged(self, names):
        """Tiles of a temporary that are written and then read, perhaps from an earlier iteration."""
        temp, outer, fill, use = (self.name() for _ in range(4))
        step, extent = self.pick([0, 1, 2, 2, 3]), self.pick([6, 8, 40])
        written = f"{outer} * {step} + {fill} * {self.pick([1, 1, 1, 2, 0])}"
        read = f"{outer} * {step} + {use} + {self.pick([0, 0, 0, 1, -1, -2])}"
        guard = self.pick(
            ["", "", "", f" and {self.condition([*names, outer, fill])}", f" and {outer} != 1", f" and {fill} == 0"]
        )
        tile = [
            f"for {fill} in range({self.pick([1, 2, 3, 3, 4])}):",
            f"    if {self.pick([f'{outer} < 0'] * 3 + [f'{outer} + {fill} == 3'])}:",
            f"        {self.pick(['pass', 'pass', 'break', 'continue'])}",
            f"    if {written} < {extent}{guard}:",
            f"        {temp}[{written}] = {self.value([*names, outer, fill], 1)}",
            f"for {use} in range({self.pick([1, 2, 2, 3])}):",
            f"    if 0 <= {read} and {read} < {extent}:",
            f"        B[{outer} * 3 + {use}] = {temp}[{read}] % 100",
        ]
        return [f'{temp} = T.alloc_buffer(({extent},), "int32")', f"for {outer} in range(4):", *indented(tile)]


def outputs(module, n, overlap):
    a = np.arange(16, dtype=np.int32) * 7 % 11 - 3
    b = a if overlap else np.zeros(16, np.int32)
    interpret(module, [a, b, n], allow=PROMISES)  # the writer marks loops and blocks at random
    return a.tolist(), b.tolist()


def check_program(seed):
    """Returns the passes that changed something."""
    writer = Writer(seed)
    lines = writer.staged(["n"]) if seed % 4 == 0 else writer.body(["n"], 3)
    module = parse(program(lines), writer.pick(["explicit", "unified"]))
    arguments = writer.pick([-1, 0, 2, 5]), writer.pick([False, True])
    try:
        expected = outputs(module, *arguments)
    except IRError:
        return set()
    fired = set()
    for name in writer.random.sample([*INTEGER_PASSES, "lower-blocks", "flatten", "vectorize"], 8):
        before, module = module, PASSES[name](module)
        if module is not before:
            fired.add(name)
            verify(module)
            assert outputs(module, *arguments) == expected, f"seed {seed}, {name}:\n{before}\n{module}"
    return fired


def test_any_order_keeps_the_meaning_and_every_pass_takes_part():
    fired = [name for seed in range(150) for name in check_program(seed)]
    assert all(fired.count(name) >= 10 for name in INTEGER_PASSES)


def chain_of_lets(count, link):
    lets = [f"x{k + 1}: T.let[T.int32] = {link.format(f'x{k}')}" for k in range(count)]
    return program(["x0: T.let[T.int32] = n", *lets, f"B[0] = x{count}"])


def nest_of_loops(count, header, test):
    lines = ["B[0] = B[0] + 1"]
    for level in range(count):
        lines = [f"for i{level} in {header}:", *indented([f"if {test.format(f'i{level}')}:", "    B[1] = 0", *lines])]
    return program(lines)


@pytest.mark.parametrize(
    ("name", "text", "most"),
    [
        ("inline-lets", chain_of_lets(40, "T.min({0}, {0} + 1)"), 64 * 40),
        ("inline-lets", chain_of_lets(1500, "{0} + 1"), 64 * 1500),
        ("unroll", nest_of_loops(12, "T.unroll(4)", "{} < n"), 8192),
        ("partition-loops", nest_of_loops(12, "range(100)", "{} < 50"), 13 * 12 * 12),
    ],
    ids=["doubling-lets", "long-chain", "unrolled-nest", "partitioned-nest"],
)
def test_growth_is_bounded(name, text, most):
    before = parse(text)
    after = run_passes(before, [name], verify_each=True)
    assert after is not before
    assert size(after.entry.body) <= most
    assert depth(after.entry.body) <= MAX_DEPTH


@pytest.mark.parametrize("name", INTEGER_PASSES)
def test_a_function_at_the_depth_limit_stays_within_it(name):
    total = " + ".join(["x", *["A[i]"] * (MAX_DEPTH - 10)])
    lines = [
        "for i in T.unroll(2):",
        f"    x: T.let[T.int32] = {'(' * 20}n{' * n + 1)' * 15}{')' * 5}",
        f"    B[i] = {total}",
    ]
    after = run_passes(parse(program(lines)), [name], verify_each=True)
    assert depth(after.entry.body) <= MAX_DEPTH
    assert parse(str(after)) == after
