"""Pictures that move: a camera's feed before the eyes, and video files."""

from .feed import CameraFeed
from .video import Video

__all__ = ["CameraFeed", "Video"]
