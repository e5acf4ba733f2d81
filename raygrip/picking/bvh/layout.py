"""How the kernels' arrays are laid out.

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

# The scene's record: the number of nodes over instances and of instances outside them, then addresses.
TOP_NODES, LOOSE_COUNT, TOP_BOXES, TOP_LINKS, LOOSE, WORLD_BOXES, SHAPES, MATRICES, HALF_SIZES = range(9)
BALLS, RECORDS, STACK, FRAME = range(9, 13)  # the last two are room to work in
LIMITS, PLANES = 13, 14

UNPICKED, FIRST_PLANE = 8, 4  # as in scene/limits.py, where the cache of kernels would not notice a change
FIRST_CAP = -2  # as an item, the face that the first plane's cut leaves

NOT_STARTED = -1  # as the size of a walk's queue
NO_HIT, QUEUE_FULL, NEEDS_TREE = -1, -2, -3  # in place of a row

MAX_DEPTH = 96
