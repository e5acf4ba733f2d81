import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Held, Pointers, Pokeable, PushButton
from raygrip.picking import Disabled, Hovered, Pointer, Ray, Tip
from tests.support import names, record

from .moves import hover_tip, move, place_of, tap

FACE = rg.Vec3(0, 1.3, -0.5)
PRESSES = rg.Press, rg.Click, rg.Release, rg.Cancel
CLICK = ["Press", "Click", "Release"]


def panel(user, *widgets, **style):
    entity = user.app.spawn(ui.Panel(*widgets, **style), rg.Transform(FACE))
    user.step()
    return entity


def push_button(user):
    """1 cm deep, with its front at FACE."""
    return user.app.spawn(rg.Mesh.box((0.05, 0.05, 0.01)), rg.Transform(FACE - (0, 0, 0.005)), PushButton())


def probe_of(user):
    return type(user.app.world.resource(Pointers).right[Pointer].probe)


@pytest.fixture(params=["push button", "widget"])
def button(request, alone):
    if request.param == "push button":
        return push_button(alone)
    panel(alone, widget := ui.Button("Go"))
    return widget.entity


def presses_on(entity):
    events = []
    for kind in PRESSES:
        entity.observe(lambda on: events.append(on.event), kind)
    return events


def test_a_tip_presses_at_five_millimetres_and_lets_go_two_back(alone, hand, button):
    events = presses_on(button)
    hover_tip(alone, hand, FACE)
    assert Hovered in button
    for depth, count in ((0.0045, 0), (0.0055, 1), (0.0035, 1), (0.0055, 1), (0.0025, 3)):
        hand.tip = FACE + rg.Vec3(0, 0, 0.005 - depth)
        alone.step()
        assert names(events) == CLICK[:count]


def test_from_the_rear_does_nothing_and_right_through_and_back_clicks_once(alone, hand, button):
    events = presses_on(button)
    hover_tip(alone, hand, FACE, gap=-0.08)
    move(alone, hand, (0, 0, 0.16), seconds=0.5)
    assert events == []
    move(alone, hand, (0, 0, -0.3), seconds=0.5)
    move(alone, hand, (0, 0, 0.3), seconds=0.5)
    assert names(events) == CLICK


@pytest.mark.parametrize("gap", [0.03, 0.15])
def test_a_poke_between_two_frames_fires_once_and_not_the_backing_panel(alone, hand, gap):
    button = push_button(alone)
    alone.app.spawn(ui.Panel(ui.Button("Behind"), width=300), rg.Transform(FACE - (0, 0, 0.01)))
    events = record(alone.app, *PRESSES)
    hover_tip(alone, hand, FACE, gap)
    hand.tip = FACE - (0, 0, 0.03)
    alone.step(10)
    assert [(type(event).__name__, event.entity) for event in events] == [(name, button) for name in CLICK]


def test_a_tip_that_slides_in_from_the_side_presses_nothing(alone, hand, button):
    events = presses_on(button)
    hover_tip(alone, hand, FACE + rg.Vec3(0.2, 0, 0), gap=-0.003)
    move(alone, hand, (-0.2, 0, -0.001), seconds=0.5)
    move(alone, hand, (0, 0, -0.01))
    assert events == []


def test_a_tip_that_has_only_half_come_out_from_the_rear_presses_nothing(alone, hand, button):
    events = presses_on(button)
    hover_tip(alone, hand, FACE, gap=-0.03)
    move(alone, hand, (0, 0, 0.032))
    move(alone, hand, (0, 0, -0.01))
    assert events == []


def test_a_panel_on_one_hand_is_poked_by_the_other_and_leaves_its_own_the_ray(alone, hand):
    clicks = []
    wrist = alone.app.spawn(
        ui.Panel(ui.Button("Go", lambda: clicks.append(1))), parent=alone.app.origin.right
    )
    wrist[rg.Transform].set_world_pose(hand.tip - (0, 0, 0.03), rg.Quat())
    tap(alone, alone.left, "Go")
    assert (clicks, probe_of(alone)) == ([1], Ray)


