"""What is made or prepared ahead, so that the frame in which something opens has little to do."""

import random

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver, DriverError
from raygrip.ui.engine.node import node_of
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.preparations import BUDGET
from raygrip.ui.layout import LayoutTree
from raygrip.ui.painter import Painter

from .conftest import PLACE, Calls, show


@pytest.fixture
def paints(monkeypatch):
    """It gets an item for each painting of a widget."""
    calls, finish = [], Painter._finish
    monkeypatch.setattr(Painter, "_finish", lambda painter: calls.append(painter.rect) or finish(painter))
    return calls


def rows(count):
    return [ui.Row(ui.Label(f"Joint {number}"), ui.Slider(flex_grow=1)) for number in range(count)]


def pages():
    return ui.Tabs(*(ui.Tab(title, ui.ScrollView(*rows(12), height=400)) for title in "AB"))


def quads_of(panel):
    return panel.entity[PanelState].paint().quads.tolist()


def test_widgets_with_the_same_keywords_share_a_style():
    assert ui.Label("a", width=140).style is ui.Label("b", width=140).style
    assert ui.Box(padding=[1, 2]).style == ui.Box(padding=(1, 2)).style
    ui.Box(z_index=1)
    with pytest.raises(TypeError, match="whole number"):
        ui.Box(z_index=1.0)


def test_a_long_scroll_view_is_laid_out_once_as_it_opens(user, monkeypatch):
    layouts, lay_out = [], LayoutTree.lay_out
    monkeypatch.setattr(LayoutTree, "lay_out", lambda tree: layouts.append(tree) or lay_out(tree))
    show(user, ui.ScrollView(*rows(40), height=300))
    user.step(2)
    assert len(layouts) == 1


def test_a_hidden_panel_is_painted_before_the_first_frame(paints):
    app, panel = rg.App(), ui.Panel(ui.ScrollView(*rows(12), height=400), width=500)
    app.spawn(panel, rg.Transform(PLACE)).visible = False
    with Driver(app, drawing="lists") as user:
        user.step()
        paints.clear()
        panel.entity.visible = True
        user.step()
        assert "Joint 0" in user.texts() and paints == []


@pytest.mark.parametrize("running", [False, True])
def test_a_page_is_painted_ahead_and_looks_as_it_would_have(running, paints, user):
    app, tabs = rg.App(), pages()
    panel, page = ui.Panel(tabs, width=500), tabs.children[2]
    if not running:
        app.spawn(panel, rg.Transform(PLACE))
    with Driver(app, drawing="lists") as drawn:
        if running:
            app.spawn(panel, rg.Transform(PLACE))
        drawn.step()
        before = panel.rect, quads_of(panel)
        for _ in range(12):
            paints.clear()
            drawn.step()
            assert len(paints) <= 2 * BUDGET
            assert (panel.rect, quads_of(panel), page.rect) == (*before, ui.Rect())
        paints.clear()
        tabs.value = "B"
        drawn.step()
        assert len(paints) <= 6, "the two buttons with their labels, the page, and its view's bar"
        plain = show(user, other := pages(), width=500)
        other.value = "B"
        user.step()
        assert quads_of(panel) == quads_of(plain)


def test_a_widget_of_the_programs_own_needs_its_data_only_once_it_is_shown():
    class Result(ui.Widget):
        size = None

        def content_size(self):
            return self.size[0], self.size[1]

        def paint(self, painter):
            painted(self.size)

    app, painted, unready, early = rg.App(), Calls(), Result(), Result()
    early.size = 10, 10
    tabs = ui.Tabs(ui.Tab("A"), ui.Tab("B", unready), ui.Tab("C", early))
    app.spawn(ui.Panel(tabs), rg.Transform(PLACE))
    with Driver(app, drawing="lists") as user:
        user.step(3)
        unready.size = early.size = 50, 70
        for tabs.value, widget in (("B", unready), ("C", early)):
            user.step()
            assert widget.rect.height == 70
        assert painted == [(50, 70)] * 2


@pytest.mark.parametrize("running", [False, True])
def test_the_keyboard_opens_without_spawning_or_painting_its_keys(running, paints):
    app, field = rg.App(), ui.TextInput()
    if not running:
        app.spawn(ui.Panel(field), rg.Transform(PLACE))
    with Driver(app, drawing="lists") as user:
        if running:
            app.spawn(ui.Panel(field), rg.Transform(PLACE))
        user.step(15)
        entities = set(app.world.entities)
        for _ in range(2):
            assert user.texts() == []
            with pytest.raises(DriverError, match="Nothing is named"):
                user.find("keyboard")
            paints.clear()
            field.focus()
            user.step()
            assert "Enter" in user.texts() and len(paints) == 1 and set(app.world.entities) == entities
            place = user.find("keyboard")[rg.Transform].position
            assert list(app.raycast(user.head.position, place - user.head.position))
            field.release_focus()
            assert not list(app.raycast(user.head.position, place - user.head.position))


def test_the_keyboard_opens_with_small_letters_again(user):
    show(user, field := ui.TextInput())
    user.click(field)
    user.click("⇧")
    user.press_key("escape")
    user.click(field)
    user.click("q")
    assert field.value == "q"


@pytest.mark.parametrize("seed", range(4))
def test_a_long_menu_has_only_the_options_in_view_and_looks_like_a_whole_one(user, seed):
    rng, options = random.Random(seed), [f"Item {number}" for number in range(60)]
    value, sights = rng.choice(options), []
    offsets = [rng.uniform(0, 3200) for _ in range(3)] + [0, 30, 1e6]
    for overflow in ("ellipsis", "wrap"):  # options that may wrap must all be measured
        panel = show(user, dropdown := ui.Dropdown(options, value, text_overflow=overflow), width=400)
        user.click(dropdown)
        menu, seen = dropdown.children[1], []
        for offset in [menu.offset, *offsets]:
            menu.offset = offset
            user.step()
            texts = [node for node in node_of(panel).panel.shown if node.text()]
            seen.append([(node.text(), *(round(each, 6) for each in node.widget.rect)) for node in texts])
            assert len(menu.children) <= 10 or overflow == "wrap"
        sights.append(seen)
        panel.entity.despawn()
    assert sights[0] == sights[1]
