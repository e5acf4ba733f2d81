import math
from collections import Counter

import numpy as np
import pytest

from raygrip import Material, Mesh

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


@pytest.mark.parametrize(
    ("mesh", "size", "volume"),
    [
        (Mesh.box((1, 2, 3)), (1, 2, 3), 6),
        (Mesh.box(2, radius=0.5), (2, 2, 2), 1 + 3 + 3 * math.pi / 4 + math.pi / 6),
        (Mesh.sphere(1), (2, 2, 2), 4 / 3 * math.pi),
        (Mesh.cylinder(1, 3), (2, 3, 2), 3 * math.pi),
        (Mesh.torus(2, 0.5), (5, 1, 5), math.pi**2),
    ],
    ids=["box", "rounded box", "sphere", "cylinder", "torus"],
)
def test_shapes_are_closed_face_outwards_and_have_their_size(mesh, size, volume):
    corners = mesh.vertices[mesh.faces] + 0.0
    assert np.ptp(mesh.bounds, axis=0) == pytest.approx(size, rel=0.01)
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(volume, rel=0.02)
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert (np.einsum("fk,fck->fc", facing, mesh.normals[mesh.faces]) > 0).all()
    edges = Counter((tuple(face[i]), tuple(face[i - 1])) for face in corners.tolist() for i in range(3))
    assert edges == Counter((b, a) for a, b in edges.elements())


def test_arrays_are_copied_and_read_only():
    vertices = np.array(TRIANGLE, np.float32)
    mesh = Mesh(vertices, [[0, 1, 2]])
    vertices[1] = 7
    assert mesh.vertices[1].tolist() == [1, 0, 0]
    with pytest.raises(ValueError, match="WRITEABLE"):
        mesh.faces.flags.writeable = True


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Mesh(TRIANGLE, [[0, 1, 3]]), r"\[0, 1, 3\] in row 0, but there are 3 vertices"),
        (lambda: Mesh(TRIANGLE, [[0, 1, -1]]), "in row 0"),
        (lambda: Mesh(TRIANGLE, [0, 1, 2]), r"shape \(n, 3\), not \(3,\)"),
        (lambda: Mesh([*TRIANGLE[:2], (0, math.nan, 0)], [[0, 1, 2]]), "row 2"),
        (lambda: Mesh.box(-1), "greater than zero"),
        (lambda: Material("tomatoe"), "Did you mean 'tomato'"),
        (lambda: Material((255, 0, 0)), "Divide bytes by 255"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_material_is_immutable_and_replaced():
    material = Material("tomato", roughness=0.2)
    assert material.replace(color="teal") == Material("#008080", roughness=0.2)
    with pytest.raises(AttributeError):
        material.color = "teal"
