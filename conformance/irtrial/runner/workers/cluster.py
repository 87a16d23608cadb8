"""Jobs on a Dask cluster. They carry all that they need, so workers share no file and no cache with us."""

import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import islice
from typing import Any, Generic, Self, TypeVar

from bufir.errors import IRError
from irtrial.errors import NO_CLUSTER, SetupError
from irtrial.runner.workers.relay import Ended, relay
from irtrial.runner.workers.worker import Lost

PATIENCE = 10.0
"""Seconds to wait for the scheduler to answer. A cluster with no worker gets three times as long."""

_Job = TypeVar("_Job")
_Item = TypeVar("_Item")


class Cluster(Generic[_Job, _Item]):
    """Like `Pool`, but `function` is pickled, and a job's items come together when it ends.

    Each job has a fresh interpreter, and no time limit: it is for `function` to use a `Pool` there. Dask runs a job
    again if its worker dies, and only the run that ends is heard of.
    """

    def __init__(self, function: Callable[[_Job], Iterable[_Item]], address: str, workers: int | None = None) -> None:
        self._function = function
        self._address = address
        self._limit = workers
        self._added: deque[_Job] = deque()
        self._release = version("irtrial")
        self._environment = {"CC": os.environ["CC"]} if "CC" in os.environ else {}
        try:
            import distributed
        except ImportError as error:
            hint = "install it with `pip install 'irtrial[dask]'`"
            raise SetupError(NO_CLUSTER, f"`--scheduler` needs Dask distributed: {error}", hint=hint) from error
        self._dask = distributed
        try:
            if not address.strip():  # Dask would start a cluster of its own
                raise ValueError("the address is empty")
            self._client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except Exception as error:
            message = f"cannot reach a Dask scheduler at `{address}`: {error}"
            raise SetupError(NO_CLUSTER, message, hint="an address looks like tcp://HOST:8786") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def size(self) -> int:
        """How many jobs may run at once, now. Waits for a first worker."""
        deadline = time.monotonic() + 3 * PATIENCE
        while not (threads := sum(self._ask(self._client.nthreads).values())):
            if time.monotonic() > deadline:
                raise self._failure(f"it has had no worker for {3 * PATIENCE:g} s")
            time.sleep(0.2)
        return int(min(threads, self._limit or threads))

    def add(self, job: _Job) -> None:
        """Queue a job while `run` is under way, ahead of those not yet drawn."""
        self._added.append(job)

    def run(self, jobs: Iterable[_Job]) -> Iterator[tuple[_Job, _Item | Lost]]:
        """Each job's items, or `Lost` if Dask gave it up. Jobs are drawn only as workers come free."""
        waiting = iter(jobs)
        running: dict[Any, _Job] = {}
        while True:
            for _ in range(self.size() - len(running)):
                if not self._added:
                    self._added.extend(islice(waiting, 1))
                if self._added:
                    job = self._added.popleft()
                    running[self._submit(job)] = job
            if not running:
                return
            _await_any(running)
            for future in [each for each in running if each.done()]:
                items = self._items(future)
                if items is not None:
                    job = running.pop(future)
                    future.release()  # or Dask would run it again if the worker that holds its result died
                    yield from ((job, item) for item in items)

    def _submit(self, job: _Job) -> Any:
        # As bytes, so that Dask looks for no keys of its own in them, and only the fresh interpreter imports anything.
        work = pickle.dumps(partial(self._function, job))
        return self._client.submit(_perform, work, self._release, self._environment, pure=False)

    def _items(self, future: Any) -> list[_Item | Lost] | None:
        """Nothing if the result died with its worker, and has not been made again yet."""
        try:
            data = self._client.sync(self._client.gather, future, callback_timeout=3 * PATIENCE)
        except TimeoutError:
            return None
        except self._dask.KilledWorker:
            return [Lost("every Dask worker that took the job died", False, "")]
        except Ended as error:
            return [Lost(str(error), False, "")]
        except (IRError, SetupError) as error:
            raise type(error)(error.code, f"on a Dask worker: {error.message}", hint=error.hint) from None
        except Exception as error:
            raise self._failure(_described(error)) from error
        items: list[_Item | Lost] = pickle.loads(data)
        return items

    def _ask(self, question: Callable[[], Any]) -> Any:
        try:
            return self._client.sync(question, callback_timeout=3 * PATIENCE)
        except Exception as error:
            raise self._failure(_described(error)) from error

    def _failure(self, reason: str) -> SetupError:
        hint = f"the scheduler and its workers must stay up, and have irtrial {self._release} installed"
        return SetupError(NO_CLUSTER, f"cannot use the Dask cluster at `{self._address}`: {reason}", hint=hint)


def _await_any(futures: Collection[Any]) -> None:
    """Or a second, after which it is time to ask whether workers have come or gone."""
    deadline = time.monotonic() + 1
    while time.monotonic() < deadline and not any(future.done() for future in futures):
        time.sleep(0.01)


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip()}".splitlines()[0]


def _perform(work: bytes, release: str, environment: dict[str, str]) -> bytes:
    """On a Dask worker, whose threads make it unsafe to fork."""
    if version("irtrial") != release:
        raise SetupError(NO_CLUSTER, f"irtrial is {version('irtrial')} there, and {release} here")
    (items,) = relay(partial(_unpickled, work), environment)
    return items


def _unpickled(work: bytes) -> list[bytes]:
    return [pickle.dumps(list(pickle.loads(work)()))]
