"""Style keywords: CSS's, in snake case. Lengths are panel pixels."""

from __future__ import annotations

import dataclasses
import functools
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, get_args

from raygrip._base import checks
from raygrip.scene import Color, ColorLike
from raygrip.scene.color import as_color

from .text.font import Font

Align: TypeAlias = Literal["stretch", "start", "center", "end"]
Justify: TypeAlias = Literal["start", "center", "end", "space-between", "space-around", "space-evenly"]
Direction: TypeAlias = Literal["column", "row", "column-reverse", "row-reverse"]
Wrap: TypeAlias = Literal["nowrap", "wrap"]
Overflow: TypeAlias = Literal["visible", "hidden"]
TextOverflow: TypeAlias = Literal["wrap", "ellipsis"]
Position: TypeAlias = Literal["relative", "absolute"]
Display: TypeAlias = Literal["flex", "none"]
FontWeight: TypeAlias = Literal["normal", "bold"]
TextAlign: TypeAlias = Literal["left", "center", "right"]
TextDirection: TypeAlias = Literal["ltr", "rtl"]


@dataclasses.dataclass(frozen=True, slots=True)
class Percent:
    """A share of the parent's size, written as "50%"."""

    value: float

    def __repr__(self) -> str:
        return f"'{self.value:g}%'"


Length: TypeAlias = float | Percent


class Edges(NamedTuple):
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0
    left: float = 0.0


class StyleOptions(TypedDict, total=False):
    """The style keywords that every widget accepts. `color` and those after it are inherited by children."""

    width: float | str | None
    height: float | str | None
    min_width: float | str | None
    min_height: float | str | None
    max_width: float | str | None
    max_height: float | str | None
    padding: float | Sequence[float]
    margin: float | Sequence[float]
    gap: float
    flex_direction: Direction
    flex_wrap: Wrap
    flex_basis: float | str | None
    flex_grow: float
    flex_shrink: float
    justify_content: Justify
    align_items: Align
    align_self: Align | None
    align_content: Justify | Literal["stretch"]
    overflow: Overflow
    display: Display
    position: Position
    left: float | str | None
    top: float | str | None
    right: float | str | None
    bottom: float | str | None
    escape_clip: bool
    z_index: int
    global_z_index: int | None
    background: ColorLike | None
    border_color: ColorLike | None
    border_width: float
    border_radius: float
    opacity: float
    color: ColorLike | None
    font: Font | None
    font_size: float | None
    font_weight: FontWeight | None
    text_align: TextAlign | None
    text_overflow: TextOverflow | None
    direction: TextDirection | None
    lang: str | None


Check: TypeAlias = Callable[[Any, str], object]


def _length(value: object, what: str) -> float:
    return checks.number(value, what, low=0)


def _or_percent(check: Callable[[Any, str], float]) -> Check:
    def parse(value: object, what: str) -> Length:
        if isinstance(value, Percent):
            return value
        if not isinstance(value, str):
            return check(value, what)
        if not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)%", value):
            raise ValueError(f"{what} must be a number of pixels or a percentage like '50%', not {value!r}.")
        return Percent(check(float(value[:-1]), what))

    return parse


def check_font(value: object, what: str) -> Font:
    if not isinstance(value, Font):
        raise TypeError(f"{what} must be a Font, not {value!r}. Write ui.Font(path).")
    return value


