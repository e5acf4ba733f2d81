"""CommonMark, as a column of widgets."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Unpack

from raygrip.scene import ColorLike

from ..input.callbacks import checked
from ..style import StyleOptions
from ..text.span import Span
from ..theme import Theme
from ..widget import Widget
from .containers import Column, Divider, Row
from .control import Live
from .label import Label
from .rich_text import RichText

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_HEADINGS = {"h1": 1.6, "h2": 1.3, "h3": 1.12, "h4": 1.0, "h5": 1.0, "h6": 1.0}
_EMPHASES = {"strong": "bold", "em": "italic", "s": "strikethrough"}


class Markdown(Widget):
    """A document written in Markdown, with headings, emphasis, code, lists, quotes, rules and links.

    ```python
    notes = ui.Markdown("Check the **seal**, as [the manual](manual.pdf) says.", on_link=print)
    ```

    Raw HTML is shown as text. Nothing is downloaded, so an image is shown as its description.
    """

    def __init__(
        self,
        text: Live[str] = "",
        *,
        on_link: Callable[[str], object] | None = None,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__on_link = checked(on_link, "on_link", "address")
        self.__column, self.__text = Column(gap=style.get("gap", 14)), ""
        self.__blocks: tuple[_Block, ...] = ()
        super().__init__(self.__column, name=name, **style)
        self.text = text

    @property
    def text(self) -> str:
        """The Markdown source. Setting it rebuilds only the blocks that have changed."""
        return self.__text

    @text.setter
    def text(self, text: Live[str]) -> None:
        if not (isinstance(text, str) or callable(text)):
            raise TypeError(f"A Markdown's text must be a string, not {text!r}. Write str(value).")
        super().follow_data("text", text, self.__take)

    @property
    def on_link(self) -> Callable[[str], object] | None:
        """The callback that receives the address of a clicked link."""
        return self.__on_link

    @on_link.setter
    def on_link(self, on_link: Callable[[str], object] | None) -> None:
        self.__on_link, blocks = checked(on_link, "on_link", "address"), self.__blocks
        self.__show(())
        self.__show(blocks)

    def __take(self, data: object) -> None:
        if (text := "" if data is None else str(data)) != self.__text:
            self.__show(_blocks(iter(_parser().parse(text))))
            self.__text = text

    def __show(self, blocks: tuple[_Block, ...]) -> None:
        column, widgets = self.__column, self.__column.children
        for widget, old, new in zip(widgets, self.__blocks, blocks, strict=False):
            if isinstance(widget, RichText) and old.tag == new.tag and new.tag != "code":
                widget.spans = new.spans
            elif old != new:
                column.replace(widget, _widget(new, self.__on_link))
        column.remove(*widgets[len(blocks) :])
        if added := [_widget(block, self.__on_link) for block in blocks[len(widgets) :]]:
            column.add(*added)
        self.__blocks = blocks


class _Block(NamedTuple):
    tag: str
    """That of HTML."""
    spans: tuple[Span, ...] = ()
    inner: tuple[_Block, ...] = ()
    start: int = 1


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        """It leaves addresses as they are written, which also saves the import of a codec in a frame."""

        def normalizeLink(self, url: str) -> str:
            return url

        def normalizeLinkText(self, link: str) -> str:
            return link

    return Parser("commonmark", {"html": False}).enable("strikethrough")


def _blocks(tokens: Iterator[Token]) -> tuple[_Block, ...]:
    """Up to the token that closes their container."""
    blocks = []
    for token in tokens:
        if token.nesting < 0:
            break
        if token.type == "inline":
            blocks.append(_Block("", tuple(_spans(token.children or [], Span("")))))
        elif token.tag == "code":
            code = token.content.removesuffix("\n").expandtabs(4)
            blocks.append(_Block("code", (Span(code, code=True, background="transparent"),)))
        elif token.tag == "p" or token.tag in _HEADINGS:
            blocks.append(_Block(token.tag, sum((line.spans for line in _blocks(tokens)), ())))
        else:
            inner = _blocks(tokens) if token.nesting else ()
            blocks.append(_Block(token.tag, (), inner, int(token.attrs.get("start", 1))))
    return tuple(blocks)


def _spans(tokens: list[Token], outer: Span) -> Iterator[Span]:
    looks = [outer]
    for token in tokens:
        if token.nesting > 0:
            change: dict[str, Any] = (
                {"link": token.attrs["href"]} if token.tag == "a" else {_EMPHASES[token.tag]: True}
            )
            looks.append(replace(looks[-1], **change))
        elif token.nesting < 0:
            looks.pop()
        elif token.type == "image":
            yield from _spans(token.children or [], replace(looks[-1], italic=True))
        elif text := {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content):
            yield replace(looks[-1], text=text, code=token.type == "code_inline")


def _widget(block: _Block, on_link: Callable[[str], object] | None) -> Widget:
    def column(of: _Block) -> Column:
        return Column(*(_widget(inner, on_link) for inner in of.inner), gap=6, flex_grow=1)

    if block.tag == "p":
        return RichText(*block.spans, on_link=on_link)
    if block.tag in _HEADINGS:
        return RichText(*block.spans, on_link=on_link, scale=_HEADINGS[block.tag], font_weight="bold")
    if block.tag == "code":
        return _Code(*block.spans, scale=0.92)
    if block.tag == "blockquote":
        return _Quote(Divider(min_width=4, border_radius=2), column(block), gap=16)
    if block.tag == "hr":
        return Divider()
    rows = []
    for number, item in enumerate(block.inner, block.start):
        marker = Label(f"{number}." if block.tag == "ol" else "•", muted=True, min_width=26, flex_shrink=0)
        rows.append(Row(marker, column(item), align_items="start", gap=6))
    return Column(*rows, gap=6)


class _Code(RichText):
    defaults: ClassVar[StyleOptions] = {"padding": (10, 16), "border_radius": 10, "direction": "ltr"}

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return theme.field, "transparent"


class _Quote(Row):
    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return theme.muted_text
