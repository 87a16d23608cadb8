"""How the fuzzer makes a GPU kernel. It is free of races by construction, and TVM can compile it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irtrial.fuzz.generator.state.dice import Dice

Lines = Iterator[str]
_BARRIER = 'T.tvm_storage_sync("shared")'
_PRIME = 1009
"""Every value is kept below it, so nothing overflows."""


def kernel(dice: Dice, *, may_launch: bool = False) -> tuple[str, dict[str, list[int]]]:
    """Its text, and its inputs."""
    maker = _Tiled(dice) if dice.chance(0.25) else _Steps(dice)
    is_launched = may_launch and isinstance(maker, _Steps) and not maker.may_leave_barriers and dice.chance(0.5)
    text = "\n".join(maker.launched() if is_launched and isinstance(maker, _Steps) else maker.lines()) + "\n"
    return text, {name: [dice.randint(0, 99) for _ in range(size)] for name, size in maker.sizes.items()}


def _under(header: str, lines: Lines | list[str]) -> Lines:
    yield header
    yield from [f"    {line}" for line in lines]


def _function(sizes: dict[str, int], body: list[str]) -> Lines:
    parameters = ", ".join([f'{name}: T.Buffer(({size},), "int32")' for name, size in sizes.items()])
    yield "@T.prim_func(s_tir=True)"
    yield from _under(f"def main({parameters}):", body)


def _bound(name: str, extent: int, tag: str, lines: Lines | list[str]) -> Lines:
    return _under(f'for {name} in T.thread_binding({extent}, thread="{tag}"):', lines)


class _Steps:
    """Each thread keeps a number, and mixes into it what the others hold."""

    def __init__(self, dice: Dice) -> None:
        self.dice, self.serials = dice, count()
        self.blocks, self.rows = dice.randint(1, 3), dice.choice([1, 1, 2, 3])
        self.width = dice.choice([2, 3, 4, 8, 8, 32, 40])
        self.threads = self.rows * self.width
        self.is_virtual = dice.chance(0.25)
        self.sizes = {"A": self.blocks * self.threads + 3, "Out": self.blocks * self.threads * (1 + self.is_virtual)}
        self.may_leave_barriers = dice.chance(0.6)
        self.thread = f"ty * {self.width} + tx" if self.rows > 1 else "tx"

    def lines(self) -> Lines:
        shared = [f'{name} = T.alloc_buffer(({self.threads},), "int32", scope="shared")' for name in ("S", "U")]
        local = ['own = T.alloc_buffer((1,), "int32", scope="local")']
        place = f"bx * {self.threads} + {self.thread}"
        body = [f"own[0] = A[{place}]", *self.steps(self.dice.randint(2, 5), 2)]
        body += self.virtual(f"Out[({place}) * 2 + v] = own[0]") if self.is_virtual else [f"Out[{place}] = own[0]"]
        indices = [("ty", self.rows, "threadIdx.y"), ("tx", self.width, "threadIdx.x")][self.rows == 1 :]
        is_above = self.dice.chance(0.5)
        above, body = (shared + local, body) if is_above else ([], shared + local + body)
        if self.dice.chance(0.5):
            for each in reversed(indices):
                body = [*_bound(*each, body)]
            return _function(self.sizes, [*_bound("bx", self.blocks, "blockIdx.x", above + body)])
        launches = [f'{name} = T.launch_thread("{tag}", {extent})' for name, extent, tag in indices]
        return _function(self.sizes, [f'bx = T.launch_thread("blockIdx.x", {self.blocks})', *above, *launches, *body])

    def launched(self) -> Lines:
        """As a device kernel, to which TVM adds no barrier, and its host."""
        decorator, signature, *body = self.lines()
        device = [decorator, signature.replace("main", "kernel"), '    T.func_attr({"calling_conv": 2})', *body]
        grid = f'{self.blocks}, {self.rows}, {self.width}, launch_params=["blockIdx.x", "threadIdx.y", "threadIdx.x"]'
        host = _function(self.sizes, [f'T.call_ffi_kernel("kernel", A.data, Out.data, {grid})'])
        yield "@I.ir_module"
        yield from _under("class Module:", [*device, *host])

    def steps(self, how_many: int, depth: int) -> Lines:
        simple: list[Callable[[], Lines]] = [self.exchange, self.exchange, self.alone, self.tree, self.all_reduce]
        simple += [
            self.broadcast,
            *[self.virtual] * self.is_virtual * 3,
            *[self.shuffle] * (self.threads % 32 == 0) * 3,
        ]
        for _ in range(how_many):
            yield from self.together(depth - 1) if depth and self.dice.chance(0.3) else self.dice.choice(simple)()

    def name(self, stem: str) -> str:
        return f"{stem}{next(self.serials)}"

    def mix(self, value: str) -> str:
        return f"own[0] = (own[0] * {self.dice.randint(2, 5)} + {value}) % {_PRIME}"

    def barrier(self) -> list[str]:
        return [] if self.may_leave_barriers and self.dice.chance(0.7) else [_BARRIER]

    def permuted(self) -> str:
        factor = self.dice.choice([each for each in (1, 1, 3, 5, 7) if math.gcd(each, self.threads) == 1])
        turned = f"(({self.thread}) * {factor} + {self.dice.randint(1, 5)}) % {self.threads}"
        return self.dice.choice([self.thread, turned, turned, f"{self.threads - 1} - ({self.thread})"])

    def exchange(self) -> Lines:
        buffer = self.dice.choice("SU")
        yield from (f"{buffer}[{self.permuted()}] = own[0]", *self.barrier())
        yield from (self.mix(f"{buffer}[{self.permuted()}]"), *self.barrier())

    def broadcast(self) -> Lines:
        buffer, first = self.dice.choice("SU"), self.dice.randint(0, self.threads - 1)
        yield from _under(f"if {self.thread} == {first}:", [f"{buffer}[1] = own[0]"])
        yield from (*self.barrier(), self.mix(f"{buffer}[1]"), *self.barrier())

    def tree(self) -> Lines:
        step, levels, at = self.name("step"), self.threads.bit_length() - 1, self.thread
        half = f"({1 << levels - 1} >> {step})"
        join = _under(f"if {at} < {half}:", [f"S[{at}] = (S[{at}] + S[{at} + {half}]) % {_PRIME}"])
        yield from (f"S[{at}] = own[0]", _BARRIER, *_under(f"for {step} in range({levels}):", [*join, _BARRIER]))
        yield from (self.mix("S[0]"), *self.barrier())

    def alone(self) -> Lines:
        counter = self.name("k")
        if self.dice.chance(0.5):
            return _under(f"for {counter} in range(tx % 3):", [self.mix(f"A[{self.thread} + {counter}]")])
        return _under(f"if (own[0] + tx) % {self.dice.randint(2, 3)} == 0:", [self.mix("bx")])

    def all_reduce(self) -> Lines:
        total = self.name("total")
        across = self.dice.choice(["tx", "tx, ty"]) if self.rows > 1 else "tx"
        combiner, identity = self.dice.choice([("x + y", 0), ("T.max(x, y)", -(2**31))])
        yield f'{total} = T.alloc_buffer((1,), "int32", scope="local")'
        scope = f'with T.attr(T.comm_reducer(lambda x, y: {combiner}, [T.int32({identity})]), "reduce_scope", 0):'
        yield from _under(scope, [f"T.tvm_thread_allreduce(T.uint32(1), own[0], T.bool(True), {total}[0], {across})"])
        yield self.mix(f"{total}[0]")

    def shuffle(self) -> Lines:
        mode, width = self.dice.choice(["", "_up", "_down", "_xor"]), self.dice.choice([4, 16, 32])
        call = f"T.tvm_warp_shuffle{mode}(T.tvm_warp_activemask(), own[0], {self.dice.randint(0, 9)}, {width}, 32)"
        if self.dice.chance(0.3):
            return _under(f"if ({self.thread}) // 32 == 0:", [self.mix(call)])
        return iter([self.mix(call)])

    def virtual(self, line: str = "") -> Lines:
        return _under('with T.launch_thread("vthread", 2) as v:', [line or self.mix("A[v + tx]")])

    def together(self, depth: int) -> Lines:
        """A loop or a branch that all threads of a block take alike. TVM adds barriers only in a `for`."""
        counter, kind = self.name("i"), self.dice.choice(["for", "for", "if", *["while"] * (not self.is_virtual)])
        outer = self.may_leave_barriers
        self.may_leave_barriers &= kind == "for"
        body = [*[_BARRIER] * (kind != "for"), *self.steps(self.dice.randint(1, 2), depth)]
        self.may_leave_barriers = outer
        if kind == "for":
            yield from _under(
                f"for {counter} in range({self.dice.choice(['2', '3', 'bx + 1', 'A[bx] % 2 + 1'])}):", body
            )
        elif kind == "if":
            yield from (_BARRIER, *_under(f"if T.tvm_thread_invariant(bx != {self.dice.randint(1, 3)}):", body))
        else:
            yield from (f'{counter} = T.alloc_buffer((1,), "int32", scope="local")', f"{counter}[0] = bx % 2")
            loop = f"while T.tvm_thread_invariant({counter}[0] < 2):"
            yield from _under(loop, [*body, f"{counter}[0] = {counter}[0] + 1"])


class _Tiled:
    """Sums of rows as a schedule leaves them: a cooperative fetch, and a reduction that may span threads."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.blocks, self.rows, self.width = dice.randint(1, 3), dice.randint(1, 4), dice.choice([2, 4, 8, 34])
        self.rounds, self.short = dice.randint(1, 3), dice.randint(0, 1)
        self.length = self.rounds * self.width - self.short
        self.sizes = {"A": self.blocks * self.rows * self.length, "Out": self.blocks * self.rows}

    def lines(self) -> Lines:
        height, length, rows, width = self.sizes["Out"], self.length, self.rows, self.width
        scope = self.dice.choice(["local", "shared"])
        combined, first = self.dice.choice([("R[i] + S[i, k]", 0), ("T.max(R[i], S[i, k])", -(2**31))])

        def block(name: str, row: str, kind: str, column: str, *body: str) -> Lines:
            axes = [f"i = T.axis.spatial({height}, bx * {rows} + {row})", f"k = T.axis.{kind}({length}, {column})"]
            return _under(f'with T.sblock("{name}"):', [*axes, f"T.where({column} < {length})", *body])

        at = f"(fy * {width} + fx)"
        fetch = block(
            "fetch", f"{at} % {rows}", "spatial", f"r * {width} + {at} // {rows}", f"S[i, k] = A[i * {length} + k]"
        )
        fetch = _bound("fy", rows, "threadIdx.y", _bound("fx", width, "threadIdx.x", fetch))
        init = _under("with T.init():", [f"R[i] = {first}"])
        update = block("sum", "ty", "reduce", f"r * {width} + tx", *init, f"R[i] = {combined}")
        total = _bound("tx", width, "threadIdx.x", _under(f"for r in range({self.rounds}):", [*fetch, *update]))
        result = _under(
            'with T.sblock("out"):', [f"i = T.axis.spatial({height}, bx * {rows} + ty)", "Out[i] = R[i] + 1"]
        )
        body = [
            f'S = T.sblock_alloc_buffer(({height}, {length}), "int32", scope="shared")',
            f'R = T.sblock_alloc_buffer(({height},), "int32", scope="{scope}")',
            *_bound("bx", self.blocks, "blockIdx.x", _bound("ty", rows, "threadIdx.y", [*total, *result])),
        ]
        return _function(self.sizes, body)
