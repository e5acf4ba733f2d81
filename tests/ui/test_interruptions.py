"""Gestures that a callback, an observer or the other hand gets in the way of."""

import subprocess
import sys

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Add, Remove
from raygrip.ui.engine.node import WidgetNode, node_of

from .conftest import Calls, move, point_in, press, release, show


@pytest.mark.parametrize("wrap", [lambda button: button, ui.Row])
def test_a_button_in_a_title_bar_is_clicked_by_an_unsteady_hand(user, wrap):
    button = ui.Button("Close", clicks := Calls())
    show(user, ui.TitleBar("Arm", wrap(button)), width=400)
    press(user, point_in(button))
    move(user, point_in(button, 10))
    release(user)
    assert len(clicks) == 1


@pytest.mark.parametrize("x", [20, 100, 330])
def test_a_title_bar_drags_by_its_grip_its_text_and_its_plain_children(user, x):
    panel = show(user, bar := ui.TitleBar("Arm", ui.Label("is ready")), width=400)
    start = point_in(bar, x)
    press(user, start)
    move(user, start + rg.Vec3(0, 0.01, 0))
    assert panel.entity[rg.Transform].position.y > 1.601


def test_a_title_bar_is_free_again_when_the_child_that_was_pressed_goes(user):
    panel = show(user, bar := ui.TitleBar("Arm", badge := ui.Label("busy")), width=400)
    press(user, point_in(badge), "left")
    badge.entity.despawn()
    release(user, "left")
    press(user, start := point_in(bar))
    move(user, start + rg.Vec3(0, 0.2, 0))
    assert panel.entity[rg.Transform].position.y > 1.62


@pytest.mark.parametrize("hidden", ["slider", "page", "panel"])
def test_a_slide_is_cancelled_when_the_slider_is_no_longer_displayed(user, hidden):
    slider = ui.Slider(0.25, on_commit=(commits := Calls()))
    panel = show(user, tabs := ui.Tabs(ui.Tab("A", slider), ui.Tab("B")), width=400)
    end = point_in(slider, 300)
    press(user, point_in(slider))
    if hidden == "page":
        user.click("B", "left")
        assert tabs.value == "B"
    else:
        (slider if hidden == "slider" else panel).restyle(display="none")
    move(user, end)
    release(user)
    assert (slider.value, commits) == (0.25, [])


def test_a_menu_that_opens_while_the_other_hand_has_the_focus_still_closes(user):
    show(user, button := ui.Button("Go"), dropdown := ui.Dropdown(["a", "b"]), width=400)
    press(user, point_in(dropdown))
    user.click(button, "left")
    release(user)
    assert dropdown.is_open
    user.click(button, "left")
    assert not dropdown.is_open


def test_escape_closes_a_menu_before_the_dialog_that_it_is_in(user):
    dialog = user.app.spawn(ui.Dialog("Pick", dropdown := ui.Dropdown(["a", "b"])))
    user.click(dropdown)
    user.press_key("escape")
    assert dialog.alive and not dropdown.is_open
    user.press_key("escape")
    assert not dialog.alive


@pytest.mark.parametrize("how", ["press", "tab"])
def test_a_commit_may_remove_the_field_that_the_focus_is_going_to(user, how):
    second = ui.TextInput()
    panel = show(user, first := ui.TextInput(on_commit=lambda old, new: panel.remove(second)), second)
    user.click(first)
    user.type("a")
    press(user, point_in(second)) if how == "press" else user.press_key("tab")
    user.step()
    assert not second.focused and "Enter" not in user.texts()


def test_a_commit_that_takes_the_focus_back_commits_nothing_else(user):
    first = ui.TextInput(on_commit=lambda old, new: first.focus())
    show(user, first, second := ui.TextInput(on_commit=(commits := Calls())))
    user.click(second)
    user.type("b")
    user.click(first)
    user.type("a")
    user.click(second)
    assert first.focused and commits == [("", "b")]


def test_an_on_change_that_corrects_the_text_keeps_the_caret_and_the_commit(user):
    def correct(text):
        field.value = text.upper().replace(" ", "")

    show(user, field := ui.TextInput("AD", on_change=correct, on_commit=(commits := Calls())))
    field.focus()
    field.selection = 1, 1
    user.type("b c\n")
    assert commits == [("AD", "ABCD")]
    field.focus()
    user.type("e")
    user.press_key("escape")
    assert field.value == "ABCD" and len(commits) == 1


