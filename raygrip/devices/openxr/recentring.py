"""When tracking space moves, and by how much."""

from __future__ import annotations

import functools
import operator
from typing import Any, NamedTuple

import xr

from raygrip.scene import Vec3
from raygrip.scene.space import WORLD, Space
from raygrip.xr.input import Pose

from .locator import NO_POSE, VALID, Locator, to_pose

Kind = xr.ReferenceSpaceType

_RETRY_SAMPLES = 90
_NO_MOVE = 1e-5


class _Change(NamedTuple):
    kind: int
    time: int
    offset: Pose


class Recentring:
    """Monado and WiVRn announce a recentre without its offset, which is then measured against the stage."""

    def __init__(self, kind: int, height: float, stage: Locator | None) -> None:
        self._kind, self._lift, self._stage = kind, Space(Vec3(0, height, 0)), stage
        # LOCAL_FLOOR follows LOCAL, and a runtime may announce only that.
        self._ours = {kind, Kind.LOCAL} if kind == Kind.LOCAL_FLOOR else {kind}
        self._pending: list[_Change] = []
        self._due: list[_Change] = []
        self._stage_before = self._stage_now = NO_POSE
        self._samples = self.announced = 0
        self.moved, self.offset = False, NO_POSE
        """Of the latest sample."""

    def note(self, event: Any) -> None:
        kind, offset = event._reference_space_type, event.pose_in_previous_space
        if kind in self._ours or kind == Kind.STAGE:
            self._pending.append(
                _Change(kind, event.change_time, to_pose(offset, VALID if event.pose_valid else 0))
            )
            self.announced += kind in self._ours

    def sample_at(self, time: int, again: bool) -> None:
        if not again:
            self._due, self._stage_before = [], self._stage_now
        if self._pending:
            self._due += [change for change in self._pending if change.time <= time]
            self._pending = [change for change in self._pending if change.time > time]
        if self._stage and (self._due or not (self._stage_now.valid or self._samples % _RETRY_SAMPLES)):
            self._stage_now = self._stage.locate()
        self._samples += 1
        self.moved = bool(self._due) and any(change.kind in self._ours for change in self._due)
        offset = (self._told() or self._measured()) if self.moved else None
        self.offset = NO_POSE if offset is None else Pose(offset.position, offset.turn, True, True)

    def _told(self) -> Space | None:
        offsets = [change.offset for change in self._due if change.kind == self._kind]
        if not offsets or not all(offset.valid for offset in offsets):
            return None
        whole: Space = functools.reduce(operator.matmul, map(_space, offsets))
        return self._lift.inverse() @ whole @ self._lift

    def _measured(self) -> Space | None:
        before, now = self._stage_before, self._stage_now
        if not (before.valid and now.valid) or any(change.kind == Kind.STAGE for change in self._due):
            return None
        offset = _space(before) @ _space(now).inverse()
        return offset if offset.gap_to(WORLD) > _NO_MOVE else None  # or the stage may have moved along


def _space(pose: Pose) -> Space:
    return Space(pose.position, pose.rotation)
