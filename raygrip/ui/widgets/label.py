"""Text."""

from __future__ import annotations

import math
from typing import Unpack

from raygrip.scene import ColorLike

from ..painter import Painter
from ..style import StyleOptions
from ..text.wrapping import LINE_HEIGHT, widest_word
from ..theme import Theme
from ..widget import Widget


class Label(Widget):
    """Plain text, never read as markup. It wraps where it has to. `muted` gives it a quieter colour."""

    def __init__(
        self, text: str = "", *, muted: bool = False, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        self._text, self._muted = check_text(text), muted
        super().__init__(name=name, **style)

    def __repr__(self) -> str:
        return f"<Label {self._text!r}>"

    @property
    def text(self) -> str:
        """What it shows."""
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        if check_text(text) != self._text:
            self._text = text
            self.relayout()

    def paint(self, painter: Painter) -> None:
        painter.text(self._text, painter.content._replace(height=1e-9))  # from the top, however tall it is

    def _shown_text(self) -> str:
        return self._text

    def _ink(self, theme: Theme) -> ColorLike | None:
        return self._style.color or (theme.muted_text if self._muted else None)

    def _content_width(self, narrowest: bool) -> float:
        style = self._plain_lettering()
        if narrowest:
            return 0.0 if style.ellipsis else widest_word(style.shaper, self._text) * style.size
        return max(run.width for run in style.lines(self._text, math.inf)) * style.size

    def _content_height(self, width: float) -> float:
        style = self._plain_lettering()
        return len(style.lines(self._text, width)) * LINE_HEIGHT * style.size


def check_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"Text must be a string, not {text!r}. Write str(value), or an f-string.")
    return text


class Captioned(Widget):
    """A widget whose `text` is that of a label in it."""

    _label: Label

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"

    @property
    def text(self) -> str:
        """What it shows."""
        return self._label.text

    @text.setter
    def text(self, text: str) -> None:
        self._label.text = text
