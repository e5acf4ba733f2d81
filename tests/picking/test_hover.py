import pytest

from raygrip.ecs import Insert
from raygrip.picking import (
    Enter,
    Hovered,
    HoverMap,
    Leave,
    Move,
    Out,
    OverMap,
    Pickable,
    Pointer,
    PointerButton,
    PointerEvent,
    PointerHits,
    Pressed,
    Ray,
    RayMap,
    Sphere,
    Tip,
)
from raygrip.scene import Transform

from .rig import FORWARD, names, ray_at


@pytest.mark.parametrize(
    "front, over, hovered",
    [
        ((), ["front"], ["front"]),
        (Pickable(), ["front"], ["front"]),
        (Pickable(blocks=False), ["front", "middle"], ["front", "middle"]),
        (Pickable(hoverable=False), ["front"], []),
        (Pickable(blocks=False, hoverable=False), ["front", "middle"], ["middle"]),
    ],
)
def test_blocking_and_hovering_are_independent(rig, front, over, hovered):
    rig.square("back", depth=3)
    rig.square("front", front, depth=1)
    rig.square("middle", depth=2)
    hand, _ = rig.pointer()
    rig.step()
    assert names(rig.world.resource(OverMap)[hand]) == over
    assert names(rig.world.resource(HoverMap)[hand].values()) == hovered
    assert rig.shapes.tests == len(over)


def test_rays_tips_and_spheres_hover_side_by_side(rig):
    square = rig.square("square")
    probes = [ray_at(0), Tip((0, 0, -1.97), (0, 0, -2.03)), Sphere((0, 0, -1.95), 0.08)]
    hands = [rig.pointer(probe)[0] for probe in probes]
    assert rig.step() == ["Enter square", "Over square"] * 3
    assert rig.world.resource(RayMap) == dict(zip(hands, probes, strict=True))
    hover = rig.world.resource(HoverMap)
    assert [hover[hand][square].distance for hand in hands] == pytest.approx([2, 0.025, 0.05])


def test_the_maps_are_read_only(rig):
    square, (hand, _) = rig.square("square"), rig.pointer()
    rig.step()
    for kind in (RayMap, PointerHits, OverMap, HoverMap):
        with pytest.raises(TypeError):
            rig.world.resource(kind)[hand] = None
    for kind, key in ((PointerHits, 0), (OverMap, 0), (HoverMap, square)):
        with pytest.raises(TypeError):
            rig.world.resource(kind)[hand][key] = None


@pytest.mark.parametrize("how", ["switched off", "removed", "despawned"])
def test_a_pointer_that_goes_ends_its_hover(rig, how):
    square, (hand, pointer) = rig.square("square"), rig.pointer()
    rig.step()
    if how == "switched off":
        pointer.probe = None
    else:
        hand.remove(Pointer) if how == "removed" else hand.despawn()
    assert rig.step() == ["Out square", "Leave square"]
    assert Hovered not in square
    assert hand not in rig.world.resource(RayMap)
    assert not rig.world.resource(HoverMap).get(hand)


def test_a_pointer_passes_through_what_it_does_not_accept(rig):
    _, second = rig.row(2)
    _, pointer = rig.pointer()
    pointer.accepts = lambda entity: entity is second
    assert rig.step() == ["Enter 2", "Over 2"]


def test_hovered_and_pressed_know_their_pointers(rig):
    parent = rig.square("parent", x=5)
    child = rig.square("child", x=-5, parent=parent)
    (left, on_child), (right, on_parent) = rig.pointer(), rig.pointer(ray_at(5))
    on_child.press()
    on_parent.press(PointerButton.SQUEEZE)
    rig.step()
    assert child[Hovered] == Hovered({left}, direct={left})
    assert parent[Hovered] == Hovered({left, right}, direct={right})
    assert child[Pressed] == Pressed({left}, selecting={left})
    assert parent[Pressed] == Pressed({left, right}, selecting={left})
    on_child.probe = ray_at(20)
    on_parent.release(PointerButton.SQUEEZE)
    rig.step()
    assert Hovered not in child
    assert parent[Hovered].pointers == {right}
    assert child[Pressed].pointers == parent[Pressed].pointers == {left}