def check_language(value: object, what: str) -> str:
    if not (isinstance(value, str) and re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", value)):
        raise ValueError(f"{what} must be a language tag such as 'de' or 'zh-Hant', not {value!r}.")
    return value.replace("_", "-")


def _integer(value: object, what: str) -> int:
    return checks.count(value, what, low=-(2**31))


def _edges(check: Callable[[Any, str], float]) -> Check:
    def parse(value: Any, what: str) -> Edges:
        sides = [check(side, what) for side in (value if isinstance(value, tuple | list) else [value])]
        if not 1 <= len(sides) <= 4:
            raise ValueError(f"{what} takes one to four numbers, from the top clockwise, not {value!r}.")
        return Edges(*(sides + sides[1:2] if len(sides) == 3 else (sides * 4)[:4]))

    return parse


def _choice(options: object) -> Check:
    def parse(value: object, what: str) -> object:
        checks.one_of(value, get_args(options), what)
        return value

    return parse


def _keyword(check: Check, default: object = None) -> Any:
    """A field that may be `None` only if that is its default."""
    return dataclasses.field(default=default, metadata={"check": check})


@dataclasses.dataclass(frozen=True, slots=True)
class Style:
    """The validated style of a widget. `None` leaves a value to the layout, the parent or the theme."""

    width: Length | None = _keyword(_or_percent(_length))
    height: Length | None = _keyword(_or_percent(_length))
    min_width: Length | None = _keyword(_or_percent(_length))
    min_height: Length | None = _keyword(_or_percent(_length))
    max_width: Length | None = _keyword(_or_percent(_length))
    max_height: Length | None = _keyword(_or_percent(_length))
    padding: Edges = _keyword(_edges(_length), Edges())
    margin: Edges = _keyword(_edges(checks.number), Edges())
    gap: float = _keyword(_length, 0.0)
    flex_direction: Direction = _keyword(_choice(Direction), "column")
    flex_wrap: Wrap = _keyword(_choice(Wrap), "nowrap")
    flex_basis: Length | None = _keyword(_or_percent(_length))
    flex_grow: float = _keyword(_length, 0.0)
    flex_shrink: float = _keyword(_length, 1.0)
    justify_content: Justify = _keyword(_choice(Justify), "start")
    align_items: Align = _keyword(_choice(Align), "stretch")
    align_self: Align | None = _keyword(_choice(Align))
    align_content: Justify | Literal["stretch"] = _keyword(_choice(Literal[Justify, "stretch"]), "stretch")
    overflow: Overflow = _keyword(_choice(Overflow), "visible")
    display: Display = _keyword(_choice(Display), "flex")
    position: Position = _keyword(_choice(Position), "relative")
    left: Length | None = _keyword(_or_percent(checks.number))
    top: Length | None = _keyword(_or_percent(checks.number))
    right: Length | None = _keyword(_or_percent(checks.number))
    bottom: Length | None = _keyword(_or_percent(checks.number))
    escape_clip: bool = _keyword(lambda value, _: bool(value), False)
    z_index: int = _keyword(_integer, 0)
    global_z_index: int | None = _keyword(_integer)
    background: Color | None = _keyword(as_color)
    border_color: Color | None = _keyword(as_color)
    border_width: float = _keyword(_length, 0.0)
    border_radius: float = _keyword(_length, 0.0)
    color: Color | None = _keyword(as_color)
    font: Font | None = _keyword(check_font)
    font_size: float | None = _keyword(checks.positive)
    font_weight: FontWeight | None = _keyword(_choice(FontWeight))
    text_align: TextAlign | None = _keyword(_choice(TextAlign))
    text_overflow: TextOverflow | None = _keyword(_choice(TextOverflow))
    direction: TextDirection | None = _keyword(_choice(TextDirection))
    lang: str | None = _keyword(check_language)
    opacity: float = _keyword(lambda value, what: checks.number(value, what, 0, 1), 1.0)

    def _changed(self, options: Mapping[str, Any]) -> Style:
        checked: dict[str, Any] = {}
        for name, value in options.items():
            if name not in _FIELDS:
                raise TypeError(f"{name!r} is not a style keyword.{checks.suggestion(name, _FIELDS)}")
            field = _FIELDS[name]
            checked[name] = (
                None if value is None and field.default is None else field.metadata["check"](value, name)
            )
        style = dataclasses.replace(self, **checked) if checked else self
        for side in ("width", "height"):
            least, most = getattr(style, f"min_{side}"), getattr(style, f"max_{side}")
            if isinstance(least, float) and isinstance(most, float) and least > most:
                raise ValueError(f"min_{side} is {least:g}, which is more than max_{side}, {most:g}.")
        return style


_FIELDS = {field.name: field for field in dataclasses.fields(Style)}
_SIZES = [f"{limit}{side}" for limit in ("", "min_", "max_") for side in ("width", "height")]
PLAIN = Style()
_looks_of = operator.attrgetter(*list(_FIELDS)[list(_FIELDS).index("background") :])


def new_style(options: Mapping[str, Any]) -> Style:
    """Widgets that are made with the same keywords share one."""
    try:
        return _shared_style(**options)
    except TypeError:  # a list or an array among them, or a mistake
        pass
    return PLAIN._changed(options)


@functools.lru_cache(maxsize=1024, typed=True)
def _shared_style(**options: Any) -> Style:
    return PLAIN._changed(options)


def look_alike(one: Style, other: Style) -> bool:
    """Whether they differ only in sizes, places and order, of which nothing below a widget inherits any."""
    return bool(_looks_of(one) == _looks_of(other))


def check_not_metres(style: Style, pixel_size: float) -> None:
    """A panel of a few pixels, and of less than a centimetre, was surely meant in metres."""
    for name in _SIZES:
        size = getattr(style, name)
        if isinstance(size, float) and 0 < size < min(10, 0.01 / pixel_size):
            raise ValueError(
                f"A panel's {name} is in pixels of {pixel_size * 1000:g} mm, not in metres. "
                f"For {size:g} m, write {name}={size / pixel_size:.0f}."
            )
