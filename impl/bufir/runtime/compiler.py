"""Running the C compiler."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import select
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bufir import codes
from bufir.errors import IRError
from bufir.ir import INT32, INT64
from bufir.runtime.identity import fingerprint, subprograms
from bufir.target import Target, processor

TIME_LIMIT = 120.0
"""Seconds for one run of the compiler."""
_MAX_OUTPUT = 16 << 20

_DESCRIPTIONS: dict[object, tuple[str, list[str]]] = {}
"""What each compiler has said of itself: its version, and where it looks for its programs."""

# These come after the target's options, since the meaning of programs rests on them.
_REQUIRED = [
    "-std=c11",
    "-D_GNU_SOURCE",
    "-ffp-contract=off",
    "-fno-builtin",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fno-trapping-math",
    # The vectorizers of C compilers have changed what programs compute. clang takes gcc's names for these two.
    "-fno-tree-vectorize",
    "-fno-tree-slp-vectorize",
    "-fPIC",
    "-shared",
    "-pipe",
]
_FOR_LONG_LOOPS = (
    "expensive-optimizations thread-jumps tree-dominator-opts tree-bit-ccp tree-pre code-hoisting gcse "
    "rerun-cse-after-loop tree-loop-ivcanon move-loop-invariants forward-propagate dce dse schedule-insns2 ivopts "
    "tree-ch tree-loop-im tree-scev-cprop tree-sink tree-slsr tree-loop-distribute-patterns "
    "reorder-blocks reorder-blocks-and-partition align-loops align-jumps shrink-wrap lra-remat cprop-registers"
)
"""Passes that take nearly half of gcc's time at `-O2`, and save a light kernel a few microseconds at most."""
_INSTALL = (
    "install one (`apt install gcc`, `dnf install gcc` or `xcode-select --install`), or set CC to the command of one"
)


@dataclass(frozen=True)
class Compiler:
    """A compiler that has been found to run, with the flags for one target."""

    command: tuple[str, ...]
    version: str
    flags: tuple[str, ...]
    identity: str
    """A digest that differs between any two compilers that could turn one C text into different code."""

    @staticmethod
    def of(target: Target, time_limit: float | None = None) -> Compiler:
        """`time_limit` is for each question that the compiler is asked about itself."""
        key = target.compiler, fingerprint(target.compiler), tuple(each for each in target.flags if each[:2] == "-B")
        if key not in _DESCRIPTIONS:
            _DESCRIPTIONS[key] = _version(target.compiler, time_limit), _prefixes((*key[0], *key[2]), time_limit)
        version, prefixes = _DESCRIPTIONS[key]
        digest = key[1], subprograms(prefixes)
        flags = _flags(target, version)
        cpu = processor() if any(flag.endswith("native") for flag in (*target.compiler, *flags)) else ""
        identity = hashlib.sha256(repr((digest, version, flags, cpu, os.uname().machine)).encode()).hexdigest()
        return Compiler(target.compiler, version, flags, identity)

    @property
    def is_clang(self) -> bool:
        return _is_clang(self.version)

    def for_light_kernels(self) -> Compiler:
        fewer = [] if self.is_clang else [*[f"-fno-{name}" for name in _FOR_LONG_LOOPS.split()], "-fira-region=one"]
        return replace(self, flags=(*fewer, *self.flags), identity="".join([self.identity, *fewer]))

    def compile(self, source: str) -> bytes:
        """A shared library."""
        try:
            with tempfile.TemporaryDirectory(prefix="irtrial-") as folder:
                text, library = Path(folder, "kernels.c"), Path(folder, "kernels.so")
                text.write_text(source, encoding="ascii")
                threads = ["-pthread"] if "<pthread.h>" in source else []
                status, output = run([*self.command, *self.flags, *threads, str(text), "-o", str(library), "-lm"])
                if status == 0 and library.is_file():
                    return library.read_bytes()
                report = "\n".join(output.replace(folder + os.sep, "").splitlines()[:20])
        except OSError as error:
            raise IRError(
                codes.COMPILE_FAILED, f"cannot compile: {error}", hint="set TMPDIR to a folder with room"
            ) from None
        outcome = f"ended with status {status}" if status else "wrote no library"
        raise IRError(codes.COMPILE_FAILED, f"`{shlex.join(self.command)}` {outcome}\n{report}".rstrip())


def compiler_identity(target: Target | str) -> str:
    """Raises `no-compiler` if the target's compiler cannot be run."""
    return Compiler.of(Target.of(target)).identity


def _is_clang(version: str) -> bool:
    return "clang" in version.partition("\n")[0].lower()


