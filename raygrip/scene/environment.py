"""The sky, the floor and the sun."""

from dataclasses import dataclass

from raygrip.ecs.mistakes import explain

from .color import ColorLike, as_color
from .vectors import VecLike, as_direction


@dataclass(frozen=True, kw_only=True)
class Environment:
    """The surroundings, as a resource: `app.world.insert_resource(Environment(grid=False))`.

    Sky and floor are a backdrop that also lights the scene. They hide nothing, and are never picked.
    """

    sky: ColorLike = "#3f6aa6"
    horizon: ColorLike = "#c4d2e2"
    floor: ColorLike = "#7d8796"
    grid: bool = True
    """Lines on the floor, a metre and a quarter of a metre apart."""
    sun: VecLike = (-0.45, 0.8, 0.5)
    """The direction towards the sun."""
    shadows: bool = True
    """Shadows fall within about five metres of the user."""

    def __post_init__(self) -> None:
        for name in ("sky", "horizon", "floor"):
            object.__setattr__(self, name, as_color(getattr(self, name), name))
        object.__setattr__(self, "sun", as_direction(self.sun, "sun"))


explain(Environment, as_component="It is a resource: write app.world.insert_resource(...).")
