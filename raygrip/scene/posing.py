"""The kernels of animations, skins and morph targets. Only models that move need them."""

import math

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import helper, kernel

from .clips import COLUMN, CUBIC, KEYS, LINEAR, METHOD, ROTATION, TARGET, TIMES, VALUES, WEIGHTS, WIDTH
from .columns import READ_ONLY_FLOATS, Floats, Rows

Longs = NDArray[np.int64]
Singles = NDArray[np.float32]

STILL = 1e-9
"""A joint that has moved by less has only been carried along with its mesh, and rounded."""


@helper
def _key_before(keys: Floats, first: int, count: int, time: float) -> int:
    low, high = 0, count
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if keys[first + middle] <= time else (low, middle)
    return low


@helper
def _arc(keys: Floats, start: int, share: float) -> tuple[float, float]:
    """How much of two neighbouring quaternions makes the one that far along the shorter arc."""
    cosine = 0.0
    for part in range(4):
        cosine += keys[start + part] * keys[start + 4 + part]
    sign = math.copysign(1.0, cosine)
    if abs(cosine) > 0.999999:
        return 1 - share, sign * share
    angle = math.acos(abs(cosine))
    return math.sin((1 - share) * angle), sign * math.sin(share * angle)


@kernel("void(i8[:, ::1], f8[::1], i4[::1], f8, f8[:, ::1], f8[::1])", allocates=False)
def sample(tracks: Longs, keys: Floats, rows: Rows, time: float, local: Floats, weights: Floats) -> None:
    """Write what a clip has at this time. `rows` has the row of each track's entity, or -1."""
    for index in range(len(tracks)):
        track = tracks[index]
        column, width, method, times = track[COLUMN], track[WIDTH], track[METHOD], track[TIMES]
        if column != WEIGHTS and rows[index] < 0:
            continue
        out = weights[track[TARGET] :] if column == WEIGHTS else local[rows[index], column:]
        key = _key_before(keys, times, track[KEYS], time)
        start = track[VALUES] + width * (3 * key + 1 if method == CUBIC else key)
        between = key + 1 < track[KEYS] and time > keys[times + key]
        span = keys[times + key + 1] - keys[times + key] if between else 1.0
        t = (time - keys[times + key]) / span
        if between and method == LINEAR:
            before, after = _arc(keys, start, t) if column == ROTATION else (1 - t, t)
            for part in range(width):
                out[part] = before * keys[start + part] + after * keys[start + width + part]
        elif between and method == CUBIC:  # each key is its tangent in, its value and its tangent out
            after = t * t * (3 - 2 * t)
            for part in range(width):
                at = start + part
                bend = t * (1 - t) * ((1 - t) * keys[at + width] - t * keys[at + 2 * width])
                out[part] = (1 - after) * keys[at] + after * keys[at + 3 * width] + span * bend
        else:
            for part in range(width):
                out[part] = keys[start + part]
        if column == ROTATION:
            length = math.sqrt(out[0] ** 2 + out[1] ** 2 + out[2] ** 2 + out[3] ** 2)
            for part in range(4):
                out[part] = out[part] / length if length > 0 else part // 3


@helper
def _compose(first: Floats, second: Floats, out: Floats) -> None:
    for i in range(3):
        for j in range(4):
            out[i, j] = first[i, 0] * second[0, j] + first[i, 1] * second[1, j] + first[i, 2] * second[2, j]
        out[i, 3] += first[i, 3]


@helper
def _cofactor(m: Floats, i: int, j: int) -> float:
    a, b, c, d = (i + 1) % 3, (i + 2) % 3, (j + 1) % 3, (j + 2) % 3
    return float(m[a, c] * m[b, d] - m[a, d] * m[b, c])


@helper
def _invert(m: Floats, out: Floats) -> bool:
    volume = m[0, 0] * _cofactor(m, 0, 0) + m[0, 1] * _cofactor(m, 0, 1) + m[0, 2] * _cofactor(m, 0, 2)
    for i in range(3):
        out[i, 3] = 0
        for j in range(3):
            out[i, j] = _cofactor(m, j, i) / volume
            out[i, 3] -= out[i, j] * m[j, 3]
    return bool(volume != 0)


@kernel(f"b1(i4[::1], b1, i4[:, ::1], i4[::1], {'f8[:, :, ::1], ' * 5}i8[::1], i8)")
def pose(
    moved: Rows,
    afresh: bool,
    skins: Rows,
    joint_rows: Rows,
    matrices: Floats,
    inverse_binds: Floats,
    reaches: Floats,
    palette: Floats,
    boxes: Floats,
    epochs: Longs,
    epoch: int,
) -> bool:
    """Follow the rows that moved, in the palette and the box of each skin. Returns whether any changed.

    A skin is its mesh's row, its first joint and the end of its joints. Its box and epoch are at the first.
    """
    marks = np.zeros(len(matrices) + 1, np.bool_)  # the last is for the row -1
    for row in moved:
        marks[row] = True
    inverse, placed, new, any_changed = np.empty((3, 4)), np.empty((3, 4)), np.empty((3, 4)), False
    for skin in range(len(skins)):
        row, first, end = skins[skin, 0], skins[skin, 1], skins[skin, 2]
        touched = afresh or marks[row]
        for joint in range(first, end):
            touched |= marks[joint_rows[joint]]
        changed = afresh
        if touched and row >= 0 and _invert(matrices[row], inverse):
            for joint in range(first, end):
                if joint_rows[joint] >= 0:
                    _compose(inverse, matrices[joint_rows[joint]], placed)
                    _compose(placed, inverse_binds[joint], new)
                    for i in range(3):
                        for j in range(4):
                            if abs(new[i, j] - palette[joint, i, j]) > STILL * abs(new[i, j]) + STILL**2:
                                palette[joint, i, j], changed = new[i, j], True
        if not changed:
            continue
        # A vertex is a mean of where its joints would each put it, so it is inside the box around theirs.
        for i in range(3):
            low, high = np.inf, -np.inf
            for joint in range(first, end):
                least = most = palette[joint, i, 3]
                for j in range(3):
                    a = palette[joint, i, j] * reaches[joint, 0, j]
                    b = palette[joint, i, j] * reaches[joint, 1, j]
                    least, most = least + min(a, b), most + max(a, b)
                low, high = min(low, least), max(high, most)
            boxes[first, 0, i], boxes[first, 1, i] = low, high
        epochs[first], any_changed = epoch, True
    return any_changed


