"""Breaks text into lines. Widths are in ems."""

import bisect
import functools
import math
import re
import unicodedata

from .font import Run, Shaper

LINE_HEIGHT = 1.3
SLACK = 1e-6  # a label is as wide as its text, give or take rounding

# Chinese and Japanese may break after any character, but not before closing or after opening punctuation.
_IDEOGRAPHS = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_OPENING = "\u3008\u300a\u300c\u300e\u3010\uff08"
_CLOSING = "\u3001\u3002\u3009\u300b\u300d\u300f\u3011\u30fc\uff01\uff09\uff0c\uff0e\uff1a\uff1b\uff1f"
_WORDS = re.compile(f" *(?:[{_OPENING}]*[{_IDEOGRAPHS}]|[^ {_IDEOGRAPHS}]+)[{_CLOSING}]*")


@functools.lru_cache(maxsize=2048)
def wrap(shaper: Shaper, text: str, width: float = math.inf) -> tuple[Run, ...]:
    """Lines break at newlines, then between words, and inside a word only if it is wider than a line."""
    limit = width + SLACK
    lines = []
    for paragraph in paragraphs(text):
        if shaper.shape(paragraph).width <= limit:
            lines.append(paragraph)
            continue
        line, used = "", 0.0
        for word in _WORDS.findall(paragraph):
            if line and used + shaper.shape(word).width > limit:
                lines.append(line)
                line, used, word = "", 0.0, word.lstrip(" ")
            while shaper.shape(word[:256]).width > limit and (
                cut := _cut(shaper, word, limit, least=1)
            ) < len(word):
                lines.append(word[:cut])
                word = word[cut:]
            line, used = line + word, used + shaper.shape(word).width
        lines.append(line)
    return tuple(map(shaper.shape, lines))


def shorten(shaper: Shaper, text: str, width: float = math.inf) -> tuple[Run, ...]:
    """A line for each newline, cut to the width with an ellipsis."""
    room = width - shaper.shape("…").width
    return tuple(
        shaper.shape(
            line
            if shaper.shape(line).width <= width + SLACK
            else line[: _cut(shaper, line, room)].rstrip() + "…"
        )
        for line in paragraphs(text)
    )


@functools.lru_cache(maxsize=2048)
def widest_word(shaper: Shaper, text: str) -> float:
    words = (word.lstrip(" ") for line in paragraphs(text) for word in _WORDS.findall(line))
    return max((shaper.shape(word).width for word in words), default=0.0)


def boundaries(text: str) -> list[int]:
    """The places where text may be cut, or a caret stand: never inside a letter with its marks."""
    inner = (
        index
        for index in range(1, len(text))
        if unicodedata.category(text[index])[0] != "M"
        and "\u200d" not in (pair := text[index - 1 : index + 1])
        and pair != "\r\n"
    )
    return [0, *inner, len(text)] if text else [0]


def _cut(shaper: Shaper, text: str, width: float, least: int = 0) -> int:
    """The length of the longest start of the text that fits, of at least `least` letters."""
    most = int(max(width, 0) * 20) + 16  # no letter is narrower than a twentieth of an em
    places = boundaries(text[:most])
    fitting = bisect.bisect_right(places, width, key=lambda place: shaper.shape(text[:place]).width)
    return places[max(fitting - 1, least)]


def paragraphs(text: str) -> list[str]:
    return [text] if text.isprintable() else re.split(r"\r\n|[\r\n]", text.expandtabs(4))
