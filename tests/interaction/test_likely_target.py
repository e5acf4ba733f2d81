"""The hand gets what a person meant, solid things are solid, and followers never lag."""

import itertools

import pytest

import raygrip as rg
from raygrip import interaction as act
from raygrip import picking, ui
from tests.support import names, record

from .moves import grab_at, let_go, move, place_of, tap

MIDDLE = rg.Vec3(0, 1.2, -0.5)


def held(user):
    return [entity.name for entity, _ in user.app.world.query(rg.Entity, act.Held)]


@pytest.mark.parametrize("shape", [rg.Mesh.box(0.14), picking.BoxCollider(0.6), picking.SphereCollider(0.3)])
def test_the_smallest_of_nested_things_is_taken_from_inside_and_the_outermost_from_outside(
    alone, hand, shape
):
    app = alone.app
    app.spawn(shape, rg.Transform(MIDDLE, rg.Quat.from_euler(roll_deg=30)), rg.Grabbable(), name="case")
    app.spawn(picking.BoxCollider(0.13), rg.Transform(MIDDLE), rg.Grabbable(), name="box")
    app.spawn(rg.Mesh.sphere(0.01), rg.Transform(MIDDLE), rg.Grabbable(), name="bead")
    for out, name in ((0.06, "bead"), (0.08 if isinstance(shape, rg.Mesh) else 0.31, "case")):
        grab_at(alone, hand, MIDDLE + rg.Vec3(0, 0, out))
        assert held(alone) == [name]
        let_go(alone, hand)


def test_beside_a_grabbable_a_select_goes_along_the_ray_and_a_squeeze_takes_it(alone, hand):
    clicks = []
    alone.app.spawn(ui.Panel(ui.Button("Go", lambda: clicks.append(1))), rg.Transform((0, 1.5, -1.2)))
    hand.position = 0.1, 1.4, -0.2
    alone.hover("Go")
    alone.app.spawn(
        rg.Mesh.box(0.1), rg.Transform(hand.position + rg.Vec3(0.11, 0, 0.05)), rg.Grabbable(), name="box"
    )
    alone.dip(2 * (not hand.bare))
    alone.click("Go")
    assert (clicks, held(alone)) == ([1], [])
    grab_at(alone, hand, hand.position)
    assert held(alone) == ["box"]


def test_a_hand_that_touches_a_clickable_thing_clicks_that(alone):
    alone.app.spawn(ui.Panel(ui.Button("Go", width=900, height=900)), rg.Transform((0, 1.2, -1.2)))
    box = alone.app.spawn(rg.Mesh.box(0.1), rg.Transform(MIDDLE), rg.Grabbable())
    own, every = record(box, rg.Click), record(alone.app, rg.Click)
    alone.right.position = MIDDLE + rg.Vec3(0.06, 0, 0)
    for alone.right.trigger in (0, 1, 0):
        alone.step()
    assert len(own) == len(every) == 1


@pytest.mark.parametrize(("apart", "stays"), [(0.2, True), (0.6, False)])
def test_a_tool_that_two_hands_let_go_almost_together_does_not_glide_into_one(alone, apart, stays):
    tool = rg.Grabbable(two_handed=True, grip=rg.Transform((0.2, 0, 0)))
    bar = alone.app.spawn(rg.Mesh.box((0.6, 0.05, 0.05)), rg.Transform(MIDDLE), tool)
    grab_at(alone, alone.right, MIDDLE + rg.Vec3(0.2, 0, 0)), alone.wait(0.2)
    grab_at(alone, alone.left, MIDDLE - (0.2, 0, 0))
    placed = place_of(bar)
    let_go(alone, alone.right), alone.wait(apart), let_go(alone, alone.left)
    assert (place_of(bar).distance(placed) < 1e-6) == stays


