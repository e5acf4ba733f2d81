"""A priority queue in the rows of an array: distance, code and item."""

from raygrip._base.jit import helper, wide
from raygrip.scene.columns import Floats

from .algebra import MISS, V, store, three


@helper
def _sooner(a: V, b: V) -> bool:
    """Ties go by code, so that the order of hits does not depend on the shape of the tree."""
    return a[0] < b[0] or (a[0] == b[0] and a[1] < b[1])


@helper
def push(queue: Floats, size: int, distance: float, code: int, item: int, length: float) -> int:
    if not (distance <= length and distance < MISS):
        return size
    entry, place = (distance, float(code), float(item)), size
    while place and _sooner(entry, three(queue, (place - 1) >> 1, 0)):
        store(queue, place, three(queue, (place - 1) >> 1, 0))
        place = (place - 1) >> 1
    store(queue, place, entry)
    return size + 1


@helper
def pop(queue: Floats, size: int) -> int:
    last = size - 1
    entry, place = three(queue, last, 0), wide(0)
    while 2 * place + 1 < last:
        child = 2 * place + 1
        if child + 1 < last and _sooner(three(queue, child + 1, 0), three(queue, child, 0)):
            child += 1
        if not _sooner(three(queue, child, 0), entry):
            break
        store(queue, place, three(queue, child, 0))
        place = child
    store(queue, place, entry)
    return last
