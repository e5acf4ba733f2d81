"""Reads sound files. Their content decides what they are, whatever their names say."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from raygrip._base.checks import suggestion

from .samples import HIGHEST_RATE_HZ, LOUDEST, LOWEST_RATE_HZ, Samples

_log = logging.getLogger("raygrip")

CONVERT = "Save it as WAV, AIFF, FLAC, MP3 or Ogg Vorbis."
UNREADABLE = {
    b"OpusHead": f"it is Opus. {CONVERT}",
    b"ftyp": f"it is MP4 or M4A. {CONVERT}",
    b"MThd": f"it is MIDI, which holds notes and no sound. {CONVERT}",
    b"version https://git-lfs": "it is a Git LFS pointer. Run `git lfs pull`.",
}
"""Marks near the start of files that are often taken for playable ones."""


def check_exists(path: Path) -> None:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a sound file in it.")
    if not path.exists():
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        raise FileNotFoundError(f"There is no sound file {path.absolute()}.{suggestion(path.name, beside)}")


def read(path: Path) -> tuple[Samples, int]:
    """The samples, in at most two channels, and their rate."""
    data = path.read_bytes()  # the library cannot open every name that Python can
    try:
        return _decode(data, path)
    except ValueError as error:
        raise ValueError(f"{path} cannot be played: {error}") from None


def _decode(data: bytes, path: Path) -> tuple[Samples, int]:
    import miniaudio

    if not data:
        raise ValueError("it is empty. Copy or export it again.")
    try:
        header = _header(data)
        channels, rate_hz = min(header.nchannels, 2), header.sample_rate
        if not (channels and LOWEST_RATE_HZ <= rate_hz <= HIGHEST_RATE_HZ):
            raise miniaudio.DecodeError
        decoded = miniaudio.decode(data, miniaudio.SampleFormat.FLOAT32, channels, rate_hz)
    except (miniaudio.MiniaudioError, ZeroDivisionError):  # the latter for a header without a rate
        known = (cause for mark, cause in UNREADABLE.items() if mark in data[:64])
        raise ValueError(next(known, f"it is damaged, or is no sound file. {CONVERT}")) from None
    if not decoded.num_frames:
        raise ValueError("it has a header but no sound. Copy or export it again.")
    if decoded.num_frames < 0.99 * header.num_frames or _is_cut_short(data):
        _log.warning("raygrip: %s is damaged or cut short. Only %.2f s can be read.", path, decoded.duration)
    samples = np.frombuffer(decoded.samples, np.float32).reshape(-1, channels)
    if not (np.abs(samples) <= LOUDEST).all():
        raise ValueError(
            "it has samples far beyond full scale, or not finite. Normalise and export it again."
        )
    return samples, rate_hz


def _header(data: bytes) -> Any:
    import miniaudio

    if data.startswith((b"RIFF", b"RIFX", b"RF64", b"riff", b"FORM")):
        return miniaudio.wav_get_info(data)
    if data.startswith(b"OggS") and b"vorbis" in data[:64]:
        return miniaudio.vorbis_get_info(data)
    try:
        return miniaudio.flac_get_info(data)
    except miniaudio.DecodeError:
        return miniaudio.mp3_get_info(data)  # last, as it has no mark and is searched for


def _is_cut_short(data: bytes) -> bool:
    """For these formats, the length that the library reports is that of what is there."""
    if data.startswith(b"OggS"):
        page = data[data.rfind(b"OggS") :]
        if len(page) < 27:
            return True
        is_final, sizes = page[5] & 4, page[27 : 27 + page[26]]
        return not is_final or len(page) < 27 + page[26] + sum(sizes)
    # A WAV that was written to a pipe claims 2 GB or more.
    return data.startswith(b"RIFF") and len(data) < int.from_bytes(data[4:8], "little") < 0x7FFF0000
