"""Programs and data that these tests share."""

import textwrap

import numpy as np

from bufir import ir
from bufir.errors import IRError
from irtrial import oracle


def text_of(body, **arrays):
    params = ", ".join(f'{name}: T.Buffer({array.shape}, "{array.dtype}")' for name, array in arrays.items())
    return f"@T.prim_func(s_tir=True)\ndef main({params}):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"


def ending(module, arrays, **options):
    copies, stored = {name: array.copy() for name, array in arrays.items()}, set()
    try:
        oracle.interpret(module, list(copies.values()), stored=stored, **options)
    except IRError as error:
        return str(error), {}, stored
    return None, copies, stored


def moderate(dtype, *shape, seed=0):
    return np.random.default_rng(seed).uniform(-3, 3, shape).astype(ir.dtype(dtype).numpy)


def zeros(dtype, *shape):
    return np.zeros(shape, ir.dtype(dtype).numpy)


MATMUL = """
    for {} in T.grid({}):
        with T.sblock("C"):
            vi, vj, vk = T.axis.remap("SSR", [i, j, k])
            with T.init():
                C[vi, vj] = 0
            C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vk, vj]"""


def tangle(dice, names=(), depth=0):
    """Loops and updates whose indices meet by chance, as those of generated programs seldom do."""

    def index():
        terms = [f"{name} * {dice.choice([1, 1, 2, 4, 5, 16, -1, -4])}" for name in names if dice.random() < 0.75]
        total = " + ".join([*terms, str(dice.choice([40, 40, 40, 41, 44, 56]))])
        return dice.choice([total] * 6 + [f"({total}) // 2", f"({total}) % 7"])

    def element(buffers):
        return (
            f"{dice.choice(buffers)}[{index()}]" if dice.random() < 0.8 else f"S[{dice.choice([0, 0, 1, *names[-1:]])}]"
        )

    lines, place = [], element("AB")
    for _ in range(dice.randint(1, 2)):
        place = place if dice.random() < 0.6 else element("AB")
        if depth < 3 and dice.random() < 0.9 - 0.2 * depth:
            name = "ijk"[depth]
            inner = tangle(dice, (*names, name), depth + 1)
            lines += [f"for {name} in range({dice.randint(2, 4)}):", *[f"    {line}" for line in inner]]
            continue
        other = element("ABB")
        update = f"{place} = " + dice.choice(
            [f"{place} * 0.5 + {other}", f"{place} + {other}", f"{other} + 1.0", "3.0"]
        )
        guard = dice.choice([*[f"{name} == {dice.randint(0, 1)}" for name in names], f"{other} > 0.0", *[""] * 5])
        lines += [f"if {guard}:", f"    {update}"] if guard else [update]
    return lines


def in_order(a, b):
    total = np.zeros((len(a), b.shape[1]), a.dtype)
    for k in range(len(b)):
        total = total + a[:, k, None] * b[k]
    return total
