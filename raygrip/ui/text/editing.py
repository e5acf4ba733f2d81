"""A text with a caret and a selection, and what keys do to it."""

from __future__ import annotations

import itertools
import math
from collections import deque
from dataclasses import dataclass, replace

from unicode_segmentation_rs import split_word_bounds

from raygrip.xr import Keystroke

from ..geometry import Rect
from .text_layout import TextLayout

UNDO_STEPS = 200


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

    def next_of(self, places: list[int], direction: int) -> int:
        """The nearest of these rising places that is after the caret, or for -1 before it."""
        return next(
            (place for place in places[::direction] if (place - self.caret) * direction > 0), self.caret
        )

    def word_end(self, direction: int) -> int:
        return self.next_of([0, *(word[direction > 0] for word in self.words()), len(self.text)], direction)

    def words(self) -> list[tuple[int, int]]:
        parts = split_word_bounds(self.text.encode(errors="replace").decode())
        spans = itertools.pairwise(itertools.accumulate(map(len, parts), initial=0))
        return [span for span, part in zip(spans, parts, strict=True) if not part.isspace()]

    def word_selected(self) -> Edit:
        start, end = next((span for span in self.words() if span[0] <= self.caret <= span[1]), self.span)
        return Edit(self.text, end, start)

    def all_selected(self) -> Edit:
        return Edit(self.text, len(self.text), 0)


class Editor:
    """The state of a text field: its `edit`, those before and after it, and how far it is scrolled."""

    def __init__(self, multiline: bool) -> None:
        self.multiline = multiline
        self.edit = Edit("", 0, 0)
        self.scroll = 0.0
        """Pixels of text that are left of the field, or above it if it has many lines."""
        self.shows_caret = False
        """Whether it has to scroll to the caret."""
        self.dragged_to: tuple[float, float] | None = None
        """Where a pointer that selects is, in the field's pixels."""
        self.__done: deque[Edit] = deque(maxlen=UNDO_STEPS)
        self.__undone: list[Edit] = []
        self.__deed = ""
        self.__goal: tuple[Edit, float] | None = None  # the x that up and down keep to, and for which edit

    def start_over(self, text: str) -> None:
        self.edit, self.__deed = Edit(text, len(text), len(text)), ""
        self.__done.clear()
        self.__undone.clear()

    def take(self, edit: Edit, deed: str = "") -> None:
        """Changes of one `deed` that follow each other are undone together."""
        if edit.text != self.edit.text:
            if not deed or deed != self.__deed or self.edit.selected:
                self.__done.append(self.edit)
            self.__undone.clear()
        self.edit, self.__deed, self.shows_caret = edit, deed, True

    def type(self, text: str) -> None:
        """Each word is a step, with the spaces after it."""
        if not text.isspace() and self.edit.text[: self.edit.caret][-1:].isspace():
            self.__deed = ""
        self.take(self.edit.typed(text), "typing")

    def go_back(self, redo: bool) -> None:
        source, target = (self.__undone, self.__done) if redo else (self.__done, self.__undone)
        while source and source[-1].text == self.edit.text:  # the program refused that change
            source.pop()
        if source:
            target.append(self.edit)
            self.edit, self.__deed, self.shows_caret = source.pop(), "", True

    def erase(self, stroke: Keystroke, layout: TextLayout) -> None:
        edit, direction = self.edit, 1 if stroke.key == "delete" else -1
        if not edit.selected:
            to = (
                edit.word_end(direction)
                if stroke.control
                else edit.next_of(layout.caret_indices(), direction)
            )
            edit = edit.moved(to, extend=True)
        self.take(edit.typed(""), stroke.key)

    def move(self, stroke: Keystroke, layout: TextLayout) -> None:
        """For an arrow, Home or End."""
        edit, key, caret = self.edit, stroke.key, layout.caret_rect(self.edit.caret)
        left, right = (layout.index_at(x, caret.center[1]) for x in (-math.inf, math.inf))
        step = 1 if key in ("right", "down", "end") else -1
        onwards, goal = step if left <= right else -step, None
        if key in ("up", "down"):
            goal = self.__goal[1] if self.__goal and self.__goal[0] is edit else caret.x
            y = caret.center[1] + step * caret.height
            to = layout.index_at(goal, y) if 0 < y < layout.height else len(edit.text) * (step > 0)
        elif key in ("home", "end"):
            whole = stroke.control or not self.multiline
            to = len(edit.text) * (step > 0) if whole else sorted((left, right))[step > 0]
        elif stroke.control:
            to = edit.word_end(onwards)
        elif edit.selected and not stroke.shift:
            to = edit.span[onwards > 0]
        else:
            to = layout.index_beside(edit.caret, step)
        self.take(edit.moved(to, stroke.shift))
        self.__goal = None if goal is None else (self.edit, goal)

    def origin(self, layout: TextLayout, box: Rect, focused: bool, rtl: bool) -> tuple[float, float]:
        """Scroll as far as is needed and allowed, and return where that leaves the text's top left corner."""
        if self.multiline:
            if self.shows_caret and self.dragged_to is None:
                caret = layout.caret_rect(self.edit.caret)
                self.scroll = min(max(self.scroll, caret.y + caret.height - box.height), caret.y)
            self.scroll, self.shows_caret = max(0.0, min(self.scroll, layout.height - box.height)), False
            return box.x, box.y - self.scroll
        x, hidden = layout.caret_rect(self.edit.caret if focused else 0).x, layout.width - box.width
        self.scroll = max(0.0, x - box.width, min(self.scroll, x, hidden))
        return box.x - (hidden if rtl and hidden < 0 else self.scroll), box.center[1] - layout.height / 2
