"""A panel that shows and edits the running app from inside it."""

from .plugin import Inspector

__all__ = ["Inspector"]
