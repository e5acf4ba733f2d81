"""How views share presses and drags with their content, with popups and with each other."""

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import Draggable

from .conftest import Calls, move, point_in, press, release, show

approx = pytest.approx


def tall(height=1500, **style):
    return ui.Box(height=height, flex_shrink=0, **style)


def sweep(user, widget, start, end, frames=12):
    """Between pixels of the widget where it is now, and to a stop."""
    start, end = point_in(widget, *start), point_in(widget, *end)
    press(user, start)
    for share in np.linspace(0, 1, frames):
        move(user, start.lerp(end, share))
    user.wait(0.15)
    release(user)


@pytest.fixture
def listed(user):
    slider = ui.Slider(0.1, on_change=(changes := Calls()), on_commit=(commits := Calls()))
    show(user, view := ui.ScrollView(tall(200), slider, tall(), height=400, width=454))  # it travels 400
    user.step()
    return view, slider, changes, commits


@pytest.mark.parametrize(
    "pose",
    [
        {},
        {"rotation": rg.Quat.from_euler(roll_deg=90)},
        {"rotation": rg.Quat.from_euler(pitch_deg=-55)},
        {"scale": (-2, 1, 1)},
    ],
    ids=["upright", "rolled", "lying", "mirrored"],
)
def test_the_direction_of_a_drag_decides_between_a_slider_and_its_list(user, listed, pose):
    view, slider, changes, commits = listed
    view.panel.entity.insert(rg.Transform((0, 1.6, -1.2), **pose))
    sweep(user, slider, (315, 22), (345, -128))
    assert (view.offset, changes, commits) == (approx(150), [], [])
    sweep(user, slider, (315, 22), (215, -18))
    assert (view.offset, commits) == (approx(150), [(0.1, approx(0.5))])


def test_a_tap_or_a_short_drag_sets_a_slider_in_a_list_and_a_jump_does_not(user, listed):
    _, slider, changes, commits = listed
    press(user, point_in(slider, 315))
    assert changes == []
    release(user)
    sweep(user, slider, (215, 22), (219, 22))
    press(user, point_in(slider, 115))
    user.app.origin.entity[rg.Transform].position += (0.1, 0, 0)
    user.step(2)
    release(user)
    assert [new for _, new in commits] == approx([0.75, 0.51, 0.25])


def test_a_slider_acts_at_the_press_where_nothing_scrolls(user):
    show(user, ui.ScrollView(slider := ui.Slider(), height=400, width=430))
    press(user, point_in(slider, 315))
    assert slider.value == approx(0.75)


def test_a_drag_from_a_text_input_scrolls_without_opening_the_keyboard(user):
    show(user, view := ui.ScrollView(tall(200), field := ui.TextInput("abc"), tall(), height=400, width=400))
    sweep(user, field, (100, 20), (100, -80))
    assert (view.offset, field.focused) == (approx(100), False)
    user.click(field)
    assert field.focused


def test_a_drag_and_a_fling_pass_outwards_at_an_end(user):
    inner = ui.ScrollView(tall(360), height=300, flex_shrink=0)
    show(user, outer := ui.ScrollView(inner, tall(), height=400, width=400))
    sweep(user, inner, (100, 250), (100, 100))
    assert (inner.offset, outer.offset) == approx((60, 90))
    inner.offset = outer.offset = 0
    start = point_in(inner, 100, 250)
    press(user, start)
    for frame in range(1, 6):
        move(user, start + rg.Vec3(0, 0.01 * frame, 0))
    release(user)
    user.wait(2)
    assert inner.offset == 60 and outer.offset > 100


def test_a_touch_that_stops_a_fling_is_no_click_and_sets_no_slider(user):
    clicks = Calls()
    rows = [ui.Row(ui.Button("Go", clicks), ui.Slider(on_change=clicks)) for _ in range(30)]
    show(user, view := ui.ScrollView(*rows, height=300, gap=0), width=500)
    view.panel.entity.observe(lambda on: clicks(), rg.Click)
    for x in (40, 200):
        view.offset = 0
        press(user, point_in(view, 40, 280))
        for y in range(270, 180, -10):
            move(user, point_in(view, 40, y))
        release(user)
        user.step(3)
        press(user, point_in(view, x, 150))
        stopped = view.offset
        release(user)
        user.wait(0.3)
        assert (view.offset, clicks) == (stopped, [])
    press(user, point_in(view, 40, 150))
    release(user)
    assert len(clicks) == 2


