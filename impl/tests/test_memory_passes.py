"""The passes that rest on the dependence analysis, on random programs, against the oracle before and after."""

import random
from collections import Counter

import numpy as np

from bufir.errors import IRError
from bufir.passes import run_passes, trace_passes
from bufir.script import parse
from irtrial.oracle import interpret

PASSES = ["vectorize", "interchange", "hoist-invariants", "forward-stores", "remove-dead-stores", "reuse-storage"]
PRELUDE = """\
@I.ir_module
class M:
    @T.prim_func(private=True)
    def bump(X: T.Buffer((2,), "int32")):
        X[0] = X[1] + 1

    @T.prim_func
    def main(A: T.Buffer((8, 8), "int32"), B: T.Buffer((8, 8), "int32"), C: T.Buffer((64,), "int32"), n: T.int32):
        T.func_attr({{"tirx.noalias": {noalias}}})
        V = T.decl_buffer((60,), "int32", data=A.data, elem_offset=3)
        H = T.decl_buffer((128,), "int16", data=C.data)
"""


class Writer:
    """Writes small programs. Many are undefined on some input, which no pass may make worse."""

    def __init__(self, rng):
        self.rng, self.serial = rng, 0

    def name(self, prefix):
        self.serial += 1
        return f"{prefix}{self.serial}"

    def index(self, counters):
        a, b, k = *(self.rng.choice(counters[-3:] or "01") for _ in "ab"), self.rng.randrange(3)
        return self.rng.choice([a, a, a, a, f"{a} + {k}", f"{a} + {b}", f"{a} * 2", f"3 - {a}", f"{a} // 2", k, "n"])

    def element(self, counters, buffers):
        buffer = self.rng.choice(buffers)
        if buffer in ("A", "B"):
            return f"{buffer}[{self.index(counters)}, {self.index(counters)}]"
        index = self.index(counters) if self.rng.random() < 0.9 else f"B[0, {self.index(counters)}] % 4"
        return f"{buffer}[{index}]"

    def value(self, scope, depth=2):
        counters, buffers, lets, recent = scope
        if depth == 0 or self.rng.random() < 0.3:
            element = self.rng.choice([*recent[-2:], self.element(counters, buffers)])
            load = f'T.Cast("int32", {element})' if element.startswith("H") else element
            return self.rng.choice([load, load, load, "n", self.rng.choice([*counters, *lets, "n"])])
        a, b = self.value(scope, depth - 1), self.value(scope, depth - 1)
        forms = [f"{a} + {b}", f"{a} - {b}", f"{a} % 7 * 3", f"T.max({a}, {b})"]
        return f"({self.rng.choice([*forms, *forms, f'T.if_then_else({b} != 0, {a} // {b}, 1)', f'{a} // n'])})"

    def condition(self, scope):
        return self.rng.choice([f"{self.value(scope, 1)} > 0", f"{self.index(scope[0])} < n", "n != 0"])

    def store(self, scope):
        element = self.rng.choice([*scope[3][-1:], *(self.element(*scope[:2]) for _ in "ab")])
        value = self.value(scope)
        scope[3].append(element)
        return f'{element} = T.Cast("int16", {value})' if element.startswith("H") else f"{element} = {value}"

    def body(self, outer, depth):
        scope = tuple(list(each) for each in outer)
        lines = [line for _ in range(self.rng.choice([1, 1, 2, 3])) for line in self.statement(scope, depth)]
        return [f"    {line}" for line in lines]

    def statement(self, scope, depth):
        rng, (counters, buffers, lets, recent) = self.rng, scope
        kinds = {"store": 8, "let": 1, "alloc": 3, "other": 1}
        kinds |= {"loop": 5, "lanes": 3, "nest": 3, "if": 2, "block": 2} if depth else {}
        match rng.choices(list(kinds), list(kinds.values()))[0]:
            case "let":
                value = self.value(scope)
                lets.append(self.name("x"))
                return [f"{lets[-1]}: T.let = {value}"]
            case "alloc":
                name, i, size = self.name("P"), self.name("i"), rng.choice([8, 8, 9])
                buffers += [name, name]
                return [
                    f'{name} = T.alloc_buffer(({size},), "int32")',
                    f"for {i} in range(8):",
                    f"    {name}[{i}] = {i}",
                ]
            case "loop":
                i, loop = self.name("i"), rng.choice(["range(4)", "range(n)", "range(1, 3)", *["T.vectorized(4)"] * 2])
                return [f"for {i} in {loop}:", *self.body(([*counters, i], *scope[1:]), depth - 1)]
            case "lanes":
                i, near = self.name("i"), lambda: rng.choice(["", "", "", " + 1"])
                inner = ([i], ["V", buffers[-1]], lets, [f"C[{i}{near()}]", f"B[1, {i}{near()}]"])
                stores = [f"{rng.choice(inner[3])[:-1]}{near()}] = {self.value(inner)}" for _ in "ab"]
                branches = [f"if {self.condition(inner)}:", f"    {stores[0]}", "else:", f"    {stores[1]}"]
                body = rng.choice([stores, branches, branches[:2], [f"for {i}k in range(2):", f"    {stores[0]}"]])
                return [f"for {i} in T.vectorized(4):", *[f"    {line}" for line in body]]
            case "nest":
                j, k, near = self.name("j"), self.name("k"), lambda: rng.choice(["", "", " + 1"])
                target = rng.choice([f"C[{j}]", f"B[{k}{near()}, {j}{near()}]"])
                inner = ([*counters, j, k], buffers, lets, [target, f"{rng.choice('AAB')}[{k}{near()}, {j}{near()}]"])
                init = [f"    if {k} == {rng.choice('001')}:", f"        {target} = {self.value(inner, 1)}"]
                update = f"    {target} = {inner[3][1]} + {self.value(inner, 1)}"
                return [f"for {j}, {k} in T.grid(4, {rng.choice('23n')}):", *init * rng.randrange(2), update]
            case "if":
                otherwise = ["else:", *self.body(scope, depth - 1)] if rng.random() < 0.4 else []
                return [f"if {self.condition(scope)}:", *self.body(scope, depth - 1), *otherwise]
            case "block":
                v, kind = self.name("v"), rng.choice(["spatial", "reduce"])
                inner = ([*counters, v], buffers, lets, list(recent))
                header = [f"{v} = T.axis.{kind}(8, {rng.choice(counters or '01')})"]
                header += [f"T.where({self.condition(scope)})"] * (rng.random() < 0.3)
                header += ["with T.init():", f"    {self.store(inner)}"] * (kind == "reduce")
                return [f'with T.sblock("{v}"):', *[f"    {line}" for line in header], f"    {self.store(inner)}"]
            case "other":
                jump = rng.choice(["break", "continue"]) if counters and counters[-1][0] == "i" else "return"
                ramp = f"T.Ramp({self.index(counters)}, {rng.choice('112')}, 2)"
                return rng.choice(
                    [
                        [f"if {self.condition(scope)}:", f"    {jump}"],
                        [f'assert {self.value(scope, 1)} != 1, "one"'],
                        [f"M.bump({rng.choice(buffers)}.data)"],
                        [f"C[{ramp}] = V[{ramp}] + C[T.Ramp(0, 1, 2)]"],
                    ]
                )
        return [self.store(scope)]

    def program(self, noalias):
        lines = [line for _ in range(self.rng.randrange(1, 4)) for line in self.body(([], list("AABBCCVH"), [], []), 2)]
        return PRELUDE.format(noalias=noalias) + "".join(f"    {line}\n" for line in lines)


