"""Whatever the input, and whatever observers do, what begins also ends, exactly once."""

import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st

from raygrip import picking as p
from raygrip.picking import Pickable, Pointer, PointerButton, Sphere, Traversal

from .rig import Rig, ray_at

THINGS, HANDS = 6, 2
PROBES = [*(ray_at(x) for x in (0, 0.01, 0.3, 0.49, 0.52, 2, 2.3, 4, 9)), Sphere((0, 0, -2), 0.1), None]
OPENERS = {
    p.Over: "hover",
    p.Enter: "inside",
    p.Press: "press",
    p.DragStart: "drag",
    p.DragEnter: "target",
    p.SelectionOver: "selected",
    p.SelectionPress: "selection press",
}
CLOSERS = {
    p.Out: "hover",
    p.Leave: "inside",
    p.Release: "press",
    p.Cancel: "press",
    p.DragEnd: "drag",
    p.DragLeave: "target",
    p.SelectionOut: "selected",
    p.SelectionRelease: "selection press",
}
DURING = {
    p.Over: "inside",
    p.Move: "hover",
    p.Scroll: "hover",
    p.Press: "hover",
    p.DragStart: "press",
    p.Drag: "drag",
    p.DragOver: "target",
    p.DragDrop: "target",
    p.SelectionPress: "selected",
}

hands, things = st.integers(0, HANDS - 1), st.integers(0, THINGS - 1)
buttons = st.sampled_from([PointerButton.SELECT, PointerButton.SELECT, PointerButton.SQUEEZE])
aims = st.tuples(st.just("aim"), hands, st.sampled_from(PROBES))
presses = st.tuples(st.sampled_from(["press", "press", "release", "release", "cancel"]), hands, buttons)
upsets = st.one_of(
    st.tuples(st.sampled_from(["hide", "disable", "ghost", "despawn"]), things),
    st.tuples(st.sampled_from(["scroll", "replace", "lose"]), hands),
    st.tuples(st.sampled_from(["break_query", "pause_selection"])),
    st.tuples(st.just("reparent"), things, things),
)
traps = st.tuples(
    st.just("trap"),
    st.sampled_from([*OPENERS, *CLOSERS, p.Click, p.Drag]),
    st.one_of(upsets, presses, st.just(("fail",))),
)
frames = st.tuples(
    st.lists(aims, max_size=2), st.lists(presses, max_size=2), st.lists(st.one_of(upsets, traps), max_size=1)
)


class Planned(Exception):
    pass


class Player:
    def __init__(self):
        rig = self.rig = Rig()
        whole = rig.world.spawn(p.Compound(), name="whole")
        self.things = [
            whole,
            rig.square("glass", Pickable(blocks=False), p.Draggable(), depth=1),
            rig.square("left", parent=whole),
            rig.square("right", x=2, parent=whole),
            rig.square("card", p.Draggable(immediate=True), x=4),
            rig.square("wall", depth=5, size=12),
        ]
        self.hands = [rig.pointer(ray_at(2 * hand))[0] for hand in range(HANDS)]
        self.selection = rig.queries.select(key=lambda hit: -hit.distance, count=2)
        self.query_breaks = False
        rig.queries.add(lambda *_: self.fail() if self.query_breaks else Traversal.HALT)

    def do(self, name, *arguments):
        if name in ("press", "release", "cancel"):
            getattr(self.hands[arguments[0]][Pointer], name)(arguments[1])
        elif name not in ("hide", "disable", "ghost", "despawn", "reparent"):
            getattr(self, name)(*arguments)
        elif all(self.things[index].alive for index in arguments):
            getattr(self, name)(*(self.things[index] for index in arguments))

    def aim(self, hand, probe):
        self.hands[hand][Pointer].probe = probe

    def scroll(self, hand):
        self.hands[hand][Pointer].scroll(0, 1)

    def replace(self, hand):
        self.hands[hand].insert(Pointer(ray_at(0)))

    def lose(self, hand):
        self.hands[hand].despawn()
        self.hands[hand] = self.rig.pointer()[0]

    def hide(self, thing):
        thing.visible = not thing.visible

    def disable(self, thing):
        thing.remove(p.Disabled) if p.Disabled in thing else thing.insert(p.Disabled())

    def ghost(self, thing):
        thing.insert(Pickable(blocks=False, hoverable=False))

    def despawn(self, thing):
        thing.despawn()

    def reparent(self, thing, parent):
        thing.parent = None if thing in parent.lineage() else parent

    def break_query(self):
        self.query_breaks = not self.query_breaks

    def pause_selection(self):
        self.selection.enabled = not self.selection.enabled

    def trap(self, kind, action):
        def spring(on):
            on.observer.remove()
            self.do(*action)

        self.rig.world.observe(spring, kind)

    def fail(self):
        raise Planned


