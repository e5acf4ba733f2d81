"""Keeps the user's travel out of a gesture on something that stays behind."""

from __future__ import annotations

from raygrip.ecs import Entity
from raygrip.scene.space import ROUNDING, Space, space_of
from raygrip.scene.user_space import UserSpace


class Foothold:
    """Where the user stood beside a target when a gesture began. `None` as the target is the world.

    The gesture goes on as if they still stood there, whether they have since walked, ridden or jumped.
    What the target does by itself counts as it does at rest.
    """

    def __init__(self, pointer: Entity, target: Entity | None) -> None:
        self._user, self._target = pointer.world.resource(UserSpace), target
        self._is_users = self._user.carries(pointer)
        self._stood, self._lay = self._on_common_ground()
        self._kept = self._lay.inverse() @ self._stood

    def correction(self) -> Space | None:
        """What takes the pointer to where it would be if the user had stayed, unless that is where it is."""
        if not self._is_users or (self._target is not None and not self._target.alive):
            return None
        stood, lay = self._stood, self._lay
        self._stood, self._lay = self._on_common_ground()
        before, now = lay.inverse() @ stood, self._lay.inverse() @ self._stood
        if stood.is_near(self._stood):  # one that follows the user a frame late only catches up
            counts = self._kept.gap_to(now) > self._kept.gap_to(before) - ROUNDING
        else:  # one in the other hand goes along
            counts = before.gap_to(now) < before.gap_to(lay.inverse() @ self._stood) / 2
        if counts:
            self._kept = now if self._kept.is_near(before) else now @ before.inverse() @ self._kept
        if self._kept.is_near(now):
            return None
        return space_of(self._target) @ self._kept @ self._user.now().inverse()

    def _on_common_ground(self) -> tuple[Space, Space]:
        """The user's space and the target's, in that of the nearest entity that carries both."""
        back = self._user.ground_shared_with(self._target).inverse()
        return back @ self._user.now(), back @ space_of(self._target)
