"""The head and hands that a test moves. Positions and rotations are in tracking space, like `Input`."""

from __future__ import annotations

from raygrip._base.checks import number
from raygrip.devices.scripted import Controller, ScriptedBody
from raygrip.ecs import Entity
from raygrip.interaction.pointing.hand_gestures import shoulder_of
from raygrip.interaction.pointing.readings import TIP_REACH
from raygrip.scene import GlobalTransform, Quat, QuatLike, Transform, Vec3, VecLike
from raygrip.scene.vectors import as_quat, as_vec3
from raygrip.xr import Origin
from raygrip.xr.skeleton import INDEX_KNUCKLE, INDEX_TIP

from .targets import aim_of


class VirtualHead:
    """The head, or a tracker, that a test moves. Changes take effect in the next frame.

    ```python
    from raygrip.testing import Driver

    with Driver(app) as user:
        user.head.position = (0, 1.2, 0)
        user.head.point_at((1, 1, -1))
        user.step()
    ```
    """

    __slots__ = ("_body", "_origin")

    def __init__(self, body: ScriptedBody, origin: Origin) -> None:
        self._body, self._origin = body, origin

    @property
    def position(self) -> Vec3:
        """The position in tracking space, which equals world space until the user travels."""
        return self._body.position

    @position.setter
    def position(self, position: VecLike) -> None:
        self._body.position = as_vec3(position, "position")

    @property
    def rotation(self) -> Quat:
        """The rotation in tracking space. The head looks, and a hand points, along its own -Z."""
        return self._body.rotation

    @rotation.setter
    def rotation(self, rotation: QuatLike) -> None:
        self._body.rotation = as_quat(rotation, "rotation")

    @property
    def tracked(self) -> bool:
        """Whether it has a pose. Set this to false to simulate a loss of tracking."""
        return self._body.tracked

    @tracked.setter
    def tracked(self, tracked: bool) -> None:
        self._body.tracked = bool(tracked)

    @property
    def estimated(self) -> bool:
        """Whether its pose is only a guess, as when the runtime cannot see a controller."""
        return self._body.estimated

    @estimated.setter
    def estimated(self, estimated: bool) -> None:
        self._body.estimated = bool(estimated)

    def point_at(self, target: Entity | VecLike) -> None:
        """Turn towards a world point, or the middle of an entity. In a cloud, that is the nearest point."""
        self.rotation = Quat.looking(self._place_of(target) - self.position)

    def _place_of(self, target: Entity | VecLike) -> Vec3:
        point = (
            aim_of(target) if isinstance(target, Entity) else as_vec3(target, "A target that is no entity")
        )
        place = self._origin.entity[GlobalTransform].to_local(point)
        if place == self.position:
            raise ValueError(f"It is at {point} already, and cannot point there. Move it first.")
        return place


class VirtualHand(VirtualHead):
    """A controller or a bare hand that a test moves: `user.left` or `user.right`.

    ```python
    from raygrip.testing import Driver

    with Driver(app) as user:
        user.right.point_at((0, 1.5, -1))
        user.right.trigger = 1
        user.step()
    ```

    Its position and rotation are those of the aim pose. Changes take effect in the next frame.
    """

    __slots__ = ()
    _body: Controller

    @property
    def bare(self) -> bool:
        """Whether it is a tracked hand with no controller. `trigger` then pinches, and `squeeze` grips."""
        return self._body.bare

    @bare.setter
    def bare(self, bare: bool) -> None:
        self._body.bare = bool(bare)

    @property
    def pointing(self) -> bool:
        """Whether a bare hand curls every finger but the index."""
        return self._body.pointing

    @pointing.setter
    def pointing(self, pointing: bool) -> None:
        self._body.pointing = bool(pointing)

    @property
    def tip(self) -> Vec3:
        """The position of the index fingertip or the controller's tip. Setting it moves the whole hand."""
        return self._joint(INDEX_TIP) if self.bare else self.position + self.rotation.forward * TIP_REACH

    @tip.setter
    def tip(self, tip: VecLike) -> None:
        self.position += as_vec3(tip, "tip") - self.tip

    def point_at(self, target: Entity | VecLike) -> None:
        """Turn towards an entity or a world point. A bare hand aims from the shoulder, so it moves too."""
        if not self.bare:
            super().point_at(target)
            return
        place, head = self._place_of(target), self._origin.head[Transform].position
        for _ in range(12):  # where the shoulder is taken to be depends on where the hand is
            shoulder = shoulder_of(self._body.side, head, self._joint(INDEX_KNUCKLE))
            line = place - shoulder
            self.rotation = Quat.looking(line)
            self.position += shoulder + line * min(0.45 / line.length, 0.5) - self._joint(INDEX_KNUCKLE)

    @property
    def trigger(self) -> float:
        """How far the trigger is pulled, from 0 to 1."""
        return self._body.trigger

    @trigger.setter
    def trigger(self, value: float) -> None:
        self._body.trigger = number(value, "trigger", 0, 1)

    @property
    def squeeze(self) -> float:
        """How far the grip button is squeezed, from 0 to 1."""
        return self._body.squeeze

    @squeeze.setter
    def squeeze(self, value: float) -> None:
        self._body.squeeze = number(value, "squeeze", 0, 1)

    @property
    def stick(self) -> tuple[float, float]:
        """How far the thumbstick is pushed to the right and forwards, each from -1 to 1."""
        return self._body.stick

    @stick.setter
    def stick(self, value: tuple[float, float]) -> None:
        x, y = value
        self._body.stick = number(x, "The stick's x", -1, 1), number(y, "The stick's y", -1, 1)

    def _joint(self, row: int) -> Vec3:
        return Vec3(*self._body.joints()[row, :3].tolist())
