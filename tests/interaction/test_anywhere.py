"""A gesture gives the same events and values wherever the user is, and however they are moved."""

import functools

import pytest

import raygrip as rg
from raygrip import interaction as act
from raygrip import ui
from raygrip.picking import Pressed
from raygrip.testing import Driver, DriverError
from tests.support import names, record

from .moves import grab_at, hover_tip, move, place_of
from .stage import SETTINGS, Stage, V, drawn_pointers, script

approx = functools.partial(pytest.approx, abs=2e-4)


@functools.cache
def scripted(setting, bare):
    stage = Stage(**SETTINGS.get(setting, {}))
    with Driver(stage.app) as user:
        user.left.bare = user.right.bare = bare
        states = [user.wait(0.5) or stage.state() for _ in script(user, seed=int(bare))]
    return stage.log, stage.field.value, states


@functools.cache
def wandered(setting, seed):
    stage, states = Stage(**SETTINGS.get(setting, {})), []
    with Driver(stage.app) as user:
        stage.app.add_systems(rg.ecs.Last, lambda: states.append(stage.state() + drawn_pointers(stage)))
        user.wander(250, seed=seed)
    return stage.log, states


@pytest.mark.parametrize("bare", [False, True], ids=["controllers", "bare"])
@pytest.mark.parametrize("setting", ["riding", "all at once"])
def test_the_drivers_actions_end_as_they_do_at_rest(setting, bare):
    (events, typed, states), (expected_events, _, expected) = (
        scripted(setting, bare),
        scripted("at rest", bare),
    )
    assert (events, typed) == (expected_events, "q")
    assert {name for name, _ in events} > {"Click", "DragEnd", "Drop", "HandleCommit", "SocketTake"}
    for state, wanted in zip(states, expected, strict=True):
        assert state == pytest.approx(wanted, abs=0.02)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("setting", SETTINGS)
def test_a_random_user_does_the_same_in_every_frame_as_at_rest(setting, seed):
    (events, states), (expected_events, expected) = wandered(setting, seed), wandered("at rest", seed)
    assert events == expected_events != []
    for frame, (state, wanted) in enumerate(zip(states, expected, strict=True)):
        assert state == approx(wanted, abs=0.003), frame  # a reticle on an edge may lie on either face


def travel(user, how):
    place = user.app.origin.entity[rg.Transform]
    if how == "recentre":
        user.recenter()
    elif how == "turn":
        place.rotation = rg.Quat.from_euler(yaw_deg=45)
    elif how == "grow":
        place.scale = 3
    else:
        for _ in range(20 if how == "walk" else 1):
            place.position += {"a step": (0.02, 0.01, -0.01), "far": (4, 0, 1), "walk": (0.015, 0, 0)}[how]
            user.step()
    user.step(20)


TRAVELS = pytest.mark.parametrize("how", ["recentre", "turn", "grow", "a step", "far", "walk"])


@pytest.fixture
def aside(alone):
    alone.head.position, alone.head.rotation = (0.3, 1.6, 0), rg.Quat.from_euler(yaw_deg=20)
    alone.right.position = 0.2, 1.3, -0.1
    return alone


@TRAVELS
def test_a_slider_that_is_held_keeps_its_value_and_goes_on_from_there(aside, how):
    commits = []
    slider = ui.Slider(0.5, width=400, on_commit=lambda old, new: commits.append(new))
    aside.app.spawn(ui.Panel(slider), rg.Transform((0, 1.5, -1)))
    aside.hover(slider)
    aside.right.trigger = 1
    aside.step(30)
    move(aside, aside.right, (0.037, 0, 0))
    aside.step(30)
    travel(aside, how)
    assert (slider.value, commits) == (pytest.approx(0.6, abs=0.003), [])
    move(aside, aside.right, aside.head.rotation * rg.Quat.from_euler(yaw_deg=-20) * (0.037, 0, 0))
    aside.right.trigger = 0
    aside.step()
    assert commits == [pytest.approx(0.7, abs=0.003)]


@TRAVELS
@pytest.mark.parametrize("handle", [rg.Slide, rg.Hinge, rg.Dial, rg.Joystick])
def test_a_handle_that_is_held_keeps_its_value(aside, how, handle):
    entity = aside.app.spawn(rg.Transform((0, 1.3, -1)), handle())
    aside.app.spawn(rg.Mesh.box(0.1), rg.Transform((0.1, 0.1, 0)), parent=entity)
    aside.grab(entity)
    events = record(entity, act.HandleChange, act.HandleCommit, rg.Drop)
    travel(aside, how)
    assert events == []


