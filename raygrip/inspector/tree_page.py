"""The tree of entities. `ui.Tree` would need them all as nested dicts, made in one frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from raygrip import ui
from raygrip.ecs import BuiltIn, Entity

from .parts import CUT, FILL, LIST, SMALL, Chevron, ClickableRow, InspectorPage
from .subject import Subject, title_of

SEEN_IN_A_FRAME, SEARCHED_IN_A_FRAME = 800, 150
INDENT, DEEPEST, ROWS_IN_VIEW = 24, 12, 14


class EntityRow(ClickableRow):
    def __init__(self, select: Callable[[Entity], object], flip: Callable[[Entity], object]) -> None:
        self._chevron, self._title = Chevron(), ui.Label(**CUT)
        self._count = ui.Label(muted=True, font_size=SMALL, width=90, text_align="right")
        self._arrow = ClickableRow(self._chevron, on_click=lambda: flip(self._about))
        self._about: Entity
        super().__init__(self._arrow, self._title, self._count, on_click=lambda: select(self._about))

    def show(self, entity: Entity, depth: int, unfolded: bool, chosen: bool) -> None:
        self._about, below = entity, len(entity.children)
        self._title.text, self._count.text = title_of(entity), f"{below:,}" if below else ""
        if self._title.muted == entity.visible:
            self._title.muted = not entity.visible
        self._chevron.show(unfolded if below else None)
        self.restyle(padding=(0, 10, 0, INDENT * depth), gap=0)
        self.choose(chosen)


class TreePage(InspectorPage):
    def __init__(self, subject: Subject) -> None:
        self._rows: list[Entity] = []
        self._is_flat = False
        self._made = 2  # rows, which come two in a frame lest that be late
        self._unfolded: set[Entity] = set()
        self._scan: Iterator[None] | None = None
        self._revealed: Entity | None = None
        self._search = ui.TextInput(placeholder="Search", on_change=self._restart, padding=(7, 14), **FILL)
        self._built_in = ui.Checkbox("Built-in", on_change=self._restart)
        self._list = ui.ListView(
            lambda: len(self._rows) if self._made >= ROWS_IN_VIEW else min(len(self._rows), self._made),
            lambda index: EntityRow(self._select, self._flip),
            update=self._fill,
            row_height=48,
            **LIST,
        )
        super().__init__(subject, ui.Row(self._search, self._built_in), self._list)

    def refresh(self) -> None:
        if self._scan is None:
            self._restart()

    def work(self) -> None:
        if self._rows and self._made < ROWS_IN_VIEW:
            self._made += 2
            return
        most = SEARCHED_IN_A_FRAME if self._search.value else SEEN_IN_A_FRAME
        if self._scan is not None and sum(1 for _ in islice(self._scan, most)) < most:
            self._scan = None

    def _restart(self, _: object = None) -> None:
        self._scan = self._scanning()

    def _scanning(self) -> Iterator[None]:
        """It yields for each entity that it looks at, and shows the rows at its end."""
        selected, own = self.subject.entity, self.subject.own
        lineage = set(selected.lineage() if selected else ())
        if selected is not self._revealed:
            self._unfolded |= lineage - {selected}
        wanted, built_in = self._search.value.strip().casefold(), self._built_in.value
        rows: list[Entity] = []
        levels, selected_row = [iter(self.subject.world.entities)], None
        while levels:
            yield
            if (entity := next(levels[-1], None)) is None:
                levels.pop()
                continue
            is_elsewhere = len(levels) == 1 and entity.parent is not None
            if (
                is_elsewhere
                or entity in own
                or (BuiltIn in entity and not built_in and entity not in lineage)
            ):
                continue
            if entity.alive and (not wanted or wanted in title_of(entity).casefold()):
                selected_row = len(rows) if entity is selected else selected_row
                rows.append(entity)
            if wanted or entity in self._unfolded:
                levels.append(iter(entity.children))
        self._rows, self._is_flat = rows, bool(wanted)
        self._list.refresh()
        if selected is not self._revealed and self._made >= ROWS_IN_VIEW:
            self._revealed = selected
            if selected_row is not None:
                self._list.scroll_to(selected_row)

    def _fill(self, row: EntityRow, index: int) -> None:
        entity = self._rows[index]
        depth = 0 if self._is_flat else len(list(islice(entity.lineage(), 1, DEEPEST + 1)))
        row.show(entity, depth, entity in self._unfolded, entity is self.subject.entity)

    def _select(self, entity: Entity) -> None:
        self._unfolded.add(entity)
        self.subject.select(entity)
        self._restart()

    def _flip(self, entity: Entity) -> None:
        self._unfolded ^= {entity}
        self._restart()
