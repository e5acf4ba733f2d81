"""glTF 2.0 files, as JSON or GLB."""

from .nodes import read

__all__ = ["read"]
