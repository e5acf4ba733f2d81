"""Puts each frame's plan on the board."""

from __future__ import annotations

import contextlib
import itertools
import logging

import numpy as np

from raygrip.devices.display import EYE_DISTANCE
from raygrip.ecs import Entity, World
from raygrip.render.hooks import DrawHook
from raygrip.render.plan.draw_lists import DrawLists, Planner
from raygrip.render.plan.panels import PanelDraw, PanelPlan
from raygrip.render.plan.uniforms import cloud_vectors, surroundings
from raygrip.render.plan.visible_set import Runs
from raygrip.scene import DepthCloud, GlobalTransform
from raygrip.scene.depth_cloud import DepthShot, shot_of
from raygrip.scene.limits import Limits
from raygrip.scene.panorama import Panorama
from raygrip.scripts.presenting import Presenting
from raygrip.ui.engine.panel_table import PanelTable
from raygrip.ui.text import atlas
from raygrip.xr import Origin

from .anchors import Anchors
from .board import Board
from .geometries import Geometries
from .pictures import Pictures
from .rules import rules
from .stream import SceneStream

ATLAS_CELL = 64
"""So many of the atlas's pixels make a row of its table, which is about a glyph's width."""

_EYES = np.array([(-EYE_DISTANCE / 2, 0, 0, 1), (EYE_DISTANCE / 2, 0, 0, 1)])
_AS_USUAL = contextlib.nullcontext()
_log = logging.getLogger("raygrip")


class WebPainter:
    """Call `update` in each frame that a page is to see, and then `take` from that page's `stream`."""

    def __init__(self, world: World) -> None:
        self._world, self._planner, self._board = world, Planner.of(world), Board()
        self._geometries = Geometries(world, self._board, self._planner.drawables)
        self._pictures = Pictures(self._board, self._planner.drawables.looks)
        self._anchors = Anchors(world, self._board)
        self._panels = PanelTable.of(world)
        self._hooks, self._warned = world.query(DrawHook), False
        self._clouds = world.query(Entity, DepthCloud)
        self._shots: dict[DepthCloud, tuple[str, DepthShot | None]] = {}
        self._environment = self._sun = self._quads = self._anchored = object()
        self._atlas_mark = 0
        self._board.note("rules", rules())

    def stream(self) -> SceneStream:
        return SceneStream(self._board)

    def close(self) -> None:
        """Stop following the world."""
        for part in (self._geometries, self._pictures, self._anchors):
            part.close()

    def update(self) -> None:
        world, board, anchors = self._world, self._board, self._anchors
        eyes = _EYES @ world.resource(Origin).head[GlobalTransform].matrix[:3].T
        with atlas.complete_text() if world.get_resource(Presenting) else _AS_USUAL:
            lists = self._planner.plan_all_round(eyes)
        sky = lists.environment.image if isinstance(lists.environment.image, Panorama) else None
        if lists.environment is not self._environment or lists.sun is not self._sun:
            self._environment, self._sun = lists.environment, lists.sun
            board.write("surroundings", surroundings(lists.environment, lists.sun))
            board.note("lit by image", sky is not None)
        self._geometries.update()
        self._pictures.update(lists.panels.images(), sky)
        anchors.update()
        if anchors.rows is not self._anchored:
            self._anchored = anchors.rows
            anchors.note("instances", "matrix", ((5 * row, row) for row in anchors.rows))
        if limits := world.get_resource(Limits):
            rows = self._panels.transforms.rows
            anchors.note(
                "planes", "plane", ((n, rows.get(each, -1)) for each, (n, _) in limits.cutters.items())
            )
        self._put_panels(lists.panels)
        self._put_blended(lists)
        if self._shots or len(self._clouds):
            self._put_clouds()
        if not self._warned and len(self._hooks):
            self._warned = True
            _log.warning('raygrip: a DrawHook needs OpenGL, so mode="web" does not draw it.')

    def _put_panels(self, plan: PanelPlan) -> None:
        board, quads = self._board, plan.store.quads
        changes = plan.store.take_changes(id(self))
        if quads is not self._quads:
            self._quads, changes = quads, [(0, plan.store.end)]
        for start, end in changes:
            board.write("quads", quads[start:end], start)
        board.write("panels", plan.table)
        board.note("panel count", len(plan.table))
        self._anchors.note(
            "panels", "panel", zip(itertools.count(0, 4), self._panels.rows.take(plan.order).tolist())
        )
        if len(plan.table) and (glyphs := atlas.shared_atlas()).mark != self._atlas_mark:
            since, self._atlas_mark = self._atlas_mark, glyphs.mark
            for top, rows in glyphs.rows_since(since):
                board.write("atlas", rows.reshape(-1, ATLAS_CELL), top * atlas.SIZE // ATLAS_CELL)

    def _put_blended(self, lists: DrawLists) -> None:
        """What is solid needs no order, and so the page lists that itself."""
        self._board.write("blended", lists.blended_rows)
        for name, layer in (("scene", lists.scene), ("top", lists.top)):
            self._board.note(name, [self._step(each, lists.panels) for each in layer.blended])

    def _step(self, draw: Runs | PanelDraw, plan: PanelPlan) -> dict[str, object]:
        """`Step` in the page's store.js."""
        if isinstance(draw, np.ndarray):
            return {"rows": (draw.item(0, 1), draw.item(-1, 1) + draw.item(-1, 2))}
        name_of = self._pictures.name_of
        step: dict[str, object] = {
            "quads": [(name_of(image), start, end) for image, start, end in draw.batches]
        }
        if draw.slot in plan.limits:
            step["unseen"] = plan.limits[draw.slot]
        if draw.curve:
            step["curve"] = draw.curve[:4]
            step["backing"] = [(name_of(image), start, end) for image, start, end in draw.curve.backing]
        return step

    def _put_clouds(self) -> None:
        table, draws, rows = self._panels.transforms, list[object](), list[int]()
        for gone in self._shots.keys() - {cloud for _, cloud in self._clouds}:
            self._pictures.remove(self._shots.pop(gone)[0])
        for entity, cloud in self._clouds:
            shot, row = shot_of(cloud), table.rows.get(entity)
            if shot is None or row is None or not table.visible[row]:
                continue
            name, last = self._shots.get(cloud) or (self._pictures.take_name(), None)
            if shot is not last:
                self._shots[cloud] = name, shot
                self._pictures.put_shot(name, cloud, shot)
            vectors = {key: [*map(float, vector)] for key, vector in cloud_vectors(entity, cloud).items()}
            draws.append(
                {
                    "program": "depth cloud",
                    "mode": "POINTS",
                    "count": shot.depth.size,
                    "uniforms": {**vectors, "size": float(cloud.size or 0), "alpha_cutoff": -1},
                    "picture": name,
                    "samplers": ("quads", "image"),
                    "limits": table.limits.item(row),
                }
            )
            rows.append(row)
        self._board.note("draws", draws)
        self._board.write("places", table.matrices[rows].astype(np.float32))
        self._anchors.note("places", "matrix", zip(itertools.count(0, 3), rows))
