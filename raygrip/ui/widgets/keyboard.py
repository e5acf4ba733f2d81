"""The keyboard and number pad that open in the world for a text input."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from raygrip.ecs import Add, Hidden, On, World
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Keyboard, Keystroke, Origin
from raygrip.xr.following import put_by_user

from ..engine.mounting import adopt, detach
from ..engine.node import node_of
from ..geometry import Rect
from ..input.focus import Focus
from ..keyboards import KeyboardLayout
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget
from .buttons import Button
from .containers import Row, caption_of, captioning
from .label import Label
from .panel import Panel

KEY, GAP, ICON = 60.0, 6.0, 32.0
LOWEST_DEG = -38.0
"""The keyboard's top edge is never further below the eyes than this."""

_SYMBOLS = "!@#$%^&*()`~-_=+[]{}\\|;:'\"<>/?°µ±²€£,.³÷\N{MULTIPLICATION SIGN}¥…≈≠≤≥½¼¾·‰∞√©®"
_MARK_BASE = "\N{RIGHT-TO-LEFT MARK}\N{DOTTED CIRCLE}"  # Arabic marks sit on it only in that direction
_UNDO, _REDO = "↺", "↻"
_MOVES = ((_UNDO, "undo"), (_REDO, "redo"), ("←", "left"), ("↑", "up"), ("↓", "down"), ("→", "right"))
_ICONS = {
    "Space": "space",
    "Enter": "corner-down-left",
    "Done": "check",
    "Copy": "copy",
    "Paste": "clipboard-paste",
    "All": "square-dashed-text",
}
"""These keys show an icon, which suits every language. Their text is the name by which tests press them."""
_BESIDE = (1.5, 1.5, 1.5, 2.5)
"""The least room that each row's other keys need, in keys."""


class _Key(Button):
    focusable = False
    defaults: ClassVar[StyleOptions] = {
        **Button.defaults,
        "padding": 0,
        "height": KEY,
        "border_radius": 11,
        "font_weight": "normal",
        "font_size": 26,
    }


class _IconCaption(Label):
    def paint(self, painter: Painter) -> None:
        x, y = painter.rect.center
        painter.icon(_ICONS[self.text], Rect(x - ICON / 2, y - ICON / 2, ICON, ICON))


class VirtualKeyboard(Panel):
    """Its keys send what physical ones would, and pressing it leaves the focus where it is.

    It shows the first of its `layouts`, and has a key for the next one.
    """

    def __init__(self, kind: str, layouts: tuple[KeyboardLayout, ...]) -> None:
        self._characters: list[_Key] = []
        self._shifted = self._symbols = False
        rows = self._number_rows() if kind == "number" else self._text_rows(layouts, kind == "multiline")
        super().__init__(
            *(Row(*row, gap=GAP, justify_content="center") for row in rows),
            on_top=True,
            padding=14,
            gap=GAP,
            lang=layouts[0].lang if layouts else None,
        )

    def _number_rows(self) -> list[list[Widget]]:
        sides = (
            [self._editing("⌫", "backspace", 2)],
            [self._editing("←", "left", 1), self._editing("→", "right", 1)],
            [self._editing(_UNDO, "undo", 1), self._editing(_REDO, "redo", 1)],
            [self._enter(2)],
        )
        return [
            [*map(self._character, digits), *side]
            for digits, side in zip(("789", "456", "123", "-0."), sides, strict=True)
        ]

    def _text_rows(self, layouts: tuple[KeyboardLayout, ...], multiline: bool) -> list[list[Widget]]:
        """All the layouts have one width, so that the key that switches them stays under the hand."""
        layout = layouts[0]
        width = max(
            11.5,
            *(
                len(row.split()) + rest
                for each in layouts
                for row, rest in zip(each.rows, _BESIDE, strict=True)
            ),
        )
        digits, top, middle, bottom = rows = [list(map(self._character, row.split())) for row in layout.rows]
        self._characters, self._pages = [key for row in rows for key in row], _pages_of(layout)
        self._shift_key = _key("⇧", self._toggle_shift, 1.5)
        self._symbols_key = _key("#+=", self._toggle_symbols, 1.5)
        switch = [_key(layout.lang.upper()[:5], self._switch, 1.25)] if len(layouts) > 1 else []
        moves: list[Widget] = [
            self._editing(text, name, 1) for text, name in _MOVES if multiline or text not in "↑↓"
        ]
        spare = width - 3 - 1.25 * len(switch) - (0 if multiline else len(moves))
        space = _key("Space", partial(self._send, Keystroke(text=" ")), spare)
        last: list[Widget] = [self._symbols_key, *switch, _key("Paste", self._paste, 1.5), space]
        done = partial(self._send, Keystroke("enter", control=True))
        return [
            [*digits, self._editing("⌫", "backspace", width - len(digits))],
            [*top, self._editing("Copy", "copy", width - len(top))],
            [*middle, self._enter(width - len(middle), primary=not multiline)],
            [self._shift_key, *bottom, self._editing("All", "select_all", width - 1.5 - len(bottom))],
            *(
                [last, [*moves, _key("Done", done, width - len(moves), True)]]
                if multiline
                else [last + moves]
            ),
        ]

    def _character(self, text: str) -> _Key:
        key: _Key = _key(_caption(text), lambda: self._type_text(key.text.removeprefix(_MARK_BASE)), 1)
        return key

    def _editing(self, text: str, name: str, units: float) -> _Key:
        return _key(text, partial(self._send, Keystroke(name)), units)

    def _enter(self, units: float, primary: bool = True) -> _Key:
        return _key("Enter", partial(self._send, Keystroke("enter")), units, primary)

    def _switch(self) -> None:
        Focus.of(self.entity).switch_layout()

    def _send(self, stroke: Keystroke) -> None:
        Focus.of(self.entity).send(stroke)

    def _paste(self) -> None:
        self._send(Keystroke("paste", self.entity.world.resource(Keyboard).clipboard))

    def _type_text(self, text: str) -> None:
        if self._shifted:
            self._toggle_shift()
        self._send(Keystroke(text=text))

    def _toggle_shift(self) -> None:
        self._shifted, self._symbols = not self._shifted, False
        self._relabel()

    def _toggle_symbols(self) -> None:
        self._shifted, self._symbols = False, not self._symbols
        self._relabel()

    def show_letters(self) -> None:
        if self._shifted or self._symbols:
            self._shifted = self._symbols = False
            self._relabel()

    def _relabel(self) -> None:
        for key, text in zip(self._characters, self._pages[self._shifted + 2 * self._symbols], strict=True):
            key.text = _caption(text)
        self._shift_key.primary, self._symbols_key.primary = self._shifted, self._symbols


