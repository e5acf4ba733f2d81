"""A subclass of a widget may have attributes of any name, and the built-in widgets have no privileges."""

import ast
import importlib
import importlib.util
import inspect
import re
from dataclasses import dataclass, is_dataclass, make_dataclass, replace

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from raygrip.ui.attributes import RESERVED
from raygrip.ui.engine.panel_state import PanelState
from tests.support import ROOT
from tools import public_api

from .conftest import PLACE, Calls, show

MAKERS = {
    **dict.fromkeys((ui.Box, ui.Column, ui.Container, ui.Row, ui.Widget, ui.Control, ui.Panel), (ui.Label,)),
    **dict.fromkeys((ui.Label, ui.Button, ui.Toggle, ui.Checkbox, ui.TitleBar, ui.WorldLabel), ("Go",)),
    **dict.fromkeys((ui.RadioGroup, ui.Dropdown), (["a", "b"],)),
    **dict.fromkeys((ui.Slider, ui.ProgressBar), (0.25,)),
    ui.ColorPicker: ("teal",),
    ui.Form: (make_dataclass("Data", [("on", bool, False)])(),),
    ui.Icon: ("save",),
    ui.Likert: ("Easy?", ["a", "b", "c"]),
    ui.NumberInput: (0.5,),
    ui.Dialog: ("Sure?",),
    ui.Divider: (),
    ui.GridView: (30, lambda index: ui.Label(str(index))),
    ui.Image: (np.zeros((40, 60), np.uint8),),
    ui.ListView: (30, lambda index: ui.Label(str(index))),
    ui.Markdown: ("# A\n\n- *b*",),
    ui.RichText: ("a", ui.Span("b", bold=True)),
    ui.TextArea: ("a\nb\nc\nd\ne\nf",),
    ui.Menu: ("Go", {"a": print, "b": {"c": print}}),
    ui.Plot: (["x"],),
    ui.ScrollView: (ui.Label,),
    ui.Tab: ("One", ui.Label),
    ui.Table: ({"a": [2, 1], "b": ["x", "y"]},),
    ui.Tabs: (ui.Tab,),
    ui.TextInput: ("abc",),
    ui.Tree: ({"a": ["b", "c"]},),
    ui.ValueControl: (ui.Label,),
}
# What a subclass has always had to leave alone.
TAKEN = RESERVED | {
    *("add", "append", "attach", "clear", "close", "defaults", "focus", "focusable", "handle", "handle_key"),
    *("content_size", "paint", "point_of", "relayout", "remove", "repaint", "restyle", "scroll_to", "tick"),
    *("answer", "tint", *vars(rg.ecs.Component)),
}
SOURCE = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "raygrip/ui").rglob("*.py"))
WORDS = {word.strip("_") for word in re.findall(r"[a-z_]+", SOURCE)} - {"", "raygrip_node"}


def crowded(kind):
    """A subclass that sets every word of the package's source as an attribute, with and without `_`."""
    names = [*(f"_{word}" for word in WORDS), *(WORDS - TAKEN), *(RESERVED - set(dir(kind)))]
    if kind is ui.ValueControl:  # whose subclasses are meant to set these
        names = [name for name in names if name not in ("on_change", "on_commit")]

    class Crowded(kind):
        def __init__(self, *arguments, **options):
            self.crowd()
            super().__init__(*arguments, **options)
            self.crowd()

        def crowd(self):
            for name in names:
                setattr(self, name, NotImplemented)

    return Crowded, names


def story(kind, base):
    """The widget, and all that is seen of it as it is used."""
    arguments = [part("Inner") if isinstance(part, type) else part for part in MAKERS[base]]
    arguments = [replace(part) if is_dataclass(part) else part for part in arguments]
    widget = kind(*arguments, name="it", min_height=50, **({"value": 1} if base is ui.ValueControl else {}))
    root = ui.Tabs(widget) if base is ui.Tab else widget
    app, seen = rg.App(), []
    app.spawn(root if isinstance(root, ui.Panel) else ui.Panel(root, width=400), rg.Transform(PLACE))
    with Driver(app) as user:
        deeds = [user.step, lambda: user.press_key("tab"), lambda: user.press_key("left")]
        if base is not ui.WorldLabel:
            deeds += [lambda: user.click("it"), lambda: user.scroll("it", 1), lambda: user.press_key("right")]
        deeds += [lambda: user.drag("it", 0.75)] if base is ui.Slider else []
        deeds += [lambda: user.type("x\n")] if base in (ui.TextInput, ui.TextArea) else []
        deeds += (
            [lambda: user.click("a")]
            if base in (ui.Dropdown, ui.RadioGroup, ui.Menu, ui.Table, ui.Tree)
            else []
        )
        for deed in [*deeds, lambda: user.press_key("escape")]:
            deed()
            seen += [user.texts(), [panel.paint().quads.tolist() for panel in app.world.query(PanelState)]]
    return widget, seen


