"""The steps of a replay so far, which its listeners add to."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from raygrip.ecs import Entity, Event, On
from raygrip.ecs.observers import run_first
from raygrip.interaction import Pointers
from raygrip.interaction.pointing.hand_pointer import HandPointer
from raygrip.scene import Transform
from raygrip.xr import Side

from ..script_driver import ScriptDriver
from .source import Deed


class Notes:
    def __init__(self, user: ScriptDriver) -> None:
        self.user, self.world = user, user.app.world
        self.steps: list[Deed] = []
        self.used: dict[tuple[Side, str], float] = {}
        """When each button or stick last did something that has a step of its own."""
        self.before_step: Callable[[], None] = lambda: None

    @property
    def now(self) -> float:
        return self.user.app.input.time

    def add(
        self, ways: Iterable[str] = (), exact: str = "", side: Side | None = None, start: float | None = None
    ) -> Deed:
        self.before_step()
        head = self.user.app.origin.head[Transform]
        bare = side is not None and self.hand(side).kind == "bare"
        start = self.now if start is None else start
        step = Deed(start, self.now, list(ways), exact, side, bare, (head.position, head.rotation))
        self.steps.append(step)
        return step

    def hand(self, side: Side) -> HandPointer:
        return self.world.resource(Pointers).hand(side)[HandPointer]

    def side_of(self, pointer: Entity) -> Side:
        """The mouse and the gaze become the right hand."""
        return self.world.resource(Pointers).side_of(pointer) or "right"

    def use(self, side: Side, control: str) -> None:
        self.used[side, control] = self.now

    def listen(self, kind: type[Event], hear: Callable[[Any], None]) -> None:
        """Hear each event once, and before the app, which may change a label or raise."""

        def once(on: On[Event]) -> None:
            if not getattr(on.event, "bubbles", False) or on.entity is on.original:
                hear(on)

        run_first(self.world.observe(once, kind))
