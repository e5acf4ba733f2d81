from typing import Annotated

import numpy as np
import pytest

import raygrip as rg
from raygrip.ecs import Changed, WorldError
from raygrip.render.plan.drawables import Drawables
from raygrip.scene import watch


@pytest.fixture
def app():
    return rg.App()


def markers(app, count=3, **material):
    mesh, shared = rg.Mesh.box(0.1), rg.Material("red", **material)
    return [app.spawn(mesh, shared) for _ in range(count)]


def test_each_entity_gets_a_copy_of_its_material_in_its_colour(app):
    entities = markers(app, roughness=0.2, texture=np.ones((1, 1)))
    many, old = rg.Materials(entities), entities[0][rg.Material]
    entities[1].insert(rg.Material(unlit=True))
    many.colors = colors = np.random.default_rng(0).random((3, 4))
    assert entities[0][rg.Material] == old.replace(color=colors[0])
    assert entities[1][rg.Material] == rg.Material(colors[1], unlit=True)
    assert old.color == (1, 0, 0, 1)
    assert np.array_equal(many.colors, colors) and not many.colors.flags.writeable


@pytest.mark.parametrize("blue", ["blue", (0, 0, 1), ["blue"] * 3, np.full((3, 3), (0, 0, 255), np.uint8)])
def test_colours_are_taken_in_every_form(app, blue):
    many = rg.Materials(markers(app))
    many.colors = blue
    assert many.colors.tolist() == [[0, 0, 1, 1]] * 3


@pytest.mark.parametrize(
    ("colors", "message"),
    [
        (np.ones((2, 3)), "each of 5 entities, not 2"),
        (np.ones(5), "colour map"),
        (np.full((5, 3), 255.0), "Divide them by 255"),
        (np.full((5, 3), np.nan), "finite"),
    ],
)
def test_a_refused_array_changes_nothing(app, colors, message):
    many = rg.Materials(markers(app, 5))
    with pytest.raises(ValueError, match=message):
        many.colors = colors
    assert many.colors.tolist() == [[1, 0, 0, 1]] * 5


def test_an_entity_without_a_material_is_named(app):
    entities = markers(app)
    many = rg.Materials(entities)
    entities[1].remove(rg.Material)
    with pytest.raises(WorldError, match="in row 1, has no Material"):
        many.colors = "blue"
    with pytest.raises(WorldError, match="in row 1, has no Material"):
        rg.Materials(entities)
    entities[0].despawn()
    with pytest.raises(WorldError, match="in row 0, is not alive"):
        _ = many.colors
    assert rg.Materials([]).colors.shape == (0, 4)


def test_queries_filters_and_watches_see_new_colours(app):
    entities, seen = markers(app), []

    def note(changed: Annotated[rg.Query[rg.Material], Changed[rg.Material]]):
        seen.append([material.color for material in changed if material.color == (0, 0, 1, 1)])

    app.world.add_systems(rg.Update, note)
    watched = watch(app.world, rg.Material)
    watched.take()
    app.world.step(0.01)
    rg.Materials(entities[:2]).colors = "blue"
    app.world.step(0.01)
    app.world.step(0.01)
    assert list(map(len, seen)) == [0, 2, 0]
    assert watched.take().reshaped == tuple(entities[:2])
    entities[2].insert(rg.Material("green"))
    assert watched.take().reshaped == (entities[2],)


def test_after_any_recolouring_what_is_drawn_is_as_if_described_anew(app):
    random, entities = np.random.default_rng(0), markers(app, 8)
    kept = Drawables(app.world)
    for _ in range(300):
        index, action = random.integers(8), random.integers(6)
        colors = np.column_stack([random.random((8, 3)), random.choice([1, 0.5], 8)])
        if action == 0:
            rg.Materials(entities[index:]).colors = colors[index:]
        elif action <= 2:
            entities[index].insert(rg.Material(colors[0], unlit=random.random() < 0.2))
        elif action == 3:
            entities.pop(index).despawn()
            entities += markers(app, 1)
        else:
            kept.update()
            fresh = Drawables(app.world)
            fresh.update()
            rows = [kept.rows[entity] for entity in entities]
            assert np.allclose(kept.data[rows], fresh.data[rows], atol=1e-6)
            assert np.array_equal(kept._traits[rows], fresh._traits[rows])
            fresh.close()