def test_every_widget_is_tried():
    offered = (getattr(ui, name) for name in ui.__all__)
    assert {kind for kind in offered if inspect.isclass(kind) and issubclass(kind, ui.Widget)} == set(MAKERS)
    assert {"children", "colors", "focused", "draw", "name", "measure", "label", "parent", "panel"} < WORDS


@pytest.mark.parametrize("base", MAKERS, ids=lambda kind: kind.__name__)
def test_a_subclass_with_attributes_of_every_name_works_as_its_base_does_and_keeps_them(base):
    kind, names = crowded(base)
    widget, seen = story(kind, base)
    assert seen == story(base, base)[1]
    assert [name for name in names if getattr(widget, name) is not NotImplemented] == []


def test_no_more_properties_are_reserved_than_at_first():
    everywhere = {"children", "entity", "rect", "style", "disabled", "focused", "hovered", "pressed"}
    reserved = {
        name: " ".join(sorted(kind.__name__ for kind in MAKERS if hasattr(kind, name)))
        for name in RESERVED - everywhere
    }
    assert reserved == {
        **dict.fromkeys(("offset", "max_offset"), "GridView ListView ScrollView"),
        "count": "GridView ListView",
        "is_open": "Dropdown Menu",
        "pixels": "Image",
        "options": "Dropdown Likert RadioGroup Tabs",
        "selection": "TextArea TextInput",
        "text": "Button Checkbox Label Markdown Menu TitleBar Toggle WorldLabel",
        "value": "Checkbox ColorPicker Dropdown Likert NumberInput ProgressBar RadioGroup Slider Tabs "
        "TextArea TextInput Toggle ValueControl",
        "values": "Plot",
    }


def test_a_mixin_or_a_dataclass_keeps_the_names_that_it_has():
    class Joint:
        name = "elbow"

        def parent(self):
            return "shoulder"

    class Base(ui.Slider):
        pass

    @dataclass
    class Gain(Base, Joint):
        step: int
        unit: str

        def __post_init__(self):
            super().__init__(max=2, name="gain")

    gain = Gain(7, "Nm")
    panel = ui.Panel(gain)
    assert (gain.name, gain.parent(), gain.step) == ("elbow", "shoulder", 7)
    assert (gain.max, gain.panel) == (2, panel)


def test_reconfigure_reaches_the_options_of_a_subclass(user):
    class Gain(ui.Slider):
        pass

    gain, changes = Gain(), Calls()
    show(user, gain)
    gain.reconfigure(max=10, min=5, step=1, name="gain", on_change=changes)
    assert (gain.min, gain.max, gain.value) == (5, 10, 5)
    user.drag("gain", 9)
    assert changes[-1] == 9
    with pytest.raises(TypeError, match=r"no option 'maxx'.*Did you mean 'max'"):
        gain.reconfigure(min=0, maxx=1)
    assert gain.min == 5


PLAIN_MODULES = [f"raygrip.ui.{name}" for name in ("widgets.label", "widgets.slider", "widgets.text_input")]
PLAIN_MODULES += ["raygrip.ui.text.editing", "raygrip.ui.widgets.text_area"]


@pytest.mark.parametrize("name", PLAIN_MODULES)
def test_a_stranger_could_have_written_the_label_the_slider_and_the_text_input(name):
    module, public = importlib.import_module(name), [value for _, value in public_api.exports()]
    private = []
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.ImportFrom):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), module.__package__)
            # The checks of arguments are no door into the engine.
            if source.startswith("raygrip") and source not in PLAIN_MODULES and "._base" not in source:
                imported = (getattr(module, alias.name) for alias in node.names)
                private += [value for value in imported if not any(value is known for known in public)]
        elif isinstance(node, ast.Attribute) and re.match("_[^_]", node.attr):
            private += [node.attr] if node.attr != "_replace" else []  # that of a named tuple
    assert private == []
