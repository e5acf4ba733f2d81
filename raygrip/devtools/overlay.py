"""Panels that stay at an edge of the simulator's view."""

from raygrip import ui
from raygrip.ecs import Entity, World
from raygrip.picking import Intangible
from raygrip.scene import Transform
from raygrip.xr import Origin

# At a metre from the eye, the simulator always shows at least this far to each side, and up and down.
HALF_WIDTH, HALF_HEIGHT = 0.72, 0.56

STYLE: ui.StyleOptions = {
    "padding": (10, 16),
    "border_radius": 18,
    "border_width": 0,
    "background": "#12151bf7",
    "color": "#d3d9e4",
    "font_size": 20,
}


def pin(world: World, panel: ui.Panel, name: str, right: float, up: float) -> Entity:
    """Against the edges of the view that `right` and `up`, from -1 to 1, name."""
    entity = world.spawn(panel, Intangible(), name=name, parent=world.resource(Origin).head)
    width, height = (side / 2000 for side in panel.rect[2:])
    entity[Transform].position = right * (HALF_WIDTH - width), up * (HALF_HEIGHT - height), -1
    return entity
