"""What is drawn on top is picked first, shown on pixels."""

import itertools
import math

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.display import Fov
from raygrip.ui.engine.panel_state import PanelState
from tests.support import ROOT, mask_of, pixel_of

from .conftest import PLACE, show

SIZE = 480, 360
EYE = rg.Vec3(0, 1.6, 0)
FLAT = {"padding": 0, "gap": 0, "border_radius": 0, "border_width": 0}


@pytest.fixture(autouse=True)
def no_hands(user):
    user.left.tracked = user.right.tracked = False
    user.step()


def color_at(user, point):
    x, y = pixel_of(point, SIZE, Fov.of_window(SIZE))
    return tuple(user.screenshot(size=SIZE)[int(y), int(x), :3].tolist())


def card(user, color, position, size=400, yaw_deg=0, **options):
    panel = ui.Panel(width=size, height=size, background=color, **FLAT, **options)
    return user.app.spawn(panel, rg.Transform(position, rg.Quat.from_euler(yaw_deg=yaw_deg)))


def picked(user, point):
    return next(user.app.raycast(EYE, rg.Vec3(*point) - EYE)).entity


def test_the_stack_follows_the_hierarchy_then_z_index_then_global_z_index(user):
    def box(name, *children, **style):
        return ui.Box(*children, name=name, **style)

    panel = show(
        user,
        box("a", box("a1", z_index=5), box("a2", z_index=-5), box("under", box("under1"), global_z_index=-1)),
        box("b", box("top", global_z_index=2), box("zero", global_z_index=0), z_index=-1),
        box(
            "c",
            box("gone", box("gone1", global_z_index=9), display="none"),
            box("mid", global_z_index=2, z_index=-1),
        ),
        name="panel",
    )
    expected = ["panel", "under", "under1", "b", "a", "a2", "a1", "c", "zero", "mid", "top"]
    assert [entity.name for entity in panel.stack()] == expected
    panel.children[0].restyle(z_index=-2)
    assert [entity.name for entity in panel.stack()][3] == "a"


def test_only_a_new_image_starts_a_batch(user):
    first, second = (rg.scene.Texture(np.full((4, 4), shade, np.uint8)) for shade in (0, 255))
    images = [ui.Image(bitmap) for bitmap in (first, first, second, first)]
    panel = show(
        user, ui.Label("a"), *images[:2], ui.Label("b", font_weight="bold"), *images[2:], ui.Label("c")
    )
    picture = panel.entity[PanelState].paint()
    assert [batch.image for batch in picture.batches] == [first, second, first]
    assert [batch.start for batch in picture.batches] == [0, *(batch.end for batch in picture.batches[:-1])]
    assert picture.batches[-1].end == len(picture.quads)


