import pytest

import raygrip as rg
from raygrip.interaction import FliesHome, Held, Socket, Socketed, SocketReject, SocketRelease, SocketTake
from raygrip.physics import RigidBody
from tests.support import names, record

from .moves import grab_at, let_go, move, place_of

HOME, SLOT = rg.Vec3(0.4, 1.2, -0.5), rg.Vec3(0, 1.2, -0.5)
EVENTS = SocketTake, SocketRelease, SocketReject


@pytest.fixture
def key(alone):
    return alone.app.spawn(rg.Mesh.box(0.05), rg.Transform(HOME), rg.Grabbable(), name="key")


@pytest.fixture
def socket(alone):
    place = rg.Transform(SLOT, rg.Quat.from_euler(yaw_deg=30))
    return alone.app.spawn(Socket(accepts=lambda item: item.name == "key"), place)


def bring(user, hand, thing):
    grab_at(user, hand, place_of(thing))
    move(user, hand, SLOT + rg.Vec3(0.05, 0, 0) - place_of(thing))


def previews(user):
    return [entity for entity in user.app.world.entities if entity.name == "socket preview"]


def test_a_socket_previews_takes_carries_and_releases(alone, hand, key, socket):
    events = record(socket, *EVENTS)
    bring(alone, hand, key)
    (ghost,) = previews(alone)
    assert (place_of(ghost), ghost[rg.Mesh], events) == (SLOT, key[rg.Mesh], [])
    let_go(alone, hand)
    assert (previews(alone), socket[Socket].item, key[Socketed].socket) == ([], key, socket)
    socket[rg.Transform].position += (0, 0.3, 0)
    alone.step()
    assert place_of(key) == SLOT + rg.Vec3(0, 0.3, 0)
    assert key[rg.Transform].rotation == pytest.approx(socket[rg.Transform].rotation)
    grab_at(alone, hand, place_of(key))
    assert (names(events), socket[Socket].item) == (["SocketTake", "SocketRelease"], None)


@pytest.mark.parametrize("why", ["filter", "full"])
def test_what_does_not_fit_is_rejected_without_a_preview_and_flies_home(alone, key, socket, why):
    other = alone.app.spawn(rg.Mesh.box(0.05), rg.Transform((0, 1.6, -0.5)), FliesHome())
    if why == "full":
        other.name = "key"
        key.insert(Socketed(socket))
    events = record(socket, *EVENTS)
    bring(alone, alone.right, other)
    assert previews(alone) == []
    let_go(alone, alone.right)
    alone.wait(0.2)
    assert 1.25 < place_of(other).y < 1.55
    alone.wait(0.25)
    assert (names(events), place_of(other)) == (["SocketReject"], (0, 1.6, -0.5))


def test_an_overlapping_socket_catches_nothing_as_a_hand_takes_or_passes_the_item(alone, key, socket):
    alone.app.spawn(Socket(), rg.Transform(SLOT + rg.Vec3(0.02, 0, 0)))
    key.insert(Socketed(socket), FliesHome())
    events = record(alone.app, SocketTake, SocketReject)
    grab_at(alone, alone.right, SLOT)
    grab_at(alone, alone.left, SLOT)
    let_go(alone, alone.right)
    alone.step(5)
    assert (Held in key, Socketed in key, events, place_of(key)) == (True, False, [], pytest.approx(SLOT))


def test_a_rigid_body_flies_home_too_however_it_was_thrown(alone, key):
    pytest.importorskip("rapier3d")
    alone.app.spawn(rg.Mesh.box(0.2), rg.Transform(HOME - (0, 0.125, 0)), RigidBody("fixed"))
    key.insert(FliesHome(), RigidBody())
    bring(alone, alone.right, key)
    let_go(alone, alone.right)
    alone.wait(1)
    assert place_of(key) == pytest.approx(HOME, abs=0.005)


def test_a_cancel_seats_nothing(alone, key, socket):
    events = record(socket, *EVENTS)
    bring(alone, alone.right, key)
    alone.focused = False
    alone.step()
    assert (events, previews(alone)) == ([], [])


