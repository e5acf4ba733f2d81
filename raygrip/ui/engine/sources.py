"""Functions that widgets' options follow, read in each frame in which the widget is displayed."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from raygrip._base import checks
from raygrip.ecs import Hidden, World
from raygrip.ecs.errors import describe, raise_first
from raygrip.ecs.timing import slow_calls_of

from ..binding import Binding, check_exists

if TYPE_CHECKING:
    from .node import WidgetNode
    from .panel_state import PanelState


class Source(NamedTuple):
    node: WidgetNode
    option: str
    read: Callable[[], Any]
    take: Callable[[Any], object]

    def explain(self, error: BaseException, doing: str = "gives") -> None:
        what = repr(self.read) if isinstance(self.read, Binding) else describe(self.read)
        cure = "Let it give a value that fits whenever the widget shows, or hide the widget meanwhile."
        if doing != "gives":
            cure = "Bind to something that can be set, or pass a function and use on_change."
        error.add_note(
            f"That came from {what}, which {doing} the {self.option} of {self.node.widget}. {cure}"
        )


def check_source(read: Callable[[], object], widget: object, option: str) -> None:
    what = f"The {option} of a {type(widget).__name__}"
    if isinstance(read, Binding):
        check_exists(read, what)
    elif inspect.iscoroutinefunction(read):
        raise TypeError(
            f"{what} cannot be async, as it is read in every frame. Let a script store its result."
        )
    else:
        checks.takes(read, what)


def follow(node: WidgetNode, option: str, read: Callable[[], Any], take: Callable[[Any], object]) -> None:
    """Have `take` given what `read` gives, in place of any earlier source of that option."""
    check_source(read, node.widget, option)
    node.sources = {**node.sources, option: Source(node, option, read, take)}
    note_sources(node)


def unfollow(node: WidgetNode, option: str) -> None:
    if option in node.sources:
        node.sources = {name: source for name, source in node.sources.items() if name != option}
        note_sources(node)


def note_sources(node: WidgetNode) -> None:
    if node.panel is not None:
        Sources.of(node.panel.entity.world).forget(node.panel)


class Sources:
    """A resource. It lists a panel's sources again only when its widgets change, or are hidden or shown."""

    def __init__(self, world: World) -> None:
        self._call = slow_calls_of(world).call_quietly
        self.panels: dict[PanelState, tuple[object, list[Source]]] = {}
        self.doubtful: list[Source] = []
        """They have raised, but a list around them may be about to drop their row, whose item has gone."""

    @classmethod
    def of(cls, world: World) -> Sources:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def forget(self, panel: PanelState) -> None:
        self.panels[panel] = None, []

    def read(self) -> None:
        """One that raises keeps no other from being read."""
        self.doubtful = []
        self._read([source for panel in list(self.panels) for source in self._shown_on(panel)], final=False)

    def settle_doubts(self) -> None:
        """Once the widgets have ticked, those that still show have to give their values."""
        doubtful, self.doubtful = self.doubtful, []
        shown = [old for old in doubtful if old.node.panel is not None and _is_shown(old.node)]
        self._read([source for old in shown if (source := old.node.sources.get(old.option))], final=True)

    def _read(self, sources: list[Source], *, final: bool) -> None:
        errors: list[BaseException] = []
        for source in sources:
            try:
                source.take(self._call("function", source.read))
            except Exception as error:
                if not final and any(above.ticks for above in source.node.lineage()[1:]):
                    self.doubtful.append(source)
                else:
                    source.explain(error)
                    errors.append(error)
        if errors:
            raise_first(errors)

    def _shown_on(self, panel: PanelState) -> list[Source]:
        if panel.root.panel is not panel:
            del self.panels[panel]
            return []
        if not panel.entity.visible or panel.root.style.display == "none":
            return []
        listed_for, sources = self.panels[panel]
        if (stack := panel.stack) is not listed_for:
            sources = [
                source
                for node in stack
                if node.sources and _is_shown(node)
                for source in node.sources.values()
            ]
            self.panels[panel] = stack, sources
        return sources


def _is_shown(node: WidgetNode) -> bool:
    return not any(above.entity is None or Hidden in above.entity for above in node.lineage()[:-1])
