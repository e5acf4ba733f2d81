"""What beginners write, and the cure that each error must name."""

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devtools.empty_view import explain_if_empty


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        ("cube[rg.Transform].position.x += 1", "position += (1, 0, 0)"),
        ("cube[rg.Transform].rotation.w = 1", "Quat.from_euler"),
        ("cube[rg.Material].color = 'red'", "replace(color=...)"),
        ("cube[rg.Mesh].vertices = []", "update(vertices=...)"),
        ("cube[rg.GlobalTransform].position = 0, 0, 0", "set_world_pose"),
        ("rg.Transform(0, 1, -1)", "one tuple"),
        ("rg.Transform(np.eye(4))", "Transform.from_matrix"),
        ("rg.Transform(rotation=np.eye(3))", "Quat.from_matrix"),
        ("rg.Transform(rotation=(0, 1, 0, 90))", "Quat.from_axis_angle"),
        ("rg.Quat.from_matrix(2 * np.eye(3))", "Transform.from_matrix"),
        ("rg.Transform.from_matrix(cube[rg.GlobalTransform].matrix.T)", "transposed"),
        ("rg.Transform.from_matrix(np.triu(np.ones((4, 4))))", "Apply it to the vertices"),
        ("rg.PointCloud(np.ones((9, 3)), np.arange(9))", "colour map"),
        ("cube.insert(rg.Vec3(0, 1, 0))", "in a Transform"),
        ("cube.insert(np.ones((9, 3)))", "PointCloud"),
        ("cube.insert(rg.Environment())", "insert_resource"),
        ("rg.Button", "from raygrip.ui import Button"),
        ("rg.Cube", "Mesh.box()"),
        ("rg.Materal", "Did you mean 'Material'"),
    ],
)
def test_the_error_names_the_cure(mistake, cure):
    cube = rg.World().spawn(rg.Mesh.box(), rg.Material(), rg.Transform((1, 2, 3)))
    with pytest.raises((AttributeError, TypeError, ValueError)) as raised:
        exec(mistake, {"rg": rg, "np": np, "cube": cube})
    assert cure in str(raised.value)


@pytest.mark.parametrize("seed", range(8))
def test_a_transform_comes_back_from_its_matrix(seed):
    random, world = np.random.default_rng(seed), rg.World()
    first = world.spawn(rg.Transform(random.normal(size=3), random.normal(size=4), random.normal(size=3)))
    second = world.spawn(rg.Transform.from_matrix(first[rg.GlobalTransform].matrix))
    assert second[rg.GlobalTransform].matrix == pytest.approx(first[rg.GlobalTransform].matrix)


@pytest.mark.parametrize(
    ("thing", "position", "is_lost"),
    [
        (lambda: rg.Mesh.box(0.2), (0, 0, 0), True),
        (lambda: rg.Mesh.box(200), (0, 1500, -1000), True),
        (ui.Panel, (0, 1.5, 1), True),
        (ui.Panel, (0, 1.5, -1), False),
        (lambda: rg.Mesh.box((20, 0.1, 20)), (0, 0, 0), False),
    ],
)
def test_an_empty_view_is_explained(caplog, thing, position, is_lost):
    app = rg.App()
    app.spawn(thing(), rg.Transform(position), name="mine")
    explain_if_empty(app.world)
    assert ("nothing is in view" in caplog.text and "'mine'" in caplog.text) == is_lost
