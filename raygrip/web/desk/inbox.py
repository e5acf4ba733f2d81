"""Gives the acting page's mouse and keys to the simulator's user, under the rules of a headset's input."""

from __future__ import annotations

import math
import threading
import time

from raygrip._base.frozen import altered
from raygrip.devices.simulator.user import SimulatedUser
from raygrip.feel import Feel
from raygrip.xr import Hand, Input, Pose

from .. import inbox
from ..server.messages import DeskFrame
from .event_queue import EventQueue

LONGEST_WAIT = 0.025
"""A page does not know its monitor's rate. This leaves the pace to any of 50 Hz or more."""


class DeskInbox:
    """The server's thread adds to it, and the frame's takes."""

    lead = 0.0

    def __init__(self) -> None:
        self.user = SimulatedUser()
        self._changed = threading.Condition()
        self._queue = EventQueue()
        self._read_at = self._taken_at = -math.inf
        self._unread = self._focused = False

    def add(self, sent: DeskFrame, read_at: float) -> None:
        with self._changed:
            if (self._focused and not sent.focused) or read_at - self._read_at > inbox.STALE_SECONDS:
                self._queue.waiting.append(None)
            self._queue.waiting.append((read_at, sent))
            self._read_at, self._focused, self._unread = read_at, sent.focused, True
            self._changed.notify()

    def clear(self) -> None:
        with self._changed:
            self._queue.waiting.clear()
            self._read_at = -math.inf

    def wait(self, _: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._unread, self._taken_at + LONGEST_WAIT - time.perf_counter())

    def take(self, now: float, feel: Feel) -> Input:
        with self._changed:
            queue, fresh_from = self._queue, now - inbox.STALE_SECONDS
            lost = self._read_at < fresh_from
            events = queue.cancel() if lost else queue.take(fresh_from, now - inbox.CLICK_SECONDS)
            seconds, self._taken_at, self._unread = now - self._taken_at, now, False
        given = self.user.read(events, seconds, feel)
        if lost:
            return altered(given, focused=False, head=Pose(), connected=False, displayed=False)
        if queue.is_late:
            return altered(given, left=_untracked(given.left), right=_untracked(given.right))
        return given


def _untracked(hand: Hand) -> Hand:
    """So that a late click steers nothing."""
    return altered(hand, aim=altered(hand.aim, tracked=False), grip=altered(hand.grip, tracked=False))
