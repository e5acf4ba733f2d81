import datetime as dt
import itertools
import re

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.drawing import drawing_of
from raygrip.ui.engine.node import node_of
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.painter import LINE
from raygrip.ui.text.atlas import shared_atlas
from raygrip.ui.text.latin import add_latin
from raygrip.ui.widgets.plot_chart import Chart

from .conftest import Calls, move, show

RUN = {"Time": [0.0, 1, 2, 4], "Force": [0.5, 2, 1.5, 3], "Limit": [4, 4, None, 4]}


def drawing(plot):
    node = node_of(plot)
    node.mounted().lay_out()
    return drawing_of(node, node.mounted().theme)


def below(plot):
    """The texts under the data, which has the last of the level grid lines as its bottom."""
    drawn = drawing(plot)
    bottom = max(y + height for _, y, width, height in drawn.quads[:, :4] if 1.5 in (width, height))
    return [text.replace("\N{MINUS SIGN}", "-") for text, rect in drawn.texts if rect.center[1] > bottom + 9]


def readout(user, plot):
    found = re.search("shows='(.*)'", user.within(plot).tree())
    return found and found[1]


def lines_of(plot):
    quads = plot.entity.parent[PanelState].paint().quads
    return quads[quads[:, 15] == LINE]


def test_a_plot_keeps_the_latest_samples_and_draws_them_to_scale(user):
    plot = ui.Plot(min=0, max=10, capacity=3, padding=0, width=300, height=200)
    show(user, plot, padding=0, border_width=0)
    for value in (9, 0, 10, 5):
        plot.append(value)
    assert plot.values.tolist() == [[0], [10], [5]]
    first, second = lines_of(plot)
    assert (first[1], second[1], second[1] + second[3], second[0] + second[2]) == pytest.approx(
        (200, 0, 100, 300)
    )


def test_a_long_series_is_thinned_without_losing_a_spike_and_gaps_stay_open(user):
    plot = ui.Plot(min=0, max=1, padding=0, width=300, height=200)
    show(user, plot, padding=0, border_width=0)
    values = np.zeros(200_000)
    values[123_457] = 1
    plot.update(values)
    assert len(lines_of(plot)) < 700
    assert lines_of(plot)[:, 1].min() == 0
    plot.update([0, 1, np.nan, 1, 0, np.inf], x=[0, 1, 2, 3, 7, 8])
    assert len(lines_of(plot)) == 2


@pytest.mark.parametrize("limits", [{}, {"min": 5}, {"max": -5}])
@pytest.mark.parametrize(
    "values", [[], [3], [0, 0], [np.nan] * 2, [1e-200, 2e-200], [-1e308, 1e308], [1e9, 1e9 + 1e-3]]
)
def test_a_plot_draws_whatever_its_data(user, values, limits):
    plot = ui.Plot(["a"], **limits)
    panel = show(user, plot)
    plot.update(values)
    quads = panel.entity[PanelState].paint().quads
    assert np.isfinite(quads).all()
    assert 4 < len(quads) < 200


def test_a_plot_names_a_wrong_number_of_lines():
    with pytest.raises(ValueError, match=r"\(n, 2\)"):
        ui.Plot(["a", "b"]).append(1)
    with pytest.raises(ValueError, match=r"append\(\*sample\)"):
        ui.Plot(["a", "b"]).append(np.zeros(2))


def test_the_line_between_two_bursts_joins_the_samples_at_their_ends(user):
    show(user, plot := ui.Plot(min=0, max=1, padding=0, width=300, height=200), padding=0, border_width=0)
    burst = np.linspace(0, 1e-3, 1000)
    values = np.concatenate([np.linspace(1, 0.25, 1000), np.linspace(0.5, 0, 1000)])
    plot.update(values, np.concatenate([burst, burst + 60]))
    (bridge,) = (quad for quad in lines_of(plot) if quad[2] > 100)
    assert (bridge[1], bridge[1] + bridge[3]) == pytest.approx((150, 100))
    values[999] = np.nan
    plot.update(values, plot.x)
    assert lines_of(plot)[:, 2].max() < 3


