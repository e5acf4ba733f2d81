"""What the links of a URDF file look like, and the values in its attributes."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from raygrip.scene import Material, Mesh, Quat, Texture, Transform

from ..model_file import ModelFile
from ..model_node import PLAIN, Afterwards, ModelNode

ALONG_Z = Quat.from_euler(pitch_deg=90)
"""For cylinders, which lie along Y here and along Z in URDF."""
SIZES = {
    "box": ["size"],
    "cylinder": ["radius", "length"],
    "capsule": ["radius", "length"],
    "sphere": ["radius"],
}
UNPAINTED = PLAIN, Material()
"""What readers give a mesh that has no material. The second is glTF's."""


class Shapes:
    """Reads each mesh once, however many links have it."""

    def __init__(self, source: ModelFile, robot: Element) -> None:
        self._source = source
        self._tag = "visual" if robot.find("link/visual") is not None else "collision"
        materials = *robot.findall("link/visual/material"), *robot.findall("material")
        self._named = {each.get("name"): each for each in materials if each.get("name") and _has_look(each)}
        self._materials: dict[Element, Material] = {}
        self._meshes: dict[str, list[ModelNode]] = {}
        self._textures: dict[str, Texture | None] = {}
        self._primitives: dict[tuple[object, ...], Mesh] = {}
        self._dressed: dict[tuple[ModelNode, Material], ModelNode] = {}
        self._missing: list[str] = []
        self._packages: dict[Path, str] = {}

    def of(self, link: Element) -> list[ModelNode]:
        """An unnamed node for each visual."""
        owner, nodes = f"the link {link.get('name')!r}", []
        for visual in link.findall(self._tag):
            place, material = origin(visual, owner), self._material(visual.find("material"), owner)
            for shape in visual.findall("geometry/*"):
                if shape.tag == "mesh":
                    place.scale = numbers(shape, "scale", (1, 1, 1), owner)
                    parts = self._mesh(attribute(shape, "filename", f"a mesh of {owner}"))
                    nodes.append(ModelNode(None, [self._dress(p, material) for p in parts], transform=place))
                elif (mesh := self._primitive(shape, owner)) is not None:
                    turn = place.rotation * ALONG_Z if "length" in SIZES[shape.tag] else place.rotation
                    nodes.append(
                        ModelNode(transform=Transform(place.position, turn), geometry=mesh, material=material)
                    )
        return nodes

    def warn_of_missing(self) -> None:
        """One warning, however many meshes a missing package held."""
        if self._missing:
            more = f" and {len(self._missing) - 1} more" if self._missing[1:] else ""
            self._source.warn(
                f"The mesh {self._missing[0]!r}{more} cannot be found, so those links are bare. Keep the "
                "file in its package, or add the folder that holds the package to ROS_PACKAGE_PATH."
            )

    def _mesh(self, reference: str) -> list[ModelNode]:
        if reference not in self._meshes:
            if found := self._source.find(reference):
                self._check_package(reference, found)
                self._meshes[reference] = self._source.read(found)
            else:
                self._meshes[reference] = []
                self._missing.append(reference)
        return self._meshes[reference]

    def _check_package(self, reference: str, found: Path) -> None:
        """The search allows for renamed folders, so one package's base.stl may stand in for another's."""
        if named := re.match(r"package://([^/]+)", reference):
            first = self._packages.setdefault(found, named[1])
            if first != named[1]:
                self._source.warn(
                    f"The same files were found for the packages {first!r} and {named[1]!r}, so some meshes "
                    "may be wrong. Add the folder that holds each package to ROS_PACKAGE_PATH."
                )

    def _dress(self, node: ModelNode, material: Material) -> ModelNode:
        """A rigid copy without names, which could hide a link's. As in RViz, its own colours come first."""
        if (node, material) not in self._dressed:
            kept = [part for part in node.components if not isinstance(part, Afterwards)]
            if len(kept) < len(node.components):
                self._source.warn(
                    "Its links are rigid, so the skins and animations of their meshes are left out. "
                    "To play those, load the mesh by itself, with its link as the parent."
                )
            is_bare = (
                node.geometry is not None and node.material in UNPAINTED and node.geometry.colors is None
            )
            self._dressed[node, material] = replace(
                node,
                name=None,
                children=[self._dress(child, material) for child in node.children],
                material=material if is_bare else node.material,
                components=kept,
            )
        return self._dressed[node, material]

    def _primitive(self, shape: Element, owner: str) -> Mesh | None:
        """None if it is too small to see, as placeholders are."""
        if (wanted := SIZES.get(shape.tag)) is None:
            self._source.warn(f"Its shapes of the kind <{shape.tag}> are left out.")
            return None
        sizes: list[float] = []
        for name in wanted:
            attribute(shape, name, f"a {shape.tag} of {owner}")
            sizes += numbers(shape, name, (0, 0, 0) if name == "size" else (0,), owner)
        if min(sizes) < 0:
            raise ValueError(f"A {shape.tag} of {owner} has a negative size. Correct it.")
        if max(sizes) == 0:
            return None
        if (key := (shape.tag, *sizes)) not in self._primitives:
            sizes = [max(size, 1e-6 * max(sizes)) for size in sizes]  # a flat box is a plate
            make: Callable[..., Mesh] = _capsule if shape.tag == "capsule" else getattr(Mesh, shape.tag)
            self._primitives[key] = make(sizes) if shape.tag == "box" else make(*sizes)
        return self._primitives[key]

    def _material(self, given: Element | None, owner: str) -> Material:
        element = given if given is None or _has_look(given) else self._named.get(given.get("name"))
        if element is None:
            return PLAIN
        if element not in self._materials:
            color = numbers(element.find("color"), "rgba", (1, 1, 1, 1), owner)
            fulls = [255 if peak >= 2 else 1 for peak in (*[max(color[:3])] * 3, color[3])]
            shares = [min(max(part / full, 0), 1) for part, full in zip(color, fulls, strict=True)]
            texture = element.find("texture[@filename]")
            picture = None if texture is None else self._texture(texture.attrib["filename"])
            self._materials[element] = PLAIN.replace(color=shares, texture=picture)
        return self._materials[element]

    def _texture(self, name: str) -> Texture | None:
        if name and name not in self._textures:
            image = self._source.image(name)
            self._textures[name] = None if image is None else Texture(image, repeat=True)
        return self._textures.get(name)


