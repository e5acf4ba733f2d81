"""The walk of a world that has a `ClipPlane`. Other worlds neither compile nor load it."""

from raygrip._base.jit import kernel

from . import layout as at
from .records import floats_at, record_at
from .walking import SIGNATURE, Step, walk


@kernel(SIGNATURE)
def next_hit(
    entries: int,
    numbers: int,
    size: int,
    limit: float,
    address: int,
    spread: float,
    mode: int,
    x: float,
    y: float,
    z: float,
    dx: float,
    dy: float,
    dz: float,
    length: float,
    radius: float,
) -> Step:
    """As `walking.next_hit`."""
    planes = floats_at(record_at(address)[at.PLANES], 4)
    return walk(
        entries, numbers, size, limit, address, spread, mode, (x, y, z), (dx, dy, dz), length, radius, planes
    )
