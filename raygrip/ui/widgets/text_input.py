"""A field for one line of text."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable
from typing import ClassVar, Literal, Unpack

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release
from raygrip.scene import ColorLike
from raygrip.scene.color import as_color
from raygrip.xr import Keyboard, Keystroke

from ..geometry import Rect
from ..input.focus import Focus
from ..painter import Painter
from ..style import StyleOptions
from ..text.editing import Edit
from ..text.wrapping import LINE_HEIGHT, boundaries
from ..theme import Theme
from .control import ValueControl
from .keyboard import VirtualKeyboard
from .label import check_text

_BREAKS = re.compile(r"\r\n|[\r\n\t]")


class TextInput(ValueControl[str]):
    """Takes keys from the physical keyboard, and from one that it opens in the world while it has the focus.

    `keyboard` is "text", "number" for a number pad, or `None`. Enter, or the focus going elsewhere,
    commits. Escape puts the old value back. Line breaks and tabs that are pasted become spaces.
    """

    _takes_text = True
    defaults: ClassVar[StyleOptions] = {"padding": (10, 16), "border_radius": 14, "border_width": 2}

    def __init__(
        self,
        value: str = "",
        *,
        placeholder: str = "",
        keyboard: Literal["text", "number"] | None = "text",
        on_change: Callable[[str], object] | None = None,
        on_commit: Callable[[str, str], object] | None = None,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        if keyboard is not None:
            checks.one_of(keyboard, ("text", "number"), "keyboard")
        self._placeholder, self._layout = check_text(placeholder), keyboard
        self._edit = Edit("", 0, 0)
        self._before = ""
        self._shift = 0.0  # how far the text is scrolled left
        self._pointer: Entity | None = None
        self._keyboard: Entity | None = None
        self._typing = False
        super().__init__(
            value=value, on_change=on_change, on_commit=on_commit, disabled=disabled, name=name, style=style
        )
        self.attach(Draggable())

    @property
    def selection(self) -> tuple[int, int]:
        """The start and end of what is selected. Where they are equal, that is the caret."""
        return self._edit.span

    @selection.setter
    def selection(self, span: tuple[int, int]) -> None:
        start, end = (
            int(checks.number(checks.count(p, "A selection"), "A selection", 0, len(self._value)))
            for p in span
        )
        self._apply(Edit(self._value, end, start))

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Press) and self._pointer is None:
            if self.focused:
                self._call_keyboard()  # the panel may have moved away from it
            self._pointer, edit = event.pointer, self._edit.moved(self._place_at(event))
            if event.count > 1:
                edit = edit.word_selected() if event.count == 2 else edit.all_selected()
            self._apply(edit)
        elif event.pointer is self._pointer and isinstance(event, Drag):
            self._apply(self._edit.moved(self._place_at(event), extend=True))
        elif event.pointer is self._pointer and isinstance(event, Release | Cancel):
            self._pointer = None

    def handle_key(self, stroke: Keystroke) -> None:
        edit, key = self._edit, stroke.key
        if key in ("", "paste") and stroke.text:
            self._apply(edit.typed(_BREAKS.sub(" ", stroke.text)))
        elif key in ("left", "right"):
            self._apply(edit.stepped(1 if key == "right" else -1, stroke.shift, stroke.control))
        elif key in ("home", "end"):
            self._apply(edit.moved(len(edit.text) * (key == "end"), stroke.shift))
        elif key in ("backspace", "delete"):
            self._apply(edit.erased(1 if key == "delete" else -1, stroke.control))
        elif key == "select_all":
            self._apply(edit.all_selected())
        elif key in ("copy", "cut") and edit.selected:
            self.entity.world.resource(Keyboard).clipboard = edit.selected
            self._apply(edit.typed("") if key == "cut" else edit)
        elif key == "escape":
            self._change(self._before)
        elif key == "enter":
            Focus.of(self.entity).move_to(None)

    def paint(self, painter: Painter) -> None:
        theme, field, style, edit = painter.theme, painter.content, painter._lettering, self._edit
        caret, middle = self._x_of(edit.caret), field.center[1]
        self._shift = max(
            0.0, caret - field.width, min(self._shift, caret, self._x_of(len(edit.text)) - field.width)
        )
        if not self.focused:
            self._shift = 0.0
        left, line = field.x - self._shift, Rect(0, middle - 0.62 * style.size, 0, 1.24 * style.size)
        with painter.clipped(field.inset(-8, -2, -8, -2)):
            if self.focused and edit.selected:
                start, end = map(self._x_of, edit.span)
                painter.box(
                    line._replace(x=left + start, width=end - start),
                    as_color(theme.accent).lerp(theme.field, 0.45),
                    radius=3,
                )
            shown, color = (edit.text, style.color) if edit.text else (self._placeholder, theme.muted_text)
            painter._run(style.shaper.shape(_BREAKS.sub(" ", shown)), left, middle, style.size, color)
            if self.focused:
                painter.box(line._replace(x=left + caret - 1.25, width=2.5), theme.text, radius=1)

    def _content_width(self, narrowest: bool) -> float:
        return 40.0 if narrowest else 240.0

    def _content_height(self, width: float) -> float:
        return LINE_HEIGHT * self._plain_lettering().size

    def _shown_text(self) -> str:
        return self._value or self._placeholder

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        outline = self.tint(theme.accent if self.focused else self._style.border_color or theme.outline)
        return self._dimmed(self._style.background or theme.field), outline

    def _checked(self, value: str) -> str:
        return check_text(value)

    def _show_value(self) -> None:
        if self._edit.text != self._value:
            caret = len(self._value)
            if self._typing:  # `on_change` has corrected what was typed, which is still the user's edit
                caret = max(0, caret - len(self._edit.text) + self._edit.caret)
            else:
                self._before = self._value  # the program set it, which is nothing to commit
            self._edit = Edit(self._value, caret, caret)
        self.repaint()

    def _apply(self, edit: Edit) -> None:
        self._edit, self._typing = edit, True
        self.repaint()
        try:
            self._change(edit.text)
        finally:
            self._typing = False

    def _x_of(self, place: int) -> float:
        shaper, size, *_ = self._plain_lettering()
        return shaper.shape(_BREAKS.sub(" ", self._value[:place])).width * size

    def _place_at(self, event: PointerEvent) -> int:
        x, places = self.point_of(event)[0] - self._insets().left + self._shift, boundaries(self._value)
        after = bisect.bisect_left(places, x, key=self._x_of)
        return min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(self._x_of(place) - x))

    def _focused(self) -> None:
        self._before = self._value
        self._call_keyboard()

    def _call_keyboard(self) -> None:
        if self._layout is None:
            return
        if self._keyboard is not None and (keyboard := self._keyboard.get(VirtualKeyboard)):
            keyboard._called_by = self
        else:
            self._keyboard = self.entity.world.spawn(VirtualKeyboard(self._layout, self))

    def _blurred(self) -> None:
        if self._keyboard is not None:
            self._keyboard.despawn()
            self._keyboard = None
        before, self._before = self._before, self._value
        self._commit(before)
