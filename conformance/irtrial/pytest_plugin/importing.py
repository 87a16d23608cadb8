"""Importing the harness under pytest as quickly as outside it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from bufir.collector import collector_paused


@contextmanager
def plain_imports(config: pytest.Config) -> Iterator[None]:
    """pytest rewrites the asserts in every module of a plug-in's distribution, which means compiling each anew."""
    finders = sys.meta_path
    hook: object = config.pluginmanager.rewrite_hook
    sys.meta_path = [finder for finder in finders if finder is not hook]
    try:
        with collector_paused():
            yield
    finally:
        sys.meta_path = finders + [finder for finder in sys.meta_path if finder not in finders]
