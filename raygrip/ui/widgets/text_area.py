"""A field for many lines of text."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, Literal, NamedTuple, Unpack

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, DragStart, PointerEvent, Press, Release, Scroll

from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..text.editing import Editor
from .control import Live
from .text_input import TextField

NOTCH = 60.0
"""Pixels for each notch of a wheel."""
GUTTER, BAR = 28.0, 8.0
EDGE_SPEED = 8.0
"""A selection that is dragged beyond an edge scrolls by this many times the distance in each second."""


class _Grip(NamedTuple):
    """A pointer that scrolls: by `rate` pixels from `scroll` for each that it is below `y`."""

    pointer: Entity
    y: float
    scroll: float
    rate: float


class TextArea(TextField):
    """A field for several lines of text, which wraps, and scrolls when the text does not fit.

    Enter starts a new line. Ctrl+Enter, the virtual keyboard's Done key, or moving the focus away commits the
    text. Escape restores the previous text. With `keyboard=None`, no virtual keyboard opens.
    """

    defaults: ClassVar[StyleOptions] = {
        **TextField.defaults,
        "padding": (10, GUTTER, 10, 16),
        "text_overflow": "wrap",
    }

    def __init__(
        self,
        value: Live[str] = "",
        *,
        placeholder: str = "",
        rows: int = 4,
        keyboard: Literal["multiline"] | None = "multiline",
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[str, str], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__rows = checks.count(rows, "A TextArea's rows", low=1)
        self.__editor = editor = Editor(multiline=True)
        self.__grip: _Grip | None = None
        super().__init__(editor, value, placeholder, keyboard, on_change, on_commit, disabled, name, style)

    @property
    def rows(self) -> int:
        """The number of visible lines, unless the style sets another height."""
        return self.__rows

    @rows.setter
    def rows(self, rows: int) -> None:
        self.__rows = checks.count(rows, "A TextArea's rows", low=1)
        self.relayout()

    def handle(self, event: PointerEvent) -> bool | None:
        if isinstance(event, Scroll):
            return self.__scroll_by(-event.y * NOTCH)
        if isinstance(event, Press | DragStart) and self.__grip is None:
            self.__grip = self.__grip_for(event)
        if self.__grip is None or event.pointer is not self.__grip.pointer:
            return super().handle(event)
        if isinstance(event, Release | Cancel):
            self.__grip = None
            super().handle(event)
        elif isinstance(event, Press | Drag):
            wanted = self.__grip.scroll + (self.point_of(event)[1] - self.__grip.y) * self.__grip.rate
            self.__scroll_by(wanted - self.__editor.scroll)
        return None

    def tick(self, seconds: float) -> None:
        if (editor := self.__editor).dragged_to is not None:
            (x, y), box = editor.dragged_to, super().content_box()
            edge = box.nearest(x, y)[1]
            if self.__scroll_by((y - edge) * EDGE_SPEED * seconds):
                layout = super().lay_out_text(super().value, box.width)
                self.selection = editor.edit.anchor, layout.index_at(x - box.x, edge - box.y + editor.scroll)

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        if most := self.__most():
            color = painter.theme.faded(painter.theme.muted_text, 0.45)
            painter.box(self.__bar(most)[1], super().fade_if_disabled(color), radius=BAR)

    def max_content_width(self) -> float:
        return 360.0

    def content_height_for(self, width: float) -> float:
        return self.__rows * super().content_height_for(width)

    def __grip_for(self, event: Press | DragStart) -> _Grip | None:
        """A press on the bar scrolls. So does a drag that starts up or down, for hands without a stick."""
        if not (most := self.__most()):
            return None
        (x, y), (track, thumb), scroll = self.point_of(event), self.__bar(most), self.__editor.scroll
        if isinstance(event, DragStart):
            from_x, from_y = super().start_of(event)
            return _Grip(event.pointer, from_y, scroll, -1) if abs(y - from_y) > 2 * abs(x - from_x) else None
        if abs(x - track.center[0]) > GUTTER / 2:
            return None
        held = y if 0 <= y - thumb.y <= thumb.height else thumb.center[1]
        return _Grip(event.pointer, held, scroll, most / max(track.height - thumb.height, 1))

    def __most(self) -> float:
        """How far it can scroll."""
        box = super().content_box()
        layout = super().lay_out_text(super().value, box.width)
        self.__editor.origin(layout, box, self.focused, False)
        return hidden if (hidden := layout.height - box.height) > 0.01 else 0.0

    def __scroll_by(self, pixels: float) -> bool:
        most, editor = self.__most(), self.__editor
        before, editor.scroll = editor.scroll, max(0.0, min(editor.scroll + pixels, most))
        if editor.scroll != before:
            self.repaint()
        return editor.scroll != before

    def __bar(self, most: float) -> tuple[Rect, Rect]:
        """The track and the thumb."""
        width, height = self.rect[2:]
        x = GUTTER / 2 if super().direction == "rtl" else width - GUTTER / 2
        track = Rect(x - BAR / 2, 0, BAR, height).inset(10, 0, 10, 0)
        length = min(track.height, max(36.0, track.height * track.height / (track.height + most)))
        top = track.y + (track.height - length) * self.__editor.scroll / most
        return track, Rect(track.x, top, BAR, length)
