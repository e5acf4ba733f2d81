"""A user for tests."""

from __future__ import annotations

import math
from os import PathLike
from typing import Self

from raygrip import checks
from raygrip.app import App
from raygrip.audio import Audio, AudioPlugin, Playback
from raygrip.ecs import Entity
from raygrip.interaction import Pointers
from raygrip.picking import Hit, Hovered, Modality, OverMap, Pickable, Pointer, Ray
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Vec3
from raygrip.ui.focus import Focus
from raygrip.ui.surface import Surface
from raygrip.xr import Keyboard, Keystroke, Pulse, Side
from raygrip.xr.device import Pixels
from raygrip.xr.input import SIDES
from raygrip.xr.keyboard import KEYS
from raygrip.xr.scripted import ScriptedDevice

from . import targets
from .body import VirtualHand, VirtualHead
from .targets import DriverError, Target

SETTLE_FRAMES = 30
"""How long a smoothed ray may take to arrive on its target."""


class Driver:
    """Runs an app on a fixed clock with no window, OpenGL, runtime or sound, and acts through real picking.

    The head starts at (0, 1.6, 0), and the hands at the hips, pointing at the floor. The first frame
    runs when the driver is made. An exception in the app comes out of the call that stepped it.
    """

    __slots__ = ("_device", "_sounds", "app", "head", "left", "right")

    def __init__(self, app: App, *, rate_hz: float = 90.0) -> None:
        if not isinstance(app, App):
            raise TypeError(f"A Driver needs an App, not {app!r}. Call the function that builds it.")
        self.app = app
        self._device = ScriptedDevice(checks.number(rate_hz, "rate_hz", 4, 10_000))
        if app._open(self._device) is not self._device:
            raise DriverError("The app is running already. Close it first, or build another.")
        app.world.add_plugin(AudioPlugin(listener=app.origin.head))
        audio = app.world.resource(Audio)
        audio._go_without_device()
        app._opened.callback(audio._close)
        self._sounds = audio._record()
        self.head = VirtualHead(self._device.head, app.origin)
        self.left, self.right = (VirtualHand(self._device.hands[side], app.origin) for side in SIDES)
        try:
            self.step()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self.app._device is self._device:
            self.app.close()

    @property
    def focused(self) -> bool:
        """Set it to false as when the user opens the runtime's own menu."""
        return self._device.focused

    @focused.setter
    def focused(self, focused: bool) -> None:
        self._device.focused = bool(focused)

    @property
    def pulses(self) -> list[Pulse]:
        """Every vibration so far. The list may be cleared."""
        return self._device.pulses

    @property
    def sounds(self) -> list[Playback]:
        """Every sound that was played so far. The list may be cleared."""
        return self._sounds

    def step(self, frames: int = 1) -> None:
        for _ in range(checks.count(frames, "frames")):
            self._check_open()
            self.app.step()

    def wait(self, seconds: float) -> None:
        """Step for at least this long."""
        self.step(math.ceil(checks.number(seconds, "seconds", low=0) * self._device.rate_hz - 1e-6))

    def find(self, target: Target) -> Entity:
        """The one entity with this name, or that shows this text."""
        return targets.find(self.app.world, target)

    def texts(self) -> list[str]:
        """Every text on a panel that is not hidden or scrolled out of view."""
        return list(targets.visible_texts(self.app.world).values())

    def hover(self, target: Target, side: Side = "right") -> None:
        """Point a hand at the target: from where it is, or if that is no use, from in front of the eyes."""
        self.step()  # what the test has set so far happens first
        entity, hand = self.find(target), self._hand(side)
        if not targets.is_shown(entity):
            raise DriverError(f"{targets.describe(entity)} is hidden, or scrolled out of view.")
        if not self.app.world.resource(Modality).allows(entity):
            raise DriverError(f"{targets.describe(entity)} is blocked by an open dialog.")
        if not (hand.tracked and self.focused):
            raise DriverError(f"The {side} hand cannot point: it is not tracked, or the app has no focus.")
        hand.position, point = self._line_of_sight(entity, hand)
        hand.point_at(point)
        pointer: Entity = getattr(self.app.world.resource(Pointers), side)
        for _ in range(SETTLE_FRAMES):
            self.step()
            if Hovered in entity and pointer in entity[Hovered].pointers:
                return
        over = self.app.world.resource(OverMap)[pointer]
        if over and not isinstance(pointer[Pointer].probe, Ray):
            near = targets.describe(over[-1].entity)
            raise DriverError(f"The {side} hand is so near to {near} that it has no ray. Move it away first.")
        raise self._missed(entity, over[-1] if over else None)

    def click(self, target: Target, side: Side = "right") -> None:
        """Point at the target, then pull the trigger and let it go."""
        entity, hand = self.find(target), self._hand(side)
        if is_disabled(entity):
            raise DriverError(f"{targets.describe(entity)} is disabled.")
        if hand.trigger or hand.squeeze:
            raise DriverError(f"The {side} hand is busy. Set its trigger and squeeze to 0, or use the other.")
        self.hover(entity, side)
        for hand.trigger in (1.0, 0.0):
            self.step()

    def type(self, text: str) -> None:
        """Type on the physical keyboard, into whatever has the focus."""
        if self.app.world.resource(Focus).control is None:
            raise DriverError(
                f"Nothing has the focus, so {text!r} would go nowhere. Click a text input first."
            )
        keys = {"\n": Keystroke("enter"), "\t": Keystroke("tab")}
        self._device.typed += [keys.get(character) or Keystroke(text=character) for character in text]
        self.step()

    def press_key(self, key: str, *, shift: bool = False, control: bool = False) -> None:
        """Press a key that edits, such as "enter", "tab", "left", "backspace", "select_all" or "paste"."""
        checks.one_of(key, KEYS, "key")
        text = self.app.world.resource(Keyboard).clipboard if key == "paste" else ""
        self._device.typed.append(Keystroke(key, text, shift, control))
        self.step()

    def screenshot(
        self, path: str | PathLike[str] | None = None, *, size: tuple[int, int] | None = None
    ) -> Pixels:
        """See `App.screenshot`. This alone needs OpenGL."""
        self._check_open()
        return self.app.screenshot(path, size=size)

    def _check_open(self) -> None:
        if self.app._device is not self._device:
            raise DriverError("The app was closed. Make a new Driver to run it again.")

    def _hand(self, side: Side) -> VirtualHand:
        checks.one_of(side, SIDES, "side")
        return self.left if side == "left" else self.right

    def _line_of_sight(self, entity: Entity, hand: VirtualHand) -> tuple[Vec3, Vec3]:
        """A place for the hand, and a point from which a ray would reach the entity."""
        to_world = self.app.origin.entity[GlobalTransform].to_world
        allows, obstacle = self.app.world.resource(Modality).allows, None
        for point in targets.aim_points(entity):
            for place in (hand.position, self.head.position):
                start = to_world(place)
                for hit in (
                    self.app.raycast(start, point - start, self.app.feel.ray_length) if point != start else ()
                ):
                    if entity in hit.entity.lineage():
                        return place, point
                    if (hit.entity.get(Pickable) or Pickable()).blocks and allows(hit.entity):
                        obstacle = obstacle or (hit if hit.distance <= start.distance(point) + 1e-6 else None)
                        break
        raise self._missed(entity, obstacle)

    def _missed(self, entity: Entity, hit: Hit | None) -> DriverError:
        name, reach = targets.describe(entity), self.app.feel.ray_length
        plane = hit.entity[Surface].plane() if hit and Surface in hit.entity else None
        if hit and plane and hit.entity in entity.lineage() and hit.normal.dot(plane.normal) < 0:
            return DriverError(f"{name} faces away. A panel faces its +Z: give it ui.FaceUser(), or turn it.")
        if hit is not None and entity not in hit.entity.lineage():
            return DriverError(f"{name} is covered: the ray hits {targets.describe(hit.entity)} instead.")
        distance = targets.center_of(entity).distance(self.app.origin.head[GlobalTransform].position)
        if distance > reach:
            return DriverError(
                f"{name} is out of reach: it is {distance:.1f} m away, and rays end at {reach:g} m."
            )
        return DriverError(
            f"{name} cannot be hovered. It needs a mesh, collider or widget that is hoverable."
        )
