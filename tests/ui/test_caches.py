"""Whatever a panel keeps from frame to frame, it looks and picks like one that was just built."""

import random
from dataclasses import dataclass, field

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.display import Fov, View
from raygrip.picking import Backends, Disabled, Ray
from raygrip.render.plan.draw_lists import Planner
from raygrip.scene import Texture
from raygrip.ui.engine.backend import PanelBackend
from raygrip.ui.engine.node import node_of
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.text.atlas import complete_text
from raygrip.xr import Pose

from .conftest import PLACE, inked, show

TEXTS = ["", "1", "7", "10", "48", "Joint", "a few words", "words enough to take more than one line"]
TEXTURES = [Texture(np.full((20, width, 3), width, np.uint8)) for width in (20, 20, 40)]
STYLES = {
    "width": [None, 90, 250, "50%"],
    "padding": [0, 9],
    "height": [None, 40, "50%"],
    "flex_grow": [0, 1],
    "flex_basis": [None, 0, "30%"],
    "flex_wrap": ["nowrap", "wrap"],
    "flex_direction": ["row", "column"],
    "align_items": ["stretch", "start", "center"],
    "position": ["relative", "absolute"],
    "left": [None, -150, 20],
    "overflow": ["visible", "hidden"],
    "display": ["flex", "flex", "none"],
    "escape_clip": [False, True],
    "z_index": [-1, 0, 1],
    "background": [None, "teal"],
    "border_radius": [0, 18],
    "color": [None, "red"],
    "font_size": [None, 15, 31],
}
EDITS = ["content"] * 6 + ["style", "visibility", "scroll", "disable", "add", "remove", "move", "stray"]


@dataclass(eq=False)
class Sketch:
    """All that was asked of a widget, from which it can be built again."""

    kind: type
    content: object = None
    children: list = field(default_factory=list)
    style: dict = field(default_factory=dict)
    visible: bool = True
    disabled: bool = False

    def build(self, widgets):
        parts = [child.build(widgets) for child in self.children] if self.content is None else [self.content]
        widget = widgets[self] = self.kind(*parts, **self.style)
        if self.disabled:
            widget.disabled = True
        return widget if self.visible else widget.attach(rg.ecs.Hidden())

    def all(self):
        return [self, *(each for child in self.children for each in child.all())]


def leaf(rng):
    kind = rng.choice([ui.Label, ui.Label, ui.Button, ui.Image])
    return Sketch(kind, rng.choice(TEXTURES if kind is ui.Image else TEXTS))


def row(rng):
    return Sketch(ui.Row, children=[leaf(rng) for _ in range(3)])


def edit(rng, root, widgets):
    sketches, what = root.all(), rng.choice(EDITS)
    sketch, holder = (
        rng.choice(sketches[1:] or [root]),
        rng.choice([s for s in sketches if s.content is None]),
    )
    widget = widgets[sketch]
    if what == "content" and sketch.kind is ui.Image:
        sketch.content = rng.choice(TEXTURES)
        widget.update(sketch.content)
    elif what == "content" and sketch.content is not None:
        sketch.content = widget.text = rng.choice(TEXTS)
    elif what == "style":
        keyword = rng.choice(list(STYLES))
        sketch.style[keyword] = rng.choice(STYLES[keyword])
        widget.restyle(**sketch.style)
    elif what == "visibility" and sketch is not root:
        sketch.visible = widget.entity.visible = not sketch.visible
    elif what == "scroll":
        for view in (widgets[s] for s in sketches if s.kind is ui.ScrollView):
            view.offset += rng.choice([-40, -3, 5, 60])
    elif what == "disable" and sketch.kind is ui.Button:
        sketch.disabled = widget.disabled = not sketch.disabled
    elif what == "add":
        new, index = rng.choice([leaf, row])(rng), rng.randint(0, len(holder.children))
        holder.children.insert(index, new)
        widgets[holder].add(new.build(widgets), index=index)
    elif what == "remove" and holder.children:
        widgets[holder].remove(widgets[holder.children.pop(rng.randrange(len(holder.children)))])
    elif what == "move":
        transform = widgets[root].entity[rg.Transform]
        transform.position = PLACE + rg.Vec3(rng.uniform(-0.2, 0.2), 0, 0)
        transform.rotation = rg.Quat.from_euler(yaw_deg=rng.uniform(-30, 30))
    elif what == "stray" and sketch is not root:
        rg.Transforms([widget.entity]).positions = [(1, 2, 3)]


def settle(panel):
    """What the panel's systems do in a frame. A view takes two ticks to settle."""
    for _ in range(2):
        for node in node_of(panel).subtree():
            if node.style.display != "none":
                node.widget.tick(0)
    panel.entity[PanelState].restore_places()


def planned_quads(world):
    """What a frame would draw of the world's one panel. It asks only a panel that said it changed."""
    view = View(Pose(rg.Vec3(0, 1.6, 0), rg.Quat()), Fov.of_window((4, 3)), (4, 3), 0, 0)
    with complete_text():
        panels = Planner.of(world).plan([view]).panels
    ((start, count),) = panels.store.spans[panels.order, :2]
    return panels.store.quads[start : start + count].copy()


