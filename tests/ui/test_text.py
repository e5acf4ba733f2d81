import itertools
import math

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine import picture
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.painter import BOX, GLYPH
from raygrip.ui.text import atlas, fallback, latin
from raygrip.ui.text.font import inter
from raygrip.ui.text.wrapping import boundaries, shorten, wrap
from tests.support import ROOT, extent_of

from .conftest import show

INTER = inter()._weights["normal"]
needs_cjk = pytest.mark.skipif(fallback.face_with("世") is None, reason="the system has no Chinese font")


def quads_of(user, label, **style):
    panel = show(user, label, padding=0, border_width=0, **style)
    return panel.entity[PanelState].paint().quads[1:]


def width(text):
    return INTER.shape(text).width


def test_text_is_kerned():
    assert width("AV") < width("A") + width("V") - 0.03


def test_lines_break_at_newlines_then_spaces_then_inside_a_long_word():
    assert wrap(INTER, "one two three\r\nfour", width("one two") + 0.1) == tuple(
        map(INTER.shape, ["one two", "three", "four"])
    )
    lines = wrap(INTER, "m" * 25, width("m" * 10) + 0.1)
    assert [len(line.glyphs) for line in lines] == [10, 10, 5]
    assert len(wrap(INTER, "abc", 0)) == 3


def test_an_ellipsis_keeps_one_line_within_its_width(user):
    assert shorten(INTER, "alphabetical", width("alpha…") + 0.01) == (INTER.shape("alpha…"),)
    long, short = ui.Label("a very long line " * 9, text_overflow="ellipsis"), ui.Label("short")
    show(user, ui.Row(long, short), width=300, padding=0)
    assert long.rect.height == short.rect.height
    assert short.rect.x + short.rect.width <= 300


def test_alignment_moves_the_glyphs(user):
    left, centre, right = (
        quads_of(user, ui.Label("Hi", text_align=a), width=300)[0, 0] for a in ("left", "center", "right")
    )
    assert right - left == pytest.approx(300 - width("Hi") * 24, abs=0.01)
    assert centre == pytest.approx((left + right) / 2, abs=0.01)


def test_text_is_never_markup(user):
    text = "<b>a</b>**b**&amp;{0}\\n%s"
    assert len(quads_of(user, ui.Label(text))) == len(text)
    assert user.texts() == [text]


def test_a_users_font_is_used_inherited_and_thickened_for_bold(user):
    font = ui.Font(ROOT / "raygrip/ui/text/fonts/Inter-SemiBold.otf")
    plain, own, bold = ui.Label("Width"), ui.Label("Width"), ui.Label("Width", font_weight="bold")
    show(user, plain, ui.Row(own, font=font), bold, align_items="start")
    assert plain.rect.width < own.rect.width == bold.rect.width
    assert (quads_of(user, ui.Label("a", font=font, font_weight="bold"))[:, 12] > 0).all()
    assert (quads_of(user, ui.Label("a", font_weight="bold"))[:, 12] == 0).all()


def test_a_font_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "bad.ttf").write_text("not a font")
    (tmp_path / "empty.ttf").touch()
    for name in ("bad.ttf", "empty.ttf", "absent.ttf"):
        with pytest.raises((ValueError, FileNotFoundError), match=name):
            ui.Font(tmp_path / name)


@needs_cjk
def test_chinese_and_japanese_come_from_the_system_and_wrap_without_spaces(user):
    assert quads_of(user, ui.Label("a你好こんにちはカタカナ"))[:, 15].tolist() == [GLYPH] * 12
    lines = wrap(INTER, "你好世界。你好", 4.2)
    assert [len(line.glyphs) for line in lines] == [3, 4]  # the full stop never starts a line


@pytest.mark.parametrize("text", ["\U0010fffd", "\ud800"], ids=["private use", "lone surrogate"])
def test_a_glyph_that_no_font_has_shows_something(user, text):
    (quad,) = quads_of(user, ui.Label(text))
    assert min(quad[2:4]) > 8
    assert text == "\ud800" or (quad[15], quad[13] > 0) == (BOX, True)


def test_text_is_never_cut_inside_a_letter():
    assert boundaries("e\u0301a\U0001f468\u200d\U0001f467") == [0, 2, 3, 6]


@pytest.mark.gl
def test_the_atlas_is_bounded_and_comes_to_hold_what_is_shown(user, monkeypatch, caplog):
    small = atlas.Atlas()
    small.pixels = small.pixels[:70]  # one shelf
    small.clear()
    for module in (atlas, picture, ui.painter, ui.engine.panel_state, ui.engine.live_texts, latin):
        monkeypatch.setattr(module, "shared_atlas", lambda: small)
    label = ui.Label("first")
    show(user, label, place=(0, 1.6, -0.4), width=500, height=300)
    before = user.screenshot(size=(320, 180))
    cyrillic_and_greek = [
        chr(code) for code in (*range(0x410, 0x450), *range(0x3B1, 0x3C9), *range(0xC0, 0x17F))
    ]
    for start in range(0, len(cyrillic_and_greek), 30):
        label.text = "".join(cyrillic_and_greek[start : start + 30])
        user.screenshot(size=(32, 18))
        assert BOX not in label.entity.parent[PanelState].paint().quads[1:, 15]
    assert (small.generation, small.mark > 200) == (2, True), "it evicts, and does not start again"
    label.text = "first"
    assert np.abs(user.screenshot(size=(320, 180)).astype(int) - before).max() <= 2

    label.text = "".join(cyrillic_and_greek)
    user.screenshot(size=(32, 18))
    generation = small.generation
    user.screenshot(size=(32, 18))
    assert small.generation == generation, "it must not start again in every frame"
    assert caplog.text.count("too many different characters") == 1


@pytest.mark.gl
@pytest.mark.parametrize("distance", [0.3, 1.2, 5])
def test_edges_are_about_a_pixel_wide_at_any_distance(user, distance):
    user.left.tracked = user.right.tracked = False
    label = ui.Label("l", font_size=160, color="white", text_align="center")
    show(
        user,
        label,
        place=(0, 1.6, -distance),
        background="black",
        width=900,
        height=260,
        padding=20,
        border_width=0,
    )
    row = user.screenshot(size=(1600, 900))[450, 740:860, 0].astype(int)
    assert row.max() > 230
    assert ((row > 40) & (row < 230)).sum() <= 4  # both sides of the stem


@pytest.mark.gl
@pytest.mark.parametrize("theme", [ui.Theme.dark(), ui.Theme.light()], ids=["dark", "light"])
def test_the_defaults_are_legible_at_arms_length(user, theme):
    user.left.tracked = user.right.tracked = False
    user.app.world.insert_resource(theme)
    show(
        user,
        ui.Label("x"),
        place=(0, 1.6, -0.3),
        width=900,
        height=900,
        justify_content="center",
        align_items="center",
    )
    pixels = user.screenshot(size=(800, 600))[..., 0].astype(int)
    _, top, _, bottom = extent_of(np.abs(pixels - pixels[0, 0]) > 120)
    assert math.degrees((bottom - top) / 600 * 2 * math.tan(math.radians(30)) * 0.3 / 1.2) >= 0.6

    def contrast(*colors):
        dark, light = sorted(
            np.dot(rg.scene.color.linear(c)[:3], (0.2126, 0.7152, 0.0722)) + 0.05 for c in colors
        )
        return light / dark

    pairs = itertools.product((theme.text, theme.muted_text), (theme.panel, theme.control, theme.field))
    assert min(contrast(*pair) for pair in (*pairs, (theme.accent_text, theme.accent))) >= 4.5