def _flags(target: Target, version: str) -> tuple[str, ...]:
    is_clang, is_x86 = _is_clang(version), os.uname().machine == "x86_64"
    defaults, required = ["-Wno-psabi"], [*_REQUIRED, *(["-masm=att"] if is_x86 else [])]
    required += ["-fwrapv"] * (INT32.wraps or INT64.wraps)
    if is_clang:
        defaults += ["-fbracket-depth=8192", "-Wno-pass-failed"]
    else:
        required += ["-fno-tree-loop-vectorize"]
        required += ["-fno-tree-loop-distribution"]  # with it, gcc 12 breaks a dependence along a diagonal
    if not is_clang and target.level == 3:
        defaults += ["-fno-loop-interchange", "-fno-loop-unroll-and-jam"]  # they undo the order that we chose
        defaults += ["-fno-tree-ter"]  # it puts interleaved chains of operations back one after another
    if target.level == 3 and is_x86:
        defaults += ["-mprefer-vector-width=512"]
        # Before 13, gcc has no costs for AVX-512 on AMD, and loads the operands of a register tile again and again.
        is_old_gcc = not is_clang and re.match(r".*\) (8|9|10|11|12)\.", version)
        if is_old_gcc and "-march=native" in target.flags and re.search("AMD.* avx512f", processor()):
            defaults += ["-mtune=icelake-server"]
    if target.sanitizers:
        defaults += ["-g", "-fno-sanitize-recover=all", *(["-shared-libsan"] if is_clang else [])]
    if "undefined" in target.sanitizers:
        defaults += ["-fsanitize=float-cast-overflow"]
    return (*defaults, *target.flags, *required)


def _version(command: tuple[str, ...], time_limit: float | None) -> str:
    try:
        status, output = run([*command, "--version"], time_limit)
    except IRError as error:
        raise IRError(codes.NO_COMPILER, f"{error.message} when asked for `--version`", hint=_INSTALL) from None
    except OSError as error:
        message = f"cannot run the C compiler `{shlex.join(command)}`: {error.strerror}"
        raise IRError(codes.NO_COMPILER, message, hint=_INSTALL) from None
    if status:
        said = f" ({output.strip().splitlines()[0][:200]})" if output.strip() else ""
        message = f"`{shlex.join(command)} --version` ended with status {status}{said}, so it is no working C compiler"
        raise IRError(codes.NO_COMPILER, message, hint=_INSTALL)
    return output


def _prefixes(command: tuple[str, ...], time_limit: float | None) -> list[str]:
    """What the driver puts before the name of a program that it runs: `-B`, the environment and its own folders."""
    listed = re.search(r": =(.*)", run([*command, "-print-search-dirs"], time_limit)[1])
    return listed[1].split(os.pathsep) if listed else []


def run(command: Sequence[str], time_limit: float | None = None) -> tuple[int, str]:
    """The exit status and all output. The command stays in our process group, so that Ctrl-C reaches it."""
    time_limit = time_limit or TIME_LIMIT
    deadline = time.monotonic() + time_limit
    # A worker for a sanitizer target preloads a run-time library that the compiler should not get.
    environment = {name: value for name, value in os.environ.items() if not (name == "LD_PRELOAD" and "san" in value)}
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
    ) as process:
        try:
            output = _read_all(process, deadline)
            if len(output) > _MAX_OUTPUT:
                raise IRError(codes.COMPILE_FAILED, f"`{command[0]}` printed more than {_MAX_OUTPUT >> 20} MiB")
            return process.wait(deadline - time.monotonic()), output.decode(errors="replace")
        except (TimeoutError, subprocess.TimeoutExpired):
            raise IRError(codes.COMPILE_FAILED, f"`{command[0]}` did not finish within {time_limit:g} s") from None
        finally:
            if process.returncode is None:
                _kill_tree(process.pid)


def _read_all(process: subprocess.Popen[bytes], deadline: float) -> bytearray:
    """Or a little more than the limit."""
    assert process.stdout is not None
    output, watcher = bytearray(), select.poll()
    watcher.register(process.stdout, select.POLLIN)
    while len(output) <= _MAX_OUTPUT:
        if (left := deadline - time.monotonic()) <= 0 or not watcher.poll(left * 1000):
            raise TimeoutError
        if not (part := os.read(process.stdout.fileno(), 1 << 16)):
            break
        output += part
    return output


def _kill_tree(pid: int) -> None:
    """A compiler driver leaves the work to its children, which would outlive it."""
    children: list[str] = []
    with contextlib.suppress(OSError):
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    for child in children:
        _kill_tree(int(child))