@TRAVELS
def test_a_list_neither_scrolls_nor_flings_and_a_users_own_drag_gets_no_offset(aside, how):
    view = ui.ScrollView(ui.Box(height=3000, flex_shrink=0), height=400, width=400)
    aside.app.spawn(ui.Panel(view), rg.Transform((0, 1.5, -1)))
    box = aside.app.spawn(rg.Mesh.box(0.3), rg.Transform((-1, 1.5, -1)))
    drags, view.offset = record(box, rg.Drag, rg.DragEnd), 1000
    aside.hover(view), aside.hover(box, "left"), aside.step(40)
    aside.left.trigger = aside.right.trigger = 1
    aside.step(30)
    travel(aside, how)
    aside.left.trigger = aside.right.trigger = 0
    aside.step(30)
    assert (view.offset, drags) == (pytest.approx(1000, abs=0.5), [])


@TRAVELS
def test_the_offset_of_a_drag_is_the_sum_of_its_deltas_and_does_not_jump(aside, how):
    box = aside.app.spawn(rg.Mesh.box(0.5), rg.Transform((0, 1.5, -1)))
    drags = record(box, rg.Drag)
    aside.hover(box), aside.step(60)
    aside.right.trigger = 1
    (
        aside.step(30),
        move(aside, aside.right, (0.1, 0, 0)),
        travel(aside, how),
        move(aside, aside.right, (0, 1e-4, 0)),
    )
    assert drags[-1].offset == approx((0.1, 0, 0), abs=0.002)
    assert sum((drag.delta for drag in drags), V()) == approx(drags[-1].offset)


@pytest.mark.parametrize("how", ["recentre", "turn", "grow", "far", "walk"])
def test_a_poke_that_is_left_behind_is_no_click(aside, how):
    button = ui.Button("Go")
    aside.app.spawn(ui.Panel(button), rg.Transform((0, 1.5, -0.5)))
    events = record(aside.app, rg.Press, rg.Click, rg.Cancel)
    hover_tip(aside, aside.right, button)
    move(aside, aside.right, (0, 0, -0.035))
    travel(aside, how)
    assert names(events) == ["Press", "Cancel"]


@TRAVELS
def test_what_follows_the_user_arrives_with_them_in_the_same_frame(aside, how):
    app, field = aside.app, ui.TextInput()
    window = app.spawn(ui.Panel(bar := ui.TitleBar("Drag me"), field), rg.Transform((0, 1.5, -1)))
    follower = app.spawn(ui.Panel(), ui.FollowHead(2))
    aside.hover(bar), aside.step(40)
    aside.right.trigger = 1
    aside.step(30), field.focus(), aside.step()
    things, seen = (window, follower, aside.find("keyboard")), []

    def look():
        to_local = app.origin.head[rg.GlobalTransform].to_local
        seen.append([x for thing in things for x in to_local(place_of(thing))])

    look()
    app.add_systems(rg.ecs.Last, look)
    travel(aside, how)
    assert Pressed in window
    assert all(places == approx(seen[0]) for places in seen)


def test_followers_are_in_place_when_a_programs_own_loop_moves_the_user():
    app, gaps = rg.App(mode="headless"), []
    dialog = app.spawn(ui.Dialog("Stop?"))
    app.add_systems(rg.ecs.First, lambda: gaps.append(place_of(dialog).distance(place_of(app.origin.head))))
    for _ in zip(app.frames(), range(5), strict=False):
        app.origin.entity[rg.Transform].position += (1, 0, 0)
    app.close()
    assert gaps[1:] == approx([1.00125] * (len(gaps) - 1))


@pytest.mark.parametrize("size", [10, 0.1])
def test_a_dialog_and_a_keyboard_look_the_same_to_a_user_of_any_size(alone, size):
    def look():
        dialog = alone.app.spawn(ui.Dialog("Name?", ui.TextInput(name="field")))
        alone.click("field")
        to_local = alone.app.origin.head[rg.GlobalTransform].to_local
        places = [
            to_local(each[rg.GlobalTransform].to_world((1, 1, 0)))
            for each in (dialog, alone.find("keyboard"))
        ]
        dialog.despawn(), alone.step()
        return [x for place in places for x in place]

    usual = look()
    alone.app.origin.entity[rg.Transform].scale = size
    assert (look(), alone.app.origin.size) == (approx(usual), pytest.approx(size))


