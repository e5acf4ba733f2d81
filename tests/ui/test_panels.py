"""Trees that change, dialogs, tooltips, and the ways a panel is placed."""

import asyncio

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import HoverMap
from raygrip.testing import DriverError
from raygrip.ui.engine.panel_state import PanelState

from .conftest import PLACE, Calls, move, point_in, press, release, show


def bearing_to(user, entity):
    towards = entity[rg.GlobalTransform].position - user.head.position
    return (towards * (1, 0, 1)).angle_deg(user.head.rotation.forward * (1, 0, 1))


def faces(user, entity):
    frame = entity[rg.GlobalTransform]
    return (frame.rotation.forward * (1, 0, 1)).angle_deg(
        (frame.position - user.head.position) * (1, 0, 1)
    ) < 0.5


def test_a_widget_is_a_live_entity_at_its_rectangle(user):
    status = ui.Label("0")
    box = ui.Box(
        width=80, height=80, background="red", position="absolute", left=10, top=10, z_index=1, name="box"
    )
    panel = show(
        user,
        ui.Row(status, ui.Button("Save", disabled=True), gap=8),
        box,
        width=400,
        height=300,
        border_width=0,
    )
    assert user.find("box")[rg.GlobalTransform].position == pytest.approx(PLACE + rg.Vec3(-0.15, 0.1, 0))
    assert (panel.stack()[0], panel.stack()[-1]) == (panel.entity, box.entity)
    before = user.find("Save")[rg.GlobalTransform].position.x
    status.text = "1000"
    assert user.find("Save")[rg.GlobalTransform].position.x > before + 0.03


def test_children_are_added_removed_and_replaced_while_the_app_runs(user):
    entities = len(user.app.world.entities)
    column = ui.Column(ui.Label("a"), ui.Label("b"))
    once = ui.Button("Once", lambda: column.replace(once, ui.Button("Twice", column.clear)))
    panel = show(user, column, ui.Label("end"))
    column.add(once, index=1)
    column.children[0].entity.despawn()
    assert user.texts() == ["Once", "b", "end"]
    user.click("Once")
    assert user.texts() == ["Twice", "b", "end"]
    user.click("Twice")
    assert user.texts() == ["end"]
    with pytest.raises(ValueError, match="mounted once"):
        column.add(once)
    panel.entity.despawn()
    user.step()
    assert len(user.app.world.entities) == entities


def test_a_change_repaints_only_its_own_widget_and_nothing_else_remakes_the_picture(user):
    painted = Calls()

    class Counted(ui.Widget):
        def paint(self, painter):
            painted()

        def content_size(self):
            return 50, 50

    label = ui.Label("a")
    surface = show(user, label, Counted(), width=300).entity[PanelState]
    picture = surface.paint()
    user.step(3)
    assert surface.paint() is picture
    label.text = "a\nb"
    assert surface.paint() is not picture
    assert len(painted) == 1


def test_an_async_callback_runs_over_frames_with_or_without_a_loop(user):
    steps = Calls()

    async def work():
        steps("start")
        await asyncio.sleep(0)
        steps("end")
        raise ValueError("from the callback")

    show(user, ui.Button("Work", work))
    with pytest.raises(ValueError, match="from the callback"):
        user.click("Work")
        user.step(3)
    assert steps == ["start", "end"]

    async def main():
        user.click("Work")
        for _ in range(5):
            await asyncio.sleep(0)
            user.step()

    with pytest.raises(ValueError, match="from the callback"):
        asyncio.run(main())
    assert len(steps) == 4


def test_a_dialog_opens_before_the_user_and_blocks_the_rest_until_it_is_answered(user):
    answers, clicks = Calls(), Calls()
    button = ui.Button("Behind", clicks)
    show(user, button, place=(0.9, 1.6, -1))
    cube = user.app.spawn(rg.Mesh.box(0.2), rg.Transform((-1, 1.6, 0.5)), rg.Grabbable())
    press(user, point_in(button), "left")
    user.head.rotation = rg.Quat.from_euler(yaw_deg=70, pitch_deg=-89)
    field = ui.TextInput(name="why")
    dialog = user.app.spawn(ui.Dialog("Sure?", "Say why.", field, buttons=["No", "Yes"], on_close=answers))
    user.step()
    assert bearing_to(user, dialog) < 0.5
    assert faces(user, dialog)

    release(user, "left")
    user.right.point_at(cube)
    user.step()
    assert not any(user.app.world.resource(HoverMap).values())
    with pytest.raises(DriverError, match="blocked by an open dialog"):
        user.click("Behind")
    for target in ("why", "k", "Yes"):
        user.click(target)
    assert (answers, clicks, field.value, dialog.alive) == (["Yes"], [], "k", False)
    user.click("Behind")
    assert clicks == [()]


