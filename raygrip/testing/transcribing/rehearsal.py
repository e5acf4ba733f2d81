"""Tries steps on a fresh app, to find the shortest test that ends as the replay did."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ..script_driver import ScriptDriver, is_open
from ..targets import DriverError
from ..traces.outside import connections, has_clutch
from . import source
from .listening import Replayed
from .naming import namespace
from .outcome import MOST_ASSERTIONS, SETTLE_SECONDS, Outcome
from .source import Deed

Kind: TypeAlias = Literal["wait", "exact", "head"]
Detail: TypeAlias = tuple[int, Kind]
"""What a step can do without: the pause before it, its exact code, or where the head was."""

MOST_TRIALS, TRIAL_SECONDS = 16, 120.0
"""Each search for a better test ends after so many runs, or so much of the app's time."""
LEAST_WAIT, HEAD_MOVED, HEAD_TURNED_DEG = 0.1, 0.15, 20.0
_WAITING_ACTIONS = (".click(", ".poke(", ".grab(", ".drag(")
_ATTEMPTS: tuple[tuple[Kind, ...], ...] = (
    (),
    ("wait",),
    ("head",),
    ("exact",),
    ("wait", "head"),
    ("wait", "exact", "head"),
)


@dataclass
class Draft:
    lines: list[str] = field(default_factory=list)
    """Statements, of which the last is the one that raised if any did."""
    assertions: list[str] = field(default_factory=list)
    details: list[Detail] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    error: Exception | None = None
    seconds: float = 0.0
    finished: bool = True
    """False if a step could not be taken."""


def shortest(start: Callable[[], ScriptDriver], replayed: Replayed, ours: set[int]) -> Draft:
    """The first attempt that agrees with the replay, less what it can do without. Or else the nearest.

    `ours` are the connections that were open before the script first ran.
    """

    def attempt(details: list[Detail]) -> Draft:
        with start() as user:
            return _Rehearsal(user, replayed, set(details), ours).run()

    failures: dict[frozenset[Kind], Draft] = {}
    useless: set[Kind] = set()
    for kinds in map(frozenset, _ATTEMPTS):
        if any(tried - useless == kinds - useless for tried in failures):
            continue
        draft = attempt([(index, kind) for index in range(len(replayed.steps)) for kind in kinds])
        if not draft.differences:
            return _pruned(draft, attempt)
        failures[kinds] = draft
        if draft.finished:
            useless |= kinds - {kind for _, kind in draft.details}
    # Exact code can do harm too, as when an idle pull lands on something. So try it piece by piece.
    best = failures[frozenset()]
    exact = [index for index, step in enumerate(replayed.steps) if step.exact]
    exact.sort(key=lambda index: ("user.move(" in replayed.steps[index].exact, -index))
    for index in exact[: _trials(best)] if best.finished else ():
        draft = attempt([*best.details, (index, "exact")])
        if not draft.differences:
            return draft
        if draft.finished and len(draft.differences) < len(best.differences):
            best = draft
    return best


def _trials(draft: Draft) -> int:
    return max(2, min(MOST_TRIALS, int(TRIAL_SECONDS / (draft.seconds + 1))))


