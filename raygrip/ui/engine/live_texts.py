"""Takes the new texts of all a world's widgets in together."""

from __future__ import annotations

import math
from collections.abc import Container

from raygrip.ecs import Entity, World
from raygrip.scene.table import TransformTable

from ..text.atlas import ration, shared_atlas
from ..text.font import inter
from ..text.forms import Forms
from ..text.line_store import LONGEST, NO_LINE, LineStore
from .content_text import ContentText
from .drawing import draw_for_line, lettering_of

SPARE = 2
"""A line has room for this many more characters, such as a sign and another digit."""
LINES_A_FRAME = 40
"""So many texts can change for the first time in one frame. Any others show in the frames after."""
MOST_WAITING = 10_000
"""An app that draws nothing would otherwise keep every label that it ever changed."""


class LiveTexts:
    """`take_in` comes before any layout, and `draw` before any picture.

    A text that changes gets a line of the store. From then on, one kernel does all that its changes need,
    for as long as their forms are known and they change nothing that layout was told.
    """

    def __init__(self, world: World) -> None:
        self.store = LineStore()
        self.changed: dict[ContentText, None] = {}
        self.undrawn: dict[ContentText, None] = {}
        """Those that get a line once they are laid out. Any that does not is painted as usual."""
        self._table = TransformTable.of(world)
        self._forms = Forms(shared_atlas())

    @classmethod
    def of(cls, world: World) -> LiveTexts:
        return world.get_resource(cls) or world.insert_resource(cls(world))

    def learn_digits(self) -> None:
        """Do now what the first read-out would have to."""
        for shaper in inter()._weights.values():
            self._forms.learn("0", shaper)

    def expect_changes(self) -> None:
        """Call it with the first entry of `changed`."""
        self._table.pending[self.take_in] = None  # as it may move widgets, whose places are transforms

    def take_in(self) -> None:
        """A thread that the scene does not belong to leaves the texts waiting."""
        if not self.changed or self._table.structure.is_foreign():
            return
        with self._table.guard:
            changed, self.changed = self.changed, {}
            contents = [content for content in changed if content.node.panel is not None]
            if self._forms.full or self._forms.generation != shared_atlas().generation:
                self._forms = Forms(shared_atlas())
            refused = contents  # if a hook for a colour raises
            try:
                refused = self._write(contents, [content.room for content in contents])
            finally:
                if refused:
                    self._measure(refused)

    def draw(self, seen: Container[Entity] | None = None) -> None:
        """Give lines to the texts that wait for one. A frame, which names its panels, serves only some."""
        waiting, self.undrawn = self.undrawn, {}
        if seen is not None and len(waiting) > LINES_A_FRAME and not ration.lifted:
            shown = {content: None for content in waiting if _is_shown(content, seen)}
            queue = list(shown | waiting)
            waiting, self.undrawn = (
                dict.fromkeys(queue[:LINES_A_FRAME]),
                dict.fromkeys(queue[LINES_A_FRAME : len(shown)]),
            )
            _leave_to_paint(dict.fromkeys(queue[max(LINES_A_FRAME, len(shown)) :]))
        for content in waiting:
            if (panel := content.node.panel) is not None:
                panel.repaint(content.node)
        with self._table.guard:
            try:
                if self._forms.generation == shared_atlas().generation:
                    drawn = [content for content in waiting if self._give_line(content)]
                    failed = self._write(drawn, [math.inf] * len(drawn))
                    for content in set(drawn).difference(failed):
                        del waiting[content]
            finally:
                _leave_to_paint(waiting)

    def _give_line(self, content: ContentText) -> bool:
        node, count = content.node, len(content.text)
        if node.panel is None or not node.widget.entity.alive or node.ringed or count > LONGEST:
            return False
        if count > content.longest:
            content.longest = min(count + SPARE, LONGEST)
        draw_for_line(node, self.store, content.longest)
        return True

    def _write(self, contents: list[ContentText], rooms: list[float]) -> list[ContentText]:
        """Write each text into its line. Returns those for which that is not enough."""
        lines = [
            line
            if (drawing := content.node.drawing)
            and (line := drawing[1].line)
            and (not line.holds or line.holds())
            else NO_LINE
            for content in contents
        ]
        texts, shapers = [content.text for content in contents], [line.shaper for line in lines]
        widths = self._forms.set(texts, shapers, [line.slot for line in lines], self.store).tolist()
        self.store.writes += 1
        return [each for each, width, room in zip(contents, widths, rooms, strict=True) if not width <= room]

    def _measure(self, contents: list[ContentText]) -> None:
        if len(self.undrawn) > MOST_WAITING:
            _leave_to_paint(self.undrawn)
        letterings = [lettering_of(content.node) for content in contents]
        texts, shapers = [content.text for content in contents], [each.shaper for each in letterings]
        widths = self._forms.set(texts, shapers, [0] * len(texts), self.store).tolist()
        for content, text, lettering, ems in zip(contents, texts, letterings, widths, strict=True):
            known = ems >= 0
            if not known and text.isprintable():
                ems, known = self._forms.measure(text, lettering.shaper)
            if known:
                self.undrawn[content] = None
                content.node.mounted().repaint(content.node)  # its drawing may need only a new width
            else:
                content.node.repaint()
            content.take_width(lettering, ems)


def _is_shown(content: ContentText, seen: Container[Entity]) -> bool:
    panel = content.node.panel
    return panel is not None and panel.entity in seen and content.node in panel.shown


def _leave_to_paint(contents: dict[ContentText, None]) -> None:
    while contents:
        contents.popitem()[0].node.drawing = None
