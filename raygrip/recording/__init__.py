"""Recordings of an app's input: writing, reading and exporting them."""

from .channels import Channel, Channels
from .exporting import export
from .format import RecordingError, RecordingWarning
from .reader import Recording, Series
from .recorder import Recorder

__all__ = [
    "Channel",
    "Channels",
    "Recorder",
    "Recording",
    "RecordingError",
    "RecordingWarning",
    "Series",
    "export",
]
