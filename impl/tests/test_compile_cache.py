"""Batches, the cache, and compilers that are missing, slow or not what they were."""

import gc
import multiprocessing
import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest

import bufir
from bufir.codegen import generate
from bufir.runtime import Cache, compile_programs, compiler, libraries, load, sanitizer_environment


def returning(*values):
    return [generate(bufir.parse(f"@T.prim_func\ndef main() -> T.int32:\n    return {value}")) for value in values]


def run(values, target="c -O0", **options):
    """What each kernel returns, or its error code, and which came from the cache."""
    programs = returning(*values)
    built = compile_programs(programs, target, **options)
    results = [getattr(each, "code", None) or load(*pair)() for *pair, each in zip(programs, built, built, strict=True)]
    return results, [getattr(each, "cached", False) for each in built]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / "cache"


@pytest.fixture
def wrapper(tmp_path, monkeypatch):
    """Puts a script behind $CC. It runs `action` on each `$source`, and logs a line for each."""

    def write(action=":"):
        path = tmp_path / "wrapper"
        loop = f'for source; do case "$source" in *.c) echo >> {tmp_path}/log; {action};; esac; done'
        path.write_text(f'#!/bin/sh\n{loop}\nexec cc "$@"\n')
        path.chmod(0o755)
        os.utime(path, (1, 1))
        monkeypatch.setenv("CC", f"{path} -g")
        return lambda: len((tmp_path / "log").read_text())

    return write


@pytest.mark.skipif(not os.path.exists("/proc/self/maps"), reason="needs /proc")
def test_a_library_is_unloaded_with_its_last_kernel():
    (program,) = returning(41)
    (compiled,) = compile_programs([program], "c -O0")
    loaded = load(program, compiled)
    libraries._open.cache_clear()
    gc.collect()
    assert (loaded(), compiled.library in Path("/proc/self/maps").read_text()) == (41, True)
    del loaded
    gc.collect()
    assert compiled.library not in Path("/proc/self/maps").read_text()


def test_one_run_of_the_compiler_and_then_only_what_changed(wrapper):
    runs = wrapper()
    assert run([1, 2, 1, 3]) == ([1, 2, 1, 3], [False] * 4)
    assert run([3, 2]) == ([3, 2], [True, True])
    assert runs() == 1
    assert run([1, 7, 3]) == ([1, 7, 3], [True, False, True])
    assert run([1], "c -O1") == ([1], [False])
    assert run([4, 5, 6], jobs=2)[0] == [4, 5, 6]


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_only_a_light_kernel_at_o2_goes_without_the_passes_for_long_loops(tmp_path):
    (tmp_path / "logged").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/flags\nexec gcc "$@"\n')
    (tmp_path / "logged").chmod(0o755)

    def flags(size, text):
        head = f'@T.prim_func\ndef main(A: T.Buffer(({size},), "int32")):\n'
        target = bufir.Target(text, str(tmp_path / "logged"))
        compile_programs([generate(bufir.parse(f"{head}    for i in range(A.shape[0]): A[i] = i"), target)], target)
        return (tmp_path / "flags").read_text().split()

    assert "-fno-gcse" in flags(4, "c -O2")
    assert "-fno-gcse" not in [*flags(100_000, "c -O2"), *flags('"n"', "c -O2"), *flags(4, "c -O3")]
    asked = flags(4, "c -O2 -fgcse")
    assert asked.index("-fgcse") > asked.index("-fno-gcse")


FAULT = 'sed -i.old s/1234/4321/ "$source"'


def test_a_wrapper_that_changes_in_place_is_another_compiler(wrapper):
    for action, value in ((FAULT.replace("4321", "1234"), 1234), (FAULT, 4321), (":", 1234)):
        wrapper(action)
        assert run([1234]) == ([value], [False])


def test_so_is_one_that_a_variable_or_another_script_changes(wrapper, tmp_path, monkeypatch):
    (tmp_path / "hook.sh").write_text(":")
    wrapper(f'. {tmp_path}/hook.sh; [ -z "$BREAK_IT" ] || {FAULT}')
    assert run([1234])[0] == [1234]
    monkeypatch.setenv("BREAK_IT", "1")
    assert run([1234])[0] == [4321]
    monkeypatch.delenv("BREAK_IT")
    assert run([1234]) == ([1234], [True])
    (tmp_path / "hook.sh").write_text(FAULT)
    assert run([1234])[0] == [4321]


