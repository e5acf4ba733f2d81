"""Code that runs across frames or beside them: scripts, calls from other threads, and notebooks."""

from .presenting import Presentation
from .script import Script

__all__ = ["Presentation", "Script"]
