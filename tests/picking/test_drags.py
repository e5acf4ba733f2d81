import pytest

from raygrip.ecs import With
from raygrip.picking import (
    Disabled,
    Drag,
    DragDrop,
    DragEnd,
    DragEnter,
    Draggable,
    DragStart,
    Intangible,
    Pickable,
    PointerButton,
    PointerEvent,
    Sphere,
)

from .rig import ray_at, turned
from .test_presses import CANCELS, pressing, release_at


class Card:
    pass


def drag_to(rig, pointer, probe):
    pointer.probe = probe
    return [event for event in rig.step() if event.startswith("Drag")]


def test_a_press_and_release_without_movement_is_a_click_and_no_drag(rig):
    card = rig.square("card")
    for kind in (DragStart, Drag, DragEnd):
        card.observe(lambda on: None, kind)
    _, pointer = rig.pointer()
    rig.step()
    pointer.press()
    events = rig.step() + rig.step()
    pointer.release()
    assert events + rig.step() == ["Press card", "Click card", "Release card"]


def test_carrying_something_ends_its_drag_and_does_not_click_it(rig):
    rig.square("card", Draggable())
    _, pointer = pressing(rig)
    assert release_at(rig, pointer, ray_at(0.2)) == ["Release card", "DragEnd card"]
    assert not rig.only(DragEnd).cancelled


def test_a_drag_that_comes_back_to_its_start_does_not_click(rig):
    rig.square("card", Draggable())
    _, pointer = pressing(rig)
    drag_to(rig, pointer, ray_at(0.2))
    assert release_at(rig, pointer, ray_at(0)) == ["Release card", "DragEnd card"]


def test_what_was_hovered_before_the_drag_is_entered_before_it_is_dragged_over(rig):
    rig.square("card", Draggable(), Pickable(blocks=False), depth=1)
    rig.square("tray")
    _, pointer = pressing(rig)
    events = [event for x in (0.1, 0.2, 0.3) for event in drag_to(rig, pointer, ray_at(x))]
    assert events == ["DragStart card", "DragEnter tray", *["Drag card", "DragOver tray"] * 3]


@pytest.mark.parametrize(
    "allow, drags",
    [
        (lambda card: card.insert(Draggable()), True),
        (lambda card: card.parent.insert(Draggable()), True),
        (lambda card: card.observe(lambda on: None, DragStart), True),
        (lambda card: card.parent.observe(lambda on: None, DragEnd), True),
        (lambda card: card.world.observe(lambda on: None, Drag, filters=[With[Card]]), True),
        (lambda card: card.world.observe(lambda on: None, Drag), False),
        (lambda card: card.observe(lambda on: None, PointerEvent), False),
        (lambda card: card.observe(lambda on: None, DragDrop), False),
    ],
)
def test_only_what_asks_for_drags_is_dragged_and_the_rest_is_clicked(rig, allow, drags):
    allow(rig.square("card", Card(), parent=rig.world.spawn()))
    _, pointer = pressing(rig)
    expected = ["Release card", "DragEnd card"] if drags else ["Click card", "Release card"]
    assert release_at(rig, pointer, ray_at(0.2)) == expected


@pytest.mark.parametrize(
    "start, short, far",
    [
        (turned(0), turned(1.4), turned(1.6)),
        (Sphere((0, 0, -2), 0.1), Sphere((0.009, 0, -2), 0.1), Sphere((0.011, 0, -2), 0.1)),
    ],
)
def test_a_drag_starts_past_the_threshold(rig, start, short, far):
    rig.square("card", Draggable())
    _, pointer = pressing(rig, start)
    assert drag_to(rig, pointer, short) == []
    assert drag_to(rig, pointer, far) == ["DragStart card", "Drag card"]


def test_a_pointer_can_have_a_threshold_of_its_own(rig):
    rig.square("card", Draggable())
    _, pointer = pressing(rig)
    pointer.drag_threshold_deg = 0.2
    assert drag_to(rig, pointer, turned(0.3)) == ["DragStart card", "Drag card"]


def test_an_immediate_drag_starts_with_any_movement_but_not_without(rig):
    rig.square("card", Draggable(immediate=True))
    _, pointer = pressing(rig)
    assert drag_to(rig, pointer, ray_at(0)) == []
    assert drag_to(rig, pointer, ray_at(1e-4)) == ["DragStart card", "Drag card"]


def test_a_drag_follows_the_pointer_anywhere_at_the_depth_of_the_press(rig):
    rig.square("card", Draggable())
    _, pointer = pressing(rig, ray_at(0.25))
    drag_to(rig, pointer, ray_at(3))
    assert rig.only(Drag).delta == rig.only(Drag).offset == (2.75, 0, 0)
    drag_to(rig, pointer, ray_at(3, 1))
    drag = rig.only(Drag)
    assert (drag.point, drag.offset, drag.delta) == ((3, 1, -2), (2.75, 1, 0), (0, 1, 0))
    pointer.release()
    rig.step()
    assert rig.only(DragEnd).offset == (2.75, 1, 0)


def test_nothing_is_dropped_on_itself_or_on_something_disabled(rig):
    rig.square("card", Draggable(), Pickable(blocks=False), depth=1)
    rig.square("tray", Disabled())
    _, pointer = pressing(rig)
    assert release_at(rig, pointer, ray_at(0.2)) == ["Release card", "DragEnd card", "DragLeave tray"]


@pytest.mark.parametrize("ghost", [Pickable(blocks=False, hoverable=False), Intangible()], ids=repr)
def test_a_dragged_entity_can_let_the_pointer_through_to_a_drop_target(rig, ghost):
    card = rig.square("card", depth=1)
    card.observe(lambda on: card.insert(ghost), DragStart)
    rig.square("tray")
    _, pointer = pressing(rig)
    drag_to(rig, pointer, ray_at(0.1))
    expected = ["Release card", "DragDrop tray", "DragEnd card", "DragLeave tray"]
    assert release_at(rig, pointer, ray_at(0.2)) == expected
    assert (rig.only(DragDrop).dragged, rig.only(DragDrop).hit.point) == (card, (0.2, 0, -2))


def test_squeeze_drags_too(rig):
    rig.square("card", Draggable())
    rig.square("tray", x=2)
    _, pointer = rig.pointer()
    pointer.press(PointerButton.SQUEEZE)
    rig.step()
    drag_to(rig, pointer, ray_at(2))
    assert rig.only(DragStart).button is rig.only(DragEnter).button is PointerButton.SQUEEZE


@pytest.mark.parametrize("how", CANCELS)
def test_a_cancelled_drag_says_so_and_drops_nothing(rig, how):
    card = rig.square("card", Draggable(), parent=rig.world.spawn())
    rig.square("tray", x=2)
    hand, pointer = pressing(rig)
    drag_to(rig, pointer, ray_at(2))
    CANCELS[how](card, hand)
    assert sorted(event for event in rig.step() if "Drag" in event) == ["DragEnd card", "DragLeave tray"]
    assert rig.only(DragEnd).cancelled


def test_despawning_what_is_dragged_leaves_the_target(rig):
    card = rig.square("card", Draggable())
    rig.square("tray", x=2)
    _, pointer = pressing(rig)
    drag_to(rig, pointer, ray_at(2))
    card.despawn()
    pointer.release()
    assert rig.step() == ["DragLeave tray"]