def test_colors_may_be_one_color_or_an_array():
    red, blue = rg.Color.of("red"), rg.Color.of("blue")
    for given in ("red", red, (1, 0, 0), np.array([1.0, 0, 0]), [red]):
        assert ui.Plot(colors=given).colors == (red,)
    assert ui.Plot(colors=np.array([[1.0, 0, 0, 1], [0, 0, 1, 1]])).colors == (red, blue)


def test_a_plot_may_start_from_a_data_frame_without_rows():
    plot = ui.Plot(pytest.importorskip("pandas").DataFrame(columns=["t", "a"]), x="t")
    assert (plot.labels, plot.values.shape) == (("a",), (0, 1))


def test_a_sample_beyond_the_y_axis_has_no_position(user):
    show(user, plot := ui.Plot([0, 5], max=1))
    with pytest.raises(ValueError, match="out of range"):
        plot.position_of(1)


def test_a_wide_readout_leaves_its_sample_in_sight(user):
    plot = ui.Plot([0, 1, 2], x_label="Time since the start of the run", width=500, height=300)
    show(user, plot, padding=0, border_width=0)
    user.click(plot.position_of(1))
    *_, ring, box = (ui.Rect(*quad[:4]) for quad in drawing(plot).quads if quad[13] in (3.5, 2))
    assert ring.width < 30 < 300 < box.width and min(ring.overlap(box)[2:]) <= 0


@pytest.mark.parametrize("on_select", [None, print])
def test_a_pinch_grabs_a_panel_by_its_plot_unless_that_has_an_on_select(user, on_select):
    panel = show(user, plot := ui.Plot([1, 2, 3], on_select=on_select))
    panel.entity.insert(rg.Grabbable())
    user.right.bare = True
    user.hover(plot)
    user.right.trigger = 1
    user.step(5)
    assert (rg.interaction.Held in panel.entity) == (on_select is None)


@pytest.mark.parametrize("count", [1, 5, 200_001])
def test_a_sample_between_gaps_is_a_dot(user, count):
    plot = ui.Plot(min=0, max=1, padding=0, width=300, height=200)
    show(user, plot, padding=0, border_width=0)
    values = np.full(count, np.nan)
    values[-1] = 0.25
    plot.update(values)
    (dot,) = (quad for quad in lines_of(plot) if quad[12] == 6)
    assert dot[1] == pytest.approx(150)
    assert count == 1 or dot[0] == pytest.approx(300, abs=1)


def frame_of(library):
    frame = pytest.importorskip(library).DataFrame({"Site": list("abcd"), **RUN})
    return frame.set_axis([7, 0, 1, 3]) if library == "pandas" else frame


@pytest.mark.parametrize(
    "make",
    [
        RUN.copy,
        lambda: {name: ["" if cell is None else str(cell) for cell in cells] for name, cells in RUN.items()},
        lambda: {**RUN, "Limit": np.ma.masked_equal([4, 4, 0, 4], 0)},
        lambda: np.rec.fromarrays(np.array([*RUN.values()], float), names=[*RUN]),
        lambda: frame_of("pandas"),
        lambda: frame_of("pandas").convert_dtypes(),
        lambda: frame_of("polars"),
    ],
    ids=["lists", "texts", "masked", "structured", "pandas", "nullable", "polars"],
)
def test_columns_are_named_series_whose_samples_can_be_read_and_selected(user, make):
    data, chosen = make(), Calls()
    show(user, plot := ui.Plot(data, x="Time", y_label="N", on_select=chosen, height=300), width=600)
    assert np.array_equal(plot.values, [[0.5, 4], [2, 4], [1.5, np.nan], [3, 4]], equal_nan=True)
    assert below(plot) == ["0", "1", "2", "3", "4", "Time"]
    user.click(plot.position_of(2))
    user.click(plot.position_of(2))
    assert user.within(plot).tree() == (
        "Plot labels=['Force', 'Limit'] x_label='Time' y_label='N' samples=4 selected=2 "
        "shows='Time: 2, Force: 1.5'"
    )
    move(user, plot.position_of(1, series=1))
    user.wait(0.2)
    assert [text for text, _ in drawing(plot).texts[-2:]] == ["Time: 1", "Limit: 4"]
    assert (chosen, user.audit()) == ([2], [])
    move(user, (0, 9, 0))
    assert readout(user, plot) is None
    plot.update(data)
    assert (plot.labels, plot.x.tolist(), plot.selected) == (("Force", "Limit"), RUN["Time"], 2)


