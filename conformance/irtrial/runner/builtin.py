"""The project's own compiler, as an implementation."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from bufir.codegen import Program, emit
from bufir.errors import IRError
from bufir.ir import Module
from bufir.passes import PASSES, run_passes
from bufir.passes.pipeline import pass_names
from bufir.runtime import Cache, Compiled, compile_programs, load, sanitizer_environment
from bufir.runtime.compiler import Compiler
from bufir.target import Target, TargetMap
from irtrial.cases import Case
from irtrial.runner.implementation import Implementation, Kernel
from irtrial.runner.options import Options


class Bufir(Implementation):
    uses_passes = True

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        distinct: TargetMap[Target] = TargetMap()
        for target in map(Target.of, options.targets or ["c -O2"]):
            distinct.setdefault(target, target)
        self._targets = {target.text: target for target in distinct.values()}
        self.targets = tuple(self._targets)
        # Asked here, where no worker's clock runs. The floor lets a sound compiler start on a busy machine.
        self._patience = max(options.timeout, 2.0)
        self._compiler = Compiler.of(self._targets[self.targets[0]], self._patience)
        for text in self.targets:
            for name in self.lowering(text):
                PASSES[name]
        self._cleanup = ExitStack()
        self._cache = Cache.default() if options.cache else self._cleanup.enter_context(Cache.temporary())

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def describe(self) -> dict[str, str]:
        version = self._compiler.version.partition("\n")[0]
        return {"compiler": shlex.join(self._compiler.command), "compiler_version": version}

    def lowering(self, target: str) -> Sequence[str]:
        return pass_names(self._targets[target])

    def translate(self, case: Case, module: Module, target: str, enter: Callable[[str], None]) -> Program:
        for name in self.lowering(target):
            enter(name)
            module = run_passes(module, [name], verify_each=self.options.verify_each)
        enter("codegen")
        return emit(module, self._targets[target])

    def compile(self, translations: Sequence[Program], target: str) -> list[Kernel | Exception]:
        built = compile_programs(translations, self._targets[target], cache=self._cache)
        return [
            compiled if isinstance(compiled, IRError) else partial(_call, program, compiled)
            for program, compiled in zip(translations, built, strict=True)
        ]

    def is_exact(self, target: str) -> bool:
        return not self._targets[target].vector_math

    def environment(self) -> dict[str, str]:
        # A target with more sanitizers needs all that one with fewer does.
        needs = sorted((sanitizer_environment(each, self._patience) for each in self._targets.values()), key=len)
        return {name: value for need in needs for name, value in need.items()}


def _call(program: Program, compiled: Compiled, *arguments: Any) -> Any:
    return load(program, compiled)(*arguments)
