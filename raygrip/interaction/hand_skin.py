"""The skin of a bare hand. `python -m tools.hand_skin` models it, and here it is laid over tracked joints."""

from __future__ import annotations

import functools
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.columns import Floats, Rows
from raygrip.xr import Side
from raygrip.xr.skeleton import FINGERS, THUMB, WRIST

FILE = Path(__file__).with_suffix(".npy")
BONES = np.array([(WRIST, FINGERS[1][1]), *(bone for chain in (THUMB, *FINGERS) for bone in pairwise(chain))])

_ACROSS = np.array([(1, 0, 0), *[(0, 0.7, 0.7)] * 3, *[(1, 0, 0)] * 16])
"""For each bone, a way in which it never points: towards the little finger, the back and the fingertips."""
_NEXT, _AFTER = np.array([1, 2, 0]), np.array([2, 0, 1])


def frames(joints: Floats, side: Side) -> Floats:
    """For each bone, two rows across it, one along it, and its start. A left hand's are mirrored.

    Only the joints' positions count, as runtimes differ in how they roll the thumb and in their radii.
    """
    made, mirror = np.empty((len(BONES), 4, 3)), 1 if side == "right" else -1
    starts = made[:, 3] = joints[BONES[:, 0], :3]
    along = made[:, 2] = joints[BONES[:, 1], :3] - starts
    lengths = _lengths(along)
    knuckles = starts[17] - starts[5]
    palm = np.array([knuckles, mirror * _cross(knuckles, along[0]), along[0]])
    up = _cross(_ACROSS @ (palm / _lengths(palm)), along)
    up *= lengths.sum() / _lengths(up)
    made[:, 0], made[:, 1] = _cross(along / lengths, up), mirror * up
    return made


def palette_of(joints: Floats, side: Side) -> Floats:
    """For each bone, the 4x3 matrix that takes rows of the model's points to tracking space."""
    return _model()[2] @ frames(joints, side)


def at_rest() -> tuple[NDArray[Any], ...]:
    """The model's vertices and normals, and the four bones that move each most, with their weights."""
    model = np.load(FILE)
    vertices, normals = model["places"][:, :, :3].transpose(0, 1, 3, 2).reshape(2, -1, 3)
    weights = model["weights"].transpose(0, 2, 1)
    most = weights.argsort()[..., -4:]
    bones = np.take_along_axis(model["bones"][:, None], most, 2).reshape(-1, 4)
    weights = np.take_along_axis(weights, most, 2).reshape(-1, 4)
    return vertices, normals, bones, weights / weights.sum(axis=1, keepdims=True)


def skin(palette: Floats) -> tuple[Floats, Floats]:
    """Its vertices and normals."""
    shares, bones, *_ = _model()
    matrices = palette.astype(np.float32).take(bones, axis=0)
    placed = matrices.reshape(len(bones), -1, 3).transpose(0, 2, 1) @ shares
    vertices, normals = placed.transpose(0, 2, 1, 3).reshape(2, 3, -1)
    return vertices.T, normals.T


def faces(side: Side) -> Rows:
    return _model()[3][:, :: 1 if side == "right" else -1]


@functools.cache
def _model() -> tuple[NDArray[Any], Rows, Floats, Rows]:
    """Vertices come in patches that each follow a few bones, so that posing one is a small matrix product.

    The first array has every vertex and every normal once for each of those bones, times its weight.
    """
    model = np.load(FILE)
    shares = model["places"][:, :, None] * (model["weights"] * np.float32(1 / 255))[:, :, None]
    return (
        shares.reshape(*shares.shape[:2], -1, shares.shape[-1]),
        model["bones"],
        model["unbind"],
        model["faces"],
    )


def _cross(a: Floats, b: Floats) -> Floats:
    """Several times faster than numpy's."""
    return a.take(_NEXT, -1) * b.take(_AFTER, -1) - a.take(_AFTER, -1) * b.take(_NEXT, -1)


def _lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt(np.add.reduce(rows * rows, axis=1, keepdims=True)) + 1e-12)