def observe(panel, rays):
    planned = planned_quads(panel.entity.world)
    surface = panel.entity[PanelState]
    numbers = {node.entity: number for number, node in enumerate(node_of(panel).subtree())}
    picture, backend = surface.paint(), PanelBackend(panel.entity.world, on_top=False)
    return {
        "rects": [node.widget.rect for node in surface.stack],
        "places": [node.entity[rg.Transform].position for node in surface.stack],
        "shown": [(numbers[node.entity], clip) for node, clip in surface.shown.items()],
        "planned": inked(planned).tolist(),
        "quads": inked(picture.quads).tolist(),
        "batches": [(image, len(inked(picture.quads[start:end]))) for image, start, end in picture.batches],
        "backing": picture.backing,
        "hits": [[(numbers[hit.entity], hit.point) for hit in backend.cast(ray)] for ray in rays],
    }


@pytest.fixture(scope="module")
def apps():
    return rg.App(), rg.App()


@pytest.mark.parametrize("seed", range(8))
def test_an_edited_panel_equals_one_that_is_built_afresh(apps, seed):
    rng, widgets = random.Random(seed), {}
    # With room for its bar from the start, so that the view's width does not depend on its past.
    view = Sketch(ui.ScrollView, children=[row(rng) for _ in range(3)], style={"height": 90})
    view.style["padding"] = (0, 24, 0, 0)
    root = Sketch(
        ui.Panel, children=[leaf(rng), row(rng), view, row(rng)], style={"width": [420, None][seed % 2]}
    )
    panel = root.build(widgets)
    apps[0].spawn(panel, rg.Transform(PLACE))
    aims = [PLACE + rg.Vec3(rng.uniform(-0.35, 0.35), rng.uniform(-0.25, 0.25), 0) for _ in range(30)]
    rays = [Ray((0, 1.6, 0), aim - (0, 1.6, 0)) for aim in aims]
    try:
        for _ in range(25):
            for _ in range(rng.randint(1, 3)):
                edit(rng, root, widgets)
            settle(panel)
            copies = {}
            fresh = root.build(copies)
            entity = apps[1].spawn(fresh, panel.entity[rg.Transform].copy())
            settle(fresh)
            if view in copies:
                copies[view].offset = widgets[view].offset
            expected = observe(fresh, rays)
            entity.despawn()
            assert observe(panel, rays) == expected
    finally:
        panel.entity.despawn()


def test_picking_finds_every_shown_widget_that_holds_the_point(user):
    outside, label = ui.Box(position="absolute", left=-90, top=-70, width=40, height=100), ui.Label("1")
    panel = show(user, ui.Row(label, ui.Button("Go")), outside, width=120)
    surface = panel.entity[PanelState]
    for label.text in ("1", "1000000000", "1\n2\n3"):
        for x, y in np.mgrid[-100:300:9, -80:200:8].reshape(2, -1).T.tolist():
            holders = [w for w in surface.shown if w.rect.contains(x, y, w.style.border_radius)]
            assert surface.nodes_at(x, y) == holders[::-1]


def test_a_changed_label_leaves_the_rest_alone(user):
    label = ui.Label("1")
    surface = show(user, ui.Row(label, ui.Button("Go")), width=300).entity[PanelState]
    before, shape = surface.paint(), surface.shape()
    label.text = "1000"
    assert surface.paint().version == before.version + 1
    assert surface.paint().changed[0] > before.backing
    assert surface.shape() is shape


def test_a_panel_fades_when_it_is_moved_under_something_disabled(user):
    panel = show(user, ui.Button("Go"))
    surface, holder = panel.entity[PanelState], user.app.spawn(rg.Transform(), Disabled())
    enabled = surface.paint().quads.tolist()
    panel.entity.parent = holder
    assert surface.paint().quads.tolist() != enabled
    panel.entity.parent = None
    assert surface.paint().quads.tolist() == enabled


def test_a_repaint_that_another_widget_asks_for_while_it_paints_is_not_lost(user):
    class Leader(ui.Widget):
        def paint(self, painter):
            bar.value = 1

    bar = ui.ProgressBar(0)
    surface = show(user, bar, Leader()).entity[PanelState]
    surface.paint()
    bar.value = 0
    surface.root.widget.children[1].repaint()
    empty = len(surface.paint().quads)
    assert len(surface.paint().quads) == empty + 1


def test_a_probe_that_meets_no_panel_gets_the_cheapest_miss(user):
    show(user, ui.Label("Here"))
    world, eye = user.app.world, (0, 1.6, 0)
    assert PanelBackend(world, on_top=False).cast(Ray(eye, (1, 0, -1))) == ()
    assert PanelBackend(world, on_top=True).cast(Ray(eye, (0, 0, -1))) == ()
    assert len(list(world.resource(Backends).cast(Ray(eye, (0, 0, -1))))) == 2
