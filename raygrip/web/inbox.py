"""Turns what the acting page sends into one `Input` a frame, and into none at all if it is old."""

from __future__ import annotations

import math
import threading

from raygrip.feel import Feel
from raygrip.xr import Input, Pose
from raygrip.xr.input import SIDES

from .hand_queue import HandQueue, HandSnapshot
from .hands import profile_of, to_pose
from .server.messages import XrFrame

STALE_SECONDS = 0.22
"""Input that the page read so long ago counts as lost. The next frame then comes within a quarter second."""
CLICK_SECONDS = 1.5
"""A click that is held up for longer would come as a surprise, and is dropped."""


class Inbox:
    """The server's thread adds to it, and the frame's takes. Times are those of `time.perf_counter`."""

    def __init__(self) -> None:
        self.lead = 0.0
        """How far the time of the latest poses was ahead of their frame's. The network makes it negative."""
        self._changed = threading.Condition()
        self._hands = {side: HandQueue(side) for side in SIDES}
        self._newest: XrFrame | None = None
        self._read_at = -math.inf
        self._unread = self._interrupted = False
        self._space: str | None = None

    def add(self, sent: XrFrame, read_at: float) -> None:
        with self._changed:
            if not sent.focused or read_at - self._read_at > STALE_SECONDS:
                self._interrupt()
            if self._newest and sent.space != self._newest.space:
                self._forget_hands()  # as their poses are of another space
            self._newest, self._read_at, self._unread = sent, read_at, True
            if sent.focused:
                self._hands["left"].waiting.append(HandSnapshot(read_at, sent.left))
                self._hands["right"].waiting.append(HandSnapshot(read_at, sent.right))
            self._changed.notify()

    def clear(self) -> None:
        with self._changed:
            self._newest, self._read_at = None, -math.inf
            self._interrupt()

    def wait(self, seconds: float) -> None:
        """Until there is new input, or for so long."""
        with self._changed:
            self._changed.wait_for(lambda: self._unread, seconds)

    def take(self, now: float, feel: Feel) -> Input:
        """It has no times yet."""
        with self._changed:
            sent, interrupted, unread = self._newest, self._interrupted, self._unread
            self._interrupted = self._unread = False
            if sent is None or now - self._read_at > STALE_SECONDS:
                left, right = (
                    self._hands[side].cancel(feel, profile_of(getattr(sent, side, None))) for side in SIDES
                )
                return Input(left=left, right=right, connected=False, displayed=False)
            if unread:
                self.lead = self._read_at + sent.ahead / 1000 - now
            focused = sent.focused and not interrupted
            left, right = (
                self._hands[side].take(now - STALE_SECONDS, now - CLICK_SECONDS, feel)
                if focused
                else self._hands[side].cancel(feel, profile_of(getattr(sent, side)))
                for side in SIDES
            )
            recentered = self._space not in (None, sent.space)
            offset = to_pose(sent.offset) if recentered and sent.before == self._space else Pose()
            self._space = sent.space
            return Input(
                0,
                focused,
                to_pose(sent.head),
                left,
                right,
                recentered=recentered,
                recenter_offset=offset,
                display_hz=sent.hz,
                displayed=sent.head is not None,
            )

    def _interrupt(self) -> None:
        """The next frame cancels, even if input is back by then."""
        self._interrupted = True
        self._forget_hands()

    def _forget_hands(self) -> None:
        for hand in self._hands.values():
            hand.waiting.clear()
