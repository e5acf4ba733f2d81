"""Draws geometry in a world where some of it is cut, or is not for every viewer."""

from __future__ import annotations

import numpy as np
from OpenGL import GL

from raygrip.scene.limits import EVERYONE, FIRST_PLANE, MAX_PLANES, Limits, sees
from raygrip.scene.table import TransformTable

from ..plan.draw_lists import DrawLists
from ..plan.sections import Sections, sections_of
from ..plan.sort_keys import MIRRORED, TWO_SIDED
from ..plan.visible_set import Runs
from . import state
from .fast_gl import bare
from .geometries import GeometryPainter, Pass
from .objects import CUTS_BINDING, Buffer


class CutBlock:
    """The block `Cuts` of cut.glsl."""

    def __init__(self, table: TransformTable) -> None:
        self._table, self._buffer = table, Buffer()
        self._block = np.zeros((1 + MAX_PLANES, 4), np.float32)

    def use(self, limits: int) -> None:
        cuts = limits >> FIRST_PLANE
        numbers = [number for number in range(cuts.bit_length()) if cuts >> number & 1]
        self._block[0, 0], self._block[1 : 1 + len(numbers)] = len(numbers), self._table.planes[numbers]
        self._buffer.write(self._block)
        bare.glBindBufferBase(GL.GL_UNIFORM_BUFFER, CUTS_BINDING, self._buffer.handle)


class LimitedPainter:
    """It stands in for the `GeometryPainter`, and draws what `viewers` see."""

    def __init__(self, geometries: GeometryPainter, limits: Limits, table: TransformTable) -> None:
        self.viewers = EVERYONE
        self._geometries, self._limits, self._table = geometries, limits, table
        self._cuts = CutBlock(table)
        self._version, self._planes = -1, b""
        self._known: dict[int, tuple[Runs, Sections]] = {}  # by the ids of the runs
        self._used: dict[int, tuple[Runs, Sections]] = {}

    def begin_frame(self, lists: DrawLists) -> bool:
        """Returns whether a plane has moved, and so perhaps a shadow."""
        self._rows = {"opaque": lists.seen_rows, "blended": lists.blended_rows, "shadow": lists.shadow_rows}
        self._known, self._used = self._used if self._version == self._limits.version else {}, {}
        self._version, before, self._planes = self._limits.version, self._planes, self._table.planes.tobytes()
        return before != self._planes

    def fellows(self, casters: Runs) -> int:
        """A number that is equal for viewers who see the same of these, and so can share a shadow map."""
        unseen = {limits & EVERYONE for limits, _ in self._sections(casters, "shadow")} - {0}
        if not unseen:
            return EVERYONE
        alike = [
            v for v in range(1, EVERYONE) if all(sees(v, each) == sees(self.viewers, each) for each in unseen)
        ]
        return alike[0]

    def draw(self, runs: Runs, which: Pass) -> None:
        for limits, section in self._sections(runs, which):
            if not sees(self.viewers, limits):
                continue
            if not limits >> FIRST_PLANE:
                self._geometries.draw(section, which)
                continue
            self._cuts.use(limits)
            self._geometries.draw(section, which, "cut")
            if which == "opaque":
                self._draw_caps(section)

    def _draw_caps(self, runs: Runs) -> None:
        """The backs of one-sided meshes, a little nearer, so that a part that touches one stays behind it."""
        bare.glPolygonOffset(0.0, -16.0)
        bare.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        self._geometries.draw(runs[runs[:, 0] & TWO_SIDED == 0] ^ np.array([MIRRORED, 0, 0]), "opaque", "cap")
        bare.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        state.set_frame_state()

    def _sections(self, runs: Runs, which: Pass) -> Sections:
        if not len(runs):
            return []
        if (known := self._used.get(id(runs)) or self._known.get(id(runs))) is None:
            known = (
                runs,
                sections_of(runs, self._rows[which], self._table.limits, in_order=which == "blended"),
            )
        self._used[id(runs)] = known
        return known[1]
