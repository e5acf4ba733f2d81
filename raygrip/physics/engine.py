"""The rapier world, tuned for things that fit in a hand."""

import rapier3d as rapier

from .settings import Physics

TYPICAL_SIZE = 0.2
"""It scales the engine's tolerances. At the default of 1 m, things may overlap by 5 mm."""
SOLVER_ITERATIONS = 8
LOOK_AHEAD = 0.02
"""Contacts are prepared across a gap this wide, so that things land softly and settle sooner."""
CONTACT_HZ, CONTACT_DAMPING = 120.0, 10.0
"""Contacts are springs. At the default of 30 Hz, a stack of ten blocks is 2 cm short."""
FLOOR_FRICTION = 0.6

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
        self._settings: Physics | None = None
        self._floor: rapier.ColliderHandle | None = None

    def step(self, seconds: float, settings: Physics) -> None:
        if settings != self._settings:
            self._apply(settings)
        self.world.integration_parameters.dt = seconds
        self.world.step()

    def _apply(self, settings: Physics) -> None:
        self._settings = settings
        self.world.gravity = rapier.Vec3(*settings.gravity)
        if self._floor is not None:
            self.world.remove_collider(self._floor)
            self._floor = None
        if settings.floor is not None:
            plane = rapier.Collider.halfspace((0, 1, 0)).translation((0, settings.floor, 0))
            self._floor = self.world.add_collider(plane.friction(FLOOR_FRICTION))
        self.world.wake_up_all()
