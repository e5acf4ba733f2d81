import threading

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui

from .conftest import AHEAD, color_at

pytestmark = pytest.mark.gl

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255] * 3
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)
CORNERS = [AHEAD + offset for offset in ((-0.3, 0.3, 0), (0.3, 0.3, 0), (-0.3, -0.3, 0), (0.3, -0.3, 0))]


def screen(user, texture, mesh=None, **material):
    material = rg.Material(texture=texture, unlit=True, **material)
    return user.app.spawn(mesh or rg.Mesh.plane(1), material, rg.Transform(AHEAD))


def corners(user):
    return [color_at(user, point).tolist() for point in CORNERS]


@pytest.mark.parametrize("mesh", [rg.Mesh.plane(1), rg.Mesh.box((1, 1, 0.01)), rg.Mesh.sphere(0.6)])
def test_a_picture_stands_upright_and_unmirrored(user, mesh):
    screen(user, rg.Texture(QUARTERS, smooth=False), mesh)
    assert corners(user) == [RED, GREEN, BLUE, WHITE]


def test_the_newest_picture_from_another_thread_shows_on_meshes_and_panels(user):
    texture = rg.Texture(np.zeros((4, 4)))
    screen(user, texture)
    image = ui.Image(texture, width=400)
    user.app.spawn(ui.Panel(image), rg.Transform((1, 1.6, -2)))
    assert color_at(user, AHEAD).tolist() == [0, 0, 0]
    frames = [np.full((4, 4, 3), RED, np.uint8), np.full((3, 6, 3), GREEN, np.uint8)]
    camera = threading.Thread(target=lambda: [texture.update(frame) for frame in frames])
    camera.start()
    camera.join()
    user.step()
    assert color_at(user, AHEAD).tolist() == color_at(user, (1, 1.6, -2)).tolist() == GREEN
    assert image.rect.height == 200


def test_a_texture_that_gains_alpha_turns_translucent_and_a_cutoff_makes_holes(user):
    user.app.spawn(rg.Mesh.plane(2), rg.Material("black", unlit=True), rg.Transform((0, 1.6, -2.1)))
    texture = rg.Texture(np.ones((2, 2)), smooth=False)
    entity = screen(user, texture)
    assert corners(user) == [WHITE] * 4
    texture.update(np.dstack([np.ones((2, 2, 3)), [[1, 0.5], [0.2, 0]]]))
    assert [red for red, _, _ in corners(user)] == pytest.approx([255, 188, 124, 0], abs=1)
    entity.insert(entity[rg.Material].replace(alpha_cutoff=0.4))
    assert [red for red, _, _ in corners(user)] == [255, 255, 0, 0]


def test_entities_that_share_a_mesh_keep_their_own_textures(user):
    mesh = rg.Mesh.plane(0.3)
    entities = [screen(user, np.array([[color]], np.uint8), mesh) for color in (RED, GREEN, BLUE, WHITE)]
    for entity, corner in zip(entities, CORNERS, strict=True):
        entity[rg.Transform].position = corner
    assert corners(user) == [RED, GREEN, BLUE, WHITE]
    entities[0].insert(rg.Material("black", unlit=True))
    entities[1].insert(rg.Material(texture=np.ones((1, 1)), unlit=True))
    assert corners(user) == [[0, 0, 0], WHITE, BLUE, WHITE]


def test_a_shadow_follows_the_holes_of_its_texture(user):
    user.app.world.insert_resource(rg.Environment(sun=(0, 1, 0)))
    floor, below = rg.Mesh.plane(3, facing=(0, 1, 0)), (0, 0.9, -3)
    user.app.spawn(floor, rg.Material("white"), rg.Transform(below))
    lit = color_at(user, below).tolist()
    texture = rg.Texture(np.ones((2, 2, 4)))
    user.app.spawn(floor, rg.Material(texture=texture, alpha_cutoff=0.5), rg.Transform((0, 2.5, -3)))
    shaded = color_at(user, below).tolist()
    assert shaded != lit
    texture.update(np.zeros((2, 2, 4)))
    assert color_at(user, below).tolist() == lit
    texture.update(np.full((2, 2, 4), 0.8))  # as translucent as the last, so that no instance changes
    assert color_at(user, below).tolist() == shaded
