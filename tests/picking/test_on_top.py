import pytest

import raygrip as rg
from raygrip.interaction.visuals import OverlaySwitch
from raygrip.picking import Intangible
from raygrip.testing import Driver

TOP, BOX = rg.Material(on_top=True), rg.Mesh.box(0.3)


def hits(app):
    return [hit.entity for hit in app.raycast((0, 1.5, 0), (0, 0, -1))]


@pytest.mark.parametrize("shape", [BOX, rg.PointCloud([(0, 0, 0)], size=0.1)])
def test_it_is_hit_first_for_just_as_long_as_it_is_on_top(shape):
    app = rg.App()
    wall = app.spawn(BOX, rg.Transform((0, 1.5, -1)))
    assert hits(app) == [wall]
    mark = app.spawn(shape, TOP, rg.Transform((0, 1.5, -2)))
    assert hits(app) == [mark, wall]
    for change, undo, left in [
        (lambda: mark.insert(rg.Material()), TOP, [wall, mark]),
        (lambda: mark.remove(rg.Material), TOP, [wall, mark]),
        (lambda: mark.remove(type(shape)), shape, [wall]),
        (lambda: mark.insert(rg.Transform((5, 0, 0))), rg.Transform((0, 1.5, -2)), [wall]),
    ]:
        change()
        assert hits(app) == left
        mark.insert(undo)
        assert hits(app) == [mark, wall]
    mark.insert(Intangible())
    assert hits(app) == [wall]
    mark.remove(Intangible)
    assert hits(app) == [mark, wall]
    mark.despawn()
    other = app.spawn(BOX, rg.Transform((0, 1.5, -3)))
    assert hits(app) == [wall, other]


def test_it_is_clicked_through_a_wall_and_the_rays_are_drawn_over_it():
    app, clicks = rg.App(), []
    app.spawn(rg.Mesh.plane(5), rg.Transform((0, 1.5, -1)))
    with Driver(app) as user:
        user.step()
        mark = app.spawn(BOX, TOP, rg.Transform((0, 1.5, -2)))
        mark.observe(clicks.append, rg.Click)
        user.click(mark)
        assert len(clicks) == 1 and app.world.resource(OverlaySwitch).on
        mark.visible = False
        user.step()
        assert not app.world.resource(OverlaySwitch).on
