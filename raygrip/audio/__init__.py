"""Sounds, placed in the scene and heard from the head."""

from .playback import Playback
from .player import Audio, AudioPlugin
from .sound import Sound, SoundLike

__all__ = ["Audio", "AudioPlugin", "Playback", "Sound", "SoundLike"]
