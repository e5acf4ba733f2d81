"""One line of text with a caret and a selection."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

_WORD = re.compile(r"\w+|[^\w\s]+")


@dataclass(frozen=True)
class Edit:
    """The selection lies between `anchor` and `caret`."""

    text: str
    caret: int
    anchor: int

    @property
    def span(self) -> tuple[int, int]:
        return min(self.caret, self.anchor), max(self.caret, self.anchor)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.span)]

    def typed(self, text: str) -> Edit:
        """With the text in place of the selection."""
        start, end = self.span
        return Edit(self.text[:start] + text + self.text[end:], start + len(text), start + len(text))

    def moved(self, place: int, extend: bool = False) -> Edit:
        return replace(self, caret=place, anchor=self.anchor if extend else place)

    def stepped(self, places: list[int], direction: int, extend: bool, by_word: bool) -> Edit:
        """With the caret at the next of the places where it may stand, or at the next end of a word."""
        if self.selected and not extend and not by_word:
            return self.moved(self.span[direction > 0])
        if by_word:
            places = [0, *(word.span()[direction > 0] for word in _WORD.finditer(self.text)), len(self.text)]
        ahead = [place for place in places[::direction] if (place - self.caret) * direction > 0]
        return self.moved(ahead[0] if ahead else self.caret, extend)

    def erased(self, places: list[int], direction: int, by_word: bool) -> Edit:
        return (self if self.selected else self.stepped(places, direction, True, by_word)).typed("")

    def word_selected(self) -> Edit:
        spans = (word.span() for word in _WORD.finditer(self.text))
        start, end = next((span for span in spans if span[0] <= self.caret <= span[1]), self.span)
        return Edit(self.text, end, start)

    def all_selected(self) -> Edit:
        return Edit(self.text, len(self.text), 0)
