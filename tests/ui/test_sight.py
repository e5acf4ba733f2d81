"""What is shown, picked and painted of scrolled content, against a plain walk of the tree."""

import random

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.drawing import drawing_of
from raygrip.ui.engine.node import node_of
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.geometry import EVERYWHERE

from .conftest import PLACE, show


class Counted(ui.Widget):
    paints = measures = 0

    def paint(self, painter):
        self.paints += 1
        painter.box(painter.rect, "red")

    def content_size(self):
        self.measures += 1
        return 50, 50


def tree(rng, depth):
    style = {
        "background": rng.choice(["teal", "red", None]),
        "z_index": rng.randint(-1, 1),
        "global_z_index": rng.choice([None] * 9 + [-1, 1]),
        "escape_clip": rng.random() < 0.1,
        "border_width": rng.choice([0, 3]),
        "left": rng.choice([0, 0, -30, 40]),
        "top": rng.choice([0, 0, 0, -200]),
        "flex_shrink": 0,
    }
    if not depth:
        return ui.Box(height=rng.choice([20, 45, 700]), border_radius=rng.choice([0, 9]), **style)
    children = [tree(rng, rng.randrange(depth)) for _ in range(4)]
    if rng.random() < 0.7:
        return ui.ScrollView(*children, height=100 * depth, **style)
    return ui.Box(*children, overflow=rng.choice(["hidden", "visible"]), **style)


def clip_of(node):
    if node.parent is None or node.style.escape_clip:
        return EVERYWHERE
    clip, style = clip_of(node.parent), node.parent.style
    inner = node.parent.widget.rect.inset(*[style.border_width] * 4)
    return clip.overlap(inner) if style.overflow == "hidden" else clip


@pytest.mark.parametrize("seed", range(6))
def test_nested_views_show_pick_and_paint_what_a_plain_walk_finds(user, seed):
    rng = random.Random(seed)
    panel = show(user, ui.ScrollView(tree(rng, 3), tree(rng, 3), height=300), width=400)
    state = panel.entity[PanelState]
    views = [node.widget for node in state.stack if isinstance(node.widget, ui.ScrollView)]
    for _ in range(12):
        before = state.paint()
        for view in rng.sample(views, min(2, len(views))):
            view.offset = round(rng.uniform(0, view.max_offset))
        clips = {node: clip_of(node) for node in state.stack}
        clips = {n: c for n, c in clips.items() if c == EVERYWHERE or min(c.overlap(n.widget.rect)[2:]) > 0}
        assert list(state.shown.items()) == list(clips.items())

        for x, y in [(rng.uniform(-40, 440), rng.uniform(-200, 600)) for _ in range(20)]:
            under = [n for n in clips if n.widget.rect.contains(x, y, n.style.border_radius)]
            assert state.nodes_at(x, y) == [node for node in under[::-1] if clips[node].contains(x, y)]

        picture = state.paint()
        corners = [drawing_of(node, state.theme).quads[:, :2] + node.widget.rect[:2] for node in clips]
        assert picture.quads[:, :2] == pytest.approx(np.concatenate(corners), abs=1e-3)
        if picture is not before:
            patched, (start, end) = np.resize(before.quads, picture.quads.shape), picture.changed
            patched[start:end] = picture.quads[start:end]
            assert (picture.version, patched.tolist()) == (before.version + 1, picture.quads.tolist())

        for node in state.stack:
            (x, y), (middle_x, middle_y) = node.widget.rect.center, panel.rect.center
            place = PLACE + rg.Vec3(x - middle_x, middle_y - y, 0) / 1000
            assert node.entity[rg.GlobalTransform].position == pytest.approx(place)


def test_scrolling_lays_out_nothing_and_paints_only_what_comes_into_view(user):
    rows = [Counted() for _ in range(40)]
    view = ui.ScrollView(*rows, height=200, gap=0)
    panel = show(user, view)
    user.step(2)
    marker = user.app.spawn(rg.Transform(), parent=rows[30].entity)
    height, measures = marker[rg.GlobalTransform].position.y, [row.measures for row in rows]
    for view.offset in (0, 10, 20, 1500, 20):
        assert not node_of(panel).tree.due
        panel.entity[PanelState].paint()
        assert marker[rg.GlobalTransform].position.y == pytest.approx(height + view.offset / 1000)
    assert [row.paints for row in rows] == [1] * 5 + [0] * 25 + [1] * 4 + [0] * 6
    assert [row.measures for row in rows] == measures
