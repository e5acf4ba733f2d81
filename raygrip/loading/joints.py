"""Poses the links of a robot from an array."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from raygrip._base import checks
from raygrip.ecs import Entity, WorldError
from raygrip.ecs.mistakes import explain
from raygrip.scene import Transforms, Vec3, arrays
from raygrip.scene.columns import Floats
from raygrip.scene.morphs import number_of


class Drive(NamedTuple):
    """How a link follows the value at `place`: by `gain` times that plus `offset`, about or along `axis`."""

    axis: Vec3
    slides: bool
    place: int
    gain: float = 1.0
    offset: float = 0.0
    joint: str = ""


class Joints:
    """A component that poses a robot from its joint values.

    `app.load` adds it to the root entity of a URDF model. Values are in radians, or in metres for prismatic
    joints. Fixed joints have no value. Mimic joints have none either, and follow automatically.

    ```py
    robot = app.load("panda.urdf")
    robot[rg.Joints].values = np.zeros(8)
    robot[rg.Joints]["panda_joint1"] = 0.5
    ```
    """

    __slots__ = (
        *("_gains", "_indices", "_leaders", "_limits", "_links", "_names", "_offsets", "_positions"),
        *("_rotations", "_slides", "_turning", "_turns", "_values"),
    )

    def __init__(self, limits: Mapping[str, tuple[float, float]], drives: Mapping[Entity, Drive]) -> None:
        self._names = tuple(limits)
        self._limits = arrays.frozen(np.array([*limits.values()], np.float64).reshape(-1, 2))
        self._leaders = {drive.joint: self._names[drive.place] for drive in drives.values()}
        self._links = Transforms(drives)
        self._positions, self._rotations = self._links.positions, self._links.rotations
        self._indices = np.array([drive.place for drive in drives.values()], np.intp)
        rows = np.array([(*d.axis, d.slides, d.gain, d.offset) for d in drives.values()]).reshape(-1, 6)
        axes, sliding, self._gains, self._offsets = rows[:, :3], rows[:, 3:4], rows[:, 4], rows[:, 5]
        vector, scalar = self._rotations[:, :3], self._rotations[:, 3:]
        across = np.cross(vector, axes)
        self._slides = sliding * (axes + 2 * (scalar * across + np.cross(vector, across)))
        self._turning = 1 - sliding
        # Each link after half a turn. Any other turn is a blend of that and its rest.
        self._turns = np.column_stack([scalar * axes + across, -(vector * axes).sum(axis=1)])
        self.values = np.zeros(len(limits))

    @property
    def names(self) -> tuple[str, ...]:
        """The name of the joint for each value, in the order of the file."""
        return self._names

    @property
    def limits(self) -> Floats:
        """An (n, 2) array of each joint's lower and upper limit. Those of a continuous joint are infinite."""
        return self._limits

    @property
    def values(self) -> Floats:
        """The joint values as a read-only (n,) array. They start at zero.

        Assign a whole array, or a dict that sets some joints by name. Values are not clamped to the `limits`,
        so the model shows exactly what a real robot reports. A mimic joint in the dict is ignored if the
        joint that it follows is there too.
        """
        return self._values

    @values.setter
    def values(self, values: ArrayLike | Mapping[str, float]) -> None:
        listed = self._merged(values) if isinstance(values, Mapping) else values
        try:
            given = np.asarray(listed)
        except ValueError:  # some are lists themselves
            given = np.asarray(None)
        if given.dtype.kind not in "fiu":
            raise TypeError(f"Joint values must be numbers, not {values!r:.80}.")
        if given.shape != (len(self._names),):
            raise ValueError(
                f"Joint values must be one number for each of {len(self._names)} joints, not of shape "
                f"{given.shape}. To set only some of {', '.join(self._names)}, assign a dict by name."
            )
        if not (finite := np.isfinite(given)).all():
            wrong = int(finite.argmin())
            raise ValueError(f"Joint values must be finite, but {self._names[wrong]} is {given[wrong]}.")
        amounts = (given[self._indices] * self._gains + self._offsets)[:, None]
        halves = amounts * self._turning / 2
        try:
            self._links.positions = self._positions + amounts * self._slides
        except WorldError:
            if all(link.alive for link in self._links.entities):
                raise
            raise WorldError(
                "A link of this robot was despawned. Load it again, and hide the link instead."
            ) from None
        self._links.rotations = np.cos(halves) * self._rotations + np.sin(halves) * self._turns
        self._values: Floats = arrays.frozen(given.astype(np.float64))

    def __getitem__(self, joint: str | int) -> float:
        return float(self._values[number_of(joint, self._names, "joint")])

    def __setitem__(self, joint: str | int, value: float) -> None:
        self.values = {self._names[number_of(joint, self._names, "joint")]: value}

    def __iter__(self) -> Iterator[float]:
        return map(float, self._values)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<Joints: {', '.join(self._names) or 'none'}>"

    def _merged(self, values: Mapping[str, float]) -> Sequence[float]:
        merged = dict(zip(self._names, self._values.tolist(), strict=True))
        for name in values.keys() - merged.keys():
            if (leader := self._leaders.get(name)) is None:
                raise ValueError(
                    f"No joint to set is named {name!r}.{checks.suggestion(str(name), self._names)}"
                )
            if leader not in values:  # robots report both
                raise ValueError(f"The joint {name!r} mimics {leader!r}. Set that one instead.")
        return [values.get(name, old) for name, old in merged.items()]


explain(Joints, changed="Filter on the Transforms of its links.")
