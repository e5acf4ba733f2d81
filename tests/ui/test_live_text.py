"""Texts that change: shaped as HarfBuzz would, drawn as a new label is, and laid out only if they must be."""

import math
import random

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from raygrip.ui.engine import picture
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.text import atlas, forms, latin
from raygrip.ui.text.face import Face
from raygrip.ui.text.font import inter
from raygrip.ui.text.line_store import LONGEST, LineStore
from tests.support import ROOT

from .conftest import inked, show

FORMATS = [
    *("{:.2f}", "{:+.1f} N", "{:.0f}%", "{:.1e}", "x={:.0f} y={:.0f}", "{:.0f}:{:.0f}", "{:.0f}x{:.0f}"),
    *("({:.0f}, {:.0f})", "{:.0f}/{:.0f}", "{:.0f} -> {:.0f}", "T{:.0f} - {:.0f}°", "{:.0f} Ω", "{:.0f} µm"),
    *(
        "{:.0f}\u2044{:.0f}",
        "{:.0f}\u20dd",
        "{:.0f}\u200d1",
        "{:.0f}\n{:.0f}",
        "{:.0f}\t1",
        "{:.0f}\ud800",
        "",
    ),
]
OWN_FONT = ui.Font(ROOT / "raygrip/ui/text/fonts/Inter-SemiBold.otf")


def reading(rng, pattern):
    return pattern.format(rng.gauss(0, 8), rng.gauss(0, 8))


def draw_glyphs(shaper, text):
    for face, number, _, _ in shaper.shape(text).glyphs:
        atlas.shared_atlas().glyph(face, number)


def counted(monkeypatch, kind, name):
    calls, method = [], getattr(kind, name)
    monkeypatch.setattr(kind, name, lambda *arguments: calls.append(arguments) or method(*arguments))
    return calls


@pytest.fixture(autouse=True)
def _latin():
    latin.add_latin()


@pytest.mark.parametrize("weight", ["normal", "bold"])
def test_a_text_of_a_known_form_has_the_glyphs_and_the_width_that_harfbuzz_gives(weight):
    rng, shaper, glyphs = random.Random(0), inter()._weights[weight], atlas.shared_atlas()
    known, hits = forms.Forms(glyphs), 0
    patterns = FORMATS + ["".join(rng.choices([*"-+=<>:*x()[.AV ", "{0:.0f}"], k=5)) for _ in range(30)]
    store = LineStore()
    line = store.add(shaper, (0, 0, 1, 99, 0), LONGEST, [0] * 20)
    for _ in range(3000):
        text = reading(rng, rng.choice(patterns))
        (width,), run = known.set([text], [shaper], [line.slot], store), shaper.shape(text)
        quads = store.quads[line.slot]
        if math.isnan(width):
            draw_glyphs(shaper, text)
            if text.isprintable():
                known.measure(text, shaper)
            continue
        drawn = [(x, glyph) for face, number, x, _ in run.glyphs if (glyph := glyphs.glyph(face, number))]
        expected = np.array([(x + glyph.box[0], *glyph.texels) for x, glyph in drawn], np.float32)
        assert (width, inked(quads)[:, [0, 8, 9, 10, 11]].tolist()) == (run.width, expected.tolist())
        hits += 1
    assert hits > 1500


def test_what_is_learnt_is_bounded():
    known, shaper = forms.Forms(atlas.shared_atlas()), inter()._weights["normal"]
    texts = [f"{number:b}".replace("0", "a").replace("1", "n") for number in range(forms.MOST_FORMS + 9)]
    for text in texts:
        known.measure(text, shaper)
    first, last = known.set([texts[0], texts[-1]], [shaper] * 2, [0, 0], LineStore())
    assert known.full and first == shaper.shape(texts[0]).width and math.isnan(last)


class Signed(ui.Label):
    def text_color_for(self, theme):
        return "red" if self.text.startswith("-") else None


class Underlined(ui.Label):
    def paint(self, painter):
        super().paint(painter)
        painter.box(ui.Rect(0, 28, painter.text_width(self.text), 2), "white")


def panel_of(texts):
    styles = [
        {},
        {"width": 70, "text_align": "right"},
        {"width": 150, "text_align": "center", "font_weight": "bold", "color": "orange"},
        {"width": 60, "text_overflow": "ellipsis", "font_size": 17},
        {"background": "teal", "padding": 6, "text_align": "right"},
        {"font": OWN_FONT, "width": 150},
        {"muted": True, "flex_grow": 1, "flex_basis": 0},
    ]
    makers = [lambda text, style=style: ui.Label(text, **style) for style in styles * 2]
    labels = [make(text) for make, text in zip([*makers, Signed, Underlined, ui.Button], texts, strict=True)]
    return ui.Panel(ui.Row(*labels[:3]), ui.Row(*labels[3:7]), *labels[7:], width=400), labels