def test_labels_pick_columns_or_rename_them_and_otherwise_follow_the_data():
    def shown(labels, data):
        plot = ui.Plot(labels)
        plot.update(data)
        return dict(zip(plot.labels, plot.values[0].tolist(), strict=True))

    data = {"a": [1], "b": [2]}
    assert shown(["b"], data) == {"b": 2}
    assert shown(["b", "a"], data) == {"b": 2, "a": 1}
    assert shown(["a", "Speed"], data) == {"a": 1, "Speed": 2}
    assert shown({"c": [3]}, data) == {"a": 1, "b": 2}
    assert shown({"p": print, "q": 0}, [[1, 2]]) == {"p": 1, "q": 2}
    with pytest.raises(ValueError, match="'c'"):
        shown(["b", "c"], data)


def test_pandas_gives_its_index_its_names_and_its_time_zone(user):
    pd = pytest.importorskip("pandas")
    hours = pd.date_range("2024-10-27", periods=5, freq="h", tz="Europe/Berlin", name="When")
    show(user, plot := ui.Plot(pd.Series(range(5), hours, name="Heat"), height=300), width=700)
    user.click(plot.position_of(4))  # when the clocks had gone back
    assert readout(user, plot) == "When: 2024-10-27 04:00:00+02:00, Heat: 4"
    assert pd.Timestamp("2024-10-27 04:00:00+02:00") == hours[4]
    plot.update(frame_of("pandas")[:0], x="Time")
    assert (plot.labels, plot.values.shape, plot.selected) == (("Force", "Limit"), (0, 2), None)
    with pytest.raises(TypeError, match=r"'Heat'.*'ERR' at index 2"):
        ui.Plot(pd.DataFrame({"Heat": ["1", "2", "ERR", "4"], "Flow": 1}))
    with pytest.raises(TypeError, match=r"none among \['Site'\]"):
        ui.Plot(frame_of("pandas")[["Site"]])


@pytest.mark.parametrize(
    ("x", "ticks", "last"),
    [
        (None, "0, 1", "x: 1"),
        ([2020, 2022], "2020, 2021, 2022", "x: 2022"),
        ([-0.2, 0.11], "-0.2, -0.1, 0, 0.1", "x: 0.11"),
        ([7.0, 7.0], "4, 6, 8, 10", "x: 7"),
        ([0, 4e-9], "0, 1e-9, 2e-9, 3e-9, 4e-9", "x: 4e\N{MINUS SIGN}09"),
        ([1.7e9, 1.7e9 + 2.25], "1700000000, 1700000001, 1700000002", "x: 1700000002.25"),
        (np.array([0, 4000], "m8[ms]"), "0, 1, 2, 3, 4", "x: 4"),
        ([dt.timedelta(), dt.timedelta(seconds=4)], "0, 1, 2, 3, 4", "x: 4"),
        (np.array(["2021", "2024"], "M8"), "2021, 2022, 2023, 2024", "x: 2024-01-01"),
        (np.array(["1850", "2025"], "M8"), "1850, 1900, 1950, 2000", "x: 2025-01-01"),
        ([dt.date(2024, 1, 20), dt.date(2024, 4, 9)], "2024-02, 2024-03, 2024-04", "x: 2024-04-09"),
        (["2024-05-01 17:00", "2024-05-02 07:10"], "18:00, 2024-05-02, 06:00", "x: 2024-05-02 07:10"),
        (
            ["2024-05-01T09:00:00+02:00", "2024-05-01T07:00:30.5Z"],
            "09:00:00, 09:00:10, 09:00:20, 09:00:30, 2024-05-01",
            "x: 2024-05-01 09:00:30.5+02:00",
        ),
    ],
)
def test_the_x_axis_is_labelled_in_the_terms_of_its_values(user, x, ticks, last):
    show(user, plot := ui.Plot([0, 1], x=x, width=560))
    assert ", ".join(below(plot)) == ticks
    user.click(plot.position_of(1))
    assert readout(user, plot) == f"{last}, y: 1"


