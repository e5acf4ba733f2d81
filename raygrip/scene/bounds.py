"""The box, in world space, around the geometry of a subtree."""

import numpy as np

from raygrip.ecs import Entity

from .columns import Floats
from .geometry import form_of, geometry_of
from .table import TransformTable


def world_bounds(root: Entity) -> Floats | None:
    """The lowest and highest corner around every finite vertex, or None if there is none."""
    from .propagation import enclose

    table = TransformTable.of(root.world)
    table.sync()
    box = np.array([[np.inf] * 3, [-np.inf] * 3])
    for entity in (root, *root.descendants()):
        if (row := table.rows.get(entity)) is not None and (geometry := geometry_of(entity)) is not None:
            enclose(form_of(geometry).vertices, table.matrices[row], box)
    return box if box[0, 0] <= box[1, 0] else None
