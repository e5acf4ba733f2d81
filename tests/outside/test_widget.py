"""A widget with wrapped, editable text, written as a stranger would: on public names alone."""

from typing import ClassVar

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import Press
from raygrip.testing import Driver

TEXT = "The gripper slipped on the second try, and the part fell"
INK = "#ff00ff"


class Notes(ui.ValueControl[str]):
    """It grows with its text. Enter begins a new line, so only the loss of the focus commits."""

    takes_text = True
    defaults: ClassVar[ui.StyleOptions] = {"padding": 12, "border_width": 2, "border_radius": 12}

    def __init__(self, value="", **options):
        self._caret, self._before = len(value), value
        super().__init__(value=value, **options)

    def _layout(self):
        return self.lay_out_text(self.value, self.content_box().width)

    def caret_rect(self):
        box = self.content_box()
        return self._layout().caret_rect(self._caret).moved(box.x, box.y)

    def min_content_width(self):
        return self.lay_out_text(self.value).min_width

    def max_content_width(self):
        return self.lay_out_text(self.value).width

    def content_height_for(self, width):
        return self.lay_out_text(self.value, width).height

    def accessible_text(self):
        return self.value

    def adapt_to_value(self):
        self._caret = min(self._caret, len(self.value))
        self.relayout()

    def box_colors_for(self, theme):
        return self.fade_if_disabled(theme.field), self.tint(theme.accent if self.focused else theme.outline)

    def paint(self, painter):
        painter.text_layout(self._layout(), painter.content.x, painter.content.y)
        if self.focused:
            painter.box(self.caret_rect().inset(0, -2, 0, -2), INK)

    def handle_focus_change(self, focused):
        if focused:
            self._before = self.value
            self.open_world_keyboard()
        else:
            self.commit_value(self._before)

    def handle(self, event):
        if isinstance(event, Press):
            (x, y), box = self.point_of(event), self.content_box()
            self._caret = self._layout().index_at(x - box.x, y - box.y)
            self.repaint()

    def handle_key(self, stroke):
        layout, caret = self._layout(), self._caret
        previous = max((index for index in layout.caret_indices() if index < caret), default=0)
        if stroke.text or stroke.key == "enter":
            self._replace(caret, stroke.text or "\n")
        elif stroke.key == "backspace":
            self._replace(previous, "")
        elif stroke.key == "left":
            self._caret = previous
        elif stroke.key in ("up", "down"):
            rect = layout.caret_rect(caret)
            self._caret = layout.index_at(
                rect.x, rect.y + rect.height * (1.5 if stroke.key == "down" else -0.5)
            )
        self.repaint()

    def _replace(self, start, text):
        value = self.value[:start] + text + self.value[self._caret :]
        self._caret = start + len(text)
        self.change_value(value)


@pytest.fixture
def commits():
    return []


@pytest.fixture
def notes(commits):
    return Notes(TEXT, on_commit=lambda old, new: commits.append((old, new)))


@pytest.fixture
def user(notes):
    app = rg.App()
    app.spawn(ui.Panel(notes, ui.Button("Save"), width=340), rg.Transform((0, 1.6, -1)))
    with Driver(app) as user:
        yield user


def test_it_is_as_high_as_a_label_with_its_text_and_grows_with_that(user, notes):
    label = ui.Label(TEXT, padding=14)
    notes.panel.add(label)
    before = notes.rect.height
    assert before == label.rect.height > 3 * notes.caret_rect().height
    notes.focus()
    user.type("\nTwice.")
    assert notes.rect.height == pytest.approx(before + notes.caret_rect().height)


def test_the_driver_sees_it_audits_it_and_types_into_it(user, notes, commits):
    assert user.texts() == [TEXT, "Save"]
    assert user.audit() == []
    notes.restyle(font_size=8)
    assert [(finding.entity, finding.kind) for finding in user.audit()] == [(notes.entity, "text")]
    user.click(TEXT)
    user.type("§")
    assert notes.value.replace("§", "") == TEXT != notes.value
    assert commits == []
    user.click("Save")
    assert commits == [(TEXT, notes.value)]


def test_the_keyboard_in_the_world_comes_and_goes_with_the_focus(user, notes):
    notes.focus()
    for key in ("⌫", "←", "a"):
        user.click(key)
    assert notes.value.endswith("part feal")
    notes.release_focus()
    assert user.texts() == [notes.value, "Save"]


def test_the_caret_goes_where_it_is_pointed_and_from_line_to_line(user, notes):
    user.click(notes)
    middle = notes.caret_rect()
    assert middle.center == pytest.approx((notes.rect.width / 2, notes.rect.height / 2), abs=20)
    user.press_key("up")
    assert notes.caret_rect().center == pytest.approx((middle.x, middle.center[1] - middle.height), abs=10)


@pytest.mark.gl
def test_the_caret_is_drawn_while_it_has_the_focus(user, notes):
    def shows_caret():
        red, green, blue = user.screenshot()[..., :3].transpose(2, 0, 1)
        return ((red > 200) & (green < 100) & (blue > 200)).any()

    assert not shows_caret()
    notes.focus()
    assert shows_caret()


def test_a_control_may_hold_an_array_and_be_given_its_callback_later(drive):
    class Nudge(ui.ValueControl):
        def content_size(self):
            return 100, 50

        def handle(self, event):
            if isinstance(event, rg.Click):
                self.change_value(self.value + 1, commit=True)

    app, nudge, heard = rg.App(), Nudge(value=np.zeros(2)), []
    nudge.on_change = lambda value: heard.append(value.tolist())
    app.spawn(ui.Panel(nudge), rg.Transform((0, 1.5, -1)))
    drive(app).click(nudge)
    assert heard == [[1, 1]]
