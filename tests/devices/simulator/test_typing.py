"""Widgets under a real keyboard, wheel and clipboard."""

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.xr import Keyboard

from .test_simulator import Desktop, xdotool

pytestmark = pytest.mark.desktop


def test_keys_go_to_a_text_input_and_not_to_the_legs_and_the_wheel_scrolls():
    field, view = ui.TextInput(), ui.ScrollView(ui.Box(height=900), height=200)
    with rg.App("Typing", mode="simulator") as app:
        app.spawn(ui.Panel(field, view, width=500), rg.Transform((0, 1.6, -0.8)))
        desktop = Desktop(app)
        desktop.move_to(field.entity)
        xdotool("click", 1)
        desktop.until(lambda: field.focused)
        xdotool("keydown", "w")
        desktop.until(lambda: field.value)
        app.step()
        xdotool("keyup", "w", "key", "ctrl+a", "type", "Was 1!")
        xdotool("key", "BackSpace", "shift+Left", "ctrl+x")
        desktop.until(lambda: field.value == "Was ")
        assert app.world.resource(Keyboard).clipboard == "1"
        app.world.resource(Keyboard).clipboard = "é世"
        xdotool("key", "Home", "ctrl+v", "ctrl+z", "ctrl+z", "ctrl+shift+z", "ctrl+y", "Return")
        desktop.until(lambda: not field.focused)
        assert (field.value, app.input.head.position) == ("é世Was ", (0, 1.6, 0))

        desktop.move_to(view.entity)
        desktop.until(lambda: view.hovered)
        xdotool("click", "--repeat", 2, 5)
        desktop.until(lambda: view.offset == 120)
