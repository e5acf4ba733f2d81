"""Writes glTF files that move."""

import numpy as np

from .files import TRIANGLE, Gltf

STRIP = np.array([(x, y, 0) for y in (0, 1, 2) for x in (-0.2, 0.2)], "f4")
STRIP_FACES = np.array([0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4], "u2")
QUARTER = (0, 0, 0.5**0.5, 0.5**0.5)


def floats(file, values):
    return file.accessor(np.array(values, "f4"))


def animate(file, node, path, times, values, interpolation="LINEAR", **options):
    sampler = {"input": floats(file, times), "output": floats(file, values), "interpolation": interpolation}
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    file.add("animations", samplers=[sampler], channels=[channel], **options)
    return file


def triangle(**node):
    file = Gltf()
    file.add("nodes", mesh=file.mesh(), name="thing", **node)
    return file


def arm(*, targets=False, **elbow):
    """A strip up Y, whose top follows an elbow at a height of 1, and whose middle follows it by half."""
    file = Gltf()
    weights = np.array([(1, 0, 0, 0), (0.5, 0.5, 0, 0), (0, 1, 0, 0)], "f4").repeat(2, axis=0)
    attributes = {"WEIGHTS_0": weights, "NORMAL": np.tile(np.array([0, 0, 1], "f4"), (6, 1))}
    primitive = file.primitive(STRIP, attributes, indices=file.accessor(STRIP_FACES))
    primitive["attributes"]["JOINTS_0"] = file.accessor(np.tile(np.array([0, 1, 99, 0], "u1"), (6, 1)))
    if targets:
        primitive["targets"] = [{"POSITION": floats(file, (STRIP[:, 1:2] == 2) * np.array([0, 3, 0]))}]
    binds = np.tile(np.eye(4, dtype="f4"), (2, 1, 1))
    binds[1, 3, 1] = -1
    matrices = floats(file, binds.reshape(2, 16))
    file.json["accessors"][matrices]["type"] = "MAT4"
    file.add("nodes", name="shoulder", children=[1])
    file.add("nodes", name="elbow", translation=[0, 1, 0], **elbow)
    skin = file.add("skins", joints=[0, 1], inverseBindMatrices=matrices)
    mesh = file.add("meshes", primitives=[primitive])
    file.add("nodes", name="skin", mesh=mesh, skin=skin, translation=[5, 0, 0])  # which a skin ignores
    return animate(file, 1, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER], name="Bend")


def face(**mesh):
    """A triangle whose targets move it along X and along Z."""
    file = Gltf()
    targets = [{"POSITION": floats(file, 0 * TRIANGLE + way)} for way in ((1, 0, 0), (0, 0, 1))]
    file.add("meshes", primitives=[file.primitive(targets=targets)], **mesh)
    file.add("nodes", mesh=0, name="face")
    return file
