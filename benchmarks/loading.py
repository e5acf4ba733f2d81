"""Time loading in the background, and the frames that run meanwhile: `python -m benchmarks.loading`."""

import io
import json
import struct
import tempfile
import time
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import raygrip as rg
from raygrip.testing import Driver

from .__main__ import machine

SIDE = 708
"""Of a grid of vertices that has a million triangles."""
RUNS = 3
IDLE = 0.004
"""The seconds between frames, in which a headset would be waited for."""

Array = NDArray[Any]


class Gltf:
    """A file of one primitive."""

    def __init__(self, points: Array, mode: int = 4, **attributes: Array) -> None:
        self.data = b""
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        indices = {name: self.accessor(rows) for name, rows in {"POSITION": points, **attributes}.items()}
        self.primitive = {"attributes": indices, "mode": mode}
        self.json["meshes"] = [{"primitives": [self.primitive]}]

    def view(self, data: bytes) -> int:
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, rows: Array) -> int:
        kind, component = ("SCALAR", 5125) if rows.ndim == 1 else (f"VEC{rows.shape[1]}", 5126)
        view = self.view(rows.tobytes())
        self.json["accessors"].append(
            {"bufferView": view, "componentType": component, "count": len(rows), "type": kind}
        )
        return len(self.json["accessors"]) - 1

    def text(self, **buffer: str) -> bytes:
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), **buffer}]}).encode()

    def embedded(self) -> bytes:
        return self.text(uri=f"data:application/octet-stream;base64,{b64encode(self.data).decode()}")

    def glb(self) -> bytes:
        text = self.text()
        chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.data)
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body


def lines(pattern: str, rows: Array) -> bytes:
    return (f"{pattern}\n" * len(rows) % tuple(rows.ravel().tolist())).encode()


def records(*columns: Array) -> bytes:
    """Their rows side by side, each in its own dtype."""
    return np.hstack([column.reshape(len(column), -1).view(np.uint8) for column in columns]).tobytes()


def ply_header(form: str, vertices: int, rest: str) -> bytes:
    position = "".join(f"property float {axis}\n" for axis in "xyz")
    return f"ply\nformat {form} 1.0\nelement vertex {vertices}\n{position}{rest}end_header\n".encode()


def dae(vertices: Array, faces: Array) -> bytes:
    from collada import Collada, geometry, scene, source

    document, inputs = Collada(), source.InputList()
    inputs.addInput(0, "VERTEX", "#p")
    shape = geometry.Geometry(document, "g", "g", [source.FloatSource("p", vertices.ravel(), tuple("XYZ"))])
    shape.primitives.append(shape.createTriangleSet(faces.ravel(), inputs))
    document.geometries.append(shape)
    document.scene = scene.Scene("s", [scene.Node("n", [scene.GeometryNode(shape)])])
    document.scenes.append(document.scene)
    document.write(file := io.BytesIO())
    return file.getvalue()


def meshes() -> Iterator[tuple[str, str, bytes]]:
    u, v = np.mgrid[0 : 1 : SIDE * 1j, 0 : 1 : SIDE * 1j].reshape(2, -1)  # type: ignore[misc]
    vertices = np.column_stack([u, v, 0.05 * np.sin(20 * u) * np.cos(20 * v)]).astype("<f4")
    normals, uvs = np.tile(np.array([0, 0, 1], "<f4"), (len(vertices), 1)), vertices[:, :2]
    first = np.arange(SIDE**2).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1)
    faces = np.add(first, (0, SIDE, 1, 1, SIDE, SIDE + 1)).reshape(-1, 3).astype("<u4")
    count, corners = len(faces), vertices[faces].reshape(-1, 9)

    gltf = Gltf(vertices, NORMAL=normals, TEXCOORD_0=uvs)
    gltf.primitive["indices"] = gltf.accessor(faces.ravel())
    yield "A million triangles, GLB", "glb", gltf.glb()
    yield "The same, glTF with base64", "gltf", gltf.embedded()

    rest = f"element face {count}\nproperty list uchar uint vertex_indices\n"
    body = vertices.tobytes() + records(np.full(count, 3, np.uint8), faces)
    yield "The same, binary PLY", "ply", ply_header("binary_little_endian", len(vertices), rest) + body
    body = lines("%.6f %.6f %.6f", vertices) + lines("3 %d %d %d", faces)
    yield "The same, text PLY", "ply", ply_header("ascii", len(vertices), rest) + body

    body = records(np.zeros((count, 3), "<f4"), corners, np.zeros(count, "<u2"))
    yield "The same, binary STL", "stl", struct.pack("<80xI", count) + body
    facet = "facet normal 0 0 1\nouter loop\n" + "vertex %.6f %.6f %.6f\n" * 3 + "endloop\nendfacet"
    yield "The same, text STL", "stl", b"solid\n" + lines(facet, corners) + b"endsolid\n"

    body = lines("v %.6f %.6f %.6f", vertices) + lines("vt %.6f %.6f", uvs) + lines("vn %g %g %g", normals)
    yield "The same, OBJ", "obj", body + lines("f" + " %d/%d/%d" * 3, np.repeat(faces + 1, 3, axis=1))
    yield "The same, DAE", "dae", dae(vertices, faces)


