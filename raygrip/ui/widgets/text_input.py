"""A field for one line of text."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import ClassVar, Literal, Unpack

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release
from raygrip.scene import Color, ColorLike
from raygrip.xr import Keyboard, Keystroke

from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..text.editing import Edit
from ..text.text_layout import TextLayout
from ..theme import Theme
from .control import Live, ValueControl
from .label import check_text

_BREAKS = re.compile(r"\r\n|[\r\n\t]")


class TextInput(ValueControl[str]):
    """Takes keys from the physical keyboard, and from one that it opens in the world while it has the focus.

    `keyboard` is "text", "number" for a number pad, or `None`. Enter, or the focus going elsewhere,
    commits. Escape puts the old value back. Line breaks and tabs that are pasted become spaces.
    """

    takes_text = True
    defaults: ClassVar[StyleOptions] = {"padding": (10, 16), "border_radius": 14, "border_width": 2}

    def __init__(
        self,
        value: Live[str] = "",
        *,
        placeholder: str = "",
        keyboard: Literal["text", "number"] | None = "text",
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[str, str], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__placeholder, self.__keyboard = check_text(placeholder), _checked_keyboard(keyboard)
        self.__edit = Edit("", 0, 0)
        self.__before = ""
        self.__shift = 0.0  # how far the text is scrolled left
        self.__pointer: Entity | None = None
        self.__typing = False
        super().__init__(
            value=value, on_change=on_change, on_commit=on_commit, disabled=disabled, name=name, **style
        )
        self.attach(Draggable())

    @property
    def placeholder(self) -> str:
        """What it shows while it is empty."""
        return self.__placeholder

    @placeholder.setter
    def placeholder(self, placeholder: str) -> None:
        self.__placeholder = check_text(placeholder)
        self.repaint()

    @property
    def keyboard(self) -> Literal["text", "number"] | None:
        """The keyboard that it opens in the world when it gets the focus."""
        return self.__keyboard

    @keyboard.setter
    def keyboard(self, keyboard: Literal["text", "number"] | None) -> None:
        self.__keyboard = _checked_keyboard(keyboard)

    @property
    def selection(self) -> tuple[int, int]:
        """The start and end of what is selected. Where they are equal, that is the caret."""
        return self.__edit.span

    @selection.setter
    def selection(self, span: tuple[int, int]) -> None:
        text = self.__edit.text
        start, end = (
            int(checks.number(checks.count(p, "A selection"), "A selection", 0, len(text))) for p in span
        )
        self.__apply(Edit(text, end, start))

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Press) and self.__pointer is None:
            self.__call_keyboard()  # the panel may have moved away from it
            self.__pointer, edit = event.pointer, self.__edit.moved(self.__place_at(event))
            if event.count > 1:
                edit = edit.word_selected() if event.count == 2 else edit.all_selected()
            self.__apply(edit)
        elif event.pointer is self.__pointer and isinstance(event, Drag):
            self.__apply(self.__edit.moved(self.__place_at(event), extend=True))
        elif event.pointer is self.__pointer and isinstance(event, Release | Cancel):
            self.__pointer = None

    def handle_key(self, stroke: Keystroke) -> None:
        edit, key = self.__edit, stroke.key
        if key in ("", "paste") and stroke.text:
            self.__apply(edit.typed(_BREAKS.sub(" ", stroke.text)))
        elif key in ("left", "right"):
            places = self.__line(edit.text).caret_indices()
            self.__apply(edit.stepped(places, 1 if key == "right" else -1, stroke.shift, stroke.control))
        elif key in ("home", "end"):
            self.__apply(edit.moved(len(edit.text) * (key == "end"), stroke.shift))
        elif key in ("backspace", "delete"):
            places = self.__line(edit.text).caret_indices()
            self.__apply(edit.erased(places, 1 if key == "delete" else -1, stroke.control))
        elif key == "select_all":
            self.__apply(edit.all_selected())
        elif key in ("copy", "cut") and edit.selected:
            self.entity.world.resource(Keyboard).clipboard = edit.selected
            self.__apply(edit.typed("") if key == "cut" else edit)
        elif key == "escape":
            super().change_value(self.__before)
        elif key == "enter":
            super().release_focus()

    def paint(self, painter: Painter) -> None:
        theme, field, edit = painter.theme, painter.content, self.__edit
        line, focused = self.__line(edit.text or self.__placeholder), self.focused
        caret, end = line.caret_rect(edit.caret).x, line.caret_rect(len(edit.text)).x
        self.__shift = (
            max(0.0, caret - field.width, min(self.__shift, caret, end - field.width)) if focused else 0.0
        )
        left, middle = field.x - self.__shift, field.center[1]
        top, height = middle - 0.62 * line.font_size, 1.24 * line.font_size
        with painter.clipped(field.inset(-8, -2, -8, -2)):
            for part in line.selection_rects(*edit.span) if focused else ():
                color = Color.of(theme.accent).lerp(theme.field, 0.45)
                painter.box(Rect(left + part.x, top, part.width, height), color, radius=3)
            painter.text_layout(
                line, left, middle - line.height / 2, color=None if edit.text else theme.muted_text
            )
            if focused:
                painter.box(Rect(left + caret - 1.25, top, 2.5, height), theme.text, radius=1)

    def handle_focus_change(self, focused: bool) -> None:
        before, self.__before = self.__before, super().value
        if focused:
            self.__call_keyboard()
        else:
            super().commit_value(before)

    def min_content_width(self) -> float:
        return 40.0

    def max_content_width(self) -> float:
        return 240.0

    def content_height_for(self, width: float) -> float:
        return self.__line("").height

    def accessible_text(self) -> str:
        return super().value or self.__placeholder

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        outline = self.tint(theme.accent if self.focused else self.style.border_color or theme.outline)
        return super().fade_if_disabled(self.style.background or theme.field), outline

    def coerce_to_value(self, value: str) -> str:
        return check_text(value)

    def adapt_to_value(self) -> None:
        if (value := super().value) != self.__edit.text:
            caret = len(value)
            if self.__typing:  # `on_change` has corrected what was typed, which is still the user's edit
                caret = max(0, caret - len(self.__edit.text) + self.__edit.caret)
            else:
                self.__before = value  # the program set it, which is nothing to commit
            self.__edit = Edit(value, caret, caret)
        self.repaint()

    def __apply(self, edit: Edit) -> None:
        self.__edit, self.__typing = edit, True
        self.repaint()
        try:
            super().change_value(edit.text)
        finally:
            self.__typing = False

    def __line(self, text: str) -> TextLayout:
        """A program may have set line breaks. Each of their characters shows as a space, so indices hold."""
        return super().lay_out_text(_BREAKS.sub(lambda found: " " * len(found[0]), text))

    def __place_at(self, event: PointerEvent) -> int:
        x = self.point_of(event)[0] - super().content_box().x + self.__shift
        return self.__line(self.__edit.text).index_at(x, 0)

    def __call_keyboard(self) -> None:
        if self.__keyboard is not None:
            super().open_world_keyboard(self.__keyboard)


def _checked_keyboard(keyboard: Literal["text", "number"] | None) -> Literal["text", "number"] | None:
    if keyboard is not None:
        checks.one_of(keyboard, ("text", "number"), "keyboard")
    return keyboard
