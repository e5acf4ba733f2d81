import inspect

import pytest

from raygrip import ui


@pytest.mark.parametrize(
    ("make", "name", "cure"),
    [
        (ui.Label, "value", r"Set \.text\."),
        (ui.Label, "txet", "Did you mean 'text'"),
        (ui.Label, "color", r"restyle\(color=\.\.\.\)"),
        (ui.Label, "visible", r"\.entity\.visible"),
        (ui.TextInput, "text", r"Set \.value\."),
        (lambda: ui.Button("Go"), "enabled", r"Set \.disabled\."),
        (ui.Panel, "pixel_size", "when you make it"),
        (ui.Label, "parent", r"add\(\) and remove"),
        (ui.Label, "rect", "only be read"),
        (ui.Panel, "position", r"entity\[Transform\]"),
        (ui.Panel, "mine", "subclass it"),
    ],
)
def test_a_built_in_widget_refuses_an_attribute_that_it_lacks(make, name, cure):
    widget = make()
    with pytest.raises(AttributeError, match=f"has no '{name}' to set.*{cure}"):
        setattr(widget, name, 1)
    assert name not in vars(widget)


def test_a_subclass_may_set_what_it_likes():
    class Mine(ui.Label):
        def __init__(self):
            self.value = 1
            super().__init__("a")

    mine = Mine()
    mine.color, mine.text = "red", "b"
    assert (mine.value, mine.color, mine.text) == (1, "red", "b")


def test_a_button_refuses_the_none_of_a_function_that_was_called():
    with pytest.raises(TypeError, match="Pass the function without calling it"):
        ui.Button("Reset", on_click=[].clear())
    assert repr(inspect.signature(ui.Button).parameters["on_click"].default) == "do_nothing"


def test_a_panel_sized_in_metres_is_refused():
    with pytest.raises(ValueError, match=r"For 0\.4 m, write width=400"):
        ui.Panel(width=0.4)
    panel = ui.Panel(pixel_size=0.002)
    with pytest.raises(ValueError, match="write max_height=1000"):
        panel.restyle(max_height=2)
    assert panel.style.max_height is None
    assert ui.Panel(width=4, pixel_size=0.1).style.width == 4


def test_a_world_label_sized_in_pixels_is_warned_of():
    with pytest.warns(UserWarning, match=r"For 24 mm, write 0\.024") as caught:
        ui.WorldLabel("x", 24)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("child", "cure"), [(ui.Button, r"write Button\(\.\.\.\)"), ([], r"with \*"), (3, "Make a widget of it")]
)
def test_a_child_that_is_no_widget_gets_the_cure_that_fits(child, cure):
    with pytest.raises(TypeError, match=cure):
        ui.Panel(child)
