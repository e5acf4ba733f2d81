"""Searches a large skinned mesh without posing all of it, which would take most of a frame.

Its faces are taken in patches. Each is inside the box around all the places where its joints could put it,
and only those whose box a probe touches are posed.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from raygrip._base.jit import kernel
from raygrip.scene.columns import READ_ONLY_FLOATS, READ_ONLY_ROWS, Floats, Rows
from raygrip.scene.geometry import GeometryForm
from raygrip.scene.skins import Skin

Flags = NDArray[np.bool_]

FACES = 64
"""In a patch."""


@kernel(f"void({READ_ONLY_FLOATS}, {READ_ONLY_ROWS}, i4[::1], i4[:, ::1], f8[:, :, ::1], b1[:, ::1])")
def _measure(vertices: Floats, faces: Rows, order: Rows, joints: Rows, boxes: Floats, follows: Flags) -> None:
    """Widen the box of each patch as it is stored, and mark its joints."""
    for place in range(len(order)):
        patch = place // FACES
        for corner in range(3):
            vertex = faces[order[place], corner]
            for axis in range(3):
                boxes[patch, 0, axis] = min(boxes[patch, 0, axis], vertices[vertex, axis])
                boxes[patch, 1, axis] = max(boxes[patch, 1, axis], vertices[vertex, axis])
            for each in range(4):
                follows[patch, joints[vertex, each]] = True


@kernel("void(f8[:, :, ::1], b1[:, ::1], f8[:, :, ::1], f8[::1], b1[::1])")
def _touch(boxes: Floats, follows: Flags, placed: Floats, probe: Floats, touched: Flags) -> None:
    """Mark the patches that the probe may touch. It is a start, a direction, a length and a radius."""
    for patch in range(len(boxes)):
        enter, leave = 0.0, probe[6]
        for i in range(3):
            low, high = np.inf, -np.inf
            for joint in range(len(placed)):
                if follows[patch, joint]:
                    least = most = placed[joint, i, 3]
                    for j in range(3):
                        a, b = (
                            placed[joint, i, j] * boxes[patch, 0, j],
                            placed[joint, i, j] * boxes[patch, 1, j],
                        )
                        least, most = least + min(a, b), most + max(a, b)
                    low, high = min(low, least), max(high, most)
            pad = probe[7] + 1e-9 * (abs(low) + abs(high))
            low, high = low - pad - probe[i], high + pad - probe[i]
            if probe[3 + i]:
                a, b = low / probe[3 + i], high / probe[3 + i]
                enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
            elif low > 0 or high < 0:
                leave = -1.0
            if enter > leave:
                break
        touched[patch] |= enter <= leave


class Patches:
    """`vertices` and `normals` are posed only where the last probes came near."""

    def __init__(self, form: GeometryForm, skin: Skin, faces: Rows, order: Rows) -> None:
        self.form, self._skin, self._faces, self._order = form, skin, faces, order
        self.vertices = np.empty_like(form.vertices)
        self.normals = None if form.normals is None else np.empty_like(form.normals)
        count = -(-len(order) // FACES)
        self._boxes = np.tile(np.array([[np.inf], [-np.inf]]), (count, 1, 3))
        self._follows = np.zeros((count, len(skin.influences.inverse_binds)), np.bool_)
        _measure(form.vertices, faces, order, skin.influences.joints, self._boxes, self._follows)

    def near(self, probe: tuple[Any, ...], matrices: Floats) -> Rows:
        """Pose the faces that the probe may touch, in any of these instances. Returns one or more."""
        touched, palette = np.zeros(len(self._boxes), np.bool_), self._skin.palette
        for matrix in matrices:
            placed = matrix[:, :3] @ palette
            placed[:, :, 3] += matrix[:, 3]
            _touch(self._boxes, self._follows, placed, np.array(probe[1:], np.float64), touched)
        touched[0] |= not touched.any()
        chosen = self._order[touched.repeat(FACES)[: len(self._order)]]
        used = np.zeros(len(self.vertices), np.bool_)
        used[self._faces.take(chosen, axis=0)] = True
        rows = np.flatnonzero(used)
        self.vertices[rows], normals, _ = self._skin.bent(self.form, rows)
        if self.normals is not None:
            self.normals[rows] = normals
        return chosen
