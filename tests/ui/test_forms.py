"""Forms, and the widgets that studies and settings need."""

import enum
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import DriverError
from raygrip.ui.widgets.number_input import read_number

from .conftest import show


class Mode(enum.Enum):
    SLOW, FAST = 1, 2


@dataclass
class Limits:
    speed: "float" = field(default=0.5, metadata={"min": 0, "max": 2, "label": "Top speed"})


@dataclass
class Settings:
    title: str = "Run"
    trial_count: int = 3
    mirrored: bool = False
    mode: Mode = Mode.SLOW
    rate: Literal[30, 60] = 30
    tint: rg.Color = field(default_factory=lambda: rg.Color.of("red"))
    limits: Limits = field(default_factory=Limits)
    notes: list = field(default_factory=list, metadata={"hidden": True})
    _secret: object = None


@dataclass
class Participant:
    code: str
    age: int
    hand: Literal["left", "right"]
    comment: str | None = None


def test_a_form_has_a_named_control_for_each_field_and_goes_both_ways(user):
    settings = Settings()
    show(user, ui.Form(settings), width=700)
    assert {"Title", "Trial count", "Top speed", "SLOW", "30"} < set(user.texts())
    user.click("title"), user.press_key("end"), user.type(" 2\n")
    user.click("trial_count"), user.type("12\n")
    for target in ("mirrored", "mode", "FAST", "rate", "60"):
        user.click(target)
    user.drag("speed", 2)
    assert settings == Settings("Run 2", 12, True, Mode.FAST, 60, limits=Limits(2))
    assert type(settings.trial_count) is int
    settings.mode, settings.title = Mode.SLOW, "Other"
    user.step()
    assert {"SLOW", "Other"} < set(user.texts())


@pytest.mark.parametrize("answer", ["Begin", "Cancel"])
def test_in_a_dialog_it_is_awaited_needs_its_required_fields_and_is_put_back_by_a_cancel(user, answer):
    form, answers = ui.Form(Participant), []

    async def ask():
        answers.append(await ui.Dialog("Who?", form, buttons=["Cancel", "Begin"]))

    user.app.start(ask()), user.step(2)
    assert form.missing == ["code", "age", "hand"]
    user.click("code"), user.type("P07\n"), user.click("left")
    with pytest.raises(DriverError, match="disabled"):
        user.click("Begin")
    user.click("age"), user.type("0\n"), user.click(answer), user.step()
    assert answers == [answer]
    assert form.data == (Participant("P07", 0, "left") if answer == "Begin" else Participant("", None, None))


def test_a_form_names_what_it_cannot_do():
    @dataclass
    class Odd:
        weights: list[float]

    for kind, message, make in (
        (TypeError, "needs a dataclass", lambda: ui.Form({"a": 1})),
        (TypeError, "no control for the field 'weights'", lambda: ui.Form(Odd([1]))),
        (TypeError, "frozen", lambda: ui.Form(ui.Theme())),
        (ValueError, "Did you mean 'title'", lambda: ui.Form(Settings(), required=["titel"])),
    ):
        with pytest.raises(kind, match=message):
            make()


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *{" 1.5 ": 1.5, "0,125": 0.125, "\u22122e3": -2000, "1 000": 1000, "\u0662\u0665\u0660": 250}.items(),
        *dict.fromkeys(["", "1,000", "1,000.5", "nan", "inf", "1_0", "two"]).items(),
    ],
)
def test_numbers_are_read_as_people_type_them_unless_that_is_ambiguous(text, number):
    assert read_number(text) == number


def test_a_number_input_counts_what_is_typed_at_enter_within_its_limits_and_steps_exactly(user):
    commits = []
    number = ui.NumberInput(0.2, min=0, max=1, on_commit=lambda old, new: commits.append(new))
    show(user, number)
    for typed in ("0,7\n", "junk\n", "5\n"):
        user.click(number), user.type(typed)
    less, _, more = number.children[0].children
    user.step()
    assert (commits, user.texts(), more.disabled) == ([0.7, 1], ["1"], True)
    user.click(less), number.focus(), user.press_key("down"), user.type("3"), user.press_key("escape")
    assert commits[2:] == [0.9, 0.8]
    assert user.texts() == ["0.8"]


def test_a_colour_picker_is_dragged_keeps_its_hue_through_grey_and_cancels(user):
    picker = ui.ColorPicker((0, 1, 0, 0.5), width=280)
    show(user, picker)
    at = picker.entity[rg.GlobalTransform].to_world
    user.drag(picker, at((-0.3, 0.3, 0)))
    assert picker.value == pytest.approx((1, 1, 1, 0.5))
    user.drag(picker, at((0.3, 0.3, 0)))
    assert (picker.value, user.texts()) == (pytest.approx((0, 1, 0, 0.5)), ["#00ff00"])
    user.right.point_at(at((-0.139, -0.085, 0))), user.step(40)
    user.right.trigger = 1
    user.step(2)
    assert picker.value[:3] == pytest.approx((1, 0, 0), abs=0.05)
    user.focused = False
    user.step()
    assert picker.value == pytest.approx((0, 1, 0, 0.5))


@pytest.mark.parametrize(
    "make",
    [
        lambda options: ui.Likert("It was easy", options),
        lambda options: ui.RadioGroup(options, optional=True),
        lambda options: ui.Dropdown(options, optional=True),
    ],
    ids=["Likert", "RadioGroup", "Dropdown"],
)
def test_a_question_has_no_answer_until_it_is_given_one(user, make):
    show(user, question := make(["No", "Partly", "Yes"]))
    assert question.value is None
    question.focus(), user.press_key("left")
    assert question.value == "Yes"
    question.options = ["A", "B"]
    assert question.value is None
    if isinstance(question, ui.Dropdown):
        user.click(question)
    user.click("A")
    assert (question.value, getattr(question, "score", 1)) == ("A", 1)


