"""The keyboard and number pad that open in the world for a text input."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from raygrip.ecs import Add, Hidden, On, World
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Keyboard, Keystroke, Origin
from raygrip.xr.following import put_by_user

from ..engine.node import node_of
from ..input.focus import Focus
from ..style import StyleOptions
from ..widget import Widget
from .buttons import Button
from .containers import Row
from .panel import Panel

KEY, GAP = 60.0, 6.0
LOWEST_DEG = -38.0
"""The keyboard's top edge is never further below the eyes than this."""

_LETTERS = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm,.")
_SYMBOLS = ("!@#$%^&*()", "`~-_=+[]{}", "\\|;:'\"<>/", "?°µ±²€£,.")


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


class VirtualKeyboard(Panel):
    """Its keys send what physical ones would, and pressing it leaves the focus where it is."""

    def __init__(self, layout: str) -> None:
        self._characters: list[list[_Key]] = []
        self._shifted = self._symbols = False
        rows = self._number_rows() if layout == "number" else self._text_rows()
        super().__init__(
            *(Row(*row, gap=GAP, justify_content="center") for row in rows),
            on_top=True,
            padding=14,
            gap=GAP,
        )

    def _number_rows(self) -> list[list[Widget]]:
        sides = (
            self._editing("⌫", "backspace", 1.5),
            self._editing("←", "left", 1.5),
            self._editing("→", "right", 1.5),
            self._enter(1.5),
        )
        return [
            [*map(self._character, digits), side]
            for digits, side in zip(("789", "456", "123", "-0."), sides, strict=True)
        ]

    def _text_rows(self) -> list[list[Widget]]:
        self._characters = digits, top, middle, bottom = [list(map(self._character, row)) for row in _LETTERS]
        self._shift_key = _key("⇧", self._toggle_shift, 1.5)
        self._symbols_key = _key("#+=", self._toggle_symbols, 1.5)
        copy, paste = self._editing("Copy", "copy", 1.5), _key("Paste", self._paste, 1.5)
        space = _key("Space", partial(self._send, Keystroke(text=" ")), 5)
        return [
            [*digits, self._editing("⌫", "backspace", 1.5)],
            [*top, copy],
            [*middle, self._enter(2.5)],
            [self._shift_key, *bottom, self._editing("All", "select_all", 1)],
            [
                self._symbols_key,
                paste,
                space,
                self._editing("←", "left", 1.75),
                self._editing("→", "right", 1.75),
            ],
        ]

    def _character(self, text: str) -> _Key:
        key: _Key = _key(text, lambda: self._type_text(key.text), 1)
        return key

    def _editing(self, text: str, name: str, units: float) -> _Key:
        return _key(text, partial(self._send, Keystroke(name)), units)

    def _enter(self, units: float) -> _Key:
        return _key("Enter", partial(self._send, Keystroke("enter")), units, primary=True)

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
        for keys, characters in zip(self._characters, _SYMBOLS if self._symbols else _LETTERS, strict=True):
            for key, character in zip(keys, characters, strict=True):
                key.text = character.upper() if self._shifted else character
        self._shift_key.primary, self._symbols_key.primary = self._shifted, self._symbols


def _key(text: str, on_click: Callable[[], object], units: float, primary: bool = False) -> _Key:
    return _Key(text, on_click, primary=primary, width=units * (KEY + GAP) - GAP)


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
