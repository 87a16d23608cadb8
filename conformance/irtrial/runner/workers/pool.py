"""Jobs on forked workers, where a crash, a hang or a memory blow-up costs the job in hand and no other."""

import contextlib
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from select import POLLIN, poll
from typing import Generic, Self, TypeVar, cast

from irtrial.runner.workers.worker import TICK, Finished, Lost, Worker, ask, checkpoint

__all__ = ["Lost", "Pool", "ask", "checkpoint", "in_background", "map_jobs", "usable_cores"]

_Job = TypeVar("_Job")
_Item = TypeVar("_Item")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # a container's quota, if it has one
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, -(-quota // period))
    return cores


def map_jobs(
    function: Callable[[_Job], _Item],
    jobs: Iterable[_Job],
    *,
    workers: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
) -> Iterator[tuple[_Job, _Item | Lost]]:
    """Each job with its value, as they finish. Jobs are drawn only as workers come free.

    With the address of a Dask scheduler they run on its workers, and `function` must pickle.
    """
    if scheduler is None:
        with Pool[_Job, _Item](lambda job: [function(job)], workers, timeout) as pool:
            yield from pool.run(jobs)
    else:
        from irtrial.runner.workers.cluster import Cluster

        with Cluster(partial(_isolated, function, timeout), scheduler, workers) as cluster:
            yield from cluster.run(jobs)


def in_background(function: Callable[[], _Item], meanwhile: Iterable[object]) -> _Item:
    """The value of `function`, from a worker. Steps of `meanwhile` are taken here until it is there.

    If it fails there, it is called again here, so that it raises as it would have.
    """
    worker, watcher = Worker(lambda _: [function()]), poll()
    try:
        worker.start(None)
        watcher.register(worker.channel, POLLIN)
        for _ in meanwhile:
            if watcher.poll(0):
                break
        message = worker.receive()
    finally:
        worker.close()
    return function() if isinstance(message, (Lost, Finished)) else cast(_Item, message[0])


def _isolated(function: Callable[[_Job], _Item], timeout: float | None, job: _Job) -> list[_Item | Lost]:
    return [value for _, value in map_jobs(function, [job], workers=1, timeout=timeout)]


class Pool(Generic[_Job, _Item]):
    """Workers inherit `function` by forking. Jobs, and the items that it yields, are pickled."""

    def __init__(
        self, function: Callable[[_Job], Iterable[_Item]], workers: int | None = None, timeout: float | None = None
    ) -> None:
        self._function = function
        self._size = workers or usable_cores()
        self._timeout = timeout
        self._added: deque[_Job] = deque()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Job] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()
        for worker in (*self._idle, *self._busy):
            worker.close()

    def add(self, job: _Job) -> None:
        """Queue a job while `run` is under way, ahead of those not yet drawn."""
        self._added.append(job)

    def answer(self, job: _Job, reply: object) -> None:
        """For an item that the job has sent with `ask`."""
        next(worker for worker, each in self._busy.items() if each is job).tell(reply)

    def run(self, jobs: Iterable[_Job]) -> Iterator[tuple[_Job, _Item | Lost]]:
        """Each item as its job yields it. `Lost` is the last that is heard of a job."""
        waiting = iter(jobs)
        while True:
            while len(self._busy) < self._size:
                if not self._added:
                    self._added.extend(islice(waiting, 1))
                if not self._added:
                    break
                worker = self._idle.pop() if self._idle else Worker(self._function)
                self._busy[worker] = self._added.popleft()
                worker.start(self._busy[worker])
            if not self._busy:
                return
            yield from self._listen()

    def _listen(self) -> Iterator[tuple[_Job, _Item | Lost]]:
        watcher = poll()
        for worker in self._busy:
            watcher.register(worker.channel, POLLIN)
        ready = dict(watcher.poll(TICK * 1000))
        heard = [
            (worker, job, worker.receive() if worker.channel.fileno() in ready else worker.overdue(self._timeout))
            for worker, job in self._busy.items()
        ]
        for worker, job, message in heard:
            if isinstance(message, Finished):
                del self._busy[worker]
                self._idle.append(worker)
            elif isinstance(message, Lost):
                del self._busy[worker]
                worker.close()
                yield job, message
            elif message is not None:
                yield job, message[0]