class Referee:
    def __init__(self, rig):
        self.rig = rig
        self.open = set()
        self.dragged = set()  # the pointers and buttons whose present press has dragged
        self.endings = {}

    def step(self):
        world = self.rig.world
        unfit = {e for e in world.entities if not e.visible or any(p.Disabled in a for a in e.lineage())}
        with contextlib.suppress(Planned):
            self.rig.step()
        events = self.rig.events
        for index, event in enumerate(events):
            self.judge(event, events[index + 1 :])
            if isinstance(event, p.Press | p.Release | p.Click | p.Drag | p.DragDrop | p.SelectionPress):
                assert event.entity not in unfit, event
        self.open = {key for key in self.open if key[1].alive}
        assert not self.held("press", "drag", "selection press") & unfit
        hover = world.resource(p.HoverMap)
        hovered = {(entity, hand) for hand in hover for entity in hover[hand] if entity.alive}
        assert {key[1:3] for key in self.open if key[0] == "hover"} == hovered
        marked = {(e, hand) for e in world.entities if p.Hovered in e for hand in e[p.Hovered].pointers}
        assert {key[1:3] for key in self.open if key[0] == "inside"} == marked
        for _, entity, hand, *_ in (key for key in self.open if key[0] == "press"):
            assert hand in entity[p.Pressed].pointers

    def held(self, *states):
        return {key[1] for key in self.open if key[0] in states}

    def judge(self, event, later):
        def key(state):
            button = getattr(event, "button", None) if state not in ("hover", "inside", "selected") else None
            return state, event.entity, event.pointer, button, event.dragged if state == "target" else None

        kind, press = type(event), (event.pointer, getattr(event, "button", None))
        if kind in DURING:
            assert key(DURING[kind]) in self.open, f"{event} came too early or too late"
        if kind in OPENERS:
            assert key(OPENERS[kind]) not in self.open, f"{event} began twice"
            self.open.add(key(OPENERS[kind]))
        if kind in CLOSERS:
            assert key(CLOSERS[kind]) in self.open, f"{event} ended what had not begun"
            self.open.remove(key(CLOSERS[kind]))

        if kind is p.Press:
            self.dragged.discard(press)
        elif kind is p.DragStart:
            self.dragged.add(press)
        elif kind in (p.Release, p.Cancel):
            self.endings[key("press")] = kind
        elif kind is p.DragEnd:
            assert key("press") not in self.open
            assert event.cancelled == (self.endings[key("press")] is p.Cancel)
        elif kind is p.DragDrop:
            assert event.dragged is not event.entity
            assert not event.dragged.alive or self.endings["press", event.dragged, *press, None] is p.Release
        elif kind is p.Click:
            assert event.button is PointerButton.SELECT
            assert press not in self.dragged
            if all(key[1].alive for key in self.open):  # or the Release may have had nowhere to go
                assert type(later[0]) is p.Release
                assert ("press", later[0].entity, *press, None) in self.open


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(frames, min_size=6, max_size=16))
def test_everything_that_begins_ends_exactly_once(script):
    player = Player()
    referee = Referee(player.rig)
    for frame in script:
        for action in (action for actions in frame for action in actions):
            player.do(*action)
        referee.step()
    for _ in range(len(script) + 1):  # traps that are left can bring a pointer back
        for hand in range(HANDS):
            player.aim(hand, None)
        referee.step()
    assert referee.open == set()
    assert not any(p.Hovered in entity or p.Pressed in entity for entity in player.rig.world.entities)
