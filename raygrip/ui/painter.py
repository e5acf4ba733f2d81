"""Collects what a widget draws, as quads that the renderer takes in order."""

from __future__ import annotations

import bisect
import contextlib
import itertools
import struct
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from os import PathLike
from typing import Generic, NamedTuple, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base import checks
from raygrip.scene import ColorLike
from raygrip.scene.color import as_color, linear
from raygrip.scene.columns import Floats
from raygrip.scene.texture import Texture

from .geometry import EVERYWHERE, Rect
from .style import TextAlign
from .text.atlas import Lease, Postponed, Unavailable, shared_atlas
from .text.face import Face
from .text.line_store import StoredLine
from .text.shaping import Shaper, missing_from
from .text.span import Span
from .text.text_layout import SHARE_BEFORE, Lettering, TextLayout
from .text.wrapping import LINE_HEIGHT, wrap
from .theme import Theme

T = TypeVar("T")

Quads = NDArray[np.float32]
"""Rows of five fours: rectangle, linear colour, border colour or atlas texels, shape, and clip.

The shape is radius, border, blur and kind. A line's rectangle is its start and its step.
"""

Glyphs = Iterable[tuple[Face, int, float, float]]

BOX, GLYPH, IMAGE, LINE = range(4)
THICKENING = 0.9  # texels
_QUAD = struct.Struct("20f")
_NOTHING = (0.0, 0.0, 0.0, 0.0)


class Drawing(NamedTuple):
    quads: Quads
    images: dict[int, Texture]
    """By the number of their quad."""
    line: StoredLine | None = None
    """Where its last quads are kept up to date, if they are a text that changes."""
    leases: Collection[Lease] = ()
    """They keep its glyphs in the atlas."""
    missing: str = ""
    """The characters that no font has."""
    texts: Sequence[tuple[str, Rect]] = ()
    """What was written, and where, for the Driver to read."""


