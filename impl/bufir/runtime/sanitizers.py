"""What a process needs in order to load kernels that were compiled with a sanitizer."""

import os

from bufir import codes
from bufir.errors import IRError
from bufir.runtime.compiler import Compiler, run
from bufir.target import Target


def sanitizer_environment(target: Target | str, time_limit: float | None = None) -> dict[str, str]:
    """Variables that the process must be started with. A finding is then reported on stderr, and ends it."""
    target = Target.of(target)
    if not target.sanitizers:
        return {}
    compiler = Compiler.of(target, time_limit)
    # Python itself leaks at exit, and an allocation that fails is the kernel's to report.
    variables = {"ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1", "UBSAN_OPTIONS": "halt_on_error=1"}
    if compiler.is_clang:
        runtime = "asan" if "address" in target.sanitizers else "ubsan_standalone"
        # Newer releases have the machine in the folder's name, and older ones in the file's.
        names = [f"libclang_rt.{runtime}.so", f"libclang_rt.{runtime}-{os.uname().machine}.so"]
        variables["LD_PRELOAD"] = _library(compiler, names, target, time_limit)
    elif "address" in target.sanitizers:
        variables["LD_PRELOAD"] = _library(compiler, ["libasan.so"], target, time_limit)
    return variables


def _library(compiler: Compiler, names: list[str], target: Target, time_limit: float | None) -> str:
    for name in names:
        if os.path.isfile(path := run([*compiler.command, f"-print-file-name={name}"], time_limit)[1].strip()):
            return os.path.realpath(path)
    message = f"the target `{target}` needs `{'` or `'.join(names)}`, which `{compiler.command[0]}` does not have"
    raise IRError(codes.BAD_TARGET, message, hint="install its sanitizer libraries, such as libasan or libclang-rt-dev")
