"""The field for many lines, undo in both fields, and the layouts of the keyboard in the world."""

import random

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.keyboards import BUILT_IN
from raygrip.ui.painter import GLYPH
from raygrip.xr import Keyboard
from raygrip.xr.keyboard import KEYS

from .conftest import PLACE, Calls, move, point_in, press, release, show

LONG = "\n".join(f"line {number}" for number in range(40))
both_fields = pytest.mark.parametrize("kind", [ui.TextInput, ui.TextArea])


def focused(user, field, **style):
    show(user, field, **{"width": 400, **style})
    field.focus()
    user.step()
    return field


def top_line(user, area):
    """The number of the line of `LONG` that a click at the top finds."""
    user.wait(0.6)
    press(user, point_in(area, 100, 25))
    release(user)
    return area.value[: area.selection[0]].count("\n")


@pytest.mark.parametrize(
    "finish", [lambda user: user.press_key("enter", control=True), lambda user: user.click("Done")]
)
def test_enter_starts_a_line_and_done_commits_once(user, finish):
    area = focused(user, ui.TextArea(on_commit=(commits := Calls())))
    user.type("a\n")
    user.click("Enter")
    user.app.world.resource(Keyboard).clipboard = "b\r\n\tc"
    user.press_key("paste")
    assert commits == []
    finish(user)
    assert (commits, area.focused) == ([("", "a\n\nb\n\tc")], False)


def test_up_and_down_keep_their_column_and_home_and_end_their_line(user):
    area = focused(user, ui.TextArea("mmmm mmmm\nm\nmmmmmmm mmmmmmmmmm"))
    area.selection = 3, 3
    for key, caret in [("down", 11), ("down", 15), ("down", 23), ("home", 20), ("up", 12), ("end", 19)]:
        user.press_key(key)
        assert area.selection == (caret, caret)
    user.click("↑")
    user.press_key("up", shift=True)
    user.press_key("up", shift=True)
    assert area.selection == (0, 11)
    user.press_key("end", control=True)
    assert area.selection == (30, 30)


def test_it_follows_its_caret_and_paints_only_what_shows(user):
    area = focused(user, ui.TextArea(LONG, keyboard=None))
    user.type("!")
    quads = area.panel.entity[PanelState].paint().quads
    assert (quads[:, 15] == GLYPH).sum() < 8 * 7
    assert top_line(user, area) == 36
    user.press_key("home", control=True)
    assert top_line(user, area) == 0


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_it_scrolls_by_stick_and_by_its_bar_which_leaves_the_caret(user, direction):
    area = ui.TextArea(LONG, keyboard=None, direction=direction)
    show(user, area, width=400)
    user.scroll(area, 3)
    line = top_line(user, area)
    assert 0 < line < 20
    x, caret = 14 if direction == "rtl" else area.rect.width - 14, area.selection
    user.wait(0.6)
    press(user, point_in(area, x, 10 + line * 2.5 + 8))
    release(user)
    assert (area.selection, top_line(user, area)) == (caret, line)
    user.wait(0.6)
    press(user, point_in(area, x, 40))
    move(user, point_in(area, x, 400))
    release(user)
    assert top_line(user, area) == 36


def test_a_bare_hand_scrolls_it_by_a_sweep_which_selects_nothing(user):
    area = ui.TextArea(LONG, keyboard=None, rows=8)
    show(user, area, width=400)
    user.right.bare = True
    user.scroll(area, 2)
    assert area.selection[0] == area.selection[1]
    user.right.bare = False
    assert top_line(user, area) in (3, 4)


@pytest.mark.parametrize("rate_hz", [30, 144])
def test_a_selection_that_is_dragged_past_the_edge_scrolls_at_one_pace(user):
    area = ui.TextArea(LONG, keyboard=None)
    show(user, area, width=400)
    press(user, point_in(area, 19, 25))
    move(user, point_in(area, 200, area.rect.height - 12 + 39))
    user.wait(1)  # ten lines
    release(user)
    assert area.selection[0] == 0 and area.value[: area.selection[1]].count("\n") in (13, 14)


@both_fields
def test_undo_takes_back_a_word_or_a_run_of_deletions_and_redo_restores_it(user, kind):
    field = focused(user, kind("x ", on_change=(changes := Calls())))
    user.type("one two")
    user.press_key("backspace")
    user.press_key("backspace")
    changes.clear()
    for _ in range(2):
        user.press_key("undo")
        user.click("↺")
    assert changes == ["x one two", "x one ", "x "]
    user.press_key("redo")
    user.click("↻")
    assert field.value == "x one two"
    user.type("!")
    user.press_key("redo")
    assert field.value == "x one two!"


@both_fields
def test_an_escape_can_be_undone_but_not_a_value_from_the_program(user, kind):
    field = focused(user, kind("old"))
    user.type("er")
    user.press_key("escape")
    field.focus()
    user.press_key("undo")
    assert field.value == "older"
    field.value = "new"
    user.press_key("undo")
    assert field.value == "new"


