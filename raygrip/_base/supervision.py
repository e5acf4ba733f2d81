"""What the pytest plugin asks of the Drivers of the running test. It is here so that it loads no Driver."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

MOST_DRIVERS = 6
"""A property test makes hundreds, and the last ones are those that failed."""


@dataclass(eq=False)
class Supervision:
    test: str
    headed: bool
    traced: bool
    pictured: Callable[[int, int], bool] | None = None
    """Whether a picture is wanted of a Driver after a call, both by their numbers."""
    journals: deque[Any] = field(default_factory=lambda: deque(maxlen=MOST_DRIVERS))
    drivers: int = 0


current: Supervision | None = None
