import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Held, Locomotion, PushButton, Teleportable
from raygrip.testing import DriverError
from tests.support import names, record

AHEAD = rg.Vec3(0, 1.5, -1)


@pytest.fixture(params=[False, True], ids=["controllers", "bare hands"])
def user(drive, request):
    user = drive(rg.App())
    user.left.bare = user.right.bare = request.param
    return user


def place_of(entity):
    return entity[rg.GlobalTransform].position


def test_it_clicks_drags_and_pokes_widgets(user):
    slider, toggle = ui.Slider(name="gain", step=0.1), ui.Toggle("Lamp")
    user.app.spawn(ui.Panel(ui.Row(slider, ui.Label("most")), toggle), rg.Transform(AHEAD))
    user.drag("gain", "most")
    assert slider.value == 1
    user.click("Lamp", "left")
    assert toggle.value
    user.poke("Lamp")
    assert not toggle.value


def test_it_pokes_a_push_button_and_says_when_a_thing_cannot_be_poked(user):
    button = user.app.spawn(rg.Mesh.box((0.06, 0.06, 0.02)), rg.Transform(AHEAD), PushButton())
    clicks = record(button, rg.Click)
    user.poke(button)
    assert len(clicks) == 1
    with pytest.raises(DriverError, match="cannot be poked"):
        user.poke(user.app.spawn(rg.Mesh.box(0.2), rg.Transform((0.6, 1.5, -1))))


def test_it_grabs_carries_and_drops_without_a_throw(user):
    cube = user.app.spawn(rg.Mesh.box(0.2), rg.Transform(AHEAD), rg.Grabbable())
    events = record(cube, rg.Grab, rg.Drop)
    user.grab(cube)
    user.carry((0.3, 1.2, -1.1))
    user.drop()
    assert place_of(cube) == pytest.approx((0.3, 1.2, -1.1), abs=0.005)
    assert names(events) == ["Grab", "Drop"]
    assert events[1].velocity.length < 0.01


def test_it_stretches_and_turns_with_both_hands(user):
    cube = user.app.spawn(rg.Mesh.box(0.4), rg.Transform(AHEAD), rg.Grabbable(scale_limits=(0.1, 9)))
    user.stretch(cube, 2, yaw_deg=30)
    assert cube[rg.Transform].scale == pytest.approx((2, 2, 2), rel=0.15)
    assert cube[rg.Transform].rotation.forward.angle_deg(rg.Quat.from_euler(yaw_deg=30).forward) < 5
    assert Held not in cube


def test_handling_fails_with_the_reason(drive):
    user = drive(rg.App())
    wall = user.app.spawn(rg.Mesh.box(0.3), rg.Transform((-1, 1.5, -1)))
    cube = user.app.spawn(rg.Mesh.box(0.3), rg.Transform(AHEAD), rg.Grabbable())
    for action, message in [
        (lambda: user.grab(wall), "cannot be grabbed"),
        (user.drop, "holds nothing"),
        (lambda: user.stretch(cube, 2), "one hand at a time"),
        (lambda: user.teleport((0, 0, -2)), "Locomotion"),
        (lambda: user.type("x"), "Nothing takes keys"),
        (user.play, "no recording"),
    ]:
        with pytest.raises(DriverError, match=message):
            action()


@pytest.mark.parametrize("rate_hz", [72, 144])
def test_it_scrolls_by_notches(drive, rate_hz):
    user, view = drive(rg.App(), rate_hz=rate_hz), ui.ScrollView(ui.Box(height=2000), height=300, width=300)
    user.app.spawn(ui.Panel(view), rg.Transform(AHEAD))
    user.scroll(view, 5)
    user.scroll(view, -1.5)
    assert view.offset == pytest.approx(210, abs=0.01)


def test_it_teleports_by_the_arc_and_says_what_is_in_the_way(drive):
    user = drive(rg.App())
    user.app.world.add_plugin(Locomotion())
    user.app.spawn(rg.Mesh.box((60, 0.1, 60)), rg.Transform((0, -0.05, 0)), Teleportable())
    user.app.spawn(rg.Mesh.box((2, 9, 0.2)), rg.Transform((0, 4, -2)), name="wall")
    with pytest.raises(DriverError, match=r"the arc hits .*'wall'"):
        user.teleport((0, 0, -4))
    with pytest.raises(DriverError, match="out of reach"):
        user.teleport((25, 0, 0))
    for goal in ((3, 0, 1), (-1, 0, 4)):
        user.teleport(goal)
        assert place_of(user.app.origin.head) == pytest.approx((goal[0], 1.6, goal[2]), abs=0.01)


def test_it_waits_for_a_text_or_a_condition_and_says_what_it_saw(drive):
    user, label = drive(rg.App()), ui.Label("Loading")
    user.app.spawn(ui.Panel(label), rg.Transform(AHEAD))
    user.app.add_systems(
        rg.Update, lambda: setattr(label, "text", "Ready" if user.app.input.time >= 1 else "Loading")
    )
    with pytest.raises(DriverError, match=r"After 0.5 s, 'Ready' has not come.*'Loading'"):
        user.wait_until("Ready", timeout=0.5)
    user.wait_until("Ready")
    assert user.app.input.time == 1
    user.wait_until(lambda: user.app.input.time >= 2)
    assert user.app.input.time == 2


def test_a_carry_that_loses_hold_fails(user):
    cube = user.app.spawn(rg.Mesh.box(0.2), rg.Transform(AHEAD), rg.Grabbable(), name="cube")
    user.grab(cube)
    user.right.tracked = False
    with pytest.raises(DriverError, match="not tracked"):
        user.carry((1, 1, -1))
    user.right.tracked = True
    user.app.add_systems(rg.Update, cube.despawn)
    with pytest.raises(DriverError, match=r"lost hold of .*'cube'"):
        user.carry((1, 1, -1))


