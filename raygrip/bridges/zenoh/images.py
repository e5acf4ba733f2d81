"""Pictures as sensor_msgs/Image, or as CompressedImage on a topic that ends in /compressed."""

import io
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from raygrip._base import ros

MOST_PIXELS = 4096 * 4096
JPEG_QUALITY = 85

_ENCODINGS: dict[str, tuple[str, tuple[int, ...]]] = {
    "rgb8": ("u1", (3,)),
    "rgba8": ("u1", (4,)),
    "mono8": ("u1", ()),
    "16UC1": ("u2", ()),
    "32FC1": ("f4", ()),
    "bgr8": ("u1", (3,)),
    "bgra8": ("u1", (4,)),
    "mono16": ("u2", ()),
}
"""The type and the shape of a pixel. The first that fits is the one that is sent."""


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MOST_PIXELS:
        raise ValueError(f"A picture must have 1 to {MOST_PIXELS:,} pixels, not {width} x {height}.")


def write_image(topic: str, image: ArrayLike, stamp_ns: int) -> bytes:
    pixels = np.ascontiguousarray(image)
    form = pixels.dtype.str[1:], pixels.shape[2:]
    encoding = next((name for name, known in _ENCODINGS.items() if known == form), None)
    if encoding is None or pixels.ndim < 2:
        raise ValueError(
            "A picture must be uint8 grey, RGB or RGBA, or uint16 or float32 depth, "
            f"not {pixels.dtype} of the shape {pixels.shape}."
        )
    height, width = pixels.shape[:2]
    _check_size(width, height)
    if not topic.endswith("/compressed"):
        return ros.serialize(ros.raw_image(stamp_ns, "", encoding, pixels.astype("<" + form[0], copy=False)))
    if encoding not in ("rgb8", "mono8"):
        raise ValueError(f"JPEG cannot hold {encoding}. Send it on a topic that does not end in /compressed.")
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
    return ros.serialize(ros.compressed_image(stamp_ns, "", "jpeg", file.getvalue()))


def read_image(topic: str, data: bytes) -> NDArray[Any]:
    if topic.endswith("/compressed"):
        file = io.BytesIO(ros.deserialize("sensor_msgs/CompressedImage", data).data)
        with Image.open(file, formats=("JPEG", "PNG")) as picture:
            _check_size(*picture.size)
            return np.array(picture if picture.mode in ("L", "RGBA", "I;16") else picture.convert("RGB"))
    message = ros.deserialize("sensor_msgs/Image", data)
    if message.encoding not in _ENCODINGS:
        raise ValueError(
            f"The encoding must be one of {', '.join(_ENCODINGS)}, not {message.encoding[:40]!r}."
        )
    width, height, (kind, channels) = message.width, message.height, _ENCODINGS[message.encoding]
    _check_size(width, height)
    sent = np.dtype(("<", ">")[bool(message.is_bigendian)] + kind)
    row_bytes = width * sent.itemsize * max(channels, default=1)
    if message.step < row_bytes or len(message.data) != message.step * height:
        raise ValueError(
            f"{len(message.data)} bytes are not {height} rows of {width} {message.encoding} pixels."
        )
    rows = message.data.reshape(height, message.step)[:, :row_bytes]
    pixels: NDArray[Any] = rows.view(sent).reshape(height, width, *channels).astype(kind)
    if message.encoding.startswith("bgr"):
        pixels[..., [0, 2]] = pixels[..., [2, 0]]
    return pixels
