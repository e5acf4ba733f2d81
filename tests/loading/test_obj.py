import numpy as np
import pytest

import raygrip as rg
from raygrip.loading.formats import number_parser
from raygrip.scene import Lines, PointCloud

from .files import PICTURE, SQUARE, outline, part, parts, png, signed_areas

CORNERS = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"


def test_objects_and_groups_have_a_child_for_each_material(load, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 1 0 0\nd 0.5\nPm 1\nnewmtl blue\nKd 0 0 1\nTr 1\n")
    faces = (
        "o left arm\nusemtl red\nf 1 2 3\nusemtl blue\nf 1 3 4\nusemtl red\nf 2 3 4\no b\ng hand\nf 1 2 4\n"
    )
    root = load("a.obj", "mtllib a.mtl\n" + CORNERS + faces)
    assert outline(root) == ("a", [("left arm", [(None, [])] * 2), ("b", [("hand", [(None, [])])])])
    assert [(len(e[rg.Mesh].faces), e[rg.Material].color, e[rg.Material].metallic) for e in parts(root)] == [
        (2, (1, 0, 0, 0.5), 1),
        (1, (0, 0, 1, 1), 0),
        (1, (1, 0, 0, 0.5), 1),
    ]


@pytest.mark.parametrize(
    "name", [r"Maps\brique é.png", r"C:\Users\me\beside.png", "-bm 1 -s 1 1 1 beside.png"]
)
def test_textures_are_found_and_uvs_start_at_the_top(load, tmp_path, warnings, name):
    (tmp_path / "maps").mkdir()
    for path in ("maps/brique é.png", "beside.png"):
        (tmp_path / path).write_bytes(png())
    (tmp_path / "my wall.mtl").write_bytes(f"\ufeffnewmtl m\r\nKd 0 0 0\r\nmap_Kd {name}\r\n".encode())
    entity = part(load("a.obj", f"mtllib my wall.mtl\n{CORNERS}vt 0 0\nvt 1 0.25\nusemtl m\nf 1/1 2/2 3/2\n"))
    assert np.array_equal(entity[rg.Material].texture.pixels, PICTURE)
    assert entity[rg.Material].color == (1, 1, 1, 1)
    assert entity[rg.Mesh].uvs[:2].tolist() == [[0, 1], [1, 0.75]]
    assert warnings() == []


@pytest.mark.parametrize(
    ("library", "named"), [("gone.mtl", "gone.mtl"), ("a.mtl", "gone.png"), ("b.mtl", "'m'")]
)
def test_what_is_missing_warns_once(load, tmp_path, warnings, library, named):
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Kd gone.png\nnewmtl n\nmap_Kd gone.png\n")
    (tmp_path / "b.mtl").write_text("")
    root = load("a.obj", f"mtllib {library}\n{CORNERS}usemtl m\nf 1 2 3\nusemtl n\nf 1 3 4\n")
    assert [entity[rg.Material].texture for entity in parts(root)] == [None, None]
    (warning,) = warnings()
    assert named in warning


def test_vertices_keep_their_order_and_seams_add_copies(load):
    mesh = part(load("a.obj", CORNERS + "vn 0 0 5\nvn 1 0 0\nf 3//1 4//1 1//1\nf 1//2 2//2 3//2\n"))[rg.Mesh]
    assert np.array_equal(mesh.vertices[:4], SQUARE)
    assert np.array_equal(mesh.vertices[mesh.faces], SQUARE[[[2, 3, 0], [0, 1, 2]]])
    assert mesh.normals[mesh.faces].tolist() == [[[0, 0, 1]] * 3, [[1, 0, 0]] * 3]


def test_a_normal_of_zero_takes_that_of_its_triangle(load):
    mesh = part(load("a.obj", CORNERS + "vn 0 0 1\nvn 0 0 0\nf 1//1 2//2 3\n"))[rg.Mesh]
    assert mesh.normals[:3].tolist() == [[0, 0, 1]] * 3


@pytest.mark.parametrize("start", range(8))
@pytest.mark.parametrize("direction", [1, -1])
def test_concave_polygons_are_covered_exactly(load, start, direction):
    shape = [(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)][::direction]
    text = "".join(f"v {x} {y} 0\n" for x, y in shape[start:] + shape[:start]) + "f 1 2 3 4 5 6 7 8"
    areas = signed_areas(part(load("a.obj", text))[rg.Mesh]) * direction
    assert len(areas) == 6 and areas.min() >= 0 and areas.sum() == 5


@pytest.mark.parametrize("block_bytes", [1, 30, 1000])
def test_negative_indices_comments_and_continued_lines(load, monkeypatch, block_bytes):
    monkeypatch.setattr(number_parser, "BLOCK_BYTES", block_bytes)
    text = "# hello\nv 0 0 0\n\tv  1 0 0 # right\nv 1 1 0\nf -3 -2 \\\r\n -1\n\nv 0 1 0 1 0 0\nf 1/ -2// -1"
    mesh = part(load("a.obj", text))[rg.Mesh]
    assert mesh.faces.tolist() == [[0, 1, 2], [0, 2, 3]]
    assert mesh.colors[2:].tolist() == [[255, 255, 255, 255], [255, 0, 0, 255]]


def test_lines_points_and_bare_vertices(load):
    lines, points = parts(load("a.obj", CORNERS + "l 1 2 3\nl 4/1 1/1\np 4 2\n"))
    assert lines[Lines].segments.tolist() == [[0, 1], [1, 2], [3, 0]]
    assert np.array_equal(points[PointCloud].points, SQUARE[[3, 1]])
    assert np.array_equal(part(load("b.obj", CORNERS))[PointCloud].points, SQUARE)


def test_numbers_are_read_as_python_reads_them(load):
    short = [
        "1",
        "-0.1",
        "+.5",
        "5.",
        "1e3",
        "1.25E-07",
        "5412345.678",
        "1e+000",
        "-inf",
        "NaN",
        "007",
        "0.3",
    ]
    rng = np.random.default_rng(0)
    long = [f"{value:.25g}" for value in rng.normal(size=300) * 10.0 ** rng.integers(-30, 30, 300)]
    rows = np.reshape(short + long, (-1, 3))
    read = part(load("a.obj", "".join(f"v {' '.join(row)}\n" for row in rows)))[PointCloud].points
    np.testing.assert_array_equal(read[:4], rows[:4].astype(float))
    np.testing.assert_allclose(read, rows.astype(float), rtol=1e-15)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("v 1 2", "Line 5 is 'v 1 2'.*truncated"),
        ("v 1,5 2,5 3,5", "Line 5.*decimal points"),
        ("f 1 2", "Line 5.*three or more"),
        ("f 0 1 2", "Line 5.*count from 1"),
        ("f 1 2 2.5", "Line 5.*whole numbers"),
        ("f 1 2 9", "number 9 of its 4 vertices"),
        ("vt 0 0", "truncated"),
    ],
)
def test_refusals(load, line, cause):
    with pytest.raises(ValueError, match=rf"a\.obj.*{cause}"):
        load("a.obj", CORNERS + line)


