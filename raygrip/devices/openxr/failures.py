"""Decides when a runtime's failures have become lasting."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from .api import CallError

T = TypeVar("T")
Say: TypeAlias = Callable[[str], None]
"""Tells the user something, once."""

MOST_FAILED_CALLS = 10
MOST_EMPTY_SESSIONS = 3
MOST_BRIEF_SESSIONS = 10
BRIEF_SECONDS = 10.0


class Extra:
    """A feature that the app can do without. Its failures cost no session, and lasting ones turn it off."""

    def __init__(self, name: str, say: Say) -> None:
        self._name, self._say = name, say
        self._failures = 0

    def call(self, function: Callable[..., T], *arguments: object) -> T | None:
        if self._failures == MOST_FAILED_CALLS:
            return None
        try:
            result = function(*arguments)
        except CallError as error:
            self._failures += 1
            if self._failures == MOST_FAILED_CALLS:
                self._say(f"the app goes on without {self._name}. {error}")
            return None
        self._failures = 0
        return result


class Losses:
    """Counts the sessions that were lost one after another."""

    def __init__(self) -> None:
        self._empty = self._brief = 0

    def lasts(self, *, seconds: float, worked: bool = False, tried: bool = False) -> bool:
        """Note one more, and return whether another try would be in vain.

        `tried` says that the session was due to give a frame, and `worked` that it did.
        """
        self._empty = 0 if worked else self._empty + tried
        self._brief = self._brief + 1 if seconds < BRIEF_SECONDS else 0
        lasting = self._empty == MOST_EMPTY_SESSIONS or self._brief == MOST_BRIEF_SESSIONS
        if lasting:
            self._empty = self._brief = 0
        return lasting
