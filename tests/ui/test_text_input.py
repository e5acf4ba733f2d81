import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.drawing import drawing_of
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.engine.panel_state import PanelState
from raygrip.xr import Keyboard

from .conftest import Calls, move, point_in, press, release, show


@pytest.fixture
def commits():
    return Calls()


@pytest.fixture
def field(user, commits):
    field = ui.TextInput("hello world", on_commit=commits, name="field")
    show(user, ui.Button("Other"), field, width=400)
    user.click("field")
    return field


def test_typing_edits_at_the_caret_and_enter_commits_once(user, field, commits):
    user.type("!")
    user.press_key("home")
    user.press_key("delete")
    user.type("É")
    user.press_key("end")
    user.press_key("backspace", control=True)
    user.press_key("backspace", control=True)
    assert (field.value, commits) == ("Éello ", [])
    user.type("\n")
    assert (commits, field.focused) == ([("hello world", "Éello ")], False)
    assert "Enter" not in user.texts()


def test_escape_restores_and_a_press_elsewhere_commits(user, field, commits):
    user.type("x")
    user.press_key("escape")
    assert (field.value, field.focused, commits) == ("hello world", False, [])
    user.wait(1)
    user.click("field")
    user.type("y")
    user.click("Other")
    assert commits == [("hello world", "hello worldy")]


def test_the_clipboard_takes_a_selection_and_line_breaks_become_spaces(user, field):
    keyboard = user.app.world.resource(Keyboard)
    user.press_key("left", shift=True, control=True)
    user.press_key("cut")
    assert (field.value, keyboard.clipboard) == ("hello ", "world")
    keyboard.clipboard = "=a\r\nb\t<c>"
    user.press_key("select_all")
    user.press_key("paste")
    assert field.value == "=a b <c>"


def test_a_pointer_places_the_caret_selects_by_dragging_and_takes_a_word_by_double_click(user, field):
    def at(place):
        return point_in(field, 18 + field.lay_out_text(field.value).caret_rect(place).x + 1)

    user.wait(1)
    press(user, at(2))
    assert field.selection == (2, 2)
    move(user, at(9))
    release(user)
    assert field.selection == (2, 9)
    user.wait(1)
    for _ in range(2):
        press(user, at(8))
        release(user)
    assert field.selection == (6, 11)


def test_two_hands_type_on_the_keyboard_in_the_world(user, field, commits):
    for number, key in enumerate(["All", "⇧", "H", "i", "Space", "#+=", "@", "#+=", "2", "x", "⌫", "←", "q"]):
        user.click(key, ("left", "right")[number % 2])
    user.click("All")
    user.click("Copy")
    user.click("→")
    user.click("Paste")
    user.click("Enter")
    assert commits == [("hello world", "Hi @q2Hi @q2")]


def test_the_command_keys_show_an_icon_instead_of_an_english_word(user, field):
    user.step(10)
    for name in ("Space", "Enter", "Copy", "Paste", "All"):
        caption = user.find(name)[WidgetNode].caption
        drawing = drawing_of(caption, caption.panel.theme)
        assert (len(drawing.quads), drawing.texts) == (1, ())


def test_a_number_pad_has_what_a_number_needs(user):
    field = ui.TextInput(keyboard="number", placeholder="Load")
    show(user, field)
    for key in ("Load", "-", "4", ".", "2"):
        user.click(key)
    assert float(field.value) == -4.2
    assert "q" not in user.texts()


def test_the_caret_of_a_long_text_stays_in_view(user, field):
    user.type(" and more" * 20)
    caret = field.entity.parent[PanelState].paint().quads[-1]
    assert field.rect.x + field.rect.width - 25 < caret[0] < field.rect.x + field.rect.width


@pytest.mark.parametrize(
    "end",
    [
        lambda field: field.entity.despawn(),
        lambda field: setattr(field.entity.parent, "visible", False),
        lambda field: setattr(field, "disabled", True),
        lambda field: field.restyle(display="none"),
        lambda field: field.entity.world.spawn(ui.Dialog("Wait")),
    ],
    ids=["despawned", "hidden", "disabled", "not displayed", "dialog"],
)
def test_a_field_that_cannot_be_used_gives_up_the_keys_and_keeps_what_was_typed(user, field, commits, end):
    user.type("!")
    end(field)
    user.step()
    assert "Enter" not in user.texts()
    assert not user.app.world.resource(Keyboard).wants_text
    assert commits == [("hello world", "hello world!")]


def test_a_field_that_one_hand_removes_gets_no_key_from_the_other_in_that_frame(user, field):
    for side, key in (("left", "→"), ("right", "←")):
        user.find(key).observe(lambda on: field.entity.despawn(), rg.Release)
        user.hover(key, side)
    for user.left.trigger in (1, 0):
        user.right.trigger = user.left.trigger
        user.step()
    assert field.selection == (11, 11)


def test_setting_the_value_calls_nothing(user, field, commits):
    field.value = "from code"
    user.type("\n")
    assert (field.value, commits) == ("from code", [])


@pytest.mark.parametrize("height", [1.5, 1.2, 1.05])
def test_the_keyboard_leaves_its_field_in_sight_however_low_that_is(user, height):
    field = ui.TextInput(width=300)
    user.app.spawn(
        ui.Panel(field, ui.Button("Save"), pixel_size=0.0005),
        rg.Transform((0, height, -0.5)),
        ui.FaceUser(False),
    )
    user.click(field)
    assert "Space" in user.texts()
    eye = user.head.position
    for part in (field.entity, user.find("Save")):
        hit = next(user.app.raycast(eye, part[rg.GlobalTransform].position - eye))
        assert field.entity.parent in hit.entity.lineage()
