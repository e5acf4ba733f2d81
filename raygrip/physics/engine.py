"""The rapier world, tuned for things that fit in a hand."""

import rapier3d as rapier

from raygrip.ecs import Entity
from raygrip.scene import Quat, Vec3

from .contact import Knock
from .poses import HOME, BodyPose
from .settings import Physics

TYPICAL_SIZE = 0.2
"""It scales the engine's tolerances. At the default of 1 m, things may overlap by 5 mm."""
SOLVER_ITERATIONS = 8
LOOK_AHEAD = 0.02
"""Contacts are prepared across a gap this wide, so that things land softly and settle sooner."""
CONTACT_HZ, CONTACT_DAMPING = 120.0, 10.0
"""Contacts are springs. At the default of 30 Hz, a stack of ten blocks is 2 cm short."""
FLOOR_FRICTION = 0.6
FLOOR = 2**63
"""It stands for the floor among the ids of entities."""

# Spared bodies and held ones do not push each other.
HELD = rapier.InteractionGroups(rapier.Group.GROUP_1, rapier.Group.ALL)
LOOSE = rapier.InteractionGroups(rapier.Group.GROUP_0, rapier.Group.ALL)
SPARED = rapier.InteractionGroups(rapier.Group.GROUP_0, ~rapier.Group.GROUP_1)


class Engine:
    def __init__(self) -> None:
        self.world = rapier.PhysicsWorld()
        self.world.set_num_threads(1)  # waking a pool costs more than it saves at these sizes
        parameters = self.world.integration_parameters
        parameters.length_unit = TYPICAL_SIZE
        parameters.normalized_prediction_distance = LOOK_AHEAD / TYPICAL_SIZE
        parameters.num_solver_iterations = SOLVER_ITERATIONS
        parameters.contact_softness = rapier.SpringCoefficients(CONTACT_HZ, CONTACT_DAMPING)
        parameters.static_contact_softness = parameters.contact_softness
        parameters.contact_clustering = False  # with it, a block on a thin hollow mesh rocks for ever
        self.place = HOME
        """Where its own space is in the world. That of a cab's engine goes along with the cab."""
        self.is_heard = False
        """Whether anything observes contacts."""
        self.changed = False
        """Whether a body has entered since it last stepped or was asked."""
        self._gravity: Vec3 | None = None
        self._plane: tuple[Vec3, float] | None = None
        self._floor: rapier.ColliderHandle | None = None
        self._applied: tuple[Physics, BodyPose] | None = None

    def inward(self, pose: BodyPose) -> BodyPose:
        return pose if self.place is HOME else pose.carried(self.place, HOME)

    def outward(self, pose: BodyPose) -> BodyPose:
        return pose if self.place is HOME else pose.carried(HOME, self.place)

    def turned_in(self, vector: Vec3) -> Vec3:
        return self.place.rotation.inverse() * vector

    def knock(
        self, one: Entity | None, other: Entity | None, point: Vec3, normal: Vec3, speed: float
    ) -> Knock:
        if self.place is not HOME:
            point, normal = self.outward(BodyPose(point, Quat())).position, self.place.rotation * normal
        return Knock(one, other, point, normal, speed)

    def owner(self, collider: rapier.ColliderHandle) -> int:
        return self.world.colliders[collider].user_data

    def queries(self) -> rapier.QueryPipeline:
        if self.changed:
            self.world.update_query_pipeline()
            self.changed = False
        return self.world.query_pipeline

    def step(self, seconds: float, settings: Physics) -> None:
        self.apply(settings)
        self.world.integration_parameters.dt = seconds
        self.world.step()
        self.changed = False

    def apply(self, settings: Physics) -> None:
        """Gravity and the floor are the world's, so in a cab's space they change as it tilts and climbs."""
        applied, self._applied = self._applied, (settings, self.place)
        if applied == self._applied:
            return
        gravity, plane = _rounded(self.turned_in(settings.gravity)), None
        if settings.floor is not None:
            plane = _rounded(self.turned_in(Vec3(0, 1, 0))), round(settings.floor - self.place.position.y, 6)
        if gravity != self._gravity or applied is None or settings != applied[0]:
            self._gravity, self.world.gravity = gravity, rapier.Vec3(*gravity)
            self.world.wake_up_all()
        if plane != self._plane:
            self._lay_floor(plane)

    def _lay_floor(self, plane: tuple[Vec3, float] | None) -> None:
        if self._floor is not None:
            self.world.remove_collider(self._floor)
        self._plane, self._floor, self.changed = plane, None, True
        if plane is not None:
            up, height = plane
            floor = rapier.Collider.halfspace(up).translation(up * height).friction(FLOOR_FRICTION)
            self._floor = self.world.add_collider(floor.user_data(FLOOR))


def _rounded(vector: Vec3) -> Vec3:
    return Vec3(*(round(part, 6) for part in vector))
