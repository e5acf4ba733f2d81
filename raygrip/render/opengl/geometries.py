"""Draws batches of meshes, lines and point clouds, for the eye and for the sun."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import numpy as np
from OpenGL import GL

from raygrip.scene import Lines, Mesh
from raygrip.scene.columns import NO_ROWS, Rows
from raygrip.scene.geometry import Form, Geometry, Snapshot

from ..plan.draw_lists import DrawLists
from ..plan.drawables import Drawables
from ..plan.material_slots import PLAIN, Look
from ..plan.packing import pack
from ..plan.sort_keys import LOOK_SHIFT, MIRRORED, NUMBER_MASK, SLOT_SHIFT, TWO_SIDED
from ..plan.visible_set import DrawBatch
from ..stats import tally
from .fast_gl import bare
from .objects import COLOR, NORMAL, POSITION, UV, Program, Table, VertexArray
from .state import set_missing_attributes
from .textures import Textures

Pass = Literal["opaque", "blended", "shadow"]

_NO_TEXTURE, _BY_UVS, _AS_GLOBE = range(3)
_UNIFORMS = "first", "radius", "alpha_cutoff", "mapping"


class Uploaded:
    """One geometry on the graphics card."""

    def __init__(self) -> None:
        self.array = VertexArray()
        self.indices: Rows | None = None
        self._form: Form | None = None

    def follow(self, geometry: Geometry, snapshot: Snapshot) -> None:
        """All comes from one snapshot, as the driver would read past the end of a shorter buffer."""
        if snapshot.form is not self._form:
            self._reshape(geometry, snapshot.form)
        self.array.set(COLOR, snapshot.colors)

    def _reshape(self, geometry: Geometry, form: Form) -> None:
        packed = pack(geometry, form)
        for attribute, values in ((POSITION, packed.positions), (NORMAL, packed.normals), (UV, packed.uvs)):
            self.array.set(attribute, values)
        if packed.indices is not None and packed.indices is not self.indices:
            self.array.indices.write(packed.indices)
        self.indices, self.radius, self.has_uvs = packed.indices, form.margin, packed.uvs is not None
        self.count = len(packed.positions) if packed.indices is None else packed.indices.size
        self.kind = (
            "mesh" if isinstance(geometry, Mesh) else "lines" if isinstance(geometry, Lines) else "points"
        )
        self._form = form

    def draw(self, instances: int) -> None:
        self.array.bind()
        tally.draw_calls += 1
        if self.kind == "points":
            bare.glDrawArraysInstanced(GL.GL_POINTS, 0, self.count, instances)
        else:
            primitive = GL.GL_TRIANGLES if self.kind == "mesh" else GL.GL_LINES
            bare.glDrawElementsInstanced(primitive, self.count, GL.GL_UNSIGNED_INT, None, instances)
        if self.array.has(NORMAL) or self.array.has(COLOR):
            set_missing_attributes()


class GeometryPainter:
    def __init__(self, drawables: Drawables, textures: Textures) -> None:
        self._drawables, self._textures = drawables, textures
        self._programs: dict[tuple[str, bool, bool], Program] = {}
        self._instances = Table("instances", GL.GL_RGBA32F)
        self._orders: dict[Pass, tuple[Table, Rows]] = {
            name: (Table("order", GL.GL_R32I), NO_ROWS) for name in ("opaque", "blended", "shadow")
        }
        self._uploaded: dict[int, Uploaded] = {}

    def upload(self, lists: DrawLists, afresh: bool) -> None:
        """Send only what differs from the last frame."""
        self._follow_geometries()
        data = self._drawables.data
        if afresh or self._instances.size != data.nbytes:
            if len(data):
                self._instances.write(data)
        elif len(lists.changed):
            # Rows that lie near each other go in one call, which costs more than a few spare rows.
            rows = np.sort(lists.changed)
            for run in np.split(rows, np.flatnonzero(np.diff(rows) > 256) + 1):
                self._instances.patch(int(run[0]) * data[0].nbytes, data[run[0] : run[-1] + 1])
        self._set_order("opaque", lists.seen_rows)
        self._set_order("blended", lists.blended_rows)
        self._set_order("shadow", lists.shadow_rows)

    def draw(self, batches: Iterable[DrawBatch], which: Pass) -> None:
        self._instances.texture.bind()
        self._orders[which][0].texture.bind()
        set_missing_attributes()
        shadow, faces, program = which == "shadow", None, None
        for key, first, instances in batches:
            if key & (MIRRORED | TWO_SIDED) != faces:
                faces = key & (MIRRORED | TWO_SIDED)
                # An open surface casts a shadow whichever way it faces.
                (bare.glDisable if faces & TWO_SIDED or shadow else bare.glEnable)(GL.GL_CULL_FACE)
                bare.glFrontFace(GL.GL_CW if faces & MIRRORED else GL.GL_CCW)
            uploaded = self._geometry(key >> SLOT_SHIFT & NUMBER_MASK)
            look = self._drawables.looks.by_number[key >> LOOK_SHIFT & NUMBER_MASK]
            detailed = (
                look.alpha_cutoff is not None if shadow else look is not PLAIN or uploaded.kind != "mesh"
            )
            if (wanted := self._program(uploaded.kind, detailed, shadow)) is not program:
                program = wanted
                wanted.use()
            bare.glUniform1i(wanted.uniforms["first"], first)
            if detailed:
                self._set_details(wanted, uploaded, look)
            uploaded.draw(instances)

    def _set_details(self, program: Program, uploaded: Uploaded, look: Look) -> None:
        mapping = _NO_TEXTURE if look.texture is None else _BY_UVS if uploaded.has_uvs else _AS_GLOBE
        bare.glUniform1i(program.uniforms["mapping"], mapping)
        bare.glUniform1f(program.uniforms["radius"], uploaded.radius)
        bare.glUniform1f(
            program.uniforms["alpha_cutoff"], -1 if look.alpha_cutoff is None else look.alpha_cutoff
        )
        if look.texture is not None:
            self._textures.bind(look.texture)

    def _program(self, kind: str, detailed: bool, shadow: bool) -> Program:
        """Plain meshes have one of their own, as a shader that may discard is denied early depth tests."""
        if (program := self._programs.get((kind, detailed, shadow))) is None:
            stages = {
                "mesh": ("instance.vert", "shadow.frag" if shadow else "mesh.frag"),
                "lines": ("instance.vert", "lines.geom", "lines.frag"),
                "points": ("instance.vert", "points.frag"),
            }[kind]
            defines = (kind.upper(), "DETAILED") if detailed else (kind.upper(),)
            program = self._programs[kind, detailed, shadow] = Program(stages, _UNIFORMS, defines)
        return program

    def _geometry(self, slot: int) -> Uploaded:
        if slot not in self._uploaded:
            geometry = self._drawables.slots.geometries[slot]
            assert geometry is not None
            self._uploaded[slot] = Uploaded()
            self._uploaded[slot].follow(geometry, self._drawables.slots.snapshots[slot])
        return self._uploaded[slot]

    def _follow_geometries(self) -> None:
        drawables = self._drawables
        for slot in (drawables.reshaped | drawables.recolored) & self._uploaded.keys():
            if (geometry := drawables.slots.geometries[slot]) is None:
                self._uploaded.pop(slot).array.delete()
            else:
                self._uploaded[slot].follow(geometry, drawables.slots.snapshots[slot])
        drawables.reshaped.clear()
        drawables.recolored.clear()

    def _set_order(self, which: Pass, rows: Rows) -> None:
        table, old = self._orders[which]
        if rows is not old and len(rows):
            if not np.array_equal(rows, old):
                table.write(rows)
            self._orders[which] = table, rows
