"""Text."""

from __future__ import annotations

from typing import Unpack

from raygrip.picking.components import is_disabled

from ..painter import Painter
from ..style import StyleOptions
from ..text.font import Font, inter
from ..text.wrapping import LINE_HEIGHT, widest_word, wrap
from ..widget import Widget

_SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}


class Label(Widget):
    """Plain text, never read as markup. It wraps where it has to."""

    def __init__(self, text: str = "", *, name: str | None = None, **style: Unpack[StyleOptions]) -> None:
        self._text = _checked(text)
        super().__init__(name=name, **style)

    def __repr__(self) -> str:
        return f"<Label {self._text!r}>"

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        if _checked(text) != self._text:
            self._text = text
            self._invalidate()

    def _font(self) -> tuple[Font, float]:
        size = self._inherited("font_size") or self._mounted().theme.font_size
        return inter(self._inherited("font_weight") or "normal"), size

    def _content_width(self, narrowest: bool) -> float:
        font, size = self._font()
        return size * (
            widest_word(font, self._text) if narrowest else max(r.width for r in wrap(font, self._text))
        )

    def _content_height(self, width: float) -> float:
        font, size = self._font()
        return len(wrap(font, self._text, width / size)) * LINE_HEIGHT * size

    def _paint(self, painter: Painter) -> None:
        super()._paint(painter)
        (font, size), inner = self._font(), self._rect.inset(*self._insets())
        color = self._inherited("color") or painter.theme.text
        if is_disabled(self.entity):
            color = painter.theme.muted_text
        share = _SHARE_BEFORE[self._inherited("text_align") or "left"]
        for number, run in enumerate(wrap(font, self._text, inner.width / size)):
            x = inner.x + (inner.width - run.width * size) * share
            painter.text(font, run, x, inner.y + (number + 0.5) * LINE_HEIGHT * size, size, color)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"Text must be a string, not {text!r}. Write str(value), or an f-string.")
    return text
