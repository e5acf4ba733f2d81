import pytest

import raygrip as rg
from raygrip.picking import (
    Cancel,
    Click,
    Compound,
    Disabled,
    Pickable,
    Pointer,
    PointerButton,
    Press,
    Pressed,
    Release,
    Scroll,
)
from raygrip.scene import Transform
from raygrip.testing import Driver

from .rig import ray_at, turned

SELECT, SQUEEZE = PointerButton.SELECT, PointerButton.SQUEEZE


def pressing(rig, probe=None):
    hand, pointer = rig.pointer(probe)
    pointer.press()
    rig.step()
    return hand, pointer


def release_at(rig, pointer, probe):
    pointer.probe = probe
    rig.step()
    pointer.release()
    return rig.step()


def test_arriving_pressing_and_releasing_in_one_frame_is_a_whole_click(rig):
    rig.square("a")
    _, pointer = rig.pointer()
    pointer.press()
    pointer.release()
    assert rig.step() == ["Enter a", "Over a", "Press a", "Click a", "Release a"]


def test_release_goes_to_what_was_pressed_and_not_to_what_is_hovered(rig):
    rig.square("a")
    rig.square("b", x=2)
    _, pointer = pressing(rig)
    assert release_at(rig, pointer, ray_at(2)) == ["Release a"]


def test_a_press_on_nothing_releases_nothing(rig):
    rig.square("a")
    _, pointer = pressing(rig, ray_at(9))
    assert release_at(rig, pointer, ray_at(0)) == []


def test_leaving_and_coming_back_still_clicks_with_the_current_hit(rig):
    rig.square("a")
    _, pointer = pressing(rig)
    pointer.probe = ray_at(9)
    rig.step()
    assert release_at(rig, pointer, ray_at(0.3)) == ["Click a", "Release a"]
    assert rig.only(Click).hit.point == rig.only(Release).hit.point == (0.3, 0, -2)


def test_each_pressed_entity_that_is_still_hovered_is_clicked(rig):
    rig.square("small", Pickable(blocks=False), depth=1, size=0.1)
    rig.square("glass", Pickable(blocks=False), depth=1.5)
    rig.square("wall")
    _, pointer = pressing(rig)
    expected = ["Release small", "Click glass", "Release glass", "Click wall", "Release wall"]
    assert release_at(rig, pointer, ray_at(0.4)) == expected


def test_buttons_are_independent_and_only_select_clicks(rig):
    rig.square("a")
    _, pointer = pressing(rig)
    pointer.press(SQUEEZE)
    pointer.release(SQUEEZE)
    assert rig.step() == ["Press a", "Release a"]
    assert {event.button for event in rig.events} == {SQUEEZE}
    pointer.press(SQUEEZE)
    pointer.cancel(SQUEEZE)
    pointer.release()
    assert rig.step() == ["Press a", "Cancel a", "Click a", "Release a"]
    assert [event.button for event in rig.events] == [SQUEEZE, SQUEEZE, SELECT, SELECT]


def test_a_second_press_of_a_held_button_is_ignored(rig):
    rig.square("a")
    _, pointer = pressing(rig)
    pointer.press()
    assert rig.step() == []


def test_one_pointer_cannot_release_anothers_press(rig):
    square = rig.square("a")
    (hand, _), (_, other) = pressing(rig), rig.pointer()
    rig.step()
    other.release()
    assert rig.step() == []
    assert square[Pressed].pointers == {hand}


CANCELS = {
    "cancel": lambda square, hand: hand[Pointer].cancel(),
    "hide": lambda square, hand: setattr(square, "visible", False),
    "hide the parent": lambda square, hand: setattr(square.parent, "visible", False),
    "disable": lambda square, hand: square.insert(Disabled()),
    "disable the parent": lambda square, hand: square.parent.insert(Disabled()),
    "switch off": lambda square, hand: setattr(hand[Pointer], "probe", None),
    "replace the pointer": lambda square, hand: hand.insert(Pointer(ray_at(0))),
    "despawn the pointer": lambda square, hand: hand.despawn(),
}


@pytest.mark.parametrize("how", CANCELS)
def test_a_cancelled_press_neither_releases_nor_clicks_when_all_is_well_again(rig, how):
    square = rig.square("a", parent=rig.world.spawn())
    hand, pointer = pressing(rig)
    CANCELS[how](square, hand)
    rig.step()
    assert (rig.only(Cancel).entity, rig.only(Cancel).pointer) == (square, hand)
    assert Pressed not in square
    for entity in square.lineage():
        entity.visible = True
        entity.remove(Disabled)
    pointer = hand.get(Pointer) or pointer
    pointer.probe = ray_at(0)
    assert "Press a" not in rig.step()
    pointer.release()
    assert rig.step() == []


