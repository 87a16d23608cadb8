"""A hook does not go on to the loads inside its node."""

import ast
from collections.abc import Iterator

from irtrial.study.mutation import Slip, Source


def slips(source: Source) -> Iterator[Slip]:
    for method in source.methods:
        for walk in method.walks:
            yield Slip(f"{method.name}-children", f"`{method.name}` walks no children", {walk: method.node})
            if "indices" in method.location:
                edit = method.without_walking(walk, "indices", "()")
                yield Slip(f"{method.name}-indices", f"`{method.name}` does not walk the indices", {walk: edit})
        for node in method.walk():
            match node:
                case ast.Call(ast.Attribute(ast.Name("self"), "visit_expr"), [child]):
                    change = f"`{method.name}` does not walk `{ast.unparse(child)}`"
                    yield Slip(f"{method.name}-expression", change, {node: child})
