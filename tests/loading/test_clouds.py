"""PCD, XYZ and LAS, and the colours of any cloud."""

import re
import struct
import sys

import numpy as np
import pytest

import raygrip as rg
from raygrip.loading import Intensity

from .files import SQUARE, binary_stl, part, ply, world_points
from .more_files import COLORS, PACKED, POINTS, las, pcd

FORMS = ["ascii", "binary", "binary_compressed"]
STRENGTHS = np.array([10, 4000, 2005, 10], "u2")


def cloud_of(root):
    return part(root)[rg.PointCloud]


def table(*columns, between=" ", point="."):
    rows = zip(*(column for block in columns for column in block.reshape(4, -1).T), strict=True)
    return "".join(between.join(str(value).replace(".", point) for value in row) + "\n" for row in rows)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rgb", [PACKED, PACKED.view("f4"), (PACKED | 0x7F000000).view("i4")], ids="UFI")
def test_pcd_keeps_gaps_and_packed_colours_among_other_fields(load, form, rgb):
    points = POINTS.copy()
    points[1] = np.nan
    content = pcd(form, points, _=np.zeros((4, 3), "u1"), shape=np.ones((4, 33)), rgb=rgb)
    cloud = cloud_of(load("a.pcd", content))
    assert np.array_equal(cloud.points, points, equal_nan=True)
    assert cloud.colors.tolist() == [[*color, 255] for color in COLORS.tolist()]


def test_an_old_pcd_header(load):
    cloud = cloud_of(load("a.pcd", f"# .PCD v.5\rCOLUMNS x y z\rPOINTS 4\rDATA ascii\r{table(POINTS)}"))
    assert np.array_equal(cloud.points, POINTS)


@pytest.mark.parametrize(
    "write",
    [
        lambda: ("a.pcd", pcd("binary", intensity=STRENGTHS)),
        lambda: ("a.xyz", table(POINTS, STRENGTHS)),
        lambda: ("a.las", las(intensity=STRENGTHS)),
        lambda: (
            "a.ply",
            ply(np.c_[POINTS, STRENGTHS], properties="float x, float y, float z, float scalar_Intensity"),
        ),
    ],
)
def test_a_cloud_without_colours_is_grey_by_intensity(load, write):
    entity = part(load(*write()))
    assert np.array_equal(entity[Intensity].values, STRENGTHS)
    assert entity[rg.PointCloud].colors[:, 0] == pytest.approx([40, 255, 149, 40], abs=1)


def test_colours_come_before_intensity_which_can_take_their_place(load):
    entity = part(
        load("a.pts", "2\n{}\n{}\n2\n{}\n{}\n".format(*table(POINTS, STRENGTHS, COLORS).split("\n")))
    )
    cloud = entity[rg.PointCloud]
    assert np.array_equal(cloud.colors[:, :3], COLORS)
    cloud.update(colors=entity[Intensity].colors)
    assert cloud.colors[1].tolist() == [255] * 4


@pytest.mark.parametrize(
    "text",
    [
        table(POINTS, COLORS),
        table(POINTS, COLORS / 255),
        table(POINTS, COLORS, between=", "),
        table(POINTS, COLORS, between=";", point=",").replace("\n", ";\r\n;;;;;;\r\n"),
        table(POINTS, COLORS, between="\t", point=",").replace("\n", "\r"),
        table(POINTS, np.eye(4, 3), COLORS, between="   ", point=","),
        table(POINTS, COLORS, -np.eye(4, 3)).rstrip(),
        "\ufeffScan of hall 3\n\n# by Zoë\n" + table(POINTS, COLORS).replace("\n", " # seen\n\n"),
        "//X,Y,Z,R,G,B\n4\n" + table(POINTS, COLORS, between=","),
        "Name\tBlue\tGreen\tRed\tZ (m)\tY (m)\tX (m)\n"
        + table(np.array(["a b"] * 4), COLORS[:, ::-1], POINTS[:, ::-1], between="\t"),
        '"","x","y","z","red","green","blue"\n"'
        + table(np.arange(4), POINTS, COLORS, between='","').replace("\n", '"\n"')[:-1],
        "x y z rgb\n" + table(POINTS, PACKED),
        "x y z rgb\n" + table(POINTS, PACKED.view("f4")),
        table(POINTS, COLORS, np.full(4, 255)),
        table(POINTS, COLORS, np.arange(4) / 4, -np.eye(4, 3)),
        table(POINTS, np.arange(4), COLORS),
        table(POINTS, COLORS, np.array(["wall", "big tree", "door", "wall"])),
    ],
    ids=range(17),
)
def test_tables_as_people_save_them(load, warnings, text):
    cloud = cloud_of(load("a.xyz", text))
    assert np.array_equal(cloud.points, POINTS)
    assert np.array_equal(cloud.colors[:, :3], COLORS)
    assert warnings() == []


