"""Pointers: entities that hover and press things, from any source."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from raygrip._base.checks import number
from raygrip.ecs import Entity
from raygrip.ecs.mistakes import explain
from raygrip.scene import GlobalTransform
from raygrip.scene.space import space_of

from .probes import Probe, Ray, Sphere, Tip, check_probe


class PointerButton(Enum):
    """The two buttons of a pointer."""

    SELECT = "select"
    """The trigger, or the left mouse button. It presses and clicks."""
    SQUEEZE = "squeeze"
    """The grip, or the right mouse button. It grabs."""


@dataclass(frozen=True, slots=True)
class ButtonInput:
    button: PointerButton
    down: bool


@dataclass(frozen=True, slots=True)
class ScrollInput:
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class CancelInput:
    button: PointerButton | None = None


PointerInput = ButtonInput | ScrollInput | CancelInput


class Pointer:
    """A component that makes an entity a pointer, which hovers, presses and drags like a hand.

    Set its `probe` in each frame, and call its methods as your buttons change. The calls take effect in order
    when picking next runs. If the entity is a descendant of `app.origin.entity`, the user's travel does not
    count as dragging.

    ```python
    laser = app.spawn(rg.picking.Pointer(rg.picking.Ray((0, 1.5, 0), (0, 0, -1))))
    laser[rg.picking.Pointer].press()
    ```
    """

    __slots__ = ("_inputs", "accepts", "click_slack_deg", "drag_threshold_deg", "probe")

    def __init__(self, probe: Probe | None = None) -> None:
        self.probe = probe
        """The pointer's shape in world space. `None` switches the pointer off, and cancels its presses."""
        self.accepts: Callable[[Entity], bool] | None = None
        """An optional test of entities. The pointer passes through those that fail, but queries see them."""
        self.drag_threshold_deg: float | None = None
        """If set, this replaces `Feel.ray_drag_deg` for this pointer."""
        self.click_slack_deg: float | None = None
        """If set, this replaces `Feel.click_slack_deg` for this pointer."""
        self._inputs: list[PointerInput] = []

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __setattr__(self, name, value):
            if value is not None and name == "probe":
                check_probe(value)
            elif value is not None and name.endswith("_deg"):
                value = number(value, f"Pointer.{name}", low=0)
            object.__setattr__(self, name, value)

    def press(self, button: PointerButton = PointerButton.SELECT) -> None:
        """Press the hovered entities, when picking next runs."""
        self._inputs.append(ButtonInput(PointerButton(button), down=True))

    def release(self, button: PointerButton = PointerButton.SELECT) -> None:
        """End the button's press, when picking next runs."""
        self._inputs.append(ButtonInput(PointerButton(button), down=False))

    def scroll(self, x: float, y: float) -> None:
        """Scroll by this many notches of a wheel, to the right and upwards."""
        self._inputs.append(ScrollInput(number(x, "x"), number(y, "y")))

    def cancel(self, button: PointerButton | None = None) -> None:
        """Cancel the press of one button, or of all, without a `Click` or `DragDrop`."""
        self._inputs.append(CancelInput(button and PointerButton(button)))


@dataclass(frozen=True, slots=True)
class DesktopPointer:
    """Marks the mirror's mouse, which hits only what the desktop alone shows."""

    camera: Entity
    """Its gestures are measured from this, so that a turn of the head in the headset drags nothing."""


@dataclass(frozen=True, slots=True)
class Sensor:
    """A component with a probe for queries and selections only, such as a simulated range finder.

    It hovers nothing, and is used by the queries that list its entity in `pointers`. If the entity has a
    `Transform`, the probe moves and turns with it, but is not scaled.
    """

    probe: Probe

    def __post_init__(self) -> None:
        check_probe(self.probe)

    def _in_world(self, entity: Entity) -> Probe | None:
        probe, frame = self.probe, entity.get(GlobalTransform)
        if not entity.visible:
            return None
        if frame is None:
            return probe
        try:
            if isinstance(probe, Ray):
                return Ray(
                    frame.to_world(probe.origin), space_of(entity).direction(probe.direction), probe.length
                )
            if isinstance(probe, Tip):
                return Tip(frame.to_world(probe.start), frame.to_world(probe.end), probe.radius)
            return Sphere(frame.to_world(probe.center), probe.radius)
        except ValueError:  # nested scales overflowed, so it is nowhere
            return None


explain(Pointer, Sensor, exact=True)
explain(Pointer, changed="Its probe moves in every frame, so read it without a filter.")
