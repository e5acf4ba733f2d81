"""Models the skin of a bare hand, and writes it into the package: `python -m tools.hand_skin`.

The hand is a distance field of rounded cones that melt into each other. A net is drawn over its surface,
and each vertex follows the bones that are nearest along the skin.
"""

import itertools

import numpy as np

from raygrip.interaction.hand_skin import BONES, FILE, frames
from raygrip.scene import Quat, Vec3
from raygrip.xr.skeleton import FINGERS, THUMB, WRIST, posed_hand

CELL = 0.0048
PATCH, BONES_IN_PATCH = 64, 7
SPREADS_DEG = 16, 0, -16, -34
BENDS_DEG = 15, 25, 15
FINGER_RADII = np.outer((1, 1.02, 0.97, 0.9), (0.0106, 0.0097, 0.0086, 0.0076))
THUMB_RADII = np.array((0.015, 0.0118, 0.0102, 0.0084))


def rest_pose():
    """A right hand with its fingers apart, so that they do not grow together, and a little bent."""
    joints = posed_hand("right", Vec3(0, 0, 0), Quat(), 0, 0, False).copy()
    joints[:, :3] -= joints[0, :3]
    for finger, spread in zip(FINGERS, SPREADS_DEG, strict=True):
        lengths = np.linalg.norm(np.diff(joints[finger[1:], :3], axis=0), axis=1)
        for joint, length, bend in zip(finger[2:], lengths, np.cumsum(BENDS_DEG), strict=True):
            way = Quat.from_euler(yaw_deg=spread, pitch_deg=-bend).forward
            joints[joint, :3] = joints[joint - 1, :3] + length * np.array(way)
    return joints


def cone(points, start, end, first, last, squash=(1, 1, 1)):
    """The distance to a cone with round ends of these radii."""
    along = np.subtract(end, start)
    share = ((points - start) @ along / (along @ along)).clip(0, 1)
    offsets = (points - start - share[..., None] * along) / squash
    return np.linalg.norm(offsets, axis=-1) - (first + share * (last - first))


def melt(a, b, reach):
    return np.minimum(a, b) - np.maximum(reach - abs(a - b), 0) ** 2 / (4 * reach)


def distance(points, at):
    def chain(joints, radii):
        bones = zip(itertools.pairwise(joints), itertools.pairwise(radii), strict=True)
        return np.min([cone(points, at[a], at[b], *ends) for (a, b), ends in bones], axis=0)

    palm = cone(
        points, at[WRIST] + (0, -0.003, 0.01), at[WRIST] - (0, 0.003, 0.02), 0.0165, 0.015, (1.5, 1, 1)
    )
    bones = np.min(
        [chain(f[:2], (0.012, r[0] - 0.002)) for f, r in zip(FINGERS, FINGER_RADII, strict=True)], axis=0
    )
    knuckles = [at[finger[1]] + (0, -0.003, 0.004) for finger in FINGERS]
    fan = [a + share * (b - a) for a, b in itertools.pairwise(knuckles) for share in np.linspace(0, 1, 6)]
    flesh = np.min([cone(points, (0.45 * end[0], -0.004, 0.028), end, 0.0135, 0.0098) for end in fan], axis=0)
    heel = cone(points, (0.016, -0.01, 0.028), (0.031, -0.008, -0.008), 0.012, 0.008)
    palm = melt(melt(palm, melt(bones, flesh, 0.003), 0.008), heel, 0.008)
    ends = [
        at[FINGERS[0][0]] + share * (at[FINGERS[0][1]] - at[FINGERS[0][0]])
        for share in np.linspace(0, 0.7, 8)
    ]
    web = np.min([cone(points, at[THUMB[1]], end - (0, 0.004, 0), 0.006, 0.009) for end in ends], axis=0)
    palm = melt(palm, melt(chain(THUMB[:2], THUMB_RADII[:2] - (0, 0.0025)), web, 0.006), 0.009)
    digits = [chain(finger[1:], radii) for finger, radii in zip(FINGERS, FINGER_RADII, strict=True)]
    return melt(palm, np.min([*digits, chain(THUMB[1:], THUMB_RADII[1:])], axis=0), 0.003)