@pytest.mark.parametrize("gap", [np.nan, np.inf, None, np.datetime64("NaT")])
def test_a_sample_without_an_x_is_left_out_and_keeps_its_index(user, gap):
    x = np.array([gap, 1, gap, 2], "M8[D]") if isinstance(gap, np.datetime64) else [gap, 1, gap, 2]
    show(user, plot := ui.Plot([9, 1, 9, 2], x=x, width=400))
    assert len(lines_of(plot)) == 1
    user.click(plot.position_of(3))
    assert plot.selected == 3
    with pytest.raises(ValueError, match="not drawn"):
        plot.position_of(2)


def test_no_text_overlaps_another_or_leaves_the_plot_at_any_size(user):
    random = np.random.default_rng(0)
    show(user, plot := ui.Plot(min_width=0))
    for _ in range(150):
        size, count = float(random.choice([16, 24, 34])), random.choice([1, 2, 9])
        plot.restyle(width=random.uniform(90, 900), height=random.uniform(60, 400), font_size=size)
        plot.x_label, plot.y_label = ("Long words " * random.integers(4) for _ in "xy")
        x, y = np.sort(random.normal(size=(2, 3))) * 10 ** random.uniform(-7, 9, (2, 1))
        x, y = x + random.choice([0, 1.7e9]), y + random.choice([0, -1e6])
        columns = {f"Series {number}": y for number in range(count)}
        plot.update(columns, (x * 1e6).astype("M8[us]") if random.random() < 0.4 else x)
        # Without the space above capitals and below descenders
        inks = [
            rect.inset(rect.height / 2 - 0.45 * size, 0, rect.height / 2 - 0.45 * size, 0)
            for _, rect in drawing(plot).texts
        ]
        assert not any(min(one.overlap(other)[2:]) > 0 for one, other in itertools.combinations(inks, 2))
        own = ui.Rect(0, 0, *plot.rect[2:])
        assert all(ink.overlap(own) == pytest.approx(ink) for ink in inks)


@pytest.mark.parametrize("count", [30, 100_000])
def test_a_scatter_plot_takes_any_order_and_loses_no_outlier(user, count):
    x, y = np.random.default_rng(0).normal(size=(2, count))
    x[17], y[17] = 1, 9
    show(user, plot := ui.Plot(y, x=x, scatter=True, width=500, height=300))
    dots = lines_of(plot)
    assert min(count, 500) <= len(dots) <= min(count, 9000) and np.abs(dots[:, 2:4]).max() < 0.1
    assert np.sum(dots[:, 1] < dots[:, 1].min() + 30) == 1
    user.click(plot.position_of(17) + rg.Vec3(0.01, -0.01, 0))
    assert plot.selected == 17
    with pytest.raises(ValueError, match="argsort"):
        plot.scatter = False
    assert plot.scatter


