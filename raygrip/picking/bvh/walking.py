"""The kernel that walks both levels front to back.

A priority queue holds tree nodes, instances and confirmed hits by distance. A hit that comes out of
it is nearer than anything still in it, so the walk can stop there and be resumed later.
"""

import numpy as np
from numba import carray

from raygrip._base.jit import helper, kernel, wide
from raygrip.scene.columns import Floats

from . import layout as at
from .addresses import pointer
from .algebra import MISS, V, add, norm, scaled
from .boxes import NO_PAD, enter_box, reach_box
from .convex import collider_contact, meet_collider
from .heap import pop, push
from .records import Record, floats_at, frame_of, limits_of, load_frame, record_at, record_of, rows_at
from .searching import cloud_contact, mesh_contact, search_cloud, search_mesh
from .sections import cap_contact, search_cut_mesh

NODE, INSTANCE, HIT = 0, 1 << 32, 2 << 32  # added to a number, they make a queue entry's code

Step = tuple[int, int, int, int, float, V, V]
SIGNATURE = (
    "Tuple((i8, i8, i8, i8, f8, UniTuple(f8, 3), UniTuple(f8, 3)))"
    "(i8, i8, i8, f8, i8, f8, i8, f8, f8, f8, f8, f8, f8, f8, f8)"
)


@helper
def _contact(
    scene: Record,
    row: int,
    item: int,
    origin: V,
    direction: V,
    distance: float,
    mode: int,
    planes: Floats | None,
) -> tuple[V, V]:
    """The point and the unit normal of a hit."""
    load_frame(scene, row)
    shape, frame = wide(rows_at(scene[at.SHAPES], 2)[row, at.SHAPE]), frame_of(scene)
    centre = add(origin, direction, distance)
    cuts = limits_of(scene, row) >> at.FIRST_PLANE
    if shape < 0:
        point, normal = collider_contact(shape, frame, origin, centre, mode)
    elif planes is not None and item <= at.FIRST_CAP:
        point, normal = cap_contact(planes, cuts, item, centre)
    elif record_of(scene, shape)[at.FACES]:
        point, normal = mesh_contact(record_of(scene, shape), item, frame, origin, centre, mode, planes, cuts)
    else:
        ball = floats_at(scene[at.BALLS], 1)[row, 0]
        point, normal = cloud_contact(record_of(scene, shape), item, ball, frame, direction, centre, mode)
    return point, scaled(normal, 1 / norm(normal)) if 0 < norm(normal) < MISS else (0.0, 1.0, 0.0)


