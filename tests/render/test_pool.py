import numpy as np
import pytest

import raygrip as rg
from raygrip.render.opengl.spans import Spans
from raygrip.render.plugin import Rendering
from raygrip.testing import Driver

from .conftest import AHEAD, shot


def test_spans_hand_out_each_row_once_and_join_what_comes_back():
    random, spans, taken = np.random.default_rng(0), Spans(200), {}
    for _ in range(2000):
        length = int(random.integers(1, 30))
        if random.random() < 0.5 and (start := spans.find(length)) is not None:
            spans.take(start, length)
            taken[start] = length
        elif taken:
            start = int(random.choice(list(taken)))
            spans.give_back(start, taken.pop(start))
        uses = np.zeros(200, int)
        for start, length in taken.items():
            uses[start : start + length] += 1
        edges = np.flatnonzero(np.diff(uses == 0, prepend=False, append=False))
        assert uses.max() <= 1 and spans.free == list(map(tuple, edges.reshape(-1, 2).tolist()))


@pytest.mark.gl
@pytest.mark.parametrize("color", [(1, 0, 0), (1, 0, 0, 0.5)])
def test_distinct_meshes_take_one_draw(drive, color):
    user = drive(rg.App(), drawing="opengl")
    user.left.tracked = user.right.tracked = False
    for place in np.random.default_rng(0).uniform(-1, 1, (100, 3)):
        user.app.spawn(rg.Mesh.box(0.05), rg.Material(color), rg.Transform(AHEAD + place))
    user.step(2)
    assert (user.draw_stats.instances, user.draw_stats.draw_calls) == (100, 4)  # with each eye's backdrop


def random_mesh(random):
    shape = rg.Mesh.sphere(random.uniform(0.05, 0.2), subdivisions=int(random.integers(3)))
    count = len(shape.vertices)
    extras = shape.normals, random.random((count, 3)), random.random((count, 2))
    return shape.vertices, shape.faces, *(extra if random.random() < 0.7 else None for extra in extras)


def random_geometry(random):
    if (kind := random.choice([rg.Mesh] * 6 + [rg.Lines, rg.PointCloud])) is rg.Mesh:
        return rg.Mesh(*random_mesh(random))
    points = random.normal(0, 0.1, (random.integers(0, 9), 3))
    return rg.Lines(points, width=0.05) if kind is rg.Lines else rg.PointCloud(points, size=0.05)


def change_something(app, random, things, textures):
    def material():
        return rg.Material(
            (*random.random(3), random.choice([1, 1, 0.5])),
            texture=random.choice([None, None, *textures]),
            alpha_cutoff=random.choice([None, None, None, 0.4]),
            double_sided=random.random() < 0.2,
        )

    entity, geometry = things[index := random.integers(len(things))] if things else (None, None)
    action = random.integers(11) if things else 0
    if action <= 3:
        geometry = geometry if action == 3 else random_geometry(random)
        place = rg.Transform(AHEAD + random.uniform(-1, 1, 3), scale=(random.choice([1, 1, -1]), 1, 1))
        things.append((app.spawn(geometry, material(), place), geometry))
    elif action <= 5:
        things.pop(index)[0].despawn()
    elif action == 6:
        entity.insert(material())
    elif action == 7:
        entity.visible = not entity.visible
    elif action == 8:
        random.choice(textures).update(random.random((random.integers(2, 9), 4, random.choice([3, 4]))))
    elif not isinstance(geometry, rg.Mesh):
        geometry.update(
            random.normal(0, 0.1, (count := random.integers(1, 9), 3)), colors=random.random((count, 3))
        )
    elif action == 9:
        geometry.update(*random_mesh(random) if random.random() < 0.5 else [geometry.vertices * 1.1])
    else:
        geometry.recolor(range(6), random.random(3))


@pytest.mark.gl
def test_after_any_changes_the_picture_is_that_of_each_thing_uploaded_anew_and_drawn_alone(monkeypatch):
    from raygrip.render.opengl import pool, uploads

    monkeypatch.setattr("raygrip.testing.device.EYE_SIZE", (16, 16))
    # So that a few meshes fill a page, the largest share none, and uploads are caught half done.
    for name, value in {"PAGE_VERTICES": 128, "PAGE_FACES": 256, "SMALL": 2}.items():
        monkeypatch.setattr(pool, name, value)
    for name, value in {"BYTES_AHEAD": 100, "LEAST_BYTES": 1, "REST_FRAMES": 0}.items():
        monkeypatch.setattr(uploads, name, value)
    app, random, things = rg.App(), np.random.default_rng(0), []
    textures = [rg.Texture(random.random((4, 4, 3))) for _ in range(2)]
    for _ in range(2):
        with Driver(app, drawing="opengl") as user:
            for step in range(150):
                change_something(app, random, things, textures)
                if step % 5 == 0:
                    user.step()
            kept = shot(user)
            assert len(app.world.resource(Rendering).renderer.uploads.pool.pages) > 2
        with monkeypatch.context() as patch, Driver(app) as user:
            patch.setattr(pool, "SMALL", 1000)
            user.step()
            assert np.array_equal(shot(user), kept)


@pytest.mark.gl
def test_the_pool_grows_by_pages_and_gives_them_back(drive):
    user = drive(rg.App(), drawing="opengl")
    user.step()
    pool = user.app.world.resource(Rendering).renderer.uploads.pool
    before, sizes = pool.nbytes, []
    for _ in range(3):
        balls = [
            user.app.spawn(rg.Mesh.sphere(0.001, subdivisions=4), rg.Transform(AHEAD)) for _ in range(30)
        ]
        user.step()
        sizes.append(pool.nbytes)
        for ball in balls:
            ball.despawn()
    user.step()
    assert sizes[0] == sizes[2] > pool.nbytes >= before