def test_names_in_a_windows_code_page_stay_apart_and_can_be_printed(load, tmp_path):
    names, colors = ("Tür", "Tör"), ("1 0 0", "0 0 1")
    library = "".join(f"newmtl {name}\nKd {color}\n" for name, color in zip(names, colors, strict=True))
    (tmp_path / "a.mtl").write_bytes(library.encode("cp1252"))
    parts = "".join(f"o {name}\nusemtl {name}\nf 1 2 3\n" for name in names)
    root = load("a.obj", f"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n{parts}".encode("cp1252"))
    assert [part.name.encode() for part in root.children] == [rb"T\xfcr", rb"T\xf6r"]
    assert [part.children[0][rg.Material].color[:3] for part in root.children] == [(1, 0, 0), (0, 0, 1)]


@pytest.mark.parametrize(("name", "code_page"), [("表", "cp932"), ("功", "cp950"), ("診", "gbk")])
def test_a_name_that_ends_in_the_byte_of_a_backslash_continues_no_line(load, name, code_page):
    assert name.encode(code_page).endswith(b"\\")
    root = load("a.obj", f"{CORNERS}o {name}\nf 1 2 3\nf 1 3 4\n".encode(code_page))
    assert len(part(root)[rg.Mesh].faces) == 2


@pytest.mark.parametrize(
    "text",
    [
        "newmtl Paint\nKd 1,0,0.2",
        "newmtl Paint\nKd 1,0 0 0,2",
        "newmtl Paint\nKd 1, 0, 0.2 # 3 coats",
        "newmtl Paint\nKd 255 0 51",
        "newmtl PAINT # for the hull\nKd 1 0 0.2\nnewmtl Paint #2\nKd 0 0 0",
        "newmtl Paint\nKd 1 0 0.2\nnewmtl paint\nKd 0 0 0",
    ],
)
def test_materials_as_people_type_them(load, tmp_path, warnings, text):
    (tmp_path / "a.mtl").write_text(text)
    root = load("a.obj", f"mtllib a.mtl\n{CORNERS}usemtl Paint\nf 1 2 3\n")
    assert (part(root)[rg.Material].color, warnings()) == (pytest.approx((1, 0, 0.2, 1)), [])


def test_a_material_file_in_utf_16_is_named(load, tmp_path, warnings):
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 1 0 0\n", "utf-16")
    load("a.obj", f"mtllib a.mtl\n{CORNERS}usemtl red\nf 1 2 3\n")
    assert "'a.mtl' is UTF-16" in warnings()[0]


@pytest.mark.parametrize("stray", ["v\xa05 5 5", "\ufeffv 5 5 5", "4 5 6", "vertex 1 2 3"])
def test_a_line_that_is_not_understood_is_named_once(load, warnings, stray):
    load("a.obj", f"{CORNERS}\ufeff# joined here\nshadow_obj b.obj\n{stray}\n{stray}\nf 1 2 3\n")
    assert [f"Line 7 is {stray!r}" in warning for warning in warnings()] == [True]
