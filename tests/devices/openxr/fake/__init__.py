"""A strict OpenXR runtime, behind real C function pointers, for what Monado cannot be made to do."""

from .frames import Frames
from .trackers import Trackers


class FakeRuntime(Frames, Trackers):
    """Set its attributes to make things happen. Whatever breaks the specification lands in `violations`."""
