"""The colours and type that widgets have unless their style says otherwise."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any

from raygrip._base.checks import positive
from raygrip.ecs.mistakes import explain
from raygrip.scene import Color, ColorLike
from raygrip.scene.color import as_color

from .style import check_font
from .text.font import Font


@dataclass(frozen=True, kw_only=True)
class Theme:
    """A resource, dark by default: `app.world.insert_resource(ui.Theme.light(accent="teal"))`."""

    panel: ColorLike = "#1b1f27"
    outline: ColorLike = "#434b5c"
    control: ColorLike = "#343b49"
    field: ColorLike = "#11141a"
    """What is sunk into the panel: text inputs, plots and lists."""
    accent: ColorLike = "#2f6fed"
    text: ColorLike = "#f2f4f8"
    muted_text: ColorLike = "#a3acbd"
    accent_text: ColorLike = "#ffffff"
    """Text and marks on the accent."""
    font: Font | None = None
    """Inter, unless one is given."""
    font_size: float = 24.0
    """In panel pixels. At 1.2 m, this makes a lower-case letter 0.6 degrees high."""

    def __post_init__(self) -> None:
        if self.font is not None:
            check_font(self.font, "font")
        object.__setattr__(self, "font_size", positive(self.font_size, "font_size"))
        for name in (field.name for field in fields(self) if not field.name.startswith("font")):
            object.__setattr__(self, name, as_color(getattr(self, name), name))

    def faded(self, color: ColorLike, fraction: float) -> Color:
        """The colour, this far on its way to that of the panel."""
        color = as_color(color)
        return color.lerp(as_color(self.panel).with_alpha(color.alpha), fraction)

    @staticmethod
    def dark(**changes: Any) -> Theme:
        """The default theme, with these changes."""
        return Theme(**changes)

    @staticmethod
    def light(**changes: Any) -> Theme:
        """Dark text on light panels, with these changes."""
        surfaces = {"panel": "#f3f4f7", "outline": "#bcc3d0", "control": "#dde1e9", "field": "#ffffff"}
        return replace(Theme(text="#171b22", muted_text="#59627a"), **{**surfaces, **changes})


explain(Theme, as_component="A Theme is a resource: write app.world.insert_resource(theme).")
