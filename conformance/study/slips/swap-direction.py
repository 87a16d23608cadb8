"""What is meant for loads is done to stores, and the other way round."""

import ast
from collections.abc import Iterator

from irtrial.study.mutation import Slip, Source


def slips(source: Source) -> Iterator[Slip]:
    for method, other, twin in source.directed_hooks():
        if not twin:
            change = f"`{method.name}` is written as `{other.name}`"
            yield Slip(method.name, change, {method.tree: source.as_hook(method, other)})
        elif other == source.arm.store:
            edits = {method.tree: source.as_hook(twin, source.arm.load), twin.tree: source.as_hook(method, other)}
            yield Slip("hooks", f"`{method.name}` and `{twin.name}` have each other's bodies", edits)

    for method, test in source.direction_tests():
        [opposite] = source.directions - {ast.unparse(test.args[1])}
        yield Slip(method.name, f"`{ast.unparse(test)}` tests for `{opposite}`", {test.args[1]: opposite})

    for method, flag in source.direction_flags():
        yield Slip(method.name, f"`{ast.unparse(flag)}` is taken the wrong way", {flag: f"not {ast.unparse(flag)}"})
