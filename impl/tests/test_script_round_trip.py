"""Every valid module prints as a text that reads back equal. The modules here are built from nodes, not parsed."""

import math
import random
import struct
from dataclasses import replace

import pytest

from bufir import ir
from bufir.analysis.verifying.verifier import verify
from bufir.encodings import ENCODINGS
from bufir.ir import BOOL, FLOAT32, HANDLE, INT32, IntImm, Seq, Var
from bufir.ir.build import new_buffer
from bufir.ir.layout import fits_layout
from bufir.limits import MAX_DEPTH
from bufir.script import node_tree, parse, to_script

NAMES = ["i", "i", "i_1", "x", "T", "I", "range", "for", "None", "Module", "a.b", "", "1st", "π", "ﬁ", "fi", "_part1"]
NAMES += ["min", "float", "math", "main"]
TEXTS = ["", "root", 'say "hi"\\', "two\nlines\0", "é\U0001f600\ud800", "T.block("]
INTEGERS = [dtype for dtype in ir.scalar_types() if dtype.is_integer]
PAYLOAD_NAN = struct.unpack(">d", bytes.fromhex("7ffc000000000000"))[0]
FLOATS = [0.0, -0.0, 0.1, -1.5, 1e-7, 6e-8, 1e-45, 5e-324, 65504.0, 3.4028234663852886e38, 1e300, math.inf, -math.inf]
FLOATS += [math.nan, -math.nan, PAYLOAD_NAN]
EXPLICIT = ENCODINGS["explicit"]


