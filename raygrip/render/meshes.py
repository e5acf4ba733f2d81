"""Draws batches of mesh instances, for the eye and for the sun."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from OpenGL import GL

from raygrip.scene import Mesh
from raygrip.scene.color import to_linear
from raygrip.scene.columns import NO_ROWS, Rows

from .draw_lists import MIRRORED, TWO_SIDED, Batch, Drawables
from .gl import Program, Table, VertexArray


class MeshPainter:
    def __init__(self, drawables: Drawables) -> None:
        self._drawables = drawables
        self._lit = Program("mesh.vert", "mesh.frag", "first")
        self._depth_only = Program("mesh.vert", "shadow.frag", "first")
        self._instances = Table("instances", GL.GL_RGBA32F)
        self._order = Table("order", GL.GL_R32I)
        self._last_order: Rows = NO_ROWS
        self._meshes: dict[int, tuple[VertexArray, int]] = {}

    def upload(self, changed: Rows, order: Rows) -> None:
        """Send only what differs from the last frame."""
        slots, data = self._drawables.slots, self._drawables.data
        for slot in slots.changed & self._meshes.keys():
            self._meshes.pop(slot)[0].delete()
        slots.changed.clear()
        if self._instances.size != data.nbytes and len(data):
            self._instances.write(data)
        elif len(changed):
            # Rows that lie near each other go in one call, which costs more than a few spare rows.
            rows = np.sort(changed)
            for run in np.split(rows, np.flatnonzero(np.diff(rows) > 256) + 1):
                self._instances.patch(int(run[0]) * data[0].nbytes, data[run[0] : run[-1] + 1])
        if len(order) and not np.array_equal(order, self._last_order):
            self._order.write(order)
            self._last_order = order
        self._instances.texture.bind()
        self._order.texture.bind()

    def draw(self, batches: Iterable[Batch], *, depth_only: bool = False) -> None:
        program = self._depth_only if depth_only else self._lit
        program.use()
        faces = None
        for batch in batches:
            if batch.faces != faces:
                faces = batch.faces
                # An open surface casts a shadow whichever way it faces.
                (GL.glDisable if faces & TWO_SIDED or depth_only else GL.glEnable)(GL.GL_CULL_FACE)
                GL.glFrontFace(GL.GL_CW if faces & MIRRORED else GL.GL_CCW)
            if batch.mesh not in self._meshes:
                mesh = self._drawables.slots.geometries[batch.mesh]
                assert mesh is not None
                self._meshes[batch.mesh] = _upload(mesh), mesh.faces.size
            vertex_array, indices = self._meshes[batch.mesh]
            vertex_array.bind()
            GL.glUniform1i(program.uniforms["first"], batch.first)
            GL.glDrawElementsInstanced(GL.GL_TRIANGLES, indices, GL.GL_UNSIGNED_INT, None, batch.instances)


def _upload(mesh: Mesh) -> VertexArray:
    vertices = np.empty((len(mesh.vertices), 10), np.float32)
    with np.errstate(over="ignore"):
        vertices[:, :3] = mesh.vertices
        vertices[:, 3:6] = 0 if mesh.normals is None else mesh.normals
    vertices[:, 6:] = 1 if mesh.colors is None else to_linear(mesh.colors / 255)
    vertex_array = VertexArray((3, 3, 4))
    vertex_array.vertices.write(vertices)
    vertex_array.indices.write(mesh.faces)
    return vertex_array
