import struct

import numpy as np
import pytest

import raygrip as rg
from raygrip.scene import Lines, PointCloud

from .files import SQUARE, TRIANGLE, binary_stl, outline, part, ply, png, text_stl, world_points

forms = pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
XYZ = "double x, double y, double z"


@forms
def test_a_cloud_keeps_every_point_in_order(load, form):
    rows = [(3, 2, 1, 255, 0, 0), (np.nan, 0, 0, 0, 0, 0), (3, 2, 1, 1, 1, 1), (0, 0, 0, 0, 9, 0)]
    cloud = part(load("a.ply", ply(rows, (), form, XYZ + ", uchar red, uchar green, uchar blue")))[PointCloud]
    np.testing.assert_array_equal(np.hstack([cloud.points, cloud.colors[:, :3]]), rows)


@pytest.mark.parametrize(
    ("kind", "given"), [("float", (1, 0.2, 0)), ("float", (255, 51, 0)), ("ushort", (65535, 13107, 0))]
)
def test_colours_of_any_range_and_an_alpha_that_was_left_empty(load, kind, given):
    properties = f"{XYZ}, {kind} red, {kind} green, {kind} blue, uchar alpha"
    cloud = part(load("a.ply", ply([(0, 0, 0, *given, 0)], properties=properties)))[PointCloud]
    assert cloud.colors.tolist() == [[255, 51, 0, 255]]


@forms
def test_faces_of_mixed_sizes(load, form):
    mesh = part(load("a.ply", ply(SQUARE, [(3, 2, 1), (0, 1, 2, 3)], form)))[rg.Mesh]
    assert np.array_equal(mesh.vertices, SQUARE)
    assert mesh.faces.tolist() == [[3, 2, 1], [0, 1, 2], [0, 2, 3]]


@forms
def test_a_georeferenced_cloud_is_fitted_and_picked(app, load, form):
    points = [(512345.678 + x / 100, 5412345.678 + y / 100, 300.0) for y in range(101) for x in range(11)]
    points = np.round(points, 3)
    root = load("a.ply", ply(points, (), form, XYZ), fit=2)
    assert np.array_equal(part(root)[PointCloud].points, points)
    assert part(root)[PointCloud].size == pytest.approx(0.0125, rel=0.01)
    assert root[rg.Transform].scale == (1, 1, 1)
    assert world_points(root)[[0, -1]] == pytest.approx(np.array([(-0.1, -1, 0), (0.1, 1, 0)]), abs=1e-6)
    assert next(app.raycast((0.02, 0.04, 1), (0, 0, -1))).index == 52 * 11 + 6


def test_an_outlier_and_twins_do_not_change_the_size_of_points(load):
    grid = [(x, y, 0) for x in range(20) for y in range(20)]
    assert part(load("a.ply", ply([*grid, (1e5, 0, 0)])))[PointCloud].size == 1.25
    assert part(load("a.ply", ply([*grid, *grid, (1e5, 0, 0)])))[PointCloud].size == 1.25


def with_element(declaration, rows):
    start, _, vertices = ply(SQUARE).decode().partition("element face")
    return (
        start
        + declaration.replace("; ", "\nproperty ")
        + "\nend_header"
        + vertices.split("end_header")[1]
        + rows
    )


def test_face_colours_corner_uvs_and_edges(load, tmp_path):
    faces = "element face 2; list uchar int vertex_index; uchar red; uchar green; uchar blue"
    mesh = part(load("a.ply", with_element(faces, "3 0 1 2 9 0 0\n3 0 2 3 0 9 0\n")))[rg.Mesh]
    assert mesh.colors[mesh.faces, 0].tolist() == [[9] * 3, [0] * 3]
    (tmp_path / "a b.png").write_bytes(png())
    faces = (
        "comment TextureFile a b.png\nelement face 1; list uchar int vertex_index; list uchar float texcoord"
    )
    entity = part(load("a.ply", with_element(faces, "3 0 1 2 6 0 0 1 0 1 1\n")))
    assert entity[rg.Mesh].uvs.tolist() == [[0, 1], [1, 1], [1, 0]]
    assert entity[rg.Material].texture.size == (2, 2)
    edges = "element edge 1; int vertex1; int vertex2"
    assert part(load("a.ply", with_element(edges, "3 1\n")))[Lines].segments.tolist() == [[3, 1]]
    lines = part(load("a.ply", with_element(edges + "; uchar r; uchar g; uchar b", "3 1 7 8 9\n")))[Lines]
    assert np.array_equal(lines.points, SQUARE[[3, 1]]) and lines.colors.tolist() == [[7, 8, 9, 255]] * 2


def test_a_binary_stl_may_start_with_solid_and_end_with_padding(load):
    root = load("a.stl", binary_stl([TRIANGLE, SQUARE[1:]], b"solid part") + bytes(64))
    assert np.array_equal(world_points(root), [*TRIANGLE, *SQUARE[1:]])


def test_the_solids_of_a_text_stl_are_nodes(load):
    root = load("a.stl", text_stl([TRIANGLE], "Left part") + text_stl([SQUARE[1:]], "b").upper())
    assert outline(root) == ("a", [("Left part", [(None, [])]), ("B", [(None, [])])])
    assert np.array_equal(world_points(root), [*TRIANGLE, *SQUARE[1:]])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ply", ply(SQUARE).replace(b"vertex 4", b"vertex 100000001"), "limit is 100,000,000"),
        ("a.ply", ply(SQUARE).replace(b"face 0", b"face 50000001"), "limit is 50,000,000"),
        ("a.ply", ply(SQUARE).replace(b"property float z\n", b""), "more numbers than its header"),
        ("a.ply", ply(SQUARE).replace(b"float x", b"quad x"), "unknown line 'property quad x'"),
        ("a.ply", ply(SQUARE).replace(b"float x", b"float east"), "need x, y and z, but have east"),
        ("a.ply", ply(SQUARE, [(0, 1, 4)]), "number 4 of its 4 vertices"),
        ("a.ply", ply([]), "nothing to draw"),
        ("a.stl", bytes(80) + struct.pack("<I", 50_000_001), "limit is 50,000,000"),
        ("a.stl", text_stl([]), "nothing to draw"),
        ("a.stl", text_stl([SQUARE]), "three vertices"),
        ("a.stl", b"<p>Not found</p>" * 9, "does not start with 'solid'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(load, name, content, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        load(name, content)
