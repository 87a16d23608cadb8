"""Whatever a file holds that could be run is checked, or refused by its line, or named as not checked."""

import textwrap

import pytest

from bufir import parse
from bufir.errors import IRError
from bufir.script.parser import modules
from irtrial.cases import load_file
from irtrial.cases.sources import load, load_kernels, parse_or_refuse
from irtrial.cli import main
from irtrial.runner import Options, run_cases

IMPORT = "from tvm.script import tirx as T\n"


def kernel(name="main", body="A[0] = 1", decorator="@T.prim_func\n"):
    return f'{decorator}def {name}(A: T.Buffer((4,), "int32")):\n{indented(body)}\n'


def indented(text, margin="    "):
    return textwrap.indent(text, margin)


def module(*members):
    return "@I.ir_module\nclass Module:\n" + indented("".join(members))


def case_file(program, name="c"):
    return f"id: {name}\nprogram: |\n{indented(program)}"


def verdicts(path, text):
    path.write_text(text)
    cases = load([path])
    results = run_cases(cases, Options())
    return {case.id.rpartition(":")[2]: result.status for case, result in zip(cases, results, strict=True)}


# Each follows a kernel that is right, in lines 2 to 4.
@pytest.mark.parametrize(
    ("rest", "line", "words"),
    [
        ("if True:\n" + indented(kernel("other")), 7, "under `if`"),
        ("if True:\n" + indented(kernel()), 7, "under `if`"),
        ("if False:\n    pass\nelse:\n" + indented(module(kernel())), 9, "under `if`"),
        ("with target:\n" + indented(kernel("other")), 7, "under `with`"),
        ("try:\n    pass\nexcept ImportError:\n" + indented(kernel("other")), 9, "under `try`"),
        ("for n in (1, 2):\n" + indented(kernel("other")), 7, "under `for`"),
        ("def make(n):\n" + indented(kernel("other")), 7, "inside the function `make`"),
        ("class Module:\n" + indented(kernel("other")), 7, "@I.ir_module"),
        ("@I.irmodule\nclass Module:\n" + indented(kernel("other")), 8, "@I.ir_module"),
        (kernel("other", decorator="@T.primfunc\n"), 6, "did you mean `T.prim_func`"),
        (kernel("other", decorator="@prim_func\n"), 6, "`prim_func`"),
        (kernel("other", decorator=""), 5, "no decorator"),
        (kernel("other", decorator="@T.prim_func\nasync "), 6, "`async`"),
        ("A[4] = 1\n", 5, "outside `main`"),
        ("for i in range(5):\n    A[i] = 1\n", 5, "outside `main`"),
        ("T.evaluate(0)\n", 5, "outside `main`"),
        ("@T.inline\ndef put(B):\n    B[0] = 1\nB[1] = 1\n", 8, "outside `put`"),
        ("main = scheduled()\n", 5, "replaced"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_what_would_be_passed_over_is_refused_by_its_line(tmp_path, rest, line, words):
    text = IMPORT + kernel() + rest
    (tmp_path / "k.py").write_text(text)
    good, stray = load_kernels(tmp_path / "k.py")
    assert parse_or_refuse(good).entry.name == "main"
    assert stray.id != good.id and stray.place.line == line
    for read in (stray.parse, lambda: parse(text)):
        with pytest.raises(IRError) as caught:
            read()
        assert (caught.value.code, caught.value.span.line) == ("unsupported-construct", line)
        assert words in str(caught.value)


def test_the_python_around_a_kernel_is_no_stray(tmp_path):
    rest = """
        main = main.with_attr("global_symbol", "main")
        @T.inline
        def put(B: T.Buffer((4,), "int32")):
            B[0] = 1
        @tvm.tir.transform.prim_func_pass(opt_level=0)
        def my_pass(function, buffer: tvm.tir.Buffer):
            return function
        tvm.tirx.build(main)
        def test_it(A):
            A[0] = 1
        if __name__ == "__main__":
            A = numpy.zeros(4)
            tvm.compile(main)(A)
    """
    (tmp_path / "k.py").write_text(IMPORT + kernel() + textwrap.dedent(rest))
    assert [case.kernel for case in load_file(tmp_path / "k.py")] == ["main"]


def test_a_folder_does_not_hide_a_file_whose_only_decorator_is_misspelt(tmp_path):
    (tmp_path / "k.py").write_text(kernel(decorator="@T.primfunc\n"))
    assert [case.kernel for case in load([tmp_path])] == ["main"]


def test_each_part_of_a_model_has_its_own_verdict(tmp_path):
    text = module(
        'I.module_attrs({"a": 1})\n',
        kernel("right", "Module.helper(A.data)", "@T.prim_func(private=True)\n"),
        kernel("helper"),
        kernel("wrong", "A[4] = 1"),
        kernel("unreadable", 'T.call_packed("f")'),
        kernel("misspelt", decorator="@T.primfunc\n"),
        kernel("ping", "Module.pong(A.data)"),
        kernel("pong", "Module.ping(A.data)"),
        "@R.function\ndef main(x: R.Tensor((4,))):\n    cls = Module\n    return R.call_tir(cls.right, (x,))\n",
    )
    assert verdicts(tmp_path / "m.py", text) == {
        "Module.right": "passed",
        "Module.wrong": "error",
        "Module.unreadable": "unsupported",
        "Module.misspelt": "unsupported",
        "Module.ping": "error",
        "Module.main": "skipped",
    }
    with pytest.raises(IRError, match=r"`misspelt`"):
        parse(text)


def test_a_kernel_of_a_module_is_read_without_the_others(tmp_path, monkeypatch):
    (tmp_path / "m.py").write_text(module(*[kernel(f"k{number}") for number in range(30)]))
    read, read_function = [], modules.read_function
    monkeypatch.setattr(modules, "read_function", lambda *args: read.append(1) or read_function(*args))
    assert [case.parse().entry.name for case in load_file(tmp_path / "m.py")] == [f"k{n}" for n in range(30)]
    assert len(read) == 30


def test_a_function_that_a_case_never_calls_is_checked_too(tmp_path):
    wrong = kernel("spare", "A[4] = 1")
    for program in (module(wrong, kernel()), kernel() + wrong):
        assert verdicts(tmp_path / "c.yaml", case_file(program)) == {"c": "passed", "c.spare": "error"}
    called = module(kernel("helper"), kernel(body="Module.helper(A.data)"))
    assert verdicts(tmp_path / "c.yaml", case_file(called)) == {"c": "passed"}
    caller = module(kernel(), kernel("driver", "Module.main(A.data)"))
    assert verdicts(tmp_path / "c.yaml", case_file(caller)) == {"c": "passed", "c.driver": "error"}


def test_a_dedented_statement_in_a_case_is_refused(tmp_path):
    assert verdicts(tmp_path / "c.yaml", case_file(kernel() + "A[4] = 1\n")) == {"c": "unsupported"}


CASE = case_file(kernel())


@pytest.mark.parametrize(
    "text",
    [
        f"~~~yaml\n{CASE}~~~\n",
        f"```YAML\n{CASE}```\n",
        f"``` yml title=x\n{CASE}```\n",
        f"```{{.yaml}}\n{CASE}```\n",
        f"```\n{CASE}```\n",
        f"````yaml\n{CASE}description: |\n  ```\n````\n",
        f"```yaml\n{CASE}",
        "- item\n\n" + indented(f"```yaml\n{CASE}```\n", "  "),
        indented(f"```yaml\n{CASE}```\n", "> "),
        f"<details>\n```yaml\n{CASE}```\n</details>\n",
        f"Text\n\n{indented(CASE)}",
        f"```yaml\n{CASE}```\n".replace("\n", "\r"),
        f"````markdown\n```yaml\n{CASE}```\n````\n```yaml\n{CASE}```\n".replace("A[0]", "A[1]", 1),
    ],
    ids=range(13),
)
def test_a_case_in_any_code_block_is_found_where_it_stands(tmp_path, text):
    (tmp_path / "d.md").write_text(text)
    (case,) = load_file(tmp_path / "d.md")
    place = case.locate(case.parse().entry.body.stmts[0].span)
    assert text.splitlines()[place.line - 1][place.column - 1 :] == "A[0] = 1"


def test_the_commands_name_what_they_do_not_check(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "model.py": module(kernel("add"), "@R.function\ndef forward(x):\n    return x\n"),
        "before.py": kernel(),
        "after.py": kernel() + "if True:\n" + indented(kernel(body="A[0] = 2")),
        "c.yaml": case_file(kernel() + kernel("spare")),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert main(["run", "model.py", "-j", "1"]) == 0
    assert "not checked: model.py:Module.forward" in capsys.readouterr().out
    assert main(["equiv", "before.py", "after.py"]) != 0
    assert "under `if`" in "".join(capsys.readouterr())
    assert main(["record", "c.yaml", "-j", "1"]) == 0
    assert [bool(case.expect.outputs) for case in load_file("c.yaml")] == [True, False]
