"""Where models and their textures come from."""

import io
import os
import sys

import numpy as np
import pytest
from PIL import Image

import raygrip as rg
from raygrip import ui
from raygrip.loading import references
from raygrip.recording import Recording

from .files import PICTURE, TRIANGLE, Gltf, binary_stl, outline, part, parts, png, world_points
from .more_files import COLORS, POINTS

OBJ = "mtllib a.mtl # ours\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"


def put(path, content=b"x"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("written", "place"),
    [
        (r"C:\Users\ana\scan\maps\2024\a.png", "kit/model/maps/2024/a.png"),
        (r"\\server\share\A.PNG", "kit/model/Textures/a.png"),
        ("a.png", "kit/materials/textures/a.png"),
        ("old%20wood.png  # the best", "kit/model/old wood.png"),
        ("100%25 #1.png", "kit/model/100%25 #1.png"),
        ("{uri}/far%20away/a.png", "far away/a.png"),
        ("file://../a.png", "kit/a.png"),
        ("file://server/share/a.png", "kit/model/a.png"),
        ("package://kit/skins/a.png", "kit/skins/a.png"),
        ("package://other/a.png", "other/a.png"),
        ("model://renamed/skins/a.png", "kit/skins/a.png"),
        ("package://installed/a.png", "ros/share/installed/a.png"),
    ],
)
def test_a_texture_is_found(load, tmp_path, monkeypatch, warnings, written, place):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "ros"))
    put(tmp_path / place, png())
    put(tmp_path / "kit/model/a.mtl", f"newmtl m\nmap_Kd {written.format(uri=tmp_path.as_uri())}".encode())
    assert np.array_equal(part(load("kit/model/a.obj", OBJ))[rg.Material].texture.pixels, PICTURE)
    assert warnings() == []


@pytest.mark.parametrize("written", ["https://a.invalid/a.png", "", "..", "b\0.png", "b" * 999, "package://"])
def test_what_is_not_found(tmp_path, written):
    put(tmp_path / "a.png")
    assert references.find(written, tmp_path) is None


def test_a_gltf_buffer_is_found_too(load, tmp_path):
    gltf = Gltf()
    gltf.mesh()
    put(tmp_path / "my data.bin", gltf.data)
    assert np.array_equal(world_points(load("a.gltf", gltf.text("file:///D:/work/my%20data.bin"))), TRIANGLE)


