import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import Pointer, Tip
from tests.support import names

from .conftest import Calls, move, point_in, press, release, show


@pytest.fixture
def clicks():
    return Calls()


@pytest.fixture
def view(user, clicks):
    rows = [ui.Button(f"Row {n}", lambda n=n: clicks(n), height=50, border_radius=0) for n in range(40)]
    view = ui.ScrollView(*rows, height=300, gap=0)
    show(user, ui.Button("Header", lambda: clicks("header")), view, width=400)
    return view


def test_rows_that_are_clipped_neither_take_nor_block_hits(user, view, clicks):
    view.offset = 500
    assert view.children[8].rect.y < user.find("Header")[ui.Button].rect.y + 20
    user.click("Header")
    assert clicks == ["header"]
    assert user.texts() == ["Header", *(f"Row {n}" for n in range(10, 16))]


def test_dragging_a_row_scrolls_and_cancels_it_while_a_tap_clicks(user, view, clicks):
    row = view.children[4]
    events = []
    for kind in (rg.Press, rg.Cancel, rg.Release):
        row.entity.observe(lambda on: events.append(on.event), kind)
    press(user, point_in(view, 30, 225))
    move(user, point_in(view, 30, 125))
    assert (view.offset, row.pressed) == (pytest.approx(100), False)
    user.wait(0.2)
    release(user)
    user.wait(0.5)
    assert (view.offset, clicks) == (pytest.approx(100), [])
    assert names(events) == ["Press", "Cancel"]
    user.click("Row 4")
    assert clicks == [4]


def test_a_fingertip_scrolls_and_taps_too(user, view, clicks):
    finger = Pointer()
    user.app.spawn(finger)

    def touch(*heights):
        points = [point_in(view, 30, y) + rg.Vec3(0, 0, 0.002) for y in heights]
        finger.press()
        for point in points:
            finger.probe = Tip(point, point)
            user.step(20)
        finger.release()
        user.step()

    touch(225, 125)
    assert (view.offset, clicks) == (pytest.approx(100), [])
    touch(125, 122)
    assert clicks == [4]


@pytest.mark.parametrize("rate_hz", [72, 120, 144])
def test_a_fling_glides_the_same_way_at_any_rate_and_a_press_stops_it(user, view, rate_hz):

    def fling():
        press(user, point_in(view, 30, 280))
        for frame in range(1, rate_hz // 4 + 1):
            user.right.trigger = float(frame < rate_hz // 4)
            move(user, point_in(view, 30, 280 - 800 * frame / rate_hz))

    fling()
    user.wait(3)
    assert view.offset == pytest.approx(200 + 800 * 0.35, rel=0.02)

    view.offset = 0
    fling()
    user.step(3)
    press(user, point_in(view, 30, 100))
    stopped = view.offset
    user.wait(0.5)
    assert view.offset == stopped


def test_the_stick_and_the_bar_scroll_within_the_content(user, view):
    user.hover("Row 2")
    user.right.stick = (0, -1)
    user.wait(0.5)
    assert view.offset == pytest.approx(360)
    user.right.stick = (0, 0)
    press(user, point_in(view, view.rect.width - 9, 100))
    move(user, point_in(view, view.rect.width - 9, 400))
    assert view.offset == view.max_offset == 1700
    release(user)
    view.remove(*view.children[8:])
    user.step()
    assert view.offset == 100


def test_a_slider_in_a_list_slides_and_an_inner_view_passes_on_what_it_cannot_scroll(user):
    slider, inner = ui.Slider(), ui.ScrollView(ui.Box(height=150), height=100, flex_shrink=0)
    outer = ui.ScrollView(slider, inner, ui.Box(height=900), height=300)
    show(user, outer, width=400)
    press(user, point_in(slider, 20))
    move(user, point_in(slider, 900, -200))
    release(user)
    assert (slider.value, outer.offset) == (1, 0)
    move(user, point_in(inner, 30, 5))
    user.right.stick = (0, -1)
    user.wait(0.15)
    assert inner.offset == 50
    assert 0 < outer.offset < 60


def test_a_list_of_ten_thousand_makes_only_the_rows_in_view(user, clicks):
    made = Calls()
    rows = ui.ListView(
        10_000, lambda n: made(n) or ui.Button(str(n), lambda: clicks(n)), height=280, width=300
    )
    show(user, rows)
    entities = len(user.app.world.entities)
    user.wait(0.2)
    assert made == [0, 1, 2, 3, 4]
    rows.scroll_to(9_999)
    user.step()
    user.click("9999")
    assert (clicks, len(made), len(user.app.world.entities)) == ([9_999], 10, entities)

    press(user, point_in(rows, 30, 10))
    for y in range(50, 600, 50):  # far enough for the pressed row to be despawned
        move(user, point_in(rows, 30, y))
    assert rows.offset == pytest.approx(rows.max_offset - 540)
    release(user)

    rows.count = 2
    rows.refresh()
    user.step()
    assert user.texts() == ["0", "1"]
