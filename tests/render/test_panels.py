"""All panels share a few draws, and cost only while they show and change."""

import itertools
import random

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.display import Fov, View
from raygrip.render.plan import panel_kernels, translucent
from raygrip.render.plan.draw_lists import Planner
from raygrip.render.plan.panels import PanelDraw
from raygrip.render.plan.quad_store import SMALLEST
from raygrip.testing import Driver
from raygrip.ui.engine import panel_table
from raygrip.ui.engine.live_texts import LiveTexts
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.panel_table import PanelTable
from raygrip.ui.text.latin import add_latin
from raygrip.xr import Pose

EYE = rg.Vec3(0, 1.6, 0)
SIZE = 320, 240
FLAT = {"border_radius": 0, "border_width": 0, "padding": 0}


class Dots(ui.Widget):
    """Paints so many boxes, and counts how often."""

    def __init__(self, count=1):
        super().__init__(width=50, height=50)
        self.count, self.paints = count, 0

    def paint(self, painter):
        self.paints += 1
        for number in range(self.count):
            painter.box(ui.Rect(number % 50, 0, 1, 1 + self.paints), "red")


def plan(app, yaw_deg=0):
    view = View(Pose(EYE, rg.Quat.from_euler(yaw_deg=yaw_deg)), Fov.of_window(SIZE), SIZE, 0, 0)
    return Planner.of(app.world).plan([view])


def drawn(app, lists):
    return [PanelTable.of(app.world).states[slot] for slot in lists.panels.order]


def sheet(app, color, place, yaw_deg=0, *children, **options):
    panel = ui.Panel(*children, width=600, height=400, background=color, **FLAT, **options)
    return app.spawn(panel, rg.Transform(place, rg.Quat.from_euler(yaw_deg=yaw_deg)))


def test_the_kernels_number_the_columns_as_the_table_does():
    columns = {name: value for name, value in vars(panel_table).items() if type(value) is int}
    assert len(columns) == 11
    assert columns == {name: getattr(panel_kernels, name) for name in columns}


@pytest.mark.gl
def test_all_panels_take_two_draws_an_eye_and_only_what_changed_is_sent():
    app = rg.App()
    with Driver(app, drawing="opengl") as user:
        user.step(2)
        bare, label = user.draw_stats, ui.Label("10", width=100)
        changing = app.spawn(
            ui.Panel(label, ui.Image(np.zeros((4, 4, 3), np.uint8))), rg.Transform((0, 1, -2))
        )
        for number in range(30):
            app.spawn(
                ui.WorldLabel(f"Sample {number}"), rg.Transform((number / 10 - 1.5, 2, -2 - number % 3))
            )
        user.step(2)
        assert user.draw_stats.draw_calls - bare.draw_calls == 2 * 2
        assert user.draw_stats.uploaded_bytes == bare.uploaded_bytes
        for label.text in ("30", "20"):  # the first change makes room for longer texts
            user.step()
        sent = user.draw_stats.uploaded_bytes - bare.uploaded_bytes
        assert sent == changing[PanelState].paint().quads[:2].nbytes  # its two digits


def test_a_panel_out_of_view_is_painted_once_and_then_not_until_it_shows():
    app, dots = rg.App(), Dots()
    app.spawn(ui.Panel(dots), rg.Transform((0, 1.6, 2)))
    for _ in range(3):
        assert (drawn(app, plan(app)), dots.paints) == ([], 1)
        dots.repaint()
    assert (len(drawn(app, plan(app, yaw_deg=180))), dots.paints) == (1, 2)


@pytest.mark.parametrize("by", ["widget", "painting"])
def test_a_panel_shows_if_only_what_reaches_beyond_it_is_in_view(by):
    class Leader(ui.Widget):
        def paint(self, painter):
            painter.line([(0, 0), (-5000, 0)], "red")

    app, panel = rg.App(), ui.Panel(width=100, height=100)
    app.spawn(panel, rg.Transform((5, 1.6, -1)))
    if by == "widget":
        assert drawn(app, plan(app)) == []
    panel.add(Leader() if by == "painting" else ui.Box(position="absolute", left=-5000, width=50, height=50))
    assert len(drawn(app, plan(app))) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_store_holds_each_panels_picture_as_they_come_grow_shrink_and_go(seed):
    rng, app, widgets, copy = random.Random(seed), rg.App(), [], None
    for _ in range(60):
        for _ in range(rng.randint(1, 3)):
            if not widgets or rng.random() < 0.35:
                widgets.append(Dots())
                app.spawn(ui.Panel(widgets[-1]), rg.Transform((rng.uniform(-1, 1), 1.6, rng.uniform(-5, -3))))
            elif rng.random() < 0.3:
                widgets.pop(rng.randrange(len(widgets))).panel.entity.despawn()
            else:
                dots = rng.choice(widgets)
                dots.count = rng.choice([0, 5, 6, 40, 700])
                dots.repaint()
        lists = plan(app)
        copy = sent_copy(lists.panels.store, copy)
        assert len(lists.panels.table) == len(widgets)
        first = 0
        for state, row in zip(drawn(app, lists), lists.panels.table, strict=True):
            quads, start = state.paint().quads, int(row[1, 3])
            assert np.array_equal(copy[1][start : start + len(quads)], quads)
            assert (row[0, 3], *row[0, :3]) == pytest.approx((first, *state.shape().corner))
            first += len(quads)
    for dots in widgets:
        dots.panel.entity.despawn()
    assert len(plan(app).panels.store.quads) == SMALLEST


