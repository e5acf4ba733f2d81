"""Unpacks LZF. It is a kernel because the libraries hold the GIL, for about 4 ms a megabyte."""

from __future__ import annotations

from raygrip._base.jit import kernel, wide
from raygrip.scene.arrays import Bytes

BEST_RATIO = 88
"""Three bytes repeat 264 at most."""


@kernel("boolean(uint8[::1], uint8[::1])", nogil=True)
def unpack(packed: Bytes, result: Bytes) -> bool:
    """Whether the data was sound, and filled the result exactly."""
    at, filled = wide(0), wide(0)
    while at < len(packed):
        length, low = wide(packed[at]) >> 5, wide(packed[at]) & 31
        at += 1
        if length == 0:  # so many bytes follow as they are
            if at + low >= len(packed) or filled + low >= len(result):
                return False
            for step in range(low + 1):
                result[filled + step] = packed[at + step]
            at, filled = at + low + 1, filled + low + 1
            continue
        if at + (length == 7) >= len(packed):
            return False
        if length == 7:
            length += wide(packed[at])
            at += 1
        start = filled - (low << 8) - wide(packed[at]) - 1
        if start < 0 or filled + length + 2 > len(result):
            return False
        for step in range(length + 2):
            result[filled + step] = result[start + step]
        at, filled = at + 1, filled + length + 2
    return filled == len(result)
