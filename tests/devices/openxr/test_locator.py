"""Poses as the runtime gives them."""

import math

import pytest

xr = pytest.importorskip("xr", reason="pyopenxr does not load here")


@pytest.mark.parametrize(
    ("flags", "w", "valid", "tracked"),
    [
        (15, 1, True, True),
        (3, 1, True, False),
        (1, 1, False, False),
        (15, 0, False, False),
        (15, math.nan, False, False),
    ],
)
def test_only_a_valid_finite_pose_gets_through(flags, w, valid, tracked):
    from raygrip.devices.openxr.locator import to_pose

    pose = to_pose(xr.Posef(xr.Quaternionf(0, 0, 0, w), xr.Vector3f(1, 2, 3)), flags)
    assert (pose.valid, pose.tracked, pose.position) == (valid, tracked, (1, 2, 3) if valid else (0, 0, 0))
