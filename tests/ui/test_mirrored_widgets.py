import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.drawing import lettering_of
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.painter import BOX, LINE
from tests.ui.conftest import move, point_in, press, release, show

WIDTH = 520
MAKERS = {
    "toggle": lambda: ui.Toggle("a", True),
    "checkbox": lambda: ui.Checkbox("a"),
    "radios": lambda: ui.RadioGroup(["a", "b"]),
    "slider": lambda: ui.Slider(0.25, show_value=True, padding=(0, 30, 0, 0)),
    "progress": lambda: ui.ProgressBar(0.25),
    "dropdown": lambda: ui.Dropdown(["a", "b"]),
    "menu": lambda: ui.Menu("a", {"b": print}),
    "title": lambda: ui.TitleBar("a"),
    "tree": lambda: ui.Tree({"a": ["b"]}, height=200),
    "list": lambda: ui.ListView(50, lambda index: ui.Toggle("a"), height=200),
    "wide view": lambda: ui.ScrollView(ui.Box(width=900, height=900), axis="both", height=200),
}


def shown(drive, widget, direction="rtl"):
    user = drive(rg.App())
    user.app.feel.aim_help = False
    user.app.spawn(ui.Panel(widget, width=WIDTH, direction=direction), rg.Transform((0, 1.5, -1)))
    user.step(3)
    return user


@pytest.mark.parametrize("name", MAKERS)
def test_its_shapes_are_the_mirror_image(drive, name):
    middles = {}
    for direction in ("ltr", "rtl"):
        shown(drive, widget := MAKERS[name](), direction)
        quads = widget.panel.entity[PanelState].paint().quads
        shapes = quads[np.isin(quads[:, 15], (BOX, LINE))]
        middles[direction] = shapes[:, 0] + shapes[:, 2] / 2
    assert np.abs(middles["ltr"] - WIDTH / 2).max() > 20
    assert middles["rtl"] == pytest.approx(WIDTH - middles["ltr"], abs=1)


def test_a_slider_rises_to_the_left(drive):
    user = shown(drive, slider := ui.Slider(0.5, step=0.25, show_value=True))
    press(user, point_in(slider, slider.rect.width - 3))
    release(user)
    assert slider.value == 0
    user.drag(slider, 0.75)
    slider.focus()
    user.press_key("left")
    assert slider.value == 1


def test_a_view_scrolls_from_the_right(drive):
    buttons = [ui.Button(f"Item {index}", width=200, flex_shrink=0) for index in range(9)]
    user = shown(drive, view := ui.ScrollView(*buttons, axis="x"))
    start = buttons[0].rect.x
    press(user, point_in(view, 100, 20))
    move(user, point_in(view, 300, 20))
    user.wait(0.3)
    release(user)
    assert view.offset_x == pytest.approx(200, abs=5)
    assert buttons[0].rect.x == pytest.approx(start + view.offset_x)
    view.scroll_to(buttons[7])
    assert buttons[7].rect.x == pytest.approx(view.rect.x, abs=1)


def test_the_bar_is_taken_on_the_left(drive):
    user = shown(drive, view := ui.ScrollView(ui.Box(height=2000), height=300))
    press(user, point_in(view, 9, 290))
    assert view.offset == view.max_offset


def test_a_trees_arrow_is_on_the_right(drive):
    user = shown(drive, tree := ui.Tree({"pump": ["bolt"]}, height=200))
    press(user, point_in(tree, tree.rect.width - 25, 28))
    release(user)
    assert "bolt" in user.texts()
    assert tree.selected is None


@pytest.mark.parametrize("curve_radius", [None, 1.2])
def test_grips_keep_their_sides(user, curve_radius):
    panel = show(user, width=500, height=300, resizable=True, curve_radius=curve_radius)
    for direction, width in (("rtl", 600), ("ltr", 700)):
        panel.restyle(direction=direction)
        user.step()
        assert user.find("top right grip")[rg.GlobalTransform].position.x > 0.2
        user.resize(panel, width=width)
        assert panel.rect.width == pytest.approx(width, abs=5)


def test_a_minus_sign_stays_before_its_number(drive):
    user = shown(drive, ui.NumberInput(-12.5))
    assert user.find("-12.5")[WidgetNode].direction() == "ltr"


def test_arrow_keys_go_as_they_point(drive):
    user = shown(drive, tree := ui.Tree({"pump": ["bolt"]}, height=200))
    tree.selected = ("pump",)
    tree.focus()
    user.press_key("left")
    assert "bolt" in user.texts()

    user = shown(drive, table := ui.Table({"a": [1]}, widths={"a": 2000}, height=200))
    before = user.find("a")[rg.GlobalTransform].position.x
    table.focus()
    user.press_key("left")
    user.step()
    assert user.find("a")[rg.GlobalTransform].position.x > before + 0.1

    user = shown(drive, menu := ui.Menu("File", {"Export": {"STL": print}}))
    menu.focus()
    user.press_key("down")
    user.press_key("left")
    assert "STL" in user.texts()

    user = shown(drive, scale := ui.Likert("How?", ["bad", "fair", "good"], "fair"))
    scale.focus()
    user.press_key("left")
    assert scale.value == "good"


def test_a_tables_texts_follow_a_new_direction(drive):
    user = shown(drive, table := ui.Table({"Part": ["bolt"]}, height=200), "ltr")
    table.panel.restyle(direction="rtl")
    user.step(2)
    assert lettering_of(user.find("bolt")[WidgetNode]).align == "right"


@pytest.mark.parametrize("context", [False, True])
def test_a_menus_items_start_at_the_right(drive, context):
    items = {"Hide": print}
    user = shown(drive, ui.Button("a").attach(ui.ContextMenu(items)) if context else ui.Menu("a", items))
    (user.open_menu if context else user.click)("a")
    item = user.find("Hide")[WidgetNode]
    assert item.direction() == "rtl"
    assert lettering_of(item).align == "right"


def test_a_tooltip_has_its_widgets_direction(drive):
    user = shown(drive, ui.Button("a").attach(ui.Tooltip("hint")))
    user.hover("a")
    user.wait_until("hint")
    assert user.find("hint")[ui.Label].direction == "rtl"