@pytest.mark.parametrize("condition", ["[ -s {0}/mode ]", '[ "$(cat "$(dirname "$0")/mode")" = bad ]'])
def test_so_is_one_that_a_data_file_changes(wrapper, tmp_path, condition):
    (tmp_path / "mode").write_text("")
    wrapper(f"wc -l < {tmp_path}/log; if {condition.format(tmp_path)}; then {FAULT}; fi")
    assert run([1234])[0] == [1234]
    assert run([1234]) == ([1234], [True])
    (tmp_path / "mode").write_text("bad")
    assert run([1234])[0] == [4321]


def test_a_failing_batch_costs_only_the_guilty_program(wrapper):
    wrapper('if grep -q "= 666" "$source"; then exit 1; fi')
    assert run([1, 2, 666, 4, 5])[0] == [1, 2, "compile-failed", 4, 5]


def test_a_compiler_that_refuses_everything_is_not_bisected(wrapper):
    runs = wrapper("exit 1")
    assert run(range(20))[0] == ["compile-failed"] * 20
    assert runs() == 2


def test_a_compiler_that_hangs_is_stopped(wrapper, monkeypatch):
    wrapper("sleep 60")
    monkeypatch.setattr(compiler, "TIME_LIMIT", 0.5)
    (error,) = compile_programs(returning(1))
    assert "did not finish" in error.message


@pytest.mark.parametrize("command", ["no-such-compiler", "false", "cc 'unclosed"])
def test_a_missing_compiler(monkeypatch, command):
    monkeypatch.setenv("CC", command)
    with pytest.raises(bufir.IRError) as raised:
        run([1])
    assert raised.value.code == "no-compiler"
    assert "unclosed" in command or "apt install gcc" in raised.value.hint


@pytest.mark.parametrize("damage", [lambda data: data[:1000], lambda data: b"", lambda data: data[:-1] + b"\xff"])
def test_a_damaged_library_is_compiled_again(folder, damage):
    compile_programs(returning(1), "c -O0")
    (library,) = (folder / "libraries").iterdir()
    library.write_bytes(damage(library.read_bytes()))
    assert run([1]) == ([1], [False])
    assert run([1]) == ([1], [True])


def test_a_damaged_link_is_compiled_again(folder):
    run([1])
    run([2])
    first, second = (folder / "kernels").iterdir()
    first.unlink()
    first.symlink_to(second.readlink())
    second.unlink()
    second.write_text("junk")
    assert run([1, 2]) == ([1, 2], [False, False])


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("a file in the way")
    assert run([1, 2])[0] == [1, 2]


def test_pruning_drops_the_least_recently_used(folder):
    for age, value in enumerate((3, 2, 1)):
        (built,) = compile_programs(returning(value), "c -O0")
        os.utime(built.library, (0, time.time() - 3600 * (age + 1)))
    leftover = folder / "libraries" / "killed.part"
    leftover.touch()
    os.utime(leftover, (0, time.time() - 1000))
    Cache(folder, max_bytes=2 * os.path.getsize(built.library)).prune()
    assert len(list((folder / "libraries").iterdir())) == len(list((folder / "kernels").iterdir())) == 1
    assert run([1, 2, 3])[1] == [False, False, True]


def test_concurrent_runs_share_a_cache():
    def check(first):
        assert run(range(first, first + 4))[0] == list(range(first, first + 4))

    workers = [multiprocessing.get_context("fork").Process(target=check, args=(each,)) for each in (0, 0, 1, 2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0] * 4
    assert all(run(range(6))[1])


@pytest.mark.parametrize("name", ["libclang_rt.asan.so", f"libclang_rt.asan-{os.uname().machine}.so"])
def test_either_name_of_clangs_sanitizer_library_is_found(name, tmp_path, monkeypatch):
    (tmp_path / name).touch()
    (tmp_path / "clang").write_text(
        f'case $1 in --version) echo clang version 20;; *) echo "{tmp_path}/${{1#*=}}";; esac'
    )
    monkeypatch.setenv("CC", f"sh {tmp_path}/clang")
    assert sanitizer_environment("c -O1 -fsanitize=address")["LD_PRELOAD"] == str(tmp_path / name)
