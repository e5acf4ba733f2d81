import copy
import pickle

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import WorldError
from raygrip.picking import Backends, Ray


@pytest.fixture
def app():
    app, random, mesh = rg.App(), np.random.default_rng(0), rg.Mesh.sphere(0.6)
    for place in random.uniform(-3, 3, (300, 3)):
        app.spawn(mesh, rg.Transform(place))
    return app


@pytest.mark.parametrize("form", [tuple, list, np.array, lambda xyz: rg.Vec3(*xyz)])
def test_the_short_way_gives_what_the_general_one_gives(app, form):
    random, count = np.random.default_rng(1), 0
    for length in (np.inf, 2) * 20:
        origin, direction = random.uniform(-3, 3, (2, 3)).tolist()
        random.choice(list(app.world.query(rg.Transform))[4:]).position = random.uniform(-3, 3, 3)
        hits = list(app.raycast(form(origin), form(direction), length))
        assert hits == list(app.world.resource(Backends).cast(Ray(origin, direction, length)))
        count += len(hits)
    assert count > 40


def test_a_hit_that_was_never_read_is_an_ordinary_one(app):
    def first():
        return next(app.raycast((0, 0, 9), (0, 0, -1)))

    hit = first()
    made = rg.Hit(hit.entity, hit.distance, hit.point, hit.normal, hit.index)
    assert (repr(first()), hash(first()), copy.copy(first())) == (repr(made), hash(made), made)
    assert pickle.loads(pickle.dumps(first().point)) == made.point
    assert not hasattr(first(), "position")


def test_it_is_lazy_and_notices_a_move(app):
    hits = app.raycast((0, 0, 9), (0, 0, -1))
    panel = app.spawn(ui.Panel(width=100, height=100), rg.Transform((0, 0, 8)))
    assert next(hits).entity is panel
    bare = rg.App()
    cube = bare.spawn(rg.Mesh.box())
    next(hits := bare.raycast((0, 0, 9), (0, 0, -1)))
    cube[rg.Transform].position = 0, 0, 1
    with pytest.raises(WorldError, match="moved"):
        next(hits)
