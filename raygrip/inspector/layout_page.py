"""A widget's boxes, one inside the other, with their sizes."""

from __future__ import annotations

from typing import Any

from raygrip import ui
from raygrip.scene import Color

from .parts import BLUE, CUT, GREEN, ORANGE, SMALL, InspectorPage
from .subject import Subject, widget_of

_FLOW = (
    *("flex_direction", "justify_content", "align_items", "gap"),
    *("width", "height", "flex_grow", "flex_shrink", "position", "display"),
)


class BoxRing(ui.Box):
    """One box of the diagram, with a number on each side of what is inside it."""

    def __init__(self, title: str, color: str, inner: ui.Widget) -> None:
        self._sides = [ui.Label(text_align="center", width=52) for _ in range(4)]
        top, right, bottom, left = self._sides
        super().__init__(
            ui.Label(title, position="absolute", left=12, top=6, font_size=SMALL, color=color),
            top,
            ui.Row(left, inner, right, gap=0, align_self="stretch"),
            bottom,
            **_tinted(color),
        )

    def show(self, sides: Any) -> None:
        for label, pixels in zip(self._sides, sides, strict=True):
            label.text = f"{pixels:g}"


class LayoutPage(InspectorPage):
    def __init__(self, subject: Subject) -> None:
        self._content, self._place = ui.Label(font_weight="bold", margin=14), ui.Label(muted=True)
        self._padding = BoxRing("padding", "#a3acbd", ui.Box(self._content, **_tinted(GREEN)))
        self._border = BoxRing("border", BLUE, self._padding)
        self._margin = BoxRing("margin", ORANGE, self._border)
        self._margin.restyle(flex_grow=0)
        self._flow = {name: ui.Label(font_size=SMALL, **CUT) for name in _FLOW}
        cells = (
            ui.Row(ui.Label(name, muted=True, font_size=SMALL, width=160), value, width="50%", height=34)
            for name, value in self._flow.items()
        )
        self._boxes = ui.Column(self._margin, ui.Row(*cells, flex_wrap="wrap", gap=0), gap=16)
        super().__init__(subject, self._place, self._boxes)

    def refresh(self) -> None:
        widget = widget_of(self.subject.entity) if self.subject.entity else None
        self._boxes.restyle(display="none" if widget is None else "flex")
        if widget is None:
            self._place.text = "Pick a widget to see its boxes."
            return
        rect, content, style = widget.rect, widget.content_box(), widget.style
        self._place.text = "{2:g} x {3:g} pixels, at {0:g}, {1:g} on its panel".format(
            *(round(x, 1) for x in rect)
        )
        self._content.text = f"{round(content.width, 1):g} x {round(content.height, 1):g}"
        self._margin.show(style.margin)
        self._border.show([style.border_width] * 4)
        self._padding.show(style.padding)
        for name, label in self._flow.items():
            value = getattr(style, name)
            label.text = "auto" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _tinted(color: str) -> ui.StyleOptions:
    frame: ui.StyleOptions = {"border_width": 2, "border_radius": 10, "border_color": color}
    return {
        **frame,
        "background": Color.of(color).lerp("#11141a", 0.82),
        "color": "#f2f4f8",
        "align_items": "center",
        "flex_grow": 1,
        "padding": 6,
        "gap": 6,
    }
