"""The trace of one failed test: its files, and the second run that gives it pictures."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from raygrip._base.supervision import Supervision

from .journal import MOST_FRAMES, Action, Journal, words_for
from .outside import connections
from .page import ReportedError, page_of


class Attempt(NamedTuple):
    journals: list[Journal]
    failure: ReportedError | None

    @staticmethod
    def ending(under: Supervision, failure: ReportedError | None) -> Attempt:
        for journal in under.journals:
            journal.take_last_sight(picture=True)
        return Attempt(list(under.journals), failure)


def path_for(folder: Path, test: str) -> Path:
    """The hash keeps apart names that differ only in case, or in what a file's name cannot hold."""
    words = re.sub(r"[^A-Za-z0-9]+", "_", test.rpartition(".py::")[2])[:60].strip("_") or "test"
    return folder / f"{words}-{hashlib.sha256(test.encode(errors='replace')).hexdigest()[:8]}.html"


def remove(page: Path) -> None:
    if page.exists():
        for path in (page, *page.parent.glob(f"{page.stem}*.mcap")):
            path.unlink()


class FailureTrace:
    def __init__(self, page: Path, test: str, journals: list[Journal], failure: ReportedError) -> None:
        self.page, self._test, self._journals, self._failure = page, test, journals, failure
        self._recordings: dict[int, str] = {}
        self._notes: list[str] = []
        self.may_steer = bool(connections()) or any(journal.steered for journal in journals)
        """Whether the test may have moved a real robot."""
        self._wanted = {(journal.number, action.call) for journal in journals for action in journal.actions}

    def begin(self, note: str) -> None:
        """Write what the first run has to tell, which stays if a second never ends."""
        remove(self.page)
        if not self.page.parent.exists():
            self.page.parent.mkdir(parents=True, exist_ok=True)
            (self.page.parent / ".gitignore").write_text("*\n")
        for journal in self._journals:
            name = self.page.stem + f"-{journal.number + 1}" * (len(self._journals) > 1) + ".mcap"
            journal.memo.save(self.page.with_name(name), self._test)
            self._recordings[journal.number] = name
            if not journal.memo.whole:
                self._notes.append(f"{name} ends before the failure, after {MOST_FRAMES:,} frames.")
        self.write(note)

    @property
    def shares_a_driver(self) -> bool:
        """Ask after the teardown. A second run would find such a Driver as the first has left it."""
        return any(journal.is_open or journal.inherited for journal in self._journals)

    def wants_picture(self, driver: int, call: int) -> bool:
        return (driver, call) in self._wanted

    def take_pictures_from(self, second: Attempt) -> None:
        """Only for as long as it does what the first did, as they would otherwise mislead."""
        twins, parted = {journal.number: journal for journal in second.journals}, ""
        for journal in self._journals:
            twin = twins.get(journal.number)
            again = {each.call: each for each in twin.actions} if twin else {}
            for action in journal.actions:
                other = again.get(action.call)
                if not (twin and other and twin.first_frame == journal.first_frame and _alike(action, other)):
                    parted = (
                        parted or f"It went another way from “{words_for(action)}” on, line {action.line}."
                    )
                    break
                action.sight = other.sight
        if not parted and second.failure is None:
            parted = "It passed."
        elif not parted and second.failure and second.failure.essence != self._failure.essence:
            parted = f"It failed in another way: {second.failure.headline}"
        for journal in self._journals:
            own, other_sight = journal.last_sight, None if parted else twins[journal.number].last_sight
            if own and other_sight and own.tree != other_sight.tree:
                parted = "It ended with another tree."
            elif not (own and own.jpeg):
                journal.last_sight = other_sight or own
        if parted:
            self.write(
                f"The second run, which was to take the pictures, differed. {parted} "
                "What is shown for the actions is from that run, and may not be what the failed run saw. "
                "The error and the recording are the failed run's. "
                "With --raygrip-trace=live, pictures are taken in the first run."
            )
        else:
            self.write(origin="The pictures are from a second run, which acted and failed in the same way.")

    def write(self, note: str = "", origin: str = "") -> None:
        notes = [*self._notes, *[note] * bool(note)]
        text = page_of(self._test, self._failure, self._journals, self._recordings, notes, origin)
        self.page.write_text(text, encoding="utf-8", errors="backslashreplace")


def _alike(a: Action, b: Action) -> bool:
    """Arguments are left out, as a path among them is new in each run."""
    return (a.name, a.file, a.line, a.frame, a.failed) == (b.name, b.file, b.line, b.frame, b.failed)
