"""A field for one line of text, and what it shares with one for many."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import ClassVar, Literal, TypeAlias, Unpack

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release
from raygrip.scene import Color, ColorLike
from raygrip.xr import Keyboard, Keystroke

from ..painter import Painter
from ..style import StyleOptions
from ..text.editing import Edit, Editor
from ..text.text_layout import TextLayout
from ..theme import Theme
from .control import Live, ValueControl
from .label import check_text

KeyboardKind: TypeAlias = Literal["text", "number", "multiline"]

_BREAKS = re.compile("\r\n|[\r\n\t\v\f\x85\u2028\u2029]")
_RETURNS = re.compile("\r\n?")


class TextField(ValueControl[str]):
    """The base of `TextInput` and `TextArea`."""

    takes_text = True
    defaults: ClassVar[StyleOptions] = {"padding": (10, 16), "border_radius": 14, "border_width": 2}

    def __init__(
        self,
        editor: Editor,
        value: Live[str],
        placeholder: str,
        keyboard: KeyboardKind | None,
        on_change: Callable[[str], object] | None,
        on_commit: Callable[[str, str], object] | None,
        disabled: Live[bool],
        name: str | None,
        style: StyleOptions,
    ) -> None:
        self.__editor = editor
        self.__placeholder, self.__keyboard = check_text(placeholder), self.__checked_keyboard(keyboard)
        self.__before = ""
        self.__pointer: Entity | None = None
        self.__typing = False
        super().__init__(
            value=value, on_change=on_change, on_commit=on_commit, disabled=disabled, name=name, **style
        )
        self.attach(Draggable(axis="x"))

    @property
    def placeholder(self) -> str:
        """The hint that is shown while the field is empty."""
        return self.__placeholder

    @placeholder.setter
    def placeholder(self, placeholder: str) -> None:
        self.__placeholder = check_text(placeholder)
        self.repaint()

    @property
    def keyboard(self) -> KeyboardKind | None:
        """The kind of virtual keyboard that opens when the field gets the focus, or `None`."""
        return self.__keyboard

    @keyboard.setter
    def keyboard(self, keyboard: KeyboardKind | None) -> None:
        self.__keyboard = self.__checked_keyboard(keyboard)

    @property
    def selection(self) -> tuple[int, int]:
        """The start and end index of the selected text. If they are equal, they give the caret's position."""
        return self.__editor.edit.span

    @selection.setter
    def selection(self, span: tuple[int, int]) -> None:
        text = self.__editor.edit.text
        start, end = (
            int(checks.number(checks.count(p, "A selection"), "A selection", 0, len(text))) for p in span
        )
        self.__editor.take(Edit(text, end, start))
        self.repaint()

    def handle(self, event: PointerEvent) -> bool | None:
        editor = self.__editor
        if isinstance(event, Press) and self.__pointer is None:
            self.__call_keyboard()  # the panel may have moved away from it
            self.__pointer, edit = event.pointer, editor.edit.moved(self.__place_at(event))
            if event.count > 1:
                edit = edit.word_selected() if event.count == 2 else edit.all_selected()
            editor.take(edit)
            self.repaint()
        elif event.pointer is self.__pointer and isinstance(event, Drag):
            editor.dragged_to = self.point_of(event)
            editor.take(editor.edit.moved(self.__place_at(event), extend=True))
            self.repaint()
        elif event.pointer is self.__pointer and isinstance(event, Release | Cancel):
            self.__pointer = editor.dragged_to = None
        return None

    def handle_key(self, stroke: Keystroke) -> None:
        editor, edit, key = self.__editor, self.__editor.edit, stroke.key
        if key in ("", "paste") and stroke.text:
            text = _RETURNS.sub("\n", stroke.text) if editor.multiline else _BREAKS.sub(" ", stroke.text)
            if key:
                editor.take(edit.typed(text))
            else:
                editor.type(text)
        elif key in ("left", "right", "home", "end") or (editor.multiline and key in ("up", "down")):
            editor.move(stroke, self.__layout(edit.text))
        elif key in ("backspace", "delete"):
            editor.erase(stroke, self.__layout(edit.text))
        elif key in ("undo", "redo"):
            editor.go_back(redo=key == "redo")
        elif key == "select_all":
            editor.take(edit.all_selected())
        elif key in ("copy", "cut") and edit.selected:
            self.entity.world.resource(Keyboard).clipboard = edit.selected
            editor.take(edit.typed("") if key == "cut" else edit)
        elif key == "escape" and edit.text != self.__before:
            editor.take(edit.all_selected().typed(self.__before))
        elif key == "enter" and editor.multiline and not stroke.control:
            editor.type("\n")
        elif key == "enter":
            super().release_focus()
        self.repaint()
        self.__typing = True
        try:
            super().change_value(editor.edit.text)
            if super().value != editor.edit.text:  # `coerce_to_value` has refused it
                TextField.adapt_to_value(self)
        finally:
            self.__typing = False

    def paint(self, painter: Painter) -> None:
        theme, edit, focused = painter.theme, self.__editor.edit, self.focused
        layout = self.__layout(edit.text or self.__placeholder)
        x, y = self.__origin(layout)
        bleed = 3 if self.__editor.multiline else 8  # for tall accents, but not for the next line's
        trim, clip = 0.03 * layout.font_size, painter.content.inset(-bleed, -2, -bleed, -2)
        with painter.clipped(clip):
            if focused and edit.selected:
                # A long selection costs only what shows of it, and a line more each way.
                reach, ends = 1.3 * layout.font_size, (-math.inf, math.inf)
                first = min(layout.index_at(end, clip.y - y - reach) for end in ends)
                last = max(layout.index_at(end, clip.y - y + clip.height + reach) for end in ends)
                start, end = (min(max(index, first), last) for index in edit.span)
                color = Color.of(theme.accent).lerp(theme.field, 0.45)
                for part in layout.selection_rects(start, end):
                    painter.box(part.moved(x, y).inset(trim, 0, trim, 0), color, radius=3)
            painter.text_layout(layout, x, y, color=None if edit.text else theme.muted_text)
            if focused:
                caret = layout.caret_rect(edit.caret).moved(x, y)
                painter.box(caret.inset(trim, -1.25, trim, -1.25), theme.text, radius=1)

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
        return super().lay_out_text("").height

    def accessible_text(self) -> str:
        return super().value or self.__placeholder

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        outline = self.tint(theme.accent if self.focused else self.style.border_color or theme.outline)
        return super().fade_if_disabled(self.style.background or theme.field), outline

    def coerce_to_value(self, value: str) -> str:
        return check_text(value)

    def adapt_to_value(self) -> None:
        editor = self.__editor
        if (value := super().value) != editor.edit.text:
            if self.__typing:  # `on_change` has corrected what was typed, which is still the user's edit
                caret = max(0, len(value) - len(editor.edit.text) + editor.edit.caret)
                editor.edit = Edit(value, caret, caret)
            else:
                self.__before = value  # the program set it, which is nothing to commit or to undo
                editor.start_over(value)
        self.repaint()

    def __layout(self, text: str) -> TextLayout:
        if self.__editor.multiline:
            return super().lay_out_text(text, super().content_box().width)
        # A program may have set line breaks. Each of their characters shows as a space, so indices hold.
        return super().lay_out_text(_BREAKS.sub(lambda found: " " * len(found[0]), text))

    def __origin(self, layout: TextLayout) -> tuple[float, float]:
        return self.__editor.origin(layout, super().content_box(), self.focused, super().direction == "rtl")

    def __place_at(self, event: PointerEvent) -> int:
        """Above and below the field it is on the line at that edge, as `TextArea` scrolls at its own pace."""
        layout, (x, y) = self.__layout(self.__editor.edit.text), self.point_of(event)
        left, top = self.__origin(layout)
        return layout.index_at(x - left, super().content_box().nearest(x, y)[1] - top)

    def __call_keyboard(self) -> None:
        if self.__keyboard is not None:
            super().open_world_keyboard(self.__keyboard)

    def __checked_keyboard(self, keyboard: KeyboardKind | None) -> KeyboardKind | None:
        if keyboard is not None:
            checks.one_of(
                keyboard, ("multiline",) if self.__editor.multiline else ("text", "number"), "keyboard"
            )
        return keyboard


class TextInput(TextField):
    """A field for one line of text, typed on the physical keyboard or on a virtual one in the scene.

    ```python
    field = ui.TextInput(placeholder="Name", on_commit=lambda old, new: print(new))
    ```

    `keyboard` is "text", "number" for a number pad, or `None`. Enter, or moving the focus away, commits the
    text. Escape restores the previous text. Pasted line breaks and tabs become spaces.
    """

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
        editor = Editor(multiline=False)
        super().__init__(editor, value, placeholder, keyboard, on_change, on_commit, disabled, name, style)
