"""Apache TVM as an implementation to judge: `--impl tvm`."""

import json
import os
import platform
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from bufir import codes, ir
from bufir.errors import IRError, suggestion
from bufir.ir.walk import subexpressions
from bufir.script.parser.modules import as_typed
from irtrial.cases import Case
from irtrial.plugins.tvm.script import to_tvm
from irtrial.runner.implementation import Implementation, Kernel
from irtrial.runner.options import Options

__all__ = ["Tvm", "to_tvm"]

_RELEASE = "0.27."


class Built(NamedTuple):
    source: str
    kernel: Kernel


class Tvm(Implementation):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._tvm = _import_tvm()
        self._targets = {_canonical(text): self._target(text) for text in options.targets or ["llvm"]}
        self.targets = tuple(self._targets)

    def describe(self) -> dict[str, str]:
        llvm = self._tvm.target.codegen.llvm_version_major()
        return {"compiler": "tvm", "compiler_version": f"{self._tvm.__version__}, LLVM {llvm}"}

    def translate(self, case: Case, module: ir.Module, target: str, enter: Callable[[str], None]) -> Built:
        """Builds too: TVM gains nothing from a batch, and this way a crash is laid at one case's door."""
        from irtrial.plugins.tvm.building import build, knows
        from irtrial.plugins.tvm.calling import call

        shifted = any(isinstance(value, Mapping) and "alias" in value for value in case.inputs.values())
        typed, wordings = as_typed(case.program, case.definition, case.entry)
        source = to_tvm(
            typed, aligned=not shifted, wordings={node: each for node, each in wordings.items() if knows(each)}
        )
        return Built(source, partial(call, build(source, self._targets[target], enter), module.entry))

    def compile(self, translations: Sequence[Built], target: str) -> list[Kernel | Exception]:
        return [each.kernel for each in translations]

    def is_exact(self, target: str) -> bool:
        return False  # LLVM folds calls of the math library in another precision

    def approximations(self, module: ir.Module, target: str) -> list[str]:
        floats = [
            expr for function in module.functions for expr in subexpressions(function.body) if expr.dtype.is_float
        ]
        called = {expr.name for expr in floats if isinstance(expr, ir.Call) and _is_formula(expr)}
        found = [f"TVM computes `{name}` by a formula of its own" for name in sorted(called)]
        if self._has_fma(self._targets[target]) and any(isinstance(expr, ir.Mul) for expr in floats):
            found.append("TVM fuses `a * b + c` on this target")
        return found

    def _has_fma(self, target: Any) -> bool:
        is_x86 = platform.machine().lower() in ("x86_64", "amd64")
        return not is_x86 or bool(self._tvm.target.codegen.target_has_features("fma", target))

    def _target(self, text: str) -> Any:
        hint = 'with `--impl tvm`, a target is `llvm`, or JSON such as {"kind": "llvm", "mcpu": "haswell"}'
        try:
            target = self._tvm.target.Target(text)
        except Exception as error:
            raise IRError(codes.BAD_TARGET, f"TVM does not know the target `{text}`", hint=hint) from error
        if target.kind.name != "llvm":
            raise IRError(codes.BAD_TARGET, f"`{text}` is not an LLVM target", hint=hint)
        host = self._tvm.target.Target("llvm")
        triple, cpu = target.attrs.get("mtriple", host.attrs["mtriple"]), target.attrs.get("mcpu", "generic")
        if triple.partition("-")[0] != host.attrs["mtriple"].partition("-")[0]:
            raise IRError(
                codes.BAD_TARGET, f"code for `{triple}` cannot run on this machine", hint="leave out `mtriple`"
            )
        if cpu not in (cpus := ["generic", *self._tvm.target.codegen.llvm_get_cpu_archlist(host)]):
            raise IRError(codes.BAD_TARGET, f"LLVM knows no CPU `{cpu}`", hint=suggestion(cpu, cpus))
        return target


def _is_formula(call: ir.Call) -> bool:
    """Whether TVM computes it in steps that the spec does not, with no bound on the error."""
    is_narrow = call.dtype.is_packed and call.name in ("rsqrt", "sigmoid")
    return is_narrow or call.name in ("atanh", "exp10", "tan", "tanh")


def _canonical(text: str) -> str:
    try:
        return json.dumps(json.loads(text), sort_keys=True)
    except ValueError:
        return text


def _import_tvm() -> Any:
    hint = "install it with `pip install 'irtrial[tvm]'`"
    # A loop that is wrongly marked parallel would otherwise pass on one run and fail on the next.
    os.environ.setdefault("TVM_NUM_THREADS", "1")
    try:
        import tvm
    except ImportError as error:
        raise IRError(codes.NO_COMPILER, f"`--impl tvm` needs Apache TVM {_RELEASE}x: {error}", hint=hint) from error
    version = getattr(tvm, "__version__", "of no version")
    if not version.startswith(_RELEASE):
        raise IRError(codes.NO_COMPILER, f"`--impl tvm` needs Apache TVM {_RELEASE}x, and found {version}", hint=hint)
    return tvm
