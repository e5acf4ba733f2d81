"""The gesture that drags a panel's edges, and the least size that its content can do with."""

from __future__ import annotations

import math
import operator

from raygrip.picking import Drag, Press, Ray, Tip
from raygrip.picking.probes import moved_by
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.space import WORLD, space_of
from raygrip.xr.foothold import Foothold

from ..style import Style
from .node import WidgetNode
from .panel_state import PanelState

SMALLEST = 80.0
"""No grip makes a panel smaller than this, nor a view in it that scrolls."""
WIDEST_TURN = 0.95
"""The share of a full circle to which a curved panel can be widened."""


class Resize:
    """The panel slides along its own surface as it grows, so that its other edges stay where they are.

    A ray is met with the surface as it lay at the press, so nothing that the gesture does feeds back into it.
    """

    def __init__(self, panel: PanelState, sides: tuple[int, int], press: Press) -> None:
        self.pointer = press.pointer
        self._panel, self._sides, self._parent = panel, sides, panel.entity.parent
        self._shape, self._above = panel.shape(), space_of(self._parent)
        self._foothold = Foothold(press.pointer, self._parent)
        self._start = self._shape.to_pixels(press.hit.point) if self._shape else (0.0, 0.0)
        root = panel.root
        self._style, (_, _, width, height) = root.style, root.widget.rect
        self._size, self._grown, self._moved = (width, height), (0.0, 0.0), 0.0
        # Content that does not fit even now must not make it jump.
        self._least_width = min(width, max(SMALLEST, least_size(root, 0)))
        self._least_height = width, max(SMALLEST, least_size(root, 1))
        self._overflow = max(0.0, self._least_height[1] - height)
        transform = panel.entity[Transform]
        self._base = self._written = transform.position, transform.rotation
        self._slid = Vec3(), Quat()

    def follow(self, drag: Drag) -> None:
        if (pixels := self._pixels_of(drag)) is None:
            return
        root, (across, down), (width, height) = self._panel.root, self._sides, self._size
        if across:
            moved, turn = pixels[0] - self._start[0], math.tau * self._panel.radius
            if turn:  # pixels start again opposite to the middle
                moved = self._moved = self._moved + math.remainder(moved - self._moved, turn)
            widest = WIDEST_TURN * turn or math.inf
            wanted = min(width + across * moved, max(width, widest))
            root.widget.restyle(width=_within(self._style, 0, max(wanted, self._least_width)))
        if down or isinstance(self._style.height, float):
            if (laid_out := root.widget.rect.width) != self._least_height[0]:
                self._least_height = laid_out, max(SMALLEST, least_size(root, 1))
            wanted = height + down * (pixels[1] - self._start[1])
            least = self._least_height[1] - self._overflow
            root.widget.restyle(height=_within(self._style, 1, max(wanted, least)))
        self._keep_other_edges()

    def undo(self) -> None:
        sizes = self._style.width, self._style.height
        width, height = (size if isinstance(size, float) else None for size in sizes)
        self._panel.root.widget.restyle(width=width, height=height)
        self._keep_other_edges()

    def _pixels_of(self, drag: Drag) -> tuple[float, float] | None:
        """From the panel's corner as it was at the press."""
        if isinstance(drag.probe, Tip):  # which stays on the surface whatever the user does
            if (shape := self._panel.shape()) is None:
                return None
            (x, y), (wider, higher) = shape.to_pixels(drag.point), self._grown
            return x - wider * (self._sides[0] < 0), y - higher * (self._sides[1] < 0)
        if self._shape is None or self._panel.entity.parent is not self._parent:
            return None
        back = self._above @ space_of(self._parent).inverse() @ (self._foothold.correction() or WORLD)
        probe = moved_by(drag.probe, back)
        point = self._shape.pointed_at(probe) if isinstance(probe, Ray) else back.to_world(drag.point)
        return point and self._shape.to_pixels(point)

    def _keep_other_edges(self) -> None:
        panel, transform = self._panel, self._panel.entity[Transform]
        _, _, width, height = panel.root.widget.rect
        self._grown = wider, higher = width - self._size[0], height - self._size[1]
        x, y, radius = self._sides[0] * wider / 2, (self._sides[1] or 1) * higher / 2, panel.radius
        angle, scale = x / radius if radius else 0.0, transform.scale
        shift = Vec3(radius * math.sin(angle) if radius else x, -y, radius * (1 - math.cos(angle)))
        if (transform.position, transform.rotation) != self._written:  # something else has moved it too
            rotation = transform.rotation * self._slid[1].inverse()
            only_turned = transform.position == self._written[0]
            self._base = (
                self._base[0] if only_turned else transform.position - rotation * self._slid[0],
                rotation,
            )
        turn = Quat.from_euler(yaw_deg=-math.degrees(angle) * math.copysign(1, scale.x * scale.z))
        self._slid, (position, rotation) = (shift * scale * panel.pixel_size, turn), self._base
        transform.position, transform.rotation = position + rotation * self._slid[0], rotation * turn
        self._written = transform.position, transform.rotation


def least_size(node: WidgetNode, axis: int, rigid: bool = False) -> float:
    """The width (0) that a widget's content needs, or the height (1) that it needs at its present width.

    What hides its overflow can shrink, unless it is `rigid`: in an item that flexbox keeps as large as all
    that is in it.
    """
    style, widget, insets = node.style, node.widget, node.insets()
    own = style.height if axis else style.width
    around = insets.top + insets.bottom if axis else insets.left + insets.right
    children = [c for c in node.children if c.style.display != "none" and c.style.position != "absolute"]
    if node.parent is not None:
        if style.overflow == "hidden" and not rigid:
            natural = own if isinstance(own, float) else SMALLEST if style.flex_grow else node.rect[2 + axis]
            return _within(style, axis, min(SMALLEST, natural))
        if isinstance(own, float):
            return _within(style, axis, own)
    if not children:
        kind, room = type(widget), node.rect.inset(*insets).width
        content = kind.content_height_for(widget, room) if axis else kind.min_content_width(widget)
    elif style.flex_wrap == "wrap" and axis == style.flex_direction.startswith("row"):  # across its lines
        starts, sizes = zip(*[(child.rect[axis], child.rect[2 + axis]) for child in children], strict=True)
        content = max(map(operator.add, starts, sizes)) - min(starts)
    else:
        in_line = style.flex_wrap != "wrap" and axis != style.flex_direction.startswith("row")
        needs = [_least_with_margins(child, axis, rigid, in_line) for child in children]
        content = sum(needs) + style.gap * (len(needs) - 1) if in_line else max(needs)
    return _within(style, axis, content + around)


def _least_with_margins(node: WidgetNode, axis: int, rigid: bool, in_line: bool) -> float:
    style, margin = node.style, node.style.margin
    if in_line and style.overflow != "hidden" and (style.min_height if axis else style.min_width) is None:
        rigid = True
    return least_size(node, axis, rigid) + (
        margin.top + margin.bottom if axis else margin.left + margin.right
    )


def _within(style: Style, axis: int, size: float) -> float:
    least, most = (style.min_height, style.max_height) if axis else (style.min_width, style.max_width)
    size = min(size, most) if isinstance(most, float) else size
    return max(size, least) if isinstance(least, float) else size
