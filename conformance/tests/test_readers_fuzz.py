"""Any text gives the TVMScript parser and the case loader a result or a located error.

Most inputs are the suite's own, mutated. Set READER_MUTANTS for a longer run.
"""

import ast
import contextlib
import copy
import os
import random
import re
from functools import cache

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bufir import IRError, parse
from bufir.codegen import emit
from bufir.ir import structural_equal
from bufir.passes.pipeline import lower
from irtrial import cases
from irtrial.cases import Case, CaseError
from irtrial.oracle import interpret
from irtrial.runner.judging.preparation import prepare
from irtrial.runner.judging.stages import Cursor

MUTANTS = int(os.environ.get("READER_MUTANTS", "250"))
QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=60)

TOKEN = re.compile(r'\w+(?:\.\w+)?|"[^"\n]*"|\s+|.')
ODD_TOKENS = [
    *"()[]{}:,*&!|>#-=@\\'\"\t\n\r\0\f\x85\u2028\ufeff\u00e9",
    "<<",
    "**",
    ":=",
    "->",
    "- ",
    "? ",
    "---",
    "1e999",
]
ODD_EXPRESSIONS = """
0; -1; 1; 2147483648; -2**63; 2**64; 10**30; 0.5; -0.0; 1e999; 1e308; 1j; True; None; ...; ""; "x"; b"x"; "\\ud800"
"\\0"; f"{A}"; (); []; {}; (0,); [[]]; (1, 2); {1: 2}; {"a": A}; {1}; T; T.int32; T.int32(); T.handle(); A.data
A.shape; A.dtype; A.strides; A.elem_offset; A[0:2]; A[::2]; A[()]; A[...]; main; range(2); lambda: 0; lambda i: i
[i for i in range(2)]; "int8x64"; "bool"; "handle"; "float16"; "uint64"; "int32x0"; "void"; T.float32("nan")
T.uint64(2**64 - 1); T.bool(True); T.Ramp(0, 1, 4); T.Broadcast(1.0, 2); T.undef(); T.int8(-128); T.int64(2**62)
(x := 1); not A; float("inf"); len(A)
"""
ODD_VALUES = """
[0, -1, 1, 3, 1000000, 4294967296, -9223372036854775809, 18446744073709551616, 0.5, -0.0, 1.0e+308, .inf, .nan, true,
 null, "", " ", x, "1", "\\0", "\\n", A, B, main, return, unchanged, [], [[]], [[], [1]], [1, [2]], [null], [x],
 [true, 0.5], {}, {a: 1}, {alias: A}, {alias: B, byte_offset: 1}, {alias: A, byte_offset: -4},
 {dtype: int8, values: []}, {dtype: handle, values: 1}, {dtype: float32x4, values: [1]}, [read, 9], [write, -1],
 "lambda: 0", "lambda i: i // 0", "lambda *i: i", "lambda i, j: ()"]
"""


@cache
def suite():
    return [case for case in cases.load() if len(case.program) < 1500]


@cache
def odd_values():
    return [*yaml.safe_load(ODD_VALUES), 10**400]


# Mutations


def mutated_tokens(dice, text, donor):
    tokens, others = TOKEN.findall(text), TOKEN.findall(donor)
    for _ in range(dice.choice((1, 1, 2, 3))):
        at = dice.randrange(len(tokens))
        pool = dice.choice((tokens, others, others, ODD_TOKENS, [""]))
        alike = [each for each in pool if each[:1].isalpha() == tokens[at][:1].isalpha() and not each.isspace()]
        tokens[at] = dice.choice(alike or pool) + dice.choice(("", "", "", tokens[at]))
    return "".join(tokens)


def mutated_lines(dice, text, donor):
    lines = text.splitlines(keepends=True)
    at = dice.randrange(len(lines))
    other = dice.choice(dice.choice((lines, donor.splitlines(keepends=True))))
    aligned = re.match(" *", lines[at])[0] + other.lstrip(" ")
    choices = [], [aligned], [aligned, lines[at]], [lines[at], aligned], ["  " + lines[at]], [lines[at][2:]], [other]
    lines[at : at + 1] = dice.choice(choices)
    return "".join(lines)


def mutated_syntax(dice, text, donor):
    try:
        tree, other = ast.parse(text), ast.parse(donor)
    except SyntaxError:
        return mutated_tokens(dice, text, donor)
    odd = ast.parse(dice.choice(re.split("; |\n", ODD_EXPRESSIONS.strip()))).body[0].value
    places = [
        (holder, key, kind)
        for node in ast.walk(tree)
        for name, value in ast.iter_fields(node)
        for holder, key in ([(value, at) for at in range(len(value))] if type(value) is list else [(vars(node), name)])
        for kind in (ast.expr, ast.stmt, ast.keyword, ast.operator, ast.arg)
        if isinstance(holder[key], kind)
    ]
    if not places:
        return donor
    holder, key, kind = dice.choice(places)
    pool = [node for node in ast.walk(dice.choice((tree, tree, other))) if isinstance(node, kind)] or [holder[key]]
    new = odd if kind is ast.expr and dice.random() < 0.5 else copy.deepcopy(dice.choice(pool))
    if type(holder) is list:
        holder[key : key + 1] = dice.choice(([new], [new], [new], [], [holder[key], new]))
    else:
        holder[key] = new
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    if calls and dice.random() < 0.1:
        names = [node.arg for node in ast.walk(other) if isinstance(node, ast.keyword)]
        dice.choice(calls).keywords.append(ast.keyword(dice.choice([*names, "dtype", None]), copy.deepcopy(odd)))
    return ast.unparse(tree) + "\n"


