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
    """The default colours and font of all widgets. It is a resource, and is dark unless you replace it.

    ```python
    app.world.insert_resource(ui.Theme.light(accent="teal"))
    ```
    """

    panel: ColorLike = "#1b1f27"
    outline: ColorLike = "#434b5c"
    control: ColorLike = "#343b49"
    field: ColorLike = "#11141a"
    """The background of text fields, plots and lists."""
    accent: ColorLike = "#2f6fed"
    text: ColorLike = "#f2f4f8"
    muted_text: ColorLike = "#a3acbd"
    accent_text: ColorLike = "#ffffff"
    """The colour of text and marks that are drawn on the accent colour."""
    font: Font | None = None
    """The font, or `None` for the bundled font, Inter."""
    font_size: float = 24.0
    """The font size in panel pixels. By default, lower-case letters are 0.6 degrees high at 1.2 m."""

    def __post_init__(self) -> None:
        if self.font is not None:
            check_font(self.font, "font")
        object.__setattr__(self, "font_size", positive(self.font_size, "font_size"))
        for name in (field.name for field in fields(self) if not field.name.startswith("font")):
            object.__setattr__(self, name, as_color(getattr(self, name), name))

    def faded(self, color: ColorLike, fraction: float) -> Color:
        """Blend a colour towards the panel's background, by a `fraction` from 0 to 1."""
        color = as_color(color)
        return color.lerp(as_color(self.panel).with_alpha(color.alpha), fraction)

    @staticmethod
    def dark(**changes: Any) -> Theme:
        """Return the default dark theme, with the given fields changed."""
        return Theme(**changes)

    @staticmethod
    def light(**changes: Any) -> Theme:
        """Return a theme with dark text on light panels, with the given fields changed."""
        surfaces = {"panel": "#f3f4f7", "outline": "#bcc3d0", "control": "#dde1e9", "field": "#ffffff"}
        return replace(Theme(text="#171b22", muted_text="#59627a"), **{**surfaces, **changes})


explain(Theme, as_component="A Theme is a resource: write app.world.insert_resource(theme).")