def test_normals_are_not_taken_for_colours(load):
    assert cloud_of(load("a.xyz", table(POINTS, np.eye(4, 3)))).colors is None


def test_the_suffix_tells_colours_from_normals(load):
    assert cloud_of(load("a.XYZRGB", "0 0 0 1 0 0\n")).colors.tolist() == [[255, 0, 0, 255]]
    assert cloud_of(load("a.xyzn", "0 0 0 0.1 0 0.5\n")).colors is None


@pytest.mark.parametrize(("name", "form"), [("a.las", 3), ("a.laz", 3), ("a.laz", 7)])
def test_las_keeps_map_coordinates_and_stands_up(load, monkeypatch, name, form):
    monkeypatch.setattr("raygrip.loading.formats.las.CHUNK_BYTES", 110)
    points, (red, green, blue) = POINTS + np.array([6e5, 5e6, 0]), COLORS.T.astype("u2") * 257
    root = load(name, las(name == "a.laz", form, points, red=red, green=green, blue=blue))
    assert cloud_of(root).points == pytest.approx(points, abs=1e-6)
    assert np.array_equal(cloud_of(root).colors[:, :3], COLORS)
    assert world_points(root)[:, 1] == pytest.approx(POINTS[:, 2], abs=1e-6)
    assert Intensity not in part(root)


def test_a_missing_extra_gives_its_install_command(load, monkeypatch):
    content = las()
    monkeypatch.setitem(sys.modules, "laspy", None)
    with pytest.raises(ImportError, match=r'pip install "laspy\[lazrs\]"'):
        load("a.las", content)


@pytest.mark.parametrize("form", ["ascii", "binary_big_endian"])
def test_packed_colours_in_ply(load, form):
    rows = np.c_[POINTS, PACKED.view("f4")]
    cloud = cloud_of(load("a.ply", ply(rows, form=form, properties="float x, float y, float z, float rgb")))
    assert np.array_equal(cloud.colors[:, :3], COLORS)


