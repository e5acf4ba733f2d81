"""Text in any script: its order, its breaks, its carets, and the layout around it."""

import itertools
import math
import random
import shutil
from pathlib import Path

import bidi
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, features

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.text import fallback, shaping
from raygrip.ui.text.font import inter
from raygrip.ui.text.wrapping import boundaries, widest_word, wrap
from tests.support import ROOT

from .conftest import show

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
needs_dejavu = pytest.mark.skipif(not DEJAVU.exists(), reason="fonts-dejavu-core is not installed")
INTER = inter()._shaper(False)
WORDS = [
    "שלום",
    "עולם",
    "مرحبا",
    "سلام",
    "abc",
    "UR5",
    "250",
    "١٢٣",
    "1.5",
    "(",
    ")",
    "!",
    "-",
    " ",
    " ",
    " ",
]


def mixed(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices(WORDS, k=rng.randint(1, 9))).strip() or "a" for _ in range(count)]


def lines(text, width, shaper=INTER):
    return [run.text for run in wrap(shaper, text, width)]


@pytest.fixture
def label(user):
    return show(user, ui.Label()).children[0]


@needs_dejavu
@pytest.mark.skipif(not features.check("raqm"), reason="Pillow has no raqm")
@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_mixed_text_looks_as_raqm_draws_it(direction):
    size, shaper = 64, ui.Font(DEJAVU)._shaper(False, direction=direction)
    theirs = ImageFont.truetype(DEJAVU, size, layout_engine=ImageFont.Layout.RAQM)
    for text in ["םם 1000 םם", "הזרוע UR5 (בלי) 250!", *mixed(direction, 40)]:
        run = shaper.shape(text)
        picture = Image.new("L", (int(run.width * size) + 80, 160))
        ImageDraw.Draw(picture).text((40, 100), text, 255, theirs, anchor="ls", direction=direction)
        ours = np.zeros(picture.size[::-1], np.uint8)
        for face, number, x, y in run.glyphs:
            if drawn := face.coverage(number, size):
                (rows, columns), (_, left, bottom) = drawn[0].shape, drawn
                left, end = 40 + round(x * size) + left, 100 - round(y * size) - bottom
                ours[end - rows : end, left : left + columns] |= drawn[0][::-1]
        # Hinting moves edges, so the ink of each may be two pixels from that of the other.
        for one, other in itertools.permutations([ours > 128, np.asarray(picture) > 128]):
            shifts = itertools.product(range(-2, 3), repeat=2)
            near = np.any([np.roll(other, shift, (0, 1)) for shift in shifts], axis=0)
            assert (one & ~near).sum() < 10, text


@pytest.mark.parametrize("direction", [None, "ltr", "rtl"])
def test_characters_are_in_unicodes_order_across_fonts(direction):
    shaper = inter()._shaper(False, direction=direction)
    for text in [text.replace("سلام", "\u2067b ב\u2069") for text in mixed(1, 200)]:
        shown = [text[index] for index, _, _ in shaper.traced(shaper.shape(text)).clusters]
        expected = bidi.get_display(text, base_dir={"ltr": "L", "rtl": "R"}.get(direction))
        assert [*filter(str.isprintable, shown)] == [*filter(str.isprintable, expected)]


def test_a_wrapped_line_keeps_the_direction_of_its_paragraph():
    _, second = wrap(INTER, "שלום abc!", INTER.shape("שלום a").width)
    assert "".join(second.text[index] for index, _, _ in second.clusters) == "!abc"


@pytest.mark.parametrize("letter", ["\U0001f44d\U0001f3fd", "\U0001f1f3\U0001f1f4", "\u1112\u1161\u11ab"])
def test_a_skin_tone_a_flag_and_a_syllable_are_one_letter(letter):
    assert boundaries(f"{letter}{letter}x\ud800") == [
        0,
        len(letter),
        *range(2 * len(letter), 2 * len(letter) + 3),
    ]


def test_lines_break_where_unicode_allows():
    room = INTER.shape("mmmmmm").width
    for sign in "-/\u200b":
        assert lines(f"mmm{sign}mmmm", room) == [f"mmm{sign}", "mmmm"]
    assert lines("m mmm\xa0mm", room) == ["m", "mmm\xa0mm"]
    assert lines("mmmm -12.5", room) == ["mmmm", "-12.5"]
    assert lines("a\u2028b", room) == ["a", "b"]


def test_a_soft_hyphen_shows_only_at_a_break_and_has_room_there():
    text, hyphenated = "an Dreh\xadmoment", INTER.shape("an Dreh-")
    assert wrap(INTER, text)[0].width == pytest.approx(INTER.shape("an Drehmoment").width)
    first, second = wrap(INTER, text, hyphenated.width + 0.01)
    assert (first.glyphs, second.text) == (hyphenated.glyphs, "moment")
    assert lines(text, hyphenated.width - 0.01)[0] == "an"
    assert widest_word(INTER, "mmm\xadi") == INTER.shape("mmm-").width


