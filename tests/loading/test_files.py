"""What holds for every format."""

import codecs
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import raygrip as rg
from tests.support import ROOT

from .files import TRIANGLE, Gltf, binary_stl, entities, outline, parts, ply, text_stl, world_points

PUBLIC_MODELS = Path(os.environ.get("RAYGRIP_TEST_MODELS", ROOT / "no models"))
"""A folder of model files whose README.md has a table of their names, triangles and extents."""
TEXTS = {
    "text.gltf": Gltf().textured().text().encode(),
    "text.obj": b"o a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    "text.stl": text_stl([TRIANGLE], "a"),
    "text.ply": ply(TRIANGLE, [(0, 1, 2)]),
}
FILES = TEXTS | {
    "binary.glb": Gltf().textured().glb(),
    "binary.stl": binary_stl([TRIANGLE]),
    "binary.ply": ply(TRIANGLE, [(0, 1, 2)], "binary_little_endian"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_windows_would_have_it(load, name):
    content = codecs.BOM_UTF8 + FILES[name].replace(b"\n", b"\r\n") if name in TEXTS else FILES[name]
    root = load(f"Pièce à {name.upper()}", content)
    assert np.array_equal(world_points(root), TRIANGLE)
    assert outline(root)[1] == outline(load(name, FILES[name]))[1]


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_cut_short_is_refused_and_changes_nothing(app, load, name):
    before, content = entities(app), FILES[name]
    # An OBJ file declares no counts, so only a cut inside a statement shows.
    for size in [0, 8, len(content) - 3] if name == "text.obj" else range(0, len(content) - 4, 7):
        with pytest.raises(ValueError, match=f"{name} cannot be loaded. .*(truncated|empty)"):
            load(name, content[:size])
    assert entities(app) == before


def test_fit_centres_the_model_on_a_root_of_scale_one(app, load):
    shelf = app.spawn(rg.Transform((0, 1, 0)))
    root = load("a.stl", binary_stl([TRIANGLE * (40, 20, 1) + 100]), fit=0.4, parent=shelf)
    assert (root.parent, root[rg.Transform].scale, root.visible) == (shelf, (1, 1, 1), True)
    assert root[rg.GlobalTransform].bounds == pytest.approx(np.array([(-0.2, 0.9, 0), (0.2, 1.1, 0)]))


def test_a_tilde_is_the_home_folder(app, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "a.stl").write_bytes(FILES["binary.stl"])
    assert app.load("~/a.stl").name == "a"


def test_wrong_paths_and_arguments_are_named(app, load, tmp_path):
    with pytest.raises(ValueError, match=r"arm\.blend.*Convert it to one of \.gltf"):
        load("arm.blend", "x")
    with pytest.raises(ValueError, match="git lfs pull"):
        load("arm.stl", "version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'arm\.stl'"):
        app.load(tmp_path / "arms.stl")
    with pytest.raises(ValueError, match="not a file"):
        app.load(tmp_path)
    with pytest.raises(ValueError, match="never uses the network"):
        app.load("https://example.invalid/arm.glb")
    with pytest.raises(ValueError, match="fit must be greater than zero"):
        app.load_async("arm.stl", fit=0)
    with pytest.raises(TypeError, match="in metres"):
        app.load("arm.stl", fit=True)


def test_importing_loads_no_reader():
    code = "import sys, raygrip.loading; print({'numba', 'PIL.Image', 'OpenGL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.skipif(not PUBLIC_MODELS.is_dir(), reason="RAYGRIP_TEST_MODELS names no folder of models")
def test_public_models_have_their_listed_triangles_and_extents(app):
    rows = re.findall(
        r"^\| (\S+) \| (\d+) \| (.*) \|", (PUBLIC_MODELS / "README.md").read_text(), re.MULTILINE
    )
    assert rows
    for name, triangles, extents in rows:
        if name == "empty.stl":
            with pytest.raises(ValueError, match=extents):
                app.load(PUBLIC_MODELS / name)
            continue
        root = app.load(PUBLIC_MODELS / name)
        assert sum(len(e[rg.Mesh].faces) for e in parts(root) if rg.Mesh in e) == int(triangles), name
        if extents != "nothing to draw":
            listed = [float(side) for side in extents.split(" x ")]
            assert np.ptp(world_points(root), axis=0) == pytest.approx(listed, rel=1e-3), name