@pytest.mark.parametrize("y", [140, 200, 260])
def test_the_thumb_stays_where_it_is_taken_and_follows_the_least_move(user, y):
    show(user, view := ui.ScrollView(tall(1200), height=400, width=400))
    view.offset = 400
    press(user, point_in(view, 391, y))
    assert view.offset == approx(400)
    move(user, point_in(view, 391, y + 8))
    assert view.offset == approx(400 + 8 * 800 / 256)


@pytest.mark.parametrize("bare", [False, True])
def test_a_view_scrolls_sideways_and_leaves_the_other_way_to_the_view_around_it(user, bare):
    strip = ui.ScrollView(*(ui.Button(f"Step {n}", width=150) for n in range(20)), axis="x", flex_shrink=0)
    show(user, page := ui.ScrollView(tall(150), strip, tall(), height=400), width=500)
    user.step()
    assert strip.children[0].parent is strip and (strip.max_offset, page.max_offset_x) == (0, 0)
    sweep(user, strip, (300, 20), (200, 0))
    sweep(user, strip, (300, 20), (280, -60))
    assert (strip.offset_x, page.offset) == approx((100, 80))
    user.right.bare = bare
    user.scroll(strip, 2, sideways=True)
    assert (strip.offset_x, page.offset) == approx((220, 80), abs=3)
    strip.scroll_to(strip.children[-1])
    assert strip.offset_x == approx(strip.max_offset_x) and "Step 19" in user.texts()


def test_a_view_that_scrolls_both_ways_keeps_its_bars_clear_of_its_content(user):
    sheet = ui.Button("Sheet", width=1200, height=1200)
    show(user, view := ui.ScrollView(sheet, axis="both", width=400, height=400))
    user.step()
    sweep(user, view, (300, 300), (200, 220))
    assert (view.offset_x, view.offset) == approx((100, 80))
    sweep(user, view, (200, 391), (900, 391))
    sweep(user, view, (391, 200), (391, 900))
    assert (view.offset_x, view.offset) == (view.max_offset_x, view.max_offset) == (824, 824)


@pytest.mark.parametrize("count", [3, 30])
def test_a_popup_keeps_scrolls_and_drags_from_the_view_that_its_owner_is_in(user, count):
    choice = ui.Dropdown([f"Item {n}" for n in range(count)])
    show(user, view := ui.ScrollView(choice, tall(), height=500, width=400))
    user.click(choice)
    menu = choice.children[1]
    menu.offset = 1e6
    user.scroll(menu, 3)
    sweep(user, menu, (100, 130), (100, -60))
    assert (view.offset, choice.is_open, choice.value) == (0, True, "Item 0")


def test_a_popup_closes_when_its_owner_is_scrolled_out_of_view(user):
    show(user, view := ui.ScrollView(choice := ui.Dropdown(["A", "B"]), tall(), height=400))
    user.click(choice)
    view.offset = 20
    user.step()
    assert choice.is_open
    view.offset = 100
    user.step()
    assert not choice.is_open and user.texts() == []


@pytest.mark.parametrize("bare", [False, True])
def test_a_popup_that_hangs_off_its_panel_is_poked(user, bare):
    panel = show(user, choice := ui.Dropdown(list("ABCDE")), place=(0, 1.6, -0.5))
    user.right.bare = bare
    user.poke(choice)
    assert choice.children[1].children[-2].rect.y > panel.rect.height + 150
    user.poke("E")
    assert choice.value == "E"


@pytest.mark.parametrize(
    ("above", "below", "height", "flips"),
    [(0, 400, 1.6, False), (400, 0, 1.6, True), (0, 0, 1.6, False), (0, 0, 0.8, True), (400, 0, 2.65, False)],
)
def test_a_popup_flips_to_stay_in_view_or_else_on_its_panel(user, above, below, height, flips):
    show(user, tall(above), choice := ui.Dropdown(list("ABCDE")), tall(below), place=(0, height, -1.2))
    user.click(choice)
    assert (choice.children[1].rect.y < choice.rect.y) == flips
    user.click("E")
    assert choice.value == "E"


def test_a_wrong_axis_is_refused():
    for make in (Draggable, ui.ScrollView):
        with pytest.raises(ValueError, match="axis must be one of 'x', 'y'"):
            make(axis="horizontal")


def test_a_draggable_that_was_pickled_without_an_axis_loads():
    old = Draggable.__new__(Draggable)
    old.__setstate__([True, False])
    assert old == Draggable(immediate=True)
