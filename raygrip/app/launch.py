"""What the command line asks of the app that it starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, get_args

Mode: TypeAlias = Literal["auto", "headset", "simulator", "tracking", "headless"]
MODES: tuple[Mode, ...] = get_args(Mode)


@dataclass
class Options:
    mode: Mode | None = None
    frames: int | None = None
    screenshot: Path | None = None
    record: Path | None = None
    overwrite: bool = False
    replay: Path | None = None
    app_ran: bool = False
    """The answer: an app has opened a device."""


options = Options()
