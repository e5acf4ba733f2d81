import pytest

from raygrip import picking
from raygrip.ecs import MessageReader, Update
from raygrip.picking import Draggable, Pickable, PointerEvent, Press

from .rig import brief, ray_at

KINDS = [
    getattr(picking, name)
    for group in (
        ("Over", "Out", "Enter", "Leave", "Move", "Press", "Release", "Click", "Cancel", "Scroll"),
        ("DragStart", "Drag", "DragEnd", "DragEnter", "DragOver", "DragLeave", "DragDrop"),
    )
    for name in group
]

# Where the ray is, what the pointer does, and what follows.
SCRIPT = [
    (0, [], "Enter card, Over card"),
    (0, ["press", "scroll", "release"], "Press card, Scroll card, Click card, Release card"),
    (0.1, ["press"], "Move card, Press card"),
    (0.3, [], "DragStart card, Drag card, Move card"),
    (
        2,
        [],
        "Out card, Leave card, DragEnter tray, Enter tray, Over tray, Drag card, DragOver tray, Move tray",
    ),
    (
        4,
        [],
        "Out tray, Leave tray, DragLeave tray, DragEnter bin, Enter bin, Over bin, "
        "Drag card, DragOver bin, Move bin",
    ),
    (4, ["release"], "Release card, DragDrop bin, DragEnd card, DragLeave bin"),
    (0, ["press"], "Out bin, Leave bin, Enter card, Over card, Move card, Press card"),
    (
        2,
        ["cancel"],
        "Out card, Leave card, Enter tray, Over tray, DragStart card, DragEnter tray, Drag card, "
        "DragOver tray, Move tray, Cancel card, DragEnd card, DragLeave tray",
    ),
]


def play(rig, parent=None):
    """Yields each frame's events beside the expected ones."""
    for name, x, *components in (("card", 0, Draggable()), ("tray", 2), ("bin", 4)):
        rig.square(name, *components, x=x, parent=parent)
    _, pointer = rig.pointer()
    for x, calls, expected in SCRIPT:
        pointer.probe = ray_at(x)
        for call in calls:
            pointer.scroll(0, 1) if call == "scroll" else getattr(pointer, call)()
        yield rig.step(), expected.split(", ")


def test_observers_get_all_seventeen_in_order(rig):
    seen = set()
    for events, expected in play(rig):
        assert events == expected
        seen.update(map(type, rig.events))
    assert seen == set(KINDS)
    assert len(seen) == 17


@pytest.mark.parametrize("kind", [PointerEvent, *KINDS])
def test_messages_are_the_same_events_in_the_same_order_and_frame(rig, kind):
    read = []

    def reader(messages: MessageReader[kind]):
        read[:] = messages

    rig.world.add_systems(Update, reader)
    for _ in play(rig):
        assert read == [event for event in rig.events if isinstance(event, kind)]


def test_all_but_enter_and_leave_bubble(rig):
    table, bubbled = rig.world.spawn(name="table"), set()
    table.observe(lambda on: on.original is table or bubbled.add(type(on.event)), PointerEvent)
    list(play(rig, table))
    assert bubbled == set(KINDS) - {picking.Enter, picking.Leave}


def test_an_observer_can_stop_the_bubbling(rig):
    table, heard = rig.world.spawn(), []
    rig.square("card", parent=table).observe(lambda on: on.stop(), Press)
    table.observe(lambda on: heard.append(brief(on.event)), PointerEvent)
    _, pointer = rig.pointer()
    pointer.press()
    rig.step()
    assert "Over card" in heard
    assert "Press card" not in heard


def test_the_frames_events_are_settled_before_any_observer_runs(rig):
    front, back = rig.square("front", Pickable(blocks=False), depth=1), rig.square("back")
    front.observe(lambda on: setattr(back, "visible", False), Press)
    _, pointer = rig.pointer()
    rig.step()
    pointer.press()
    assert rig.step() == ["Press front", "Press back"]
    assert rig.step() == ["Out back", "Leave back", "Cancel back"]


def test_an_observer_that_raises_costs_no_other_event(rig):
    rig.square("card").observe(lambda on: 1 / 0, Press)
    _, pointer = rig.pointer()
    pointer.press()
    pointer.release()
    with pytest.raises(ZeroDivisionError):
        rig.step()
    assert [brief(event) for event in rig.events[-3:]] == ["Press card", "Click card", "Release card"]
