"""The order in which panels must blend."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from raygrip.scene import Vec3
from raygrip.ui.picture import Picture
from raygrip.ui.plane import Plane
from raygrip.ui.surface import Surface

COPLANAR = 1e-6


class PanelDraw(NamedTuple):
    surface: Surface
    plane: Plane
    picture: Picture


def back_to_front(panels: list[PanelDraw], eye: Vec3) -> list[PanelDraw]:
    """By the sides of their planes, as the distance of centres misorders panels that are offset sideways.

    Panels in one plane, or that cut through each other, stay in the order they were spawned in.
    """
    if len(panels) < 2:
        return panels
    corners = np.array([_corners(panel) for panel in panels])
    normals = np.array([p.plane.normal * (1 if p.plane.height_of(eye) >= 0 else -1) for p in panels])
    # heights[a, b]: the corners of a over the plane of b, positive on the eye's side
    heights = np.einsum("abck,bk->abc", corners[:, None] - corners[None, :, :1], normals)
    beyond, before = heights.max(axis=2) < COPLANAR, heights.min(axis=2) > -COPLANAR
    behind = beyond | before.T
    behind &= ~behind.T  # if each is behind the other, they never overlap
    waits, order = behind.sum(axis=0), []
    for _ in panels:
        order.append(int(waits.argmin()))  # one that waits for none, unless they form a ring
        waits -= behind[order[-1]]
        waits[order[-1]] = 2 * len(panels)
    return [panels[index] for index in order]


def _corners(panel: PanelDraw) -> list[Vec3]:
    _, _, width, height = panel.surface.root._rect
    return [panel.plane.to_world(x, y) for x in (0, width) for y in (0, height)]
