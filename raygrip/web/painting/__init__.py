"""The Python half of the web's painter, which tells each page how the plan has changed."""

from .painter import WebPainter
from .stream import SceneStream

__all__ = ["SceneStream", "WebPainter"]