def outcome(module, memory, overlap, n):
    memory = memory.copy()
    try:
        interpret(module, [memory[:64].reshape(8, 8), memory[64 - overlap :][:64].reshape(8, 8), memory[128:], n])
    except IRError as error:
        return error.code
    return memory.tolist()


def check(seed, names=PASSES):
    """Returns the passes that changed a program that is defined on some input."""
    rng = random.Random(seed)
    overlap = rng.choice([0, 0, 0, 63, 56])
    module = parse(Writer(rng).program(noalias=not overlap), rng.choice(["explicit", "unified"]))
    memory = np.random.default_rng(seed).integers(-3, 4, 192, dtype=np.int32)
    outcomes = {n: outcome(module, memory, overlap, n) for n in (0, 3)}
    defined = {n: each for n, each in outcomes.items() if isinstance(each, list) or each == "assertion-failed"}
    fired = []
    for step in trace_passes(module, rng.sample(names, len(names)) if defined else [], verify_each=True):
        if step.after is not step.before:
            fired.append(step.name)
            for n, expected in defined.items():
                found = outcome(step.after, memory, overlap, n)
                assert found == expected, f"{step.name}, seed {seed}, n = {n}:\n{step.before}\n{step.after}"
    return fired


def test_any_order_keeps_the_meaning_and_every_pass_fires():
    fired = Counter(name for seed in range(200) for name in check(seed))
    assert all(fired[name] >= 3 for name in PASSES), fired


def test_stores_too_many_to_test_in_pairs_are_not_taken_for_one_scatter():
    stores = "".join(f"        A[i + {k}] = {k}\n" for k in range(30))
    module = parse(f'@T.prim_func\ndef main(A: T.Buffer((40,), "int32")):\n    for i in T.vectorized(4):\n{stores}')
    assert run_passes(module, ["vectorize"]) is module
