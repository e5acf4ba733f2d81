"""Other people's files, which are not ours to keep, against what other readers made of them."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import raygrip as rg
from tests.support import ROOT

from .files import parts, world_points

FOLDER = Path(os.environ.get("RAYGRIP_TEST_FILES", ROOT / "no files"))
"""Its expected.json has the counts and bounds of each file, in the file's own units and axes."""
EXPECTED = json.loads((FOLDER / "expected.json").read_text()) if FOLDER.is_dir() else {}
CONVERTERS = {".step": "cascadio", ".fbx": "assimp", ".e57": "pye57"}
Z_UP = (".dae", ".urdf", ".3mf", ".las", ".laz")

pytestmark = pytest.mark.skipif(not EXPECTED, reason="RAYGRIP_TEST_FILES names no folder of files")


@pytest.mark.parametrize("name", EXPECTED or [""])
def test_a_file_is_as_expected_or_is_refused_with_a_conversion(app, warnings, name):
    path, expected = FOLDER / name, EXPECTED[name]
    suffix = path.suffix.lower()
    if suffix in CONVERTERS or "outcome" in expected:
        with pytest.raises(ValueError, match=f"(?s){CONVERTERS.get(suffix, 'node')}"):
            app.load(path)
    elif name == "draco/Box.gltf" and not path.with_name("0.bin").read_bytes().startswith(b"DRACO"):
        with pytest.raises(ValueError, match="not draco encoded"):
            app.load(path)
        pytest.xfail("its 0.bin is that of RiggedSimple.gltf, whose data file has the same name")
    elif suffix == ".hdr":
        rg.Environment(image=path)
    elif "size" in expected:
        rg.Texture(path)
        assert "value_range" in warnings()[0]
        texture = rg.Texture(path, value_range=expected["values"])
        assert (list(texture.size), texture.pixels[..., 0].max()) == (expected["size"], 255)
    else:
        check_model(app.load(path), suffix, expected)


def check_model(root, suffix, expected):
    meshes = [part[rg.Mesh] for part in parts(root) if rg.Mesh in part]
    if "points" in expected:
        assert len(world_points(root)) == expected["points"]
    elif suffix != ".urdf":  # whose spheres and cylinders each reader cuts in its own way
        assert sum(len(mesh.faces) for mesh in meshes) == expected["triangles"]
    posed = "bounds_posed" in expected
    points = root[rg.GlobalTransform].bounds if posed else world_points(root)
    points = points / expected.get("metres_per_unit", 0.001 if suffix == ".3mf" else 1)
    if suffix in Z_UP:
        points = points[:, [0, 2, 1]] * (1, -1, 1)
    bounds = np.array(expected["bounds_posed" if posed else "bounds"])
    share = 1e-3 if "tolerance" in expected or suffix == ".urdf" else 1e-5
    found = np.array([np.nanmin(points, axis=0), np.nanmax(points, axis=0)])
    assert found == pytest.approx(bounds, abs=share * np.ptp(bounds, axis=0).max())
    if suffix == ".urdf":
        assert list(root[rg.Joints].names) == expected["joints"]
        assert sorted(link.name for link in root.descendants() if link.name) == sorted(expected["links"])
    if expected.get("has_rgb") or {"rgb", "rgba"} & set(expected.get("fields", ())):
        colors = parts(root)[0][rg.PointCloud].colors
        assert np.ptp(colors[:, :3], axis=1).any() and (colors[:, 3] == 255).all()
    if "triangle_colours" in expected:
        colors = [rg.Material(name).color for name in expected["triangle_colours"]]
        assert [part[rg.Material].color for part in parts(root)] == colors
    if "texture_colour" in expected:
        assert parts(root)[0][rg.Material].texture.pixels[0, 0, :3].tolist() == expected["texture_colour"]
    if "animations" in expected:
        names = root[rg.Animations].names
        assert all(wanted in (None, name) for wanted, name in zip(expected["animations"], names, strict=True))