class Builder:
    """Makes random valid modules, with no regard for whether they would run."""

    def __init__(self, seed, encoding):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.encoding = encoding
        self.functions = []

    def some(self, make, most, least=0):
        return tuple(make() for _ in range(self.random.randint(least, most)))

    def chance(self, odds):
        return self.random.random() < odds

    def var(self, dtype):
        return Var(self.pick(NAMES), dtype=dtype)

    def dtype(self):
        return self.pick([*ir.scalar_types(), INT32, INT32]).with_lanes(self.pick([1, 1, 1, 4]))

    def integer(self, depth=1):
        return self.expr(self.pick([*INTEGERS, *[INT32] * 8]), depth)

    def leaf(self, dtype):
        known = [var for var in self.vars if var.dtype is dtype]
        if known and self.chance(0.5):
            return self.pick(known)
        if dtype.lanes > 1:
            return ir.Broadcast(self.leaf(dtype.scalar), dtype.lanes)
        if dtype.is_float:
            return ir.FloatImm(self.pick([*FLOATS, self.random.uniform(-9, 9)]), dtype=dtype)
        return IntImm(self.pick([0, 0, 1, dtype.min_int, dtype.max_int, max(-3, dtype.min_int)]), dtype=dtype)

    def expr(self, dtype, depth=3):
        if depth == 0 or self.chance(0.15):
            return self.leaf(dtype)
        lanes = dtype.lanes

        def sub(of=dtype):
            return self.expr(of, depth - 1)

        def other():
            return self.pick(ir.scalar_types()).with_lanes(lanes)

        def let():
            var = self.var(self.dtype())
            value = sub(var.dtype)
            self.vars.append(var)
            return ir.Let(var, value, sub()), self.vars.pop()

        def call():
            name = self.pick(list(ir.INTRINSICS))
            of = FLOAT32.with_lanes(lanes) if ir.INTRINSICS[name].result else dtype
            types = ir.INTRINSICS[name].operand_types(of)
            if name != "undef" and ir.INTRINSICS[name].result_type(types) is not dtype:
                return call()
            return ir.Call(name, tuple(map(sub, types)), dtype=dtype)

        def load():
            fitting = [each for each in self.buffers if each.dtype in (dtype, each.shape and dtype.scalar)]
            return self.encoding.load(*self.location(self.pick(fitting), lanes, depth - 1)) if fitting else sub()

        operators = [ir.Min, ir.Max] + [ir.Add, ir.Sub, ir.Mul, ir.Div] * (not dtype.is_bool)
        operators += [ir.Mod, ir.FloorDiv, ir.FloorMod, ir.ShiftLeft, ir.ShiftRight] * dtype.is_integer
        operators += [ir.BitAnd, ir.BitOr, ir.BitXor] * (not dtype.is_float) + [ir.And, ir.Or] * 2 * dtype.is_bool
        makers = [lambda: self.pick(operators)(sub(), sub())] * 5 + [load, load, call, lambda: let()[0]]
        makers += [
            lambda: ir.Cast(sub(other()), dtype=dtype),
            lambda: self.pick([ir.Select, ir.IfThenElse])(sub(BOOL.with_lanes(self.pick([1, lanes]))), sub(), sub()),
            lambda: ir.Shuffle(
                (sub(dtype.scalar), sub(dtype.with_lanes(4))), tuple(k % 5 for k in range(lanes, 0, -1))
            ),
        ]
        if dtype.is_bool:
            compare, of = self.pick([ir.EQ, ir.NE, ir.LT, ir.LE, ir.GT, ir.GE]), self.pick([other(), dtype])
            makers += [lambda: compare(sub(of), sub(of)), lambda: ir.Not(sub())] * 3
        else:
            makers.append(lambda: ir.Reinterpret(sub(ir.UINT8.with_lanes(dtype.size)), dtype=dtype))
        if lanes > 1 and dtype.is_integer:
            makers.append(lambda: ir.Ramp(sub(dtype.scalar), sub(dtype.scalar), lanes))
        return self.pick(makers)()

    def location(self, buffer, lanes, depth):
        indices = [self.integer(depth) for _ in buffer.shape]
        if lanes != buffer.dtype.lanes:
            indices[-1] = self.expr(self.pick(INTEGERS).with_lanes(lanes), depth)
        return buffer, tuple(indices), self.expr(BOOL.with_lanes(lanes), depth) if self.chance(0.2) else None

    def extent(self):
        extent = self.integer()
        is_valid = fits_layout(extent) and not (isinstance(extent, IntImm) and extent.value < 0)
        return extent if is_valid else IntImm(3)

    def buffer(self, **fields):
        scope = self.pick(["global", "local", "local", "shared", "", "shared.dyn"])
        buffer = new_buffer(self.pick(NAMES), self.dtype(), self.some(self.extent, 2), scope)
        buffer = replace(buffer, **{"data": self.var(HANDLE), **fields})
        if self.chance(0.2):
            return replace(buffer, strides=tuple(self.extent() for _ in buffer.shape), elem_offset=self.extent())
        return replace(buffer, axis_separators=(len(buffer.shape),)) if self.chance(0.1) else buffer

    def define(self, named):
        self.buffers += [named] * isinstance(named, ir.Buffer)
        self.vars.append(named.data if isinstance(named, ir.Buffer) else named)
        return named

    def handle(self):
        handle = self.pick([var for var in self.vars if var.dtype is HANDLE])
        offset = self.expr(self.pick([INT32, ir.INT64]), 1)
        return self.pick([handle, ir.Call("handle_add_byte_offset", (handle, offset), dtype=HANDLE)])

    def annotations(self):
        values = [1, True, None, -0.0, math.inf, 2**40, (), (1, ("a", 2.5)), *TEXTS]
        return tuple(sorted(dict(self.some(lambda: (self.pick(TEXTS), self.pick(values)), 2)).items()))

    def range(self):
        return ir.Range(self.integer(), self.integer() if self.chance(0.7) else None)

    def region(self):
        buffer = self.pick(self.buffers)
        return ir.Region(buffer, tuple(self.range() for _ in buffer.shape))

    def body(self, depth, *defined, in_loop=False):
        outer = list(self.vars), list(self.buffers), self.in_loop
        self.vars += defined
        self.in_loop |= in_loop
        body = Seq(self.some(lambda: self.stmt(depth - 1), 4 if depth else 0))
        self.vars, self.buffers, self.in_loop = outer
        return body

    def stmt(self, depth):
        match self.pick(
            ["store", "store", "bind", "alloc", "decl", "view", "for", "for", "if", "block", "call", "rest"]
        ):
            case "store":
                buffer = self.pick(self.buffers)
                lanes = self.pick([1, 4]) if buffer.shape and buffer.dtype.lanes == 1 else buffer.dtype.lanes
                _, indices, predicate = self.location(buffer, lanes, 2)
                return self.encoding.store(buffer, indices, self.expr(buffer.dtype.with_lanes(lanes)), predicate)
            case "bind":
                value = self.handle() if self.chance(0.3) else self.expr(self.dtype())
                return ir.Bind(self.define(self.var(value.dtype)), value)
            case "alloc":
                return ir.AllocBuffer(self.define(self.buffer()))
            case "decl":
                return ir.DeclBuffer(self.define(self.buffer(data=self.pick(self.buffers).data)))
            case "view":
                shift = ir.Add(IntImm(0), self.expr(INT32, 1))
                buffer = replace(self.buffer(), strides=(), elem_offset=IntImm(0, dtype=self.pick(INTEGERS)))
                return ir.View(self.define(buffer), self.buffers[0], shift)
            case "for":
                stop = self.integer()
                var, start = self.var(stop.dtype), self.expr(stop.dtype, self.pick([0, 0, 2]))
                loop = ir.For(var, start, stop, self.body(depth, var, in_loop=True))
                decorated = replace(loop, kind=self.pick(list(ir.LoopKind)), annotations=self.annotations())
                return self.pick([loop, decorated])
            case "if":
                return ir.If(self.expr(BOOL), self.body(depth), self.body(depth))
            case "block":
                return self.block(depth)
            case "call" if callees := [each for each in self.functions if not each.size_vars]:
                callee = self.pick(callees)
                types = [HANDLE if isinstance(param, ir.Buffer) else param.dtype for param in callee.params]
                args = tuple(self.handle() if dtype is HANDLE else self.expr(dtype) for dtype in types)
                result = self.define(self.var(callee.returns)) if callee.returns and self.chance(0.7) else None
                return ir.Invoke(callee.name, args, result)
        makers = [
            lambda: ir.While(self.expr(BOOL), self.body(depth, in_loop=True)),
            lambda: ir.Attr(self.annotations(), self.body(depth)),
            lambda: ir.Assert(self.expr(BOOL), self.pick(TEXTS)),
            lambda: ir.Evaluate(self.expr(self.dtype())),
            lambda: ir.Barrier(self.pick(TEXTS)),
            lambda: ir.Return(self.returns and self.expr(self.returns)),
        ]
        return self.pick(makers + [ir.Break, ir.Continue] * self.in_loop)()

    def axis(self):
        value = self.integer()
        axis = ir.Axis(self.var(value.dtype), self.pick(list(ir.AxisKind)), self.range(), value)
        self.define(axis.var)
        return axis

    def match(self):
        source = self.region()
        binds = tuple(self.var(self.pick(INTEGERS)) for _ in source.ranges if self.chance(0.5))
        buffer = self.buffer(dtype=source.buffer.dtype, shape=tuple(reversed(binds)))
        self.vars += binds
        return ir.MatchBuffer(self.define(buffer), source, binds)

    def block(self, depth):
        outer = list(self.vars), list(self.buffers)
        header = {
            "where": self.expr(BOOL) if self.chance(0.3) else None,
            "axes": self.some(self.axis, 2),
            "allocs": self.some(lambda: self.define(self.buffer()), 2),
            "matches": self.some(self.match, 1),
            "reads": self.some(self.region, 2),
            "writes": self.some(self.region, 1),
            "init": self.body(self.pick([0, depth])),
            "annotations": self.annotations(),
        }
        block = ir.Block(self.pick(TEXTS), self.body(depth), **header)
        self.vars, self.buffers = outer
        return block

    def function(self, name):
        self.vars, self.buffers, self.in_loop = [], [], False
        self.returns = self.pick([None, self.dtype()])
        params = [self.define(new_buffer("bytes", ir.UINT8, (IntImm(64),)))]
        params += self.some(lambda: self.define(self.var(self.pick([self.dtype(), INT32, HANDLE]))), 3)
        for _ in range(self.pick([0, 0, 2])):
            size = self.define(self.var(self.pick(INTEGERS)))
            params.append(self.define(new_buffer(self.pick(NAMES), self.dtype(), (size,))))
        self.buffers = self.buffers[:1]
        self.vars = [var for var in self.vars if var.dtype is not HANDLE or var is params[0].data]
        params += self.some(lambda: self.define(self.buffer()), 2)
        self.random.shuffle(params)
        last = ir.Return(self.expr(self.returns)) if self.returns else ir.EMPTY
        if self.chance(0.2):
            allocs = self.some(lambda: self.define(self.buffer()), 2)
            body = Seq((ir.Block("root", Seq((self.body(3), last)), allocs=allocs),))
        else:
            body = Seq((self.body(3), last))
        flags = self.chance(0.5), self.chance(0.5), self.annotations()
        return ir.Function(name, tuple(params), body, self.encoding, self.returns, *flags)

    def module(self):
        for name in self.random.sample(sorted(set(NAMES)), self.pick([1, 1, 3])):
            self.functions.append(self.function(name))
        self.random.shuffle(self.functions)
        return ir.Module(tuple(self.functions))


