"""Loading model files: readers for more formats, robot joints and background jobs."""

from .intensity import Intensity
from .job import Job
from .joints import Joints
from .loader import Loader as Loader
from .model_file import ModelFile, Readers
from .model_node import ModelNode

__all__ = ["Intensity", "Job", "Joints", "ModelFile", "ModelNode", "Readers"]
