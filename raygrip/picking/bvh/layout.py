"""How the kernels' arrays are laid out. Kernels bake these in: after a change, clear numba's cache.

A tree is `boxes` (low xyz, high xyz) and `links` (first, count). A leaf holds `count` items from
`first` on. An inner node has a count of 0 and the children `first` and `first + 1`, which come after it.
"""

FIRST, COUNT = 0, 1

# An instance's `shape` is the slot of its geometry, or one of these. Colliders are unit shapes, scaled.
NO_SHAPE, UNIT_SPHERE, UNIT_BOX = -1, -2, -3
SHAPE, TWO_SIDED = 0, 1
FORWARD, INVERSE = 0, 1  # an instance's two 3x4 matrices

# A slot's record: whether it is current, how many more items may be tested before its tree is tended,
# the number of nodes, and the addresses of its arrays. A cloud's FACES are 0, as are missing NORMALS.
READY, PATIENCE, NODES, BOXES, LINKS, ORDER, VERTICES, FACES, NORMALS = range(9)
RECORD_SIZE = 9

RAY, SWEEP, SPHERE = 0, 1, 2

# A walk's state: the probe, the progress, and the latest hit.
ORIGIN, DIRECTION, LENGTH, RADIUS, MODE = 0, 3, 6, 7, 8
QUEUED, TESTS = 9, 10
DISTANCE, POINT, NORMAL, INDEX = 11, 12, 15, 18
STATE_SIZE = 19
NOT_STARTED = -1

NO_HIT, QUEUE_FULL, NEEDS_TREE = -1, -2, -3  # with the last, INDEX holds the slot

MAX_DEPTH = 96