@pytest.mark.parametrize("seed", range(3))
def test_changed_labels_look_like_new_ones(user, seed):
    rng = random.Random(seed)
    patterns = rng.choices(FORMATS, [12, 4, 4] + [1] * (len(FORMATS) - 3), k=17)
    panel, labels = panel_of(["0"] * 17)
    state = user.app.spawn(panel)[PanelState]
    for _ in range(40):
        for label, pattern in rng.sample(list(zip(labels, patterns, strict=True)), 14):
            label.text = reading(rng, pattern)
            if rng.random() < 0.1:
                state.lay_out()
        fresh, copies = panel_of([label.text for label in labels])
        entity = user.app.spawn(fresh)
        assert [label.rect for label in labels] == [copy.rect for copy in copies]
        assert inked(state.paint().quads) == pytest.approx(inked(entity[PanelState].paint().quads), abs=1e-4)
        entity.despawn()


def test_read_outs_cost_no_shaping_no_layout_and_no_painting(user, monkeypatch):
    class Meter(ui.Widget):
        def show(self, value):
            self.show_text(f"{value} N")

    fixed, stretched = Meter(width=120), Meter()
    state = show(user, ui.Row(ui.Label("Force"), fixed), stretched, ui.Button("Go"), width=400).entity[
        PanelState
    ]
    for value in range(100, 110):
        fixed.show(value)
        stretched.show(value)
        before = state.paint()
    spies = [(Face, "shape"), (WidgetNode, "remeasure"), (ui.Painter, "__init__")]
    calls = [counted(monkeypatch, *spy) for spy in spies]
    fixed.show(987)
    stretched.show(654)
    after = state.paint()
    assert calls == [[], [], []]
    assert (len(after.quads), len(inked(after.quads[slice(*after.changed)]))) == (len(before.quads), 8)
    assert user.texts() == ["Force", "987 N", "654 N", "Go"]


def test_a_text_must_be_a_string():
    with pytest.raises(TypeError, match="Write str"):
        ui.Widget().show_text(1.5)


@pytest.mark.gl
def test_new_glyphs_are_spread_over_frames_but_a_screenshot_has_all(monkeypatch):
    atlas.shared_atlas().clear()
    with Driver(rg.App(), drawing="lists") as user:
        label, drawn = ui.Label("Latin"), counted(monkeypatch, atlas.Atlas, "_draw")
        state = show(user, label, width=800).entity[PanelState]
        label.text = "".join(map(chr, range(0x430, 0x450)))
        for frame in (1, 2):
            user.step()
            assert len(drawn) == frame * picture.GLYPHS_A_FRAME
        assert user.texts() == [label.text]
        first = user.screenshot(size=(320, 180))
        assert len(drawn) == len(state.paint().quads) - 1 == 32
        user.step(10)
        assert np.array_equal(user.screenshot(size=(320, 180)), first)


@pytest.mark.parametrize("damage", [None, b"", b"rubbish"])
def test_the_latin_glyphs_are_drawn_once_unless_their_file_is_damaged(tmp_path, monkeypatch, damage):
    monkeypatch.setattr(latin, "CHARACTERS", "a 1")
    monkeypatch.setattr(latin, "_cache_file", lambda: tmp_path / "atlas")
    pixels, glyphs = latin._latin.__wrapped__()
    if damage is not None:
        (tmp_path / "atlas").write_bytes(damage)
    drawn = counted(monkeypatch, atlas.Atlas, "_draw")
    again = latin._latin.__wrapped__()
    assert (np.array_equal(again[0], pixels), again[1], bool(drawn)) == (True, glyphs, damage is not None)
    assert [path.name for path in tmp_path.iterdir()] == ["atlas"]


def test_an_atlas_that_fills_again_frame_by_frame_is_not_cleared_for_ever(monkeypatch, caplog):
    small = atlas.Atlas()
    small.pixels = small.pixels[:70]  # one shelf
    for module in (atlas, picture, latin, ui.painter, ui.engine.panel_state, ui.engine.live_texts):
        monkeypatch.setattr(module, "shared_atlas", lambda: small)
    with Driver(rg.App(), drawing="lists") as user:
        show(user, ui.Label("".join(map(chr, range(0xC0, 0x17F)))), width=800)
        user.step(100)
    assert small.generation == 2
    assert caplog.text.count("too many different characters") == 1


def test_a_label_may_be_removed_in_the_frame_of_its_change(user):
    label, other = Signed("1", width=90), ui.Label("1", width=90)
    panel = show(user, label, other)
    for label.text in ("2", "3"):
        panel.entity[PanelState].paint()
    label.text = other.text = "44"
    panel.remove(label)
    assert len(inked(panel.entity[PanelState].paint().quads)) == 1 + 2
