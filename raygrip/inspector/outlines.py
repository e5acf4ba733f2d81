"""Lines in the scene around an entity, or around a widget's layout boxes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from raygrip import ui
from raygrip.ecs import Entity
from raygrip.picking import Intangible
from raygrip.scene import Color, GlobalTransform, Lines, Material, Transform
from raygrip.xr import Origin

from .parts import BLUE, GREEN, ORANGE, VIOLET
from .subject import Subject, geometry_of, widget_of

Points: TypeAlias = NDArray[Any]

MOST_CHILDREN, FACETS = 24, 12
WIDTH = 0.003
"""Of a line, for each metre from the eyes."""
_CORNERS = list(itertools.product((0, 1), repeat=3))
_EDGES = np.array(
    [(a, b) for a in _CORNERS for b in _CORNERS if a < b and sum(np.not_equal(a, b)) == 1]
).reshape(-1, 3)
_CROSS = 0.05 * np.array([way * axis for axis in np.eye(3) for way in (-1, 1)])


class SceneOutline:
    def __init__(self, subject: Subject, name: str, color: str) -> None:
        self._lines, self._color = Lines(_CROSS), color
        look = Material(unlit=True, on_top=True)
        self._entity = subject.spawn(self._lines, look, Transform(), Intangible(), name=name)
        self._entity.visible, self._drawn = False, b""

    def show(self, entity: Entity | None, *, layout: bool = False) -> None:
        strokes = list(self._strokes(entity, layout)) if entity and entity.alive else []
        points = np.concatenate([ends for ends, _ in strokes]) if strokes else _CROSS
        if (shown := bool(strokes and np.isfinite(points).all())) != self._entity.visible:
            self._entity.visible = shown
        if not shown:
            return
        head = self._entity.world.resource(Origin).head[GlobalTransform].position
        width = float(f"{WIDTH * max(head.distance(points.mean(axis=0)), 0.1):.1g}")
        if (drawn := points.tobytes() + str(width).encode()) != self._drawn:
            colors = np.concatenate([np.tile(Color.of(color), (len(ends), 1)) for ends, color in strokes])
            self._lines.update(points, np.arange(len(points)).reshape(-1, 2), colors, width=width)
            self._drawn = drawn

    def _strokes(self, entity: Entity, layout: bool) -> Iterator[tuple[Points, str]]:
        """Pairs of ends in world space, and their colour."""
        if (widget := widget_of(entity)) is not None and (panel := widget.panel) is not None:
            if layout:
                margin, _, _, content = layout_boxes(widget)
                children = [child.rect for child in widget.children[:MOST_CHILDREN]]
                for rects, color in (([margin], ORANGE), ([content], GREEN), (children, VIOLET)):
                    if rects := [rect for rect in rects if rect != widget.rect]:
                        yield _on_panel(panel, rects), color
            yield _on_panel(panel, [widget.rect]), BLUE if layout else self._color
        elif frame := entity.get(GlobalTransform):
            box = local_box(entity)
            yield frame.to_world(_CROSS if box is None else box[_EDGES, (0, 1, 2)]), self._color


def layout_boxes(widget: ui.Widget) -> tuple[ui.Rect, ui.Rect, ui.Rect, ui.Rect]:
    """Its margin, border, padding and content boxes, in its panel's pixels."""
    rect, style = widget.rect, widget.style
    margin = rect.inset(*(-side for side in style.margin))
    return margin, rect, rect.inset(*[style.border_width] * 4), widget.content_box().moved(rect.x, rect.y)


def local_box(entity: Entity) -> Points | None:
    """The lowest and highest corner of its own geometry, or of the panel that it is."""
    if (geometry := geometry_of(entity)) is not None:
        return geometry.bounds
    if isinstance(panel := widget_of(entity), ui.Panel):
        return np.outer((-0.5, 0.5), (*panel.rect[2:], 0)) * panel.pixel_size
    return None


def _on_panel(panel: ui.Panel, rects: list[ui.Rect]) -> Points:
    facets, ends = FACETS if panel.curve_radius else 1, []
    for x, y, width, height in rects:
        across = [x + width * step / facets for step in range(facets + 1)]
        ring = [*((each, y) for each in across), *((each, y + height) for each in reversed(across)), (x, y)]
        ends += [end for pair in itertools.pairwise(ring) for end in pair]
    right, up = ((np.array(ends) - panel.rect.center) * (panel.pixel_size, -panel.pixel_size)).T
    out = np.zeros_like(up)
    if radius := panel.curve_radius:
        right, out = radius * np.sin(right / radius), radius * (1 - np.cos(right / radius))
    lifted = np.column_stack([right, up, out + panel.pixel_size])
    return np.asarray(panel.entity[GlobalTransform].to_world(lifted))
