"""Playing sounds, which can come from a position in the scene."""

from .playback import Playback
from .player import Audio, AudioPlugin
from .sound import Sound, SoundLike

__all__ = ["Audio", "AudioPlugin", "Playback", "Sound", "SoundLike"]
