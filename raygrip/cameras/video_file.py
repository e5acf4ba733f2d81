"""Reads the pictures and the sound of a video file with PyAV, over and over as if it were a loop."""

from __future__ import annotations

import contextlib
import itertools
import logging
import math
from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from raygrip._base.extras import require
from raygrip.audio.samples import RATE_HZ, Samples
from raygrip.scene import Texture

from .read_ahead import Piece

MAX_SIDE = 8192
BLOCK = 2048
"""Samples in a piece of sound."""
MOST_SKIPPED = 7
"""Late pictures in a row, so that a computer that cannot keep up still shows some."""
SHORTFALL = 1.0
"""Seconds by which a whole file's packets may end before it says that it does."""
MILLISECOND, ROUNDING = Fraction(1, 1000), 0.001
"""MKV, WebM, FLV and WMV round times to that unit, so a picture's true time may be so much earlier."""

_OPENING = {"format_whitelist": "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,gif", "protocol_whitelist": "file"}
"""Playlists and their like are left out, as they name other files and addresses."""
_CURE = "Convert it with `ffmpeg -i FILE video.mp4`."
_log = logging.getLogger("raygrip")


def _library() -> Any:
    return require("Video", "video", "av", "av")[0]


class VideoFile:
    """Times are seconds from its start, and go on past `duration` into further laps."""

    def __init__(self, path: Path) -> None:
        self.path, self._av, self._warned = path, _library(), False
        try:
            with self._open() as container:
                self._inspect(container)
        except (self._av.FFmpegError, ValueError) as error:
            unknown = "it is damaged, or is not MP4, MOV, MKV, WebM, AVI or another format that is read"
            cause = unknown if isinstance(error, self._av.FFmpegError) else error
            raise ValueError(f"{path} cannot be played: {cause}. {_CURE}") from None

    def pictures(self, time: float, wanted: Callable[[], float]) -> Generator[Piece[Texture]]:
        """Those that a later one has replaced by the time that is wanted are not converted."""
        converter, skipped = self._av.video.reformatter.VideoReformatter(), 0
        for (start, frame), (end, _) in itertools.pairwise(self._laps("video", time)):
            if end > wanted() or (end > time and skipped >= MOST_SKIPPED):
                yield Piece(start, _picture(converter, frame))
                skipped = 0
            else:
                skipped += 1

    def sound(self, time: float, _: Callable[[], float]) -> Generator[Piece[Samples]]:
        """Pieces follow each other exactly, though the file's times are rounded."""
        place = -math.inf
        for start, frame in self._laps("audio", time):
            if abs(start - place) > 0.002:
                place = start
            samples = np.nan_to_num(frame.to_ndarray().reshape(-1, 2))
            yield Piece(place, samples)
            place += len(samples) / RATE_HZ

    def _open(self) -> Any:
        return self._av.open(f"file:{self.path}", container_options=_OPENING, metadata_errors="replace")

    def _inspect(self, container: Any) -> None:
        if (stream := container.streams.best("video")) is None or stream.codec_context is None:
            raise ValueError("it has no pictures that can be decoded")
        if max(stream.width, stream.height) > MAX_SIDE:
            raise ValueError(f"it is {stream.width} x {stream.height}, and a side can be {MAX_SIDE} at most")
        sound = container.streams.best("audio")
        self.has_sound = sound is not None and sound.codec_context is not None
        if (frame := next(container.decode(stream), None)) is None:
            raise ValueError("it has no pictures that can be decoded")
        self.first = _picture(self._av.video.reformatter.VideoReformatter(), frame)
        self._origin: float = frame.time or 0.0
        self.duration: float = max(self._end(container, stream) - self._origin, 0.01)

    def _end(self, container: Any, stream: Any) -> float:
        """Only MP4's header is exact. Others give a guess, count from 0, or were never finished."""
        start, length = (
            (time or 0) / self._av.time_base for time in (container.start_time, container.duration)
        )
        if length and container.format.name.startswith("mov"):
            return float(start + length)
        end = 0.0
        with contextlib.suppress(self._av.FFmpegError):
            container.seek(max(0, math.floor((length - SHORTFALL) / stream.time_base)), stream=stream)
            for packet in container.demux():
                end = max(end, _end_of(packet))
        is_cut_short = end <= self._origin or end < length - SHORTFALL
        return float(start + length) if is_cut_short else end

    def _laps(self, kind: str, time: float) -> Iterator[tuple[float, Any]]:
        """Frames with their times, from the last one before this time on."""
        first_lap = math.floor(time / self.duration)
        with self._open() as container:
            stream = container.streams.best(kind)
            stream.thread_type = "AUTO"
            for lap in itertools.count(first_lap):
                since, count = max(0.0, time - lap * self.duration), 0
                with contextlib.closing(self._from(container, stream, since)) as frames:
                    for start, frame in frames:
                        if start >= self.duration:
                            break
                        count += 1
                        yield lap * self.duration + start, frame
                if not count and lap > first_lap:
                    return

    def _from(self, container: Any, stream: Any, since: float) -> Generator[tuple[float, Any]]:
        """A file without an index may seek too far, and is then tried further back."""
        try:
            for back in itertools.count():
                target = since - (4**back - 1) / 3 - 0.1 * (stream.type == "audio")  # which needs a run-up
                container.seek(max(0, math.floor((self._origin + target) / stream.time_base)), stream=stream)
                frames = self._decode(container, stream)
                first = next(frames, None)
                if target <= -1 or (first is not None and first[0] <= since + 1e-6):
                    yield from itertools.chain([first] if first else [], frames)
                    return
        except self._av.FFmpegError as error:
            self._warn(error.strerror)

    def _packets(self, container: Any, stream: Any) -> Iterator[Any]:
        """FFmpeg takes a cut for the end. Every stream counts, as one may well be shorter than the others."""
        end = 0.0
        for packet in container.demux():
            end = max(end, _end_of(packet) - self._origin)
            if packet.stream.index == stream.index:
                yield packet
        if 0 < end < self.duration - SHORTFALL:
            self._warn(f"it ends after {end:.1f} of its {self.duration:.1f} seconds")

    def _frames_in(self, packets: Iterator[Any]) -> Iterator[Any]:
        begun = False
        for packet in packets:
            try:
                for frame in packet.decode():
                    begun = True
                    yield frame
            except self._av.FFmpegError as error:
                if begun:  # after a seek, MPEG's sound takes some packets to fall into step
                    self._warn(error.strerror)

    def _warn(self, cause: str) -> None:
        if not self._warned:
            _log.warning("raygrip: %s is damaged, so a part of it is left out (%s).", self.path, cause)
        self._warned = True

    def _decode(self, container: Any, stream: Any) -> Iterator[tuple[float, Any]]:
        frames = self._frames_in(self._packets(container, stream))
        if stream.type == "audio":
            frames = self._resampled(frames)
        latest, early = -math.inf, ROUNDING * (stream.type == "video" and stream.time_base == MILLISECOND)
        for frame in frames:
            if frame.time is not None:
                time = frame.time - self._origin
                latest = max(latest, time - early if time > early else time)
                yield latest, frame

    def _resampled(self, frames: Iterator[Any]) -> Generator[Any]:
        """A broadcast may change its channels on the way, which a resampler cannot."""
        for _, alike in itertools.groupby(
            frames, lambda each: (each.format.name, each.layout.name, each.rate)
        ):
            resampler = self._av.AudioResampler("flt", "stereo", RATE_HZ, BLOCK)
            for frame in itertools.chain(alike, [None]):
                yield from resampler.resample(frame)


def _end_of(packet: Any) -> float:
    return 0.0 if packet.pts is None else float((packet.pts + (packet.duration or 0)) * packet.time_base)


def _picture(converter: Any, frame: Any) -> Texture:
    """Upright, as a phone notes only how it was held."""
    return Texture(
        np.rot90(converter.reformat(frame, format="rgba").to_ndarray(), round(frame.rotation / 90))
    )
