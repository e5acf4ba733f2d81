"""What is drawn of curved panels, of rounded clips and of what fades is what is picked."""

import itertools
import random

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.display import Fov
from raygrip.testing import Driver
from raygrip.ui.engine.node import node_of
from raygrip.ui.engine.panel_state import PanelState
from tests.support import mask_of

from .conftest import AHEAD, color_at
from .test_panels import EYE, FLAT, SIZE, Dots, drawn, plan, sent_copy

PALETTE = list(itertools.product((0, 100, 255), repeat=3))


def assert_picked_as_drawn(user, colors, step=7):
    pixels, fov, checked = user.screenshot(size=SIZE)[..., :3].astype(int), Fov.of_window(SIZE), 0
    for x, y in itertools.product(range(2, SIZE[0] - 2, step), range(2, SIZE[1] - 2, step)):
        if not np.ptp(pixels[y - 1 : y + 2, x - 1 : x + 2], axis=(0, 1)).any():
            direction = (2 * (x + 0.5) / SIZE[0] - 1) * fov.right, (1 - 2 * (y + 0.5) / SIZE[1]) * fov.up, -1
            hit = next(user.app.raycast(EYE, direction), None)
            rgb = tuple(pixels[y, x].tolist())
            assert (rgb if rgb in PALETTE else None) == (hit and colors[hit.entity]), (x, y, hit)
            checked += hit is not None
    assert checked > 100


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(6))
def test_curves_cover_themselves_each_other_and_meshes_by_true_depth(user, seed):
    rng, colors = random.Random(seed), {}
    palette = iter(rng.sample(PALETTE, 27))
    for _ in range(6):
        back, low, high = itertools.islice(palette, 3)
        wide = ui.Box(
            background=np.divide(low, 255), position="absolute", left=-200, top=50, right=99, height=250
        )
        over = ui.Image(np.full((3, 10, 3), high, np.uint8), width=500, height=150, margin=(100, 0, 0, 200))
        radius, scale = rng.choice([None, 0.22, 0.35, 0.6, 2]), rng.choice([1, 1, (-1, 1, 1), (1, 1, 2)])
        panel = ui.Panel(
            wide, over, width=900, height=400, background=np.divide(back, 255), curve_radius=radius, **FLAT
        )
        place = rng.uniform(-0.7, 0.7), rng.uniform(1.1, 2.1), rng.uniform(-1.7, -1.2)
        turn = rg.Quat.from_euler(yaw_deg=rng.choice([0, 40, -70, 100, 180]), roll_deg=rng.choice([0, 30]))
        user.app.spawn(panel, rg.Transform(place, turn, scale))
        colors |= {panel.entity: back, wide.entity: low, over.entity: high}
        rgb = next(palette)
        ball = rg.Mesh.sphere(0.12), rg.Material(np.divide(rgb, 255), unlit=True)
        colors[user.app.spawn(*ball, rg.Transform(rg.Vec3(*place) + rg.Vec3(0.3, 0, 0.1)))] = rgb
    assert_picked_as_drawn(user, colors)


@pytest.mark.gl
def test_of_two_panels_on_one_curve_the_later_covers_the_earlier(user):
    colors = {}
    for rgb, width, yaw_deg in (((255, 0, 0), 1500, 0), ((0, 0, 255), 777, 13)):
        turn = rg.Quat.from_euler(yaw_deg=yaw_deg)
        panel = ui.Panel(width=width, height=600, background=np.divide(rgb, 255), curve_radius=1.2, **FLAT)
        colors[user.app.spawn(panel, rg.Transform(EYE + turn * (0, 0, -1.2), turn))] = rgb
    assert_picked_as_drawn(user, colors)
    assert mask_of(user.screenshot(size=SIZE)[100:140, 60:170], (0, 0, 255)).all()


@pytest.mark.parametrize(("yaw_deg", "seen"), [(0, 1), (90, 1), (-100, 1), (180, 0)])
def test_a_curve_shows_if_only_its_side_is_in_view(yaw_deg, seen):
    app = rg.App()
    app.spawn(ui.Panel(width=2800, height=100, curve_radius=1), rg.Transform((0, 1.6, -1)))
    assert len(drawn(app, plan(app, yaw_deg))) == seen


def test_what_is_see_through_goes_by_the_curve_and_not_by_its_plane():
    app, glass = rg.App(), {"height": 200, "background": (1, 0, 0, 0.5)}
    inside, curve, outside = (
        app.spawn(ui.Panel(width=width, curve_radius=radius, **glass), rg.Transform(place))
        for width, radius, place in (
            (99, None, (0.4, 1.6, -0.7)),
            (2000, 1, (0, 1.6, -1)),
            (99, None, (0.6, 1.6, -0.95)),
        )
    )
    assert [state.entity for state in drawn(app, plan(app))] == [outside, curve, inside]
    outside.despawn(), inside.despawn()
    ball = app.spawn(rg.Mesh.sphere(0.01), rg.Material((0, 0, 1, 0.5)), rg.Transform())
    for ball[rg.Transform].position, first in (((0.6, 1.6, -0.95), True), ((0.4, 1.6, -0.7), False)):
        assert isinstance(plan(app).scene.blended[0], np.ndarray) == first