@pytest.mark.parametrize("direction", [None, "ltr", "rtl"])
def test_arrows_and_pointers_reach_every_caret_of_mixed_text(label, direction):
    label.restyle(direction=direction)
    for text in mixed(2, 60):
        layout = label.lay_out_text(text, 2000)
        walk = [layout.index_at(-math.inf, 0)]
        while (index := layout.index_beside(walk[-1], 1)) != walk[-1]:
            assert layout.index_beside(index, -1) == walk[-1]
            walk.append(index)
        assert sorted(walk) == layout.caret_indices()
        assert {walk[0], walk[-1]} == {0, len(text)}
        assert [layout.index_at(*layout.caret_rect(index).center) for index in walk] == walk
        (whole,) = layout.selection_rects(0, len(text))
        parts = [
            *layout.selection_rects(0, len(text) // 2),
            *layout.selection_rects(len(text) // 2, len(text)),
        ]
        assert sum(part.width for part in parts) == pytest.approx(whole.width) == layout.width


def test_a_selection_across_a_change_of_direction_has_two_parts(label):
    layout, width = label.lay_out_text("abאבג"), lambda text: label.lay_out_text(text).width
    latin, hebrew = layout.selection_rects(1, 3)
    assert (latin.x, latin.x + latin.width) == pytest.approx((width("a"), width("ab")), abs=0.3)
    assert (hebrew.x + hebrew.width, hebrew.width) == pytest.approx((layout.width, width("א")), abs=0.3)


def test_right_to_left_is_the_mirror_image_of_a_layout_also_after_a_restyle(user):
    def build(**style):
        parts = [
            ui.Label("one", margin=(0, 30, 0, 5)),
            ui.Label("and two"),
            ui.Box(width=20, height=9, left=7),
        ]
        parts += [ui.Box(position="absolute", right=11, width=30, height=9)]
        parts += [
            ui.Row(*parts, padding=(0, 3, 0, 40)),
            ui.Label("end", align_self="start", padding=(0, 9, 0, 0)),
        ]
        return show(user, *parts[-2:], width=500, **style), parts

    def places(parts):
        boxes = [part.content_box().moved(*part.rect[:2]) for part in parts]
        return np.array(
            [
                (box.center[0] - 250, part.entity[rg.GlobalTransform].position.x)
                for box, part in zip(boxes, parts, strict=True)
            ]
        )

    (panel, plain), (_, mirrored) = build(), build(direction="rtl")
    before = places(plain)
    assert places(mirrored) == pytest.approx(-before)
    for direction, sign in (("rtl", -1), (None, 1)):
        panel.restyle(direction=direction)
        assert places(plain) == pytest.approx(sign * before)
        assert plain[0].direction == (direction or "ltr")


def test_a_part_may_run_the_other_way_and_an_alignment_that_is_given_stays(user):
    first, second, own, plain = ui.Label("1"), ui.Label("2"), ui.Label("x", text_align="left"), ui.Label("x")
    show(user, ui.Row(first, second, direction="ltr"), own, plain, width=400, direction="rtl")
    assert first.rect.x < second.rect.x < 100
    assert [label.lay_out_text("x", 300).caret_rect(0).x > 200 for label in (own, plain)] == [False, True]


def test_a_read_out_in_a_right_to_left_panel_is_drawn_as_a_new_label_is(user):
    live = ui.Label("1 1")
    panel = show(user, live, width=300, direction="rtl")
    for live.text in ("2 2", "3 3", "1 2"):
        quads = panel.entity[PanelState].paint().quads
    fresh = show(user, ui.Label("1 2"), width=300, direction="rtl")
    assert quads.tolist() == fresh.entity[PanelState].paint().quads.tolist()


@needs_dejavu
def test_a_language_picks_its_forms_of_letters(user):
    labels = [ui.Label("\u0431", font=ui.Font(DEJAVU)) for _ in range(2)]
    show(user, ui.Row(labels[0], lang="ru"), ui.Row(labels[1], lang="sr"))
    russian, serbian = (label.lay_out_text(label.text)._runs[0].glyphs[0][1] for label in labels)
    assert russian != serbian


def test_a_language_picks_among_the_systems_fonts(tmp_path, monkeypatch):
    for name in ("msyh.ttc", "msjh.ttc", "YuGothR.ttc", "malgun.ttf"):
        shutil.copy(ROOT / "raygrip/ui/text/fonts/Inter-Regular.otf", tmp_path / name)
    monkeypatch.setattr(fallback, "_files", lambda: list(tmp_path.iterdir()))
    monkeypatch.setattr(fallback, "_ranked", fallback._ranked.__wrapped__)
    expected = {None: "msyh.ttc", "ja-JP": "YuGothR.ttc", "ko": "malgun.ttf", "zh-Hant": "msjh.ttc"}
    for lang, name in expected.items():
        assert fallback.face_with.__wrapped__("a", lang) is fallback._open(tmp_path / name)


def test_a_missing_glyph_warns_once_and_fails_the_audit(user, caplog, monkeypatch):
    monkeypatch.setattr(shaping, "_unshown_scripts", set())
    label, button = ui.Label("a \U0010fff0\U0010fff1\U0010fff0"), ui.Button("\U0010fff2", disabled=True)
    show(user, label, button, ui.Label("soft\xadly \u200e\u2066joined\u2069\u200d\ufe0f"))
    first, second = user.audit()
    assert (first.entity, first.kind, first.characters) == (label.entity, "glyph", "\U0010fff0\U0010fff1")
    assert "The Button" in repr(second) and "U+10FFF2" in repr(second)
    assert caplog.text.count("no font has") == 1
    label.text = button.text = "fine"
    assert user.audit() == []
