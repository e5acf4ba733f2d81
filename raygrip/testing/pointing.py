"""The Driver's actions on panels and other things that are pressed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from raygrip._base import checks
from raygrip.ecs import Entity, On
from raygrip.interaction import Gizmo, Pointers
from raygrip.interaction.pointing.hand_pointer import HandPointer
from raygrip.interaction.pointing.readings import STICK_SCROLL
from raygrip.interaction.pointing.sweeping import NOTCH_DEG
from raygrip.picking import Click, DragStart, Hovered, OverMap, Pointer, PointerEvent, Pressed, Ray
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3, VecLike
from raygrip.scene.space import space_of
from raygrip.scene.vectors import as_vec3
from raygrip.ui import Table
from raygrip.ui.context_menu import ContextPanel, menu_owner_of
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.input.focus import Focus
from raygrip.ui.widgets.row_slots import RowAddress, address_of
from raygrip.ui.widgets.scroller import NOTCH
from raygrip.xr import Keyboard, Keystroke, Side
from raygrip.xr.keyboard import KEYS

from .aiming import check_available, line_of_sight, missed
from .body import VirtualHand, VirtualHead
from .naming import describe
from .seeking import Seeking
from .targets import DriverError, Target, UnreachableError, center_of, find, matches, points_for

SETTLE_SECONDS = 0.35
"""How long a smoothed ray may take to arrive on its target."""
PULL_SECONDS = 0.1
CLICK_SECONDS = 0.15
"""How long a person keeps the trigger down."""
POKE_FROM, POKE_SPEED = 0.05, 0.3
VANTAGES = Vec3(0.15, -0.25, 0), Vec3(0.18, 0, 0), Vec3()
"""Where a right hand with no line of sight goes, from the head: the shoulder, the ear, and last the eyes."""


class Pointing(Seeking):
    __slots__ = ()

    def hover(
        self, target: Target, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        """Point a hand at the target. If the hand has no line of sight, it moves nearer to the eyes."""
        entity = self._ready(target, side, enabled=False, nth=nth, timeout=timeout)
        self._aim_at(entity, side, points_for(entity, target))

    def click(
        self, target: Target | VecLike, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        """Point at a target or a world point, then pull the trigger and release it.

        If the user or the target is moving, the trigger stays down for as long as a person's does, while the
        hand follows the target. It fails if that makes the press slip off or scroll a list.
        """
        if not isinstance(target, Target):
            self._aim_at_point(target, side)
            self._pull(self._hand(side), True)
            self._pull(self._hand(side), False)
            return
        entity, hand = self._ready(target, side, nth=nth, timeout=timeout), self._hand(side)
        before, spot = self._places_of(entity), self._aim_at(entity, side, points_for(entity, target))
        moving = self._places_of(entity) != before  # at rest the time makes no difference, so it is not spent
        with _noting(self._pointer(side), Click, DragStart) as events:
            self._pull(hand, True)
            moving &= Pressed in entity
            for _ in range(self._frames_in(CLICK_SECONDS) if moving else 0):
                if entity.alive:
                    hand.point_at(spot())
                self.step()
            self._pull(hand, False)
        landed = any(entity in event.entity.lineage() for event in events)
        if moving and not landed and entity.visible and not is_disabled(entity):
            raise DriverError(
                f"{describe(entity)} passes the user too fast: the press slipped off, or dragged."
            )
        self._await_sorting(entity)

    def open_menu(
        self, target: Target, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        """Point at the target, and hold the trigger or the pinch until its `ContextMenu` opens."""
        entity, hand = self._ready(target, side, nth=nth, timeout=timeout), self._hand(side)
        name, menus = describe(entity), self.app.world.query(ContextPanel)
        if not any(map(menu_owner_of, (entity, *entity.descendants()))):
            raise DriverError(f"{name} has no ContextMenu. Give it, or an ancestor, ui.ContextMenu(...).")
        self._aim_at(entity, side, points_for(entity, target))
        self.wait(SETTLE_SECONDS)
        self._pull(hand, True)
        self.wait(self.app.feel.long_press + 2 / self._device.rate_hz)
        self._pull(hand, False)
        if not len(menus):
            raise DriverError(
                f"The menu of {name} did not open. It has no items, or the press did not stay still."
            )

    def scroll(
        self,
        target: Target,
        notches: float,
        side: Side = "right",
        *,
        sideways: bool = False,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        """Point at the target and scroll it. Positive is down the page, or right; a notch is 60 pixels.

        A controller uses its stick. A bare hand pinches and sweeps.
        """
        entity, hand = self._ready(target, side, nth=nth, timeout=timeout), self._hand(side)
        seconds = abs(checks.number(notches, "notches")) / STICK_SCROLL
        if hand.bare:
            start = self._aim_at(entity, side)()
            self._sweep(
                hand,
                start,
                self._scrolled_to(entity, start, *((notches, 0) if sideways else (0, notches))),
                0.4,
            )
            return
        self._aim_at(entity, side)
        frames, dead_zone = self._frames_in(seconds), self.app.feel.stick_dead_zone
        push = dead_zone + (1 - dead_zone) * min(1.0, seconds * self._device.rate_hz / frames)
        push = math.copysign(push, notches)
        hand.stick = (push, 0) if sideways else (0, -push)
        stood = self.app.origin.entity[Transform].position
        self.step(frames)
        travels = (
            self._pointer(side)[HandPointer].suspended or self.app.origin.entity[Transform].position != stood
        )
        hand.stick = 0, 0
        self.step()
        if travels and WidgetNode not in entity:
            raise DriverError(f"{describe(entity)} is on no panel, so the stick moves the user instead.")

    def poke(
        self, target: Target, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        """Press the target with a fingertip or the controller's tip, and take the hand back."""
        entity, hand = self._ready(target, side, nth=nth, timeout=timeout), self._hand(side)
        _, hit = line_of_sight(self.app, entity, [self.head.position], points_for(entity, target))
        back = hand.position, hand.rotation, hand.pointing
        spot, normal = self._to_tracking(hit.point), self._tracking().inverse().direction(hit.normal)
        hand.rotation, hand.pointing = Quat.looking(-normal), True
        stride, pointer = min(POKE_SPEED / self._device.rate_hz, 0.004), self._pointer(side)

        address = address_of(entity)

        def reach(height: float) -> bool:
            nonlocal entity
            hand.tip = spot + normal * height
            self.step()
            entity = _heir_of(entity, address)
            return Pressed in entity and pointer in entity[Pressed].selecting

        height = POKE_FROM
        while not (pressed := reach(height)) and height > -POKE_FROM and entity.visible:
            height -= stride
        while height < POKE_FROM:
            height += stride
            reach(height)
        hand.position, hand.rotation, hand.pointing = back
        self.step()
        if not pressed and entity.visible:
            raise DriverError(f"{describe(entity)} cannot be poked. It must be on a panel, or be Pokeable.")
        self._await_sorting(entity)

    def type(self, text: str) -> None:
        """Type on the physical keyboard, into whatever has the focus."""
        if not isinstance(text, str):
            raise TypeError(f"What is typed must be a string, not {text!r}.")
        self._check_live()
        text = text.replace("\r\n", "\n")
        if not self.app.world.resource(Focus).typed_into.shown and not text.startswith("\t"):
            raise DriverError(f"Nothing takes keys, so {text!r} would go nowhere. Click a text input first.")
        keys = {"\n": Keystroke("enter"), "\t": Keystroke("tab")}
        self._device.typed += [keys.get(character) or Keystroke(text=character) for character in text]
        self.step()

    def press_key(self, key: str, *, shift: bool = False, control: bool = False) -> None:
        """Press a key that edits, such as "enter", "tab", "left", "backspace", "select_all" or "paste"."""
        checks.one_of(key, KEYS, "key")
        self._check_live()
        text = self.app.world.resource(Keyboard).clipboard if key == "paste" else ""
        self._device.typed.append(Keystroke(key, text, shift, control))
        self.step()
        if focused := self.app.world.resource(Focus).typed_into.control:
            self._await_sorting(focused.entity)

    def _await_sorting(self, used: Entity) -> None:
        for entity in list(used.lineage()):
            table = entity[WidgetNode].widget if WidgetNode in entity else None
            while isinstance(table, Table) and entity.visible and table.sorting is True and not table.pressed:
                self.step()

    def _ready(
        self, target: Target, side: Side, enabled: bool = True, nth: int | None = None, timeout: float = 0.0
    ) -> Entity:
        """The target's entity, once both it and the hand are fit for an action."""
        self._hand(side)
        self.step()  # what the test has set so far happens first
        if timeout:
            self._check_fit(side, free=enabled)
        self._await(target, nth, timeout, side, partial(self._check_in_sight, target, side, enabled))
        entity = self._find(target, nth)
        check_available(entity, enabled=enabled)
        self._check_fit(side, free=enabled)
        return entity

    def _check_in_sight(self, target: Target, side: Side, enabled: bool, entity: Entity) -> None:
        check_available(entity, enabled=enabled)
        if Gizmo not in entity:  # whose handles are aimed at instead
            line_of_sight(self.app, entity, self._vantages(side), points_for(entity, target))

    @contextmanager
    def _holding(self, entity: Entity, point: Vec3, side: Side) -> Iterator[Callable[[Vec3], None]]:
        hand, over = self._hand(side), self.app.world.resource(OverMap)

        def move_to(point: Vec3) -> None:
            hand.point_at(point)
            self.step()

        try:
            self._check_fit(side, free=True)
            spot = self._aim_at(entity, side, [point])
        except DriverError as error:
            raise UnreachableError from error
        for _ in range(self._frames_in(SETTLE_SECONDS)):
            move_to(spot())
        if [hit.entity for hit in over[self._pointer(side)][:1]] != [entity]:  # it must press no row
            raise UnreachableError
        self._pull(hand, True)
        try:
            yield move_to
        except UnreachableError:
            self._pull(hand, False)
            raise
        self._pull(hand, False)

    def _vantages(self, side: Side) -> list[Vec3]:
        mirror = 1 if side == "right" else -1, 1, 1
        others = (self.head.position + self.head.rotation * (offset * mirror) for offset in VANTAGES)
        return [self._hand(side).position, *others]

    def _check_fit(self, side: Side, *, free: bool) -> None:
        hand = self._hand(side)
        if not (hand.tracked and self.focused):
            raise DriverError(f"The {side} hand cannot act: it is not tracked, or the app has no focus.")
        if free and (hand.trigger or hand.squeeze):
            raise DriverError(f"The {side} hand is busy. Set its trigger and squeeze to 0, or use the other.")

    def _aim_at(self, entity: Entity, side: Side, points: list[Vec3] | None = None) -> Callable[[], Vec3]:
        """Returns what gives the point on the entity, wherever that has gone since."""
        hand, pointer = self._hand(side), self._pointer(side)
        hand.position, hit = line_of_sight(self.app, entity, self._vantages(side), points)
        name, frame = describe(entity), hit.entity.get(GlobalTransform)
        point, local = hit.point, frame and frame.to_local(hit.point)

        def spot() -> Vec3:
            return frame.to_world(local) if frame and local and GlobalTransform in hit.entity else point

        hand.point_at(point)
        address, waits = address_of(entity), self._frames_in(SETTLE_SECONDS)
        for waited in range(waits):
            if waited and spot() != point:
                hand.point_at(spot())
            self.step()
            aimed_at, entity = entity, _heir_of(entity, address)
            if not entity.alive:
                raise DriverError(f"{name} was despawned as the {side} hand pointed at it.")
            # A row that is made again in every frame is never seen to be hovered, but its place is.
            hovered = (
                address.slot.entity if address and entity is not aimed_at and waited == waits - 1 else entity
            )
            if Hovered in hovered and pointer in hovered[Hovered].pointers:
                return spot
        over = self.app.world.resource(OverMap)[pointer]
        if over and not isinstance(pointer[Pointer].probe, Ray):
            near = describe(over[-1].entity)
            raise DriverError(f"The {side} hand is so near to {near} that it has no ray. Move it away first.")
        raise missed(self.app, entity, over[-1] if over else None)

    def _aim_at_point(self, place: VecLike, side: Side) -> Vec3:
        """From just below the eyes, so that the ray meets what they see there."""
        hand, point = self._hand(side), as_vec3(place, "A target that is no text, entity, widget or class")
        self._check_fit(side, free=True)
        hand.position = self.head.position + Vec3(0, -0.05, 0)
        hand.point_at(point)
        self.wait(SETTLE_SECONDS)
        return point

    def _sweep(
        self, hand: VirtualHand, start: Vec3, end: Vec3, seconds: float, aimer: VirtualHead | None = None
    ) -> None:
        """Press, take the ray from one world point to another, come to rest, and let go."""
        start, end, frames = self._to_tracking(start), self._to_tracking(end), self._frames_in(seconds)
        self._pull(hand, True)
        for frame in range(1, frames + 1):
            (aimer or hand).point_at(self._to_world(start.lerp(end, frame / frames)))
            self.step()
        self.wait(SETTLE_SECONDS)
        self._pull(hand, False)

    def _scrolled_to(self, entity: Entity, start: Vec3, across: float, down: float) -> Vec3:
        if (node := entity.get(WidgetNode)) and (shape := node.mounted().shape()):
            x, y = shape.to_pixels(start)
            return shape.to_world(x - across * NOTCH, y - down * NOTCH)
        line = self._to_tracking(start) - self.head.position
        turned = Vec3.from_angles(
            azimuth_deg=line.azimuth_deg - across * NOTCH_DEG,
            elevation_deg=line.elevation_deg + down * NOTCH_DEG,
        )
        return self._to_world(self.head.position + turned * line.length)

    def _places_of(self, entity: Entity) -> object:
        return self._tracking(), entity.alive and space_of(entity).position

    def _pull(self, hand: VirtualHand, pulled: bool) -> None:
        frames = self._frames_in(PULL_SECONDS) if self._device.dip_deg else 1
        for frame in range(1, frames + 1):
            hand.trigger = frame / frames if pulled else 1 - frame / frames
            self.step()

    def _pointer(self, side: Side) -> Entity:
        return self.app.world.resource(Pointers).hand(side)

    def _point_of(self, place: Target | VecLike) -> Vec3:
        if isinstance(place, Target):
            world, scope = self.app.world, self._scope()  # a drag may well lead out of its scope
            return center_of(
                find(world, place, None, scope if scope and matches(world, place, scope) else None)
            )
        return as_vec3(place, "`to`, unless it is a target,")


def _heir_of(entity: Entity, address: RowAddress | None) -> Entity:
    """The entity, or if its list has made its row again, the one that has taken its place."""
    heir = None if entity.alive or address is None else address.widget()
    return entity if heir is None else heir.entity


@contextmanager
def _noting(pointer: Entity, *kinds: type[PointerEvent]) -> Iterator[list[PointerEvent]]:
    """The pointer's events. An observer on the target itself would change how that is picked."""
    events: list[PointerEvent] = []

    def note(on: On[PointerEvent]) -> None:
        if on.event.pointer is pointer and isinstance(on.event, kinds):
            events.append(on.event)

    observer = pointer.world.observe(note)
    try:
        yield events
    finally:
        observer.remove()
