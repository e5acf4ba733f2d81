"""The latest events, the newest first."""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from raygrip import ecs, ui
from raygrip.ecs import Entity, EntityEvent, Event, On, Time, World
from raygrip.picking import Cancel, Enter, Leave, Move, Out, Over, PointerEvent

from .fields import summary_of
from .parts import BLUE, FILL, GREEN, GREY, RED, InspectorPage, Remark, RemarkList
from .subject import Subject, title_of

KEPT = 100
_HOVERING = (Over, Out, Enter, Leave, Move)
_UNHEARD: tuple[type, ...] = (
    *(ecs.AddEvent, ecs.InsertEvent, ecs.DiscardEvent, ecs.RemoveEvent, ecs.DespawnEvent, ecs.Reparent),
    *(ecs.EventPattern, ui.Feedback),
)
"""An observer of the life of components would slow down every spawn."""


@dataclasses.dataclass
class Heard:
    event: Event
    target: Entity | None
    time: float
    count: int = 1
    remark: Remark | None = None


class EventLog:
    """It listens from when the inspector opens, whichever page shows."""

    def __init__(self) -> None:
        self.heard: deque[Heard] = deque(maxlen=KEPT)
        self.hovering = self.paused = False
        self.tools: set[Entity] = set()
        self._last: On[Any] | None = None

    def listen(self, world: World, closing: ExitStack) -> None:
        for kind in set(_families(Event)):
            closing.callback(world.observe(self._hear, kind).remove)

    def _hear(self, on: On[Any]) -> None:
        event, is_new, self._last = on.event, on is not self._last, on  # it comes again at each ancestor
        if not is_new or self.paused or (isinstance(event, _HOVERING) and not self.hovering):
            return
        target = on.original if isinstance(event, EntityEvent) else None
        if target is not None and not self.tools.isdisjoint(target.lineage()):
            return
        count, last = 1, self.heard[0] if self.heard else None
        if last and type(last.event) is type(event) and last.target is target:
            count += self.heard.popleft().count
        self.heard.appendleft(Heard(event, target, on.world.resource(Time).real_elapsed, count))


class EventsPage(InspectorPage):
    picks = False

    def __init__(self, subject: Subject, log: EventLog) -> None:
        self._log, self._list = log, RemarkList(subject)
        controls = ui.Row(
            ui.Checkbox("Hovering", ui.bind(log, "hovering")),
            ui.Checkbox("Pause", ui.bind(log, "paused")),
            ui.Box(**FILL),
            ui.Button("Clear", log.heard.clear, padding=(7, 16)),
            gap=24,
        )
        super().__init__(subject, controls, self._list)

    def refresh(self) -> None:
        for heard in self._log.heard:
            heard.remark = heard.remark or _remark_of(heard)
        remarks = [heard.remark for heard in self._log.heard if heard.remark]
        self._list.show(remarks or [Remark("No events yet", "Use the app, and they appear here.")])


def _families(kind: type[Event]) -> Iterator[type]:
    """The fewest classes that cover every event but the unheard."""
    if not any(issubclass(unheard, kind) for unheard in _UNHEARD):
        yield kind
    elif kind not in _UNHEARD:
        for below in kind.__subclasses__():
            yield from () if issubclass(below, _UNHEARD) else _families(below)


def _remark_of(heard: Heard) -> Remark:
    event, target = heard.event, heard.target
    title = type(event).__name__ + (f" on {title_of(target)}" if target else "")
    names: list[str] = (
        [each.name for each in dataclasses.fields(event)] if dataclasses.is_dataclass(event) else []
    )
    values = {name: getattr(event, name, None) for name in names if name not in ("entity", "hit", "probe")}
    detail = "  ·  ".join(f"{name}: {summary_of(value)}" for name, value in values.items())
    color = BLUE if isinstance(event, PointerEvent) else GREEN
    color = RED if isinstance(event, Cancel) else GREY if isinstance(event, _HOVERING) else color
    times = f", {heard.count} times" if heard.count > 1 else ""
    return Remark(title + times, detail, f"{heard.time:.1f} s", color, target)
