"""Draws runs of meshes, lines and point clouds, for the eye and for the sun."""

from __future__ import annotations

from typing import Literal

import numpy as np
from OpenGL import GL

from raygrip.scene.columns import NO_ROWS, Rows

from ..plan.draw_lists import DrawLists
from ..plan.drawables import Drawables
from ..plan.sort_keys import (
    MAPPED,
    MIRRORED,
    PLAIN,
    STYLE_MASK,
    STYLE_SHIFT,
    STYLES,
)
from ..plan.visible_set import Runs
from ..programs import GEOMETRIES, MESH, Cut, Recipe, recipe_of
from ..stats import tally
from . import draw_calls
from .fast_gl import function_address
from .objects import DataTexture, Program
from .uploads import Uploads

Pass = Literal["opaque", "blended", "shadow"]


class GeometryPainter:
    def __init__(self, drawables: Drawables, uploads: Uploads) -> None:
        self._drawables, self._uploads = drawables, uploads
        self._functions = np.array([function_address(name) for name in draw_calls.FUNCTIONS], np.int64)
        self._linked: dict[Recipe, Program] = {}
        self._kinds = [kind for kind in GEOMETRIES if kind[1] != MAPPED]
        """Mapped meshes join them once the scene has such a material."""
        self._unlinked = set(self._kinds)
        self._lighting: tuple[str, ...] = ()
        self._has_maps = self._links_ahead = self._links_cuts = False
        self._programs = [np.zeros((len(STYLES), 1 + len(draw_calls.UNIFORMS)), np.int32) for _ in range(2)]
        self._cut: dict[tuple[bool, Cut], Rows] = {}
        self._mirrored = False
        self._instances = DataTexture("instances", GL.GL_RGBA32F)
        self._lists: dict[str, tuple[DataTexture, Rows]] = {
            name: (DataTexture("order", GL.GL_R32I), NO_ROWS) for name in ("opaque", "blended", "shadow")
        }
        self._lists["owners"] = DataTexture("owners", GL.GL_R32I), NO_ROWS
        self._counts, self._offsets = np.empty(0, np.int32), np.empty(0, np.intp)

    def link_all(self, *, cuts: bool) -> None:
        """From now on, no program waits for its first draw. Those that cut do, unless there are `cuts`."""
        self._links_ahead, self._links_cuts = True, cuts
        for shadow, style in list(self._unlinked):
            self._link(shadow, style)
        for shadow, style in self._kinds if cuts else ():
            self._link_cut(shadow, style, "cut")
            if GEOMETRIES[shadow, style].files is MESH:
                self._link_cut(shadow, style, "cap")

    def light_with(self, defines: tuple[str, ...]) -> None:
        self._lighting, self._unlinked = defines, set(self._kinds)
        self._cut.clear()
        if self._links_ahead:
            self.link_all(cuts=self._links_cuts)

    def upload(self, lists: DrawLists, afresh: bool) -> None:
        """Send only what differs from the last frame."""
        if not self._has_maps and len(self._uploads.textures.maps):
            self._has_maps, self._kinds = True, list(GEOMETRIES)
            self.light_with(self._lighting)
        self._uploads.send_for(lists.seen_runs)
        if lists.shadows is not None:
            self._uploads.send_for(lists.shadows, in_shadow=True)
        data = self._drawables.data
        if afresh or self._instances.size != data.nbytes:
            if len(data):
                self._instances.write(data)
        elif len(lists.changed):
            # Rows that lie near each other go in one call, which costs more than a few spare rows.
            rows = np.sort(lists.changed)
            near = rows[-1] - rows[0] <= 256  # as when only the hands move
            for run in [rows] if near else np.split(rows, np.flatnonzero(np.diff(rows) > 256) + 1):
                self._instances.patch(int(run[0]) * data[0].nbytes, data[run[0] : run[-1] + 1])
        self._mirrored = lists.mirrored
        self._set_list("opaque", lists.seen_rows)
        self._set_list("blended", lists.blended_rows)
        self._set_list("shadow", lists.shadow_rows)
        self._set_list("owners", self._drawables.owners)

    def draw(self, runs: Runs, which: Pass, cut: Cut = "") -> None:
        if not len(runs):
            return
        shadow, pool, textures = which == "shadow", self._uploads.pool, self._uploads.textures
        if self._mirrored:
            runs = runs ^ np.array([MIRRORED, 0, 0])
        if self._unlinked:
            styles = set((runs[:, 0] >> STYLE_SHIFT & STYLE_MASK).tolist())
            for style in styles | {PLAIN} if shadow else styles:  # that of all shadows without holes
                self._link(shadow, style)
        if len(self._counts) < len(runs):
            self._counts, self._offsets = np.empty(2 * len(runs), np.int32), np.empty(2 * len(runs), np.intp)
        table, owners = self._lists["owners"]
        table.texture.bind()
        self._instances.texture.bind()
        if self._uploads.poses is not None:
            self._uploads.poses.texture.bind()
        self._lists[which][0].texture.bind()
        textures.bind_blank()  # last, as the kernel binds to the unit that is active
        tally.draw_calls += draw_calls.draw(
            self._functions,
            runs,
            shadow,
            self._cut_programs(runs, shadow, cut) if cut else self._programs[shadow],
            pool.pieces,
            pool.radii,
            owners,
            textures.handles,
            textures.cutoffs,
            textures.maps,
            textures.values,
            textures.units,
            self._counts,
            self._offsets,
        )

    def _link(self, shadow: bool, style: int) -> None:
        if (shadow, style) in self._unlinked:
            self._programs[shadow][style] = self._program(shadow, style, "")
            self._unlinked.remove((shadow, style))

    def _program(self, shadow: bool, style: int, cut: Cut) -> tuple[int, ...]:
        """Its handle and the locations of its uniforms."""
        if (recipe := recipe_of(shadow, style, cut, self._lighting)) not in self._linked:
            self._linked[recipe] = Program(recipe.files, draw_calls.UNIFORMS, recipe.defines)
        return self._linked[recipe].handle, *self._linked[recipe].uniforms.values()

    def _cut_programs(self, runs: Runs, shadow: bool, cut: Cut) -> Rows:
        styles = set((runs[:, 0] >> STYLE_SHIFT & STYLE_MASK).tolist())
        for style in styles | {PLAIN} if shadow else styles:
            self._link_cut(shadow, style, cut)
        return self._cut[shadow, cut]

    def _link_cut(self, shadow: bool, style: int, cut: Cut) -> None:
        if (table := self._cut.get((shadow, cut))) is None:
            table = self._cut[shadow, cut] = np.zeros_like(self._programs[shadow])
        if not table[style, draw_calls.PROGRAM] and (shadow, style) in self._kinds:
            table[style] = self._program(shadow, style, cut)

    def _set_list(self, name: str, rows: Rows) -> None:
        table, old = self._lists[name]
        if rows is not old and len(rows):
            if len(rows) != len(old) or rows.tobytes() != old.tobytes():  # which is quicker than numpy
                table.write(rows)
            self._lists[name] = table, rows