def _has_look(material: Element) -> bool:
    """Any other material is a reference by name, which exporters may write with an empty <texture/>."""
    return any(part.get("rgba") or part.get("filename") for part in material)


def _capsule(radius: float, length: float) -> Mesh:
    """Along Y. The length leaves out the caps."""
    ball = Mesh.sphere(1)
    normals, faces = np.array(ball.vertices), ball.faces
    halves = np.where(normals[:, 1] > -1e-6, 0.5, -0.5)
    normals[faces[np.ptp(halves[faces], axis=1) > 0], 1] = 0  # the triangles that become the tube
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return Mesh(normals * radius + np.outer(halves, (0, length, 0)), faces, normals)


def attribute(element: Element | None, name: str, owner: str) -> str:
    """One that must be there."""
    if element is None or not (value := element.get(name, "").strip()):
        raise ValueError(f"It gives no {name} for {owner}. Add it.")
    return value


def numbers(
    element: Element | None, name: str, default: tuple[float, ...], owner: str, *, finite: bool = True
) -> tuple[float, ...]:
    """As many as the default has."""
    if element is None or not (text := element.get(name, "").strip()):
        return default
    with contextlib.suppress(ValueError):
        values = tuple(map(float, text.split()))
        if name == "scale" and len(values) == 1:
            values *= 3
        if len(values) == len(default) and all(math.isfinite(v) if finite else v == v for v in values):
            return values
    wanted = f"{len(default)} numbers with spaces between them" if default[1:] else "a number"
    raise ValueError(
        f'In {owner}, <{element.tag} {name}="{text:.60}"> must be {wanted}, with decimal points.'
    )


def origin(element: Element, owner: str) -> Transform:
    """Roll, pitch and yaw turn about the fixed X, Y and Z, in that order. URDF 1.1 added the quaternion."""
    given = element.find("origin")
    if given is not None and {"rpy", "quat_xyzw"} <= given.attrib.keys():
        raise ValueError(f"An origin in {owner} has both rpy and quat_xyzw. Remove one.")
    xyzw = numbers(given, "quat_xyzw", (0, 0, 0, 1), owner)
    if not (size := math.hypot(*xyzw)):
        raise ValueError(f'In {owner}, quat_xyzw is zero. Write "0 0 0 1" for no rotation.')
    rotation = Quat(*(part / size for part in xyzw))
    for axis, angle in zip(
        ((1, 0, 0), (0, 1, 0), (0, 0, 1)), numbers(given, "rpy", (0, 0, 0), owner), strict=True
    ):
        rotation = Quat.from_axis_angle(axis, math.degrees(angle)) * rotation
    return Transform(numbers(given, "xyz", (0, 0, 0), owner), rotation)
