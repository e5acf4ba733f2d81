"""A desktop window that stands in for a headset."""