def test_a_push_button_follows_the_tip_to_its_stop_and_springs_back(alone, hand):
    button = push_button(alone)
    rest = place_of(button)
    hover_tip(alone, hand, FACE)
    for depth, travel in ((0.003, 0.003), (0.007, 0.007), (0.02, 0.01), (0.004, 0.004)):
        hand.tip = FACE + rg.Vec3(0, 0, 0.005 - depth)
        alone.step()
        assert (rest.z - place_of(button).z, button[PushButton].depth) == pytest.approx((travel, travel))
    hand.tracked = False
    alone.wait(0.1)
    assert place_of(button) == pytest.approx(rest)
    assert [pulse.amplitude for pulse in alone.pulses] == [0.12, 0.45]


def test_a_ray_presses_a_push_button_too_but_nothing_moves_a_disabled_one(alone, hand):
    button = push_button(alone)
    alone.hover(button)
    hand.trigger = 1
    alone.wait(0.1)
    assert button[PushButton].depth == 0.01
    hand.trigger = 0
    button.insert(Disabled())
    hover_tip(alone, hand, FACE)
    move(alone, hand, (0, 0, -0.035))
    assert button[PushButton].depth == 0


def test_only_a_marked_mesh_can_be_poked(alone, hand):
    ball = alone.app.spawn(rg.Mesh.sphere(0.05), rg.Transform(FACE - (0, 0, 0.05)))
    events = presses_on(ball)
    tap(alone, hand, FACE)
    ball.insert(Pokeable())
    tap(alone, hand, FACE)
    assert names(events) == CLICK


def test_near_and_far_switch_with_hysteresis_and_never_in_mid_press(alone, hand):
    panel(alone, ui.Button("Go"))
    for gap, probe in ((0.07, Ray), (0.05, Tip), (0.08, Tip), (0.1, Ray), (0.07, Ray)):
        hover_tip(alone, hand, FACE, gap)
        assert probe_of(alone) is probe
    for start, end, probe in ((0.2, 0.03, Ray), (0.02, 0.2, Tip)):
        hover_tip(alone, hand, FACE, start)
        hand.trigger = 1
        alone.step()
        hover_tip(alone, hand, FACE, end)
        assert probe_of(alone) is probe
        hand.trigger = 0
        hover_tip(alone, hand, FACE, end)
        assert probe_of(alone) is not probe


@pytest.mark.parametrize("how", ["tracking", "focus", "hidden", "estimated", "controller"])
def test_an_interrupted_touch_is_a_cancel_and_the_next_poke_works(alone, button, how):
    events, hand = presses_on(button), alone.right
    hand.bare = how != "estimated"
    hover_tip(alone, hand, FACE)
    move(alone, hand, (0, 0, -0.035))
    hand.tracked, alone.focused, button.visible = how != "tracking", how != "focus", how != "hidden"
    hand.estimated, hand.bare = how == "estimated", how not in ("controller", "estimated")
    alone.step(2)
    assert names(events) == ["Press", "Cancel"]
    hand.tracked = alone.focused = button.visible = True
    hand.estimated = False
    alone.step(2)
    move(alone, hand, (0, 0, 0.3))
    assert probe_of(alone) is Ray
    tap(alone, hand, FACE)
    assert names(events) == ["Press", "Cancel", *CLICK]


def test_a_button_that_hides_its_panel_comes_back_unpressed_and_fires_again(alone, hand):
    clicks = []
    button = ui.Button("Hide", lambda: (clicks.append(1), setattr(entity, "visible", False)))
    entity = panel(alone, button)
    for count in (1, 2):
        tap(alone, hand, "Hide")
        hand.tracked = False
        alone.step()
        entity.visible = hand.tracked = True
        alone.step()
        assert (len(clicks), button.pressed) == (count, False)


