"""Functions and modules."""

from __future__ import annotations

from bufir import codes
from bufir.errors import IRError
from bufir.ir.access import Encoding
from bufir.ir.buffer import Buffer
from bufir.ir.dtype import DType
from bufir.ir.expr import Var
from bufir.ir.node import Annotations, Node, node
from bufir.ir.stmt import Seq


@node
class Function(Node):
    name: str
    params: tuple[Var | Buffer, ...]
    body: Seq
    encoding: Encoding
    returns: DType | None = None
    noalias: bool = False
    """Whether callers promise that a buffer parameter that is written overlaps no other."""
    private: bool = False
    annotations: Annotations = ()

    @property
    def buffer_params(self) -> tuple[Buffer, ...]:
        return tuple([param for param in self.params if isinstance(param, Buffer)])

    @property
    def size_vars(self) -> tuple[Var, ...]:
        """The variables that the arguments' layouts define: `n` in a shape is one, `n + 1` is not."""
        found = [each for buffer in self.buffer_params for each in buffer.layout if type(each) is Var]
        return tuple(dict.fromkeys([var for var in found if var not in self.params])) if found else ()


@node
class Module(Node):
    """Functions in one encoding. Unlike other nodes, modules compare by structure."""

    functions: tuple[Function, ...]

    @property
    def encoding(self) -> Encoding:
        return self.functions[0].encoding

    @property
    def entry(self) -> Function:
        """The function that a caller runs: `main`, or else the only one, or else the only public one."""
        if len(self.functions) == 1:
            return self.functions[0]
        for candidates in (
            [function for function in self.functions if function.name == "main"],
            [function for function in self.functions if not function.private],
        ):
            if len(candidates) == 1:
                return candidates[0]
        names = ", ".join(f"`{function.name}`" for function in self.functions)
        raise IRError(codes.NO_ENTRY, f"any of {names} could be the entry", self.span, "name one `main`")

    def __getitem__(self, name: str) -> Function:
        return {function.name: function for function in self.functions}[name]

    def __eq__(self, other: object) -> bool:
        from bufir.ir.structural import structural_equal

        return isinstance(other, Module) and structural_equal(self, other)

    def __hash__(self) -> int:
        from bufir.ir.structural import structural_hash

        return structural_hash(self)

    def __str__(self) -> str:
        from bufir.script import to_script

        return to_script(self)
