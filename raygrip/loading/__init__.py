"""Model files, and work in the background."""

from .job import Job
from .loader import Loader

__all__ = ["Job", "Loader"]
