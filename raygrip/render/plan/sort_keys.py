"""The bits of an instance's key. Sorting by it brings together what one draw can take."""

CASTS_SHADOW = 1  # the only bit in which the instances of a draw may differ
MIRRORED = 2
TWO_SIDED = 4
LOOK_SHIFT, SLOT_SHIFT = 3, 31
NUMBER_MASK = (1 << 28) - 1
OVERLAY = 1 << 60
TRANSLUCENT = 1 << 61
NOT_DRAWN = -1
