"""Breaks text into lines. Widths are in ems."""

import math
import re

from .font import Font, Run

LINE_HEIGHT = 1.3
_WORDS = re.compile(r" *[^ ]+| +$")


def wrap(font: Font, text: str, width: float = math.inf) -> list[Run]:
    """Lines break at newlines, then at spaces, and inside a word only if it is wider than a line."""
    limit = width + 1e-6  # a label is as wide as its text, give or take rounding
    lines = []
    for paragraph in _paragraphs(text):
        if font.shape(paragraph).width <= limit:
            lines.append(paragraph)
            continue
        line = ""
        for word in _WORDS.findall(paragraph):
            if line and font.shape(line + word).width > limit:
                lines.append(line)
                line, word = "", word.lstrip(" ")
            if font.shape(line + word).width <= limit:
                line += word
                continue
            for character in word:
                if line and font.shape(line + character).width > limit:
                    lines.append(line)
                    line = ""
                line += character
        lines.append(line)
    return [font.shape(line) for line in lines]


def widest_word(font: Font, text: str) -> float:
    return max(
        (font.shape(word).width for line in _paragraphs(text) for word in line.split(" ")), default=0.0
    )


def _paragraphs(text: str) -> list[str]:
    return re.split(r"\r\n|[\r\n]", text.expandtabs(4))
