"""The shaping of one line. Lengths here are in ems."""

from __future__ import annotations

import functools
import itertools
import logging
import unicodedata
from typing import NamedTuple

from . import fallback
from .face import Face, script_of
from .segments import boundaries, levels_of, visual_order

_LATIN = [*map(chr, (*range(0x20, 0x180), *range(0x2010, 0x2027))), "€", "\N{MINUS SIGN}"]
_log = logging.getLogger("raygrip")
_unshown_scripts: set[str | None] = set()


class Passage(NamedTuple):
    """Some of a paragraph, with what the whole has settled for it."""

    text: str
    levels: bytes = b""
    """For each character, unless all run from left to right. An odd one runs from right to left."""
    rtl: bool = False
    shapers: tuple[Shaper, ...] = ()
    """For each character, if it has spans."""

    def cut(self, start: int, end: int) -> Passage:
        return Passage(self.text[start:end], self.levels[start:end], self.rtl, self.shapers[start:end])

    def ending_in(self, sign: str, shaper: Shaper) -> Passage:
        levels = self.levels + bytes([self.rtl]) if self.levels else b""
        return Passage(self.text + sign, levels, self.rtl, self.shapers and (*self.shapers, shaper))


class Run(NamedTuple):
    """One shaped line: each glyph's face, number and place, y up. Number 0 is a missing glyph."""

    glyphs: tuple[tuple[Face, int, float, float], ...]
    width: float
    text: str
    clusters: tuple[tuple[int, float, float], ...] = ()
    """Each glyph's first character, and the pen before and after it. Plain Latin gets them from `traced`."""
    passage: Passage = Passage("")


class Shaper:
    """One weight of a font, for one language and direction. `spare` is Inter in that weight."""

    def __init__(
        self,
        face: Face,
        spare: Face,
        *,
        bold: bool = False,
        made_bold: bool = False,
        italic: bool = False,
        lang: str | None = None,
        direction: str | None = None,
    ) -> None:
        self.face, self.bold, self.lang, self.direction = face, bold, lang, direction
        self._spare, self._made_bold, self._italic = spare, made_bold, italic
        self.has_forms = face is spare and direction != "rtl" and not italic
        """Whether it is Inter from left to right, for which `Forms` holds."""
        latin = () if direction == "rtl" or italic else filter(str.isprintable, _LATIN)
        self._plain = frozenset(filter(face.glyph_of, latin))
        self.shape = functools.lru_cache(maxsize=4096)(self._shape)
        self._trace = functools.lru_cache(maxsize=4096)(self._shape_in_pieces)

    def thickens(self, face: Face) -> bool:
        """Whether glyphs of that face have to be made bold."""
        face = face.upright
        return self._made_bold if face is self.face else self.bold and face is not self._spare

    def passage(self, paragraph: str, shapers: tuple[Shaper, ...] = ()) -> Passage:
        return Passage(paragraph, *levels_of(paragraph, self.direction), shapers)

    def shape_passage(self, passage: Passage) -> Run:
        return self._trace(passage) if passage.levels or passage.shapers else self.shape(passage.text)

    def traced(self, run: Run) -> Run:
        """The same line, with its clusters."""
        return run if run.clusters or not run.text else self._trace(Passage(run.text))

    def _shape(self, text: str) -> Run:
        if text and self._plain.issuperset(text):  # it needs no other face and no other order
            shaped, width = self.face.shape(text, 0.0, self.lang)
            return Run(tuple(shaped), width, text)
        return self._shape_in_pieces(self.passage(text))

    def _shape_in_pieces(self, passage: Passage) -> Run:
        text, pieces = passage.text, self._pieces(passage)
        glyphs: list[tuple[Face, int, float, float]] = []
        clusters: list[tuple[int, float, float]] = []
        for number in visual_order([level for *_, level in pieces]):
            start, end, face, level = pieces[number]
            pen = clusters[-1][2] if clusters else 0.0
            for glyph, cluster in face.trace(text, start, end, pen, bool(level & 1), self.lang):
                glyphs.append(glyph)
                clusters.append(cluster)
        run = Run(tuple(glyphs), clusters[-1][2] if clusters else 0.0, text, tuple(clusters), passage)
        for character in missing_from(run):
            _warn_once(character)
        return run

    def _pieces(self, passage: Passage) -> list[tuple[int, int, Face, int]]:
        """The start, end, face and level of each stretch that HarfBuzz can shape as one."""
        text, levels, _, shapers = passage
        pieces: list[tuple[int, int, Face, int]] = []
        script: str | None = None
        for start, end in itertools.pairwise(boundaries(text)):
            shaper, level = shapers[start] if shapers else self, levels[start] if levels else 0
            follows = pieces and (not shapers or shapers[start - 1] is shaper)
            face = shaper._face_for(text[start:end], pieces[-1][2].upright if follows else shaper.face)
            face, own = face.slanted if shaper._italic else face, script_of(text[start])
            if pieces and pieces[-1][2:] == (face, level) and (own == script or not (own and script)):
                pieces[-1], script = (pieces[-1][0], end, face, level), script or own
            else:
                pieces.append((start, end, face, level))
                script = own
        return pieces

    def _face_for(self, letter: str, previous: Face) -> Face:
        """One that has the letter with all its marks. Spaces and joiners stay with what they follow."""
        drawn = _drawn(letter)
        for face in (previous, self.face, self._spare)[bool(drawn.strip()) :]:
            if all(map(face.glyph_of, drawn)):
                return face
        for character in reversed(drawn):
            if (other := fallback.face_with(character, self.lang)) and all(map(other.glyph_of, drawn)):
                return other
        return self._face_for(drawn[0], previous) if len(drawn) > 1 else self._spare


def missing_from(run: Run) -> str:
    """The letters that it shows as boxes."""
    glyphs = zip(run.glyphs, run.clusters, strict=False)
    return "".join([run.text[index] for (_, number, _, _), (index, _, _) in glyphs if not number])


def name_of(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()


@functools.lru_cache(maxsize=8192)
def _drawn(letter: str) -> str:
    """Without the joiners, selectors and controls of direction, which need no glyph."""
    return "".join(
        character
        for character in letter
        if unicodedata.category(character) != "Cf"
        and "VARIATION SELECTOR" not in unicodedata.name(character, "")
    )


def _warn_once(character: str) -> None:
    """For each script, as a font that lacks one of its letters mostly lacks them all."""
    if (script := script_of(character)) not in _unshown_scripts:
        _unshown_scripts.add(script)
        _log.warning(
            "raygrip: no font has %s, so it shows as a box, as others of its script may. "
            "Install a font that has it, or give the widget font=ui.Font(path).",
            name_of(character),
        )
