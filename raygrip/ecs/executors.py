"""The three ways to run a schedule's steps."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING

from .errors import raise_first, run_all, run_for
from .ownership import SYSTEM_THREADS
from .plan import Gate, Step
from .system import BoundSystem, System

if TYPE_CHECKING:
    from .world import World


class Executor(Enum):
    """How a schedule runs its systems."""

    SINGLE_THREADED = "single-threaded"
    """One after another, with commands applied at sync points. The default."""
    SIMPLE = "simple"
    """One after another, with commands applied after each system."""
    MULTI_THREADED = "multi-threaded"
    """In parallel, unless one writes what another uses. It helps only systems that release the GIL."""


class Runner:
    """Runs steps one after another."""

    def __init__(
        self, world: World, steps: list[Step], systems: Mapping[System, BoundSystem], eager: bool
    ) -> None:
        self._world = world
        self._eager, self._steps = eager, steps
        self._systems = {step: systems[step.system] for step in steps if step.system}
        self._commanding = [bound for bound in self._systems.values() if bound.system.access.has_commands]
        self._conditions = {
            gate: [BoundSystem(condition, world) for condition in gate.conditions]
            for step in steps
            for gate in step.gates
        }
        self._verdicts: dict[Gate, bool] = {}
        self._actions = [self._action_for(step) for step in steps]

    def run(self) -> None:
        self._verdicts.clear()
        try:
            for action in self._actions:
                action()
        except Exception as error:
            errors: list[BaseException] = [error]
        else:
            self._sync()
            return
        # Systems that finished have their commands applied even if a later one fails.
        run_all((partial(raise_first, errors), self._sync))

    def run_despite_errors(self) -> None:
        """Run every step, one after another, and then raise the first error. Ctrl-C counts as one."""
        self._verdicts.clear()
        errors: list[BaseException] = []
        for action in (*map(self._action_for, self._steps), self._sync):
            try:
                action()
            except BaseException as error:
                errors.append(error)
        raise_first(errors)

    def _action_for(self, step: Step) -> Callable[[], object]:
        if step.gates or self._eager:
            return partial(self._run_alone, step)
        return self._systems[step].run if step.system else self._sync

    def _run_alone(self, step: Step) -> None:
        if step.gates and not self._passes(step):
            return
        if step.system:
            self._systems[step].run()
        if self._eager or not step.system:
            self._sync()

    def _passes(self, step: Step) -> bool:
        for gate in step.gates:
            if gate not in self._verdicts:
                answers = [condition.holds() for condition in self._conditions[gate]]
                self._verdicts[gate] = all(answers)
            if not self._verdicts[gate]:
                return False
        return True

    def _sync(self) -> None:
        waiting = []
        for bound in self._commanding:
            if bound.commands._queue:
                waiting.append(partial(run_for, bound.system, bound.commands.apply))
        if waiting:
            run_all(waiting)


class ThreadedRunner(Runner):
    """Overlaps the systems between one exclusive step and the next.

    Conflicting systems keep their single-threaded order, so the result is the same.
    """

    def __init__(self, world: World, steps: list[Step], systems: Mapping[System, BoundSystem]) -> None:
        super().__init__(world, steps, systems, eager=False)
        self._pool = ThreadPoolExecutor(thread_name_prefix=SYSTEM_THREADS)
        self._actions = []
        for exclusive, run in itertools.groupby(steps, lambda step: step.access.exclusive):
            phase = list(run)
            if exclusive:
                self._actions += map(self._action_for, phase)
            else:
                waits = {
                    step: {
                        e for e in phase[:index] if e.bit & step.follows or e.access.conflicts(step.access)
                    }
                    for index, step in enumerate(phase)
                }
                self._actions.append(partial(self._run_together, waits))

    def _run_together(self, waits: dict[Step, set[Step]]) -> None:
        waiting, done = dict(waits), set[Step]()
        running: dict[Future[object], Step] = {}
        errors: list[BaseException] = []
        structure = self._world._structure
        structure.lock = "at once under the multi-threaded executor. Use Commands, or take a World parameter."
        try:
            while running or (waiting and not errors):
                for step in list(waiting):
                    if not errors and waiting[step] <= done:
                        del waiting[step]
                        if future := self._start(step, errors):
                            running[future] = step
                        else:
                            done.add(step)
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    step = running.pop(future)
                    done.add(step)
                    if (error := future.exception()) is None:
                        self._systems[step].finish()
                    else:
                        errors.append(error)
        finally:
            wait(running)
            structure.lock = None
        raise_first(errors)

    def _start(self, step: Step, errors: list[BaseException]) -> Future[object] | None:
        system = self._systems[step]
        try:
            if self._passes(step) and (arguments := system.arguments()) is not None:
                return self._pool.submit(system.call, arguments)
        except Exception as error:  # the systems that are running must still be seen to their end
            errors.append(error)
        return None
