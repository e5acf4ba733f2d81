"""A 360° picture, and the light that it sheds."""

from __future__ import annotations

import logging
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .color import to_linear
from .columns import Floats
from .hdr import Light, check_pixels, read_hdr
from .images import ImageLike, decode_image, doubt_about, file_of, read_values, to_pixels
from .vectors import Vec3

HEIGHT = 256
"""Of the sharpest reflections. Each level after that is half the size."""
ROUGHNESSES = 0.0, 0.28, 0.48, 0.7, 1.0
"""Of the levels, as in mesh.frag. The last is also the light on a matt surface."""
SUN_RADIUS_DEG, SUN_THRESHOLD = 8, 8
"""The sun is what lies so near the brightest place, and is so many times as bright as the mean."""
PHOTO_SUN = 2.0
"""A photo cannot hold its sun, and so gets one that is so many times as bright as its mean."""

_BRIGHTEST, _LARGEST_HALF = 1e9, 65_000
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_log = logging.getLogger("raygrip")


class Panorama:
    """What an `Environment` makes of its image.

    `sky` is RGBA, as sRGB bytes for a photo, or else as linear half floats like the `levels`. Those lack the
    sun, which shines on its own so as to cast shadows. `sun` is None where the picture cannot tell.
    """

    def __init__(self, image: ImageLike) -> None:
        values = _read(image)
        height, width, _ = values.shape
        if abs(width - 2 * height) > 1 + 0.02 * width:
            raise ValueError(
                f"The image is {width} x {height}, but a 360° picture is twice as wide as high. "
                "Export it as equirectangular."
            )
        self.sky: NDArray[Any]
        self.sun: Vec3 | None
        if values.dtype.kind == "f":
            check_pixels(width, height)
            self.sky, small = np.ones((height, width, 4), np.float16), np.empty((HEIGHT, 2 * HEIGHT, 3))
            for channel in range(3):
                plane = np.fmin(np.fmax(values[..., channel % values.shape[2]], 0), np.float32(_BRIGHTEST))
                self.sky[..., channel], small[..., channel] = np.minimum(plane, _LARGEST_HALF), _fitted(plane)
            self.sun, self.sun_color = _take_sun(small)
        else:
            if doubt := doubt_about(values):
                _log.warning("raygrip: %s Pass that texture's pixels as the Environment's image.", doubt)
            self.sky, step = to_pixels(values), 1 + height // (4 * HEIGHT)
            curve = to_linear(np.linspace(0, 1, 256)[:, None])[:, 0]
            small = np.dstack([_fitted(curve[self.sky[::step, ::step, channel]]) for channel in range(3)])
            self.sun, self.sun_color = None, PHOTO_SUN * _mean(small)
        self.levels: list[NDArray[np.float16]] = []
        for roughness in ROUGHNESSES:
            level = _blurred(small, roughness) if roughness else small
            self.levels.append(np.dstack([level, level[..., 0]]).clip(0, _LARGEST_HALF).astype(np.float16))
            small = _halved(small)

    def __repr__(self) -> str:
        return f"<360° picture of {self.sky.shape[1]} x {self.sky.shape[0]}>"


def _read(image: ImageLike) -> NDArray[Any]:
    if found := file_of(image):
        with found[0]:
            image = decode_image(*found, upright=True) if (light := read_hdr(*found)) is None else light
    return read_values(image)


def _fitted(plane: Light) -> Floats:
    from PIL import Image

    way = Image.Resampling.BOX if len(plane) >= HEIGHT else Image.Resampling.BILINEAR
    picture = Image.fromarray(np.ascontiguousarray(plane, np.float32))
    return np.asarray(picture.resize((2 * HEIGHT, HEIGHT), way), np.float64)


def _angles(count: int, whole: float = math.pi) -> Floats:
    """Those of the rows' middles, down from straight up."""
    return (np.arange(count) + 0.5) * whole / count


def _areas(height: int) -> Floats:
    """The solid angle of a pixel in each row."""
    return (np.sin(_angles(height)) * (math.pi / height) ** 2)[:, None, None]


def _mean(light: Floats) -> Floats:
    return np.asarray((light * _areas(len(light))).sum(axis=(0, 1)) / (4 * math.pi))


def _halved(light: Floats) -> Floats:
    height = len(light) // 2
    areas = np.broadcast_to(_areas(len(light)), light.shape)
    power, area = (each.reshape(height, 2, -1, 2, 3).sum(axis=(1, 3)) for each in (light * areas, areas))
    return np.asarray(power / area)


def _take_sun(light: Floats) -> tuple[Vec3 | None, Floats]:
    """Take it out of the picture. Returns its direction, and the colour of white paper that faces it."""
    down, around = _angles(HEIGHT)[:, None], _angles(2 * HEIGHT, 2 * math.pi)
    ways = np.dstack(
        np.broadcast_arrays(-np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around))
    )
    luminance, threshold = light @ _LUMINANCE, SUN_THRESHOLD * _mean(light) @ _LUMINANCE
    near = ways @ ways.reshape(-1, 3)[luminance.argmax()] > math.cos(math.radians(SUN_RADIUS_DEG))
    if not (bright := near & (luminance > threshold)).any():
        return None, np.zeros(3)
    excess = light * np.where(bright, 1 - threshold / np.where(bright, luminance, 1), 0)[..., None]
    light -= excess
    power = excess * _areas(HEIGHT)
    way = (ways * (power @ _LUMINANCE)[..., None]).sum(axis=(0, 1))
    return Vec3(*(way / np.linalg.norm(way)).tolist()), power.sum(axis=(0, 1)) / math.pi


def _blurred(light: Floats, roughness: float) -> Floats:
    """As a GGX surface reflects it when seen head on. That is the same all along a row, so an FFT does it."""
    height, width, _ = light.shape
    down, turns = _angles(height)[:, None], np.cos(np.arange(width) * 2 * math.pi / width)
    spectrum, result = np.fft.rfft(light, axis=1), np.empty_like(light)
    for row, angle in enumerate(_angles(height)):
        facing = math.cos(angle) * np.cos(down) + math.sin(angle) * np.sin(down) * turns
        weights = np.maximum(facing, 0) * np.sin(down) / ((1 + facing) / 2 * (roughness**4 - 1) + 1) ** 2
        shares = np.fft.rfft(weights, axis=1).real / weights.sum()
        result[row] = np.fft.irfft((spectrum * shares[..., None]).sum(axis=0), width, axis=0)
    return result