def test_a_field_that_is_focused_as_its_dialog_opens_has_the_keyboard_under_it(user):
    user.head.position, user.head.rotation = (3, 1.6, 0), rg.Quat.from_euler(yaw_deg=-90)
    user.step()
    dialog = user.app.spawn(ui.Dialog("Name", field := ui.TextInput()))
    field.focus()
    user.step()
    offset = user.find("keyboard")[rg.Transform].position - dialog[rg.Transform].position
    assert offset.y < -0.1 and offset.length < 0.5


def test_a_press_on_the_field_calls_back_a_keyboard_that_was_left_behind_or_despawned(user):
    panel = show(user, field := ui.TextInput())
    user.click(field)
    panel.entity[rg.Transform].position += (0.8, 0, 0)
    user.click(field)
    assert user.find("keyboard")[rg.Transform].position.x > 0.4
    user.find("keyboard").despawn()
    user.click(field)
    assert "Enter" in user.texts()


@pytest.mark.parametrize("x", [-0.8, 0, 0.5])
def test_a_tooltip_is_wholly_in_front_of_a_panel_that_is_on_top(user, x):
    show(
        user, ui.Button("Go").attach(ui.Tooltip("A long hint " * 5, delay=0)), on_top=True, place=(x, 1.9, -1)
    )
    user.hover("Go")
    bubble = user.find("tooltip")[WidgetNode].widget
    _, _, width, height = bubble.rect
    assert all(point_in(bubble, x, y).z > -1 for x in (0, width) for y in (0, height))


def test_a_widget_whose_component_refuses_is_left_out_and_the_rest_is_added(user):
    panel = show(user)
    with pytest.raises(TypeError, match="by itself"):
        panel.add(ui.Box(ui.Label("lost")).attach(ui.Label("stray")), ui.Label("kept"))
    user.step()
    assert user.texts() == ["kept"]


def test_a_dialog_that_is_not_displayed_neither_blocks_nor_dims(user):
    show(user, ui.Button("Go", clicks := Calls()))
    entity = user.app.spawn(ui.Dialog("Sure?", display="none"))
    user.click("Go")
    assert clicks == [()]
    assert [child.visible for child in entity.children if rg.Mesh in child] == [False]


def test_a_list_makes_no_row_beyond_a_count_that_an_earlier_row_lowered(user):
    def row(index):
        rows.count = 2
        return ui.Label("ab"[index])

    show(user, rows := ui.ListView(5, row))
    assert user.texts() == ["a", "b"]


def test_an_async_callback_that_still_waits_at_the_exit_is_cancelled_quietly():
    program = """
import asyncio
import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver

async def work():
    try:
        await asyncio.sleep(99)
    except asyncio.CancelledError:
        print("cancelled")

app = rg.App()
app.spawn(ui.Panel(ui.Button("Work", work)), rg.Transform((0, 1.5, -1)))
Driver(app).click("Work")
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("cancelled\n", "")


def test_a_dialog_that_cannot_close_yet_can_close_later(user):
    dialog = ui.Dialog("Sure?")
    with pytest.raises(rg.ecs.WorldError):
        dialog.close()
    entity = user.app.spawn(dialog)
    user.click("OK")
    assert not entity.alive


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("pattern", [Add, Remove])
@pytest.mark.parametrize("change", ["add", "add below", "clear", "clear below", "leave", "clear panel"])
def test_observers_may_change_a_tree_as_it_comes_and_goes(user, change, pattern, live):
    below = ui.Box(ui.Label("b"))
    column, panel = ui.Column(ui.Label("a"), below), ui.Panel()
    changes = {
        "add": lambda: column.add(ui.Label("c")),
        "add below": lambda: below.add(ui.Label("c")),
        "clear": column.clear,
        "clear below": below.clear,
        "leave": lambda: column.entity.despawn(),
        "clear panel": panel.clear,
    }
    user.app.world.observe(lambda on: changes[change](), pattern, components=[ui.Column])
    if live:
        user.app.spawn(panel)
    panel.add(column, ui.Label("d"))
    if not live:
        user.app.spawn(panel)
    user.step()
    assert set(user.app.world.query(WidgetNode)) == set(node_of(panel).subtree())
    assert len(panel.stack()) == len(node_of(panel).subtree())
    panel.entity.despawn()
    user.step()
    assert not len(user.app.world.query(WidgetNode))


def test_one_follow_head_may_be_given_to_two_panels(user):
    follow = ui.FollowHead(1.0)
    first, second = (user.app.spawn(ui.Panel(), follow, rg.Transform((5, 0, 0))) for _ in range(2))
    user.step()
    assert first[rg.Transform].position == second[rg.Transform].position
