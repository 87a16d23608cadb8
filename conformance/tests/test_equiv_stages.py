"""Long chains of stages: each is proved stage by stage, and a fault in the middle of one is not."""

import textwrap
from functools import partial

import pytest

from irtrial.equiv import Options, Verdict, compare
from irtrial.equiv.flows import Flows
from irtrial.equiv.programs import load_program
from irtrial.equiv.trials import Trials

COUNT = 16
"""Followed back to the inputs, a term would have millions of loads."""


def kernel(statements, shape="n", dtype="float32"):
    """From `S0` to `S{COUNT}`."""
    kind = f'(({shape},), "{dtype}")'
    allocations = [f"S{each} = T.alloc_buffer{kind}" for each in range(1, COUNT)]
    body = textwrap.indent("\n".join([*allocations, *statements]), "    ")
    return f'n = TypeVar("n")\n@T.prim_func\ndef main(S0: T.Buffer{kind}, S{COUNT}: T.Buffer{kind}):\n{body}\n'


def chain(stage, shape="n", dtype="float32", step=1):
    """In `stage`, `X` is what the last one left in its `Y`."""
    texts = [textwrap.dedent(stage).strip().replace("#", str(k)) for k in range(0, COUNT, step)]
    texts = [text.replace("X[", f"S{k * step}[").replace("Y[", f"S{(k + 1) * step}[") for k, text in enumerate(texts)]
    return kernel(texts, shape, dtype)


def blur(load, i, stage="#"):
    near = load(f"T.max({i} - 1, 0)"), load(f"T.min({i} + 1, n - 1)")
    return f"({near[0]} * 0.25 + {load(i)} * 0.{stage}1 + {near[1]})"


def tiled(store):
    return f"for t, j in T.grid((n + 7) // 8, 8):\n    i: T.let = t * 8 + j\n    if i < n:\n        {store}"


def with_halos():
    """Each tile goes through all stages, in buffers that are as much wider as the later ones need."""
    lines = ["for t in range((n + 7) // 8):"]
    for k in range(COUNT):
        halo = COUNT - k - 1
        i = f"(t * 8 + j - {halo})"
        load = f"L{k}[{{}} - t * 8 + {halo + 1}]" if k else "S0[{}]"
        lines += [f'    L{k + 1} = T.alloc_buffer(({8 + 2 * halo},), "float32")']
        lines += [f"    for j in range({8 + 2 * halo}):", f"        if 0 <= {i} and {i} < n:"]
        lines += [f"            {f'L{k + 1}[j]' if halo else f'S{COUNT}[{i}]'} = {blur(load.format, i, k)}"]
    return kernel(lines)


def inlined():
    """Every other stage."""
    stages = []
    for k in range(0, COUNT, 2):
        inner = partial(blur, f"S{k}[{{}}]".format, stage=k)
        stages.append(f"for i in range(n):\n    S{k + 2}[i] = {blur(inner, 'i', k + 1)}")
    return kernel(stages)


def in_two_buffers():
    names = ["S0", *[f"S{1 + k % 2}" for k in range(COUNT - 1)], f"S{COUNT}"]
    return kernel([tiled(f"{names[k + 1]}[i] = {blur(f'{names[k]}[{{}}]'.format, 'i', k)}") for k in range(COUNT)])


def rows(loops, k):
    stage = f"""
    Z# = T.alloc_buffer((n,), "float32")
    for i in range(n):
        Z#[i] = T.float32(0)
    for {loops}:
        Z#[i] = Z#[i] + X[i, {k}] * X[i, {k}]
    for i, k in T.grid(n, 16):
        Y[i, k] = X[i, k] / T.sqrt(Z#[i]) + X[i, 15 - k]
    """
    return chain(stage, "n, 16")


BLUR = "Y[i] = " + blur("X[{}]".format, "i")
PLANE = "Y[i, k] = X[T.max(i - 1, 0), k] - X[i, (k + 1) % 12] * X[i, k]"
LEAKY = "Y[i] = T.if_then_else(X[i] > 0.#, X[i] * X[i], X[i] + 1.0)"
HALVES = "Y[i] = X[i] - X[T.max(i - 1, 0)] // 2"
BLURS, TILED_BLURS = chain(f"for i in range(n):\n    {BLUR}"), chain(tiled(BLUR))
ROWS = rows("i, k in T.grid(n, 16)", "k")
PAIRS = {
    "tiled": (BLURS, TILED_BLURS),
    "inlined": (BLURS, inlined()),
    "halos": (BLURS, with_halos()),
    "two buffers": (BLURS, in_two_buffers()),
    "plane": (
        chain(f"for i, k in T.grid(n, 12):\n    {PLANE}", "n, 12"),
        chain(f"for f in range(n * 12):\n    i: T.let = f // 12\n    k: T.let = f % 12\n    {PLANE}", "n, 12"),
    ),
    "one loop": (
        chain(f"for i in range(n):\n    {LEAKY}"),
        chain(f"for i in range(n):\n    {LEAKY}").replace("1.0)\n    for i in range(n):", "1.0)"),
    ),
    "reductions": (ROWS, rows("i, k0, k1 in T.grid(n, 4, 4)", "k0 * 4 + k1")),
    "integers": (chain(f"for i in range(n):\n    {HALVES}", dtype="int32"), chain(tiled(HALVES), dtype="int32")),
}
REORDERED = rows("i, k0, k1 in T.grid(n, 4, 4)", "k1 * 4 + k0")


