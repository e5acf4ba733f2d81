import math

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import Pointer, Tip
from raygrip.testing import DriverError
from raygrip.ui.engine.panel_state import PanelState

from .conftest import PLACE, Calls, move, point_in, press, release, show

CONTROLS = {
    "button": lambda **more: ui.Button("It", **more),
    "toggle": lambda **more: ui.Toggle("It", **more),
    "checkbox": lambda **more: ui.Checkbox("It", **more),
    "radio": lambda **more: ui.RadioGroup(["It"], **more),
    "slider": lambda **more: ui.Slider(0.5, **more),
    "dropdown": lambda **more: ui.Dropdown(["It"], **more),
    "tabs": lambda **more: ui.Tabs(ui.Tab("It"), gap=0, **more),
    "input": lambda **more: ui.TextInput("It", keyboard=None, **more),
}


@pytest.mark.parametrize("theme", [ui.Theme.dark(), ui.Theme.light()], ids=["dark", "light"])
@pytest.mark.parametrize("kind", CONTROLS)
def test_every_control_is_large_enough_and_looks_different_in_each_state(user, kind, theme):
    user.app.world.insert_resource(theme)
    control = CONTROLS[kind]()
    panel = show(user, control, align_items="start")
    assert math.degrees(min(control.rect[2:]) / 1200) >= 1
    looks = []

    def look():
        user.step()
        looks.append(panel.entity[PanelState].paint().quads.tobytes())

    look()
    control.focus()
    look()
    user.press_key("escape")
    control.disabled = True
    look()
    control.disabled = False
    look()
    assert looks.pop() == looks[0]
    move(user, point_in(control))
    look()
    press(user, point_in(control))
    look()
    assert len(set(looks)) == 5


@pytest.mark.parametrize("kind", CONTROLS)
def test_a_disabled_control_does_nothing(user, kind):
    calls = Calls()
    control = CONTROLS[kind](disabled=True, **{"on_click" if kind == "button" else "on_change": calls})
    show(user, control)
    press(user, point_in(control, 20))
    release(user)
    user.press_key("tab")
    assert (calls, user.pulses, control.focused) == ([], [], False)


@pytest.mark.parametrize("kind", [ui.Toggle, ui.Checkbox])
def test_a_switch_calls_back_for_the_users_input_only(user, kind):
    changes, commits = Calls(), Calls()
    switch = kind("Lamp", on_change=changes, on_commit=commits)
    show(user, switch)
    user.click("Lamp")
    switch.value = False
    user.click("Lamp")
    user.click("Lamp")
    assert changes == [True, True, False]
    assert commits == [(False, True), (False, True), (True, False)]


def test_a_slider_follows_the_hand_in_steps_and_commits_once(user):
    changes, commits = Calls(), Calls()
    slider = ui.Slider(0, min=-1, max=1, step=0.1, on_change=changes, on_commit=commits, width=230)
    show(user, slider)
    press(user, point_in(slider, 145))
    move(user, point_in(slider, 146, 300))
    move(user, point_in(slider, 900))
    move(user, point_in(slider, 45))
    release(user)
    assert (changes, commits) == ([0.3, 1.0, -0.7], [(0, -0.7)])


def test_a_cancelled_slide_puts_the_value_back(user):
    commits = Calls()
    slider = ui.Slider(0.25, on_commit=commits)
    show(user, slider)
    press(user, point_in(slider))
    assert slider.value == pytest.approx(0.5)
    user.right.tracked = False
    user.step()
    assert (slider.value, commits) == (0.25, [])


def test_two_hands_work_two_sliders_and_do_not_fight_over_one(user):
    first, second = ui.Slider(step=0.25), ui.Slider(step=0.25)
    show(user, first, second)
    press(user, point_in(first), "left")
    press(user, point_in(second, 239), "right")
    move(user, point_in(first, 70), "left")
    assert (first.value, second.value) == (0.25, 1)
    release(user)
    press(user, point_in(first, 239), "right")
    release(user)
    assert (first.value, first.pressed) == (0.25, True)


def test_a_radio_group_and_tabs_choose_one(user):
    chosen, inner = Calls(), Calls()
    radio = ui.RadioGroup(["A", "B"], on_change=chosen)
    tabs = ui.Tabs(ui.Tab("One", radio), ui.Tab("Two", ui.Button("Inner", inner)), on_change=chosen)
    show(user, tabs, height=400)
    for target in ("B", "B", "Two", "Inner"):
        user.click(target)
    assert (chosen, inner, radio.value) == (["B", "Two"], [()], "B")
    assert user.texts() == ["One", "Two", "Inner"]
    tabs.value = "One"
    assert user.texts() == ["One", "Two", "A", "B"]


def test_a_dropdown_opens_over_its_neighbours_and_out_of_its_clip(user):
    chosen, under = Calls(), Calls()
    dropdown = ui.Dropdown([f"Item {number}" for number in range(30)], on_change=chosen, name="menu")
    show(user, ui.Box(dropdown, overflow="hidden"), ui.Button("Under", under))
    user.click("menu")
    with pytest.raises(DriverError, match="covered"):
        user.click("Under")
    user.click("Item 4")
    assert (chosen, under, dropdown.is_open) == (["Item 4"], [], False)
    dropdown.value = "Item 29"
    user.click("menu")
    assert user.texts().count("Item 29") == 2, "the menu opens at the value"
    wall = user.app.spawn(rg.Mesh.box(0.3), rg.Transform((1, 1.6, -1)))
    user.click(wall)
    assert not dropdown.is_open