def test_a_name_in_this_computers_code_page_is_found(load, tmp_path, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1251")
    put(tmp_path / "Дуб.png", png())
    put(tmp_path / "a.mtl", "newmtl m\nmap_Kd C:\\Фото\\Дуб.png".encode("cp1251"))
    assert part(load("a.obj", OBJ))[rg.Material].texture is not None


def test_a_missing_texture_keeps_the_colour_and_the_glow(load, tmp_path):
    put(tmp_path / "a.mtl", b"newmtl m\nKd 0.5 0.25 0\nKe 0 1 0\nmap_Kd lost.png")
    material = part(load("a.obj", OBJ))[rg.Material]
    assert (material.color, material.emissive) == ((0.5, 0.25, 0, 1), (0, 1, 0, 1))


def test_names_in_a_code_page_can_be_printed_shown_and_recorded(app, load, tmp_path):
    name = os.fsdecode(b"pi\xe8ce.obj") if sys.platform == "linux" else "a.obj"
    root = load(name, "v 0 0 0\nv 1 0 0\nv 0 1 0\no Щит\nf 1 2 3\no Люк\nf 1 2 3\n".encode("cp1251"))
    names = [root.name, *(child.name for child in root.children)]
    assert len({name.encode() for name in names}) == 3
    with app.record(tmp_path / "a.mcap"):
        app.spawn(ui.Panel(*map(ui.Label, names)))
        app.step()
        for name in names:
            app.mark(name)
        app.step()
    assert list(Recording(tmp_path / "a.mcap").markers.value) == names


def test_bytes_and_file_objects(app, tmp_path):
    content = binary_stl([TRIANGLE])
    with put(tmp_path / "opened.stl", content).open("rb") as file:
        job = app.load_async(file)
    roots = [job.result(), app.load(content, name="raw.STL"), app.load(io.BytesIO(content), name="../io.stl")]
    assert [root.name for root in roots] == ["opened", "raw", "io"]
    assert all(np.array_equal(world_points(root), TRIANGLE) for root in roots)
    with pytest.raises(ValueError, match=r"^cut\.stl cannot be loaded"):
        app.load(content[:-1], name="cut.stl")
    with pytest.raises(TypeError, match="Add a name"):
        app.load(content)
    with pytest.raises(TypeError, match="opened with 'rb'"):
        app.load(io.StringIO(OBJ), name="a.obj")


def test_a_trimesh_scene_keeps_its_graph_and_looks(app):
    trimesh = pytest.importorskip("trimesh")
    box = trimesh.creation.box()
    box.visual.face_colors = np.repeat(COLORS, 3, axis=0)
    skin = trimesh.visual.TextureVisuals(TRIANGLE[:, :2], image=Image.fromarray(PICTURE))
    scene = trimesh.Scene()
    shift = trimesh.transformations.translation_matrix((5e6 + 0.001, 0, 0))
    scene.add_geometry(box, "box", transform=shift)
    scene.add_geometry(trimesh.Trimesh(TRIANGLE, [(0, 1, 2)], visual=skin), "flag", parent_node_name="box")
    scene.add_geometry(trimesh.PointCloud(POINTS, COLORS), "dots")
    root = app.load(scene, name="all")
    assert outline(root) == ("all", [("box", [(None, []), ("flag", [(None, [])])]), ("dots", [(None, [])])])
    faces, flag, dots = parts(root)
    assert np.array_equal(faces[rg.Mesh].colors[::9, :3], COLORS) and faces[rg.Mesh].normals is None
    assert np.array_equal(flag[rg.Material].texture.pixels, PICTURE)
    assert flag[rg.GlobalTransform].position.x == 5e6 + 0.001
    assert np.array_equal(dots[rg.PointCloud].colors[:, :3], COLORS)


def test_a_trimesh_is_loaded_and_not_spawned(app, warnings):
    trimesh = pytest.importorskip("trimesh")
    box = trimesh.primitives.Box((1, 2, 4))
    assert app.load(box, fit=1)[rg.GlobalTransform].bounds[1] == pytest.approx((0.125, 0.25, 0.5))
    assert part(app.load(trimesh.PointCloud(POINTS)))[rg.PointCloud].colors is None
    app.spawn(box)
    assert "Pass it to app.load" in warnings()[0]
    with pytest.raises(ValueError, match="nothing to draw"):
        app.load(trimesh.Trimesh())


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("a.STEP", "step_to_glb('a.STEP', 'a.glb')"),
        ("a.usdz", "usd2gltf -i a.usdz -o a.glb"),
        ("it's $(mine).fbx", "assimp export model.fbx model.glb"),
        ("a.e57", "savetxt('a.xyz'"),
        ("a.urdf.xacro", "xacro a.urdf.xacro -o a.urdf"),
    ],
)
def test_other_formats_are_refused_with_a_conversion(load, name, command):
    with pytest.raises(ValueError) as refusal:
        load(name, "x")
    assert command in str(refusal.value)


@pytest.mark.parametrize("content", [b"P6\n64", b"\x89PNG\r\n\x1a\n\0\0\0\1IHDR\0\0\0\0\0"])
def test_a_texture_with_a_damaged_header_only_warns(load, tmp_path, warnings, content):
    (tmp_path / "skin").write_bytes(content)
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Kd skin\n")
    root = load("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert part(root)[rg.Material].texture is None
    (warning,) = warnings()
    assert "'skin' cannot be read as an image" in warning


def test_the_arcs_of_a_trimesh_path_are_round(app):
    trimesh = pytest.importorskip("trimesh")
    arc = trimesh.path.Path2D([trimesh.path.entities.Arc([0, 1, 2])], [(1, 0), (0, 1), (-1, 0)])
    lines = app.load(arc).children[0][rg.Lines]
    assert np.linalg.norm(lines.points[lines.segments].mean(axis=1), axis=1) == pytest.approx(1, abs=0.01)