def test_hovered_is_written_on_changes_only(rig):
    rig.square("square")
    _, pointer = rig.pointer()
    writes = []
    rig.world.observe(writes.append, Insert[Hovered])
    for x in (0, 0.1, 0.2):
        pointer.probe = ray_at(x)
        rig.step()
    assert len(writes) == 1


def test_between_siblings_the_parent_hears_out_and_over_but_stays_entered(rig):
    parent = rig.world.spawn(Transform(), name="parent")
    rig.square("a", parent=parent)
    rig.square("b", x=2, parent=parent)
    heard = []
    parent.observe(lambda on: heard.append((type(on.event).__name__, on.original.name)), PointerEvent)
    _, pointer = rig.pointer()
    assert rig.step() == ["Enter parent", "Enter a", "Over a"]
    assert [event.direct for event in rig.events if isinstance(event, Enter)] == [False, True]
    pointer.probe = ray_at(2)
    assert rig.step() == ["Out a", "Leave a", "Enter b", "Over b", "Move b"]
    assert heard == [("Enter", "parent"), ("Over", "a"), ("Out", "a"), ("Over", "b"), ("Move", "b")]
    pointer.probe = ray_at(9)
    assert rig.step() == ["Out b", "Leave b", "Leave parent"]
    assert [event.direct for event in rig.events if isinstance(event, Leave)] == [True, False]


def test_leave_goes_to_the_ancestors_that_were_entered(rig):
    old, new = rig.world.spawn(name="old"), rig.world.spawn(name="new")
    square = rig.square("square", parent=old)
    rig.pointer()
    rig.step()
    square.parent = new
    assert rig.step() == ["Leave old", "Enter new"]
    square.despawn()
    assert rig.step() == ["Leave new"]


def test_every_pointer_leaves_before_any_enters(rig):
    rig.square("a")
    rig.square("b", x=2)
    (_, first), (_, second) = rig.pointer(ray_at(0)), rig.pointer(ray_at(2))
    rig.step()
    first.probe, second.probe = second.probe, first.probe
    leaving, entering = ["Out a", "Leave a", "Out b", "Leave b"], ["Enter b", "Over b", "Enter a", "Over a"]
    assert rig.step() == [*leaving, *entering, "Move b", "Move a"]


def test_things_that_move_under_a_still_pointer_change_hover_without_a_move(rig):
    square = rig.square("square", x=5)
    rig.pointer()
    rig.step()
    square[Transform].position = (0, 0, -2)
    assert rig.step() == ["Enter square", "Over square"]
    assert rig.step() == []


@pytest.mark.parametrize(
    "before, after",
    [
        (Ray((0, 0, 0), FORWARD, 5), Ray((0, 0, 0), FORWARD, 6)),
        (Sphere((0, 0, -2), 0.1), Sphere((0, 0, -2), 0.2)),
        (Tip((0, 0, -1.9), (0, 0, -1.999)), Tip((0, 0, -1.999), (0, 0, -1.999))),
    ],
)
def test_a_new_probe_in_the_same_place_is_no_move(rig, before, after):
    rig.square("square")
    _, pointer = rig.pointer(before)
    assert "Over square" in rig.step()
    pointer.probe = after
    assert rig.step() == []


def test_move_has_this_frames_hit_and_out_has_the_last(rig):
    rig.square("square")
    hand, pointer = rig.pointer()
    rig.step()
    pointer.probe = ray_at(0.3)
    rig.step()
    assert (rig.only(Move).pointer, rig.only(Move).hit.point) == (hand, (0.3, 0, -2))
    pointer.probe = ray_at(9)
    rig.step()
    assert rig.only(Out).hit.point == (0.3, 0, -2)