def clouds() -> Iterator[tuple[str, str, bytes]]:
    points = np.random.default_rng(0).normal(size=(1_000_000, 3)).astype("<f4")
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    colors = (points * 127 + 128).astype(np.uint8)
    yield "A million coloured points, GLB", "glb", Gltf(points, mode=0, COLOR_0=(points + 1) / 2).glb()
    rest = "".join(f"property uchar {channel}\n" for channel in ("red", "green", "blue"))
    yield (
        "The same, binary PLY",
        "ply",
        ply_header("binary_little_endian", len(points), rest) + records(points, colors),
    )
    body = lines("%.6f %.6f %.6f %d %d %d", np.hstack([points, colors]))
    yield "The same, text PLY", "ply", ply_header("ascii", len(points), rest) + body
    yield "The same, XYZ", "xyz", body
    header = f"FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nPOINTS {len(points)}\nDATA binary\n"
    yield (
        "The same, binary PCD",
        "pcd",
        header.encode() + records(points, colors[:, ::-1].copy(), colors[:, 0].copy()),
    )


def scenes() -> Iterator[tuple[str, str, bytes]]:
    triangle = np.eye(3, dtype="<f4")
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
    noise.resize((4096, 4096)).save(jpeg := io.BytesIO(), "JPEG")
    gltf = Gltf(triangle, TEXCOORD_0=triangle[:, :2])
    gltf.json["images"] = [{"bufferView": gltf.view(jpeg.getvalue()), "mimeType": "image/jpeg"}]
    gltf.json["textures"] = [{"source": 0}]
    gltf.json["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
    gltf.primitive["material"] = 0
    yield "A JPEG texture of 4096 x 4096", "glb", gltf.glb()

    gltf = Gltf(triangle)
    gltf.json["nodes"] = [{"mesh": 0, "translation": (*divmod(index, 70), 0)} for index in range(5000)]
    yield "5,000 glTF nodes", "glb", gltf.glb()


def frame(app: rg.App) -> float:
    """Its seconds, with those that it waited for the GIL after the idle time."""
    start = time.perf_counter()
    time.sleep(IDLE)
    app.step()
    return time.perf_counter() - start - IDLE


def load(app: rg.App, path: Path) -> tuple[float, float]:
    """The seconds until the model is there, and the longest frame until two more have passed."""
    start = time.perf_counter()
    job = app.load_async(path, fit=1)
    frames = [time.perf_counter() - start]
    while not job.done:
        frames.append(frame(app))
    seconds = time.perf_counter() - start
    frames += [frame(app), frame(app)]
    job.result().despawn()
    app.step()
    return seconds, max(frames)


def main() -> None:
    print("{processor}, {cores} cores, Python {python}\n".format(**machine()))
    print("| File | MB | Seconds | Longest frame, ms |\n|---|---|---|---|")
    app = rg.App()
    # The Driver opens the app as for drawing. Its own steps would wait for jobs, so the app's are used.
    with tempfile.TemporaryDirectory() as folder, Driver(app, drawing="lists") as user:
        user.step(5)
        print(f"| None | | | {max(frame(app) for _ in range(200)) * 1e3:.0f} |")
        for files in (meshes, clouds, scenes):
            for title, suffix, content in files():
                (path := Path(folder, f"model.{suffix}")).write_bytes(content)
                seconds, longest = map(median, zip(*(load(app, path) for _ in range(RUNS)), strict=True))
                print(
                    f"| {title} | {len(content) / 1e6:.1f} | {seconds:.1f} | {longest * 1e3:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