def test_despawning_what_is_touched_frees_the_hand(alone, hand):
    entity = panel(alone, ui.Button("Go"))
    hover_tip(alone, hand, FACE)
    move(alone, hand, (0, 0, -0.035))
    entity.despawn()
    alone.step()
    assert probe_of(alone) is Ray


def test_a_fingertip_drags_a_slider_at_any_depth(alone, hand):
    commits = []
    panel(alone, ui.Slider(0, max=100, step=25, width=230, on_commit=lambda *values: commits.append(values)))
    hover_tip(alone, hand, FACE)
    for offset in ((0, 0, -0.065), (0.1, 0, 0), (-0.05, 0, 0), (0, 0, 0.08)):
        move(alone, hand, offset)
    assert commits == [(0, 75)]


def test_a_fingertip_scrolls_a_list_of_buttons_and_a_slanting_tap_still_clicks(alone, hand):
    clicks = []
    rows = [ui.Button(str(index), lambda index=index: clicks.append(index), height=80) for index in range(20)]
    panel(alone, view := ui.ScrollView(*rows, height=400, width=300, gap=0))
    hover_tip(alone, hand, FACE + rg.Vec3(0, 0.02, 0))
    move(alone, hand, (0, -0.04, -0.05))
    move(alone, hand, (0, 0.04, 0.05))
    assert (clicks, view.offset) == ([2], 0)
    move(alone, hand, (0, 0, -0.035))
    move(alone, hand, (0, 0.1, 0))
    alone.wait(0.2)
    move(alone, hand, (0, 0, 0.035))
    assert clicks == [2]
    assert view.offset == pytest.approx(100, abs=1)


def test_a_fingertip_works_switches_tabs_and_menus(alone, hand):
    switches = ui.Checkbox("Check"), ui.Toggle("Flip")
    radio, menu = ui.RadioGroup(["Left", "Right"]), ui.Dropdown(["One", "Two"], name="menu")
    panel(alone, ui.Tabs(ui.Tab("First", ui.Label("Empty")), ui.Tab("Second", *switches, radio, menu)))
    for target in ("Second", "Check", "Flip", "Right", "menu", "Two"):
        tap(alone, hand, target)
    assert [control.value for control in (*switches, radio, menu)] == [True, True, "Right", "Two"]


def test_a_fingertip_types_on_the_virtual_keyboard(alone, hand):
    panel(alone, field := ui.TextInput(name="field"))
    tap(alone, hand, "field")
    for letter in "hello":
        frame = alone.find(letter)[rg.GlobalTransform]
        inwards = hand.rotation = frame.rotation
        hand.tip = frame.position - inwards.forward * 0.02
        alone.step()
        move(alone, hand, inwards.forward * 0.03)
        move(alone, hand, inwards.forward * -0.03)
    assert field.value == "hello"


def test_a_fingertip_drags_a_panel_by_its_title(alone, hand):
    entity = panel(alone, ui.TitleBar("Tools"), width=300)
    hover_tip(alone, hand, "Tools")
    for offset in ((0, 0, -0.04), (0, 0.15, 0), (0, 0, 0.04)):
        move(alone, hand, offset)
    assert place_of(entity) == pytest.approx(FACE + rg.Vec3(0, 0.15, 0), abs=0.002)


def test_a_hand_at_a_grabbable_panel_takes_it_without_a_jump(alone):
    entity = panel(alone, ui.Button("Go"))
    entity.insert(rg.Grabbable())
    hover_tip(alone, alone.right, FACE)
    alone.right.squeeze = 1
    alone.step(3)
    assert Held in entity
    assert place_of(entity) == pytest.approx(FACE)


def test_moving_the_user_through_a_button_pokes_nothing(alone, hand, button):
    events = presses_on(button)
    hover_tip(alone, hand, FACE)
    alone.app.origin.entity[rg.Transform].position = (0, 0, -0.05)
    alone.step(3)
    assert events == []
