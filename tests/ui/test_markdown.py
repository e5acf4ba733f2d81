"""Spans, and the Markdown that is made of them."""

import random

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.painter import BOX, GLYPH
from tests.support import python

from .conftest import Calls, point_in, press, release, show

EVERYTHING = """\
# Title
Some **bold**, *slanted*, ~~struck~~ and `code`
on [a link](https://example.org/ü).

3. three
4. four
   - inner

> quoted

---
    x  = 1
<b>raw</b> &amp; ![a pump](pump.png)
"""


def quads_of(user, widget, **style):
    return show(user, widget, **style).entity[PanelState].paint().quads[1:]


@pytest.mark.parametrize("text", ["AV wraps over some lines\nand more", "مرحبا بالعالم 12 abc שלום עולם"])
@pytest.mark.parametrize("overflow", ["wrap", "ellipsis"])
def test_spans_that_change_only_the_colour_move_no_glyph(user, text, overflow):
    spans = [ui.Span(letter, color=("red", "blue")[number % 2]) for number, letter in enumerate(text)]
    rich, plain = (
        quads_of(user, widget, width=200, text_overflow=overflow)
        for widget in (ui.RichText(*spans), ui.Label(text))
    )
    assert rich[:, :4] == pytest.approx(plain[:, :4], abs=1e-3)
    assert {(1, 0, 0), (0, 0, 1)} <= {tuple(color) for color in rich[:, 4:7].tolist()}


def test_each_style_shows_on_its_own_span(user):
    spans = (
        "l",
        ui.Span("l", bold=True),
        ui.Span("l", italic=True),
        ui.Span("l", underline=True, background="red"),
    )
    fill, *glyphs, rule = quads = quads_of(user, ui.RichText(*spans))
    assert quads[:, 15].tolist() == [BOX, *[GLYPH] * 4, BOX]
    plain, bold, italic, last = (glyph[10] for glyph in glyphs)
    assert plain == last < bold < italic
    middle = glyphs[3][0] + glyphs[3][2] / 2
    assert all(box[0] < middle < box[0] + box[2] < middle + 8 for box in (fill, rule))


def test_markdown_shows_its_blocks_as_text_and_passes_the_audit(user):
    show(user, ui.Markdown(EVERYTHING, on_link=print), width=700)
    assert user.texts() == [
        *("Title", "Some bold, slanted, struck and code on a link.", "a link"),
        *("3.", "three", "4.", "four", "•", "inner", "quoted", "x  = 1", "<b>raw</b> & a pump"),
    ]
    spans = user.find("Some bold, slanted, struck and code on a link.")[ui.RichText].spans
    looks = "bold", "italic", "strikethrough", "code", "link"
    assert [[span.text for span in spans if getattr(span, look)] for look in looks] == [
        *(["bold"], ["slanted"], ["struck"], ["code"], ["a link"])
    ]
    assert user.audit() == []
    user.app.world.insert_resource(ui.Theme.light())
    user.step()
    assert user.audit() == []
    user.head.position = (0, 1.6, 3)
    user.step()
    assert user.find("quoted") in {finding.entity for finding in user.audit()}


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_a_link_takes_clicks_on_each_of_its_lines_and_follows_its_text(user, direction):
    text = ui.RichText(
        "see the ",
        ui.Span("long manual", link="m"),
        " now",
        on_link=(links := Calls()),
        padding=(0, 0, 0, 30),
    )
    panel = show(user, text, width=260, direction=direction)
    for style in ({}, {"width": 600}, {"font_size": 40}):
        panel.restyle(**style)
        user.step()
        box = text.content_box()
        layout, links[:] = text.lay_out_text(text.spans, box.width), []
        rects = layout.selection_rects(8, 19)
        for rect in [*layout.selection_rects(0, 3), *rects]:
            press(user, point_in(text, *rect.moved(box.x, box.y).center))
            release(user)
        assert links == ["m"] * (1 if style else 2)


def test_a_link_is_found_by_its_text_and_reached_by_tab(user):
    notes = ui.Markdown("[Only](https://bücher.example/ü)\n\n[no](javascript:x)")
    show(user, notes)
    notes.on_link = links = Calls()
    user.step()
    user.click("Only")
    user.press_key("tab")
    user.press_key("enter")
    assert links == ["https://bücher.example/ü"] * 2
    assert user.texts() == ["Only", "[no](javascript:x)"]


def test_a_new_text_looks_as_a_new_widget_does_and_keeps_the_blocks_that_stay(user):
    rng, notes = random.Random(0), ui.Markdown(EVERYTHING, on_link=print)
    panel, kept = show(user, notes, width=500), user.find("quoted")
    notes.text += "\nmore"
    assert user.find("quoted") is kept
    for _ in range(15):
        notes.text = "\n".join(rng.choices([*EVERYTHING.splitlines(), "-", "#", "```", ">", "[]()"], k=7))
        fresh = show(user, ui.Markdown(notes.text, on_link=print), width=500)
        assert np.array_equal(*(each.entity[PanelState].paint().quads for each in (panel, fresh)))
        fresh.entity.despawn()


def test_no_text_imports_anything_in_a_frame():
    code = f"""if True:
        import sys, raygrip as rg
        from raygrip import ui
        from raygrip.testing import Driver
        with Driver(app := rg.App(), drawing="lists") as user:
            app.spawn(panel := ui.Panel(ui.Label("a")), rg.Transform((0, 1.6, -1)))
            user.step(2)
            before = set(sys.modules)
            panel.add(ui.Markdown({EVERYTHING!a}, on_link=print), ui.TextArea({"שלום 1 世"!a}, lang="he"))
            user.step(20)
            assert set(sys.modules) == before, set(sys.modules) - before
    """
    done = python("-c", code)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ui.Markdown(3), "Markdown's text must be a string"),
        (lambda: ui.Markdown("a", on_link=lambda: None), "on_link"),
        (lambda: ui.RichText(ui.Label("a")), "strings and Spans"),
        (lambda: ui.Span("a", link=print), "takes on_link"),
        (lambda: ui.Span("a", color="redd"), "redd"),
        (lambda: ui.Label(ui.Span("a")), "must be a string"),
    ],
)
def test_mistakes_are_explained(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize("kind", [ui.Markdown, ui.RichText])
def test_it_follows_a_function(drive, kind):
    user, texts = drive(rg.App()), ["one"]
    user.app.spawn(ui.Panel(kind(lambda: texts[-1])), rg.Transform((0, 1.5, -1)))
    user.step()
    assert user.texts() == ["one"]
    texts.append("two")
    user.step()
    assert user.texts() == ["two"]
