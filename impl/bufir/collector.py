"""Keeping Python's cycle collector out of the way while a large tree is built."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

YOUNG_OBJECTS = 300_000
"""Between collections, in a process of our own. Most of what it allocates is freed by reference count."""


class collector_paused:
    """Trees hold no cycles, and each collection would walk all that has been built so far. Also a decorator."""

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._was_enabled:
            gc.enable()

    def __call__(self, function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
        @wraps(function)
        def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Value:
            if not gc.isenabled():
                return function(*args, **kwargs)
            gc.disable()
            try:
                return function(*args, **kwargs)
            finally:
                gc.enable()

        return call
