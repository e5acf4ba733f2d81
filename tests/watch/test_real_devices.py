"""The simulator's window and Monado's session outlast saves and errors."""

import os

import pytest

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.picking import Hovered, Pressed
from tests.devices.monado.conftest import validated  # noqa: F401
from tests.devices.monado.remote import Remote
from tests.devices.simulator.test_simulator import xdotool
from tests.support import mask_of, x_screen

from .editor import heard, script

PLAIN = "app.world.insert_resource(rg.Environment(shadows=False))\n"


def button_is(editor, state):
    yield from editor.until(lambda: state in editor.app.world.find("button"))


@pytest.mark.desktop
def test_the_simulator_keeps_its_window_and_head(editor):
    def story():
        window = xdotool("search", "--name", "watched").split()
        xdotool("windowmove", *window, 0, 0, "windowsize", "--sync", *window, 400, 300)
        xdotool("windowfocus", "--sync", *window, "mousemove", "--window", *window, 200, 150, "key", "w")
        yield from editor.until(lambda: editor.app.input.head.position.z < 0)
        yield from button_is(editor, Hovered)
        xdotool("mousedown", 1)
        yield from button_is(editor, Pressed)
        head = editor.app.input.head
        editor.save("(")
        yield from editor.sees("SyntaxError")
        editor.save(script("two", PLAIN))
        yield from editor.sees("two")
        yield from button_is(editor, Hovered)
        xdotool("mouseup", 1)
        yield from editor.frames(5)
        assert (heard, editor.app.input.head) == ([], head)
        assert xdotool("search", "--name", "watched").split() == window
        xdotool("click", 1)
        yield from editor.until(lambda: heard == ["click"])

    editor.save(script(body=PLAIN))
    assert editor.watch(story(), "--mode", "simulator") == 130


@pytest.mark.monado
@pytest.mark.usefixtures("validated")
def test_monado_keeps_its_session_and_gets_pictures_throughout(editor):
    def version(text, body=""):
        return script(text, PLAIN + body, app="rg.App(headset=rg.xr.HeadsetOptions(render_scale=0.15))")

    def shows(color):
        yield from editor.until(lambda: mask_of(x_screen(os.environ["XR_RIG_SCREEN"]), color, 12).sum() > 200)

    def story():
        headset = editor.app.world.resource(Loop).device._device
        connection = headset.connection
        remote.head.pose.set((0, 1.6, 0))
        remote.right.pose.set((0, 1.6, -0.2), rg.Quat())
        remote.send()
        yield from button_is(editor, Hovered)
        yield from shows((0, 0, 255))
        assert connection.stereo.layers._canvases
        remote.right.trigger = 1
        remote.send()
        yield from button_is(editor, Pressed)
        editor.save(version("two", "app.add_systems(rg.Update, lambda: 1 / 0)"))
        yield from editor.sees("ZeroDivisionError")
        yield from shows((0x4A, 0x1F, 0x24))  # the line that is marked
        assert not connection.stereo.layers._canvases
        editor.save(version("three", sign.format("#00ff00")))
        yield from shows((0, 255, 0))
        remote.right.trigger = 0
        remote.send()
        yield from editor.frames(5)
        assert (heard, headset.connection, editor.app.input.focused) == ([], connection, True)

    remote = Remote()
    sign = "app.spawn(ui.Panel(width=400, height=400, background='{}', layer=True), rg.Transform((0, 2, -2)))"
    editor.save(version("one", sign.format("#0000ff")))
    assert editor.watch(story(), "--mode", "headset") == 130
    remote.close()
