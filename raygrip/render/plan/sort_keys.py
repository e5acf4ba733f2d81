"""The bits of an instance's key. Sorting by it brings together what one draw can take."""

CASTS_SHADOW = 1  # the only bit in which the instances of a run may differ
SLOT_SHIFT = 1
MIRRORED = 1 << 25
TWO_SIDED = 1 << 26
PARTS_SHIFT = 27  # the parts that its vertices have, as only equal ones share buffers
LOOK_SHIFT = 32
STYLE_SHIFT = 56
OVERLAY = 1 << 60
TRANSLUCENT = 1 << 61
NOT_DRAWN = -1

NUMBER_MASK = (1 << 24) - 1  # of a slot or a look
STYLE_MASK = 7
PLAIN, TEXTURED, CUT_OUT, MAPPED, LINES, POINTS = STYLES = range(6)
"""The styles, which decide the shaders. The first four are those of meshes."""