@kernel(f"void({READ_ONLY_FLOATS}, i4[:, ::1], f8[:, ::1], f8[:, :, ::1])", nogil=True)
def reach(vertices: Floats, joints: Rows, weights: Floats, boxes: Floats) -> None:
    """Find the box around the vertices of each joint."""
    for joint in range(len(boxes)):
        for axis in range(3):
            boxes[joint, 0, axis], boxes[joint, 1, axis] = np.inf, -np.inf
    for vertex in range(len(vertices)):
        for place in range(4):
            if weights[vertex, place] > 0:
                joint = joints[vertex, place]
                for axis in range(3):
                    boxes[joint, 0, axis] = min(boxes[joint, 0, axis], vertices[vertex, axis])
                    boxes[joint, 1, axis] = max(boxes[joint, 1, axis], vertices[vertex, axis])


@helper
def _blend(palette: Floats, joints: Rows, weights: Floats, vertex: int, i: int) -> tuple[float, ...]:
    """A row of the vertex's own matrix."""
    a = b = c = d = 0.0
    for place in range(4):
        joint, weight = np.uint32(joints[vertex, place]), weights[vertex, place]
        a, b = a + weight * palette[joint, i, 0], b + weight * palette[joint, i, 1]
        c, d = c + weight * palette[joint, i, 2], d + weight * palette[joint, i, 3]
    return a, b, c, d


@kernel(
    f"void({READ_ONLY_FLOATS}, {READ_ONLY_FLOATS}, i4[:, ::1], f8[:, ::1], f8[:, :, ::1], f8[:, :, ::1],"
    " f8[:, ::1])",
    nogil=True,
    allocates=False,
)
def bend(
    vertices: Floats,
    normals: Floats,
    joints: Rows,
    weights: Floats,
    palette: Floats,
    out: Floats,
    box: Floats,
) -> None:
    """Pose the vertices into `out[0]`, and any normals into `out[1]`, as mesh.vert does. Widen the box."""
    for n in range(len(vertices)):
        a, b, c, px = _blend(palette, joints, weights, n, 0)
        d, e, f, py = _blend(palette, joints, weights, n, 1)
        g, h, i, pz = _blend(palette, joints, weights, n, 2)
        x, y, z = vertices[n, 0], vertices[n, 1], vertices[n, 2]
        place = a * x + b * y + c * z + px, d * x + e * y + f * z + py, g * x + h * y + i * z + pz
        for axis in range(3):
            out[0, n, axis] = place[axis]
            box[0, axis], box[1, axis] = min(box[0, axis], place[axis]), max(box[1, axis], place[axis])
        if len(normals):
            x, y, z = normals[n, 0], normals[n, 1], normals[n, 2]
            first, second, third = e * i - f * h, f * g - d * i, d * h - e * g
            u = first * x + second * y + third * z
            v = (c * h - b * i) * x + (a * i - c * g) * y + (b * g - a * h) * z
            w = (b * f - c * e) * x + (c * d - a * f) * y + (a * e - b * d) * z
            scale = 1 / max(math.sqrt(u * u + v * v + w * w), 1e-300)
            scale = math.copysign(scale, a * first + b * second + c * third)
            out[1, n, 0], out[1, n, 1], out[1, n, 2] = u * scale, v * scale, w * scale


@kernel(f"void({READ_ONLY_FLOATS}, i8[::1], i4[::1], f4[:, ::1], f8[::1], b1, f8[:, ::1])", nogil=True)
def morph(
    base: Floats, starts: Longs, moved: Rows, shifts: Singles, weights: Floats, unit: bool, out: Floats
) -> None:
    """Add each target's shifts, from its start to the next, to the rows that they move."""
    for row in range(len(base)):
        for axis in range(3):
            out[row, axis] = base[row, axis]
    for target in range(len(weights)):
        if weights[target]:
            for place in range(starts[target], starts[target + 1]):
                for axis in range(3):
                    out[moved[place], axis] += weights[target] * shifts[place, axis]
    for row in range(len(out) if unit else 0):
        scale = 1 / max(math.sqrt(out[row, 0] ** 2 + out[row, 1] ** 2 + out[row, 2] ** 2), 1e-300)
        for axis in range(3):
            out[row, axis] *= scale
