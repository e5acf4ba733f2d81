"""The order in which panels must blend."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from raygrip.scene import Vec3
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.picture import Picture
from raygrip.ui.engine.shape import PanelShape

COPLANAR = 1e-6


class PanelDraw(NamedTuple):
    state: PanelState
    shape: PanelShape
    picture: Picture


def back_to_front(panels: list[PanelDraw], eye: Vec3) -> list[PanelDraw]:
    """By the sides of their planes, as the distance of centres misorders panels that are offset sideways.

    Panels in one plane, or that cut through each other, stay in the order they were spawned in.
    """
    if len(panels) < 2:
        return panels
    order = _order(tuple([(panel.shape, panel.shape.height_of(eye) >= 0) for panel in panels]))
    return [panels[index] for index in order]


@functools.lru_cache(maxsize=4)
def _order(shapes: tuple[tuple[PanelShape, bool], ...]) -> tuple[int, ...]:
    """From each plane and whether the eye is in front of it, which stay the same for many frames."""
    corners = np.array([shape.corners for shape, _ in shapes])
    normals = np.array([shape.normal if in_front else -shape.normal for shape, in_front in shapes])
    # heights[a, b]: the corners of a over the plane of b, positive on the eye's side
    heights = np.einsum("abck,bk->abc", corners[:, None] - corners[None, :, :1], normals)
    beyond, before = heights.max(axis=2) < COPLANAR, heights.min(axis=2) > -COPLANAR
    behind = beyond | before.T
    behind &= ~behind.T  # if each is behind the other, they never overlap
    waits, order = behind.sum(axis=0), []
    for _ in shapes:
        order.append(int(waits.argmin()))  # one that waits for none, unless they form a ring
        waits -= behind[order[-1]]
        waits[order[-1]] = 2 * len(shapes)
    return tuple(order)