def test_undo_passes_over_what_the_program_refused(user):
    field = focused(user, ui.TextInput(keyboard="number"))
    field.on_change = lambda text: setattr(field, "value", "".join(filter(str.isdigit, text)))
    user.type("12")
    user.press_key("left")
    user.type("x")
    user.click("↺")
    assert field.value == ""


@both_fields
@pytest.mark.parametrize("direction", [None, "rtl"])
def test_any_keys_in_any_script_can_be_undone_and_never_part_a_letter(user, kind, direction):
    rng, start = random.Random(0), "שלום abc"
    field = focused(user, kind(start, keyboard=None, direction=direction), width=220)
    keys = [key for key in KEYS if key not in ("tab", "escape", "enter")]
    pieces = ["a", " ", "אב", "لا", "12", "e\u0301", "\xad", "-", "\ud800", "\t", "\r\n", "\u2028", "世界 "]
    for _ in range(200):
        if rng.random() < 0.3:
            user.app.world.resource(Keyboard).clipboard = "".join(rng.choices(pieces, k=4))
            user.press_key("paste")
        else:
            user.press_key(rng.choice(keys), shift=rng.random() < 0.3, control=rng.random() < 0.2)
        assert {*field.selection} <= {*field.lay_out_text(field.value).caret_indices()}
        field.panel.entity[PanelState].paint()
    for _ in range(120):
        user.press_key("undo")
    assert field.value == start


def test_arrows_move_as_they_point_in_hebrew_and_backspace_takes_the_last_letter(user):
    field = focused(user, ui.TextInput("אבג דה", direction="rtl"))
    user.press_key("right")
    assert field.selection == (5, 5)
    user.press_key("right", control=True)
    user.press_key("right", control=True)
    user.press_key("left")
    user.press_key("backspace")
    assert field.value == "בג דה"
    user.wait(0.6)
    press(user, point_in(field, field.rect.width - 19))
    assert field.selection == (0, 0)


def test_a_recording_replays_an_undo(tmp_path):
    def build(**options):
        app, field = rg.App(**options), ui.TextInput(name="field")
        app.spawn(ui.Panel(field), rg.Transform(PLACE))
        return app, field

    app, field = build()
    with Driver(app) as user, app.record(tmp_path / "keys.mcap"):
        user.click("field")
        user.type("one two")
        user.press_key("undo")
    app, again = build(mode="headless")
    app.run(replay=tmp_path / "keys.mcap")
    assert again.value == field.value == "one "


ALPHABETS = {
    "de-AT": "äöüß",
    "es": "ñáéíóúü",
    "fr": "éèàçùâêô",
    "ru": map(chr, [*range(0x430, 0x450), 0x451]),
    "uk": "ґєїі",
    "he": map(chr, range(0x5D0, 0x5EB)),
    "ar": map(chr, [*range(0x627, 0x63B), *range(0x641, 0x64B)]),
}


@pytest.mark.parametrize("lang", ALPHABETS)
def test_a_fields_language_gives_its_alphabet(user, lang):
    field, letters = focused(user, ui.TextInput(), lang=lang), list(ALPHABETS[lang])
    assert set(letters) <= set(user.texts())
    user.click(letters[0])
    user.click("⇧")
    assert field.value == letters[0]
    user.click("#+=")
    assert {"@", "?", *BUILT_IN[lang[:2]].symbols.split()} <= set(user.texts())


def test_a_key_for_a_mark_types_the_mark_alone(user):
    field = focused(user, ui.TextInput(), lang="ar")
    user.click("⇧")
    user.click(next(text for text in user.texts() if text.endswith("\u064e")))
    assert field.value == "\u064e"


def test_the_user_switches_between_layouts_that_were_made_ahead_and_the_choice_is_kept():
    app, first, second = rg.App(), ui.TextInput(), ui.TextArea()
    app.spawn(ui.Panel(first, second, lang="ru"), rg.Transform(PLACE))
    app.world.insert_resource(ui.Keyboards("de", "ru"))
    with Driver(app, drawing="lists") as user:
        user.step()
        entities = set(app.world.entities)
        for target in (first, "я", "RU", "ü", "Enter", second, "ö", "DE", "ж"):
            user.click(target)
        assert (first.value, second.value, set(app.world.entities)) == ("яü", "öж", entities)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ui.Keyboards("dee"), "Keyboards.*'de'"),
        (lambda: ui.KeyboardLayout("sv", "q w e"), "four strings"),
        (lambda: ui.KeyboardLayout("sv", ["qwerty"] * 4), "spaces between"),
        (lambda: ui.KeyboardLayout("sv", ["a b"] * 4, shifted=["A B C"] * 4), r"Give them \[2, 2, 2, 2\]"),
        (lambda: ui.KeyboardLayout("Swedish", ["a b"] * 4), "language tag"),
        (lambda: ui.TextArea(rows=0), "TextArea's rows"),
        (lambda: ui.TextArea(keyboard="text"), "multiline"),
    ],
)
def test_mistakes_are_explained(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