@pytest.mark.gl
@pytest.mark.parametrize("with_images", [False, True])
@pytest.mark.parametrize("sunk", range(3))
def test_a_z_of_minus_a_hundred_on_any_line_loses_no_text(user, sunk, with_images):
    other = ui.Font(ROOT / "raygrip/ui/text/fonts/Inter-SemiBold.otf")
    lines = [
        ("First", "#ff0000", {"font_size": 72}),
        ("Second", "#00ff00", {"font": other}),
        ("Third", "#0000ff", {}),
    ]
    boxes = []
    for text, color, style in reversed(lines):
        image = [ui.Image(np.full((8, 8), 0.5), height=12)] * with_images
        boxes.insert(0, ui.Box(ui.Label(f"{text} Text", color=color, **style), *image, *boxes[:1]))
    panel = show(user, boxes[0], place=(0, 1.6, -0.4), background="black", font_size=48)
    before = user.screenshot(size=SIZE)
    assert all(mask_of(before, rgb).sum() > 200 for rgb in np.eye(3) * 255)
    assert len(panel.entity[PanelState].paint().batches) == (3 if with_images else 1)

    boxes[sunk].entity[rg.Transform].position += (0, 0, -100)
    assert np.array_equal(user.screenshot(size=SIZE), before)
    user.step()
    assert {entity[rg.Transform].position.z for entity in panel.entity.descendants()} == {0}


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(12))
def test_the_node_whose_colour_is_at_a_point_is_the_one_picked_there(user, seed):
    random, colors = np.random.default_rng(seed), {}
    palette = itertools.product(range(0, 256, 51), repeat=3)

    def node(depth):
        rgb = next(palette)
        style = {
            **dict(zip(("width", "height"), random.integers(60, 330, 2).tolist(), strict=True)),
            **dict(zip(("left", "top"), random.integers(-80, 300 // (depth + 1), 2).tolist(), strict=True)),
            "z_index": int(random.integers(-2, 3)),
            "global_z_index": int(random.integers(-2, 3)) if random.random() < 0.25 else None,
            "border_radius": int(random.choice([0, 40, 200])),
            "overflow": "hidden" if random.random() < 0.3 else "visible",
            "escape_clip": random.random() < 0.1,
            "position": "absolute",
        }
        if depth == 2 and random.random() < 0.5:
            widget = ui.Image(np.full((style["height"], style["width"], 3), rgb, np.uint8), **style)
        else:
            children = [node(depth + 1) for _ in range(random.integers(1, 4) * (depth < 2))]
            widget = ui.Box(*children, background=np.divide(rgb, 255), **style)
        colors[widget] = rgb
        return widget

    panel = ui.Panel(*(node(0) for _ in range(5)), width=600, height=600, background="#0a141e", **FLAT)
    user.app.spawn(panel, rg.Transform((0, 1.6, -0.75), rg.Quat.from_euler(yaw_deg=random.uniform(-35, 35))))
    for index in random.integers(len(colors), size=2):
        list(colors)[index].entity.visible = False
    expected = {panel.entity: (10, 20, 30)} | {widget.entity: rgb for widget, rgb in colors.items()}
    pixels, fov, seen = user.screenshot(size=SIZE)[..., :3].astype(int), Fov.of_window(SIZE), []
    for x, y in random.integers((60, 20), (SIZE[0] - 60, SIZE[1] - 20), (400, 2)).tolist():
        if np.ptp(pixels[y - 1 : y + 2, x - 1 : x + 2], axis=(0, 1)).max() == 0:  # not on an edge
            direction = (2 * (x + 0.5) / SIZE[0] - 1) * fov.right, (1 - 2 * (y + 0.5) / SIZE[1]) * fov.up, -1
            hit = next(user.app.raycast(EYE, direction), None)
            color = tuple(pixels[y, x].tolist())
            assert color == expected[hit.entity] if hit else color not in expected.values()
            seen.append(hit and hit.entity)
    assert len(set(seen)) > 5


@pytest.mark.gl
@pytest.mark.parametrize(("distance", "yaw_deg"), [(20, 0), (20, 80), (1, 86)])
def test_nothing_z_fights_far_away_or_at_a_grazing_angle(user, distance, yaw_deg):
    layers = [
        ui.Box(background=color, position="absolute", width="100%", height="100%")
        for color in ("red", "lime")
    ]
    size = 600 * distance
    transform = rg.Transform((0, 1.6, -distance), rg.Quat.from_euler(yaw_deg=yaw_deg))
    user.app.spawn(ui.Panel(width=size / 2, height=size / 2, background="red", **FLAT), transform)
    top = ui.Panel(*layers, width=size, height=size, background="red", **FLAT)
    user.app.spawn(top, transform)
    pixels = user.screenshot(size=SIZE)
    x, y = SIZE[0] // 2, SIZE[1] // 2
    reach = max(2, round(50 * math.cos(math.radians(yaw_deg))))
    assert mask_of(pixels[y - 60 : y + 60, x - reach : x + reach], (0, 255, 0), 0).all()
    assert picked(user, transform.position) is layers[1].entity


@pytest.mark.gl
def test_panels_and_meshes_hide_each_other_by_true_depth(user):
    slanted = card(user, "red", PLACE, size=800, yaw_deg=45)
    other = card(user, "blue", PLACE + rg.Vec3(0, -0.25, 0), size=(300), yaw_deg=0)
    wall = user.app.spawn(
        rg.Mesh.box((1, 0.3, 0.002)),
        rg.Material("lime", unlit=True),
        rg.Transform(PLACE + rg.Vec3(0, 0.2, 0)),
    )
    expected = {(-0.1, 0.2): slanted, (0.1, 0.2): wall, (-0.1, -0.25): slanted, (0.1, -0.25): other}
    colors = {slanted: (255, 0, 0), wall: (0, 255, 0), other: (0, 0, 255)}
    for offset, entity in expected.items():
        point = PLACE + rg.Vec3(*offset, 0)
        assert (color_at(user, point), picked(user, point)) == (colors[entity], entity)


@pytest.mark.gl
@pytest.mark.parametrize("near_first", [False, True])
def test_translucent_panels_and_meshes_blend_in_the_order_of_their_depth(user, near_first):
    # The nearer panel is large and off to the side, so its centre is the furthest away.
    layers = [
        lambda: card(user, (1, 0, 0, 0.5), (1.8, 1.6, -1), size=4000),
        lambda: user.app.spawn(
            rg.Mesh.box((0.4, 0.4, 0.01)),
            rg.Material((0, 1, 0, 0.5), unlit=True),
            rg.Transform((0, 1.6, -1.1)),
        ),
        lambda: card(user, (0, 0, 1, 0.5), (0, 1.6, -1.2)),
        lambda: card(user, "black", (0, 1.6, -1.3)),
    ]
    for spawn in layers if near_first else layers[::-1]:
        spawn()
    assert color_at(user, PLACE) == pytest.approx((188, 137, 99), abs=2)  # a half, a quarter and an eighth


@pytest.mark.gl
def test_a_panel_on_top_is_drawn_and_picked_through_what_is_nearer(user):
    top = card(user, "red", (0, 1.6, -3), on_top=True)
    card(user, "blue", (0, 1.6, -1))
    user.app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.6, -0.5)))
    assert (color_at(user, PLACE), picked(user, PLACE)) == ((255, 0, 0), top)


@pytest.mark.gl
def test_hands_look_the_same_while_a_panel_is_on_top(user):
    user.right.tracked, user.right.position, user.right.rotation = True, (0, 1.55, -0.3), rg.Quat()
    user.app.world.insert_resource(rg.Environment(shadows=False))
    user.step()
    before = user.screenshot(size=SIZE)
    card(user, "red", (0, 1.6, 3), on_top=True)
    user.step()
    assert np.abs(user.screenshot(size=SIZE).astype(int) - before).max() <= 6  # blending rounds


@pytest.mark.gl
def test_from_behind_a_panel_is_blank_and_only_itself_is_hit(user):
    panel = ui.Panel(ui.Box(width=300, height=300, background="red"), background="blue")
    entity = user.app.spawn(panel, rg.Transform(PLACE, rg.Quat.from_euler(yaw_deg=180)))
    assert (color_at(user, PLACE), picked(user, PLACE)) == ((0, 0, 255), entity)


@pytest.mark.parametrize("curve_radius", [None, 1])
def test_a_faded_dialog_is_not_dimmed_by_its_own_shade(user, curve_radius):
    white = ui.Box(height=300, background="white")
    user.app.spawn(ui.Dialog("Title", white, opacity=0.95, curve_radius=curve_radius))
    user.step(3)
    assert min(color_at(user, white.entity[rg.GlobalTransform].position)) > 235
