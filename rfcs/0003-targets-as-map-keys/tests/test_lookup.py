import numpy as np
from lookup import keyed_on_targets, target

import bufir
from bufir import Target, TargetMap
from bufir.codegen import generate

DOUBLE = """
@T.prim_func
def main(A: T.Buffer((3,), "int32")):
    for i in range(3):
        A[i] = A[i] * 2
"""


def test_a_target_made_again_finds_its_kernel():
    kernels = bufir.build(bufir.parse(DOUBLE), [target("c -O0"), target("c -O2")])
    kernel = keyed_on_targets(kernels.items())[target("c -O2")]
    values = np.array([1, -2, 3], "int32")
    kernel(values)
    assert (kernel.target.text, values.tolist()) == ("c -O2", [2, -4, 6])


def test_spellings_of_one_target_share_an_entry():
    entries = TargetMap({"c": "plain", "c -threads=2 -O3": "fast"})
    assert (entries["c  -O2"], entries["c -O3 -threads=2"]) == ("plain", "fast")


def test_the_order_of_compiler_options_counts():
    assert "c -fno-inline -finline" not in TargetMap({"c -finline -fno-inline": "not inlined"})


def test_the_map_keeps_two_compilers_apart():
    gcc, clang = target("c -O2", compiler="gcc"), target("c -O2", compiler="clang")
    entries = keyed_on_targets([(gcc, "built by gcc"), (clang, "built by clang")])
    assert entries[gcc] == "built by gcc"


def test_a_cache_keeps_two_compilers_apart():
    gcc, clang = target("c -O2", compiler="gcc"), target("c -O2", compiler="clang")
    cache = {gcc: "built by gcc"}
    assert cache.setdefault(clang, "built by clang") == "built by clang"


def test_two_texts_can_give_the_same_code():
    plain, warning = Target("c -O2"), Target("c -O2 -Wall")
    assert plain.text != warning.text
    assert generate(bufir.parse(DOUBLE), plain).source == generate(bufir.parse(DOUBLE), warning).source


def test_one_text_can_stand_for_two_compilers(monkeypatch):
    monkeypatch.setenv("CC", "gcc")
    before = Target("c -O2")
    monkeypatch.setenv("CC", "clang")
    after = Target("c -O2")
    assert (before.text, before.compiler, after.text, after.compiler) == ("c -O2", ("gcc",), "c -O2", ("clang",))
