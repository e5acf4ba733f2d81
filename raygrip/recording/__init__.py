"""Recordings of an app's input: writing, reading and exporting them."""

from .channels import Channel, Channels
from .exporting import export
from .format import RecordingError, RecordingWarning
from .images import Images
from .reader import Recording, Series
from .recorder import Recorder
from .repairing import repair
from .resampling import Resampled

__all__ = [
    "Channel",
    "Channels",
    "Images",
    "Recorder",
    "Recording",
    "RecordingError",
    "RecordingWarning",
    "Resampled",
    "Series",
    "export",
    "repair",
]
