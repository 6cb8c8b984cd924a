"""Measures one piece of work in a child process, under limits of time and memory."""

from __future__ import annotations

import gc
import multiprocessing
import resource
import time
from collections.abc import Callable, Mapping
from ctypes import c_double
from dataclasses import dataclass, field
from functools import cache, partial
from multiprocessing.connection import Connection

import psutil

Figures = Mapping[str, float]
Work = Callable[[], Figures | None]  # work that another process does may give its own "seconds" and "memory"

_REPEATS = 3, 200  # the fewest and the most
_ENOUGH = 0.25  # seconds of repeats
_SLOW = 1.0  # a run that takes this many seconds is not repeated
_WAIT = 20  # a child that only waits is ended after this many time limits
_CACHE = type(cache(len))


@dataclass(frozen=True)
class Limits:
    seconds: float  # of CPU time, for one run
    gigabytes: float  # of address space


@dataclass(frozen=True)
class Measurement:
    """The best run's "seconds", the first run's "memory" in bytes, and the work's own figures. Or the failure."""

    figures: Figures = field(default_factory=dict)
    failure: str = ""
    exceeded: float = 0  # the time limit, where that was the failure


def measure(work: Callable[..., Figures | None], *arguments: object, limits: Limits) -> Measurement:
    """Time `work(*arguments)`."""
    return measure_prepared(lambda: partial(work, *arguments), limits)


def measure_prepared(prepare: Callable[[], Work], limits: Limits) -> Measurement:
    """Time the work that `prepare` returns. It is called before each run, and is not timed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    began = context.RawValue(c_double)  # the child's CPU time at the start of its present run
    child = context.Process(target=_child, args=(prepare, began, limits, sender))
    child.start()
    sender.close()
    # The limit is kept from outside, since on Linux a CPU timer in the child would coarsen its clock to whole ticks.
    watched, last = psutil.Process(child.pid), time.monotonic() + _WAIT * limits.seconds
    try:
        while not receiver.poll(0.05):
            if sum(watched.cpu_times()[:2]) - began.value > limits.seconds:
                return Measurement(failure=f"> {limits.seconds:g} s", exceeded=limits.seconds)
            if time.monotonic() > last:
                return Measurement(failure="hung")
        found: Measurement = receiver.recv()
        return found
    except EOFError:
        return Measurement(failure="crashed")
    finally:
        child.kill()
        child.join()
        receiver.close()


def _child(prepare: Callable[[], Work], began: c_double, limits: Limits, sender: Connection) -> None:
    cap = int(limits.gigabytes * 2**30)
    try:
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        found = Measurement(_best(partial(_run, prepare, began)))
    except Exception as error:
        found = Measurement(failure=type(error).__name__)
    sender.send(found)


def _best(run: Callable[[], Figures]) -> Figures:
    runs = [run()]
    # By now the work has imported what it needs, so every function cache that it could use is among these.
    caches = [each for each in gc.get_objects() if type(each) is _CACHE]
    start = time.process_time()
    while runs[0]["seconds"] < _SLOW and len(runs) < _REPEATS[1]:
        spent = max(time.process_time() - start, sum(each["seconds"] for each in runs[1:]))
        if len(runs) >= _REPEATS[0] and spent > _ENOUGH:
            break
        for each in caches:
            each.cache_clear()
        runs.append(run())
    return {**runs[0], "seconds": min(each["seconds"] for each in runs)}


def _run(prepare: Callable[[], Work], began: c_double) -> Figures:
    gc.freeze()  # the collector would otherwise spend the work's time on other tools' modules
    began.value = time.process_time()
    work = prepare()
    began.value = time.process_time()
    before, start = _peak(), time.process_time()
    figures = work()
    seconds = time.process_time() - start
    gc.unfreeze()
    return {"seconds": seconds, "memory": _peak() - before, **(figures or {})}


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
