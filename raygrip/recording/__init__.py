"""Recordings of an app's input: writing, reading and exporting them."""

from .exporting import export
from .format import RecordingError, RecordingWarning
from .reader import Recording, Series
from .recorder import Recorder

__all__ = ["Recorder", "Recording", "RecordingError", "RecordingWarning", "Series", "export"]
