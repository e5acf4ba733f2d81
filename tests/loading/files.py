"""Writes model files, and reads back what they spawned."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip.ecs import Entity
from raygrip.scene.geometry import form_of, geometry_of

TRIANGLE = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)], "f4")
SQUARE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], "f4")
PICTURE = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (9, 9, 9, 0)]], "u1")
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}


def png(pixels=PICTURE):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


class Gltf:
    def __init__(self, **parts):
        self.json = {"asset": {"version": "2.0"}, **parts}
        self.data, self.more_buffers = b"", []

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **options):
        start, self.data = len(self.data), self.data + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **options)

    def accessor(self, values, **options):
        kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        options |= {"componentType": COMPONENTS[values.dtype.str[1:]], "count": len(values), "type": kind}
        return self.add("accessors", bufferView=self.view(values.tobytes()), **options)

    def primitive(self, points=TRIANGLE, attributes=(), **options):
        given = {"POSITION": points, **dict(attributes)}
        normalized = {name: array.dtype.kind != "f" for name, array in given.items()}
        made = {name: self.accessor(array, normalized=normalized[name]) for name, array in given.items()}
        return {"attributes": made, **options}

    def mesh(self, *arguments, **options):
        return self.add("meshes", primitives=[self.primitive(*arguments, **options)])

    def textured(self, image=None, sampler=(), reference=(), **material):
        image = self.add("images", **image or {"bufferView": self.view(png())})
        texture = self.add("textures", source=image, sampler=self.add("samplers", **dict(sampler)))
        values = {"baseColorTexture": {"index": texture, **dict(reference)}}
        made = self.add("materials", pbrMetallicRoughness=values, **material)
        self.mesh(attributes={"TEXCOORD_0": TRIANGLE[:, :2]}, material=made)
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        buffers = [{"byteLength": len(self.data), "uri": uri}, *self.more_buffers]
        return json.dumps(self.json | {"buffers": buffers}, indent=1)

    def glb(self):
        buffers = [{"byteLength": len(self.data)}, *self.more_buffers]
        text = json.dumps(self.json | {"buffers": buffers}).encode()
        chunks = [(text + b" " * (-len(text) % 4), b"JSON"), (self.data, b"BIN\0")]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for data, kind in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def binary_stl(triangles, header=b""):
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = triangles
    return header.ljust(80) + struct.pack("<I", len(facets)) + facets.tobytes()


def text_stl(triangles, name=""):
    loops = ("".join("vertex {} {} {}\n".format(*corner) for corner in corners) for corners in triangles)
    facets = "".join(f"facet normal 0 0 0\n outer loop\n{loop} endloop\nendfacet\n" for loop in loops)
    return f"solid {name}\n{facets}endsolid {name}\n".encode()


def ply(vertices, faces=(), form="ascii", properties="float x, float y, float z"):
    columns = properties.split(", ")
    header = ["ply", f"format {form} 1.0", f"element vertex {len(vertices)}"]
    header += [f"property {column}" for column in columns]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header", ""]
    codes = "".join({"float": "f", "double": "d", "uchar": "B", "ushort": "H"}[c.split()[0]] for c in columns)
    rows = [(codes, row) for row in vertices] + [(f"B{len(face)}i", (len(face), *face)) for face in faces]
    if form == "ascii":
        return ("\n".join(header) + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    order = ">" if "big" in form else "<"
    return "\n".join(header).encode() + b"".join(struct.pack(order + code, *row) for code, row in rows)


def parts(root):
    return [entity for entity in root.descendants() if geometry_of(entity)]


def part(root):
    (only,) = parts(root)
    return only


def world_points(root):
    pieces = [(form_of(geometry_of(e)).vertices, e[rg.GlobalTransform].matrix) for e in parts(root)]
    return np.concatenate([points @ matrix[:3, :3].T + matrix[:3, 3] for points, matrix in pieces])


def signed_areas(mesh):
    a, b, c = mesh.vertices[mesh.faces.T]
    return np.cross(b - a, c - a)[:, 2] / 2


def outline(entity):
    return entity.name, [outline(child) for child in entity.children]


def entities(app):
    return set(app.world.query(Entity))