def net(field, low, high):
    """A vertex in each cell that the surface passes through, and a quad around each edge that it cuts."""
    grid = np.stack(np.meshgrid(*map(np.arange, low, high, [CELL] * 3), indexing="ij"), axis=-1)
    inside, quads = field(grid) < 0, []
    for axis in range(3):
        step, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        for corner in np.argwhere(inside != np.roll(inside, -1, axis)):
            around = [corner - u - v, corner - v, corner, corner - u]
            quads.append(around[::-1] if inside[tuple(corner + step)] else around)
    cells, quads = np.unique(np.reshape(quads, (-1, 3)), axis=0, return_inverse=True)
    return low + (cells + 0.5) * CELL, quads.reshape(-1, 4)


def averaged(values, quads):
    """Each vertex's value, as the mean of the quads around it."""
    total = np.zeros_like(values)
    np.add.at(total, quads, values[quads].mean(axis=1, keepdims=True))
    return total / np.bincount(quads.ravel())[:, None]


def model():
    joints = rest_pose()
    at = joints[:, :3]

    def field(points):
        return distance(points, at)

    def slope(points, step):
        change = np.column_stack([field(points + way) - field(points - way) for way in step * np.eye(3)])
        return change / np.linalg.norm(change, axis=1, keepdims=True)

    vertices, quads = net(field, at.min(axis=0) - 0.04, at.max(axis=0) + 0.04)
    for _ in range(5):
        vertices = averaged(vertices, quads)
        for _ in range(3):
            vertices -= field(vertices)[:, None] * slope(vertices, 1e-4)

    gaps = np.column_stack([cone(vertices, at[a], at[b], 0, 0) for a, b in BONES])
    gaps[:, 0] = cone(vertices, at[WRIST], at[WRIST] + (0, 0, 0.02), 0, 0)
    gaps[:, 1] -= 0.003  # the ball of the thumb is thick
    weights = np.eye(len(BONES))[gaps.argmin(axis=1)]
    in_palm = weights[:, [0, 1, 4, 8, 12, 16]].any(axis=1) & (vertices[:, 2] > -0.02)
    for round_ in range(14):
        weights = np.where((in_palm | (round_ >= 11))[:, None], averaged(weights, quads), weights)

    order = np.lexsort((vertices[:, 2], weights.argmax(axis=1)))
    faces = np.argsort(order)[quads[:, [0, 1, 2, 0, 2, 3]]].reshape(-1, 3)
    patches = np.pad(order, (0, -len(order) % PATCH), "edge").reshape(-1, PATCH)
    weights = weights[patches].transpose(0, 2, 1)
    bones = np.argsort(-weights.max(axis=2), kind="stable")[:, :BONES_IN_PATCH]
    sums = np.take_along_axis(weights, bones[..., None], 1).cumsum(axis=1)
    places = np.zeros((2, len(vertices), 4))
    places[0, :, :3], places[0, :, 3], places[1, :, :3] = vertices, 1, slope(vertices, 0.003)
    rest = np.tile(np.eye(4), (len(BONES), 1, 1))
    rest[..., :3] = frames(joints, "right")
    parts = {
        "places": places[:, patches].swapaxes(2, 3).astype("<f4"),
        "weights": np.diff(np.rint(255 * sums / sums[:, -1:]), axis=1, prepend=0).astype("u1"),  # they add up
        "bones": bones.astype("u1"),
        "faces": faces.astype("<u2"),
        "unbind": np.linalg.inv(rest).astype("<f8"),
    }
    return np.array(tuple(parts.values()), [(name, part.dtype, part.shape) for name, part in parts.items()])


if __name__ == "__main__":
    np.save(FILE, made := model())
    print(f"{FILE.name}: {len(made['faces']):,} triangles")
