"""From C to something that Python can call."""

from collections.abc import Iterable
from typing import overload

from bufir.analysis.verifying.verifier import verify
from bufir.codegen import generate
from bufir.errors import IRError
from bufir.ir import Module
from bufir.runtime.batch import Compiled, compile_programs
from bufir.runtime.cache import Cache
from bufir.runtime.compiler import Compiler, compiler_identity
from bufir.runtime.kernel import Kernel, load
from bufir.runtime.repeats import repeater_source
from bufir.runtime.sanitizers import sanitizer_environment
from bufir.target import DEFAULT_TARGET, Target, TargetMap

__all__ = [
    "Cache",
    "Compiled",
    "Compiler",
    "Kernel",
    "build",
    "compile_programs",
    "compiler_identity",
    "load",
    "sanitizer_environment",
]


@overload
def build(module: Module, target: Target | str = ..., *, cache: Cache | None = ...) -> Kernel: ...  # type: ignore[overload-overlap]
@overload
def build(module: Module, target: Iterable[Target | str], *, cache: Cache | None = ...) -> TargetMap[Kernel]: ...
def build(
    module: Module, target: Target | str | Iterable[Target | str] = DEFAULT_TARGET, *, cache: Cache | None = None
) -> Kernel | TargetMap[Kernel]:
    """Compile the entry of `module` for one target, or for each of several."""
    if not isinstance(module, Module):
        raise TypeError(f"`build` takes a Module, as `bufir.parse` returns, not {type(module).__name__}")
    if isinstance(target, Iterable) and not isinstance(target, str):
        distinct = TargetMap((each, None) for each in target)
        return TargetMap((each, build(module, each, cache=cache)) for each in distinct)
    target = Target.of(target)
    verify(module)
    program = generate(module, target)
    compiled, repeater = compile_programs([program, repeater_source()], target, cache=cache)
    if isinstance(compiled, IRError):
        raise compiled
    return Kernel(program, compiled, None if isinstance(repeater, IRError) else repeater)
