"""Lists and grids whose data changes while they are used."""

import random

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Access

from .conftest import Calls, move, point_in, press, release, show


def listing(user, items, clicks, kind):
    def button(index):
        return ui.Button(item := items[index], lambda: clicks(item))

    def update(row, index):
        row.text = item = items[index]
        row.on_click = lambda: clicks(item)

    options = {"key": items.__getitem__} if "key" in kind else {}
    rows = ui.ListView(
        items.__len__, button, update=update if "update" in kind else None, height=280, **options
    )
    show(user, rows, width=400)
    return rows


def names(count):
    return [f"Item {number}" for number in range(count)]


KINDS = ["plain", "key", "update", "key and update"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("way", ["ray", "bare", "poke", "gaze"])
def test_a_list_that_is_refreshed_in_every_frame_is_clicked(user, kind, way):
    rows = listing(user, names(50), clicks := Calls(), kind)
    user.app.add_systems(rg.Update, lambda: rows.refresh())
    user.right.bare = way == "bare"
    if way == "gaze":
        user.app.world.resource(Access).gaze = True
        user.head.point_at(user.find("Item 2"))
        user.wait(2.5)
    else:
        (user.poke if way == "poke" else user.click)("Item 2")
    assert clicks == ["Item 2"]
    assert len(user.pulses) <= 4


@pytest.mark.parametrize("kind", ["plain", "update"])
def test_a_row_shows_what_its_own_click_has_changed_and_keeps_the_focus(user, kind):
    items = names(9)

    def rename(item):
        items[1] = "Done"
        rows.refresh()

    rows = listing(user, items, rename, kind)
    user.type("\t\t\n")
    user.step()
    assert user.texts()[1] == "Done" and user.find("Done")[ui.Button].focused


@pytest.mark.parametrize("kind", ["key", "key and update"])
@pytest.mark.parametrize("seed", range(4))
def test_a_pressed_row_stays_under_its_pointer_whatever_the_data_does(user, kind, seed):
    rng, items = random.Random(seed), names(6 + 10 * seed)
    rows = listing(user, items, clicks := Calls(), kind)
    rows.offset = rng.uniform(0, rows.max_offset)
    user.step()
    item = user.texts()[3]
    press(user, point_in(user.find(item)[ui.Button]))
    for number in range(100, 125):
        if rng.random() < 0.3:
            rng.shuffle(items)
        elif rng.random() < 0.5:
            items.insert(0, f"Item {number}")
        else:
            items[:] = [each for each in items if each == item or rng.random() < 0.6]
        user.step()
        assert len(set(user.texts())) == len(user.texts())
    release(user)
    user.step()
    first = int(rows.offset // 56)
    assert clicks == [item] and user.texts() == items[first:][: len(user.texts())]


def test_rows_are_kept_by_key_and_those_added_above_do_not_move_the_view(user):
    rows = listing(user, items := names(50), Calls(), "key")
    rows.offset = 560
    user.step()
    shown, row = user.texts(), user.find("Item 12")
    items[:0] = ["New", "Newer"]
    user.step()
    assert (user.texts(), user.find("Item 12"), rows.count) == (shown, row, 52)


def test_text_that_is_being_typed_outlasts_refreshes_and_being_pushed_out_of_view(user):
    items, commits = names(3), Calls()
    rows = ui.ListView(
        items.__len__, lambda n: ui.TextInput(items[n], on_commit=commits), key=items.__getitem__
    )
    show(user, rows)
    user.type("\t")
    user.press_key("end")
    user.type("a")
    items[:0] = map(str, range(40))
    rows.refresh()
    user.step(2)
    user.type("b\n")
    assert commits == [("Item 0", "Item 0ab")]


@pytest.mark.parametrize("how", ["count", "scroll", "key"])
def test_a_gesture_whose_row_goes_away_is_cancelled(user, how):
    items, made, commits, ends = names(50), {}, Calls(), Calls()

    def row(index):
        return made.setdefault(items[index], ui.Slider(0.1, on_commit=commits))

    show(user, rows := ui.ListView(50, row, key=items.__getitem__ if how == "key" else None), width=400)
    slider = made["Item 2"]
    slider.entity.observe(lambda on: ends(on.event.cancelled), rg.DragEnd)
    press(user, point_in(slider, 100))
    move(user, point_in(slider, 250))
    assert slider.value > 0.5
    if how == "key":
        items[2] = "Another"
    else:
        rows.reconfigure(**{"count": 2} if how == "count" else {"offset": 1500})
    user.step(3)
    release(user)
    assert (slider.value, commits, ends, slider.entity.alive) == (0.1, [], [True], False)


@pytest.mark.parametrize("make", [ui.ListView, ui.GridView])
def test_tab_walks_through_all_the_rows_and_shows_each(user, make):
    clicks = Calls()

    def row(n):
        return ui.Label("gap") if 8 <= n < 22 else ui.Button(str(n), lambda: clicks(n))

    show(user, make(30, row, height=300), ui.Button("After", lambda: clicks("After")), width=450)
    wanted = [*range(8), *range(22, 30), "After"]
    for each in wanted:
        user.type("\t\n")
        assert str(each) in user.texts()
    for _ in wanted[1:]:
        user.press_key("tab", shift=True)
        user.press_key("enter")
    assert clicks == wanted + wanted[-2::-1]


def test_with_update_scrolling_makes_no_row(user):
    made = Calls()
    rows = ui.ListView(10_000, lambda n: made(n) or ui.Label(), update=lambda row, n: row.show_text(str(n)))
    show(user, rows)
    for offset in (30, 56, 700, 300_000, 1e9):
        rows.offset = offset
        user.step()
        first = int(rows.offset // 56)
        assert user.texts() == [str(n) for n in range(first, first + len(user.texts()))]
    assert len(made) == 7 and user.texts()[-1] == "9999"


def test_a_grid_has_as_many_columns_as_fit_and_only_the_cells_in_view(user):
    grid = ui.GridView(100_000, lambda n: ui.Button(str(n)), cell_width=100, cell_height=88, height=200)
    panel = show(user, grid, width=523)
    cells = [user.find(str(n))[ui.Button].rect for n in range(8)]
    assert cells[5] == (cells[0].x + 113, cells[0].y + 100, 101, 88) and len(user.texts()) == 8
    panel.restyle(width=300)
    grid.scroll_to(99_999)
    user.step()
    assert user.texts() == ["99996", "99997", "99998", "99999"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"key": lambda n: "same"}, "Rows 0 and 1 of <ListView> have the same key"),
        ({"key": lambda n: [n]}, "A key of <ListView> is a list"),
        ({"row": str}, "<ListView> got '0' for row 0"),
        ({"count": lambda: 2.5}, "whole number(.|\n)*<ListView> has as its count"),
        ({"count": lambda n: 2}, "ListView's count must be a function without arguments"),
    ],
)
def test_mistakes_name_the_list(user, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        show(user, ui.ListView(**{"count": 5, "row": lambda n: ui.Label(), **options}))


def gains_list(user, gains):
    def row(index):
        name = list(gains)[index]
        return ui.Row(
            ui.Label(lambda: f"{name} {gains[name]}", width=300), ui.Slider(ui.bind(gains, name), name=name)
        )

    show(user, ui.ListView(gains.__len__, row, key=lambda index: list(gains)[index]), width=500)


def test_a_row_may_follow_an_item_that_goes(user):
    gains_list(user, gains := {"a": 0.25, "b": 0.5})
    del gains["a"]
    user.step()
    assert "a 0.25" not in user.texts()
    assert "b 0.5" in user.texts()


def test_a_drag_does_not_bring_back_an_item_that_goes(user):
    gains_list(user, gains := {"a": 0.25, "b": 0.5})
    middle = user.find("a")[rg.GlobalTransform].position
    press(user, middle)
    move(user, middle + rg.Vec3(0.06, 0, 0))
    assert gains["a"] > 0.5
    del gains["a"]
    move(user, middle + rg.Vec3(0.07, 0, 0))
    user.step()
    release(user)
    assert gains == {"b": 0.5}


def test_a_function_that_raises_in_a_row_that_stays_is_reported(user):
    with pytest.raises(ZeroDivisionError, match="the text of <Label"):
        show(user, ui.ListView(1, lambda index: ui.Label(lambda: 1 / 0)))
        user.step()


@pytest.mark.parametrize("option", ["row", "key", "update"])
def test_an_error_names_the_list_and_its_function(user, option):
    options = {"row": lambda index: ui.Label("a"), option: lambda *_: 1 / 0}
    with pytest.raises(ZeroDivisionError, match=f"the {option} function of <ListView 'jobs'>, for index 0"):
        show(user, ui.ListView(3, name="jobs", **options))
