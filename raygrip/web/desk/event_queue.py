"""Merges a page's mouse and keys into one `WindowEvents` a frame."""

from __future__ import annotations

from collections import deque

from raygrip.devices.display import DESKTOP_SIZE
from raygrip.devices.simulator.user import LEFT, MIDDLE, WindowEvents

from ..server.messages import DeskFrame
from .keys import keystroke_of, name_of

MOST_SAMPLES = 1024


class EventQueue:
    """Each change of a button, and each key, gets a frame of its own, at the place where it happened.

    Of input that was held up, only a left click and typing still count.
    """

    def __init__(self) -> None:
        self.waiting: deque[tuple[float, DeskFrame] | None] = deque(maxlen=MOST_SAMPLES)
        """Each with the time at which it was read. None marks where gestures were broken off."""
        self.is_late = False
        """Whether the last events were ones that were held up."""
        self._last = WindowEvents(DESKTOP_SIZE, cancelled=True)

    def cancel(self) -> WindowEvents:
        self._last = WindowEvents(self._last.size, None, self._last.buttons, cancelled=True)
        return self._last

    def take(self, fresh_from: float, clicks_from: float) -> WindowEvents:
        last, waiting = self._last, self.waiting
        events = self._last = WindowEvents(last.size, last.cursor, last.buttons, held=last.held)
        self.is_late = False
        if last.cancelled:  # a press counts only after a frame in which its button was up
            return events
        while waiting and events.buttons == last.buttons:
            sample = waiting[0]
            if (events.typed or events.tapped) and (sample is None or _is_next_step(sample[1], events)):
                break
            waiting.popleft()
            if sample is None:
                return self.cancel()
            read_at, sent = sample
            self.is_late = read_at < fresh_from
            if not self.is_late:
                _add_motion(events, sent)
            else:
                events.buttons = sent.buttons & {*last.buttons, *([LEFT] if read_at >= clicks_from else [])}
            events.size, events.cursor = sent.size, sent.cursor
            if sent.key and read_at >= clicks_from and (stroke := keystroke_of(sent.key)):
                events.typed += (stroke,)
        return events


def _is_next_step(sent: DeskFrame, events: WindowEvents) -> bool:
    """Keys take effect before what follows them, as when one takes up the hand that the next one closes."""
    return sent.buttons != events.buttons or bool(events.tapped and sent.key and sent.key.tapped)


def _add_motion(events: WindowEvents, sent: DeskFrame) -> None:
    if MIDDLE in events.buttons and events.cursor and sent.cursor:
        (x, y), (old_x, old_y), (new_x, new_y) = events.middle_drag, events.cursor, sent.cursor
        events.middle_drag = x + new_x - old_x, y + new_y - old_y
    events.wheel = events.wheel[0] + sent.wheel[0], events.wheel[1] + sent.wheel[1]
    events.buttons, events.held = sent.buttons, {name_of(code) for code in sent.held}
    if sent.key and sent.key.tapped:
        events.tapped = (*events.tapped, name_of(sent.key.tapped))
