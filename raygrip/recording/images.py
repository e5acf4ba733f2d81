"""A camera's images, which stay in the file until they are asked for."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from .stream import Stream


class Images:
    """The recorded images of one camera, in time order. Each is read from the file when you access it.

    ```py
    wrist = rg.recording.Recording("episode.mcap").images["wrist"]
    first, every_tenth = wrist[0], wrist[::10]
    ```

    Indexing with a slice or an array of indices gives another `Images`. `np.asarray` loads all the images.
    """

    def __init__(self, stream: Stream, places: NDArray[np.int64], shape: tuple[int, ...], dtype: str) -> None:
        self._stream, self._places = stream, places
        self.time: NDArray[np.float64] = places[:, 0] / 1e9
        """The time at which each image was taken, in seconds."""
        self.frame: NDArray[np.int64] = places[:, 1]
        """The index of the latest frame when each image was logged, or -1 before the first frame."""
        self.shape: tuple[int, ...] = (len(places), *shape)
        """The number of images, followed by the shape of one image."""
        self.dtype: np.dtype[Any] = np.dtype(dtype)

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> Images: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: SupportsIndex) -> NDArray[Any]: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            raise TypeError("Choose an image first, and then its pixels: images[0][y, x].")
        found = self._places[index]
        if found.ndim > 1:
            return Images(self._stream, found, self.shape[1:], self.dtype.name)
        return decode(self._stream.data_at(int(found[2]), int(found[3])), self.dtype.name)

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        whole = np.empty(self.shape, dtype or self.dtype)
        for index, image in enumerate(self):
            whole[index] = image
        return whole

    def __repr__(self) -> str:
        return f"<Images {self.dtype} of shape {self.shape}>"


def decode(data: bytes, dtype: str) -> NDArray[Any]:
    from PIL import Image

    return np.array(Image.open(io.BytesIO(data), formats=("JPEG", "PNG")), dtype)
