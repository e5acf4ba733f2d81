"""Breaks text into lines. Widths are in ems."""

import bisect
import functools
import math
import re
from collections.abc import Callable, Iterator

from .segments import boundaries, break_units
from .shaping import Passage, Run, Shaper

__all__ = ["LINE_HEIGHT", "SLACK", "boundaries", "paragraphs", "shorten", "widest_word", "wrap"]

LINE_HEIGHT = 1.3
SLACK = 1e-6  # a label is as wide as its text, give or take rounding
SOFT_HYPHEN = "\xad"
_NEWLINE = re.compile("\r\n|[\r\n\v\f\x85\u2028\u2029]")

Shapers = tuple[Shaper, ...]
"""One for each character of a text with spans, which has no tabs. A plain text has none."""


@functools.lru_cache(maxsize=2048)
def wrap(shaper: Shaper, text: str, width: float = math.inf, shapers: Shapers = ()) -> tuple[Run, ...]:
    """Lines break at newlines, then where Unicode allows, and elsewhere only in a word wider than a line."""
    if text.isprintable() and not shapers and _may_fit(text, width):
        run = shaper.shape(text)
        if run.width <= width + SLACK:
            return (run,)
    parts = paragraphs(text, shapers)
    return tuple([run for _, part, own in parts for run in _wrap_paragraph(shaper, part, width + SLACK, own)])


def shorten(shaper: Shaper, text: str, width: float = math.inf, shapers: Shapers = ()) -> tuple[Run, ...]:
    """A line for each newline, cut to the width with an ellipsis."""
    runs = []
    for _, paragraph, own in paragraphs(text, shapers):
        run = shaper.shape_passage(shaper.passage(paragraph, own)) if own else shaper.shape(paragraph)
        if run.width > width + SLACK:
            passage = shaper.passage(paragraph, own)
            end = _cut(_ruler(shaper, passage), paragraph, 0, len(paragraph), width - shaper.shape("…").width)
            run = shaper.shape_passage(passage.cut(0, len(paragraph[:end].rstrip())).ending_in("…", shaper))
        runs.append(run)
    return tuple(runs)


@functools.lru_cache(maxsize=2048)
def widest_word(shaper: Shaper, text: str, shapers: Shapers = ()) -> float:
    if text.isascii() and text.isprintable() and not shapers:  # the same, sooner
        return max([shaper.shape(unit.rstrip(" ")).width for unit in break_units(text)], default=0.0)
    widest = 0.0
    for _, paragraph, own in paragraphs(text, shapers):
        passage = shaper.passage(paragraph, own)
        for start, end in _words(paragraph):
            widest = max(widest, _line(shaper, passage, start, end).width)
    return widest


def paragraphs(text: str, shapers: Shapers = ()) -> list[tuple[int, str, Shapers]]:
    """Where each starts once tabs have become spaces, its text, and its shapers."""
    if text.isprintable():
        return [(0, text, shapers)]
    text, start, found = text.expandtabs(4), 0, []
    for newline in _NEWLINE.finditer(text):
        found.append((start, text[start : newline.start()], shapers[start : newline.start()]))
        start = newline.end()
    return [*found, (start, text[start:], shapers[start:])]


@functools.lru_cache(maxsize=8192)  # so that an edit of a long text breaks only its own paragraph again
def _wrap_paragraph(shaper: Shaper, text: str, limit: float, shapers: Shapers) -> tuple[Run, ...]:
    passage = shaper.passage(text, shapers)
    if _may_fit(text, limit) and (whole := shaper.shape_passage(passage)).width <= limit:
        return (whole,)
    width_of, lines = _ruler(shaper, passage), []
    first, last, used = 0, 0, 0.0  # the line so far
    for start, end in _words(text):
        hyphen = _hyphen(shaper, passage, end) if text[end - 1] == SOFT_HYPHEN else 0.0
        if last > first and used + width_of(last, end) + hyphen > limit:
            lines.append((first, last))
            first, last, used = start, start, 0.0
        while (
            first == last
            and width_of(first, min(end, first + 256)) > limit
            and (cut := _cut(width_of, text, first, end, limit, least=1)) < end
        ):
            lines.append((first, cut))
            first = last = cut
        last, used = end, used + width_of(last, end)
    return tuple(_line(shaper, passage, start, end) for start, end in [*lines, (first, last)])


def _may_fit(text: str, width: float) -> bool:
    """It saves shaping a long paragraph whole, and keeping that."""
    return len(text) < 10 * width + 16


def _words(text: str) -> Iterator[tuple[int, int]]:
    """The start and the end of each part that stays on one line, without the spaces after it."""
    start = 0
    for unit in break_units(text):
        if length := len(unit.rstrip(" ")):
            yield start, start + length
        start += len(unit)


def _ruler(shaper: Shaper, passage: Passage) -> Callable[[int, int], float]:
    """What gives the width of a part."""
    if passage.levels or passage.shapers:
        return lambda start, end: shaper.shape_passage(passage.cut(start, end)).width
    text, shape = passage.text, shaper.shape
    return lambda start, end: shape(text[start:end]).width


def _hyphen(shaper: Shaper, passage: Passage, end: int) -> float:
    return (passage.shapers[end - 1] if passage.shapers else shaper).shape("-").width


def _line(shaper: Shaper, paragraph: Passage, start: int, end: int) -> Run:
    """A soft hyphen shows where a line breaks at it."""
    text = paragraph.text[start:end]
    if text.endswith(SOFT_HYPHEN) and paragraph.text[end : end + 1].strip():
        hyphenated = paragraph.cut(start, end)._replace(text=text[:-1] + "-")
        return shaper.traced(shaper.shape_passage(hyphenated))._replace(text=text)
    if paragraph.levels or paragraph.shapers:
        return shaper.shape_passage(paragraph.cut(start, end))
    return shaper.shape(text)


def _cut(
    width_of: Callable[[int, int], float], text: str, start: int, end: int, width: float, least: int = 0
) -> int:
    """The end of the most that fits of this part of the text, which is at least `least` letters."""
    most = int(max(width, 0) * 20) + 16  # no letter is narrower than a twentieth of an em
    places = boundaries(text[start : min(end, start + most)])
    fitting = bisect.bisect_right(places, width, key=lambda place: width_of(start, start + place))
    return start + places[max(fitting - 1, least)]
