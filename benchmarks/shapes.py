"""Programs of any length, each in a shape that strains another part of a compiler.

Every one takes two int32 arrays of 8 elements, and is defined for small values in them.
"""

import textwrap
from collections.abc import Callable
from functools import partial

_SIGNATURE = 'def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):\n'

_REPEATED = {
    "stores": "B[{b}] = A[{a}] * 3 + {n}\n",
    "lets": "x{next} = (x{n} + A[{a}]) % 97\nB[{b}] = x{next}\n",
    "index lets": "x{next} = x{n} + 1\nB[x{next} % 8] = A[{a}]\n",
    "buffers": """\
C{n} = T.alloc_buffer((8,), "int32")
for i in range(8):
    C{n}[i] = A[i] + B[{a}] % 5
for i in range(8):
    B[i] = C{n}[7 - i]
""",
    "aliases": """\
C{n} = T.decl_buffer((2, 4), "int32", data=B.data)
C{n}[1, {a} % 4] = C{n}[0, {b} % 4] % 7 + A[{a}]
""",
    "pointers": """\
p{next} = T.handle_add_byte_offset(p{n}, 0)
C{n} = T.decl_buffer((8,), "int32", data=p{next})
C{n}[{a}] = C{n}[{b}] % 7 + 1
""",
    "loops": """\
for i, j in T.grid(4, 8):
    B[j] = B[j] % 7 + T.if_then_else(j > 0, A[j - 1], {n})
for i in T.vectorized(4):
    B[i] = A[i + 4]
for i in T.unroll(2):
    B[i + {a}] = A[i]
""",
    "blocks": """\
for i, k in T.grid(8, 4):
    with T.sblock("sum{n}"):
        vi, vk = T.axis.remap("SR", [i, k])
        with T.init():
            B[vi] = {n}
        B[vi] = B[vi] + A[vi] * A[vk]
""",
    "branches": """\
assert x0 != {n} + 100, "too large"
if A[{a}] % 2 == 0 and x0 < {n}:
    B[{a}] = B[{b}] - 1
else:
    B[{b}] = {n}
""",
}


def _function(body: str) -> str:
    head = 'T.func_attr({"tir.noalias": True})\nx0 = A[0] % 8\np0 = B.data\n'
    return f"@T.prim_func\n{_SIGNATURE}{textwrap.indent(head + body, '    ')}"


def _repeat(template: str, lines: int) -> str:
    count = max(1, lines // template.count("\n"))
    return "".join(template.format(n=n, next=n + 1, a=n % 7, b=n % 5) for n in range(count))


def _repeated(template: str, lines: int) -> str:
    return _function(_repeat(template, lines))


def _one_loop(lines: int) -> str:
    body = _repeat("y{n} = A[i] * {n} + x0 * {a}\nB[i] = B[i] % 7 + y{n}\n", lines)
    return _function("for k, i in T.grid(2, 8):\n" + textwrap.indent(body, "    "))


def _functions(lines: int) -> str:
    """A chain of calls is as deep as it is long, so these are all called from the entry."""
    callee = '@T.prim_func(private=True)\ndef f{n}(P: T.Buffer((8,), "int32")):\n    P[{a}] = P[{b}] % 7 + {n}\n'
    entry = _function(_repeat("Module.f{n}(B.data)\n", lines // 4))
    return "@I.ir_module\nclass Module:\n" + textwrap.indent(_repeat(callee, lines // 4 * 3) + entry, "    ")


SHAPES: dict[str, Callable[[int], str]] = {
    **{name: partial(_repeated, template) for name, template in _REPEATED.items()},
    "one loop": _one_loop,
    "functions": _functions,
}
"""Each takes a number of lines, and gives a program of about that length."""
