"""A control for each kind of value."""

from __future__ import annotations

import ast
import math
import numbers
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from raygrip import ui
from raygrip.scene import Color, Quat

from .fields import ValueField, angles_of, number_text, summary_of, with_item
from .parts import CUT, FILL, SMALL, ClickableRow, Swatch

Edit: TypeAlias = Callable[[Callable[[Any], object]], None]
"""It takes a function from the present value to the new one, and reports what that raises."""

_FIELD: dict[str, Any] = {**FILL, "padding": (7, 10), "border_radius": 10}


class ValueEditor(NamedTuple):
    widget: ui.Widget
    show: Callable[[Any], object]


def editor_for(field: ValueField, edit: Edit, pick_color: Callable[[], object]) -> ValueEditor:
    label = ".".join([field.path[0].__name__, *map(str, field.path[1:])])

    def take(value: object) -> None:
        edit(lambda _: value)

    def typed(parse: Callable[[str], object], text_of: Callable[[Any], str]) -> ValueEditor:
        box = ui.TextInput(on_commit=lambda _, text: edit(lambda _: parse(text)), name=label, **_FIELD)
        return ValueEditor(box, lambda value: setattr(box, "value", text_of(value)))

    match field.kind:
        case "switch":
            toggle = ui.Toggle("", on_change=take, name=label, min_height=44)
            return ValueEditor(toggle, lambda value: setattr(toggle, "value", bool(value)))
        case "choice":
            choices, names = field.choices, {value: name for name, value in field.choices.items()}
            menu = ui.Dropdown(choices, on_change=lambda name: take(choices[name]), name=label, **FILL)
            menu.restyle(padding=(9, 52, 9, 12), border_radius=10)
            return ValueEditor(menu, lambda value: setattr(menu, "value", names[value]))
        case "number":
            return _number_editor(label, edit)
        case "vector":
            parts = getattr(field.value, "_fields", range(len(field.value)))
            return _parts_editor([f"{label}.{part}" for part in parts], edit, tuple, _with_part)
        case "rotation":
            angles = [f"{label}.{angle}" for angle in ("yaw", "pitch", "roll")]
            return _parts_editor(angles, edit, lambda value: [round(a, 2) for a in angles_of(value)], _turned)
        case "color":
            swatch, text = Swatch(64, 36), typed(lambda text: Color.of(text.strip()), _hex)
            button = ClickableRow(swatch, on_click=pick_color)
            button.reconfigure(name=f"{label} swatch")
            row = ui.Row(text.widget, button, gap=6, align_items="stretch", **FILL)

            def show(color: Color) -> None:
                swatch.show(color)
                text.show(color)

            return ValueEditor(row, show)
        case "text":
            return typed(str, str)
        case "literal":
            return typed(_literal, repr)
    shown = ui.Label(muted=True, font_size=SMALL, **CUT)
    return ValueEditor(shown, lambda value: setattr(shown, "text", summary_of(value)))


def _number_editor(label: str, edit: Edit) -> ValueEditor:
    def step(way: int, value: Any) -> object:
        if isinstance(value, numbers.Integral):
            return value + way
        size = 10.0 ** math.floor(math.log10(abs(value) / 2)) if abs(value) > 1e-9 else 0.1
        return round(value + way * min(size, 1.0), 12)

    less, more = (
        ui.Button("", partial(edit, partial(step, way)), icon=icon, name=f"{label} {icon}", padding=(0, 14))
        for way, icon in ((-1, "minus"), (1, "plus"))
    )
    box = ui.TextInput(
        on_commit=lambda _, text: edit(partial(_number, text)), keyboard="number", name=label, **_FIELD
    )
    row = ui.Row(box, less, more, gap=6, align_items="stretch", **FILL)
    return ValueEditor(row, lambda value: setattr(box, "value", number_text(value)))


def _parts_editor(
    labels: list[str], edit: Edit, split: Callable[[Any], Any], join: Callable[[int, str, Any], object]
) -> ValueEditor:
    def commit(index: int, _: str, text: str) -> None:
        edit(partial(join, index, text))

    def show(value: object) -> None:
        for box, part in zip(boxes, split(value), strict=False):
            box.value = number_text(part)

    boxes = [
        ui.TextInput(on_commit=partial(commit, index), keyboard="number", name=label, **_FIELD)
        for index, label in enumerate(labels)
    ]
    return ValueEditor(ui.Row(*boxes, gap=6, **FILL), show)


def _with_part(index: int, text: str, vector: Any) -> object:
    number = _number(text, vector[index])
    if getattr(getattr(vector, "dtype", None), "kind", "f") != "f" and not isinstance(number, int):
        raise ValueError(f"{text} is not a whole number, and the array holds only those.")
    return with_item(vector if isinstance(vector, tuple) else vector.copy(), index, number)


def _turned(index: int, text: str, rotation: Quat) -> Quat:
    yaw, pitch, roll = with_item(angles_of(rotation), index, _number(text, 0.0))
    return Quat.from_euler(yaw_deg=yaw, pitch_deg=pitch, roll_deg=roll)


def _number(text: str, before: object) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{text!r} is not a number. Write one such as -1.5.")
    return int(number) if isinstance(before, numbers.Integral) and number.is_integer() else number


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(text.strip())
    except (ValueError, SyntaxError):
        raise ValueError(f'{text!r} is not a Python value. Write one such as 0.5, "red" or None.') from None


def _hex(color: Color) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in color[: 3 if color.alpha == 1 else 4])
