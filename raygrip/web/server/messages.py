"""All that a page may send, as JSON. Whatever does not fit these types ends its connection."""

from __future__ import annotations

import math
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta

MOST_BYTES = 32_768
"""Of one message. Two bare hands take about 4,000."""

Metres: TypeAlias = Annotated[float, Meta(ge=-10_000, le=10_000)]
Signed: TypeAlias = Annotated[float, Meta(ge=-1.01, le=1.01)]
Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
PageTime: TypeAlias = Annotated[float, Meta(ge=0, le=1e12)]
"""In milliseconds, on the clock of the page's `performance.now`."""
Word: TypeAlias = Annotated[str, Meta(max_length=64, pattern=r"\A[A-Za-z0-9_-]*\Z")]
ProfileName: TypeAlias = Annotated[str, Meta(max_length=128, pattern=r"\A[ -~]*\Z")]
Triple: TypeAlias = tuple[Metres, Metres, Metres]
Joint: TypeAlias = tuple[Metres, Metres, Metres, Signed, Signed, Signed, Signed, Share]


class Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


def _check_rotation(rotation: tuple[float, ...]) -> None:
    if not 0.99 < math.hypot(*rotation) < 1.01:
        raise ValueError("A rotation is not of unit length")


class SentPose(Strict, frozen=True):
    position: Triple
    rotation: tuple[Signed, Signed, Signed, Signed]
    tracked: bool = True
    velocity: Triple | None = None
    spin: Triple | None = None

    def __post_init__(self) -> None:
        _check_rotation(self.rotation)


class SentHand(Strict, frozen=True):
    """An XRInputSource. Its buttons and axes are in the order of WebXR's "xr-standard" mapping."""

    profiles: Annotated[tuple[ProfileName, ...], Meta(max_length=16)] = ()
    aim: SentPose | None = None
    grip: SentPose | None = None
    buttons: Annotated[tuple[Share, ...], Meta(max_length=32)] = ()
    axes: Annotated[tuple[Signed, ...], Meta(max_length=16)] = ()
    bare: bool = False
    joints: Annotated[tuple[Joint, ...], Meta(min_length=25, max_length=25)] | None = None

    def __post_init__(self) -> None:
        for joint in self.joints or ():
            _check_rotation(joint[3:7])


class Hello(Strict, frozen=True, tag="hello"):
    """The first message, and only the first."""

    page: Word
    """A name that the page made up as it loaded, and keeps when it reconnects."""
    build: Word
    """That of the files which it loaded."""
    code: Word = ""
    token: Word = ""


class Pong(Strict, frozen=True, tag="pong"):
    ping: int
    time: PageTime


class Ack(Strict, frozen=True, tag="ack"):
    """The page has dealt with one more binary message."""


class Sit(Strict, frozen=True, tag="sit"):
    """The page asks to be the one that acts."""

    take_over: bool = False
    """A person asked for it just now, which a page that merely reconnects must not say."""


class Stand(Strict, frozen=True, tag="stand"):
    """The page acts no longer."""


class Trouble(Strict, frozen=True, tag="trouble"):
    """For the app's log, as nobody sees the console of a headset's browser."""

    text: Annotated[str, Meta(max_length=1000)]


class XrFrame(Strict, frozen=True, tag="xr"):
    """The input of one WebXR frame."""

    time: PageTime
    """When it was read."""
    space: Word
    """It changes whenever tracking space does."""
    focused: bool
    ahead: Annotated[float, Meta(ge=0, le=100)] = 0
    """How many milliseconds after `time` the frame is shown, which is what its poses are predicted for."""
    hz: Annotated[float, Meta(ge=0, le=1000)] = 0
    head: SentPose | None = None
    left: SentHand | None = None
    right: SentHand | None = None
    before: Word = ""
    offset: SentPose | None = None
    """Where this tracking space lies in the one named `before`, if the browser said so."""


Extent: TypeAlias = Annotated[int, Meta(ge=1, le=32_768)]
Offset: TypeAlias = Annotated[float, Meta(ge=-100_000, le=100_000)]
Notches: TypeAlias = Annotated[float, Meta(ge=-100, le=100)]


class SentKey(Strict, frozen=True):
    """A key that went down or repeated, or text from an input method or the clipboard."""

    tapped: Word = ""
    """The KeyboardEvent's `code`, if the key went down as a control of the simulator."""
    name: Word = ""
    """Its `key`, if that types no text."""
    shift: bool = False
    control: bool = False
    text: Annotated[str, Meta(max_length=1000)] = ""
    pasted: bool = False


class DeskFrame(Strict, frozen=True, tag="desk"):
    """The mouse and keys of a page with no headset, in each of its frames and at each button or key."""

    time: PageTime
    focused: bool
    size: tuple[Extent, Extent]
    cursor: tuple[Offset, Offset] | None = None
    buttons: frozenset[Literal[0, 1, 2]] = frozenset()
    """Left, right and middle."""
    wheel: tuple[Notches, Notches] = (0, 0)
    held: Annotated[tuple[Word, ...], Meta(max_length=16)] = ()
    """The `code` of each key that is down."""
    key: SentKey | None = None


PageInput: TypeAlias = XrFrame | DeskFrame
PageMessage: TypeAlias = Hello | Pong | Ack | Sit | Stand | Trouble | PageInput

_decoder: msgspec.json.Decoder[PageMessage] = msgspec.json.Decoder(PageMessage)


class BadMessageError(Exception):
    """A page broke the rules."""


def decode(message: str | bytes) -> PageMessage:
    if not isinstance(message, str):
        raise BadMessageError("A page sends only text")
    try:
        return _decoder.decode(message)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadMessageError(str(error)) from None
