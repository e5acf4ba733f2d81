"""Two people at once: one in the headset, and one with the mirror's mouse."""

import math
from types import SimpleNamespace

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Pointers
from raygrip.picking import HoverMap, Pressed
from raygrip.testing import DriverError
from raygrip.ui.input.focus import Focus
from tests.support import extent_of, mask_of


def build():
    app, log = rg.App(), []
    gain, note, name = (
        ui.Slider(0, min=0, max=10, step=1),
        ui.TextInput(name="note"),
        ui.TextInput(name="name"),
    )
    rows = ui.ScrollView(*(ui.Label(f"row {row}") for row in range(30)), height=150)
    skip = ui.Button("Skip", lambda: log.append("skip"))
    skip.attach(ui.Tooltip("Leaves it out"), ui.ContextMenu({"Undo": lambda: log.append("undo")}))
    desk = app.spawn(ui.Panel(skip, gain, note, rows, width=400), ui.OnDesktop())
    app.spawn(ui.Panel(ui.Button("Yes", lambda: log.append("yes")), name), rg.Transform((0, 1.5, -1)))
    return SimpleNamespace(**locals())


@pytest.fixture
def lab(drive):
    lab = build()
    lab.user = drive(lab.app)
    return lab


def test_the_mouse_clicks_drags_scrolls_and_types_unnoticed_and_it_replays(drive, tmp_path):
    lab, feedback = build(), []
    lab.app.observe(feedback.append, ui.Feedback)
    lab.app.record(tmp_path / "run.mcap")
    with drive(lab.app) as user:
        user.focused = user.present = False
        user.click("Skip")
        user.drag(lab.gain, 7)
        user.scroll(lab.rows, 5)
        user.wait(0.5)
        user.open_menu("Skip")
        user.click("Undo")
        user.click("note")
        user.type("ok")
        assert not any(entity.name == "keyboard" for entity in lab.app.world.entities)
        assert (feedback, user.pulses, user.sounds) == ([], [], [])
        texts = user.texts()
    assert "row 0" not in texts
    again = build()
    (user := drive(again.app, replay=tmp_path / "run.mcap")).play()
    for each in (lab, again):
        assert (each.log, each.gain.value, each.note.value) == (["skip", "undo"], 7, "ok")
    assert user.texts() == texts


def test_each_reaches_only_their_own(lab):
    user, pointers = lab.user, lab.app.world.resource(Pointers)
    lab.app.spawn(rg.Mesh.plane(9), rg.Transform((0, 1.6, -2)), rg.Grabbable())
    user.right.position = user.head.position
    user.right.point_at(lab.skip.entity)
    user._device.cursor = rg.Vec3(0, -0.1, -1)
    user.wait(0.4)
    hover = lab.app.world.resource(HoverMap)
    assert (len(hover[pointers.mouse]), [rg.Grabbable in each for each in hover[pointers.right]]) == (
        0,
        [True],
    )


def test_neither_takes_the_others_focus_or_press(lab):
    user = lab.user
    user.click("name")
    keyboard = lab.app.world.resource(Focus).keyboard
    user.click("note")
    user.type("a")
    user.click("q")
    user.hover("Yes")
    assert keyboard.visible
    user.right.trigger = 1
    user.step()
    user.type("b")
    lab.app.spawn(ui.Dialog("Sure?"), ui.OnDesktop("center"))
    user.step(2)
    with pytest.raises(DriverError, match="blocked"):
        user.click("Skip")
    assert Pressed in user.find("Yes")
    user.right.trigger = 0
    user.click("OK")
    assert (lab.note.value, lab.name.value, lab.log) == ("ab", "q", ["yes"])


def test_a_dialog_in_the_headset_blocks_nothing_and_outlasts_the_desktops_escape(lab):
    user, dialog = lab.user, lab.app.spawn(ui.Dialog("Ready?"))
    user.click("Skip")
    user.click("note")
    for key in ("escape", "escape", "tab"):
        user.press_key(key)
    assert (lab.log, dialog.alive, lab.skip.focused) == (["skip"], True, True)
    user._device.cursor = rg.Vec3(0, 0, -1)
    for user._device.clicked in ("left", None):
        user.step()
    user.press_key("escape")
    assert not dialog.alive


def test_a_field_in_the_headset_gets_the_keys_once_the_desktop_is_done_with_them(lab):
    lab.user.click("note")
    lab.user.type("first\n")
    lab.user.click("Skip")
    lab.user.click("name")
    lab.user.type("second")
    assert (lab.note.value, lab.name.value) == ("first", "second")


def test_a_head_that_turns_spoils_no_click_drag_or_menu(lab):
    user, drags = lab.user, []

    def shake():
        turn = lab.app.input.time * 9
        user.head.rotation = rg.Quat.from_euler(yaw_deg=70 * math.sin(turn), pitch_deg=20 * math.cos(turn))
        user.head.position = 0.2 * math.sin(turn), 1.6, 0

    lab.app.add_systems(rg.Update, shake)
    lab.skip.entity.observe(drags.append, rg.DragStart)
    user.click("Skip")
    user.drag(lab.gain, 3, seconds=1)
    user.open_menu("Skip")
    user.wait(0.3)
    user.click("Undo")
    assert (lab.log, lab.gain.value, drags) == (["skip", "undo"], 3, [])


@pytest.mark.gl
def test_the_headset_shows_nothing_of_it_and_the_window_keeps_it_in_its_corner(lab):
    user, size = lab.user, (320, 180)
    before = user.screenshot(size=size, eye="left")
    user.hover("Skip")
    user.wait_until("Leaves it out")
    assert (user.screenshot(size=size, eye="left") == before).all()
    user.open_menu("Skip")
    assert (user.screenshot(size=size, eye="left") == before).all()
    lab.app.spawn(
        ui.Panel(width=200, height=100, background="#ff00ff", border_width=0), ui.OnDesktop("bottom-right")
    )
    lab.app.spawn(ui.Dialog("This dims the rest"))
    for yaw_deg in (0, 120):
        user.head.rotation = rg.Quat.from_euler(yaw_deg=yaw_deg)
        user.step()
        found = extent_of(mask_of(user.screenshot(size=size, eye="desktop"), (255, 0, 255)))
        assert found == pytest.approx((277, 157, 316, 176), abs=1.5)
