"""Turns the hands, the mouse and the gaze into pointers."""

from __future__ import annotations

from raygrip.ecs import Entity, On
from raygrip.feel import Feel
from raygrip.picking import AimHelp, DragStart, HoverMap, Pointer, PointerButton, Ray, Scroll, Sphere
from raygrip.picking.pointer import DesktopPointer
from raygrip.scene import Quat, Transform
from raygrip.scene.user_space import UserSpace
from raygrip.scene.visible_to import is_desktop_only
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.input.focus import Focus
from raygrip.xr import ButtonState, Input, Origin, Pose, Side

from ..access import Access
from ..grab import Guided, Use
from ..hold import Grip
from .gaze import Gaze, is_on_something
from .hand_gestures import BareHand, bare_joints
from .poke import Finger
from .reacher import Reacher
from .readings import Kind, Reading, read_controller, read_mouse
from .sweeping import Sweep

SELECT, SQUEEZE = PointerButton.SELECT, PointerButton.SQUEEZE
TRIGGER_REST = 0.05
"""A finger that only lies on the trigger can give this much."""
_GRIP_TO_LEVEL = Quat.from_euler(pitch_deg=-60)


class HandPointer:
    """The component of a built-in pointer, which is a ray, a reach or a tip, and does one thing at a time.

    Its entity is a child of the origin, and held things follow it.
    """

    def __init__(self, entity: Entity, kind: Kind, side: Side | None = None) -> None:
        world = entity.world
        self.kind = kind
        self.side = side
        self.taken: set[PointerButton] = set()
        self.suspended = False
        """The hand is aiming a teleport."""
        self.steering = False
        """The hand holds a clutch."""
        self.lends = False
        """Its pinch or trigger is the gaze's, until it is let go."""
        self.reacher = Reacher(world)
        self.sweep: Sweep | None = None
        self.reading = Reading()
        """That of this frame."""
        self.finger = Finger(entity, side) if side else None
        self.gaze = Gaze() if kind == "gaze" else None
        self._world = world
        self._bare = BareHand(side) if side else None
        self._down: set[PointerButton] = set()
        self._aim_help = AimHelp()
        self._user = world.resource(UserSpace)
        self._untracked_for = 0.0
        self._pulling = self._just_selected = False
        self._pull_is_ours: bool | None = None  # None until picking has seen where the pull began

    @property
    def busy(self) -> bool:
        return bool(self._down) or (self.finger is not None and self.finger.pressing)

    def uses(self, button: PointerButton) -> bool:
        """For the trigger that is the whole pull, so that code which reads its value sees none of a click."""
        return button in self.taken or (button is SELECT and bool(self._pull_is_ours))

    def after_picking(self, entity: Entity) -> None:
        """Act on what the trigger turned out to be pointed at."""
        if self._just_selected:
            focus, under = self._world.resource(Focus), self._world.resource(HoverMap).get(entity, ())
            if not under and DesktopPointer not in entity:
                focus.move_to(None)  # as any other press does, but empty space has no event
            # A button of the desktop's may have closed its own panel.
            if self.kind == "mouse" and not any(is_desktop_only(each) or not each.alive for each in under):
                focus.leave_desktop()
        self._just_selected = False
        if not self._pulling:
            self._pull_is_ours = None
        elif self._pull_is_ours is None:
            hovered = self._world.resource(HoverMap).get(entity, ())
            self._pull_is_ours = Grip in entity or any(WidgetNode in target for target in hovered)
        elif SELECT in self.taken:
            self._pull_is_ours = True

    def drive(
        self, entity: Entity, given: Input, seconds: float, feel: Feel, access: Access, gaze: Entity
    ) -> None:
        pointer, grip = entity[Pointer], entity.get(Grip)
        if given.recentered:
            self._aim_help.reset()  # or the smoothed ray would sweep after the jump
            if not given.head.valid:  # which alone tells how far the jump went
                pointer.cancel(SELECT)
        reading = self.reading = self._read(entity, given, seconds, feel)
        attended = given.focused or (self.side is None and DesktopPointer in entity)
        off = not attended or self.suspended or self._is_unused(access)
        if off or self.steering:
            self._switch_off(pointer, keep_gestures=not off)
        elif grip:
            self._hold(entity, grip, reading, seconds, feel)
            grip.alone = self.side is None or access.one_handed
            grip.jumped = given.recentered
            grip.steady &= not grip.jumped
            grip.by_arm = self.kind == "bare"
            # An arm that works a handle or spreads a thing stretches too, and means no push by it.
            if not (grip.by_arm and (len(grip.hold.grips) > 1 or Guided in grip.hold.entity)):
                grip.pushed += reading.push
            grip.grown += reading.grow if grip.alone else 0.0
        else:
            if given.recentered and self.finger is not None:
                self.finger.withdraw(pointer)
            self._point(entity, reading, seconds, feel)
            notches = self._swept(entity, given, feel) if self.sweep else reading.scroll
            if any(notches) and pointer.probe is not None:
                pointer.scroll(*notches)

        self._pulling = reading.select.value > TRIGGER_REST
        touching = self.finger is not None and self.finger.touching
        if self.lends or (access.gaze and self.side and reading.select.pressed):
            self._lend(entity, gaze, free=not (off or grip or touching or self.steering))
        self._pass_on(pointer, SELECT, reading.select, may_press=not (grip or touching or self.lends))
        if self._just_selected and self.kind in ("bare", "gaze") and isinstance(pointer.probe, Ray):
            self.sweep = Sweep(entity[Transform].rotation.forward)
        if grip and access.grab_toggles and self.gaze is None:
            if reading.squeeze.pressed and SQUEEZE in self._down:
                self._let_up(pointer, SQUEEZE, cancelled=False)
        else:
            # With both pulled in one frame the grab wins, and it cancels the press.
            self._pass_on(pointer, SQUEEZE, reading.squeeze, may_press=not touching)
        if grip and reading.select.pressed and grip.hold.entity.alive and pointer.probe is not None:
            self.taken.add(SELECT)
            self._world.trigger(Use(entity), grip.hold.entity)

    def _lend(self, entity: Entity, gaze: Entity, free: bool) -> None:
        eyes, select = gaze[HandPointer].gaze if HandPointer in gaze else None, self.reading.select
        if select.pressed:
            self.lends = free and is_on_something(gaze) and not is_on_something(entity)
        if self.lends and eyes is not None and eyes.lender is None:
            eyes.lender = self.reading
            self.taken.add(SELECT)
        self.lends &= select.held

    def _swept(self, entity: Entity, given: Input, feel: Feel) -> tuple[float, float]:
        if self.sweep is None or SELECT not in self._down or given.recentered:
            self.sweep = None
            return 0.0, 0.0
        notches = self.sweep.notches(entity[Transform].rotation.forward, feel)
        hovered = self._world.resource(HoverMap).get(entity, ()) if any(notches) else ()
        if any(above.is_observed(Scroll) for part in hovered if part.alive for above in part.lineage()):
            entity[Pointer].cancel(SELECT)  # what it scrolls is not clicked too
        return notches

    def _is_unused(self, access: Access) -> bool:
        if self.gaze is not None:
            return not access.gaze
        return access.one_handed and self.side not in (None, access.main_hand)

    def _read(self, entity: Entity, given: Input, seconds: float, feel: Feel) -> Reading:
        if self.gaze is not None:
            return self.gaze.read(entity, given, seconds, feel)
        if self.side is None or self._bare is None:
            entity[Pointer].drag_threshold_deg = feel.mouse_drag_px * given.mouse.pixel_deg
            if given.mouse.desktop_only and DesktopPointer not in entity:
                entity.insert(DesktopPointer(self._world.resource(Origin).head))
            elif not given.mouse.desktop_only and DesktopPointer in entity:
                entity.remove(DesktopPointer)
            return read_mouse(given.mouse)
        hand = given.hand(self.side)
        joints = None if self.kind == "controller" and Grip in entity else bare_joints(hand)
        if joints is None and self.kind == "bare" and Grip in entity:
            return self._bare.unseen()
        if (joints is None) != (self.kind == "controller"):  # what one began, the other cannot end
            self.kind = "controller" if joints is None else "bare"
            self._switch_off(entity[Pointer])
        if joints is None:
            return read_controller(hand, seconds, feel)
        head = self._world.resource(Origin).head[Transform].position
        holding = self.steering or Grip in entity
        return self._bare.read(
            joints, head, feel, holding, lambda grip: self.reacher.pinch_grabs(entity, grip, feel)
        )

    def _point(self, entity: Entity, reading: Reading, seconds: float, feel: Feel) -> None:
        pointer = entity[Pointer]
        self._untracked_for = 0.0
        if not (reading.aim.valid or reading.grip.valid):
            self._switch_off(pointer)
            return
        if not self._down:  # never in mid-press
            pulls_ray = self._pulling and self.kind == "controller" and isinstance(pointer.probe, Ray)
            self.reacher.choose(reading, feel, bare=self.kind == "bare", pulls_ray=pulls_ray)
        if self.finger is not None:
            if self.reacher.near and reading.squeeze.pressed and not self.finger.touching:
                self.finger.withdraw(pointer)
            elif self.finger.drive(pointer, reading.tip, feel, frozen=bool(self._down)):
                self._aim_help.reset()
                self._place(entity, reading.grip)
                return
        if (reading.grip if self.reacher.near else reading.aim).valid:
            self._aim(entity, reading, seconds, feel)
            reach = self.reacher.reach
            pointer.accepts = reach.accepts if reach and self.reacher.near else self._is_not_worn
        else:
            self._switch_off(pointer)

    def _hold(self, entity: Entity, grip: Grip, reading: Reading, seconds: float, feel: Feel) -> None:
        pointer, self.reacher.near = entity[Pointer], grip.near
        pose = reading.grip if grip.near else reading.aim
        if self.finger is not None:
            self.finger.withdraw(pointer)
        pointer.accepts = grip.hold.includes
        # The jump with which a lost hand returns is no throw, and nor is the runtime's guess at a pose.
        grip.steady = pose.valid and pose.tracked and not self._untracked_for
        if pose.valid:
            self._untracked_for = 0.0
            self._aim(entity, reading, seconds, feel)
            if reading.grip.valid:
                grip.palm = Pose(reading.grip.position, reading.grip.rotation * _GRIP_TO_LEVEL)
        else:
            self._untracked_for += seconds
            self._aim_help.reset()
            if self._untracked_for > feel.tracking_grace:
                self._switch_off(pointer)

    def _aim(self, entity: Entity, reading: Reading, seconds: float, feel: Feel) -> None:
        pose = reading.grip if self.reacher.near else reading.aim
        if self.reacher.near:
            self._aim_help.reset()
        elif self.side is not None:
            # In tracking space, so that moving the user does not look like moving the hand.
            trigger = ButtonState() if Grip in entity else reading.select
            raw = Ray(pose.position, pose.rotation.forward)
            steady = self._aim_help.steady(raw, trigger.value, trigger.held, seconds, feel)
            if steady.direction != raw.direction:
                pose = Pose(pose.position, Quat.between(raw.direction, steady.direction) * pose.rotation)
        self._place(entity, pose)
        (position, rotation), size = self._world.resource(Origin).to_world(pose), self._user.size
        entity[Pointer].probe = (
            Sphere(position, feel.near_grab * size)
            if self.reacher.near
            else Ray(position, rotation.forward, feel.ray_length * size)
        )

    def _place(self, entity: Entity, pose: Pose) -> None:
        transform = entity[Transform]
        if transform.position != pose.position or transform.rotation != pose.rotation:
            transform.position, transform.rotation = pose.position, pose.rotation

    def _switch_off(self, pointer: Pointer, keep_gestures: bool = False) -> None:
        if self._down:
            pointer.cancel()  # the probe may be set again before picking sees that it was off
        self._down.clear()
        self._aim_help.reset()
        if self.finger is not None:
            self.finger.withdraw(pointer)
        for gestures in (self._bare, self.gaze):
            if gestures is not None and not keep_gestures:
                gestures.reset()
        if pointer.probe is not None:
            pointer.probe = None

    def _pass_on(self, pointer: Pointer, button: PointerButton, state: ButtonState, may_press: bool) -> None:
        if self.taken and not state.held and not state.released:
            self.taken.discard(button)
        if state.pressed and may_press and pointer.probe is not None:
            self.taken.discard(button)
            self._down.add(button)
            pointer.press(button)
            self._just_selected |= button is SELECT
        elif self._down and button in self._down and not state.held:
            self._let_up(pointer, button, cancelled=state.cancelled or not state.released)

    def _let_up(self, pointer: Pointer, button: PointerButton, cancelled: bool) -> None:
        self._down.remove(button)
        if cancelled or self._untracked_for:
            pointer.cancel(button)
        else:
            pointer.release(button)

    def _is_not_worn(self, entity: Entity) -> bool:
        """A hand's ray passes through the menu on its own palm."""
        if self.side is None or WidgetNode not in entity:
            return True
        return self._world.resource(Origin).hand(self.side) not in entity.lineage()


def note_drag(on: On[DragStart]) -> None:
    if (source := on.event.pointer.get(HandPointer)) and source.sweep:
        source.sweep.dragging = True
