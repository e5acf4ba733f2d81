"""Bare hands and the gaze do what controllers do."""

import pytest

import raygrip as rg
from raygrip import interaction as act
from raygrip import picking, ui
from raygrip.testing import DriverError
from tests.support import names, record

from .moves import move, place_of

AHEAD = rg.Vec3(0, 1.5, -2)


@pytest.fixture
def bare(alone):
    alone.right.bare = True
    return alone.right


@pytest.mark.parametrize("gesture", ["trigger", "squeeze"])
def test_reaching_out_pushes_a_far_thing_and_drawing_back_brings_it_to_the_hand(alone, bare, gesture):
    box = alone.app.spawn(rg.Mesh.box(0.2), rg.Transform(AHEAD), rg.Grabbable())
    alone.hover(box)
    setattr(bare, gesture, 1)
    alone.step(2)
    move(alone, bare, bare.rotation.forward * 0.15)
    assert place_of(box).z < -3.4
    move(alone, bare, bare.rotation.forward * -0.5)
    assert -0.7 < place_of(box).z < -0.3


def test_a_tremor_pushes_nothing_and_an_arm_turns_no_dial(alone, bare):
    box = alone.app.spawn(rg.Mesh.box(0.2), rg.Transform(AHEAD), rg.Grabbable())
    alone.grab(box)
    move(alone, bare, bare.rotation.forward * 0.005)
    assert place_of(box).distance(AHEAD) < 0.006
    alone.drop(), box.insert(dial := rg.Dial((0, 0, 1))), alone.grab(box)
    move(alone, bare, bare.rotation.forward * 0.15)
    assert abs(dial.value) < 2


def test_the_driver_carries_a_far_thing_anywhere_with_a_bare_hand(alone, bare):
    box = alone.app.spawn(rg.Mesh.box(0.2), rg.Transform(AHEAD), rg.Grabbable())
    alone.grab(box)
    for place in ((1.5, 2, -4), (-0.3, 1.2, -1)):
        alone.carry(place)
        assert place_of(box).distance(place) < 0.02


def test_a_pinch_and_a_sweep_scroll_a_list_or_anything_that_listens_and_click_nothing(alone, bare):
    view = ui.ScrollView(*(ui.Button(f"Row {number}") for number in range(30)), height=400)
    alone.app.spawn(ui.Panel(view), rg.Transform((-1, 1.5, -1)))
    wall = alone.app.spawn(rg.Mesh.box((1, 2, 0.1)), rg.Transform(AHEAD))
    scrolls, clicks, every = (
        record(wall, picking.Scroll),
        record(wall, rg.Click),
        record(alone.app, picking.Scroll),
    )
    alone.scroll(view, 2)
    assert (view.offset, every) == (pytest.approx(120, abs=3), [])
    alone.scroll(wall, 4)
    assert (sum(scroll.y for scroll in scrolls), clicks) == (pytest.approx(-4, abs=0.3), [])
    alone.click(wall)
    assert len(clicks) == 1


@pytest.mark.parametrize("button", ["squeeze", "trigger"])
@pytest.mark.parametrize("end", ["opened", "lost", "estimated", "controller", "unfocused"])
def test_a_bare_hand_steers_a_clutch_until_it_opens_or_fails(alone, bare, button, end):
    goal = alone.app.spawn(clutch := rg.Clutch(button=button, scale=0.5), rg.Transform(AHEAD))
    alone.step()
    setattr(bare, button, 1)
    alone.step()
    move(alone, bare, (0.2, 0, 0))
    assert (clutch.engaged, place_of(goal)) == (True, pytest.approx((0.1, 1.5, -2)))
    faults = {"opened": (bare, button), "lost": (bare, "tracked"), "controller": (bare, "bare")}
    victim, name = {**faults, "estimated": (bare, "estimated"), "unfocused": (alone, "focused")}[end]
    was = getattr(victim, name)
    setattr(victim, name, int(not was))
    alone.step()
    assert not clutch.engaged
    if end != "opened":
        setattr(victim, name, was)
    move(alone, bare, (0.2, 0, 0))
    assert (clutch.engaged, place_of(goal)) == (False, pytest.approx((0.1, 1.5, -2)))


@pytest.fixture
def gazing(alone, hand):
    alone.app.world.resource(rg.Access).gaze = True
    alone.left.rotation = hand.rotation = rg.Quat.from_euler(pitch_deg=-90)
    return alone


def test_the_gaze_with_a_pinch_or_a_trigger_clicks_drags_scrolls_and_types(gazing):
    slider, field = ui.Slider(width=400), ui.TextInput()
    view = ui.ScrollView(*(ui.Button(f"Row {number}") for number in range(30)), height=400)
    gazing.app.spawn(ui.Panel(slider, view, field), rg.Transform((0, 1.6, -1)))
    clicks = record(gazing.app, rg.Click)
    gazing.gaze("Row 1"), gazing.wait(2)
    assert [click.pointer for click in clicks] == [gazing.app.world.resource(act.Pointers).gaze]
    gazing.gaze(slider, 0.75)
    gazing.gaze("Row 4", to=place_of(gazing.find("Row 4")) + rg.Vec3(0, 0.15, 0))
    assert (slider.value, view.offset) == (pytest.approx(0.75, abs=0.01), pytest.approx(150, abs=3))
    gazing.gaze(field), gazing.gaze("q")
    assert field.value == "q"


def test_the_hand_that_pinches_drags_too_and_its_loss_cancels(gazing, hand):
    slider = ui.Slider(0.5, width=400)
    gazing.app.spawn(ui.Panel(slider), rg.Transform((0, 1.6, -1)))
    events = record(gazing.app, rg.Release, rg.Cancel)
    gazing.step(2)
    hand.trigger = 1
    gazing.step()
    move(gazing, hand, (0.111, 0, 0))
    assert slider.value == pytest.approx(0.8, abs=0.01)
    gazing.focused = False
    gazing.step()
    assert (slider.value, names(events)) == (0.5, ["Cancel"])


def test_a_pinch_holds_a_grabbable_at_the_gaze_until_it_opens(gazing):
    box = gazing.app.spawn(rg.Mesh.box(0.2), rg.Transform(AHEAD), rg.Grabbable())
    events = record(box, rg.Grab, rg.Drop)
    gazing.gaze(box, to=(2, 1.5, 0))
    assert (names(events), place_of(box).x > 1.9) == (["Grab", "Drop"], True)


def test_a_hand_that_points_at_something_keeps_its_trigger(gazing):
    pressed = []
    for x, text in ((0, "Looked at"), (1, "Pointed at")):
        gazing.app.spawn(
            ui.Panel(ui.Button(text, lambda text=text: pressed.append(text))), rg.Transform((x, 1.6, -1))
        )
    gazing.click("Pointed at")
    assert pressed == ["Pointed at"]
    with pytest.raises(DriverError, match="points at something itself"):
        gazing.gaze("Looked at")


def test_a_recentre_does_not_make_the_gaze_put_down_what_it_holds(alone):
    alone.app.world.resource(rg.Access).gaze = True
    box = alone.app.spawn(rg.Mesh.box(0.2), rg.Transform((1, 1.5, -1)), rg.Grabbable())
    alone.head.point_at(box), alone.wait(1.2)
    alone.recenter(), alone.wait(1.2)
    assert act.Held in box
