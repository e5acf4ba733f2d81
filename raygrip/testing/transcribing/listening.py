"""Replays a recording, and notes what the user did and what came of it."""

from __future__ import annotations

from dataclasses import dataclass

from ..script_driver import ScriptDriver, is_open
from .grabbing import Grabbing
from .moving import BodyMoves
from .notes import Notes
from .outcome import Outcome, facts_of
from .pressing import Pressing
from .source import Deed


@dataclass
class Replayed:
    start: float
    steps: list[Deed]
    """The last one is empty, and stands for the end of the recording."""
    outcome: Outcome
    assertions: list[str]


def listen(user: ScriptDriver) -> Replayed:
    notes, before, error = Notes(user), facts_of(user), None
    start, pressing, grabbing, moving = notes.now, Pressing(notes), Grabbing(notes), BodyMoves(notes)
    while user.replaying and error is None and is_open(user):
        try:
            user.step()
        except Exception as raised:
            error = raised
        for listener in (pressing, grabbing, moving):
            listener.after_frame()
    pressing.finish(failed=error is not None)
    grabbing.finish()
    moving.finish()
    notes.add()
    outcome = Outcome(error=error) if error else Outcome.settled(user)
    return Replayed(start, notes.steps, outcome, [] if error else outcome.assertions(user, before))
