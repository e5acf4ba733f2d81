"""The sky, the floor and the sun."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip._base.checks import number
from raygrip.ecs.mistakes import explain

from .color import ColorLike, as_color
from .images import ImageLike
from .panorama import Panorama
from .vectors import Quat, VecLike, as_direction


@dataclass(frozen=True, kw_only=True)
class Environment:
    """The surroundings, as a resource: `app.world.insert_resource(Environment(grid=False))`.

    Sky and floor are a backdrop that also lights the scene. They hide nothing, and are never picked.
    An `image` takes the place of their colours and of the grid.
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
    image: ImageLike | Panorama | None = None
    """A 360° picture, twice as wide as high, for sky, light and reflections.

    It is a .hdr or .exr file, an array of linear floats, or any photo that a `Texture` takes. The first three
    bring their own `sun`. It is filtered as the `Environment` is made, which any thread may do. This field
    then holds the result, which another `Environment` takes at no cost.
    """
    brightness: float = 1.0
    """What the image is multiplied by."""
    yaw_deg: float = 0.0
    """How far the image is turned to the left. At 0, its middle is ahead."""

    def __post_init__(self) -> None:
        for name in ("sky", "horizon", "floor"):
            object.__setattr__(self, name, as_color(getattr(self, name), name))
        object.__setattr__(self, "sun", as_direction(self.sun, "sun"))
        object.__setattr__(self, "brightness", number(self.brightness, "brightness", 0))
        object.__setattr__(self, "yaw_deg", number(self.yaw_deg, "yaw_deg"))
        if self.image is not None:
            image = self.image if isinstance(self.image, Panorama) else Panorama(self.image)
            object.__setattr__(self, "image", image)
            if image.sun is not None:
                object.__setattr__(self, "sun", Quat.from_euler(yaw_deg=self.yaw_deg) * image.sun)


explain(Environment, as_component="It is a resource: write app.world.insert_resource(...).")
