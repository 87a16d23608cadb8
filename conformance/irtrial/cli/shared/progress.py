"""A progress bar, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[..., object]]:
    """Give a function that advances the bar, by 1 unless told otherwise."""
    if not sys.stderr.isatty() or total == 1:
        yield lambda count=1: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, since workers are forked while the bar is up
    with tqdm(total=total, unit=unit, leave=False, dynamic_ncols=True, miniters=1) as bar:
        yield bar.update