def test_the_answers_of_a_scale_are_equally_wide_and_a_radios_text_is_nearest_its_own_mark(user):
    scale = ui.Likert("Frage", ["Nein", "Stimme überhaupt nicht zu", "Unentschieden", "Ja"])
    show(user, scale, row := ui.RadioGroup(list("123"), flex_direction="row"))
    user.step()
    assert np.ptp([user.find(text)[rg.GlobalTransform].position.y for text in scale.options]) < 1e-9
    assert np.ptp([answer.rect.width for answer in scale.children[1].children]) < 0.01
    first, second = (option.rect for option in row.children[:2])
    assert second.x - first.x - first.width >= 24


@pytest.mark.parametrize(
    "answers", [list("12345"), [str(n) for n in range(11)], ["Stimme überhaupt nicht zu", "Weder noch", "Ja"]]
)
def test_the_buttons_of_a_rating_dialog_are_alike(user, answers):
    user.app.spawn(ui.Dialog("Frage", buttons=answers, primary=False)), user.step()
    assert np.ptp([user.find(text)[ui.Button].rect[2:] for text in answers], axis=0).max() < 0.01


@pytest.mark.parametrize("style", [{}, {"max_height": 500}])
def test_a_long_dialog_scrolls_between_its_title_and_its_buttons(user, style):
    box = ui.Checkbox("I have read it")
    dialog = ui.Dialog("Consent", "You may stop at any time. " * 150, box, buttons=["Agree"], **style)
    user.app.spawn(dialog), user.step(3)
    assert dialog.rect.height == style.get("max_height", 860)
    assert {"Consent", "Agree"} < set(user.texts()) and "I have read it" not in user.texts()
    user.scroll(dialog, 60), user.click(box), user.click("Agree")
    assert (box.value, dialog.answer) == (True, "Agree")


def test_a_slider_shows_its_value_beside_a_track_that_stays(user):
    plain, unit = (
        ui.Slider(0.5, show_value=True),
        ui.Slider(-3, min=-10, max=10, step=0.5, show_value="{:g} N"),
    )
    show(user, plain, unit, width=400)
    assert user.texts() == ["0.50", "-3 N"]
    user.drag(unit, 7.5)
    user.right.point_at(unit.entity[rg.GlobalTransform].to_world((0.16, 0, 0))), user.step(40)
    for user.right.trigger in (1, 0):
        user.step()
    assert user.texts() == ["0.50", "7.5 N"]
    with pytest.raises(ValueError, match="show_value is True, or a format"):
        ui.Slider(show_value="N")


@pytest.mark.gl
def test_an_icon_has_the_shape_of_its_svg_and_the_colour_of_text(user, tmp_path):
    wedge = '<svg xmlns="http://www.w3.org/2000/svg" width="20mm" height="10mm" viewBox="0 0 2 1">'
    wedge += '<path d="M0 0H2L0 1z"/></svg>'
    (tmp_path / "Wedge.SVG").write_text(wedge, "utf-8-sig")
    show(user, ui.Icon(tmp_path / "Wedge.SVG", 600, color="#ff0000"))
    rows, columns = (user.screenshot(size=(400, 300))[..., :3] == (255, 0, 0)).all(axis=2).nonzero()
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(2, abs=0.15)
    assert rows.mean() < rows.min() + 0.4 * np.ptp(rows) and columns.mean() < columns.min() + 0.4 * np.ptp(
        columns
    )


def test_a_button_with_an_icon_is_found_by_its_text_and_bad_icons_are_named(user, tmp_path):
    clicks = []
    show(user, ui.Button("Save", lambda: clicks.append(1), icon="Arrow_Left"))
    user.click("Save")
    assert clicks == [1]
    (tmp_path / "bad.svg").write_text("<svg")
    for kind, message, icon in (
        (ValueError, "Button 'Go' has the icon 'svae'.*Did you mean 'save'", "svae"),
        (FileNotFoundError, "does not exist", "nowhere.svg"),
        (ValueError, "cannot be drawn", tmp_path / "bad.svg"),
        (TypeError, "a name such as", 3),
    ):
        with pytest.raises(kind, match=message):
            ui.Button("Go", icon=icon)


@pytest.mark.parametrize(("count", "direction"), [(1, "ltr"), (1, "rtl"), (8, "ltr")])
def test_a_dialog_widens_for_its_scales_unless_it_has_a_width(user, count, direction):
    options = ["überhaupt nicht", "kaum", "teilweise", "überwiegend", "vollkommen"]
    scales = [ui.Likert(f"Frage {number}", options) for number in range(count)]
    wide = ui.Dialog("Fragen", *scales, direction=direction)
    fixed, short = (
        ui.Dialog("", ui.Likert("?", options), width=500),
        ui.Dialog("", ui.Likert("?", ["1", "2"])),
    )
    for dialog in (wide, fixed, short):
        user.app.spawn(dialog)
    user.step(6)
    row = scales[0].children[1]
    assert sum(answer.rect.width + 4 for answer in row.children) - 4 <= row.rect.width + 0.5
    assert 560 < row.rect.width < wide.rect.width
    assert (fixed.rect.width, short.rect.width) == (500, 560)


def test_an_empty_title_takes_no_room(user):
    user.app.spawn(dialog := ui.Dialog("", text := ui.Label("Ready?")))
    user.step()
    top = text.rect.y
    dialog.title = "Start"
    user.step()
    assert top < 40 < text.rect.y and "Start" in user.texts()
