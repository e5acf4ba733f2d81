"""The widgets that several pages are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from raygrip import ui
from raygrip.ecs import Entity
from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike

from .subject import Subject

BLUE, GREEN, ORANGE, PINK, VIOLET, GREY = "#5b9dff", "#3fbf86", "#f0a040", "#ee6a9b", "#a98bf5", "#7b8498"
RED = "#f2665a"
SMALL = 20
FILL: dict[str, Any] = {"flex_grow": 1, "flex_basis": 0, "min_width": 0}
CUT: dict[str, Any] = {**FILL, "text_overflow": "ellipsis"}
LIST: dict[str, Any] = {"flex_grow": 1, "height": 100}


class InspectorPage(ui.Column):
    """The content of a tab."""

    picks = True
    """False for a page that watches the app being used, so that pointers must reach that."""

    def __init__(self, subject: Subject, *children: ui.Widget) -> None:
        super().__init__(*children, flex_grow=1, gap=10)
        self.subject = subject

    def refresh(self) -> None:
        """Called a few times a second while it shows."""

    def work(self) -> None:
        """Called in each frame while it shows, for a little of a long job."""

    def heavy_parts(self) -> Sequence[ui.Row]:
        """Those that are emptied one by one before the page goes."""
        return ()


class ClickableRow(ui.Control):
    focusable = False

    def __init__(self, *children: ui.Widget, on_click: Callable[[], object]) -> None:
        super().__init__(
            *children, flex_direction="row", align_items="center", gap=10, padding=(0, 10), border_radius=10
        )
        self._on_click, self._chosen = on_click, False

    def choose(self, chosen: bool) -> None:
        if chosen != self._chosen:
            self._chosen = chosen
            self.repaint()

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self._on_click()

    def box_colors_for(self, theme: ui.Theme) -> tuple[ColorLike, ColorLike]:
        fill = self.tint(theme.faded(theme.accent, 0.55) if self._chosen else theme.panel)
        return fill if self._chosen or self.hovered else "transparent", "transparent"


class Swatch(ui.Widget):
    def __init__(self, width: float, height: float, color: ColorLike = "transparent") -> None:
        super().__init__(width=width, height=height, flex_shrink=0)
        self._color = color

    def show(self, color: ColorLike) -> None:
        if color != self._color:
            self._color = color
            self.repaint()

    def paint(self, painter: ui.Painter) -> None:
        painter.box(painter.rect, self._color, radius=min(painter.rect.width / 2, 8))


class Chevron(ui.Widget):
    """It points down at what is unfolded, and is blank where there is nothing to unfold."""

    _unfolded: bool | None = None

    def show(self, unfolded: bool | None) -> None:
        if unfolded != self._unfolded:
            self._unfolded = unfolded
            self.repaint()

    def content_size(self) -> tuple[float, float]:
        return 22, 44

    def paint(self, painter: ui.Painter) -> None:
        if self._unfolded is not None:
            (x, y), corners = painter.rect.center, ((-7, -3.5), (0, 3.5), (7, -3.5))
            points = [(x + a, y + b) if self._unfolded else (x + b, y + a) for a, b in corners]
            painter.line(points, painter.theme.muted_text)


class Remark(NamedTuple):
    title: str
    detail: str = ""
    figure: str = ""
    color: ColorLike = "transparent"
    entity: Entity | None = None


class RemarkRow(ClickableRow):
    def __init__(self, subject: Subject) -> None:
        self._bar, self._title = Swatch(6, 46), ui.Label(font_weight="bold", text_overflow="ellipsis")
        self._detail = ui.Label(muted=True, font_size=SMALL, text_overflow="ellipsis")
        self._figure = ui.Label(muted=True, font_size=SMALL, width=90, text_align="right")
        self._about: Entity | None = None
        super().__init__(
            self._bar,
            ui.Box(self._title, self._detail, **FILL),
            self._figure,
            on_click=lambda: subject.select(self._about) if self._about else None,
        )

    def show(self, remark: Remark, selected: Entity | None) -> None:
        self._title.text, self._detail.text, self._figure.text, color, self._about = remark
        self._bar.show(color)
        self.choose(selected is not None and remark.entity is selected)


class RemarkList(ui.ListView):
    """Rows of two lines. A click selects the entity that one is about."""

    def __init__(self, subject: Subject) -> None:
        self._remarks: Sequence[Remark] = ()
        super().__init__(
            lambda: len(self._remarks),
            lambda index: RemarkRow(subject),
            update=lambda row, index: row.show(self._remarks[index], subject.entity),
            row_height=64,
            **LIST,
        )

    def show(self, remarks: Sequence[Remark]) -> None:
        self._remarks = remarks
        self.refresh()


def controls_in(widget: ui.Widget) -> Iterator[ui.Control]:
    if isinstance(widget, ui.Control):
        yield widget
    for child in widget.children:
        yield from controls_in(child)
