"""Takes the new texts of all a world's widgets in together."""

from __future__ import annotations

import math

import numpy as np

from raygrip.ecs import World
from raygrip.scene.table import TransformTable

from ..text.atlas import shared_atlas
from ..text.forms import LONGEST, Forms
from .content_text import ContentText
from .drawing import Pen, lettering_of

MOST_WAITING = 10_000
"""An app that draws nothing would otherwise keep every label that it ever changed."""


class LiveTexts:
    """`measure` comes before any layout, and `draw` before any picture.

    A text of a known form costs no call of HarfBuzz or of `paint`. Any text costs no layout if it is one
    line, in place of one line, in a widget whose width was never asked for.
    """

    def __init__(self, world: World) -> None:
        self.unmeasured: dict[ContentText, None] = {}
        self.undrawn: dict[ContentText, None] = {}
        self._table = TransformTable.of(world)
        self._forms: Forms | None = None

    @classmethod
    def of(cls, world: World) -> LiveTexts:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def note(self, content: ContentText) -> None:
        if not self.unmeasured:
            self._table.pending[self.measure] = None  # as it may move widgets, whose places are transforms
        self.unmeasured[content] = None

    def measure(self) -> None:
        """A thread that the scene does not belong to leaves the texts waiting."""
        if not self.unmeasured or self._table.structure.is_foreign():
            return
        with self._table.guard:
            if len(self.undrawn) > MOST_WAITING:
                _leave_to_paint(self.undrawn)
            changed, self.unmeasured, forms = self.unmeasured, {}, self._current_forms()
            contents = [content for content in changed if content.node.panel is not None]
            letterings = [content.node.lettering or lettering_of(content.node) for content in contents]
            widths = forms.set([content.text for content in contents], [each[0] for each in letterings])
            for content, lettering, ems in zip(contents, letterings, widths, strict=True):
                node, known = content.node, ems >= 0
                if not known and content.text.isprintable():
                    ems, known = forms.measure(content.text, lettering.shaper)
                if known:
                    self.undrawn[content] = None
                    node.panel.repaint(node)  # type: ignore[union-attr]
                else:
                    node.repaint()
                content.shaped_as, content.ems = lettering, ems
                if not ems <= content.room:
                    content.room = math.inf
                    node.remeasure()

    def draw(self) -> None:
        """Give those of known forms their drawings. Any that is left without one is painted as usual."""
        waiting, self.undrawn = self.undrawn, {}
        pens: list[Pen] = []
        texts: list[str] = []
        try:
            for content in waiting:
                node, pen, text = content.node, content.pen, content.text
                if pen is None or not pen.holds(len(text)):
                    if (
                        node.panel is None
                        or not node.widget.entity.alive
                        or node.ringed
                        or len(text) > LONGEST
                    ):
                        node.drawing = None
                        continue
                    pen = content.pen = Pen(node, max(len(text), pen.count if pen else 0))
                pens.append(pen)
                texts.append(text)
        except BaseException:  # from a hook for colours
            _leave_to_paint(waiting)
            raise
        records = np.frombuffer(bytearray().join([pen.record for pen in pens])).reshape(len(pens), 18)
        quads, start = np.empty((sum([pen.count for pen in pens]), 20), np.float32), 0
        widths = self._current_forms().set(texts, [pen.shaper for pen in pens], records, quads)
        for pen, ems in zip(pens, widths, strict=True):
            end = start + pen.count
            if ems <= pen.room:
                pen.glyphs[...] = quads[start:end]
            else:
                pen.node.drawing = None
            start = end

    def _current_forms(self) -> Forms:
        forms, atlas = self._forms, shared_atlas()
        if forms is None or forms.full or forms.generation != atlas.generation:
            forms = self._forms = Forms(atlas)
        return forms


def _leave_to_paint(contents: dict[ContentText, None]) -> None:
    while contents:
        contents.popitem()[0].node.drawing = None
