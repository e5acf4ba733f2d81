"""What a held body has sunk into, since nothing stops a hand, and how it gets out again."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from raygrip.scene import Vec3

from .poses import BodyPose
from .probe import Meeting, Probe

TOUCHING, PARTED = 0.001, 0.005
"""The gaps at which a touch begins and ends. They differ by more than a hand trembles."""
ARC, MOST_ARCS = 0.01, 8
"""A turn is swept in pieces this long."""
TRIES, HALVINGS = 32, 6


class Entrance(NamedTuple):
    position: Vec3
    """Of the held body, as it came to the surface."""
    normal: Vec3
    is_dynamic: bool


class Sinking:
    def __init__(self) -> None:
        self.entrances: dict[int, Entrance] = {}
        """By the id of each body that it touches."""

    def follow(self, probe: Probe, start: BodyPose, end: BodyPose, reach: float) -> list[Meeting]:
        """Move on, and return what it newly met."""
        met, entrances = [], self.entrances
        arcs = min(int(reach * start.angle_to(end) / ARC) + 1, MOST_ARCS)
        way = (end.position - start.position) / arcs
        for arc in range(arcs):
            pose = BodyPose(start.position + way * arc, start.blend(end, (arc + 1) / arcs).rotation)
            while meeting := probe.sweep(pose, way, TOUCHING, lambda other: other not in entrances):
                entrances[meeting.owner] = Entrance(
                    pose.position + way * meeting.share, meeting.normal, meeting.is_dynamic
                )
                met.append(meeting)
        for other, entrance in list(entrances.items()):
            if not (
                probe.is_in(end, other, entrance.normal) or probe.sweep(end, Vec3(), PARTED, other.__eq__)
            ):
                del entrances[other]
        return met

    def carry(self, start: BodyPose, end: BodyPose) -> None:
        turn = end.rotation * start.rotation.inverse()
        for other, (position, normal, is_dynamic) in self.entrances.items():
            self.entrances[other] = Entrance(
                end.position + turn * (position - start.position), turn * normal, is_dynamic
            )

    def ways_out(
        self, probe: Probe, pose: BodyPose, up: Vec3, furthest: float
    ) -> Iterator[tuple[Vec3, bool]]:
        """For each body that it is in, the move that takes it out, and whether that body is in its way.

        The engine would go by the nearest side, which of a thin table is soon the lower one.
        """
        for other, (position, normal, is_dynamic) in self.entrances.items():
            if not (normal.length and probe.is_in(pose, other, normal)):
                continue
            # Up, for one that was carried in too low. Aslant, for one in the corner of a hollow mesh.
            ways = [normal, up, normal + unit(position - pose.position)]
            best, distance = None, furthest
            for way in (unit(way) for way in ways if way.length and way.dot(normal) > -0.5):
                if (needed := _distance_out(probe, pose, other, way, distance)) < distance:
                    best, distance = way, needed
            if best is not None:
                pose = BodyPose(pose.position + best * distance, pose.rotation)
                yield best * distance, not is_dynamic or best.dot(up) > 0.5


def unit(vector: Vec3) -> Vec3:
    return vector / (vector.length or 1.0)


def _distance_out(probe: Probe, pose: BodyPose, other: int, way: Vec3, furthest: float) -> float:
    def is_in(distance: float) -> bool:
        return probe.is_in(BodyPose(pose.position + way * distance, pose.rotation), other, way)

    step = furthest / TRIES
    free = next((step * count for count in range(1, TRIES + 1) if not is_in(step * count)), math.inf)
    for _ in range(HALVINGS if free < math.inf else 0):
        step /= 2
        if not is_in(free - step):
            free -= step
    return free
