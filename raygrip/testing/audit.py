"""Finds what is too small or too faint to use, from where the user stands, and letters that no font has."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.interaction import Grabbable
from raygrip.picking import BoxCollider, Click, Intangible, Press, SphereCollider
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Mesh, PointCloud, Vec3
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import form_of
from raygrip.ui import Control
from raygrip.ui.engine.drawing import drawing_of
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.shape import PanelShape
from raygrip.ui.painter import BOX, GLYPH, IMAGE, Quads
from raygrip.ui.text.atlas import TEXELS_PER_EM
from raygrip.ui.text.shaping import name_of
from raygrip.xr import Origin

from .naming import describe, sentence

CAPITAL_HEIGHT = 0.72  # ems
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])


@dataclass(frozen=True)
class Finding:
    """A problem that `Driver.audit` found, such as a target that is too small or a text that is faint."""

    entity: Entity
    kind: Literal["target", "text", "contrast", "glyph"]
    measured: float
    """The size in degrees, the contrast ratio, or the number of different characters that are missing."""
    needed: float
    characters: str = ""
    """The characters that no font has."""

    def __repr__(self) -> str:
        name = describe(self.entity)
        subject = sentence(name)
        if self.kind == "glyph":
            names = ", ".join(map(name_of, self.characters[:3])) + " and more" * (len(self.characters) > 3)
            return f"{subject} shows boxes for {names}. Install a font for that, or give font=ui.Font(path)."
        if self.kind == "contrast":
            return (
                f"The text of {name} has a contrast of {self.measured:.1f} to 1, and needs {self.needed:g}."
            )
        what = subject if self.kind == "target" else f"The text of {name}"
        return (
            f"{what} spans {self.measured:.2f} degrees, and needs {self.needed:g}. Make it larger or nearer."
        )


def audit(world: World, target_deg: float, text_deg: float, contrast: float) -> list[Finding]:
    eye = world.resource(Origin).head[GlobalTransform].position
    needed = {"target": target_deg, "text": text_deg, "contrast": contrast}
    measures, boxes = [*_measure_objects(world, eye)], []
    for panel in world.query(PanelState):
        if shape := panel.shape():
            measures += _measure_panel(panel, shape, eye)
            for node in panel.shown:
                if missing := "".join(dict.fromkeys(drawing_of(node, panel.theme).missing)):
                    boxes.append(Finding(node.widget.entity, "glyph", len(missing), 0, missing))
    return boxes + [
        Finding(entity, kind, value, needed[kind]) for entity, kind, value in measures if value < needed[kind]
    ]


Measure = tuple[Entity, Literal["target", "text", "contrast"], float]


def _measure_objects(world: World, eye: Vec3) -> Iterator[Measure]:
    for entity, _ in world.query(Entity, GlobalTransform):
        is_target = Grabbable in entity or entity.is_observed(Click, Press)
        if is_target and WidgetNode not in entity and entity.visible and not is_disabled(entity):
            boxes = [
                box for part in (entity, *entity.descendants()) if (box := _corners_of(part)) is not None
            ]
            if boxes:
                yield entity, "target", _narrowest_deg(np.concatenate(boxes) - eye)


def _corners_of(entity: Entity) -> Floats | None:
    """In world space, of the box around what is picked of it."""
    if Intangible in entity or GlobalTransform not in entity or not entity.visible:
        return None
    if sphere := entity.get(SphereCollider):
        bounds = np.outer((-1, 1), (sphere.radius,) * 3)
    elif box := entity.get(BoxCollider):
        bounds = np.outer((-0.5, 0.5), box.size)
    elif geometry := entity.get(Mesh) or entity.get(PointCloud):
        bounds = geometry.bounds + np.outer((-1, 1), (form_of(geometry).margin,) * 3)
    else:
        return None
    return np.array([entity[GlobalTransform].to_world(corner) for corner in bounds[_CORNERS, range(3)]])


def _narrowest_deg(offsets: Floats) -> float:
    """The least width of some points as seen from the origin, over the ways to turn a ruler."""
    middle = offsets.mean(axis=0)
    if (offsets @ middle <= 0).any():
        return 180.0
    across = np.linalg.svd(middle[None])[2][1:]
    angles = np.linspace(0, np.pi, 36, endpoint=False)
    rulers = np.column_stack([np.cos(angles), np.sin(angles)]) @ across
    seen = np.arctan2(offsets @ rulers.T, (offsets @ middle / np.linalg.norm(middle))[:, None])
    return math.degrees(np.ptp(seen, axis=0).min())


def _measure_panel(panel: PanelState, shape: PanelShape, eye: Vec3) -> Iterator[Measure]:
    def span_deg(x: float, y: float, across: float, down: float) -> float:
        return (shape.to_world(x - across / 2, y - down / 2) - eye).angle_deg(
            shape.to_world(x + across / 2, y + down / 2) - eye
        )

    quads, start = panel.paint().quads, 0
    for node in panel.shown:
        widget, end = node.widget, start + len(drawing_of(node, panel.theme).quads)
        glyphs, start = (
            [index for index in range(start, end) if quads[index, 15] == GLYPH and quads[index, 3]],
            end,
        )
        (x, y), (width, height) = widget.rect.center, widget.rect[2:]
        if is_disabled(widget.entity) or not shape.faces(eye, shape.to_world(x, y)):
            continue
        if isinstance(widget, Control):
            yield widget.entity, "target", min(span_deg(x, y, width, 0), span_deg(x, y, 0, height))
        if glyphs:
            size = float((quads[glyphs, 3] / quads[glyphs, 11]).min()) * TEXELS_PER_EM
            yield widget.entity, "text", span_deg(x, y, 0, size * CAPITAL_HEIGHT)
            yield widget.entity, "contrast", min(_contrast(quads, index) for index in glyphs)


def _contrast(quads: Quads, glyph: int) -> float:
    """WCAG's ratio against what is drawn under the glyph, over black or white, whichever is worse."""
    centre, under = quads[glyph, :2] + quads[glyph, 2:4] / 2, quads[:glyph]
    if (centre < quads[glyph, 16:18]).any() or (centre > quads[glyph, 18:]).any():
        return math.inf  # it is clipped
    low = np.maximum(under[:, :2], under[:, 16:18])
    high = np.minimum(under[:, :2] + under[:, 2:4], under[:, 18:])
    behind, on_image = np.array([0.0, 1.0]), False
    for quad in under[((low <= centre) & (centre <= high)).all(axis=1) & np.isin(under[:, 15], (BOX, IMAGE))]:
        behind = _over(quad, behind)
        on_image = quad[15] == IMAGE or (on_image and quad[7] < 1)
    ink = _over(quads[glyph], behind)
    ratios = (np.maximum(ink, behind) + 0.05) / (np.minimum(ink, behind) + 0.05)
    return math.inf if on_image else float(ratios.min())


def _over(quad: Quads, luminance: Floats) -> Floats:
    return np.asarray(luminance + (quad[4:7] @ _LUMINANCE - luminance) * quad[7])