def test_the_latest_dialog_is_answered_first_and_escape_answers_none(user):
    answers = Calls()
    for title in ("First", "Second"):
        user.app.spawn(ui.Dialog(title, on_close=lambda answer, title=title: answers(title, answer)))
    user.step()
    user.click("OK")
    user.press_key("escape")
    assert answers == [("Second", "OK"), ("First", None)]


def test_a_tooltip_shows_on_any_entity_after_a_rest_and_is_never_picked(user):
    ball = user.app.spawn(rg.Mesh.sphere(0.6), rg.Transform((0, 1.6, -2)), ui.Tooltip("A ball"))
    user.hover(ball)
    user.wait(0.3)
    assert user.texts() == []
    user.wait(0.3)
    assert user.texts() == ["A ball"]
    assert [
        hit.entity
        for hit in user.app.raycast(
            user.head.position, user.find("A ball")[rg.GlobalTransform].position - user.head.position
        )
    ] == [ball]
    ball.insert(ui.Tooltip("New text"))
    user.step()
    assert user.texts() == ["New text"]
    ball.despawn()
    user.step()
    assert user.texts() == []


def test_a_title_bar_drags_its_panel_around_the_user(user):
    user.right.position = user.head.position
    bar, clicks = ui.TitleBar("Move me", ui.Button("x", Calls())), Calls()
    panel = show(user, bar, ui.Button("Stay", clicks), width=400).entity
    start = point_in(bar, 60)
    press(user, start)
    quarter = rg.Quat.from_euler(yaw_deg=90)
    move(user, user.head.position + quarter * (start - user.head.position))
    release(user)
    assert panel[rg.GlobalTransform].position == pytest.approx((-1.2, 1.6, 0))
    assert faces(user, panel)
    user.click("x")
    user.click("Stay")
    assert (clicks, panel[rg.GlobalTransform].position) == ([()], pytest.approx((-1.2, 1.6, 0)))


def test_a_panel_faces_the_user_under_any_parent(user):
    stand = user.app.spawn(rg.Transform((1, 1, -2), rg.Quat.from_euler(yaw_deg=100), 2))
    panel = user.app.spawn(ui.Panel(ui.Label("Hi")), ui.FaceUser(), parent=stand)
    for user.head.position in ((0, 1.6, 0), (3, 2, -4)):
        user.step()
        assert faces(user, panel)
        assert panel[rg.GlobalTransform].rotation * (0, 1, 0) == pytest.approx((0, 1, 0))


def test_a_follower_ignores_a_glance_and_glides_after_a_turn(user):
    panel = user.app.spawn(ui.Panel(ui.Label("Hi")), ui.FollowHead())
    user.step()
    start = panel[rg.Transform].position
    assert start == pytest.approx((0, 1.5, -1.2))
    user.head.rotation = rg.Quat.from_euler(yaw_deg=20)
    user.wait(1)
    assert panel[rg.Transform].position == start
    user.head.rotation = rg.Quat.from_euler(yaw_deg=175)
    user.wait(0.2)
    assert 30 < bearing_to(user, panel) < 150
    assert panel[rg.Transform].position.distance(user.head.position) > 1.1
    user.wait(2)
    assert bearing_to(user, panel) < 1
    assert faces(user, panel)


def test_a_wrist_panel_goes_with_its_hand_and_is_worked_by_the_other(user):
    clicks = Calls()
    panel = user.app.spawn(ui.Panel(ui.Button("Lap", clicks), pixel_size=0.0005), ui.OnWrist("left"))
    user.left.position, user.left.rotation = (-0.1, 1.25, -0.4), rg.Quat()
    user.step()
    assert panel[rg.GlobalTransform].position.distance(user.left.position) < 0.15
    user.click("Lap")
    user.left.tracked = False
    user.step()
    assert (clicks, user.texts()) == ([()], [])
