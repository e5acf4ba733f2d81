import datetime
import math
import random
import re

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.data.sorting import BUDGET, sorting

from .conftest import Calls, point_in, press, release, show

PARTS = {"Part": ["pump", "Bolt", "axle"], "Mass": [12.5, 0.25, 3.0]}


def column(user, number=0, of=2):
    return user.texts()[of + number :: of]


def structured():
    return np.array(list(zip(*PARTS.values(), strict=True)), [("Part", "U8"), ("Mass", "f4")])


def frame_of(library):
    frame = pytest.importorskip(library).DataFrame(PARTS)
    return frame.set_axis([7, 0, 1]) if library == "pandas" else frame


@pytest.mark.parametrize(
    "make",
    [
        PARTS.copy,
        lambda: {name: np.array(cells) for name, cells in PARTS.items()},
        structured,
        lambda: frame_of("pandas"),
        lambda: frame_of("polars"),
        lambda: PARTS.copy,
    ],
    ids=["lists", "arrays", "structured", "pandas", "polars", "function"],
)
def test_a_table_shows_sorts_and_keeps_its_selection(user, make):
    show(user, table := ui.Table(make(), on_select=(chosen := Calls())))
    assert user.texts() == ["Part", "Mass", "pump", "12.50", "Bolt", "0.25", "axle", "3.00"]
    user.click("Bolt")
    user.click("Part")
    assert column(user) == ["axle", "Bolt", "pump"]
    user.click("axle")
    user.click("Mass")
    user.click("Mass")
    assert (column(user), table.sorted_by, table.descending) == (["pump", "axle", "Bolt"], "Mass", True)
    assert (chosen, table.selected, user.audit()) == ([1, 2], 2, [])
    assert [user.find(text)[ui.Label].style.text_align for text in ("pump", "0.25")] == ["left", "right"]


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        ([1, 2024, -3], ["1", "2024", "-3"]),
        ([1.0, 20.0, None], ["1", "20", "\N{EN DASH}"]),
        (np.array([math.pi, -0.0, math.nan, math.inf], "f4"), ["3.14", "0.00", "\N{EN DASH}", "inf"]),
        ([0.1 + 0.2, 0.5, 2], ["0.3", "0.5", "2.0"]),
        ([1500.26, 2e-7, 3e12], ["1500.3", "2e-07", "3e+12"]),
        (
            np.array(["2000-01-01T08:00", "2000-01-01T08:00:00.25"], "M8[ns]"),
            ["2000-01-01 08:00:00", "2000-01-01 08:00:00.250"],
        ),
        (np.array(["2000", "NaT"], "M8[Y]"), ["2000", "\N{EN DASH}"]),
        ([True, b"raw", "two\nlines"], ["True", "raw", "two lines"]),
    ],
)
def test_cells_are_formatted(user, cells, texts):
    show(user, ui.Table({"A": cells}))
    assert user.texts()[1:] == texts


