"""The few rows of a long list that exist, which last for as long as they are in use."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import zip_longest
from typing import Any, ClassVar, NamedTuple

from raygrip.ecs import Entity
from raygrip.picking import Pressed

from ..engine.node import WidgetNode, node_of
from ..geometry import Rect
from ..input.focus import Focus
from ..style import StyleOptions
from ..widget import Widget
from .containers import Box
from .control import Control


class RowSlot(Box):
    """It stays when the row in it is made again."""

    defaults: ClassVar[StyleOptions] = {"position": "absolute", "justify_content": "center"}
    key: Hashable = None
    index = 0
    place = 0
    """The index whose room it takes. That is another while the data moves under a press."""
    stale = False

    @property
    def held(self) -> bool:
        return Pressed in self.entity


class RowAddress(NamedTuple):
    """Where in a row a widget is. The one that takes its place at a refresh has the same."""

    slot: RowSlot
    key: Hashable
    path: tuple[int, ...]

    def widget(self) -> Widget | None:
        node = node_of(self.slot)
        if node.panel is None or self.slot.key != self.key:
            return None
        for number in self.path:
            if number >= len(node.children):
                return None
            node = node.children[number]
        return node.widget


def address_of(entity: Entity | None) -> RowAddress | None:
    """In the outermost list, as a refresh of that makes any inner one anew."""
    node = entity.get(WidgetNode) if entity and entity.alive else None
    lineage = node.lineage()[::-1] if node else []
    for above in lineage:
        if isinstance(above.widget, RowSlot):
            return _address_in(above.widget, lineage[-1].widget)
    return None


def _address_in(slot: RowSlot, widget: Widget) -> RowAddress:
    path, node = [], node_of(widget)
    while node.widget is not slot and node.parent is not None:
        path.append(node.parent.children.index(node))
        node = node.parent
    return RowAddress(slot, slot.key, tuple(path[::-1]))


class RowSlots:
    """Without a `key`, a row's index is its key."""

    def __init__(self, content: Box, make: Callable[[int], Widget]) -> None:
        self.make = make
        self.key: Callable[[int], Hashable] | None = None
        self.update: Callable[[Any, int], object] | None = None
        self.count = 0
        self.slots: dict[Hashable, RowSlot] = {}
        self._content = content
        self._cell, self._columns = Rect(), 1
        self._leaving: list[RowSlot] = []
        self._outdated: set[RowSlot] = set()  # those that another `make` has made
        self._settled_for: object = None

    def refresh(self, *, anew: bool = False) -> None:
        for slot in self.slots.values():
            slot.stale = True
        self._outdated.update(self.slots.values() if anew else ())
        self._settled_for = None

    def drop_beyond_count(self) -> None:
        """With keys, only the next `arrange` can tell which rows have gone."""
        for slot in [slot for slot in self.slots.values() if slot.index >= self.count and not self.key]:
            self._drop(self.slots.pop(slot.key))
        self._settled_for = None

    def set_grid(self, cell: Rect, columns: int) -> None:
        """`cell` is the second along both axes. Without a width, it has the content's."""
        if (cell, columns) != (self._cell, self._columns):
            self._cell, self._columns = cell, columns
            for slot in self.slots.values():
                slot.restyle(**self._style_at(slot.place))

    def shift(self, rows: int) -> None:
        """Take in that so many have come before all that exist."""
        for slot in self.slots.values():
            slot.place = max(0, slot.place + rows)
            slot.restyle(**self._style_at(slot.place))

    def arrange(self, places: range, extra: int | None = None) -> list[RowSlot]:
        """Have rows in these places, and one with the index `extra`. Returns them."""
        if self.key is None and extra is None and self._settled_for == (places, self.count):
            return list(self.slots.values())
        for slot in [slot for slot in self._leaving if not slot.held]:
            self._leaving.remove(slot)
            self._content.remove(slot)
        focus = Focus.of(self._content.entity)
        around = node_of(focus.control).lineage() if focus.control else []
        focused = next((slot for slot in self.slots.values() if node_of(slot) in around), None)
        plan = self._plan(places)
        if focused and focus.shown and focused.key not in plan and (index := self._find(focused)) is not None:
            plan[focused.key] = index, index
        if extra is not None:
            plan.setdefault(self._key_of(extra), (extra, extra))
        self._settled_for = None
        spare = [self.slots.pop(key) for key in list(self.slots) if key not in plan]
        reusable = [
            slot
            for slot in spare
            if self.update and not (slot.held or slot in self._outdated or slot is focused)
        ]
        try:
            for key, (index, place) in plan.items():
                if index >= self.count:  # making a row may lower the count
                    continue
                if key not in self.slots and reusable:
                    slot = self.slots[key] = min(reusable, key=lambda slot: (slot.place != place, slot.place))
                    spare.remove(slot)
                    reusable.remove(slot)
                    slot.key, slot.stale = key, True
                slot = self.slots.get(key) or self._add(key, index, place)
                self._bring_up_to_date(slot, index, place, focus if slot is focused else None)
        finally:
            for slot in spare:
                self._drop(slot)
        if not self._leaving and all(not slot.stale and slot.place in places for slot in self.slots.values()):
            self._settled_for = places, self.count
        return list(self.slots.values())

    def _plan(self, places: range) -> dict[Hashable, tuple[int, int]]:
        """The index and the place for each key. A row that is pressed stays under its pointer."""
        plan = {
            slot.key: (index, slot.place)
            for slot in self.slots.values()
            if slot.held and slot.place in places and (index := self._find(slot)) is not None
        }
        pinned, taken = set(plan), {place for _, place in plan.values()}
        free = [place for place in places if place not in taken][::-1]
        for index in range(places.start, min(places.stop, self.count)):
            if (key := self._key_of(index)) not in pinned and free:
                if key in plan:
                    raise ValueError(
                        f"Rows {plan[key][0]} and {index} of {self._owner()} have the same key, {key!r}. "
                        "Let `key` give each row its own."
                    )
                plan[key] = index, free.pop()
        return plan

    def _find(self, slot: RowSlot) -> int | None:
        """Where its item is now. That is seldom far from where it was."""
        if self.key is None:
            return slot.index if slot.index < self.count else None
        return next((n for n in _outwards(slot.index, self.count) if self._key_of(n) == slot.key), None)

    def _key_of(self, index: int) -> Hashable:
        key = index if self.key is None else self._ask("key", self.key, index)
        if not isinstance(key, Hashable):
            raise TypeError(f"A key of {self._owner()} is a {type(key).__name__}. Give its id or its name.")
        return key

    def _add(self, key: Hashable, index: int, place: int) -> RowSlot:
        slot = RowSlot(self._made(index), **self._style_at(place))
        slot.key, slot.index, slot.place = key, index, place
        self._content.add(slot)
        self.slots[key] = slot
        return slot

    def _made(self, index: int) -> Widget:
        row = self._ask("row", self.make, index)
        if not isinstance(row, Widget):
            raise TypeError(
                f"{self._owner()} got {row!r} for row {index}. Return a widget, such as a ui.Label."
            )
        if self.update is not None:
            self._ask("update", self.update, row, index)
        return row

    def _bring_up_to_date(self, slot: RowSlot, index: int, place: int, focus: Focus | None) -> None:
        moved, slot.index = slot.index != index, index
        if slot.place != place:
            slot.place = place
            slot.restyle(**self._style_at(place))
        if self.update is not None and slot not in self._outdated and slot.children:
            if slot.stale or moved:
                slot.stale = False
                self._ask("update", self.update, slot.children[0], index)
        elif slot.stale and not (slot.held or (focus and _is_at_work(focus.control))):
            address = _address_in(slot, focus.control) if focus and focus.control else None
            slot.stale, old = False, slot.children
            self._outdated.discard(slot)
            slot.add(self._made(index), index=0)
            slot.remove(*old)
            if focus and address and isinstance(heir := address.widget(), Control) and heir.focusable:
                focus.move_to(heir, shown=focus.shown)

    def _drop(self, slot: RowSlot) -> None:
        """One that is pressed is first hidden, so that its widgets are there to hear of the cancel."""
        self._outdated.discard(slot)
        if slot.held:
            slot.entity.visible = False
            self._leaving.append(slot)
        else:
            self._content.remove(slot)

    def _style_at(self, place: int) -> StyleOptions:
        """The stack, and with it Tab, goes by `z_index`."""
        (line, column), cell = divmod(place, self._columns), self._cell
        down: StyleOptions = {"top": line * cell.y, "height": cell.height, "z_index": place}
        if cell.width:
            return {**down, "left": column * cell.x, "right": None, "width": cell.width}
        return {**down, "left": 0, "right": 0}

    def _ask(self, option: str, function: Callable[..., object], *arguments: object) -> object:
        """The last of the arguments is the index."""
        try:
            return function(*arguments)
        except Exception as error:
            if not getattr(error, "__notes__", None):  # a table's format says more
                error.add_note(
                    f"That came from the {option} function of {self._owner()}, for index {arguments[-1]}. "
                    f"Let it work for each index below the count, which is {self.count}, or lower that."
                )
            raise

    def _owner(self) -> Widget:
        return next(
            node.widget for node in node_of(self._content).lineage() if isinstance(node.widget, Control)
        )


def _is_at_work(control: Control | None) -> bool:
    """A new one would lack the text that is being typed, or the menu that is open."""
    return control is not None and (
        type(control).takes_text or any(child.style.escape_clip for child in node_of(control).children)
    )


def _outwards(start: int, count: int) -> Iterator[int]:
    start = min(start, count)
    for pair in zip_longest(range(start, count), range(start - 1, -1, -1)):
        yield from (index for index in pair if index is not None)
