"""Work that is done ahead, so that the frame in which something opens need not do it."""

from __future__ import annotations

from collections.abc import Iterator

from raygrip.ecs import World

BUDGET = 16
"""What one frame does, in paintings of a widget. It is not a time, so that a replay does the same."""


class Preparations:
    """A resource. Each job yields what its last step has cost.

    Frames prepare nothing until `finish` was called, which an app that draws nothing never does.
    """

    def __init__(self) -> None:
        self.jobs: dict[object, Iterator[int]] = {}
        """By what they are for, from the oldest."""
        self._wanted = self._resting = False

    @classmethod
    def of(cls, world: World) -> Preparations:
        return world.get_resource(cls) or world.insert_resource(cls())

    def add(self, subject: object, job: Iterator[int]) -> None:
        """The frame that asks for it has just spawned something, and so has enough to do."""
        self._resting = self._resting or not self.jobs
        self.jobs.setdefault(subject, job)

    def advance(self) -> None:
        spent, self._resting = BUDGET * self._resting, False
        while self._wanted and self.jobs and spent < BUDGET:
            subject, job = next(iter(self.jobs.items()))
            if (cost := next(job, None)) is None:
                self.jobs.pop(subject, None)
            spent += cost or 1

    def finish(self) -> None:
        self._wanted = True
        while self.jobs:
            self.advance()
