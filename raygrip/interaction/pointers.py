"""The built-in pointers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from raygrip._base import checks
from raygrip.ecs import Entity, Time, World
from raygrip.feel import Feel
from raygrip.picking import Pointer, PointerButton
from raygrip.scene import Transform
from raygrip.xr import Input, Origin, Side
from raygrip.xr.following import Followers
from raygrip.xr.input import SIDES

from .access import Access
from .pointing.hand_pointer import HandPointer
from .pointing.readings import Kind
from .visuals import RayVisual


@dataclass(frozen=True)
class Pointers:
    """The resource that holds the entities of the built-in pointers.

    Compare them with an event's `pointer` to tell which hand caused the event.

    ```python
    pointers = app.world.resource(rg.interaction.Pointers)
    app.observe(lambda on: print(pointers.side_of(on.event.pointer)), rg.Click)
    ```
    """

    left: Entity
    right: Entity
    mouse: Entity
    gaze: Entity
    """The entity of the gaze pointer. It has no `Pointer` until `Access.gaze` is first switched on."""

    def hand(self, side: Side) -> Entity:
        """Return the pointer of the "left" or "right" hand."""
        checks.one_of(side, SIDES, "side")
        return self.left if side == "left" else self.right

    def side_of(self, pointer: Entity) -> Side | None:
        """Return "left" or "right" for a hand's pointer, and `None` for any other."""
        source = pointer.get(HandPointer)
        return source.side if source else None

    def taken(self, side: Side, button: Literal["trigger", "squeeze"]) -> bool:
        """Whether a panel or a grab is using this button. A trigger counts as used for its whole pull."""
        source = self.hand(side)[HandPointer]
        checks.one_of(button, ("trigger", "squeeze"), "button")
        return source.uses(PointerButton.SELECT if button == "trigger" else PointerButton.SQUEEZE)


def spawn_pointers(world: World) -> Pointers:
    def spawn(name: str) -> Entity:
        return world.spawn(Transform(), name=f"{name} pointer", parent=world.resource(Origin).entity)

    pointers = Pointers(*map(spawn, ("left", "right", "mouse", "gaze")))
    for side in SIDES:
        _connect(pointers.hand(side), "controller", side)
    _connect(pointers.mouse, "mouse")
    pointers.mouse[Pointer].click_slack_deg = 0.0
    return pointers


def drive_pointers(world: World) -> None:
    given, seconds, feel = world.resource(Input), world.resource(Time).real_delta, world.resource(Feel)
    access = world.resource(Access)
    if not given.recentered:  # after which held things must wait for the hands
        world.resource(Followers).catch_up()
    pointers = world.resource(Pointers)
    if access.gaze and HandPointer not in pointers.gaze:
        _connect(pointers.gaze, "gaze")
    for entity in (
        pointers.left,
        pointers.right,
        pointers.mouse,
        pointers.gaze,
    ):  # the hands lend to the gaze
        if source := entity.get(HandPointer):
            source.drive(entity, given, seconds, feel, access, pointers.gaze)
    if given.recentered:
        world.resource(Followers).catch_up()


def _connect(entity: Entity, kind: Kind, side: Side | None = None) -> None:
    source = HandPointer(entity, kind, side)
    entity.insert(Pointer(), source, RayVisual(entity.world, source))