@pytest.mark.parametrize("lost", ["tracked", "focused"])
def test_a_hand_that_is_lost_cancels_and_its_held_trigger_is_no_new_press(lost):
    app, heard = rg.App(), []
    cube = app.spawn(rg.Mesh.box(0.2), Transform((0, 1.5, -1)))
    for kind in (Press, Release, Click, Cancel):
        cube.observe(lambda on: heard.append(type(on.event)), kind)
    with Driver(app) as user:
        user.hover(cube)
        user.right.trigger = 1
        for present in (True, False, True):
            setattr(user.right if lost == "tracked" else user, lost, present)
            user.step(2)
        user.right.trigger = 0
        user.step()
        assert heard == [Press, Cancel]
        user.click(cube)
    assert heard[2:] == [Press, Click, Release]


def test_despawning_what_is_pressed_frees_its_parent(rig):
    parent = rig.world.spawn(name="parent")
    square = rig.square("a", parent=parent)
    _, pointer = pressing(rig)
    square.despawn()
    pointer.release()
    assert rig.step() == ["Leave parent"]
    assert Pressed not in parent


def test_a_disabled_entity_is_hovered_and_blocks_but_takes_no_input(rig):
    rig.square("a", Disabled(), depth=1)
    rig.square("behind")
    _, pointer = rig.pointer()
    pointer.press()
    pointer.scroll(0, 1)
    pointer.release()
    assert rig.step() == ["Enter a", "Over a"]


def test_scroll_carries_its_notches(rig):
    rig.square("a")
    rig.pointer()[1].scroll(-1, 2.5)
    rig.step()
    assert (rig.only(Scroll).x, rig.only(Scroll).y) == (-1, 2.5)


def test_a_failure_in_the_second_look_at_a_near_miss_still_releases(rig):
    rig.square("a", size=0.02)
    _, pointer = pressing(rig)
    pointer.probe, pointer.accepts = turned(1), lambda entity: 1 / 0
    pointer.release()
    with pytest.raises(ZeroDivisionError):
        rig.step()
    assert rig.only(Release).entity.name == "a"


def test_two_parts_of_a_compound_click_their_common_ancestor_once(rig):
    arm = rig.world.spawn(name="arm", parent=rig.world.spawn(Compound()))
    rig.square("a", Pickable(blocks=False), depth=1, parent=arm)
    rig.square("b", parent=arm)
    rig.square("c", x=2, parent=arm)
    _, pointer = pressing(rig)
    assert release_at(rig, pointer, ray_at(2)) == ["Click arm", "Release a", "Release b"]
    assert rig.only(Click).hit.entity.name == "c"


def test_a_mesh_and_its_child_are_one_object(rig):
    rig.square("handle", x=2, depth=0, parent=rig.square("door"))
    _, pointer = pressing(rig, ray_at(2))
    assert release_at(rig, pointer, ray_at(0)) == ["Click door", "Release handle"]


@pytest.mark.parametrize("container, part", [(Transform(), ()), (Compound(), Compound())])
def test_two_objects_do_not_click_their_container(rig, container, part):
    shelf = rig.world.spawn(container, name="shelf")
    rig.square("a", part, parent=shelf)
    rig.square("b", part, x=2, parent=shelf)
    _, pointer = pressing(rig)
    assert release_at(rig, pointer, ray_at(2)) == ["Release a"]


def counts(rig, pointer, pause, hold=0.05):
    pointer.press()
    rig.step(pause)
    pressed = rig.only(Press).count
    pointer.release()
    rig.step(hold)
    return pressed, rig.only(Click).count


def test_clicks_count_up_within_half_a_second_inclusive(rig):
    rig.square("a")
    _, pointer = rig.pointer()
    pauses = [0.1, 0.1, 0.5, 0.500001, 0.3]
    assert [counts(rig, pointer, pause) for pause in pauses] == [(1, 1), (2, 2), (3, 3), (1, 1), (2, 2)]


def test_a_long_press_clicks_once_and_begins_a_new_count(rig):
    rig.square("a")
    _, pointer = rig.pointer()
    assert [counts(rig, pointer, 0.1, hold) for hold in (0.1, 0.6, 0.1)] == [(1, 1), (2, 1), (2, 2)]


def test_counts_are_kept_by_pointer_button_and_entity(rig):
    rig.square("a")
    rig.square("b", x=2)
    (_, first), (_, second) = rig.pointer(), rig.pointer()
    assert counts(rig, first, 0.01) == counts(rig, second, 0.01) == (1, 1)
    first.press(SQUEEZE)
    rig.step()
    assert rig.only(Press).count == 1
    first.probe = ray_at(2)
    assert counts(rig, first, 0.01) == (1, 1)
    first.probe = ray_at(0)
    assert counts(rig, first, 0.01) == (2, 2)


def test_a_cancelled_press_is_not_half_of_a_double_click(rig):
    rig.square("a")
    _, pointer = pressing(rig)
    pointer.cancel()
    assert counts(rig, pointer, 0.1) == (1, 1)