class Painter:
    """The drawing interface that `Widget.paint` receives. Later calls draw over earlier ones.

    Coordinates are pixels from the widget's top left corner. `rect` is the whole widget, `content` is the
    area inside its padding, and `theme` is the current `Theme`.
    """

    def __init__(self, theme: Theme, rect: Rect, content: Rect, lettering: Lettering) -> None:
        self.theme = theme
        self.rect = rect
        self.content = content
        self._lettering = lettering
        self._clip = EVERYWHERE
        self._data = bytearray()
        self._images: dict[int, Texture] = {}
        self._lacks_glyphs = False
        self._leases: set[Lease] = set()
        self._missing = ""
        self._texts: list[tuple[str, Rect]] = []

    def box(
        self,
        rect: Rect,
        color: ColorLike,
        *,
        radius: float = 0.0,
        border: float = 0.0,
        border_color: ColorLike = "transparent",
        blur: float = 0.0,
    ) -> None:
        """Draw a rectangle with corners rounded by `radius`. The border lies inside the rectangle."""
        fill, edge = as_color(color), as_color(border_color)
        if rect.width > 0 and rect.height > 0 and (fill.alpha or (border and edge.alpha)):
            radius = min(radius, rect.width / 2, rect.height / 2)
            self._add(*rect, *linear(fill), *linear(edge), radius, border, blur, BOX)

    def line(self, points: ArrayLike, color: ColorLike, *, width: float = 3.0) -> None:
        """Draw a line through an (n, 2) array of points. A NaN or infinite point leaves a gap."""
        path = np.asarray(points, np.float64)
        if path.ndim != 2 or path.shape[1] != 2:
            raise ValueError(f"A line's points must have the shape (n, 2), not {path.shape}.")
        x, y = np.where(np.isfinite(path), path, np.nan).T
        self._strokes(x[:-1], y[None, :-1], x[1:] - x[:-1], y[1:] - y[:-1], [color], width)

    def image(self, rect: Rect, image: Texture, *, radius: float = 0.0, opacity: float = 1.0) -> None:
        """Stretch a texture over the rectangle."""
        if not isinstance(image, Texture):
            raise TypeError(
                f"A painter draws a Texture, not a {type(image).__name__}. Make one once, and keep it."
            )
        if rect.width > 0 and rect.height > 0:
            self._images[len(self._data) // _QUAD.size] = image
            radius = min(radius, rect.width / 2, rect.height / 2)
            self._add(*rect, 1, 1, 1, opacity, *_NOTHING, radius, 0, 0, IMAGE)

    def text(
        self,
        text: str,
        rect: Rect,
        *,
        color: ColorLike | None = None,
        size: float | None = None,
        align: TextAlign | None = None,
    ) -> None:
        """Draw text in the widget's style, wrapped to the rectangle's width and centred vertically.

        `align` is "left", "center" or "right".
        """
        style = self._lettering
        if size or align:
            checks.one_of(align or style.align, SHARE_BEFORE, "align")
            style = style._replace(size=size or style.size, align=align or style.align)
        layout = TextLayout(style, text, rect.width)
        spare = max(0.0, rect.height - layout.height) if rect.height else -layout.height
        self.text_layout(layout, rect.x, rect.y + spare / 2, color=color)

    def text_layout(self, layout: TextLayout, x: float, y: float, *, color: ColorLike | None = None) -> None:
        """Draw the result of `Widget.lay_out_text`, with its top left corner at (x, y)."""
        if not isinstance(layout, TextLayout):
            raise TypeError(f"Expected a TextLayout, not {layout!r}. Write self.lay_out_text(text, width).")
        style, ink = layout._lettering, self._lettering.color if color is None else color
        step = LINE_HEIGHT * style.size
        top, bottom = self._clip.y - step, self._clip.y + self._clip.height + step
        inks, rules = self._underlay(layout, x, y, ink) if layout._spans else ([], [])
        if layout._runs:
            first = layout._runs[0]
            line = Rect(x + style.indent(first, layout._room), y, first.width * style.size, layout.height)
            self._texts.append((layout._text, line if self._clip is EVERYWHERE else line.overlap(self._clip)))
        for number, run in enumerate(layout._runs):
            if not top < (middle := y + (number + 0.5) * step) < bottom:
                continue
            left, baseline = (
                x + style.indent(run, layout._room),
                middle + style.shaper.face.middle * style.size,
            )
            if inks:
                for glyphs, shaper, own in _by_span(layout, number, inks):
                    self._glyphs(glyphs, shaper, style.size, left, baseline, own)
            else:
                self._glyphs(run.glyphs, style.shaper, style.size, left, baseline, ink)
            if run.clusters:
                self._missing += missing_from(run)
        for rule in rules:
            self.box(*rule)

    def icon(self, icon: str | PathLike[str], rect: Rect, *, color: ColorLike | None = None) -> None:
        """Draw a named icon or an SVG file, as large as fits. The default colour is the text colour."""
        side, (x, y) = min(rect.width, rect.height), rect.center
        try:
            glyph = shared_atlas().glyph(cast(Face, _shape_of(icon, "A painter")), 0)
        except (Postponed, Unavailable):
            self._lacks_glyphs = True
            return
        if glyph:
            left, top, width, height = (side * length for length in glyph.box)
            ink = linear(as_color(self._lettering.color if color is None else color))
            self._add(
                x - side / 2 + left, y + side / 2 + top, width, height, *ink, *glyph.texels, 0, 0, 0, GLYPH
            )

    @overload
    def mirrored(self, shape: Rect) -> Rect: ...
    @overload
    def mirrored(self, shape: list[tuple[float, float]]) -> list[tuple[float, float]]: ...
    def mirrored(self, shape: Rect | list[tuple[float, float]]) -> Rect | list[tuple[float, float]]:
        """Flip a rectangle or a list of points horizontally if the widget is right-to-left."""
        if self._lettering.shaper.direction != "rtl":
            return shape
        if isinstance(shape, Rect):
            return shape._replace(x=self.rect.width - shape.x - shape.width)
        return [(self.rect.width - x, y) for x, y in shape]

    def text_width(self, text: str, *, size: float | None = None) -> float:
        """Return the width of the text in pixels, without wrapping."""
        return max(run.width for run in wrap(self._lettering.shaper, text)) * (size or self._lettering.size)

    @contextlib.contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        """Limit all drawing inside a `with` block to the rectangle."""
        outer, self._clip = self._clip, self._clip.overlap(rect)
        try:
            yield
        finally:
            self._clip = outer

    def _strokes(
        self,
        x: Floats,
        y: Floats,
        across: Floats | float,
        down: Floats | float,
        colors: Sequence[ColorLike],
        width: float,
    ) -> None:
        """Lines from their starts and steps, with a row of `y` for each colour. NaN leaves one out."""
        shared, start = (*_NOTHING, width / 2, 0, 0, LINE, *corners(self._clip)), len(self._data)
        for color in colors:
            self._data += _QUAD.pack(*_NOTHING, *linear(as_color(color)), *shared) * y.shape[1]
        quads = np.frombuffer(self._data, np.float32, offset=start).reshape(*y.shape, 20)
        quads[..., 0], quads[..., 1], quads[..., 2], quads[..., 3] = x, y, across, down
        if (gaps := np.isnan(y + down + across)).any():
            self._data = self._data[:start] + quads[~gaps].tobytes()

    def _underlay(
        self, layout: TextLayout, x: float, y: float, ink: ColorLike
    ) -> tuple[list[tuple[int, ColorLike]], list[tuple[Rect, ColorLike]]]:
        """Draw the backgrounds of its spans. Returns the end and the colour of each, and their lines."""
        inks, rules, start, size, theme = [], [], 0, layout.font_size, self.theme
        for span in layout._spans:
            end, color = start + len(span.text), _ink_of(span, theme, ink)
            fill = span.background or (theme.control if span.code else None)
            drops = [0.47] * bool(span.underline or span.link is not None) + [0.07] * bool(span.strikethrough)
            for rect in layout.selection_rects(start, end) if fill or drops else ():
                rect = rect.moved(x, y)
                if fill:
                    self.box(
                        rect.inset(0.03 * size, -0.1 * size, 0.03 * size, -0.1 * size), fill, radius=size / 5
                    )
                for drop in drops:
                    rules.append((Rect(rect.x, rect.center[1] + drop * size, rect.width, size / 16), color))
            inks.append((end, color))
            start = end
        return inks, rules

    def _glyphs(
        self, glyphs: Glyphs, shaper: Shaper, size: float, x: float, baseline: float, color: ColorLike
    ) -> None:
        ink, atlas = linear(as_color(color)), shared_atlas()
        for face, number, along, above in glyphs:
            try:
                if not number:
                    raise Unavailable
                glyph = atlas.glyph(face, number)
            except Postponed:
                self._lacks_glyphs = True
                continue
            except Unavailable:
                box = Rect(x + (along + 0.1) * size, baseline - 0.73 * size, 0.5 * size, 0.73 * size)
                self.box(box, "transparent", border=0.07 * size, border_color=color)
                continue
            if glyph:
                left, top, width, height = glyph.box
                rect = x + (along + left) * size, baseline + (top - above) * size, width * size, height * size
                self._add(*rect, *ink, *glyph.texels, THICKENING * shaper.thickens(face), 0, 0, GLYPH)

    def _add(self, *values: float) -> None:
        self._data += _QUAD.pack(*values, *corners(self._clip))

    def _finish(self) -> Drawing:
        quads = np.frombuffer(self._data, np.float32).reshape(-1, 20)
        return Drawing(quads, self._images, None, self._leases or (), self._missing, self._texts or ())


class KeptDrawing(Generic[T]):
    """A part of what a widget paints, which is copied instead of painted again while nothing has changed."""

    def __init__(self) -> None:
        self._key: object = None

    def draw(self, painter: Painter, paint: Callable[..., T], *arguments: object) -> T:
        """Return `paint(painter, *arguments)`, which must depend on nothing else and draw no image."""
        setting = painter.theme, painter.rect, painter.content, painter._lettering, painter._clip
        if (key := (arguments, setting, shared_atlas().generation)) == self._key:
            painter._data += self._data[self._part]
            painter._leases |= self._leases
            painter._missing += self._missing
            painter._texts += self._texts
            return self._result
        data, missing, texts = len(painter._data), len(painter._missing), len(painter._texts)
        self._result: T = paint(painter, *arguments)
        self._data: bytearray = painter._data  # not copied, as live data is seldom drawn twice
        self._part: slice = slice(data, len(painter._data))
        self._leases: set[Lease] = set(painter._leases)
        self._missing: str = painter._missing[missing:]
        self._texts: list[tuple[str, Rect]] = painter._texts[texts:]
        self._key = None if painter._lacks_glyphs else key
        return self._result


def _ink_of(span: Span, theme: Theme, plain: ColorLike) -> ColorLike:
    """The accent alone is too faint for text."""
    return span.color or (plain if span.link is None else as_color(theme.accent).lerp(theme.text, 0.4))


def _by_span(
    layout: TextLayout, line: int, inks: list[tuple[int, ColorLike]]
) -> Iterator[tuple[Glyphs, Shaper, ColorLike]]:
    """The glyphs of a line, in groups that look alike."""
    run, start = layout._runs[line], layout._line_ends()[0][line]
    run = layout._lettering.shaper.traced(run)
    numbers = [bisect.bisect(inks, start + index, key=lambda ink: ink[0]) for index, _, _ in run.clusters]
    for number, group in itertools.groupby(zip(numbers, run.glyphs, strict=True), lambda pair: pair[0]):
        shaper = layout._lettering.shaper_for(layout._spans[number])
        yield [glyph for _, glyph in group], shaper, inks[number][1]


def check_icon(icon: str | PathLike[str], user: str) -> str | PathLike[str]:
    _shape_of(icon, user)
    return icon


def _shape_of(icon: str | PathLike[str], user: str) -> object:
    from .icons import shape_of  # which loads two libraries

    return shape_of(icon, user)


def corners(rect: Rect) -> tuple[float, float, float, float]:
    return rect.x, rect.y, rect.x + rect.width, rect.y + rect.height
