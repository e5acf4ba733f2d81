"""Parts of a text that have a style of their own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from raygrip.scene import ColorLike
from raygrip.scene.color import as_color

from ..style import check_font
from .font import Font


@dataclass(frozen=True)
class Span:
    """A piece of text with its own style, for `RichText` or `lay_out_text`. Other styles are inherited."""

    text: str
    _: KW_ONLY
    color: ColorLike | None = None
    background: ColorLike | None = None
    font: Font | None = None
    bold: bool = False
    italic: bool = False
    """Whether the letters are slanted."""
    underline: bool = False
    strikethrough: bool = False
    code: bool = False
    """Whether the text defaults to the system's monospaced font and a shaded background."""
    link: str | None = None
    """The string passed to `on_link` when the span is clicked. A link is underlined and coloured."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError(f"A Span's text must be a string, not {self.text!r}. Write str(value).")
        if not isinstance(self.link, str | None):
            raise TypeError(f"A Span's link must be a string, not {self.link!r}. The widget takes on_link.")
        if self.font is not None:
            check_font(self.font, "A Span's font")
        for name in ("color", "background"):
            if (color := getattr(self, name)) is not None:
                object.__setattr__(self, name, as_color(color, f"A Span's {name}"))


def as_spans(parts: Sequence[str | Span]) -> tuple[Span, ...]:
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str | Span) for part in parts):
        raise TypeError(
            f"Text must be a string, or a list of strings and Spans, not {parts!r}. "
            "Write str(value), or an f-string."
        )
    return tuple(Span(part) if isinstance(part, str) else part for part in parts)
