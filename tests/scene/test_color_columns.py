import numpy as np
import pytest

import raygrip as rg


class Column:
    """Like a column of a data frame, it converts to an array without being one."""

    ndim = 1

    def __init__(self, values):
        self.values = np.asarray(values)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __iter__(self):
        return iter(self.values)

    def __len__(self):
        return len(self.values)


@pytest.mark.parametrize("kind", [np.array, Column])
@pytest.mark.parametrize("count", [3, 5])
def test_a_column_of_names_colours_each_point(kind, count):
    names = np.where(np.arange(count) == 1, "red", "blue")
    cloud = rg.PointCloud(np.zeros((count, 3)), kind(names))
    assert cloud.colors[:3, :3].tolist() == [[0, 0, 255], [255, 0, 0], [0, 0, 255]]


def test_a_column_of_numbers_is_sent_to_a_colour_map():
    with pytest.raises(ValueError, match="colour map"):
        rg.PointCloud(np.zeros((5, 3)), Column(np.arange(5.0)))