def test_what_has_a_fixed_size_cannot_be_stretched(user):
    cube = user.app.spawn(rg.Mesh.box(0.4), rg.Transform(AHEAD), rg.Grabbable(two_handed=True))
    with pytest.raises(DriverError, match="cannot be resized"):
        user.stretch(cube, 2)
    assert Held not in cube


def test_a_stick_that_does_something_else_than_was_asked_fails(drive):
    user = drive(rg.App())
    user.app.world.add_plugin(Locomotion())
    user.app.spawn(rg.Mesh.box((60, 0.1, 60)), rg.Transform((0, -0.05, 0)), Teleportable(), name="floor")
    loft = user.app.spawn(rg.Mesh.box((1, 0.1, 1)), rg.Transform((0, 9, -2)), Teleportable())
    stage = user.app.spawn(rg.Mesh.box((2, 0.2, 2)), rg.Transform((3, 0.1, 0)), Teleportable())
    for upstairs in (loft, (0, 9.05, -2)):
        with pytest.raises(DriverError, match=r"lands on .*'floor'"):
            user.teleport(upstairs)
    user.right.tracked = False
    with pytest.raises(DriverError, match="not tracked"):
        user.teleport(stage)
    user.right.tracked = True
    user.teleport(stage)
    with pytest.raises(DriverError, match="moves the user"):
        user.scroll(user.app.spawn(rg.Mesh.box(0.3), rg.Transform((3, 0.15, -3))), -3)


def test_a_target_that_is_out_of_view_or_vanishes_is_named_as_such(drive):
    user = drive(rg.App())
    view = ui.ScrollView(ui.Box(height=900), ui.Button("Low"), height=100, width=200)
    user.app.spawn(ui.Panel(view), rg.Transform(AHEAD))
    with pytest.raises(DriverError, match="scrolled out of view"):
        user.click("Low")
    bubble = user.app.spawn(rg.Mesh.box(0.1), rg.Transform((1, 1.5, -1)), name="bubble")
    bubble.observe(lambda _: bubble.despawn(), rg.Enter)
    with pytest.raises(DriverError, match=r"'bubble'.* was despawned"):
        user.click(bubble)


def test_a_windows_line_end_is_one_enter(drive):
    user, field = drive(rg.App()), ui.TextInput()
    user.app.spawn(ui.Panel(field), rg.Transform(AHEAD))
    user.click(field)
    with pytest.raises(TypeError, match="must be a string"):
        user.type(5)
    user.type("ab\r\n")
    assert field.value == "ab"


@pytest.mark.parametrize(("step", "value"), [(None, -2), (None, 3.3), (None, 8), (0.5, 6.5)])
def test_it_drags_a_slider_to_a_value(user, step, value):
    commits = []
    slider = ui.Slider(0, min=-2, max=8, step=step, on_commit=lambda old, new: commits.append(new))
    user.app.spawn(ui.Panel(ui.Label("Gain"), slider), rg.Transform(AHEAD))
    user.drag(slider, value)
    assert commits == [pytest.approx(value, abs=0.05 if value == 3.3 else 0)]
    with pytest.raises(ValueError, match="from -2 to 8"):
        user.drag(slider, 9)
    with pytest.raises(TypeError, match="no Slider or handle"):
        user.drag("Gain", 1)


@pytest.mark.parametrize(("kind", "value"), [(rg.Slide, 0.2), (rg.Hinge, 70), (rg.Dial, -120)])
def test_it_drags_a_handle_to_a_value(user, kind, value):
    base = user.app.spawn(rg.Transform(AHEAD, rg.Quat.from_euler(yaw_deg=20), 1.5))
    handle = user.app.spawn(rg.Mesh.box((0.3, 0.05, 0.05)), kind(), parent=base)
    user.drag(handle, value)
    assert (handle[kind].value, Held in handle) == (pytest.approx(value, rel=0.01), False)


def test_it_says_when_one_hand_cannot_move_a_handle(user):
    handle = user.app.spawn(rg.Mesh.box(0.1), rg.Transform(AHEAD), rg.Slide(hands=2))
    with pytest.raises(DriverError, match=r"stopped at 0\. It may need both hands"):
        user.drag(handle, 0.2)


def test_it_says_when_a_mesh_is_wound_the_wrong_way(user):
    mesh = rg.Mesh([(0, 0, 0), (0, 1, 0), (1, 0, 0)], [(0, 1, 2)])
    triangle = user.app.spawn(mesh, rg.Transform(AHEAD))
    with pytest.raises(DriverError, match=r"only its back.*double_sided"):
        user.click(triangle)
    triangle.insert(rg.Material(double_sided=True))
    user.click(triangle)


def test_a_hand_with_no_line_of_sight_stays_out_of_the_view(drive):
    user = drive(rg.App())
    target = user.app.spawn(rg.Mesh.box(0.1), rg.Transform((0, 1.5, -2)))
    user.app.spawn(rg.Mesh.box((3, 1.4, 0.1)), rg.Transform((0, 0.7, -0.5)))
    user.click(target)
    controller = user.app.origin.right.find("controller")
    assert user.right.position.distance(user.head.position) > 0.15
    assert controller.visible
    user.right.position = user.head.position
    user.step()
    assert not controller.visible


def test_a_drag_starts_in_the_middle_of_a_slider(user):
    values = []
    user.app.spawn(ui.Panel(ui.Slider(0.9, step=0.1, on_change=values.append)), rg.Transform(AHEAD))
    user.drag(ui.Slider, 0.7)
    assert values == pytest.approx([0.5, 0.6, 0.7])
