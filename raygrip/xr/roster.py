"""Keeps a tracker's name in `Input` while the tracker is away, whatever the device."""

from collections.abc import Iterable

from raygrip._base.frozen import altered

from .input import Input, Pose, Trackers


class Roster:
    def __init__(self, names: Iterable[str] = ()) -> None:
        self._absent = dict.fromkeys(names, Pose())

    def add_to(self, given: Input) -> Input:
        poses = given.trackers._poses
        if poses.keys() == self._absent.keys():
            return given
        self._absent |= dict.fromkeys(poses, Pose())
        return altered(given, trackers=Trackers(self._absent | poses))