COVERS = {
    "a lid": (rg.Mesh.box((0.05, 0.05, 0.002)), 0.02, True),
    "a sheet": (rg.Mesh.plane(0.3, 0.3), 0.01, True),
    "a wall": (rg.Mesh.box((3, 3, 0.05)), 0.3, True),
    "a collider": (picking.BoxCollider((0.3, 0.3, 0.01)), 0.04, True),
    "a bead further off": (rg.Mesh.sphere(0.01), 0.2, False),
    "a backing": (rg.Mesh.box((3, 3, 0.01)), -0.03, False),
}


@pytest.mark.parametrize("target", ["panel", "push button"])
@pytest.mark.parametrize("cover", COVERS)
def test_nothing_is_poked_through_a_cover(alone, hand, cover, target):
    shape, gap, covers = COVERS[cover]
    parts = (
        [ui.Panel(ui.Button("Go"))]
        if target == "panel"
        else [rg.Mesh.box((0.06, 0.06, 0.002)), rg.PushButton()]
    )
    alone.app.spawn(rg.Transform(MIDDLE), *parts)
    lid, clicks = (
        alone.app.spawn(shape, rg.Transform(MIDDLE + rg.Vec3(0, 0, gap))),
        record(alone.app, rg.Click),
    )
    tap(alone, hand, tuple(MIDDLE))
    assert len(clicks) == (not covers)
    lid.visible = False
    tap(alone, hand, tuple(MIDDLE))
    assert len(clicks) == 1 + (not covers)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_chain_of_followers_is_in_place_in_every_frame_whatever_their_order(alone, order):
    app, head = alone.app, alone.app.origin.head
    pouch = app.spawn(
        rg.Mesh.box(0.1), rg.Transform(MIDDLE), rg.Grabbable(), parent=(cart := app.spawn(rg.Transform()))
    )
    links = [app.spawn(rg.Transform()) for _ in range(3)]
    signs = [
        app.spawn(rg.Transform((0.1, 0, 0)), ui.FaceUser(), parent=above) for above in (pouch, *links[:2])
    ]
    sockets = [app.spawn(rg.Socket(), rg.Transform((0, 0.1, 0.1)), parent=sign) for sign in signs]
    for index in order:
        links[index].insert(act.Socketed(sockets[index]))
    grab_at(alone, alone.right, MIDDLE)

    def drive():
        cart[rg.Transform].position += (0, 0, 0.3)
        app.origin.entity[rg.Transform].position += (0.1, 0, 0)

    app.add_systems(rg.Update, drive)
    for _ in range(3):
        alone.step()
        assert place_of(pouch) == pytest.approx(place_of(app.origin.right))
        assert [
            place_of(link).distance(place_of(at)) for link, at in zip(links, sockets, strict=True)
        ] == pytest.approx([0] * 3, abs=1e-9)
        for sign in signs:
            assert (
                sign[rg.GlobalTransform].rotation.forward.angle_deg(
                    (place_of(sign) - place_of(head)) * (1, 0, 1)
                )
                < 0.01
            )


@pytest.mark.parametrize("change", [{"paused": True}, {"speed": 0.1}])
def test_time_that_is_paused_or_slow_holds_up_nothing_that_the_user_does(alone, change):
    app = alone.app
    for name, value in change.items():
        setattr(app.world.resource(rg.Time), name, value)
    thing = app.spawn(rg.Mesh.box(0.1), rg.Transform(MIDDLE), rg.FliesHome())
    follower, events = app.spawn(rg.Transform(), ui.FollowHead(1, height=0)), record(thing, rg.Drop)
    grab_at(alone, alone.right, MIDDLE), move(alone, alone.right, (0.3, 0, 0)), let_go(alone, alone.right)
    alone.head.rotation = rg.Quat.from_euler(yaw_deg=90)
    alone.wait(2)
    assert (names(events), events[0].velocity.x > 1, place_of(thing)) == (["Drop"], True, MIDDLE)
    assert place_of(follower) == pytest.approx((-1, 1.6, 0), abs=0.02)