def test_a_spike_among_many_samples_can_be_poked_on_a_curved_panel(user):
    values = np.zeros(50_000)
    values[25_400] = 1
    show(user, plot := ui.Plot(values, min=-1, max=3), width=900, curve_radius=1, place=(0, 1.5, -0.5))
    user.poke(plot)
    assert plot.selected is not None
    user.click(plot.position_of(25_400) + rg.Vec3(0.008, 0, 0))
    assert plot.selected == 25_400


def test_the_selection_of_a_live_plot_stays_on_its_sample_until_that_is_dropped(user):
    show(user, plot := ui.Plot(capacity=3, on_select=(chosen := Calls()), width=400))
    for value in (5, 6, 7):
        plot.append(value)
    assert (below(plot), plot.x.tolist()) == (["-2", "-1", "0"], [-2, -1, 0])
    user.click(plot.position_of(1))
    plot.append(8)
    assert (plot.selected, readout(user, plot)) == (0, "x: \N{MINUS SIGN}1, y: 7")
    plot.append(9)
    assert plot.selected is None
    plot.selected = 2
    assert chosen == [1]
    with pytest.raises(IndexError, match="has 3 samples"):
        plot.selected = 3


def test_a_control_around_a_plot_still_gets_its_clicks_and_can_disable_it(user):
    class Card(ui.Control):
        def handle(self, event):
            clicks.extend([event] * isinstance(event, rg.Click))

    clicks, plot = [], ui.Plot([1, 2, 3])
    show(user, card := Card(plot))
    user.click(plot.position_of(1))
    card.disabled = True
    user.click(plot.position_of(2))
    assert (len(clicks), plot.selected) == (1, 1)


def test_on_select_may_remove_the_plot(user):
    panel = show(user, plot := ui.Plot([1, 2, 3], on_select=lambda index: panel.clear()))
    user.click(plot.position_of(1))
    assert user.tree() == "Panel"


def test_the_parts_that_a_plot_keeps_look_as_if_they_were_painted_anew(user):
    def clear_atlas():
        shared_atlas().clear()
        add_latin()

    show(user, plot := ui.Plot(RUN, x="Time", y_label="Ω"), width=500)
    for change in (
        lambda: user.app.world.insert_resource(ui.Theme.light()),
        lambda: plot.restyle(font_size=18),
        lambda: plot.restyle(height=300),
        lambda: plot.reconfigure(scatter=True, colors=["red"], x_label="t", max=9),
        clear_atlas,
    ):
        drawing(plot)
        change()
        user.step()
        drawing(plot)
        plot.repaint()
        kept = drawing(plot)
        plot.entity[Chart].__post_init__()  # which forgets them
        plot.repaint()
        anew = drawing(plot)
        assert np.array_equal(kept.quads, anew.quads)
        assert (kept.texts, kept.leases) == (anew.texts, anew.leases)


@pytest.mark.parametrize(
    ("data", "x", "message"),
    [
        (lambda: [1, 2], None, "call its append or update"),
        ([1, 2], [2, 1], "argsort.*scatter=True"),
        ([1, 2], [1], "needs 2 values"),
        ([1, 2], 0, r"\(n,\) array"),
        ([1, 2], "Time", "have no names"),
        (["a"], [1, 2], "no values"),
        ([1, 2], ["01.02.2024", "02.02.2024"], "'01.02.2024' at index 0.*to_datetime"),
        ([1, 2, 3], ["1", "", "n/a"], "'n/a' at index 2"),
        (RUN, "time", "Did you mean 'Time'"),
        ({"a": [1, "n/a"]}, None, "'a'.*'n/a' at index 1"),
        ({"t": np.array(["2024"], "M8")}, None, "pass x='t'"),
        ({"a": np.zeros((2, 3))}, None, "several numbers in each row"),
        ({"a": [1], "b": [1, 2]}, None, "differ in length"),
        ([{"a": 1}], None, "a dict of columns"),
    ],
)
def test_a_plot_says_what_to_give_it(data, x, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ui.Plot(data, x=x)
