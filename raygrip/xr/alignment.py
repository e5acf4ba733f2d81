"""The rigid fit of a model's points to where they were touched."""

from __future__ import annotations

import json
import math
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.columns import Floats
from raygrip.scene.space import Space
from raygrip.scene.user_space import UserSpace

from .input import Pose

THINNEST = 0.02
"""Points that spread less than this share of their length sideways count as a line."""
MOST_SIZE_RATIO = 1.5
_UNITS = {"millimetres": 1000.0, "centimetres": 100.0, "inches": 1 / 0.0254}


class Alignment:
    """The pose of a real object in tracking space, from a rigid least-squares fit of three or more points.

    `points` are in the object's own coordinates, and `touched` are the same points in tracking space. Both
    are in metres.

    ```python
    fit = rg.Alignment([(0, 0, 0), (0.5, 0, 0), (0, 0, 0.3)], [(1, 1, 0), (1.5, 1, 0), (1, 1, 0.3)])
    print(f"{fit.error * 1000:.1f} mm")
    fit.apply(app.spawn(rg.Mesh.axes(), rg.Transform()))
    ```

    Raises `ValueError` if the points lie on a line, or if the two sets differ in scale or are mirror images.
    """

    def __init__(self, points: ArrayLike, touched: ArrayLike) -> None:
        self._points = own = checked_points(points, "points")
        self._touched = real = checked_points(touched, "touched points")
        if len(own) != len(real):
            raise ValueError(f"There are {len(own)} points and {len(real)} touched ones. Give one for each.")
        turn = _best_turn(own - own.mean(0), real - real.mean(0))
        shift = real.mean(0) - turn @ own.mean(0)
        self.pose: Pose = Pose(Vec3(*shift.tolist()), Quat.from_matrix(turn), True, True)
        """The pose of the object in tracking space."""
        self.errors: Floats = np.linalg.norm(own @ turn.T + shift - real, axis=1)
        """The distance of each fitted point from where it was touched, in metres."""
        self.error: float = _size(self.errors)
        """The root mean square of `errors`."""

    def __repr__(self) -> str:
        return f"<Alignment of {len(self.errors)} points, with an error of {self.error * 1000:.1f} mm>"

    def apply(self, entity: Entity, *, move: Entity | None = None) -> None:
        """Make `entity` appear where the real object is. The fit's `points` are in that entity's coordinates.

        `move` is the entity that gets moved: `entity` itself by default, one of its ancestors, or
        `app.origin.entity` to move the user instead.
        """
        moved = checked_mover(entity, move)
        user = entity.world.resource(UserSpace)
        tracking = user.tracking()
        real = Space(tracking.to_world(self.pose.position), tracking.rotation(self.pose.rotation))
        step = real @ _place_of(entity).inverse()
        place = (step.inverse() if user.carries(moved) else step) @ _place_of(moved)
        moved[Transform].set_world_pose(place.position, place.turn)

    def save(self, path: str | PathLike[str]) -> None:
        """Save both sets of points as JSON. An old file is replaced only once the new one is complete."""
        target = checked_target(path)
        draft = target.with_name(f".{target.name}.part")
        try:
            draft.write_text(json.dumps({"points": self._points.tolist(), "touched": self._touched.tolist()}))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Alignment:
        """Load a saved alignment. It is correct while neither tracking space nor the object moves."""
        try:
            saved = json.loads(Path(path).read_bytes())
            return cls(saved["points"], saved["touched"])
        except (ValueError, KeyError, TypeError) as error:
            cause = f"It lacks {error}." if isinstance(error, KeyError) else str(error).rstrip(".") + "."
            raise ValueError(
                f"{path} holds no alignment. {cause} Delete it, or choose another file."
            ) from None


def checked_target(path: str | PathLike[str]) -> Path:
    target = Path(path)
    if not target.parent.is_dir():
        raise FileNotFoundError(f"{target} cannot be made, as there is no folder {target.parent}.")
    return target


def checked_mover(entity: Entity, move: Entity | None) -> Entity:
    moved = entity if move is None else move
    for each in (entity, moved):
        if not (isinstance(each, Entity) and Transform in each):
            raise TypeError(f"What is aligned or moved must be an entity with a Transform, not {each!r}.")
    if (moved in entity.lineage()) == entity.world.resource(UserSpace).carries(moved):
        raise ValueError(
            f"Moving {moved} cannot align {entity}. It must carry that entity or the user, but not both."
        )
    return moved


def checked_points(given: ArrayLike, what: str) -> Floats:
    try:
        points = np.array(given, np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"The {what} must be rows of three numbers, not {given!r}.") from None
    if points.size and (points.ndim != 2 or points.shape[1] != 3):
        raise ValueError(f"The {what} must have the shape (n, 3), not {points.shape}.")
    if len(points) < 3:
        raise ValueError(f"An alignment needs at least three {what}, and there are {len(points)}.")
    if not (finite := np.isfinite(points).all(axis=1)).all():
        raise ValueError(f"Row {finite.argmin()} of the {what} is not finite. Measure it again.")
    length, width, _ = np.linalg.svd(points - points.mean(0), compute_uv=False)
    if width <= max(THINNEST * length, 1e-9):
        raise ValueError(f"The {what} lie on a line, which leaves the turn about it open. Add one beside it.")
    return points


def _best_turn(own: Floats, real: Floats) -> Floats:
    """Kabsch's method, for points about their means."""
    _check_sizes(_size(own) / _size(real))
    left, _, right = np.linalg.svd(real.T @ own)
    turn: Floats = left @ right
    if np.linalg.det(turn) < 0:  # which points in a plane give by chance
        mirror, turn = turn, (left * (1, 1, -1)) @ right
        if _size(own @ turn.T - real) > max(4 * _size(own @ mirror.T - real), 0.1 * _size(real)):
            raise ValueError(
                "The touched points are a mirror image of the others. "
                "Two may be swapped, or an axis may have the wrong sign."
            )
    return turn


def _check_sizes(ratio: float) -> None:
    names, times = ("points", "touched points")[:: 1 if ratio > 1 else -1], max(ratio, 1 / ratio)
    if times > MOST_SIZE_RATIO:
        unit = next((name for name, per_metre in _UNITS.items() if abs(times / per_metre - 1) < 0.25), None)
        cure = (
            f"They seem to be in {unit}: give metres." if unit else "Check that both are the same, in metres."
        )
        raise ValueError(f"The {names[0]} lie {times:,.1f} times as far apart as the {names[1]}. {cure}")


def _size(rows: Floats) -> float:
    return math.sqrt((rows**2).sum() / len(rows))


def _place_of(entity: Entity) -> Space:
    frame = entity[GlobalTransform]
    return Space(frame.position, frame.rotation)
