"""The two-level bounding volume hierarchy: a tree in each mesh or point cloud, and one over all instances."""

from raygrip.scene import Mesh, PointCloud
from raygrip.scene.geometry import Geometry


def prepare(geometry: Geometry) -> None:
    """Build the geometry's search tree now, so that it is picked at full speed from its first frame.

    Any thread may call it, and others run meanwhile. Lines need no tree.
    """
    if not isinstance(geometry, Geometry):
        raise TypeError(f"prepare takes a Mesh, PointCloud or Lines, not {geometry!r}.")
    if isinstance(geometry, Mesh | PointCloud):
        from . import forest

        forest.prepare(geometry)
