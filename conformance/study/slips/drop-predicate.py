"""The author forgets that an access can have a predicate."""

import ast
from collections.abc import Iterator

from irtrial.study.mutation import Slip, Source


def slips(source: Source) -> Iterator[Slip]:
    for method in [each for each in source.methods if "predicate" in each.location]:
        for walk in method.walks:
            edit = method.without_walking(walk, "predicate", "None")
            yield Slip(f"{method.name}-unwalked", f"`{method.name}` does not walk the predicate", {walk: edit})
        for node in method.walk():
            if rebuilt := without_predicate(node):
                yield Slip(
                    f"{method.name}-lost", f"`{method.name}` builds an access with no predicate", {node: rebuilt}
                )
            if untested := without_test(node):
                yield Slip(
                    f"{method.name}-untested", f"`{method.name}` takes the predicate to be absent", {node: untested}
                )


def without_predicate(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Call(ast.Name("updated") as function, args, keywords):
            if any(keyword.arg in ("buffer", "indices") for keyword in keywords):
                return ast.Call(function, args, [*keywords, ast.keyword("predicate", ast.Constant(None))])
        case ast.Call(function, [_, _, *_, ast.Attribute(attr="predicate")] as args, keywords):
            return ast.Call(function, args[:-1], keywords)
    return None


def without_test(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Compare(ast.Attribute(attr="predicate"), [operator], [ast.Constant(None)]):
            return ast.Constant(isinstance(operator, ast.Is))
        case ast.IfExp(ast.Attribute(attr="predicate"), _, otherwise):
            return otherwise
    return None