def sorted_by_hand(cells, descending):
    def key(row):
        cell = cells[row]
        if isinstance(cell, str) and cell.isdigit():
            return 0, int(cell)
        if isinstance(cell, str):
            return 1, [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", cell.casefold())]
        return 2 * isinstance(cell, datetime.date), cell

    gaps = [row for row, cell in enumerate(cells) if cell in (None, "") or cell != cell]
    return sorted(sorted(set(range(len(cells))) - set(gaps)), key=key, reverse=descending) + gaps


MAKERS = {
    "floats": lambda rng: rng.choice([rng.random(), rng.random(), math.nan]),
    "few": lambda rng: rng.choice([1, 1, 1, 2, 2**62 + 1, 2**62]),
    "texts": lambda rng: "".join(rng.choices("aAbBß019", k=rng.randrange(7))),
    "mixed": lambda rng: rng.choice(
        [None, rng.random(), rng.randrange(3), "x", datetime.date(2020, 1, rng.randint(1, 9))]
    ),
}


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("count", [0, 1, 40, 26_000])
@pytest.mark.parametrize("descending", [False, True])
def test_sorting_in_small_steps_agrees_with_python(kind, count, descending):
    rng = random.Random(count)
    cells = [MAKERS[kind](rng) for _ in range(count)]
    for given in (cells, np.array(cells)):
        steps = sorting(given, descending)
        with pytest.raises(StopIteration) as end:
            while True:
                assert next(steps) <= BUDGET / 2
        assert end.value.value.tolist() == sorted_by_hand(cells, descending)


@pytest.mark.parametrize("gaps", [[], [None]])
def test_numbers_in_texts_sort_by_their_value(user, gaps):
    show(user, table := ui.Table({"Part": [*gaps, "bolt 10", "Bolt 2", "bolt", "bolt 2-10", "bolt 02-9"]}))
    user.click("Part")
    assert user.texts()[1:6] == ["bolt", "Bolt 2", "bolt 02-9", "bolt 2-10", "bolt 10"]
    table.data = {"Part": [*gaps, "z\0a", "b", "a"]}
    user.step(3)
    assert user.texts()[1:3] == ["a", "b"]


def test_numbers_that_were_read_as_texts_sort_and_align_as_numbers(user):
    show(
        user,
        table := ui.Table({"Drift": ["0.5", " ", "-1.25", "ERR", "0.25", "-10", "1e1", "+2"]}, height=500),
    )
    user.click("Drift")
    assert user.texts()[1:] == ["-10", "-1.25", "0.25", "0.5", "+2", "1e1", "ERR", " "]
    assert (table.sorted_by, user.find("0.5")[ui.Label].style.text_align) == ("Drift", "right")


def test_a_pandas_index_is_shown_if_it_names_the_rows(user):
    frame = frame_of("pandas")
    show(user, table := ui.Table(frame), width=600)
    for data, texts in [
        (frame.groupby("Part").sum(), ["Part", "Mass", "Bolt", "0.25"]),
        (frame.set_index("Part", drop=False), ["Part", "Mass", "pump", "12.50"]),
        (frame.assign(N=1).set_index(["N", "Part"]), ["N", "Part", "Mass", "1", "pump"]),
        (frame.describe(), ["Mass", "count", "3.00"]),
    ]:
        table.data = data
        user.step(2)
        assert user.texts()[: len(texts)] == texts
    table.data = frame.set_index("Part")
    user.click("Part")
    assert column(user) == ["axle", "Bolt", "pump"]


def test_cells_that_have_no_order_keep_theirs(user):
    show(user, table := ui.Table({"A": [{"b": 1}, 2j, {"a": 1}, 1]}))
    table.sort("A")
    user.step()
    assert user.texts()[1:] == ["1", "2j", "{'b': 1}", "{'a': 1}"]


def test_a_long_table_sorts_over_frames_and_makes_no_widget_as_it_scrolls(user):
    table = ui.Table({"Part": [f"P{n:05}" for n in range(30_000)][::-1]})
    show(user, table)
    entities = set(user.app.world.entities)
    table.sort("Part", descending=True)
    user.step(2)
    assert table.sorting
    user.click("Part")
    assert not table.sorting and user.texts()[1:3] == ["P00000", "P00001"]
    user.scroll(table, 4)
    table.scroll_to(0)
    user.step()
    user.click("P29999")
    assert table.selected == 0 and set(user.app.world.entities) == entities


def test_live_data_eats_no_click_and_the_selection_follows_its_key(user):
    data, chosen = {"Part": list("abcd"), "Load": [1, 2, 3, 4]}, Calls()
    show(user, table := ui.Table(lambda: data, key="Part", on_select=chosen), width=400)
    table.sort("Load")
    press(user, point_in(user.find("b")[ui.Label]))
    data["Part"][:0], data["Load"][:] = "yz", [0, 0, 3, 9, 2, 1]
    user.wait(0.5)
    assert "9" in user.texts()
    release(user)
    user.wait(0.3)
    assert (chosen, table.selected, column(user)) == ([3], 3, list("yzdcab"))
    for cells in data.values():
        del cells[0]
    user.step()
    assert table.selected == 2
    table.data = {"Part": ["c"], "Load": [1], "More": [2]}
    user.step()
    assert (table.selected, user.texts()) == (None, ["Part", "Load", "More", "c", "1", "2"])


def test_a_table_may_start_empty_and_widens_for_a_longer_number(user):
    show(user, table := ui.Table({"Part": [], "Count": []}, formats={"Part": str.upper}), width=600)
    table.data = {"Part": ["a"], "Count": [1]}
    user.step()
    narrow = user.find("1")[ui.Label].rect.width
    table.data = {"Part": ["a"], "Count": [123456789012]}
    user.step()
    assert user.find("123456789012")[ui.Label].rect.width > narrow + 60 and "A" in user.texts()


def test_the_keys_select_scroll_and_sort_a_wide_table(user):
    data = {f"Column {n}": np.arange(50)[::-1] + 100 * n for n in range(8)}
    show(user, table := ui.Table(data, on_select=(chosen := Calls())), width=600)
    for key in ("tab", "down", "down", "up", "up", "end", *["right"] * 9):
        user.press_key(key)
    assert chosen == [0, 1, 0, 49] and "Column 0" not in user.texts()
    cell, heading = user.find("700")[ui.Label].rect, user.find("Column 7").children[0][ui.Label].rect
    assert cell.x + cell.width - 14 == pytest.approx(heading.x + heading.width)
    user.press_key("tab")
    user.press_key("enter")
    assert (table.sorted_by, table.selected) == ("Column 0", 49) and "Column 0" in user.texts()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: ui.Table({"A": [1, 2], "B": [1]}, name="t"),
            "<Table 't'> differ in length: 'A' has 2, 'B' has 1",
        ),
        (lambda: ui.Table([1, 2]), "a dict of columns"),
        (lambda: ui.Table({"A": "text"}), "column 'A' of <Table> is a str"),
        (lambda: ui.Table(PARTS, formats={"mass": "{}"}), "Did you mean 'Mass'"),
        (lambda: ui.Table(PARTS, formats={"Mass": ".2f"}), "Write '{:.2f}'"),
        (lambda: ui.Table(PARTS).sort("Prat"), "Did you mean 'Part'"),
        (lambda: ui.Table(PARTS).reconfigure(selected=3), "has 3 rows"),
        (lambda: ui.Table(PARTS, formats={"Part": "{:.1f}"}), "format for 'Part', which was given 'axle'"),
        (lambda: ui.Table(lambda: 1 / 0), "<Table> has as its data"),
        (lambda: ui.Tree("pump"), "a dict or a list"),
        (lambda: ui.Tree(lambda: "pump"), "a dict or a list"),
        (lambda: ui.Tree({"a": ["b"]}).expand(("a", "c", "d")), r"no row \('a', 'c'\)"),
    ],
)
def test_mistakes_name_the_widget(user, make, message):
    with pytest.raises(Exception, match=message):
        show(user, make())