@pytest.mark.parametrize("what", ["item", "socket", "mark", "replaced"])
def test_every_take_ends_in_one_release(alone, key, socket, what):
    events = record(socket, *EVENTS)
    key.insert(Socketed(socket))
    {
        "item": key.despawn,
        "socket": socket.despawn,
        "mark": lambda: key.remove(Socketed),
        "replaced": lambda: alone.app.spawn(rg.Transform(), Socketed(socket)),
    }[what]()
    alone.step()
    assert names(event for event in events if event.item is key) == ["SocketTake", "SocketRelease"]
    assert Socketed not in key


def test_a_thing_does_not_go_into_a_socket_that_it_carries(alone, key):
    alone.app.spawn(Socket(), parent=key)
    bring(alone, alone.right, key)
    let_go(alone, alone.right)
    assert Socketed not in key


def test_a_thing_can_be_caught_on_its_way_home_and_goes_back_into_a_socket_there(alone, key, socket):
    key[rg.Transform].position = SLOT
    key.insert(FliesHome(seconds=2), Socketed(socket))
    grab_at(alone, alone.right, SLOT)
    move(alone, alone.right, (0.5, 0, 0))
    let_go(alone, alone.right)
    alone.wait(0.3)
    grab_at(alone, alone.right, place_of(key))
    caught = place_of(key)
    alone.wait(0.5)
    assert place_of(key) == pytest.approx(caught)
    let_go(alone, alone.right)
    alone.wait(2.1)
    assert socket[Socket].item is key


@pytest.mark.parametrize("spare", [False, True], ids=["alone", "beside an empty one"])
def test_a_socket_that_an_observer_of_the_drop_chose_keeps_the_item(alone, key, socket, spare):
    if spare:
        alone.app.spawn(Socket(), rg.Transform(SLOT))
    events = record(alone.app, *EVENTS)
    key.observe(lambda on: key.insert(Socketed(socket)), rg.Drop)
    grab_at(alone, alone.right, HOME)
    let_go(alone, alone.right)
    assert (names(events), socket[Socket].item) == (["SocketTake"], key)


def test_code_cannot_make_a_thing_chase_a_socket_that_it_carries(alone, key, socket):
    with pytest.raises(ValueError, match="moves with it"):
        key.insert(Socketed(alone.app.spawn(Socket(), parent=key)))
    key.insert(Socketed(socket))
    socket.parent = key
    alone.step(2)
    place = place_of(key)
    alone.step(5)
    assert (Socketed in key, place_of(key)) == (False, place)


def test_an_item_without_a_transform_is_seated_too(alone, socket):
    item = alone.app.spawn(Socketed(socket))
    assert (socket[Socket].item, place_of(item)) == (item, SLOT)


@pytest.mark.parametrize(
    ("place", "taken"),
    [((0, 1.2, -1.3), True), ((0, 1.2, -0.7), True), ((0.15, 1.2, -1.3), False), ((0, 1.2, -2), False)],
)
def test_a_socket_in_line_with_an_item_on_a_ray_takes_it_if_about_as_far(alone, key, place, taken):
    key[rg.Transform].position, alone.right.position = (0, 1.2, -1), (0, 1.2, 0)
    alone.grab(key)
    socket = alone.app.spawn(Socket(), rg.Transform(place))
    alone.step()
    assert len(previews(alone)) == taken
    alone.drop()
    assert (socket[Socket].item is key) == taken


def test_a_socket_that_the_item_is_at_wins_over_one_in_line(alone, key):
    key[rg.Transform].position, alone.right.position = (0, 1.2, -1), (0, 1.2, 0)
    alone.grab(key)
    alone.app.spawn(Socket(), rg.Transform((0, 1.2, -1.3)))
    beside = alone.app.spawn(Socket(), rg.Transform((0.1, 1.2, -1)))
    alone.drop()
    assert key[Socketed].socket is beside


def test_an_item_in_the_hand_must_really_be_at_the_socket(alone, key):
    alone.app.spawn(Socket(0.05), rg.Transform(HOME + rg.Vec3(0, 0, -0.1)))
    grab_at(alone, alone.right, HOME)
    let_go(alone, alone.right)
    assert Socketed not in key
