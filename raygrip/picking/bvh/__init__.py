"""The two-level bounding volume hierarchy: a tree in each mesh, and one over all instances."""
