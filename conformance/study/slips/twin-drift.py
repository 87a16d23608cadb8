"""Code that stands in both hooks is changed in one of them."""

import ast
from collections.abc import Iterator

from irtrial.study.mutation import Slip, Source, edited

OPPOSITES = {ast.Is: ast.IsNot, ast.In: ast.NotIn, ast.Eq: ast.NotEq, ast.Lt: ast.LtE, ast.Gt: ast.GtE}
OPPOSITES |= {b: a for a, b in OPPOSITES.items()}


def slips(source: Source) -> Iterator[Slip]:
    for method, _, twin in source.directed_hooks():
        in_twin = {ast.dump(node) for node in twin.walk()} if twin else set()
        for node in method.walk():
            for old, new in drifted(node):
                if ast.dump(old) in in_twin:
                    change = f"`{ast.unparse(node)}` is `{ast.unparse(new)}` in `{method.name}` alone"
                    yield Slip(method.name, change, {node: new})


def drifted(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """The piece that must be common to the twins, and what `node` becomes without it."""
    match node:
        case ast.Compare(left, [operator], right) if type(operator) in OPPOSITES:
            yield node, ast.Compare(left, [OPPOSITES[type(operator)]()], right)
        case ast.Constant(int(number)) if not isinstance(number, bool):
            yield node, ast.Constant(number + 1)
        case ast.Attribute(attr="indices"):
            yield node, edited(node, {node: f"{ast.unparse(node)}[::-1]"})
        case ast.Call(ast.Name("updated") as function, args, keywords):
            for keyword in keywords:
                yield keyword, ast.Call(function, args, [each for each in keywords if each is not keyword])