@pytest.mark.gl
@pytest.mark.parametrize("curve_radius", [None, 1])
def test_rounded_clips_nest_scroll_and_can_be_escaped(user, curve_radius):
    rgbs = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (0, 255, 255), (100, 100, 100)
    fills = [{"background": np.divide(rgb, 255), "flex_shrink": 0} for rgb in rgbs]
    first, second = (ui.Box(height=500, **fill) for fill in fills[:2])
    free = ui.Box(position="absolute", width=120, height=120, escape_clip=True, **fills[2])
    card = ui.Box(first, free, overflow="hidden", border_radius=250, **fills[3])
    view = ui.ScrollView(
        card, second, height=700, gap=0, border_radius=120, margin=(0, 0, 0, 150), **fills[4]
    )
    panel = ui.Panel(view, width=1100, overflow="hidden", curve_radius=curve_radius, **fills[5], **FLAT)
    user.app.spawn(panel, rg.Transform((0, 1.6, -0.9)))
    colors = {w.entity: rgb for w, rgb in zip((first, second, free, card, view, panel), rgbs, strict=True)}
    colors[node_of(view).holder.entity] = rgbs[4]
    panel.restyle(border_radius=300)
    for view.offset in (0, 90, 300):
        user.step()
        assert_picked_as_drawn(user, colors, step=6)
    state = panel.entity[PanelState]
    assert [len(state.nodes_at(x, 695)) for x in (550, 1090)] == [4, 0]


def test_rounded_clips_reach_the_store_as_panels_change():
    rng, app, copy = random.Random(0), rg.App(), None
    dots = [Dots() for _ in range(3)]
    for each in dots:
        app.spawn(ui.Panel(ui.Box(each, overflow="hidden")), rg.Transform((0, 1.6, -2)))
    for _ in range(80):
        each = rng.choice(dots)
        if rng.random() < 0.5:
            each.parent.restyle(border_radius=rng.choice([0, 5, 9]))
        else:
            each.count = rng.choice([0, 1, 2, 5, 700])
            each.repaint()
        lists = plan(app)
        copy = sent_copy(lists.panels.store, copy)
        for state, row in zip(drawn(app, lists), lists.panels.table, strict=True):
            roundings, start = state.paint().roundings, int(row[3, 3])
            assert bool(start) == bool(state.root.children[0].style.border_radius)
            assert np.array_equal(copy[1][start : start + len(roundings)], roundings)


@pytest.mark.gl
def test_opacity_multiplies_down_the_tree_and_a_faded_panel_shows_what_is_behind(user):
    inner = ui.Box(background="white", flex_grow=1, opacity=0.5)
    panel = ui.Panel(ui.Box(inner, flex_grow=1, opacity=0.5), width=600, height=600, background="black")
    user.app.spawn(panel, rg.Transform(AHEAD))
    user.app.spawn(ui.Panel(width=900, height=900, background="red"), rg.Transform((0, 1.6, -2.5)))
    assert color_at(user, AHEAD) == pytest.approx([137] * 3, abs=2)  # a quarter, in linear light
    inner.restyle(opacity=0)
    panel.restyle(opacity=0.75)
    assert color_at(user, AHEAD) == pytest.approx([137, 0, 0], abs=2)


def test_fading_lays_out_and_paints_nothing_and_what_has_faded_out_is_not_picked():
    app, dots, label = rg.App(), Dots(), ui.Label("1", width=99)
    panel = ui.Panel(ui.Box(dots, border_width=2), label)
    state = app.spawn(panel, rg.Transform(AHEAD))[PanelState]
    with Driver(app) as user:
        solid = state.paint().quads
        for opacity in (0.8, 0.4):
            panel.restyle(opacity=opacity)
            assert not node_of(panel).tree.due
            faded = solid.copy()
            faded[:, 7] *= opacity
            faded[:3, 11] *= opacity  # the boxes' borders
            assert state.paint().quads == pytest.approx(faded)
        for label.text in ("22", "33"):
            assert plan(app).panels.store.rows_of(plan(app).panels.order[0])[-1, 7] == pytest.approx(0.4)
        assert dots.paints == 1
        label.restyle(opacity=0)
        assert (
            user.texts(),
            next(app.raycast(EYE, label.entity[rg.GlobalTransform].position - EYE)).entity,
        ) == ([], panel.entity)
        panel.restyle(opacity=0)
        assert (list(app.raycast(EYE, AHEAD - EYE)), drawn(app, plan(app))) == ([], [])
        panel.restyle(opacity=1)
        assert len(drawn(app, plan(app))) == 1


def test_a_drag_on_a_panel_that_fades_out_is_cancelled():
    app, slider = rg.App(), ui.Slider(0.2)
    app.spawn(panel := ui.Panel(slider), rg.Transform(AHEAD))
    with Driver(app) as user:
        user.hover(slider)
        user.right.trigger = 1
        user.step()
        assert slider.value > 0.3
        panel.restyle(opacity=0)
        user.right.point_at((0.1, 1.6, -2))
        user.step(3)
        assert slider.value == 0.2
