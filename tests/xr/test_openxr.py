"""The parts of the OpenXR device that Monado cannot exercise."""

import ctypes
import math
from types import SimpleNamespace

import pytest

xr = pytest.importorskip("xr", reason="pyopenxr does not load here")


def test_the_wgl_binding_gets_both_handles_whole(monkeypatch):
    from raygrip.xr.openxr.graphics import wgl_binding

    class Binding(ctypes.Structure):
        _fields_ = (("type", ctypes.c_int), *((name, ctypes.c_void_p) for name in ("next", "h_dc", "h_glrc")))

    monkeypatch.setattr(xr, "GraphicsBindingOpenGLWin32KHR", Binding, raising=False)
    returns_pointer = ctypes.CFUNCTYPE(ctypes.c_void_p)
    callbacks = [
        returns_pointer(lambda handle=handle: handle) for handle in (0xFFFF_FFFF_8101_0A2B, 0x1_0002_0000)
    ]
    dc, context = (ctypes.cast(callback, ctypes.CFUNCTYPE(ctypes.c_int)) for callback in callbacks)
    binding = wgl_binding(SimpleNamespace(wglGetCurrentDC=dc, wglGetCurrentContext=context))
    assert (binding.h_dc, binding.h_glrc) == (0xFFFF_FFFF_8101_0A2B, 0x1_0002_0000)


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
    from raygrip.xr.openxr.session import to_pose

    pose = to_pose(xr.Posef(xr.Quaternionf(0, 0, 0, w), xr.Vector3f(1, 2, 3)), flags)
    assert (pose.valid, pose.tracked, pose.position) == (valid, tracked, (1, 2, 3) if valid else (0, 0, 0))


def test_every_controller_binds_each_pose_to_its_namesake():
    """Monado's aim and grip are equal, so it would not notice them swapped."""
    from raygrip.xr.openxr.bindings import PROFILES

    for paths in PROFILES.values():
        assert (paths["aim"], paths["grip"]) == ("input/aim/pose", "input/grip/pose")