def _pruned(draft: Draft, attempt: Callable[[list[Detail]], Draft]) -> Draft:
    """Leave out ever smaller groups of details, and keep each cut that does no harm."""
    details = sorted(draft.details, key=lambda detail: detail[1])
    groups = [details[: len(details) // 2], details[len(details) // 2 :]] if len(details) > 1 else []
    for _ in range(_trials(draft)):
        if not groups:
            break
        group = groups.pop(0)
        rest = [detail for detail in details if detail not in group]
        if rest and not (shorter := attempt(rest)).differences:
            draft, details = shorter, rest
        elif len(group) > 1:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return draft


def choose_assertions(user: ScriptDriver, candidates: list[str]) -> list[str]:
    """Those that hold here, after a wait if the app needs one to settle."""
    at_once = _holding(user, candidates)
    if len(at_once) < len(candidates) and is_open(user):
        try:
            user.wait(SETTLE_SECONDS)
        except Exception:  # the app closes or fails after all that was recorded
            return at_once[:MOST_ASSERTIONS]
        if (later := _holding(user, candidates)) != at_once:
            return [f"user.wait({source.number(SETTLE_SECONDS)})", *later[:MOST_ASSERTIONS]]
    return at_once[:MOST_ASSERTIONS]


def _holding(user: ScriptDriver, assertions: list[str]) -> list[str]:
    import pytest

    def holds(assertion: str) -> bool:
        try:
            return bool(eval(assertion.removeprefix("assert "), {**namespace(user), "pytest": pytest}))
        except (DriverError, LookupError, AttributeError):
            return False

    return list(filter(holds, assertions))


class _Rehearsal:
    def __init__(self, user: ScriptDriver, replayed: Replayed, details: set[Detail], ours: set[int]) -> None:
        self._user, self._replayed, self._details, self._ours = user, replayed, details, ours
        self._draft = Draft()
        self._clock = replayed.start
        """How far into the recording the steps have come."""

    def run(self) -> Draft:
        draft, steps, wanted = self._draft, self._replayed.steps, self._replayed.outcome
        index = 0
        try:
            for index, step in enumerate(steps):
                self._take(index, step)
            if wanted.error:
                self._do(f"user.wait({source.number(steps[-1].end - self._clock + 0.5, 1)})")
            draft.seconds = self._user.app.input.time
            draft.assertions = choose_assertions(self._user, self._replayed.assertions)
        except DriverError as error:
            draft.differences, draft.finished = [f"a step could not be taken: {error}"], False
            return draft
        except Exception as error:
            draft.error = error
        draft.differences = wanted.differences(
            Outcome(error=draft.error)
            if draft.error or wanted.error
            else Outcome.settled(self._user, restless=False)
        )
        if draft.error and any(step.ways and step.end < steps[-1].end for step in steps[index + 1 :]):
            draft.differences = draft.differences or ["the steps raise the exception too early"]
        return draft

    def _take(self, index: int, step: Deed) -> None:
        is_exact = bool(step.exact) and (index, "exact") in self._details
        ways = [step.exact] if is_exact else step.ways
        if not ways and index < len(self._replayed.steps) - 1:
            return
        if has_clutch(self._user.app.world) and connections() - self._ours:
            raise DriverError("The app has a Clutch and an open connection, so it may steer a real robot.")
        pause, self._clock = step.start - self._clock, max(self._clock, step.end)
        if is_exact:
            self._draft.details.append((index, "exact"))
        if (index, "head") in self._details and (stance := self._stance(step)):
            self._draft.details.append((index, "head"))
            self._do(stance)
        if (index, "wait") in self._details and pause >= LEAST_WAIT:
            self._draft.details.append((index, "wait"))
            self._do(f"user.wait({source.number(pause, 1)})")
        if step.side and getattr(self._user, step.side).bare != step.bare:
            self._do(f"user.{step.side}.bare = {step.bare}")
        failure = None
        for code in self._tries(step, ways, pause):
            try:
                self._do(code)
                return
            except DriverError as error:
                failure = failure or error
                self._draft.lines.pop()
        if failure:
            raise failure

    def _tries(self, step: Deed, ways: list[str], pause: float) -> Iterator[str]:
        """The best name is worth a wait and a step aside, before a worse one is tried."""
        for way in ways[:1]:
            yield way
            if any(action in way for action in _WAITING_ACTIONS):
                yield f"{way[:-1]}, timeout={math.ceil(pause + 1)})"
            if stance := self._stance(step):
                self._do(stance)
                yield way
        yield from ways[1:]

    def _stance(self, step: Deed) -> str | None:
        if step.head is None:
            return None
        head, (position, rotation) = self._user.head, step.head
        moved = head.position.distance(position) > HEAD_MOVED
        turned = source.degrees_between(head.rotation, rotation) > HEAD_TURNED_DEG
        return source.move("head", position, rotation) if moved or turned else None

    def _do(self, code: str) -> None:
        self._draft.lines.append(code)
        exec(code, namespace(self._user))
