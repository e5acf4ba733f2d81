"""Model files, readers for more formats, and work in the background."""

from .job import Job
from .loader import Loader as Loader
from .model_file import ModelFile, Readers
from .model_node import ModelNode

__all__ = ["Job", "ModelFile", "ModelNode", "Readers"]
