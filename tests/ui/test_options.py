"""What a widget was made with, and where it is, can be read later, and mostly set."""

import inspect

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.panel_state import PanelState

from .conftest import PLACE, Calls, inked, show


def plot(**options):
    widget = ui.Plot(["x"], **options)
    for value in range(8):
        widget.append(value)
    return widget


def listing(row=lambda index: ui.Label(str(index)), **options):
    return ui.ListView(20, row, **options)


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (lambda **options: ui.Label("a", **options), "muted", True),
        (lambda **options: ui.Button("a", **options), "primary", True),
        (lambda **options: ui.Slider(0.5, **options), "min", -3),
        (lambda **options: ui.Slider(0.5, **options), "max", 3),
        (ui.TextInput, "placeholder", "Name"),
        (plot, "min", -20),
        (plot, "max", 20),
        (plot, "capacity", 4),
        (plot, "colors", (rg.scene.Color(1, 0, 0),)),
        (listing, "row_height", 40),
        (listing, "row", lambda index: ui.Button(str(index))),
        (lambda title="Old": ui.Dialog(title), "title", "New"),
    ],
)
def test_an_option_that_is_set_later_shows_as_one_given_at_first(user, make, name, value):
    def picture(widget):
        user.step(2)
        return inked(widget.panel.entity[PanelState].paint().quads)

    user.app.world.insert_resource(ui.Theme(accent_text="yellow"))
    late, early = make(), make(**{name: value})
    for widget in (late, early):
        user.app.spawn(widget.panel or ui.Panel(widget), rg.Transform((0, 5, 0)))
    before = picture(late)
    setattr(late, name, value)
    assert getattr(late, name) == value
    assert np.array_equal(picture(late), picture(early))
    assert not np.array_equal(picture(late), before)


def test_every_option_can_be_read():
    kinds = [
        kind
        for name in ui.__all__
        if inspect.isclass(kind := getattr(ui, name)) and issubclass(kind, ui.Widget)
    ]
    unread = [
        f"{kind.__name__}.{name}"
        for kind in kinds
        for name, parameter in inspect.signature(kind).parameters.items()
        if parameter.kind is not parameter.VAR_POSITIONAL and not hasattr(kind, name)
    ]
    assert unread == [
        "Dialog.primary",
        "Image.image",
    ]  # the first is its buttons', and the second is `pixels`


def test_callbacks_can_be_replaced_and_are_checked(user):
    calls, button, toggle, dialog = Calls(), ui.Button("Go"), ui.Toggle("On"), ui.Dialog("Sure?")
    show(user, button, toggle)
    button.on_click = toggle.on_change = toggle.on_commit = dialog.on_close = calls
    user.click("Go")
    user.click("On")
    user.app.spawn(dialog)
    user.click("OK")
    assert calls == [(), True, (False, True), "OK"]
    with pytest.raises(TypeError, match="without calling it"):
        button.on_click = None
    with pytest.raises(TypeError, match="old, new"):
        toggle.on_commit = lambda: None


def test_a_new_range_takes_the_value_along_and_a_bad_one_changes_nothing():
    calls = Calls()
    slider = ui.Slider(0.9, step=0.1, on_change=calls)
    slider.max = 0.5
    for name, value in (("min", 0.5), ("max", 0.05), ("step", 0)):
        with pytest.raises(ValueError, match=r"min|step"):
            setattr(slider, name, value)
    assert (slider.value, slider.min, slider.max, slider.step, calls) == (0.5, 0, 0.5, 0.1, [])


def test_a_field_that_is_pressed_again_opens_the_keyboard_that_it_has_now(user):
    field = ui.TextInput()
    show(user, field)
    user.click(field)
    field.keyboard = "number"
    user.click(field)
    assert "7" in user.texts() and "q" not in user.texts()


def test_a_panel_can_be_brought_on_top(user):
    far = show(user, ui.Label("Far"), place=PLACE - (0, 0, 1))
    show(user, ui.Label("Near"))
    far.on_top = True
    assert far.entity in next(user.app.raycast((0, 1.6, 0), (0, 0, -1))).entity.lineage()


def test_a_widget_and_its_entity_have_one_name(user):
    label = ui.Label("a", name="first")
    label.name = "second"
    show(user, label)
    assert label.entity.name == "second"
    label.name = "third"
    assert user.find("third") is label.entity
    label.entity.name = "fourth"
    assert label.name == "fourth"


def test_a_widget_is_among_the_children_of_its_parent_until_it_is_removed(user):
    label = ui.Label("a")
    view = ui.ScrollView(label)
    assert (label.parent, label.panel, view.parent) == (view, None, None)
    panel = show(user, view)
    assert (label.panel, view.parent, panel.panel, panel.parent) == (panel, panel, panel, None)
    view.remove(label)
    assert (label.parent, label.panel) == (None, None)
