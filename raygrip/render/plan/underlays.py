"""Which panels a runtime's compositor can show, and where they lie in tracking space.

A compositor goes by the order of its layers and not by depth. So a panel's layer lies under the scene, the
panel is drawn as usual, and a hole is cut into it. What is nearer is drawn over the hole, and whatever
reaches beyond the panel's background stays as it was drawn. A layer has one picture for both eyes, so a
panel that differs between them gets none.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from raygrip.devices.display import Compositor, Size, Underlay
from raygrip.ecs import World
from raygrip.scene import GlobalTransform, Quat, StereoTexture, Vec3
from raygrip.scene.limits import HEADSET
from raygrip.scene.texture import content_of
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.panel_table import PanelTable
from raygrip.ui.engine.shape import Curved, PanelShape
from raygrip.ui.geometry import Rect
from raygrip.ui.painter import BOX
from raygrip.ui.text.atlas import shared_atlas
from raygrip.xr import Origin, Pose

from .panels import PanelDraw, PanelPlan
from .quad_kernels import CLEAR

DrawFlat = Callable[[PanelDraw, Rect, bool, int, Size], None]
"""Draws an area of a panel, perhaps mirrored, into a framebuffer of a size."""

SKEW = 1e-3
"""A layer cannot be sheared, nor its cylinder be squashed, by more than this."""


def hand_over(
    world: World, plan: PanelPlan, eyes: Sequence[Vec3], compositor: Compositor, draw: DrawFlat
) -> dict[int, PanelDraw]:
    """Offer it the panels that ask for that, from the nearest. Returns those that it took, by their slots."""
    table, taken = PanelTable.of(world), dict[int, PanelDraw]()
    compositor.keep_only({table.states[slot] for slot in table.layers})
    for place, slot in reversed(plan.apart.items()):
        state, rows = table.states[slot], plan.store.rows_of(slot)
        if not (slot in table.layers and state and (shape := state.shape()) and len(rows)):
            continue
        if plan.limits.get(slot, 0) & HEADSET:
            continue
        x, y, width, height, *_, blur, kind = rows[0, :16].tolist()
        is_backed = kind == BOX and not (blur or plan.store.spans[slot, CLEAR])
        if not (is_backed and plan.sorter.is_behind_all(slot, taken)):
            continue
        area, (panel,) = Rect(x, y, width, height), plan.draws(place, place + 1)
        if any(isinstance(image, StereoTexture) for image, _, _ in panel.batches):
            continue
        if underlay := _underlay(state, shape, area, eyes, partial(draw, panel, area)):
            images = [_Same(content_of(image)) for image, _, _ in panel.batches if image]
            content = underlay.content, rows.tobytes(), images, shared_atlas().generation
            if compositor.take(underlay._replace(content=content)):
                taken[slot] = panel
    return taken


def _underlay(
    state: PanelState,
    shape: PanelShape,
    area: Rect,
    eyes: Sequence[Vec3],
    draw: Callable[[bool, int, Size], None],
) -> Underlay | None:
    """`None` if an eye sees its back, or no layer has its shape. Its content is whether it is mirrored."""
    nearest = [shape.nearest(eye) for eye in eyes]
    origin = state.entity.world.resource(Origin).entity[GlobalTransform].matrix
    if not (all(map(shape.faces, eyes, nearest)) and np.linalg.det(origin)):
        return None
    back = np.linalg.inv(origin)
    (x, y), across, out, radius = area.center, shape.across, shape.normal, 0.0
    if isinstance(shape, Curved):
        angle, radius = (x - shape.rect.width / 2) / shape.radius, shape.radius
        across = shape.across * math.cos(angle) + shape.out * math.sin(angle)
        out = shape.out * math.cos(angle) - shape.across * math.sin(angle)
    ways = np.array([across, -shape.down, out, nearest[0] - eyes[0], shape.to_world(x, y) - origin[:3, 3]])
    across, up, out, away, middle = map(Vec3._make, (ways @ back[:3, :3].T).tolist())
    front = across.cross(up).normalized()
    mirrored = front.dot(out) < 0
    front = -front if mirrored else front
    skew = abs(across.normalized().dot(up.normalized()))
    if radius:
        skew += front.distance(out / across.length)
    if not skew < SKEW or (radius and area.width > (1 - SKEW) * math.tau * radius):
        return None
    pose, unit = Pose(middle, Quat.looking(-front, up)), across.length
    sizes = area.width * unit, area.height * up.length, radius * unit, away.length
    return Underlay(state, pose, *sizes, mirrored, partial(draw, mirrored))


class _Same:
    """Equal only for the very same thing, which it keeps alive."""

    def __init__(self, thing: object) -> None:
        self.thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.thing is self.thing

    __hash__ = object.__hash__
