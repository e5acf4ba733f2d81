import numpy as np
import pytest

import raygrip as rg
from raygrip.picking import HoverMap
from tests.support import sample

from .survey import write_survey

SAMPLE = sample("inspector")


def opened(drive, path, awaited="Save"):
    user = drive(SAMPLE["build"](path))
    user.wait_until(awaited)
    user.right.position = (0.1, 1.7, -0.3)
    return user


def saved(path):
    with np.load(f"{path}.labels.npz") as file:
        return file["classes"][file["labels"]]


def dab(user):
    """Paint one spot, and return where."""
    user.hover("model")
    user.step(30)
    (hit,) = (hit for hits in user.app.world.resource(HoverMap).values() for hit in hits.values())
    for user.right.trigger in (1, 0):
        user.step()
    return hit


def test_a_million_points_are_fitted_scaled_picked_labelled_and_saved(drive, tmp_path):
    path = tmp_path / "survey.ply"
    points = write_survey(path, 1_000_000)
    user = opened(drive, path)
    model = user.find("model")
    assert np.ptp(model[rg.GlobalTransform].bounds, axis=0).max() == pytest.approx(0.7)
    assert user.audit() == []
    user.stretch(model, 1.5)
    assert model[rg.Transform].scale.x == pytest.approx(1.5, rel=0.05)

    user.left.tracked, user.right.position = False, (0.1, 1.7, -0.3)
    hit = dab(user)
    assert "Point {}: None\n{:.3f}, {:.3f}, {:.3f}".format(hit.index, *points[hit.index]) in user.texts()
    user.click("Brush")
    user.click("Plant")
    hit = dab(user)
    assert "Changed" in user.texts()
    user.click("Save")
    near = np.linalg.norm(hit.entity[rg.GlobalTransform].to_world(points) - hit.point, axis=1) <= 0.03
    assert near.sum() > 100
    assert np.array_equal(saved(path), np.where(near, "Plant", "None"))
    assert (hit.entity[rg.PointCloud].colors[near] == (0x2F, 0xD0, 0x7A, 255)).all()


def test_a_meshs_labels_are_saved_on_closing_and_taken_up_again(drive, tmp_path):
    path, ball = tmp_path / "ball.obj", rg.Mesh.sphere(5, subdivisions=4)
    lines = [f"v {x} {y} {z}" for x, y, z in ball.vertices] + [f"f {a} {b} {c}" for a, b, c in ball.faces + 1]
    path.write_text("\n".join(lines))
    user = opened(drive, path)
    user.click("Brush")
    dab(user)
    user.close()
    first = saved(path)
    assert 0 < (first == "Ground").sum() < 20

    user = opened(drive, path)
    dab(user)
    assert any(text.startswith("Point") and "Ground" in text for text in user.texts())
    user.click("Brush")
    user.click("None")
    dab(user)
    user.click("Save")
    assert (saved(path) == "None").all()


def test_labels_of_another_file_are_left_alone(drive, tmp_path):
    path = tmp_path / "survey.ply"
    write_survey(path, 1000)
    np.savez(f"{path}.labels.npz", labels=[0, 1], classes=["a", "b"])
    user = opened(drive, path, "It cannot be opened")
    assert "survey.ply.labels.npz is for other points or classes. Move it away." in user.texts()
    user.close()
    assert saved(path).tolist() == ["a", "b"]


def test_plain_surfaces_show_the_classes_untinted_and_give_the_material_back(drive, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl paint\nKd 1 1 0\n")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    user = opened(drive, tmp_path / "a.obj")
    (part,) = user.find("model").children
    for color in ("white", "yellow"):
        user.click("Plain surfaces")
        assert part[rg.Material].color == rg.Color.of(color)
