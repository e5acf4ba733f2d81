"""Riding, and a bare hand that steers, against a real OpenXR runtime."""

import pytest

import raygrip as rg
from raygrip import ui

from .conftest import Rig, hello

pytestmark = pytest.mark.monado


@pytest.fixture
def rig(validated):
    """With small eyes, as a clutch lets go in a long frame."""
    with hello(mirror=False, render_scale=0.05) as app:
        rig = Rig(app)
        rig.until(lambda: app.input.focused and app.input.right.aim.valid)
        yield rig
        rig.remote.close()


def test_a_rider_clicks_a_row_and_answers_a_dialog(rig):
    app, hand, answers = rig.app, rig.remote.right, []
    for entity in [entity for entity in app.world.entities if ui.Panel in entity or entity.name == "cube"]:
        entity.despawn()
    cab = app.origin.entity.parent = app.spawn(rg.Transform())

    def drive(time: rg.Res[rg.Time]):
        cab[rg.Transform].position += (10 * time.delta, 0, 0)

    def ask():
        app.spawn(ui.Dialog("Stop?", ui.Button("Yes", lambda: answers.append("Yes"), name="yes")))

    def click(name):
        rig.step(2)
        place = cab[rg.GlobalTransform].to_local(app.world.find(name)[rg.GlobalTransform].position)
        hand.pose.set((place.x, place.y, -0.2))
        for hand.trigger in (0, 1, 0):
            rig.step(6)

    app.add_systems(rg.Update, drive)
    rows = (ui.Button(f"Row {number}", ask, name=f"row {number}") for number in range(12))
    app.spawn(ui.Panel(ui.ScrollView(*rows, height=300)), rg.Transform((0, 1.5, -1)), parent=cab)
    click("row 2"), click("yes")
    assert (answers, cab[rg.Transform].position.x > 3) == (["Yes"], True)


def test_a_tracked_fist_steers_a_clutch(rig):
    app, hand, start = rig.app, rig.remote.right, rg.Vec3(0.6, 1.0, 0)
    goal = app.spawn(clutch := rg.Clutch("right", scale=2))
    hand.active, hand.hand_tracked, hand.curl[:] = False, True, (0,) * 5
    hand.pose.set(start)
    rig.until(lambda: app.input.right.joints is not None and not app.input.right.aim.valid)
    rig.step(2)
    hand.curl[:] = 1, 1, 1, 1, 0
    rig.until(lambda: clutch.engaged)
    for step in range(1, 6):
        hand.pose.set(start + rg.Vec3(0, 0.02 * step, 0))
        rig.step()
    rig.step(2)
    hand.curl[:] = (0,) * 5
    rig.until(lambda: not clutch.engaged)
    assert goal[rg.Transform].position == pytest.approx((0, 0.2, 0), abs=0.005)
