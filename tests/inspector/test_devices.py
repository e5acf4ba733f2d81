"""The inspector under a real keyboard and mouse."""

import pytest

import raygrip as rg
from raygrip.inspector import Inspector
from tests.devices.simulator.test_simulator import Desktop, xdotool
from tests.support import sample


@pytest.mark.desktop
def test_the_mouse_picks_the_keys_edit_and_both_buttons_close(monkeypatch):
    monkeypatch.setenv("RAYGRIP_MODE", "simulator")
    with sample("hello")["build"]() as app:
        app.world.add_plugin(inspector := Inspector())
        desktop, cube = Desktop(app), app.world.find("cube")
        cube[rg.Transform].position = (-0.4, 1.3, -1.2)
        xdotool("key", "F12")
        desktop.until(lambda: inspector.is_open)
        desktop.move_to(cube)
        xdotool("click", 1)
        desktop.until(lambda: any(entity.name == "Material.color" for entity in app.world.entities))
        app.step()
        field = app.world.find("Material.color")
        desktop.move_to(field)
        xdotool("click", 1)
        desktop.until(lambda: field[rg.ui.TextInput].focused)
        xdotool("key", "ctrl+a", "t", "e", "a", "l", "Return")
        desktop.until(lambda: cube[rg.Material].color == rg.Color.of("teal"))
        desktop.move_to((-1, 2, -2))
        xdotool("mousedown", 1, "mousedown", 3)
        desktop.until(lambda: not inspector.is_open)
        xdotool("mouseup", 1, "mouseup", 3)