def test_a_slider_on_a_tablet_in_the_other_hand_works_while_walking(aside):
    slider = ui.Slider(0.5, width=400)
    aside.app.spawn(ui.Panel(slider), rg.Transform((0, 1.4, -0.6)), rg.Grabbable())
    grab_at(aside, aside.left, (-0.25, 1.4, -0.6))
    aside.hover(slider), aside.step(40)
    aside.right.trigger = 1
    aside.step(30)
    for _ in range(10):
        aside.app.origin.entity[rg.Transform].position += (0.02, 0, 0.01)
        aside.left.position -= (0.0037, 0, 0)
        aside.step()
    aside.right.position += (0, 1e-4, 0)
    aside.step()
    assert slider.value == pytest.approx(0.6, abs=0.003)


@pytest.mark.parametrize(("speed", "clicks"), [(0.2, True), (4, False)])
def test_the_driver_fails_to_click_a_row_that_passes_too_fast_for_a_person(aside, speed, clicks):
    clicked = []
    rows = (ui.Button(f"Row {number}", lambda: clicked.append(1), width=2000) for number in range(9))
    aside.app.spawn(ui.Panel(ui.ScrollView(*rows, height=300)), rg.Transform((0, 1.5, -1)))
    place = aside.app.origin.entity[rg.Transform]
    aside.hover("Row 1"), aside.step(40)
    aside.app.add_systems(rg.Update, lambda: setattr(place, "position", place.position + V(speed / 90, 0, 0)))
    if clicks:
        aside.click("Row 1")
    else:
        with pytest.raises(DriverError, match="passes the user too fast"):
            aside.click("Row 1")
    assert clicked == [1] * clicks


@pytest.mark.parametrize(("size", "parent_scale"), [(0.1, 1), (10, 1), (1, 100)])
def test_a_handle_that_looks_the_same_moves_the_same(alone, size, parent_scale):
    app, unit = alone.app, size / parent_scale
    app.origin.entity[rg.Transform].scale = size
    parent = app.spawn(rg.Transform(scale=parent_scale))

    def pushed(handle, by):
        base = app.spawn(rg.Transform(V(0, 1, -0.6) * unit), handle, parent=parent)
        app.spawn(rg.Mesh.sphere(0.01 * unit), rg.Transform(V(0, 0.04, 0) * unit), parent=base)
        grab_at(alone, alone.right, (0, 1.04, -0.6))
        move(alone, alone.right, (by, 0, 0))
        value, alone.right.squeeze = handle.value, 0
        base.despawn(), alone.step()
        return value

    assert pushed(rg.Hinge((0, 0, 1)), -0.04) == approx(45)
    assert pushed(rg.Joystick(max_deg=30), 0.01) == approx((0.5, 0))
    if parent_scale == 1:
        assert [pushed(rg.Slide(detents=[0]), by) for by in (0.006, 0.01)] == approx([0, 0.01 * unit])


@pytest.mark.parametrize("scale", [10, 0.1, (-1, 1, 1)])
def test_a_sudden_change_of_size_throws_nothing(alone, scale):
    box = alone.app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.3, -0.6)), rg.Grabbable())
    drops = record(box, rg.Drop)
    grab_at(alone, alone.right, (0.1, 1.3, -0.55)), alone.step(10)
    alone.app.origin.entity[rg.Transform].scale = scale
    alone.step(2)
    alone.right.squeeze = 0
    alone.step()
    assert (*drops[0].velocity, *drops[0].angular_velocity) == approx((0,) * 6)


@pytest.mark.parametrize("pinned_for", [0, 2])
def test_a_panel_that_follows_again_takes_the_size_that_the_user_has_by_then(alone, pinned_for):
    panel = alone.app.spawn(ui.Panel(), rg.Transform(scale=2), ui.FollowHead())
    alone.step()
    panel.remove(ui.FollowHead)
    alone.app.origin.entity[rg.Transform].scale = 0.1
    alone.step(pinned_for)
    panel.insert(ui.FollowHead())
    alone.step(2)
    assert panel[rg.Transform].scale == approx((0.2, 0.2, 0.2))
