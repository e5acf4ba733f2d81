"""The head and hands that a test moves. Positions and rotations are in tracking space, like `Input`."""

from __future__ import annotations

from raygrip.checks import number
from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Quat, QuatLike, Vec3, VecLike
from raygrip.scene.vectors import as_quat, as_vec3
from raygrip.xr import Origin
from raygrip.xr.scripted import Body, Controller

from .targets import center_of


class VirtualHead:
    """Changes take effect with the next step."""

    __slots__ = ("_body", "_origin")

    def __init__(self, body: Body, origin: Origin) -> None:
        self._body, self._origin = body, origin

    @property
    def position(self) -> Vec3:
        return self._body.position

    @position.setter
    def position(self, position: VecLike) -> None:
        self._body.position = as_vec3(position, "position")

    @property
    def rotation(self) -> Quat:
        return self._body.rotation

    @rotation.setter
    def rotation(self, rotation: QuatLike) -> None:
        self._body.rotation = as_quat(rotation, "rotation")

    @property
    def tracked(self) -> bool:
        return self._body.tracked

    @tracked.setter
    def tracked(self, tracked: bool) -> None:
        self._body.tracked = bool(tracked)

    def point_at(self, target: Entity | VecLike) -> None:
        """Turn towards the middle of an entity, or towards a point in world space."""
        point = (
            center_of(target) if isinstance(target, Entity) else as_vec3(target, "A target that is no entity")
        )
        direction = self._origin.entity[GlobalTransform].to_local(point) - self.position
        if not direction.length:
            raise ValueError(f"It is at {point} already, and cannot point there. Move it first.")
        self.rotation = Quat.looking(direction)


class VirtualHand(VirtualHead):
    """Its rotation is that of the aim pose."""

    __slots__ = ()
    _body: Controller

    @property
    def trigger(self) -> float:
        return self._body.trigger

    @trigger.setter
    def trigger(self, value: float) -> None:
        self._body.trigger = number(value, "trigger", 0, 1)

    @property
    def squeeze(self) -> float:
        return self._body.squeeze

    @squeeze.setter
    def squeeze(self, value: float) -> None:
        self._body.squeeze = number(value, "squeeze", 0, 1)

    @property
    def stick(self) -> tuple[float, float]:
        return self._body.stick

    @stick.setter
    def stick(self, value: tuple[float, float]) -> None:
        x, y = value
        self._body.stick = number(x, "The stick's x", -1, 1), number(y, "The stick's y", -1, 1)
