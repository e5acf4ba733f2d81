import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import Compound, Hovered, Intangible, Ray, Sphere, Tip
from raygrip.testing import Driver
from raygrip.ui.plugin import UiPlugin

from .rig import Rig, names, ray_at
from .test_presses import pressing, release_at


@pytest.fixture
def rig():
    return Rig(UiPlugin())


def panel(rig, *children, name="panel", depth=2.0, **options):
    """40 cm square."""
    widget = ui.Panel(*children, width=400, height=400, padding=0, gap=0, border_width=0, **options)
    return rig.world.spawn(widget, rg.Transform((0, 0, -depth)), name=name)


def cover(name, **style):
    return ui.Box(name=name, position="absolute", left=100, top=100, width=200, height=200, **style)


def test_a_panel_in_front_spares_the_mesh_search(rig):
    rig.row(5)
    front = panel(rig, depth=0.5)
    rig.pointer()
    assert rig.step() == ["Enter panel", "Over panel"]
    assert rig.shapes.tests == 0
    front.visible = False
    rig.step()
    assert rig.shapes.tests == 1


def test_panels_and_meshes_go_by_true_depth_unless_the_panel_is_on_top(rig):
    rig.row(3)
    panel(rig, name="behind", depth=1.0001)
    panel(rig, name="before", depth=1.9999)
    panel(rig, name="overlay", depth=9, on_top=True)
    assert names(rig.cast(ray_at(0))) == ["overlay", "1", "behind", "before", "2", "3"]


def test_widgets_are_hit_from_the_top_of_the_stack_down(rig):
    panel(rig, cover("raised", z_index=1), cover("first"), cover("second"), cover("unseen", display="none"))
    hits = rig.cast(ray_at(0.05))
    assert names(hits) == ["raised", "second", "first", "panel"]
    assert {(hit.distance, hit.point, hit.normal) for hit in hits} == {(2, (0.05, 0, -2), (0, 0, 1))}
    assert names(rig.cast(ray_at(0.15))) == ["panel"]
    assert rig.cast(ray_at(0.199, 0.199)) == [], "the corner is rounded"


def test_from_behind_a_ray_hits_the_blank_panel_and_a_tip_nothing(rig):
    panel(rig, cover("box"))
    (hit,) = rig.cast(Ray((0, 0, -3), (0, 0, 1)))
    assert (hit.entity.name, hit.normal) == ("panel", (0, 0, -1))
    assert rig.cast(Tip((0, 0, -2.03), (0, 0, -1.97))) == []


def test_a_tip_that_crosses_in_one_frame_and_a_sphere_beside_the_edge_both_touch(rig):
    panel(rig, cover("box"))
    hits = rig.cast(Tip((0, 0, -1.97), (0, 0, -2.03)))
    assert (names(hits), hits[0].distance) == (["box", "panel"], pytest.approx(0.025))
    (hit,) = rig.cast(Sphere((0.23, 0, -1.96), 0.06))
    assert hit.distance == pytest.approx(0.05)
    assert rig.cast(Sphere((0.23, 0, -1.96), 0.04)) == []


def test_hidden_and_intangible_widgets_and_panels_are_not_hit(rig):
    whole = panel(rig, cover("hidden"), cover("ghost"), cover("plain"))
    whole.find("hidden").visible = False
    whole.find("ghost").insert(Intangible())
    assert names(rig.cast(ray_at(0))) == ["plain", "panel"]
    whole.insert(Intangible())
    assert rig.cast(ray_at(0)) == []


def test_a_raycast_skips_a_panel_that_went(rig):
    rig.row(1)
    near, far = panel(rig, cover("box")), panel(rig, cover("box"), depth=3)
    hits = rig.backends.cast(ray_at(0))
    next(hits)
    near.despawn()
    far.despawn()
    assert list(hits) == []


def test_of_two_panels_in_one_plane_the_later_is_always_first(rig):
    wall = rig.world.spawn(rg.Transform((0.3, 0.1, -2), rg.Quat.from_euler(yaw_deg=23, pitch_deg=11)))
    for name, x in (("earlier", -0.07), ("later", 0.03)):
        rig.world.spawn(ui.Panel(width=400, height=400), rg.Transform((x, 0, 0)), name=name, parent=wall)
    for origin in np.random.default_rng(0).uniform(-1, 1, (50, 3)):
        assert names(rig.cast(Ray(origin, wall[rg.Transform].position - origin))) == ["later", "earlier"]


@pytest.mark.parametrize("scale", [0, (1, 0, 1), 1e-200, 1e200, (1, 1, 0), (1, 1, 1e308)])
def test_a_degenerate_panel_raises_nothing(rig, scale):
    rig.square("wall", depth=5, size=9)
    odd = panel(rig, cover("box"))
    odd.parent, odd[rg.Transform].scale = rig.world.spawn(rg.Transform(scale=2)), scale
    for probe in (ray_at(0), Tip((0, 0, 0), (0, 0, -6)), Sphere((0, 0, -4), 2)):
        _, pointer = pressing(rig, probe)
        release_at(rig, pointer, ray_at(1))
        assert rig.cast(probe)[-1].entity.name == "wall"


@pytest.mark.parametrize("grabbable", [(), Compound()], ids=["plain", "one object"])
def test_pressing_one_button_and_releasing_on_another_clicks_nothing(rig, grabbable):
    panel(rig, ui.Button("A", height=200), ui.Button("B", height=200)).insert(grabbable)
    _, pointer = pressing(rig, ray_at(0, 0.1))
    assert [event.split()[0] for event in release_at(rig, pointer, ray_at(0, -0.1))] == ["Release"]


def test_pressing_a_caption_and_releasing_on_the_padding_clicks_the_button(rig):
    clicks = []
    panel(rig, ui.Button("A", lambda: clicks.append(1), height=400, name="button"))
    _, pointer = pressing(rig)
    assert rig.events[-1].entity.name != "button"
    assert release_at(rig, pointer, ray_at(0, 0.15))[0] == "Click button"
    assert clicks == [1]


def test_sliding_between_padding_and_caption_is_one_hover_with_one_pulse():
    app, button, heard = rg.App(), ui.Button("Go", padding=80), []
    app.spawn(ui.Panel(button), rg.Transform((0, 1.5, -1)))
    for kind in (rg.Enter, rg.Leave, rg.Over, rg.Out):
        button.entity.observe(lambda on: heard.append((type(on.event), on.original is button.entity)), kind)
    with Driver(app) as user:
        user.right.position = (0, 1.5, 0)
        for height in [*np.linspace(0.07, 0, 15), *np.linspace(0, 0.07, 15), *[0.07] * 10]:
            user.right.point_at((0, 1.5 + height, -1))
            user.step()
            assert Hovered in button.entity
        assert len(user.pulses) == 1
        assert [kind for kind, _ in heard] == [rg.Enter, rg.Over, rg.Out, rg.Over, rg.Out, rg.Over]
        assert [on_padding for _, on_padding in heard] == [True, True, True, False, False, True]