def _places(data):
    for key in list(data) if isinstance(data, dict) else range(min(len(data), 2)):
        yield data, key
        if isinstance(data[key], (dict, list)):
            yield from _places(data[key])


def mutated_structure(dice, text, donor):
    (case,), (other,) = (yaml.load(each, yaml.CSafeLoader)["cases"] for each in (text, donor))
    for _ in range(dice.choice((1, 1, 2))):
        labels = ("id", "description", "tags", "clauses", "program") if dice.random() < 0.9 else ()
        places = [each for each in _places(case) if each[1] not in labels and each[0] is not case.get("clauses")]
        holder, key = dice.choice(places or [(case, "inputs")])
        source, name = dice.choice(list(_places(dice.choice((case, other)))))
        value = copy.deepcopy(dice.choice(odd_values()) if dice.random() < 0.6 else source[name])
        if dice.random() < 0.7:
            holder[key] = value
        elif isinstance(holder, list):
            holder.append(value)
        else:
            holder[name] = value
    return yaml.dump({"cases": [case]}, Dumper=yaml.CSafeDumper, sort_keys=False)


def mutated_bytes(dice, content):
    at = dice.randrange(len(content))
    return content[:at] + dice.randbytes(dice.randrange(3)) + content[at + dice.choice((0, 1, 5, len(content))) :]


def program_mutant(seed):
    dice = random.Random(seed)
    case, donor = dice.sample(suite(), 2)
    mutate = dice.choice((mutated_tokens, mutated_lines, mutated_syntax, mutated_syntax, mutated_syntax))
    program = mutate(dice, case.program, donor.program)
    return Case("mutant", program, inputs=dice.choice((case.inputs, {})), schedule=case.schedule, passes=case.passes)


def file_mutant(seed):
    dice = random.Random(seed)
    text, donor = (cases.dumps([case]) for case in dice.sample(suite(), 2))
    mutate = dice.choice((mutated_tokens, mutated_lines, mutated_structure, mutated_structure, mutated_structure))
    content = mutate(dice, text, donor).encode(dice.choice(("utf-8",) * 9 + ("utf-16",)))
    return mutated_bytes(dice, content) if dice.random() < 0.1 else content


# What must hold


def is_read(case):
    """Whether the parser accepts the program. If so, every later stage must cope with it."""
    try:
        module = case.parse()
    except IRError as error:
        assert 1 <= error.span.line <= len(re.split("\r\n|\r|\n", case.program)) + 1
        return False
    printed = str(module)
    again = parse(printed, "unified")
    assert str(again) == printed and structural_equal(parse(printed), module)
    try:
        front = prepare(case, Cursor(0, encoding="explicit"))
        emit(lower(front.final))
    except IRError as error:
        assert error.code != "broken-pass", error
        return True
    if case.expect.ir:
        cases.ir_mismatch(case, front.written, front.final)
    cases.analysis_mismatch(case, front.final)
    with contextlib.suppress(IRError):
        interpret(module, cases.bind(case, module).arguments(), max_steps=20_000)
    return True


def check_program(case):
    try:
        return is_read(case)
    except CaseError as error:
        assert error.place
        return True


def check_file(path, content):
    """Whether the loader accepts the file."""
    path.write_bytes(content)
    try:
        found = cases.load_file(path)
    except CaseError as error:
        assert error.place.path == str(path) and 1 <= error.place.line <= len(content) + 1
        return False
    for case in found:
        check_program(case)
    return True


def test_mutated_programs_are_read_or_refused():
    accepted = [check_program(program_mutant(seed)) for seed in range(MUTANTS)]
    assert 0.05 < sum(accepted) / MUTANTS < 0.95


def test_mutated_case_files_are_read_or_refused(tmp_path):
    accepted = [check_file(tmp_path / "mutant.yaml", file_mutant(seed)) for seed in range(MUTANTS)]
    assert 0.05 < sum(accepted) / MUTANTS < 0.95


@QUICK
@given(st.sampled_from(["", "@T.prim_func\ndef main():\n    "]), st.text(st.characters()))
def test_any_text_is_a_program_or_a_located_error(start, text):
    check_program(Case("text", start + text))


@pytest.mark.parametrize("name", ["any.yaml", "any.py", "any.md"])
@QUICK
@given(
    start=st.sampled_from([b"", b"cases:\n- id: ", b"```yaml\nid: "]), content=st.binary() | st.text().map(str.encode)
)
def test_any_bytes_are_cases_or_a_located_error(tmp_path_factory, name, start, content):
    check_file(tmp_path_factory.getbasetemp() / name, start + content)