def sent_copy(store, copy):
    """What a graphics card would hold."""
    if copy is None or store.quads is not copy[0]:
        copy = store.quads, store.quads.copy()
    for start, end in store.take_changes():
        copy[1][start:end] = store.quads[start:end]
    return copy


def read_outs(app, place, count=10):
    labels = [ui.Label("0", width=130) for _ in range(count)]
    app.spawn(ui.Panel(ui.ScrollView(*labels, max_height=500)), rg.Transform(place))
    return labels


def outdated(app, lists, copy):
    """How many of the panels in view differ from their pictures."""
    rows = zip(drawn(app, lists), lists.panels.table[:, 1, 3].astype(int), strict=True)
    pictures = [(state.paint().quads, start) for state, start in rows]
    return sum(not np.array_equal(copy[1][start : start + len(quads)], quads) for quads, start in pictures)


@pytest.mark.parametrize("seed", range(4))
def test_read_outs_reach_the_store_whatever_else_happens_to_their_panels(seed):
    rng, app, copy, yaw_deg = random.Random(seed), rg.App(), None, 0
    panels = [read_outs(app, (x, 1.6, z), 15) for x, z in ((0, -3), (0, 3))]
    for _ in range(150):
        for label in rng.sample([*panels[0], *panels[1]], 8):
            label.text = rng.choice(["1", "22", "3.5", "-4.25", "1234567", "none"])
        label, deed = rng.choice(rng.choice(panels)), rng.randrange(20)
        if deed == 0:
            yaw_deg = 180 - yaw_deg
        elif deed == 1:
            label.parent.offset = rng.uniform(0, 200)
        elif deed == 2:
            label.restyle(color=rng.choice(["red", "blue"]))
        elif deed == 3:
            label.entity.visible = not label.entity.visible
        lists = plan(app, yaw_deg)
        copy = sent_copy(lists.panels.store, copy)
        assert not (deed % 2 and outdated(app, lists, copy))


def test_read_outs_need_no_python_for_their_panels_and_many_first_ones_are_spread_over_frames(monkeypatch):
    app, composed, compose = rg.App(), [], PanelState.compose
    behind, ahead = ([read_outs(app, (x, 1.6, z)) for x in np.linspace(-1, 1, 9)] for z in (3, -3))
    add_latin(), plan(app)
    for label in itertools.chain(*behind, *ahead):
        label.text = "12"
    for waiting in (50, 10, 0):
        plan(app)
        assert len(LiveTexts.of(app.world).undrawn) == waiting
    copy = sent_copy(plan(app).panels.store, None)
    monkeypatch.setattr(PanelState, "compose", lambda state: composed.append(state) or compose(state))
    for label in itertools.chain(*ahead):
        label.text = "21"
    lists = plan(app)
    assert not composed
    assert not outdated(app, lists, sent_copy(lists.panels.store, copy))


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(4))
def test_the_panel_that_is_seen_at_a_point_is_the_one_picked_there(seed):
    """They cut each other, share planes, turn their backs, show images and lie on top."""
    rng, app, colors = random.Random(seed), rg.App(), {}
    for rgb in rng.sample(list(itertools.product((0, 100, 255), repeat=3)), 16):
        place = rng.uniform(-0.8, 0.8), rng.uniform(1.2, 2), rng.choice([-1.2, -1.2, -1.3, -1.5])
        yaw_deg, on_top = rng.choice([0, 0, 180, 30, -50, 80]), rng.random() < 0.1
        if yaw_deg in (0, 30) and rng.random() < 0.4:
            image = ui.Image(np.full((4, 6, 3), rgb, np.uint8), width=600, height=400)
            entity = sheet(app, "#123456", place, yaw_deg, image, on_top=on_top)
        else:
            entity = sheet(app, np.divide(rgb, 255), place, yaw_deg, on_top=on_top)
        colors |= dict.fromkeys([entity, *entity.children], rgb)
    with Driver(app) as user:
        pixels, fov, checked = user.screenshot(size=SIZE)[..., :3].astype(int), Fov.of_window(SIZE), 0
        for x, y in itertools.product(range(2, SIZE[0] - 2, 7), range(2, SIZE[1] - 2, 7)):
            direction = (2 * (x + 0.5) / SIZE[0] - 1) * fov.right, (1 - 2 * (y + 0.5) / SIZE[1]) * fov.up, -1
            hit = next(app.raycast(EYE, direction), None)
            if (
                hit
                and hit.normal.z > 0.5
                and not np.ptp(pixels[y - 1 : y + 2, x - 1 : x + 2], axis=(0, 1)).any()
            ):
                assert tuple(pixels[y, x]) == colors[hit.entity]
                checked += 1
    assert checked > 100


