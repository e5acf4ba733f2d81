"""A full atlas makes room without touching what is shown."""

import random

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from raygrip.ui.engine import picture
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.text import atlas, latin

from .conftest import show

LETTERS = [chr(code) for code in (*range(0x410, 0x450), *range(0xC0, 0x17F), *range(0x1E00, 0x1E90))]


@pytest.fixture
def small(monkeypatch):
    small = atlas.Atlas()
    small.pixels = small.pixels[:128]  # two shelves
    for module in (atlas, picture, latin, ui.painter, ui.engine.panel_state, ui.engine.live_texts):
        monkeypatch.setattr(module, "shared_atlas", lambda: small)
    return small


@pytest.mark.gl
def test_what_stays_is_not_painted_again_while_other_text_comes_and_goes(small):
    class Still(ui.Label):
        paints = 0

        def paint(self, painter):
            self.paints += 1
            super().paint(painter)

    with Driver(rg.App(), drawing="lists") as user:
        still = Still("αβγδε")
        panel = show(user, still, place=(0, 1.6, -0.4), width=500)
        before, paints = user.screenshot(size=(320, 180)), still.paints
        for letter in LETTERS:
            panel.add(passing := ui.Label(letter))
            user.step()
            assert len(panel.entity[PanelState].collage.picture.quads) == 1 + 5 + 1
            panel.remove(passing)
        assert (small.generation, small.mark > len(LETTERS), still.paints) == (1, True, paints)
        assert not all(small.has(*glyph[:2]) for glyph in still.lay_out_text(LETTERS[0])._runs[0].glyphs)
        assert np.array_equal(user.screenshot(size=(320, 180)), before)


class Blocks:
    """A face whose glyphs have many sizes."""

    def extent(self, number):
        return 1

    def coverage(self, number, size):
        return (
            np.full(
                (20 + number * 37 % 170 + 300 * (number % 9 == 0), 20 + number * 91 % 400), 255, np.uint8
            ),
            0,
            0,
        )


def test_a_glyph_in_use_keeps_its_pixels_and_a_painter_hears_of_every_change(small, monkeypatch):
    rng, face, held = random.Random(0), Blocks(), {}
    monkeypatch.setattr(atlas.ration, "leases", None)
    small.pixels = np.zeros((256, atlas.SIZE), np.uint8)
    copy, mark = np.zeros_like(small.pixels), 0
    for _ in range(900):
        atlas.ration.leases = leases = set()
        x, y, width, height = small.glyph(face, rng.randrange(2000)).texels
        place = np.s_[y : y + height, x : x + width]
        held[rng.randrange(12)] = leases, place, small.pixels[place].copy()
        for top, rows in small.rows_since(mark):
            copy[top : top + len(rows)] = rows
        mark = small.mark
        assert all(np.array_equal(copy[place], pixels) for _, place, pixels in held.values())
    assert small.mark > 700


@pytest.mark.gl
def test_an_icon_stays_while_text_comes_and_goes_and_returns_after_it(small):
    with Driver(rg.App(), drawing="lists") as user:
        panel = show(user, ui.Icon("save"), icon := ui.Icon("star"), place=(0, 1.6, -0.4), width=500)
        before = user.screenshot(size=(320, 180))
        icon.icon = "x"
        for letter in LETTERS:
            panel.add(passing := ui.Label(letter))
            user.step()
            panel.remove(passing)
        icon.icon = "star"
        assert small.mark > len(LETTERS)
        assert np.array_equal(user.screenshot(size=(320, 180)), before)