def flows(*texts):
    return Flows(Trials(*[load_program(each).kernels["main"] for each in texts], Options()))


def planted(text, marker, old, new):
    """With the last `old` changed that starts before the end of the first line with `marker`."""
    at = text.rindex(old, 0, text.index("\n", text.index(marker)))
    return text[:at] + new + text[at + len(old) :]


@pytest.mark.parametrize("name", PAIRS)
def test_a_chain_is_proved(name):
    (found,) = compare(*PAIRS[name])
    assert found.verdict is Verdict.PROVED


@pytest.mark.parametrize("name", ["inlined", "halos", "one loop"])
def test_before_may_be_the_fused_one(name):
    assert flows(*reversed(PAIRS[name])).are_same


FAULTS = {
    "off by one at the edge": ("tiled", "S8[i] =", "- 1, 0)", "- 1, T.min(1, n - 1))"),
    "stale read": ("tiled", "S8[i] =", "S7[i]", "S6[i]"),
    "another stage's weight": ("tiled", "S8[i] =", "0.71", "0.81"),
    "last element unwritten": ("tiled", "S8[i] =", "i < n", "i < n - 1"),
    "last tile unwritten": ("tiled", "S8[i] =", "(n + 7) // 8", "n // 8"),
    "in the inlined stage": ("inlined", "S8[i] =", "+ 1, n - 1) + 1, n - 1)", "+ 1, n - 1), n - 1)"),
    "halo too short": ("halos", "L8[j] =", "range(24)", "range(23)"),
    "halo shifted": ("halos", "L8[j] =", "- t * 8 + 9]", "- t * 8 + 8]"),
    "stale element left": ("two buffers", "0.71", "i < n", "i < n - 1"),
    "in place": ("two buffers", "0.71", "S1[T.max", "S2[T.max"),
    "no wrapping": ("plane", "S8[i, k] =", "(k + 1) % 12", "T.min(k + 1, 11)"),
    "read of the next iteration's": ("one loop", "S8[i] =", "S7[i] + 1.0", "S7[0] + 1.0"),
    "another threshold": ("one loop", "S8[i] =", "> 0.7", "> 0.8"),
    "a lost term": ("reductions", "Z8[i] = Z8", "T.grid(n, 4, 4)", "T.grid(n, 4, 3)"),
    "another stage's sum": ("reductions", "S9[i, k] =", "Z8[i]", "Z7[i]"),
    "rounds the other way": ("integers", "S8[i] =", "- S7[T.max(i - 1, 0)] // 2", "+ -S7[T.max(i - 1, 0)] // 2"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_a_middle_stage_is_not_proved_and_is_shown(fault):
    name, *change = FAULTS[fault]
    before, after = PAIRS[name][0], planted(PAIRS[name][1], *change)
    found = flows(before, after)
    assert not found.are_same
    assert not found.are_reordered
    assert compare(before, after)[0].verdict is Verdict.DIFFERENT


def test_two_stages_may_not_change_places():
    swapped = TILED_BLURS.replace("0.71", "0.@").replace("0.81", "0.71").replace("0.@", "0.81")
    assert not flows(BLURS, swapped).are_same


def test_a_stage_may_not_overflow_where_it_did_not():
    before, after = PAIRS["integers"]
    assert not flows(before, planted(after, "S8[i] =", "= S7[i]", "= S7[i] + 1 - 1")).are_same


def test_a_fault_past_every_sample_is_run_at_the_size_where_its_stage_differs():
    after = planted(TILED_BLURS, "S8[i] =", "S7[i]", "S7[T.if_then_else(t * j == 77 * 7, 0, i)]")
    (found,) = compare(BLURS, after, Options(inputs=4))
    assert found.verdict is Verdict.DIFFERENT


def test_reductions_in_another_order_are_rounding_and_not_proved():
    assert not flows(ROWS, REORDERED).are_same
    (found,) = compare(ROWS, REORDERED)
    assert (found.verdict, "at every size" in found.reason) == (Verdict.ROUNDING, True)
    assert not flows(ROWS, planted(REORDERED, "Z8[i] = Z8", "k1 * 4 + k0", "k1 * 4")).are_reordered


def test_what_one_iteration_shows_is_not_taken_for_another():
    """Under its guard, the second stage is the first. One element on, it is not."""
    body = """
    for i in range(n):
        S1[i] = S0[i] * T.if_then_else(i < 5, 2.0, 3.0)
        S{0}[i] = S1[i]
        if i == 4 and n > 5:
            S2[i] = S0[i + 1] * {1}
            S{0}[i] = S2[i]
    """
    before, after = (kernel([textwrap.dedent(body.format(COUNT, each))]) for each in ("3.0", "2.0"))
    assert not flows(before, after).are_same


def test_a_stage_that_relies_on_the_one_before_is_followed_to_the_inputs():
    digits = "for i in range(n):\n    S1[i] = S0[i] % 8 + S0[0] % 2 * 8"
    before, after = (f"for i in range(n):\n    S{COUNT}[i] = S1[i] + {x}" for x in ("0", "S0[i] % 8 - S1[i] % 8"))
    assert flows(*[kernel([digits, each], dtype="int32") for each in (before, after)]).are_same
