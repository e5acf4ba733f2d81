"""The colours and text size that widgets have unless their style says otherwise."""

from dataclasses import dataclass, fields

from raygrip.checks import positive
from raygrip.scene import ColorLike
from raygrip.scene.color import as_color


@dataclass(frozen=True)
class Theme:
    """A resource: `app.world.insert_resource(ui.Theme(accent="teal"))`."""

    panel: ColorLike = "#1b1f27"
    outline: ColorLike = "#3a4150"
    control: ColorLike = "#343b49"
    accent: ColorLike = "#3d7bf5"
    text: ColorLike = "#f2f4f8"
    muted_text: ColorLike = "#a3acbd"
    font_size: float = 24.0
    """In panel pixels. At 1.2 m, this makes a lower-case letter 0.6 degrees high."""

    def __post_init__(self) -> None:
        for field in fields(self):
            check = positive if field.name == "font_size" else as_color
            object.__setattr__(self, field.name, check(getattr(self, field.name), field.name))
