"""Timing in turns, and the rows that the benchmarks give."""

import importlib
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np

from .release import give_way

Work = Callable[[], object]

CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time  # which steps by 16 ms there


@dataclass(frozen=True)
class Row:
    """`ours` and `theirs` are in `unit`, and `target` is the most that their ratio should be."""

    work: str
    ours: float
    against: str = ""
    theirs: float | None = None
    target: float | None = None
    unit: str = "s"
    of_release: float | None = None
    """The most that `ours` should be, as a share of the release's."""

    @property
    def is_peer(self) -> bool:
        """Whether `theirs` is another library's, and not raygrip's own under other conditions."""
        return self.against.startswith(("rapier3d", "Panda3D", "esper", "Importing"))


_between_rounds: list[Work] = []


def rows_of(suite: str, scale: int, in_turns: bool = False) -> list[dict[str, object]]:
    """With `in_turns`, it gives way to the release's process after every few rounds."""
    _between_rounds[:] = [give_way] * in_turns
    return [asdict(row) for row in importlib.import_module(f"benchmarks.{suite}").rows(scale)]


class Disagreement(Exception):
    """Two contenders gave different answers, so their times mean nothing."""


def agree(what: str, ours: object, theirs: object, tolerance: float = 0.0) -> None:
    a, b = np.asarray(ours, float), np.asarray(theirs, float)
    if a.shape != b.shape or not np.allclose(a, b, rtol=0, atol=tolerance):
        raise Disagreement(f"{what}: raygrip gave {a}, and its peer {b}.")


def interleave(
    *contenders: Work, rounds: int, repeat: int = 1, clock: Callable[[], float] = CLOCK
) -> list[np.ndarray]:
    """Each one's seconds for every call. They take turns of `repeat` calls, so other load hits all alike."""
    seconds: list[list[float]] = [[] for _ in contenders]
    turns = list(zip(contenders, seconds, strict=True))
    for work in contenders:
        work()
    for number in range(rounds):
        for pause in _between_rounds if number % 3 == 0 else ():
            pause()
        turns.append(turns.pop(0))
        for work, times in turns:
            for _ in range(repeat):
                start = clock()
                work()
                times.append(clock() - start)
    return [np.array(times) for times in seconds]


def medians(
    *contenders: Work, rounds: int, repeat: int = 1, clock: Callable[[], float] = CLOCK
) -> list[float]:
    return [float(np.median(t)) for t in interleave(*contenders, rounds=rounds, repeat=repeat, clock=clock)]
