"""Pointers, controls and the Driver know a panel's surface only as a `PanelShape`."""

import math

import pytest

from raygrip import ui
from raygrip.ui.engine import panel_state
from raygrip.ui.engine.shape import PanelShape, shape_around

from .conftest import Calls, show

RADIUS = 0.6


class Cylinder(PanelShape):
    """It bends towards its front, about an upright axis."""

    def __init__(self, flat):
        super().__init__(flat.corner, flat.across, flat.down, flat.normal, flat.rect)
        self.axis = flat.to_world(flat.rect.width / 2, 0) + flat.normal * RADIUS  # its top
        self.right, self.per_pixel = flat.across.normalized(), flat.across.length / RADIUS

    def level(self, offset):
        return offset.dot(self.right), -offset.dot(self.normal)

    def to_world(self, x, y):
        angle = (x - self.rect.width / 2) * self.per_pixel
        return (
            self.axis
            + (self.right * math.sin(angle) - self.normal * math.cos(angle)) * RADIUS
            + self.down * y
        )

    def to_pixels(self, point):
        angle = math.atan2(*self.level(point - self.axis))
        y = (point - self.axis).dot(self.down) / self.down.dot(self.down)
        return self.rect.width / 2 + angle / self.per_pixel, y

    def height_of(self, point):
        return RADIUS - math.hypot(*self.level(point - self.axis))

    def normal_at(self, point):
        across, away = self.level(point - self.axis)
        return (self.normal * away - self.right * across).normalized()

    def crossings(self, ray):
        (x, z), (dx, dz) = self.level(ray.origin - self.axis), self.level(ray.direction)
        a, b = dx * dx + dz * dz, x * dx + z * dz
        square = b * b - a * (x * x + z * z - RADIUS**2)
        return [(-b + sign * math.sqrt(square)) / a for sign in (-1, 1)] if square > 0 else []


def test_a_bent_panel_is_operated_as_a_flat_one_is(user, monkeypatch):
    monkeypatch.setattr(panel_state, "shape_around", lambda *place: Cylinder(shape_around(*place)))
    clicks, slider, field = Calls(), ui.Slider(max=20, step=1), ui.TextInput(name="field")
    ends = ui.Row(ui.Button("Left", clicks), field, justify_content="space-between")
    panel = show(user, ends, slider, width=1200, place=(0, 1.6, -0.5))
    user.click("Left")
    user.poke("Left", "left")
    user.drag(slider, 19)
    for target in ("field", "q"):
        user.click(target)
    assert (len(clicks), slider.value, field.value, user.audit()) == (2, 19, "q", [])
    hits = user.app.raycast((0, 1.6, RADIUS - 0.5), (-1, 0, -1))
    assert next(hit for hit in hits if hit.entity is panel.entity).distance == pytest.approx(RADIUS)
