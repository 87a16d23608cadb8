"""What is meant for loads, or for stores, is done to both."""

import ast
from collections.abc import Iterator

from irtrial.study.mutation import Method, Slip, Source, edited


def slips(source: Source) -> Iterator[Slip]:
    for method, other, twin in source.directed_hooks():
        copied = source.as_hook(method, other)
        both = {twin.tree: copied} if twin else {method.tree: ast.Module([method.tree, copied], [])}
        yield Slip(f"{method.name}-copied", f"`{other.name}` is a copy of `{method.name}`", both)

        access = source.arm.access
        if source.sibling(method, access) and not twin:
            yield Slip(f"{method.name}-omitted", f"`{method.name}` is left to the access hook", {method.tree: "pass"})
        elif access and not source.sibling(method, access):
            moved = source.as_hook(method, access, unwrapped(source, method))
            edits = {method.tree: moved} | ({twin.tree: ast.Pass()} if twin else {})
            yield Slip(f"{method.name}-shared", f"`{method.name}` is written as `{access.name}`", edits)

    for method, test in [*source.direction_tests(), *source.direction_flags()]:
        for answer in ("True", "False"):
            yield Slip(f"{method.name}-{answer.lower()}", f"`{ast.unparse(test)}` is taken as {answer}", {test: answer})


def unwrapped(source: Source, method: Method) -> dict[ast.AST, ast.AST]:
    """In the access hook, an author neither reaches through a load to its location nor puts one around it."""
    if not method.location_field:
        return {}
    edits: dict[ast.AST, ast.AST] = {}
    for node in reversed(list(method.walk())):  # the innermost first
        match node:
            case ast.Attribute(ast.Name(method.node) as name, method.location_field):
                edits[node] = name
            case ast.Call(ast.Name(source.arm.load.node), [location]):
                edits[node] = edited(location, edits)
    return edits
