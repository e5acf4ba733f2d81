"""Text whose parts have styles of their own, and may be links."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import ClassVar, Unpack

from raygrip._base import checks
from raygrip.scene import Color, ColorLike

from ..geometry import Rect
from ..input.callbacks import checked
from ..painter import Painter
from ..style import StyleOptions
from ..text.span import Span, as_spans
from ..text.text_layout import TextLayout
from ..theme import Theme
from ..widget import Widget
from .buttons import Button
from .containers import Box
from .control import Live


class RichText(Widget):
    """A paragraph of strings and `Span`s, which can differ in colour, emphasis and links.

    ```python
    text = ui.RichText("Joint 4 is ", ui.Span("overloaded", color="red", bold=True))
    ```
    """

    def __init__(
        self,
        *spans: str | Span | Callable[[], Sequence[str | Span]],
        on_link: Callable[[str], object] | None = None,
        scale: float = 1.0,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__spans: tuple[Span, ...] = ()
        self.__scale = checks.positive(scale, "A RichText's scale")
        self.__on_link = checked(on_link, "on_link", "link")
        self.__holder = Box(position="absolute", left=0, right=0, top=0, direction="ltr")
        self.__links: _Links | None = None
        super().__init__(self.__holder, name=name, **style)
        super().reconfigure(spans=spans[0] if len(spans) == 1 and callable(spans[0]) else spans)

    def __repr__(self) -> str:
        return f"<RichText {_joined(self.__spans)!r}>"

    @property
    def spans(self) -> tuple[Span, ...]:
        """The content. It can be set to a list of strings and spans, or to a function that returns one."""
        return self.__spans

    @spans.setter
    def spans(self, spans: Live[Sequence[str | Span]]) -> None:
        super().follow_data("spans", spans, self.__take)

    def __take(self, spans: Sequence[str | Span]) -> None:
        if (new := as_spans([spans] if isinstance(spans, str | Span) else spans)) != self.__spans:
            self.__spans = new
            self.__make_links()
            self.relayout()

    @property
    def scale(self) -> float:
        """The factor by which the widget's `font_size` is multiplied."""
        return self.__scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self.__scale = checks.positive(scale, "A RichText's scale")
        self.relayout()

    @property
    def on_link(self) -> Callable[[str], object] | None:
        """The callback that receives the `link` of a clicked span. Without it, links cannot be clicked."""
        return self.__on_link

    @on_link.setter
    def on_link(self, on_link: Callable[[str], object] | None) -> None:
        self.__on_link = checked(on_link, "on_link", "link")
        self.__make_links()

    def paint(self, painter: Painter) -> None:
        x, y, width, _ = painter.content
        painter.text_layout(self.__layout(width), x, y)

    def min_content_width(self) -> float:
        return self.__layout(math.inf).min_width

    def max_content_width(self) -> float:
        return self.__layout(math.inf).width

    def content_height_for(self, width: float) -> float:
        if self.__links is not None:
            self.__links.place_again()  # as this is asked after any change of its font
        return self.__layout(width).height

    def accessible_text(self) -> str:
        """A link that is its whole text speaks for it, or that text would name two widgets."""
        whole_link = self.__links is not None and len({span.link for span in self.__spans}) == 1
        return "" if whole_link else _joined(self.__spans)

    def __layout(self, width: float) -> TextLayout:
        size = None if self.__scale == 1 else super().lay_out_text("").font_size * self.__scale
        return super().lay_out_text(self.__spans, width, size=size)

    def __make_links(self) -> None:
        links, start = [], 0
        for link, spans in itertools.groupby(self.__spans, lambda span: span.link):
            text = _joined(list(spans))
            if link is not None and self.__on_link is not None:
                links.append((link, text, start))
            start += len(text)
        self.__holder.clear()
        self.__links = None
        if links and self.__on_link is not None:
            self.__links = _Links(self, self.__layout, links, self.__on_link)
            self.__holder.add(self.__links)


class _Links(Box):
    """Keeps a control over each link of a text, so that links are focused and found as buttons are."""

    def __init__(
        self,
        owner: Widget,
        lay_out: Callable[[float], TextLayout],
        links: list[tuple[str, str, int]],
        on_link: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._placed_for: Rect | None = None
        self._owner, self._lay_out, self._links, self._on_link = owner, lay_out, links, on_link
        self._parts: list[list[_Link]] = [[] for _ in links]

    def place_again(self) -> None:
        self._placed_for = None

    def tick(self, seconds: float) -> None:
        if (box := Widget.content_box(self._owner)) == self._placed_for or not box.width:
            return
        layout, border = self._lay_out(box.width), self._owner.style.border_width
        for (link, text, start), parts in zip(self._links, self._parts, strict=True):
            rects = layout.selection_rects(start, start + len(text))
            while len(parts) > len(rects):
                self.remove(parts.pop())
            while len(parts) < len(rects):
                parts.append(
                    _LinkRest(link, "", self._on_link) if parts else _Link(link, text, self._on_link)
                )
                self.add(parts[-1])
            for part, rect in zip(parts, rects, strict=True):
                x, y, width, height = rect.moved(box.x - border, box.y - border).inset(0, -3, 0, -3)
                part.restyle(left=x, top=y, width=width, height=height)
        self._placed_for = box


class _Link(Button):
    defaults: ClassVar[StyleOptions] = {"position": "absolute", "border_radius": 6}

    def __init__(self, link: str, text: str, on_link: Callable[[str], object]) -> None:
        super().__init__("", lambda: on_link(link))
        self._text = text

    def __repr__(self) -> str:
        return f"<Link {self._text!r}>"

    def accessible_text(self) -> str:
        return self._text

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return Color.of(theme.accent).with_alpha(0.2 if self.pressed else 0.1 * self.hovered), "transparent"


class _LinkRest(_Link):
    """What a link has on its later lines."""

    focusable = False


def _joined(spans: Sequence[Span]) -> str:
    return "".join([span.text for span in spans])