def _pages_of(layout: KeyboardLayout) -> tuple[list[str], list[str], list[str]]:
    """What its keys type as they are, when shifted, and as symbols."""
    plain, own = " ".join(layout.rows).split(), layout.symbols.split()
    capitals = [key.upper() if len(key.upper()) == len(key) else key for key in plain]
    shifted = " ".join(layout.shifted).split() if layout.shifted else capitals
    return plain, shifted, [*_SYMBOLS[: len(plain) - len(own)], *own]


def _caption(text: str) -> str:
    return _MARK_BASE + text if unicodedata.category(text[0])[0] == "M" else text


def _key(text: str, on_click: Callable[[], object], units: float, primary: bool = False) -> _Key:
    key = _Key(text, on_click, primary=primary, width=units * (KEY + GAP) - GAP)
    if text in _ICONS:
        detach(node_of(caption_of(key)))
        adopt(node_of(key), [captioning(key, _IconCaption(text))])
    return key


def reset_keyboard(on: On[Add[Hidden]]) -> None:
    on.entity[VirtualKeyboard].show_letters()


def place_keyboards(world: World) -> None:
    focus = world.resource(Focus)
    if focus.keyboard_called:
        focus.keyboard_called = False
        keyboard = focus.keyboard and focus.keyboard.get(VirtualKeyboard)
        if keyboard and focus.control is not None and node_of(focus.control).panel is not None:
            put_by_user(keyboard.entity, *_place_by(focus.control, len(keyboard.children)))


def _place_by(field: Widget, rows: int) -> tuple[Vec3, Quat, float]:
    """Under the field's panel as the user sees it, or over a low one, and always the same size to the eye."""
    world, panel = field.entity.world, node_of(field).mounted()
    head, shape = world.resource(Origin).head[Transform], panel.shape()
    to_local = world.resource(UserSpace).tracking().to_local
    height = panel.root.widget.rect.height
    towards, edges_deg = head.rotation.forward, [head.rotation.forward.elevation_deg]
    if (
        shape
        and (edge := to_local(shape.to_world(field.rect.center[0], height)) - head.position).length >= 0.01
    ):
        towards, edges_deg = (
            edge,
            [(to_local(corner) - head.position).elevation_deg for corner in shape.corners],
        )
    distance = max(0.45, min(1.1, 0.9 * towards.length))
    half_height_deg = math.degrees(math.atan((rows * (KEY + GAP) + 28) / 2 * 0.001 / 1.1))
    middle_deg = max(LOWEST_DEG, towards.elevation_deg - 1) - half_height_deg
    if towards.elevation_deg < LOWEST_DEG and max(edges_deg) < 0:
        middle_deg = max(middle_deg, max(edges_deg) + 1 + half_height_deg)
    rotation = Quat.from_euler(yaw_deg=-towards.azimuth_deg, pitch_deg=middle_deg)
    return head.position + rotation.forward * distance, rotation, distance / 1.1
