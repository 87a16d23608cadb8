"""Chains and nests: up to the depth limit they get a verdict, and past it `limit-exceeded`."""

import textwrap

import pytest
import yaml

import bufir
from bufir import ir
from bufir.codegen import generate
from bufir.limits import MAX_DEPTH, MAX_NESTED_LOOPS
from bufir.passes import run_passes
from bufir.passes.pipeline import optional_passes
from irtrial.cli import main

HEAD = '@T.prim_func\ndef main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):\n for i in range(8):\n'
WITHIN, PAST = MAX_DEPTH - 8, MAX_DEPTH + 1


def expression(template, levels=1):
    """Each step has a name, since Python reads only 200 nested brackets."""

    def text(depth):
        count = -(-depth // levels)
        steps = [f"  e{n + 1} = T.meta_var({template.format(f'e{n}', n=n)})\n" for n in range(count)]
        return f"{HEAD}  e0 = T.meta_var(i)\n{''.join(steps)}  B[i] = e{count}\n"

    return text


def statement(template):
    """Each level is a macro, since Python reads only 100 levels of indentation."""

    def text(depth):
        macro = "@T.macro\ndef level{n}(A, B, i):\n " + template + "\n"
        macros = [macro.format(f"level{n - 1}(A, B, i)" if n else "B[i] = A[i]", n=n) for n in range(depth)]
        return f"{''.join(macros)}{HEAD}  level{depth - 1}(A, B, i)\n"

    return text


def chain_of_calls(depth):
    """A call is two levels: the statement, and the function that it calls."""
    callee = '@T.prim_func(private=True)\ndef f{}(P: T.Buffer((8,), "int32")):\n {}\n'
    count = -(-depth // 2)
    callees = [callee.format(n, f"Module.f{n - 1}(P.data)" if n else "P[0] = 5") for n in range(count)]
    module = f"{''.join(callees)}{HEAD}  Module.f{count - 1}(B.data)\n"
    return "@I.ir_module\nclass Module:\n" + textwrap.indent(module, " ")


LOOPS = {"loops": statement("for j in range(A[1]): {}"), "whiles": statement("while A[i] < 4: {}; break")}
SHAPES = {
    **LOOPS,
    "sum": lambda depth: f"{HEAD}  B[i] = {' + '.join(['A[i]'] * depth)}\n",
    "index": lambda depth: f"{HEAD}  B[(i{' + i' * depth}) % 8] = 1\n",
    "and": lambda depth: f"{HEAD}  if {' and '.join(f'i != {n}' for n in range(4, depth + 4))}:\n   B[i] = 1\n",
    "elif": lambda depth: f"{HEAD}  {'el'.join(f'if A[i] == {n}: B[i] = {n}{chr(10)}  ' for n in range(depth))}\n",
    "right operands": expression("1 - {}"),
    "loads": expression("A[{}]"),
    "calls": expression("T.abs({})"),
    "casts": expression('T.Cast("int32", T.Cast("int64", {}))', 2),
    "selects": expression("T.Select(i < {n}, {}, 1)"),
    "if_then_else": expression("T.if_then_else(i == {n}, A[i], {})"),
    "lanes": expression("T.Shuffle([T.Broadcast({}, 2)], [1])", 2),
    "branches": statement("if A[i] < {n} + 4: {}"),
    "blocks": statement('with T.sblock("b"): {}'),
    "functions": chain_of_calls,
}


def compilable(shape):
    return SHAPES[shape](MAX_NESTED_LOOPS - 1 if shape in LOOPS else WITHIN)


@pytest.fixture
def irtrial(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def call(*words):
        status = main(words)
        return status, "".join(capsys.readouterr())

    return call


@pytest.mark.parametrize("shape", SHAPES)
def test_within_the_limit_every_pass_gives_a_valid_program(shape):
    module = bufir.parse(SHAPES[shape](WITHIN), "unified")
    assert ir.structural_equal(bufir.parse(str(module), "unified"), module)
    for name in optional_passes():
        run_passes(module, [name], verify_each=True)
    assert "int kernel(" in generate(bufir.parse(compilable(shape)), "c -O3").source


def test_within_the_limit_every_shape_gets_a_verdict(irtrial, tmp_path):
    inputs = {"A": [3, 1, 4, 1, 5, 7, 2, 6]}
    cases = [{"id": f"deep/{n}", "program": compilable(shape), "inputs": inputs} for n, shape in enumerate(SHAPES)]
    (tmp_path / "deep.yaml").write_text(yaml.safe_dump({"cases": cases}))
    status, output = irtrial("run", "deep.yaml", "--target", "c -O0")
    assert (status, f"{len(SHAPES)} passed" in output) == (0, True), output[-2000:]


@pytest.mark.parametrize("shape", SHAPES)
def test_just_past_the_limit_a_program_is_refused(shape):
    with pytest.raises(bufir.IRError) as caught:
        bufir.parse(SHAPES[shape](PAST))
    assert caught.value.code == "limit-exceeded"


@pytest.mark.parametrize("shape", LOOPS)
def test_more_loops_than_the_c_compiler_can_take_are_refused(shape):
    with pytest.raises(bufir.IRError, match="nested loops") as caught:
        bufir.build(bufir.parse(LOOPS[shape](MAX_NESTED_LOOPS)))
    assert caught.value.code == "limit-exceeded"


@pytest.mark.parametrize("command", ["run", "opt", "show"])
@pytest.mark.parametrize("shape", ["sum", "and", "elif"])
def test_far_past_the_limit_each_command_says_so(irtrial, tmp_path, command, shape):
    (tmp_path / "deep.py").write_text(SHAPES[shape](20_000))
    status, output = irtrial(command, "deep.py")
    assert (status in (1, 2), "limit-exceeded" in output) == (True, True)


def test_a_pass_that_goes_past_the_limit_is_not_called_broken():
    index = "i" + " + 0" * (MAX_DEPTH - 4)
    module = bufir.parse(f'{HEAD}  C = T.decl_buffer((8, 1, 1, 1), "int32", data=B.data)\n  C[{index}, i, i, i] = 1\n')
    with pytest.raises(bufir.IRError, match="after pass `flatten`") as caught:
        run_passes(module, ["flatten"], verify_each=True)
    assert caught.value.code == "limit-exceeded"
