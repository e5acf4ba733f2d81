"""What to draw and in which order, worked out without OpenGL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from raygrip.devices.display import View
from raygrip.ecs import World
from raygrip.scene import Environment, Vec3
from raygrip.scene.columns import NO_ROWS, Floats, Rows
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Origin

from .camera import EVERYWHERE, NO_CAMERAS, Cameras
from .drawables import Drawables
from .panels import PanelDraw, PanelPlan
from .sort_keys import CASTS_SHADOW
from .visible_set import Runs, VisibleSet

SLACK, SLACK_ANGLE = 0.1, 0.05
"""How far the head moves in metres, or turns in radians, before everything is culled again."""


class Layer(NamedTuple):
    opaque: Runs
    blended: list[Runs | PanelDraw]
    """The panels with an opaque background, then all that is translucent, from far to near."""


class DrawLists(NamedTuple):
    environment: Environment
    eyes: Cameras
    sun: Cameras | None
    changed: Rows
    seen_runs: Runs
    seen_rows: Rows
    blended_rows: Rows
    shadow_rows: Rows
    shadows: Runs | None
    """`None` if the shadow map can stay as it is."""
    scene: Layer
    top: Layer
    panels: PanelPlan
    mirrored: bool
    """Whether the eyes are, and so see every triangle wound the other way."""


class Planner:
    """A resource, as it outlives the renderers that come and go with their contexts."""

    def __init__(self, world: World) -> None:
        self.drawables = Drawables(world)
        self.plans = 0
        """Counts them, so that a renderer can tell when it has missed one."""
        self._world = world
        self._seen = VisibleSet(self.drawables, 0, SLACK, SLACK_ANGLE)
        self._lit = VisibleSet(self.drawables, CASTS_SHADOW)
        self._sun: Cameras | None = None
        self._panels = PanelPlan(world)

    @classmethod
    def of(cls, world: World) -> Planner:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def plan(self, views: Sequence[View], *, afresh: bool = False) -> DrawLists:
        table = self.drawables.table
        table.sync()
        eyes = Cameras.of_eyes(views, table.matrices[table.rows[self._world.resource(Origin).entity]])
        return self._plan(eyes, eyes, afresh)

    def plan_all_round(self, eyes: Floats) -> DrawLists:
        """For eyes at these points of the world, which may have turned any way by the time it is drawn.

        Nothing is culled, and no shadows are listed.
        """
        return self._plan(Cameras.all_round(eyes), EVERYWHERE, False)

    def _plan(self, eyes: Cameras, reach: Cameras, afresh: bool) -> DrawLists:
        environment = self._world.get_resource(Environment) or Environment()
        head, size = eyes.position(0), self._world.resource(UserSpace).tracking().size
        sun = Cameras.of_sun(Vec3(*environment.sun), head, abs(size)) if environment.shadows else None
        changes = self.drawables.update()
        self._seen.update(reach, changes)
        self._lit.update(sun if sun and reach is eyes else NO_CAMERAS, changes)
        shadows = self._lit.runs if sun and (afresh or changes.shadows or sun is not self._sun) else None
        self._sun, self.plans = sun, self.plans + 1

        self._panels.update(eyes.sides)
        blended: list[Rows] = [NO_ROWS]
        scene, top = (self._layer(on_top, eyes, blended) for on_top in (False, True))
        rows = self._seen.rows, np.concatenate(blended), self._lit.rows
        return DrawLists(
            environment,
            eyes,
            sun,
            changes.rows,
            self._seen.runs,
            *rows,
            shadows,
            scene,
            top,
            self._panels,
            size < 0,
        )

    def _layer(self, on_top: bool, eyes: Cameras, order: list[Rows]) -> Layer:
        """Each translucent mesh goes before the first translucent panel that it is behind."""
        panels = self._panels
        start, clear, end = panels.places(on_top)
        opaque, waiting = self._seen.solid[on_top], self._seen.translucent[on_top]
        if start == end and not len(waiting):
            return Layer(opaque, [])
        blended: list[Runs | PanelDraw] = [*panels.draws(start, clear)]
        if not len(waiting):
            return Layer(opaque, [*blended, *panels.draws(clear, end)])
        for draws, rows in panels.among(self.drawables, waiting, eyes.sides, clear, end):
            blended += [*draws, *self._batches(rows, order)]
        return Layer(opaque, blended)

    def _batches(self, rows: Rows, order: list[Rows]) -> list[Runs]:
        """Append the rows to the order, and return the runs that cover them, if there are any."""
        if not len(rows):
            return []
        _, runs = self._seen.runs_of(rows)
        runs[:, 1] += sum(map(len, order))
        order.append(rows)
        return [runs]
