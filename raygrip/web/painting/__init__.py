"""The Python half of the web's painter, which tells each page how the plan has changed."""

from .painter import Painter
from .stream import Stream

__all__ = ["Painter", "Stream"]