def test_a_press_on_empty_space_closes_a_menu_and_the_keyboard(user):
    commits = Calls()
    dropdown, field = ui.Dropdown(["A", "B"]), ui.TextInput(on_commit=commits)
    show(user, field, dropdown)

    def press_the_sky():
        press(user, (0, 9, -1))
        release(user)

    user.click(dropdown)
    press_the_sky()
    assert not dropdown.is_open
    user.click(field)
    user.click("q")
    assert field.focused
    press_the_sky()
    assert (commits, "Enter" in user.texts()) == ([("", "q")], False)


def test_the_keyboard_alone_operates_every_control(user):
    clicks = Calls()
    widgets = (
        ui.Button("Go", clicks),
        ui.Label("skipped"),
        ui.Toggle("T"),
        ui.Slider(step=0.1),
        ui.Dropdown(["a", "b"]),
    )
    show(user, *widgets)
    user.press_key("tab")
    user.type("\n\t \t")
    user.press_key("right")
    user.press_key("tab")
    user.press_key("down")
    assert (clicks, *(widget.value for widget in widgets[2:])) == ([()], True, 0.1, "b")
    user.press_key("tab", shift=True)
    assert widgets[3].focused


def test_a_wobble_off_a_small_far_button_clicks_once_and_a_move_away_does_not(user):
    user.app.feel.aim_help = True
    clicks = Calls()
    button = ui.Button("Ok", clicks)
    show(user, button, place=(0, 1.6, -2))
    for path, total in (((-15, 25), 1), ((-15,), 2), ((-300,), 2)):
        move(user, point_in(button))
        user.wait(1)
        press(user, point_in(button))
        for y in path:
            move(user, point_in(button, None, y))
            user.wait(0.3)
        release(user)
        assert len(clicks) == total


def test_a_button_that_hides_its_own_panel_comes_back_unpressed_and_fires_again(user):
    clicks = Calls()
    button = ui.Button("Hide", lambda: (clicks(), setattr(panel.entity, "visible", False)))
    panel, finger = show(user, button), Pointer()
    user.app.spawn(finger)
    for count in (1, 2):
        finger.probe = Tip(PLACE + rg.Vec3(0, 0, 0.03), PLACE + rg.Vec3(0, 0, 0.002))
        finger.press()
        user.step()
        assert button.pressed
        finger.release()
        user.step()
        finger.probe = None
        user.step()
        panel.entity.visible = True
        user.step()
        assert (len(clicks), button.pressed, button.hovered) == (count, False, False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ui.Label("a", colour="red"), "Did you mean 'color'"),
        (lambda: ui.Box(background="gren"), "Did you mean 'green'"),
        (lambda: ui.Box(align_items="centre"), "Did you mean 'center'"),
        (lambda: ui.Box(width=-1), "width must be at least 0"),
        (lambda: ui.Box(width="10px"), "percentage"),
        (lambda: ui.Box(min_width=9).restyle(max_width=3), "more than max_width"),
        (lambda: ui.Label(3), "str\\(value\\)"),
        (lambda: ui.Row("text"), r"ui.Label\('text'\)"),
        (lambda: ui.Row([ui.Box()]), r"\*"),
        (lambda: ui.Row(ui.Panel()), "cannot be inside"),
        (lambda: ui.Row(*[ui.Box()] * 2), "mounted once"),
        (lambda: rg.App().spawn(ui.Button("a")), "Put it in a panel"),
        (lambda: ui.Button("a", on_click=lambda event: 0), "without arguments"),
        (lambda: ui.Slider(on_change=lambda: 0), r"function of \(value\)"),
        (lambda: ui.Slider(on_commit=lambda value: 0), r"\(old, new\)"),
        (lambda: ui.Slider(min=1, max=1), "below its max"),
        (lambda: ui.Slider(2), "from 0 to 1"),
        (lambda: ui.Slider(step=5), "step must be"),
        (lambda: ui.ProgressBar(50), "from 0 to 1"),
        (lambda: ui.Dropdown("abc"), "list of strings"),
        (lambda: ui.Dropdown(["a", "a"]), "different options"),
        (lambda: ui.RadioGroup(["left"], "lft"), "Did you mean 'left'"),
        (lambda: ui.Tabs(ui.Label("a")), "ui.Tab"),
        (lambda: ui.Theme(accent="tael"), "Did you mean 'teal'"),
        (lambda: ui.Label("a", font="Arial"), "ui.Font"),
    ],
)
def test_mistakes_are_refused_when_they_are_made(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize("kind", [ui.Dropdown, ui.RadioGroup])
def test_options_can_be_replaced_while_the_app_runs(user, kind):
    chosen = Calls()
    chooser = kind(["A", "B"], "B", on_change=chosen)
    show(user, chooser)
    user.click("B")
    chooser.options = ["B", "C"]
    assert chooser.value == "B"
    with pytest.raises(ValueError, match="different options"):
        chooser.options = []
    chooser.options = ["D", "E"]
    for target in ("D", "E"):
        user.click(target)
    assert (chosen, {"A", "B", "C"} & set(user.texts())) == (["E"], set())
