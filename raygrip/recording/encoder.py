"""A thread for each camera, which compresses its images on their way to the writer."""

from __future__ import annotations

import queue
import tempfile
import threading
from typing import IO, Any

from numpy.typing import NDArray

from .writer import Writer

BACKLOG_BYTES = 2**26
"""What one camera's waiting images may take: two seconds of 640x480 colour at 30 Hz."""
JPEG_QUALITY, LONGEST_JPEG_SIDE = 90, 65_500


class CameraEncoder:
    def __init__(self, writer: Writer, topic: str, image_bytes: int) -> None:
        self._writer, self._topic = writer, topic
        self._room = max(2, BACKLOG_BYTES // image_bytes)
        self._queue: queue.SimpleQueue[tuple[dict[str, Any], NDArray[Any], bool] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name=f"raygrip{topic}", daemon=True)
        self._thread.start()

    def offer(self, stamp: dict[str, Any], image: NDArray[Any], lossless: bool) -> bool:
        """Take a copy of the image if there is room, and never wait."""
        if has_room := self._queue.qsize() < self._room:
            self._queue.put((stamp, image.copy(order="K"), lossless))  # in its own order, which is quickest
        return has_room

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join()  # the writer gives up on a disk that does not answer, so this ends

    def _run(self) -> None:
        try:
            with tempfile.TemporaryFile() as scratch:
                while self._writer.error is None and (item := self._queue.get()) is not None:
                    stamp, image, lossless = item
                    suits_jpeg = image.ndim == 3 and max(image.shape) <= LONGEST_JPEG_SIDE
                    kind = "jpeg" if suits_jpeg and not lossless else "png"
                    data = _compress(image, kind, scratch)
                    shape = (*image.shape[:2], 3) if kind == "jpeg" else image.shape
                    fields = {**stamp, "format": kind, "dtype": image.dtype.name, "shape": shape}
                    self._writer.put(self._topic, stamp["time_ns"], fields, data)
        except Exception as error:
            self._writer.fail(error)


def _compress(image: NDArray[Any], kind: str, scratch: IO[bytes]) -> bytes:
    """Pillow holds the GIL while it writes a JPEG to memory, but not while it writes one to a file."""
    from PIL import Image

    scratch.seek(0)
    scratch.truncate()
    picture = Image.fromarray(image.astype(image.dtype.name, order="C", copy=False))
    if kind == "png":
        picture.save(scratch, kind, compress_level=1)
    else:
        (picture if picture.mode == "RGB" else picture.convert("RGB")).save(
            scratch, kind, quality=JPEG_QUALITY
        )
    scratch.seek(0)
    return scratch.read()
