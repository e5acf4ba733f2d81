"""The component that puts an entity under physics."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Literal, Self, TypeAlias, get_args

from raygrip._base import checks
from raygrip.ecs import Component, Entity, MissingError
from raygrip.interaction import Guided
from raygrip.scene import Transform, Vec3, VecLike

from .install_check import require_engine
from .settings import as_bounded

if TYPE_CHECKING:
    from .body import Body

Kind: TypeAlias = Literal["dynamic", "fixed", "kinematic"]


class RigidBody(Component):
    """A component that makes an entity take part in physics. It needs the extra `physics`.

    The body's shape comes from the colliders or meshes of the entity and its descendants. `kind` is one of:

    - "dynamic": the body falls, and other bodies push it.
    - "fixed": the body stays where you put it.
    - "kinematic": only your code moves the body, and it pushes and carries dynamic bodies.

    ```python
    app.spawn(rg.Mesh.box((1, 0.04, 1)), rg.Transform((0, 0.8, -1)), rg.RigidBody("fixed"))
    app.spawn(rg.Mesh.box(0.1), rg.Transform((0, 1, -1)), rg.RigidBody(), rg.Grabbable())
    ```
    """

    __slots__ = ("_body", "_bounce", "_friction", "_kind", "_mass", "_next_spin", "_next_velocity")
    requires = (Transform,)

    def __init__(
        self,
        kind: Kind = "dynamic",
        *,
        mass: float | None = None,
        friction: float = 0.6,
        bounce: float = 0.0,
        velocity: VecLike = (0, 0, 0),
        angular_velocity: VecLike = (0, 0, 0),
    ) -> None:
        require_engine()
        self._body: Body | None = None
        self._next_velocity: Vec3 | None = None  # set, and not yet given to the engine
        self._next_spin: Vec3 | None = None
        self._mass = None if mass is None else checks.number(mass, "mass, in kilograms,", 1e-6, 1e9)
        self._friction = checks.number(friction, "friction", 0, 100)
        self._bounce = checks.number(bounce, "bounce", 0, 1)
        self.kind = kind
        self.velocity = velocity
        self.angular_velocity = angular_velocity

    @property
    def kind(self) -> Kind:
        """The kind of body: "dynamic", "fixed" or "kinematic". You can change it at any time."""
        return self._kind

    @kind.setter
    def kind(self, kind: Kind) -> None:
        checks.one_of(kind, get_args(Kind), "A body's kind")
        if kind == "dynamic" and self._body is not None and Guided in self._body.entity:
            raise falling_handle(self._body.entity)
        self._kind = kind
        self._changed()

    @property
    def mass(self) -> float | None:
        """The mass in kilograms, or `None` if it is computed from the body's volume."""
        return self._mass

    @property
    def friction(self) -> float:
        """The coefficient of friction."""
        return self._friction

    @property
    def bounce(self) -> float:
        """The coefficient of restitution, from 0 for no bounce to 1 for a perfectly elastic one."""
        return self._bounce

    @property
    def velocity(self) -> Vec3:
        """The velocity of the centre of mass in world space, in metres per second."""
        if self._next_velocity is not None:
            return self._next_velocity
        return self._body.velocities()[0] if self._body else Vec3()

    @velocity.setter
    def velocity(self, velocity: VecLike) -> None:
        self._next_velocity = self._checked_motion(velocity, "velocity")
        self._changed()

    @property
    def angular_velocity(self) -> Vec3:
        """The axis of rotation in world space, multiplied by the speed in radians per second."""
        if self._next_spin is not None:
            return self._next_spin
        return self._body.velocities()[1] if self._body else Vec3()

    @angular_velocity.setter
    def angular_velocity(self, angular_velocity: VecLike) -> None:
        self._next_spin = self._checked_motion(angular_velocity, "angular_velocity")
        self._changed()

    def __repr__(self) -> str:
        return (
            f"RigidBody({self._kind!r}, mass={self._mass}, friction={self._friction}, bounce={self._bounce})"
        )

    def for_entity(self, entity: Entity) -> Self:
        """Each entity gets a copy if this one is taken, so that one value can serve as a template."""
        if self._body is None or self._body.entity is entity:
            return self
        twin = type(self)(self._kind, mass=self._mass, friction=self._friction, bounce=self._bounce)
        twin._next_velocity, twin._next_spin = self.velocity, self.angular_velocity
        return twin

    def on_insert(self, entity: Entity) -> None:
        from .simulation import Simulation

        self._body = Simulation.of(entity.world).add(entity, self)

    def on_discard(self, entity: Entity) -> None:
        from .simulation import Simulation

        self._next_velocity, self._next_spin = self.velocity, self.angular_velocity
        self._body = None
        Simulation.of(entity.world).remove(entity)

    def _checked_motion(self, value: VecLike, what: str) -> Vec3:
        motion = as_bounded(value, what)
        if self._kind != "dynamic" and any(motion):
            raise ValueError(
                f"A {self._kind} body cannot be given any {what}. Move its Transform, or make it dynamic."
            )
        return motion

    def _changed(self) -> None:
        if (body := self._body) is not None:
            body.on_change(body.entity)
            with contextlib.suppress(MissingError):  # the app's thread may have just despawned it
                body.entity.mark_changed(type(self))


def falling_handle(entity: Entity) -> ValueError:
    return ValueError(
        f"{entity} has a Hinge, Slide or Dial, so it cannot be a dynamic body: it would fall. "
        'Give it RigidBody("kinematic").'
    )
