from urllib.parse import quote

import numpy as np
import pytest

import raygrip as rg
from raygrip.scene import Lines, PointCloud

from .files import SQUARE, TRIANGLE, Gltf, outline, part, parts, png, signed_areas, world_points


def test_hierarchy_names_and_shared_meshes(load):
    file = Gltf(scenes=[{"nodes": [3]}, {"nodes": [0]}], scene=1)
    file.add("meshes", name="wheel", primitives=[file.primitive(), file.primitive(SQUARE[1:])])
    file.add("nodes", name="car", children=[1, 2], translation=(0, 0, 5), scale=(2, 2, 2))
    file.add("nodes", mesh=0)
    file.add("nodes", name="spare", mesh=0, translation=(1, 0, 0))
    file.add("nodes", name="elsewhere")
    root = load("toy.glb", file.glb())
    two = [(None, []), (None, [])]
    assert outline(root) == ("toy", [("car", [("wheel", two), ("spare", two)])])
    assert root.find("wheel").children[0][rg.Mesh] is root.find("spare").children[0][rg.Mesh]
    assert root.find("spare")[rg.GlobalTransform].position == (2, 0, 5)


@pytest.mark.parametrize(
    "linear",
    [
        np.diag([1, -2, 3]),
        np.diag([-1, -1, -1]),
        np.diag([1, 0, 1]),
        [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
        [[1, 0.7, 0], [0, 1, 0.2], [0, 0, 1]],
        [[-1, 0.7, 0], [0, 1, 0.2], [0.4, 0, 1]],
    ],
)
def test_any_matrix_is_kept(load, linear):
    matrix, corners = np.eye(4), np.eye(3, dtype="f4")
    matrix[:3, :3], matrix[:3, 3] = linear, (1, 2, 3)
    file = Gltf()
    file.add("nodes", name="odd", mesh=file.mesh(corners), matrix=matrix.T.ravel().tolist())
    assert world_points(load("a.glb", file.glb())) == pytest.approx(corners @ matrix[:3, :3].T + (1, 2, 3))
    fitted = world_points(load("a.glb", file.glb(), fit=0.5))
    assert np.ptp(fitted, axis=0).max() == pytest.approx(0.5)
    assert fitted.min(axis=0) == pytest.approx(-fitted.max(axis=0))


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_lists_strips_and_fans_face_the_same_way(load, mode, order):
    file = Gltf()
    file.mesh(SQUARE, mode=mode, indices=file.accessor(np.array(order, "u1")))
    assert signed_areas(part(load("a.glb", file.glb()))[rg.Mesh]).tolist() == [0.5, 0.5]


def test_points_and_lines(load):
    file = Gltf()
    for mode in range(4):
        file.mesh(SQUARE, mode=mode)
    cloud, *lines = parts(load("a.glb", file.glb()))
    assert np.array_equal(cloud[PointCloud].points, SQUARE)
    assert [entity[Lines].segments.tolist() for entity in lines] == [
        [[0, 1], [2, 3]],
        [[0, 1], [1, 2], [2, 3], [3, 0]],
        [[0, 1], [1, 2], [2, 3]],
    ]


def test_strided_and_sparse_accessors(load):
    file = Gltf()
    view = file.view(np.hstack([TRIANGLE + 9, TRIANGLE]).tobytes(), byteStride=24)
    indices = {"bufferView": file.view(b"\2"), "componentType": 5121}
    sparse = {"count": 1, "indices": indices, "values": {"bufferView": file.view(SQUARE[2].tobytes())}}
    file.add(
        "accessors", bufferView=view, byteOffset=12, componentType=5126, count=3, type="VEC3", sparse=sparse
    )
    file.add("meshes", primitives=[{"attributes": {"POSITION": 0}}])
    assert np.array_equal(world_points(load("a.glb", file.glb())), SQUARE[:3])


@pytest.mark.parametrize(
    ("mode", "alpha", "cutoff"), [("OPAQUE", 1, None), ("BLEND", 0.2, None), ("MASK", 0.2, 0.5)]
)
def test_colours_become_srgb_and_alpha_follows_the_mode(load, mode, alpha, cutoff):
    file = Gltf().textured(alphaMode=mode, doubleSided=True, extensions={"KHR_materials_unlit": {}})
    factors = {"baseColorFactor": (0.214, 1, 0, 0.2), "metallicFactor": 0.3, "roughnessFactor": 0.6}
    file.json["materials"][0]["pbrMetallicRoughness"] |= factors
    colors = file.accessor(np.array([(14146, 0, 65535, 13107)] * 3, "u2"), normalized=True)
    file.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colors
    entity = part(load("a.glb", file.glb()))
    material = entity[rg.Material]
    assert material.color == pytest.approx((0.5, 1, 0, alpha), abs=1e-3)
    assert (material.metallic, material.roughness, material.alpha_cutoff) == (0.3, 0.6, cutoff)
    assert material.unlit and material.double_sided
    assert entity[rg.Mesh].colors[0].tolist() == [128, 0, 255, 255 * alpha]
    assert material.texture.pixels[1, 1].tolist() == [9, 9, 9, 255 if mode == "OPAQUE" else 0]


def test_files_beside_it_with_encoded_names(load, tmp_path, warnings):
    file = Gltf().textured({"uri": "caf%C3%A9%20wall.png"})
    (tmp_path / "Cafe\u0301 wall.PNG").write_bytes(png())
    (tmp_path / "my data.bin").write_bytes(file.data)
    assert part(load("a.gltf", file.text("my%20data.bin")))[rg.Material].texture.size == (2, 2)
    assert warnings() == []


def test_long_base64_with_escaped_slashes(load):
    file, points = Gltf(), np.random.default_rng(1).random((30_001, 3), "f4")
    file.mesh(points, mode=0)
    assert np.array_equal(world_points(load("a.gltf", file.text().replace("/", "\\/"))), points)


@pytest.mark.parametrize("uri", ["gone.png", "https://example.invalid/wall.png", "junk.png"])
def test_a_texture_that_cannot_be_had_warns_once(load, tmp_path, warnings, monkeypatch, uri):
    monkeypatch.setattr("socket.socket", None)
    monkeypatch.setattr("socket.getaddrinfo", None)
    (tmp_path / "junk.png").write_bytes(png()[:45])
    root = load("a.glb", Gltf().textured({"uri": uri}).textured({"uri": uri}).glb())
    assert [entity[rg.Material].texture for entity in parts(root)] == [None, None]
    (warning,) = warnings()
    assert "a.glb" in warning and uri in warning


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"extensionsRequired": ["ACME_magic"]}, "ACME_magic"),
        ({"asset": {"version": "1.0"}}, "version 1.0"),
        ({"nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}, "its own ancestor"),
        ({"nodes": [{"mesh": 4}]}, "number 4 of its 1 meshes"),
        ({"meshes": [{}]}, "'primitives' is missing"),
        ({"accessors": [{"count": 3 * 10**8}]}, "100,000,000 triangles.*limit is 50,000,000"),
    ],
)
def test_refusals(load, change, cause):
    file = Gltf()
    file.mesh()
    file.json |= change
    with pytest.raises(ValueError, match=rf"a\.glb.*{cause}"):
        load("a.glb", file.glb())


