"""Skinned animals that walk."""

import base64
import json
import math
import tempfile
from pathlib import Path

import numpy as np

import raygrip as rg

from .registry import Act, circle_rays, workload

JOINTS, KEYS = 24, 18


def write_caterpillar(path: Path, rings: int = 25, around: int = 12) -> None:
    """By default it has the counts of the Fox in Khronos' samples: 1,728 vertices and 24 joints."""
    along, angle = np.meshgrid(np.linspace(0, 1, rings), np.linspace(0, math.tau, around + 1), indexing="ij")
    radius = 0.08 * np.sqrt(np.sin(math.pi * along).clip(0))
    points = np.stack([along, radius * np.cos(angle), radius * np.sin(angle)], axis=-1).reshape(-1, 3)
    first = np.arange(along.size).reshape(along.shape)[:-1, :-1].reshape(-1, 1)
    corners = (first + np.array([0, 1, around + 2, 0, around + 2, around + 1])).ravel()
    if len(corners) < 10_000:  # the Fox shares no vertices
        points, corners = points[corners], np.arange(len(corners))
    place = points[:, :1] * (JOINTS - 1)
    joints = np.floor(place).clip(1, JOINTS - 3) + np.arange(-1, 3)
    weights = np.exp(-((joints - place) ** 2))
    binds = np.tile(np.eye(4), (JOINTS, 1, 1))
    binds[:, 3, 0] = -np.linspace(0, 1, JOINTS)
    file: dict[str, list[object]] = {"accessors": [], "bufferViews": [], "buffers": []}

    def accessor(values: np.ndarray, kind: str, dtype: str = "<f4") -> int:
        data, index = values.astype(dtype).tobytes(), len(file["accessors"])
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        component = {"<f4": 5126, "<u4": 5125, "u1": 5121}[dtype]
        file["buffers"].append({"uri": uri, "byteLength": len(data)})
        file["bufferViews"].append({"buffer": index, "byteLength": len(data)})
        file["accessors"].append(
            {"bufferView": index, "componentType": component, "count": len(values), "type": kind}
        )
        return index

    times, samplers = accessor(np.linspace(0, 1, KEYS), "SCALAR"), []
    for joint in range(JOINTS):
        half = 0.07 * np.sin(np.linspace(0, math.tau, KEYS) - joint / 2)
        turns = np.column_stack([0 * half, 0 * half, np.sin(half), np.cos(half)])
        samplers.append({"input": times, "output": accessor(turns, "VEC4")})
    channels = [{"sampler": j, "target": {"node": j, "path": "rotation"}} for j in range(JOINTS)]
    attributes = {
        "POSITION": accessor(points, "VEC3"),
        "NORMAL": accessor(points * (0, 1, 1), "VEC3"),
        "JOINTS_0": accessor(joints, "VEC4", "u1"),
        "WEIGHTS_0": accessor(weights / weights.sum(axis=1, keepdims=True), "VEC4"),
    }
    chain = [
        {"translation": [bool(j) / (JOINTS - 1), 0, 0], "children": list(range(j + 1, JOINTS))[:1]}
        for j in range(JOINTS)
    ]
    whole = {
        "asset": {"version": "2.0"},
        "nodes": [*chain, {"mesh": 0, "skin": 0}],
        "meshes": [
            {"primitives": [{"attributes": attributes, "indices": accessor(corners, "SCALAR", "<u4")}]}
        ],
        "skins": [{"joints": list(range(JOINTS)), "inverseBindMatrices": accessor(binds, "MAT4")}],
        "animations": [{"name": "Walk", "samplers": samplers, "channels": channels}],
    }
    path.write_text(json.dumps(whole | file))


def spawn_herd(app: rg.App, path: Path, count: int) -> None:
    """They stand in rows on the floor, in view and in the sun, and none is in step with another."""
    side = math.ceil(math.sqrt(count))
    for index in range(count):
        animal = app.load(path, fit=0.6)
        animal[rg.Transform].position = (0.7 * (index % side - side / 2), 0.2, -3 - 0.7 * (index // side))
        animal[rg.Animations].play("Walk")
        animal[rg.Animations].time = index / count


@workload("{} walking animals of 1,728 vertices and 24 joints", 20, frames=200, is_new=True)
def animals(app: rg.App, count: int) -> Act:
    with tempfile.TemporaryDirectory() as folder:
        write_caterpillar(path := Path(folder, "caterpillar.gltf"))
        spawn_herd(app, path, count)
    return circle_rays


@workload("One walking animal of {} vertices", 100_000, frames=100, steps=1, is_new=True)
def large_animal(app: rg.App, count: int) -> Act:
    with tempfile.TemporaryDirectory() as folder:
        write_caterpillar(path := Path(folder, "caterpillar.gltf"), count // 200, 199)
        spawn_herd(app, path, 1)
    return circle_rays
