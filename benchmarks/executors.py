"""Times the three executors on a pair of systems that release the GIL, and on pairs that hold it.

python benchmarks/executors.py [--rounds N]
"""

import argparse
import os
import platform
import statistics
import time
from collections.abc import Callable

import numpy as np

from raygrip.ecs import Executor, ResMut, Schedule, World


class Field:
    def __init__(self) -> None:
        self.values = np.linspace(0, 100, 500_000)
        self.result = np.empty_like(self.values)
        self.total = 0


class Left(Field): ...


class Right(Field): ...


def release_the_gil(field: Field) -> None:
    np.sin(field.values, out=field.result)  # a ufunc uses one core, which a matrix product may not


def hold_the_gil(field: Field) -> None:
    field.total = sum(number * number for number in range(100_000))


def do_nothing(field: Field) -> None:
    pass


def two_systems(work: Callable[[Field], None], executor: Executor) -> Schedule:
    def left(field: ResMut[Left]) -> None:
        work(field)

    def right(field: ResMut[Right]) -> None:
        work(field)

    schedule = Schedule(executor=executor, on_ambiguity="error")
    schedule.add(left, right)
    return schedule


def measure(work: Callable[[Field], None], rounds: int) -> dict[Executor, float]:
    """The median seconds of one run. The executors take turns, so that other load hits them alike."""
    world = World()
    world.insert_resource(Left())
    world.insert_resource(Right())
    schedules = {executor: two_systems(work, executor) for executor in Executor}
    seconds: dict[Executor, list[float]] = {executor: [] for executor in Executor}
    for schedule in schedules.values():
        schedule.run(world)  # builds it, and starts its threads
    turns = list(Executor)
    for _ in range(rounds):
        turns.append(turns.pop(0))
        for executor in turns:
            start = time.perf_counter()
            schedules[executor].run(world)
            seconds[executor].append(time.perf_counter() - start)
    return {executor: statistics.median(times) for executor, times in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the executors of raygrip.ecs.")
    parser.add_argument("--rounds", type=int, default=200, help="how often to run each schedule")
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, numpy {np.__version__}")
    print(f"Medians of {rounds} runs, with the time as a multiple of single-threaded.\n")
    print(f"{'two systems that':18}" + "".join(f"{executor.value:>24}" for executor in Executor))
    for work in (release_the_gil, hold_the_gil, do_nothing):
        medians = measure(work, rounds)
        base = medians[Executor.SINGLE_THREADED]
        cells = (f"{seconds * 1e3:.3f} ms ({seconds / base:.2f})" for seconds in medians.values())
        print(f"{work.__name__.replace('_', ' '):18}" + "".join(f"{cell:>24}" for cell in cells))


if __name__ == "__main__":
    main()
