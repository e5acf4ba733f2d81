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
    """A resource that sets the sky, the floor and the sun.

    The sky and the floor are a backdrop that also lights the scene. They never hide anything and cannot be
    picked. An `image` replaces their colours and the grid.

    ```python
    app.world.insert_resource(rg.Environment(sky="midnightblue", grid=False))
    ```
    """

    sky: ColorLike = "#3f6aa6"
    """The colour of the sky overhead."""
    horizon: ColorLike = "#c4d2e2"
    """The colour of the sky at the horizon."""
    floor: ColorLike = "#7d8796"
    """The colour of the floor."""
    grid: bool = True
    """Whether the floor has grid lines, which are 1 m and 25 cm apart."""
    sun: VecLike = (-0.45, 0.8, 0.5)
    """The direction towards the sun."""
    shadows: bool = True
    """Whether the sun casts shadows. They are drawn within about five metres of the user."""
    image: ImageLike | Panorama | None = None
    """An equirectangular 360° image, twice as wide as high, that provides sky, light and reflections.

    It can be a .hdr or .exr file, an array of linear floats, or any photo that a `Texture` accepts. Except in
    a photo, the brightest spot replaces `sun`. The image is filtered when the `Environment` is created, which
    any thread may do. This field then holds the filtered image, which you can pass to another `Environment`
    without filtering it again.
    """
    brightness: float = 1.0
    """The factor by which the `image` is multiplied."""
    yaw_deg: float = 0.0
    """The angle by which the `image` is turned to the left. At 0, its centre is straight ahead."""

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
