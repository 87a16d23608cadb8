"""Having TVM parse and compile a text, and telling what it lacks from where it breaks."""

import importlib
import re
from collections.abc import Callable
from typing import Any
from unittest import mock

import tvm
from tvm.script import tirx
from tvm.script.parser.core import dispatch
from tvm.tirx.script.parser import operation

from bufir import codes
from bufir.errors import IRError
from bufir.script.parser.values import Wording
from irtrial.runner.implementation import Unsupported

_REFUSALS = {
    r"unknown intrinsic .*name=\"tirx\.(\w+)\"": "TVM has no `{}` for this target and type",
    r"Failed to vectorize loop with extent": "TVM vectorizes only a loop of constant extent",
    r"Cannot unroll non-constant loop": "TVM unrolls only a loop of constant extent",
    r"Loop kind (\w+) is invalid for irregular loop": "TVM has no `break` or `continue` in a loop that is {}",
    r"is used inside the non-opaque current block": "in TVM, a block with axes cannot use the loops around it",
    r"Unknown device id in current IR": "TVM can neither allocate nor take a call's result in a called function",
    r"clz only supports 32 or 64": "TVM has no `clz` of under 32 bits",
    r"(?:reads|writes)\S+ without a prior DeclBuffer|not in the block's signature|auto detect buffer access": (
        "TVM cannot work out the regions of a block that has an init and defines buffers"
    ),
    r"Nested parallel loop is not supported": "TVM has no nested parallel loops",
}
"""The errors by which TVM says on purpose that it lacks something. Any other is a failure to compile."""


def knows(wording: Wording) -> bool:
    """False for a function that only an older TVM has, or only we do."""
    return not wording.form.startswith("T.") or hasattr(tirx, wording.form[2:])


def parsed(source: str) -> Any:
    """What `@T.prim_func` makes of `source` in a program that has not imported Relax's parser.

    That import, which `from_source` always makes, replaces the rules for `<` and its like, and so their types.
    """
    importlib.import_module("tvm.script.parser.relax")
    with mock.patch.dict(dispatch.OpVTable):
        operation._register_expr_op(tvm.tirx.Expr)
        return tvm.script.from_source(source)


def build(source: str, target: Any, enter: Callable[[str], None]) -> Callable[..., Any]:
    """The function `main` of `source`, which must come from `to_tvm`: TVM's parser evaluates it as Python."""
    stage = "its parser"

    @tvm.instrument.pass_instrument
    class Follower:
        def run_before_pass(self, _module: Any, info: Any) -> None:
            nonlocal stage
            stage = f"`{info.name}`"
            enter(str(info.name))

        def run_after_pass(self, _module: Any, _info: Any) -> None:
            nonlocal stage
            stage = "its code generator"
            enter("compile")

    enter("compile")
    try:
        program = parsed(source)
        with tvm.transform.PassContext(instruments=[Follower()]):
            function: Callable[..., Any] = tvm.compile(program, target=target).jit()["main"]
    except MemoryError:
        raise
    except Exception as error:
        enter("compile")
        for pattern, lack in _REFUSALS.items():
            if found := re.search(pattern, str(error)):
                raise Unsupported(lack.format(*found.groups())) from None
        headline, _, detail = str(error).strip().removeprefix("error: ").partition("\n")
        raise IRError(codes.COMPILE_FAILED, f"TVM fails in {stage}: {headline}\n{detail}".strip()) from None
    return function