PUMP = {"pump": {"body": ["bolt", "bolt", {"lid": ["pin"]}], "mass": 2.5}, "base": []}


def test_a_tree_expands_and_selects_by_clicks(user):
    show(user, tree := ui.Tree(PUMP, on_select=(chosen := Calls())))
    assert user.texts() == ["pump", "base"]
    for text in ("pump", "body", "lid", "pin"):
        user.click(text)
    assert user.texts() == ["pump", "body", "bolt", "bolt", "lid", "pin", "mass: 2.5", "base"]
    assert chosen[-1] == tree.selected == ("pump", "body", "lid", "pin") and user.audit() == []
    press(user, user.find("body")[rg.GlobalTransform].to_world((-0.11, 0, 0)))  # its arrow
    release(user)
    assert (user.texts(), len(chosen)) == (["pump", "body", "mass: 2.5", "base"], 4)
    user.click("pump")
    user.click("pump")
    assert user.texts() == ["pump", "base"]


def test_the_keys_walk_a_tree(user):
    show(user, ui.Tree(PUMP, on_select=(chosen := Calls())))
    for key in ("tab", "down", "right", "right", "enter", "down", "down", "left", "left", "down", "end"):
        user.press_key(key)
    assert [path[-1] for path in chosen] == ["pump", "body", "bolt", "bolt", "body", "mass", "base"]


def test_a_tree_keeps_what_is_expanded_and_selected_when_its_data_is_replaced(user):
    show(user, tree := ui.Tree(PUMP))
    tree.selected = "pump", "body"
    tree.data = {"first": None, "pump": {"seal": None, "body": ["x"]}}
    user.step()
    assert (user.texts(), tree.selected) == (["first", "pump", "seal", "body"], ("pump", "body"))
    tree.data = {"pump": 1}
    user.step()
    assert (user.texts(), tree.selected) == (["pump: 1"], None)


def test_a_tree_follows_a_function_and_loses_no_click(user):
    data = {"pump": {"mass": 1}}
    show(user, tree := ui.Tree(lambda: data, on_select=(chosen := Calls())))
    press(user, point_in(user.find("pump").children[0][ui.Label]))
    data["pump"]["mass"], data["base"] = 2, None
    user.step(2)
    release(user)
    assert (user.texts(), chosen, tree.selected) == (["pump", "mass: 2", "base"], [("pump",)], ("pump",))
    tree.data = {"fixed": None}
    user.step(2)
    assert (user.texts(), tree.selected) == (["fixed"], None)


def test_a_long_live_tree_is_updated_less_often(user):
    data = list(range(5000))
    show(user, ui.Tree(lambda: data))
    shown = set()
    for data[0] in range(-12, 0):
        user.step()
        shown.add(user.texts()[0])
    assert len(shown - {"0"}) == 2


def test_a_huge_or_endless_tree_makes_only_the_rows_in_view(user):
    data = {"parts": list(range(100_000))}
    data["again"] = data
    show(user, tree := ui.Tree(data))
    tree.expand(levels=2)
    tree.scroll_to(("again", "again", "parts", 99_999))
    user.step()
    user.click("99999")
    assert tree.selected == ("again", "again", "parts", 99_999) and len(user.app.world.entities) < 150
    tree.collapse()
    user.step()
    assert user.texts() == ["parts", "again"]


def test_a_tree_keeps_the_records_of_a_list_apart(user):
    tree = ui.Tree([{"id": "a", "mass": 1}, {"id": "b", "mass": 2}, {"spares": ["bolt"]}], height=500)
    show(user, tree)
    tree.expand(levels=1)
    user.step()
    assert user.texts() == ["0", "id: a", "mass: 1", "1", "id: b", "mass: 2", "spares", "bolt"]
    user.click("mass: 2")
    assert tree.selected == (1, "mass")


def test_columns_fit_the_font_of_a_new_theme(user):
    table = ui.Table(PARTS)
    show(user, table)
    for size in (40, 14):
        user.app.world.insert_resource(ui.Theme(font_size=size))
        show(user, fresh := ui.Table(PARTS))
        user.step(2)
        assert table.rect.width == fresh.rect.width
