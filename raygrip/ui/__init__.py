"""Panels in world space, and the widgets on them."""

from .binding import Binding, bind
from .context_menu import ContextMenu
from .desktop import OnDesktop
from .geometry import Rect
from .keyboards import KeyboardLayout, Keyboards
from .painter import Painter
from .palm import OnPalm
from .placement import FaceUser, FollowHead, OnWrist
from .style import Style, StyleOptions
from .text.font import Font
from .text.span import Span
from .text.text_layout import TextLayout
from .theme import Theme
from .tooltip import Tooltip
from .widget import Live, Widget
from .widgets.buttons import Button, Checkbox, Toggle
from .widgets.choices import RadioGroup
from .widgets.color_picker import ColorPicker
from .widgets.containers import Box, Column, Container, Divider, Row
from .widgets.control import Control, Feedback, ValueControl
from .widgets.dialog import Dialog
from .widgets.dropdown import Dropdown
from .widgets.form import Form
from .widgets.grid import GridView
from .widgets.icon import Icon
from .widgets.image import Image
from .widgets.label import Label
from .widgets.likert import Likert
from .widgets.markdown import Markdown
from .widgets.menu import Menu
from .widgets.number_input import NumberInput
from .widgets.panel import Panel, TitleBar
from .widgets.plot import Plot
from .widgets.rich_text import RichText
from .widgets.scrolling import ListView, ScrollView
from .widgets.slider import ProgressBar, Slider
from .widgets.table import Table
from .widgets.tabs import Tab, Tabs
from .widgets.text_area import TextArea
from .widgets.text_input import TextInput
from .widgets.tree import Tree
from .world_label import WorldLabel

__all__ = [
    "Binding",
    "Box",
    "Button",
    "Checkbox",
    "ColorPicker",
    "Column",
    "Container",
    "ContextMenu",
    "Control",
    "Dialog",
    "Divider",
    "Dropdown",
    "FaceUser",
    "Feedback",
    "FollowHead",
    "Font",
    "Form",
    "GridView",
    "Icon",
    "Image",
    "KeyboardLayout",
    "Keyboards",
    "Label",
    "Likert",
    "ListView",
    "Live",
    "Markdown",
    "Menu",
    "NumberInput",
    "OnDesktop",
    "OnPalm",
    "OnWrist",
    "Painter",
    "Panel",
    "Plot",
    "ProgressBar",
    "RadioGroup",
    "Rect",
    "RichText",
    "Row",
    "ScrollView",
    "Slider",
    "Span",
    "Style",
    "StyleOptions",
    "Tab",
    "Table",
    "Tabs",
    "TextArea",
    "TextInput",
    "TextLayout",
    "Theme",
    "TitleBar",
    "Toggle",
    "Tooltip",
    "Tree",
    "ValueControl",
    "Widget",
    "WorldLabel",
    "bind",
]
