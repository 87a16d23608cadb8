"""TVMScript: reading it, which executes nothing, and printing it."""

from typing import TYPE_CHECKING

from bufir.ir import Node
from bufir.lazy import lazy_exports
from bufir.recursion import deep_recursion
from bufir.script.parser.modules import definitions as definitions
from bufir.script.parser.modules import entries as entries
from bufir.script.parser.modules import parse as parse
from bufir.script.parser.modules import parts as parts
from bufir.script.parser.phrases import Phrase as Phrase

if TYPE_CHECKING:
    from bufir.script.printer.expressions import ExpressionPrinter as ExpressionPrinter
    from bufir.script.printer.statements import StatementPrinter as StatementPrinter
else:
    __all__, __getattr__ = lazy_exports(__name__)
    __all__ += ["node_tree", "to_script"]


@deep_recursion
def to_script(node: Node) -> str:
    """A module, function, statement or expression in TVM 0.27's spelling. The text is the same in every encoding."""
    from bufir.script.printer.modules import to_script

    return to_script(node)


@deep_recursion
def node_tree(node: Node) -> str:
    """The nodes under `node`, one to a line, as its encoding has them."""
    from bufir.script.printer.tree import node_tree

    return node_tree(node)
