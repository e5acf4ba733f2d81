from dataclasses import dataclass

import pytest

from raygrip.ecs import MessageReader, Update
from raygrip.picking import (
    PointerButton,
    SelectionEvent,
    SelectionOver,
    SelectionRelease,
    Sensor,
)

from .rig import names, ray_at
from .test_presses import CANCELS


@dataclass
class Rarity:
    value: int


def rarest(rig, count, **options):
    return rig.queries.select(
        lambda hit: Rarity in hit.entity, key=lambda hit: -hit.entity[Rarity].value, count=count, **options
    )


def own(events):
    return [event.removeprefix("Selection") for event in events if event.startswith("Selection")]


@pytest.fixture
def loot(rig):
    """A plain square at 1 m, then five with a rarity."""
    squares = rig.row(6)
    for square, value in zip(squares[1:], (1, 9, 5, 7, 5), strict=True):
        square.insert(Rarity(value))
    return squares


def test_the_rarest_three_are_selected_without_disturbing_hover(rig, loot):
    (hand, _), selection = rig.pointer(), rarest(rig, 3)
    assert rig.step() == ["Enter 1", "Over 1", "SelectionOver 3", "SelectionOver 5", "SelectionOver 4"]
    assert names(selection[hand]) == ["3", "5", "4"], "best first, and a tie goes to the nearer"
    assert (rig.events[-1].pointer, rig.events[-1].selection) == (hand, selection)
    assert rig.shapes.tests == 6
    assert rig.step() == []


def test_what_is_outranked_goes_out_before_the_newcomer_comes_in(rig, loot):
    rig.pointer()
    rarest(rig, 2)
    rig.step()
    loot[1][Rarity].value = 8
    assert rig.step() == ["SelectionOut 5", "SelectionOver 2"]
    loot[1][Rarity].value = 99
    assert rig.step() == []


def test_without_a_key_the_search_ends_at_the_count(rig, loot):
    hand, _ = rig.pointer()
    selection = rig.queries.select(lambda hit: Rarity in hit.entity, count=2)
    rig.step()
    assert (names(selection[hand]), rig.shapes.tests) == (["2", "3"], 3)


def test_a_selection_takes_the_bounds_of_a_query(rig, loot):
    hand, _ = rig.pointer()
    near, few = rarest(rig, None, max_distance=4), rarest(rig, None, max_hits=2)
    rig.step()
    assert (names(near[hand]), names(few[hand])) == (["3", "4", "2"], ["2"])
    assert (near.cost.hits, few.cost.hits) == (4, 2)


def test_each_pointer_has_its_own_members(rig, loot):
    rig.square("aside", Rarity(0), x=2)
    (left, _), (right, _), selection = rig.pointer(), rig.pointer(ray_at(2)), rarest(rig, 1)
    rig.step()
    assert (names(selection[left]), names(selection[right])) == (["3"], ["aside"])


def test_a_press_is_released_wherever_the_pointer_went(rig, loot):
    _, pointer = rig.pointer()
    rarest(rig, 2)
    pointer.press(PointerButton.SQUEEZE)
    assert own(rig.step()) == ["Over 3", "Over 5", "Press 3", "Press 5"]
    pointer.probe = ray_at(9)
    assert own(rig.step()) == ["Out 3", "Out 5"]
    pointer.release(PointerButton.SQUEEZE)
    assert own(rig.step()) == ["Release 3", "Release 5"]
    assert (rig.events[-1].button, rig.events[-1].cancelled) == (PointerButton.SQUEEZE, False)


@pytest.mark.parametrize("how", [*CANCELS, "pause", "remove"])
def test_a_press_that_is_cut_short_is_released_as_cancelled(rig, how):
    square = rig.square("gem", Rarity(1), parent=rig.world.spawn())
    (hand, pointer), selection = rig.pointer(), rarest(rig, 1)
    pointer.press()
    rig.step()
    if how in CANCELS:
        CANCELS[how](square, hand)
    else:
        selection.remove() if how == "remove" else setattr(selection, "enabled", False)
    rig.step()
    assert rig.only(SelectionRelease).cancelled
    pointer.release()
    assert own(rig.step()) == []


def test_removing_a_selection_lets_its_members_out(rig, loot):
    (hand, _), selection = rig.pointer(), rarest(rig, 1)
    rig.world.observe(lambda on: selection.remove(), SelectionOver)
    rig.step()
    assert rig.step() == ["SelectionOut 3"]
    assert selection[hand] == ()


def test_a_selection_runs_on_a_sensor(rig, loot):
    sensor = rig.world.spawn(Sensor(ray_at(0)))
    rarest(rig, 1, pointers=[sensor])
    assert rig.step() == ["SelectionOver 3"]
    assert rig.only(SelectionOver).pointer is sensor
    sensor.despawn()
    assert rig.step() == ["SelectionOut 3"]


@pytest.mark.parametrize("kind", [SelectionEvent, SelectionOver])
def test_its_events_bubble_and_are_messages_too(rig, kind):
    chest, heard, read = rig.world.spawn(), [], []

    def reader(messages: MessageReader[kind]):
        read.extend(messages)

    rig.square("gem", Rarity(1), parent=chest)
    chest.observe(lambda on: heard.append(on.event), kind)
    rig.world.add_systems(Update, reader)
    rig.pointer()
    rarest(rig, 1)
    rig.step()
    assert heard == read == [rig.only(SelectionOver)]


def test_keys_that_cannot_be_compared_name_the_selection(rig, loot):
    rig.pointer()
    rig.queries.select(key=lambda hit: hit.entity)
    with pytest.raises(TypeError) as raised:
        rig.step()
    assert "test_selections.py" in " ".join(raised.value.__notes__)


@pytest.mark.parametrize(
    "options, message",
    [({"count": 0}, "count"), ({"key": "rarity"}, "key"), ({"filter": lambda: 1}, "filter")],
)
def test_a_bad_selection_is_refused_when_it_is_made(rig, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rig.queries.select(**options)


def test_losing_the_entity_and_the_pointer_at_once_is_one_release(rig):
    square, (_, pointer) = rig.square("gem", Rarity(1)), rig.pointer()
    rarest(rig, 1)
    pointer.press()
    rig.step()
    square.visible, pointer.probe = False, None
    assert own(rig.step()) == ["Out gem", "Release gem"]
