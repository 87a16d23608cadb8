"""Of a load hook and a store hook, one is never written."""

from collections.abc import Iterator

from irtrial.study.mutation import Slip, Source


def slips(source: Source) -> Iterator[Slip]:
    for method, _, twin in source.directed_hooks():
        if twin:
            yield Slip(method.name, f"`{method.name}` is left out", {method.tree: "pass"})
    for binding in source.bindings():
        yield Slip("binding", "one method is not bound to both hooks", {binding: "pass"})