def test_a_missing_buffer_and_a_huge_texture_are_refused(load):
    with pytest.raises(ValueError, match=r"a\.gltf.*'gone\.bin'"):
        load("a.gltf", Gltf().textured().text("gone.bin"))
    file = Gltf()
    file.textured({"bufferView": file.view(png(np.zeros((1, 16_385), "u1")))})
    with pytest.raises(ValueError, match=r"a\.glb.*16385 x 1.*16384"):
        load("a.glb", file.glb())


@pytest.mark.parametrize("escape", [r"\u002B", "%2B", r"\r\n+"])
def test_escapes_in_embedded_data_wherever_a_piece_ends(load, monkeypatch, escape):
    points = np.frombuffer(b"\xfb\xef\xbe\x3f" * 9, "<f4").reshape(3, 3) * np.float32([[1], [2], [-1]])
    (file := Gltf()).mesh(points)
    start, mark, data = file.text().partition("base64,")
    assert "+" in data
    for size in range(8, 16):
        monkeypatch.setattr("raygrip.loading.formats.gltf.document.PIECE_BYTES", size)
        root = load("a.gltf", start + mark + data.replace("+", escape))
        assert np.array_equal(part(root)[rg.Mesh].vertices, points)


def test_embedded_data_need_not_be_base64(load):
    (file := Gltf()).mesh()
    root = load("a.gltf", file.text("data:application/octet-stream," + quote(file.data)))
    assert np.array_equal(part(root)[rg.Mesh].vertices, TRIANGLE)


def test_json_in_a_code_page_is_refused_with_the_cure(load):
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        load("a.gltf", '{"asset": {"version": "2.0", "copyright": "Zoë"}}'.encode("cp1252"))