def assert_round_trip(module):
    verify(module)
    text = str(module)
    again = parse(text, module.encoding.name)
    assert str(again) == text
    assert again == module, text


@pytest.mark.parametrize("first_seed", range(0, 300, 50))
def test_random_modules_read_back_equal_and_print_alike_in_both_encodings(first_seed):
    for seed in range(first_seed, first_seed + 50):
        explicit, unified = (Builder(seed, ENCODINGS[name]).module() for name in ("explicit", "unified"))
        assert str(explicit) == str(unified)
        assert_round_trip(unified if seed % 2 else explicit)


A = new_buffer("A", INT32, (IntImm(4),))
N = Var("n", dtype=INT32)


def module_of(stmt):
    return ir.Module((ir.Function("main", (A, N), ir.as_seq(stmt), EXPLICIT),))


def nested(wrap, innermost, levels):
    for _ in range(levels):
        innermost = wrap(innermost)
    return innermost


def let_around(body):
    var = Var("x", dtype=INT32)
    return ir.Let(var, N, ir.Add(body, var))


@pytest.mark.parametrize(
    ("wrap", "levels"),
    [
        (lambda inner: ir.Add(inner, N), MAX_DEPTH - 2),
        (lambda inner: ir.Sub(N, inner), MAX_DEPTH - 2),
        (lambda inner: EXPLICIT.load(A, (inner,)), MAX_DEPTH - 2),
        (lambda inner: ir.IfThenElse(ir.LT(N, N), N, inner), MAX_DEPTH - 3),
        (let_around, MAX_DEPTH // 2 - 1),
    ],
)
def test_expressions_as_deep_as_the_limit(wrap, levels):
    assert_round_trip(module_of(EXPLICIT.store(A, (N,), nested(wrap, N, levels))))


@pytest.mark.parametrize(
    "wrap",
    [
        lambda inner: ir.If(ir.LT(N, N), ir.EMPTY, Seq((inner,))),
        lambda inner: ir.If(ir.LT(N, N), Seq((inner,))),
        lambda inner: ir.For(Var("i", dtype=INT32), N, N, Seq((inner, ir.Break()))),
        lambda inner: ir.For(Var("i", dtype=INT32), IntImm(0), N, Seq((inner,))),
        lambda inner: ir.Block("b", Seq((inner, ir.Return())), allocs=(new_buffer("B", INT32, (N,)),)),
    ],
)
def test_statements_as_deep_as_the_limit(wrap):
    assert_round_trip(module_of(nested(wrap, EXPLICIT.store(A, (N,), N), MAX_DEPTH - 2)))


def test_a_statement_or_expression_prints_on_its_own():
    other_n = Var("n", dtype=INT32)
    assert to_script(ir.Mul(ir.Add(N, other_n), IntImm(-2))) == "(n + n_1) * -2"
    assert to_script(ir.Add(IntImm(1), IntImm(2))) == "T.int32(1) + 2"
    assert to_script(ir.FloatImm(0.1, dtype=FLOAT32)) == "T.float32(0.1)"
    assert to_script(ir.If(ir.LT(N, N), Seq((EXPLICIT.store(A, (N,), N),)))) == "if n < n:\n    A[n] = n"


def test_the_node_tree_shows_each_encoding_its_own_nodes():
    assert node_tree(EXPLICIT.load(A, (N,))).splitlines()[0] == "BufferLoad : int32"
    lines = node_tree(ENCODINGS["unified"].store(A, (N,), N)).splitlines()
    assert (lines[0], lines[1], lines[-1]) == ("AccessStore", "  access: BufferAccess", "  value: Var n : int32")
