"""Panels in world space, and the widgets on them."""

from .geometry import Rect
from .style import Style, StyleOptions
from .theme import Theme
from .widget import Widget
from .widgets.buttons import Button, Toggle
from .widgets.containers import Box, Column, Panel, Row
from .widgets.control import Feedback
from .widgets.label import Label
from .widgets.slider import Slider

__all__ = [
    "Box",
    "Button",
    "Column",
    "Feedback",
    "Label",
    "Panel",
    "Rect",
    "Row",
    "Slider",
    "Style",
    "StyleOptions",
    "Theme",
    "Toggle",
    "Widget",
]