def test_faint_splats_are_cut_out(load):
    properties = ", ".join(
        f"float {name}" for name in ("x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "opacity")
    )
    entity = part(load("a.ply", ply(np.c_[POINTS, np.zeros((4, 3)), (-9, 0, 2, 900)], properties=properties)))
    assert entity[rg.PointCloud].colors[:, 3].tolist() == [0, 128, 225, 255]
    assert entity[rg.Material].alpha_cutoff == 0.1


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
def test_ply_with_a_bare_header_line_and_old_line_ends(load, form):
    points = np.frombuffer(b"\n\0\x80?", "<f4") + np.zeros((1, 3))  # the data begins with an LF
    header, end, body = ply(points, form=form).partition(b"end_header\n")
    header = (header + end).replace(b"element v", b"Made by hand\nelement v").replace(b"\n", b"\r")
    assert cloud_of(load("a.ply", header + body)).points == pytest.approx(points, abs=1e-9)


def test_a_ply_row_too_many_is_left_out_only_at_the_end(load, warnings):
    content = ply(SQUARE, [(0, 1, 2), (0, 2, 3)])
    assert part(load("a.ply", content.replace(b"face 2", b"face 1")))[rg.Mesh].faces.tolist() == [[0, 1, 2]]
    assert "left out: 1." in warnings()[0]
    with pytest.raises(ValueError, match="more numbers than its header"):
        load("a.ply", content.replace(b"vertex 4", b"vertex 3"))


@pytest.mark.parametrize(
    ("name", "content", "less"),
    [
        ("a.ply", ply(POINTS, form="binary_little_endian"), (b"vertex 4", b"vertex 2")),
        ("a.pcd", pcd("binary"), (b"POINTS 4", b"POINTS 2")),
        ("a.stl", binary_stl([POINTS[:3]] * 2), (b"\2\0\0\0", b"\1\0\0\0")),
    ],
    ids=["ply", "pcd", "stl"],
)
def test_binary_data_beyond_the_header_warns_unless_it_is_padding(load, warnings, name, content, less):
    load(name, content + bytes(4096) + b"\n")
    assert warnings() == []
    load(name, content.replace(*less))
    assert "more than its header declares" in warnings()[0]


@pytest.mark.parametrize(("kind", "rgb"), [(b"F", PACKED | 0xFF000000), (b"U", PACKED.view("f4"))])
def test_a_packed_colour_that_is_not_printed_as_its_type(load, kind, rgb):
    content = re.sub(rb"(TYPE F F F ).", rb"\1" + kind, pcd("ascii", rgb=rgb))
    assert np.array_equal(cloud_of(load("a.pcd", content)).colors[:, :3], COLORS)


@pytest.mark.parametrize(
    ("name", "start"), [("a.xyz", ""), ("a.pcd", "FIELDS x y z\nPOINTS 2\nDATA ascii\n")]
)
def test_the_nans_of_older_windows_programs(load, name, start):
    points = cloud_of(load(name, start + "1 -1.#IND00 1.#QNAN\n4 5 6.#seen\n")).points
    np.testing.assert_array_equal(points, [(1, np.nan, np.nan), (4, 5, 6)])


def patched(content, offset, code, value):
    return content[:offset] + struct.pack(code, value) + content[offset + struct.calcsize(code) :]


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        *(("a.pcd", lambda f=form: pcd(f)[:-9], "truncated") for form in FORMS),
        *(
            ("a.pcd", lambda f=form: pcd(f).replace(b"S 4", b"S 99999999"), "99,999,999 points")
            for form in FORMS
        ),
        ("a.pcd", lambda: pcd("binary").replace(b"S 4", b"S 100000001"), "limit is 100,000,000"),
        ("a.pcd", lambda: pcd("binary").replace(b"SIZE 4 4", b"SIZE 4"), "do not suit its FIELDS"),
        ("a.pcd", lambda: pcd("ascii").replace(b"4.5", b"4,5"), "Line 13.*decimal points"),
        ("a.ply", lambda: ply([(1,)], properties="float packed_position"), "splats are compressed"),
        ("a.xyz", lambda: table(POINTS) * 3000 + "\n1 2\n", "Line 12002 is '1 2'"),
        ("a.xyz", lambda: "1 2 ?\n" + table(POINTS), "Line 1 is"),
        ("a.xyz", lambda: "2\nwater\nO 0 0 0\nH 0.9 0 0\n", "chemist"),
        ("a.xyz", lambda: "1 2 3 " * 30_000, "line of over"),
        ("a.pts", lambda: "5\n" + table(POINTS), "4 of its 5 points"),
        ("a.csv", lambda: "time,force,torque\n" + table(POINTS, between=","), "does not name the columns"),
        ("a.csv", lambda: "x,y,z\n0,5,1,5,2,5\n", "6 values under 3 names"),
        ("a.csv", lambda: "x,y,z\n1,2,3\n#N/A,2,3\n", "Line 3 is"),
        ("a.csv", lambda: "x,y,z,intensity\n1,2,3,\n", "Line 2 is.*numbers for x, y, z, intensity should"),
        ("a.csv", lambda: "x,y,z\n0,0,0\n1,5,2,5,3,5\n", "Line 3 .* more than 3 values"),
        ("a.xyz", lambda: "1 2 3\n4 5 67 8 9\n", "Line 2 .* more than 3 values"),
        ("a.xyz", lambda: "1,5, 2,5, 3,5\n", "Line 1 .*decimal points"),
        ("a.xyz", lambda: "0.5\t2\t3\n1,234\t2\t3\n", "Line 2 .*one decimal mark"),
        ("a.xyz", lambda: "1 234,5\t2\t3\n", "Line 1 .*none for thousands"),
        ("a.xyz", lambda: "#DIV/0!\t2\t3\n1\t2\t3\n", "Line 1 is"),
        ("a.xyz", lambda: "1 2 3\n#N/A 2 3\n", "Line 2 is"),
        ("a.csv", lambda: "x,y,z\nNA,NA,NA\n1,2,3\n", "Line 2 is"),
        ("a.csv", lambda: "x,y,z\n,,1\n1,2,3\n", "Line 2 is"),
        ("a.ply", lambda: ply(SQUARE, [(0, 1, 2.5)]), "not a whole number"),
        ("a.las", lambda: las()[:-1], "3 of its 4 points"),
        ("a.las", lambda: patched(las(), 100, "<I", 2**32 - 1), "truncated"),
        ("a.las", lambda: patched(las(), 107, "<I", 2**32 - 1), "limit is 100,000,000"),
        ("a.las", lambda: patched(las(), 131, "<d", np.nan), "scale or offset"),
        ("a.las", lambda: patched(las(), 163, "<d", np.inf), "scale or offset"),
        ("a.laz", lambda: las(True)[:-20], "truncated"),
        ("a.laz", lambda: patched(las(True), 107, "<I", 99_999_999), "damaged or truncated"),
    ],
)
def test_refusals(load, name, write, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        load(name, write())


@pytest.mark.parametrize("between", [",", ";", "\t"])
def test_a_quoted_note_may_hold_the_separator(load, between):
    content = 'note|x|y|z\n"kerb| north"|1|2|3\ntree|4|5|6\n'.replace("|", between)
    assert cloud_of(load("a.csv", content)).points.tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("between", [",", ";", "\t"])
def test_a_hash_in_a_note_is_text_and_after_a_number_a_comment(load, between):
    content = "note|x|y|z\npoint #1|1|2|3 # first| of two\n# none\nC#|4|5|6\n".replace("|", between)
    assert cloud_of(load("a.csv", content)).points.tolist() == [[1, 2, 3], [4, 5, 6]]