def test_the_draw_is_split_only_where_panels_cut_each_other_or_an_image_changes():
    app = rg.App()

    def batches():
        return [len(item.batches) for item in plan(app).scene.blended]

    for x, z in [(0, -2), (0.1, -2), (0.2, -3), (-1, -2)]:
        sheet(app, "red", (x, 1.6, z))
    sheet(app, "red", (1.3, 1.6, -2), 60)  # it cuts the others' plane, but beside them
    assert batches() == [1]
    images = [rg.Texture(np.zeros((2, 2, 3), np.uint8)) for _ in range(2)]
    for z, image in zip((-6, -5, -4), (images[0], *images), strict=True):
        sheet(app, "red", (0, 1.6, z), 0, ui.Image(image))
    assert batches() == [2]
    sheet(app, "red", (-1, 1.6, -2), 60)
    assert batches() == [2, 1]


def test_glass_is_drawn_between_the_see_through_panels_that_it_lies_between():
    app = rg.App()
    far, middle, near = (sheet(app, (1, 0, 0, 0.5), (0, 1.6, z)) for z in (-4, -3, -1))
    app.spawn(rg.Mesh.sphere(0.1), rg.Material((0, 0, 1, 0.5)), rg.Transform((0, 1.6, -2)))
    lists = plan(app)
    assert [state.entity for state in drawn(app, lists)] == [far, middle, near]
    parts = [item.batches[0][1:] if isinstance(item, PanelDraw) else "glass" for item in lists.scene.blended]
    assert parts == [(0, 2), "glass", (2, 3)]


def test_glass_splits_no_draw_of_panels_that_it_does_not_overlap():
    app, ball = rg.App(), rg.Mesh.sphere(0.05)
    for number in range(6):
        x, z = (number - 2.5) * 0.9, -5 - number / 4
        sheet(app, (1, 0, 0, 0.5), (x, 1.6, z))
        app.spawn(ball, rg.Material((0, 0, 1, 0.5)), rg.Transform((x, 1.6, z + 0.1)))
    assert [isinstance(item, PanelDraw) for item in plan(app).scene.blended] == [True, False]


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(3))
def test_joining_the_draws_around_glass_changes_no_pixel(seed, monkeypatch):
    rng, app, ball, fit = random.Random(seed), rg.App(), rg.Mesh.sphere(0.25), translucent.fit_between

    def fit_tightly(*arguments):
        fit(*arguments)
        arguments[-1][:] = np.arange(len(arguments[-1]))[:, None]

    for number in range(40):
        color = rng.random(), rng.random(), rng.random(), 0.6
        place = rng.uniform(-2.5, 2.5), rng.uniform(0.3, 3), rng.uniform(-5, -2)
        if number % 2:
            sheet(app, color, place, rng.uniform(-10, 10))
        else:
            app.spawn(ball, rg.Material(color), rg.Transform(place))
    with Driver(app) as user:
        joined, draws = user.screenshot(size=SIZE), len(plan(app).scene.blended)
        monkeypatch.setattr(translucent, "fit_between", fit_tightly)
        assert np.array_equal(user.screenshot(size=SIZE), joined)
        assert draws < len(plan(app).scene.blended)


def test_glass_before_a_panel_is_drawn_after_it_though_it_is_behind_the_plane_of_a_farther_one():
    app = rg.App()
    sheet(app, (1, 0, 0, 0.5), (0, 1.6, -1), 70)
    sheet(app, (1, 0, 0, 0.5), (-1.2, 1.6, -1.6), -33)
    app.spawn(rg.Mesh.sphere(0.01), rg.Material((0, 0, 1, 0.5)), rg.Transform((0.02, 1.6, -1)))
    assert [isinstance(item, PanelDraw) for item in plan(app).scene.blended] == [True, False]