@helper
def walk(
    entries: int,
    numbers: int,
    size: int,
    limit: float,
    address: int,
    spread: float,
    mode: int,
    origin: V,
    direction: V,
    length: float,
    radius: float,
    planes: Floats | None,
) -> Step:
    scene, queue = record_at(address), floats_at(entries, 3)
    top_boxes, top_links = floats_at(scene[at.TOP_BOXES], 6), rows_at(scene[at.TOP_LINKS], 2)
    shapes, stack = rows_at(scene[at.SHAPES], 2), carray(pointer(scene[at.STACK]), at.MAX_DEPTH + 2, np.int32)
    dx, dy, dz = direction
    reciprocal = np.divide(1.0, dx), np.divide(1.0, dy), np.divide(1.0, dz)  # infinite with the JIT off too
    spread = spread if mode == at.RAY else 0.0
    room, tests, nothing = numbers // 3, 0, wide(-1)
    if size == at.NOT_STARTED:
        if room < scene[at.LOOSE_COUNT] + 2:
            return size, tests, at.QUEUE_FULL, nothing, MISS, origin, origin
        size += 1
        for node in range(min(1, scene[at.TOP_NODES])):
            reach = reach_box(top_boxes, node, origin, direction, reciprocal, radius, spread, mode)
            size = push(queue, size, reach, NODE + node, nothing, length)
        for place in range(scene[at.LOOSE_COUNT]):
            row, boxes = wide(rows_at(scene[at.LOOSE], 1)[place, 0]), floats_at(scene[at.WORLD_BOXES], 6)
            reach = reach_box(boxes, row, origin, direction, reciprocal, radius, spread, mode)
            size = push(queue, size, reach, INSTANCE + row, nothing, length)

    while size and queue[0, 0] <= limit:
        if size + 2 >= room:
            return size, tests, at.QUEUE_FULL, nothing, MISS, origin, origin
        entry, code, item = queue[0, 0], int(queue[0, 1]), int(queue[0, 2])
        size = pop(queue, size)
        row = code % INSTANCE
        if code >= HIT:
            point, normal = _contact(scene, row, item, origin, direction, entry, mode, planes)
            return size, tests, row, item, entry, point, normal
        if code < INSTANCE and top_links[row, at.COUNT] == 0:
            # Going on down the nearer side spares the queue most nodes, and opens no leaf early.
            while entry < MISS and top_links[row, at.COUNT] == 0 and size + 2 < room:
                first = wide(top_links[row, at.FIRST])
                if mode == at.RAY and not spread:  # the usual case, which is small enough to be inlined
                    left = enter_box(top_boxes, first, origin, reciprocal, NO_PAD, MISS)
                    right = enter_box(top_boxes, first + 1, origin, reciprocal, NO_PAD, MISS)
                else:
                    left = reach_box(top_boxes, first, origin, direction, reciprocal, radius, spread, mode)
                    right = reach_box(
                        top_boxes, first + 1, origin, direction, reciprocal, radius, spread, mode
                    )
                swap = wide(right < left)
                row, entry = first + swap, min(left, right)
                if max(left, right) < MISS:
                    size = push(queue, size, max(left, right), NODE + first + 1 - swap, nothing, length)
                if entry > min(limit, length):
                    break
            if top_links[row, at.COUNT] == 0 or not entry < min(limit, length, queue[0, 0] if size else MISS):
                size = push(queue, size, entry, NODE + row, nothing, length)
                continue
            code = NODE + row
        if code < INSTANCE:
            row = wide(top_links[row, at.FIRST])
        if limits_of(scene, row) & at.UNPICKED or not load_frame(scene, row):
            continue
        cuts = limits_of(scene, row) >> at.FIRST_PLANE
        shape, two_sided, frame = wide(shapes[row, at.SHAPE]), shapes[row, at.TWO_SIDED] != 0, frame_of(scene)
        if shape < 0:
            distance = meet_collider(shape, two_sided, frame, origin, direction, radius, mode, planes, cuts)
        else:
            record = record_of(scene, shape)
            if not record[at.READY] or record[at.PATIENCE] <= 0:
                size = push(queue, size, entry, code, nothing, length)
                return size, tests, at.NEEDS_TREE, shape, MISS, origin, origin
            if planes is not None and record[at.FACES] and cuts:
                distance, item = search_cut_mesh(
                    record, two_sided, frame, origin, direction, length, radius, mode, stack, planes, cuts
                )
            elif record[at.FACES]:
                distance, item = search_mesh(
                    record, two_sided, frame, origin, direction, length, radius, mode, stack, planes, cuts
                )
            else:
                ball = floats_at(scene[at.BALLS], 1)[row, 0]
                distance, item = search_cloud(
                    record, ball, frame, origin, direction, length, radius, mode, spread, stack, planes, cuts
                )
        tests += 1
        if distance < entry:  # only by rounding, but hits would then come out of order
            distance = entry
        size = push(queue, size, distance, HIT + row, item, length)
    return size, tests, at.NO_HIT, nothing, MISS, origin, origin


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
    """Walk on to the next hit within `limit`, in the scene at `address`.

    The queue lies at the address `entries`, has room for so many `numbers`, and holds `size` entries.
    `spread` is the slope by which a ray may miss a cloud's point. Returns the queue's new size, how many
    instances were tested, and the hit's row, item, distance, point and normal. With `NEEDS_TREE` for the
    row, the item is the slot. Numbers and addresses cross from Python several times faster than arrays,
    and arrays that are made from addresses cost no reference counting.
    """
    return walk(
        entries, numbers, size, limit, address, spread, mode, (x, y, z), (dx, dy, dz), length, radius, None
    )
