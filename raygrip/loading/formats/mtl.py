"""The MTL files that hold the materials of an OBJ file."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import NamedTuple

from raygrip.scene import Material, Texture

from ..model_file import UNDECODABLE, ModelFile, printable
from ..model_node import PLAIN

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_OPTION = re.compile(
    rf"-(?:([sot]|mm)((?:\s+{_NUMBER}(?=\s)){{1,3}})|(blend[uv]|bm|boost|cc|clamp|imfchan|texres|type)\s+(\S+))\s+"
)


class MtlMaterial(NamedTuple):
    """A material, and how it moves the uvs of what has it."""

    material: Material = PLAIN
    uv_scale: tuple[float, ...] = (1.0, 1.0)
    uv_offset: tuple[float, ...] = (0.0, 0.0)


class Library:
    """The materials that an OBJ file can use. Textures are read only for those that it does use."""

    def __init__(self, source: ModelFile, references: list[str]) -> None:
        self._source = source
        self._statements: dict[str, tuple[Path, dict[str, str]]] = {}
        self._surfaces: dict[str, MtlMaterial] = {"": MtlMaterial()}
        self._textures: dict[tuple[Path | str, bool], Texture | None] = {}
        self._unknown: list[str] = []
        self._missing: list[str] = []
        for reference in dict.fromkeys(references):
            # Spaces lie inside one name, or between several.
            paths = [source.find(reference)]
            paths = paths if paths[0] else [source.find(word) for word in reference.split()]
            for path in filter(None, paths):
                self._read(path)
            if not all(paths):
                self._missing.append(reference)
        self._alike = {_loosely(name): found for name, found in self._statements.items()}

    def surface(self, name: str) -> MtlMaterial:
        """The material of that name, or a plain one."""
        if name not in self._surfaces:
            if found := self._statements.get(name) or self._alike.get(_loosely(name)):
                self._surfaces[name] = self._make(*found)
            else:
                self._surfaces[name] = MtlMaterial()
                if name.lower() not in ("(null)", "none"):  # Blender's words for no material
                    self._unknown.append(name)
        return self._surfaces[name]

    def warn_of_missing(self) -> None:
        """One warning, however many materials a missing file held."""
        what, names = ("material file", self._missing) if self._missing else ("material", self._unknown)
        if names:
            listed = ", ".join(map(repr, names[:5])) + (" and more" if names[5:] else "")
            self._source.warn(f"There is no {what} {listed}, so those surfaces are plain.")

    def _read(self, path: Path) -> None:
        statements: dict[str, str] = {}
        if "\0" in (text := path.read_text("utf-8-sig", errors=UNDECODABLE))[:16]:
            self._source.warn(f"Its material file {printable(path.name)!r} is UTF-16. Save it as UTF-8.")
        for line in text.splitlines():
            keyword, *rest = line.strip().split(maxsplit=1) or [""]
            if keyword.lower() == "newmtl":
                statements = {}
                self._statements["".join(rest)] = path.parent, statements
            else:
                statements[keyword.lower()] = "".join(rest)

    def _make(self, folder: Path, statements: dict[str, str]) -> MtlMaterial:
        def shares(keyword: str, *default: float, full: float = 1) -> list[float]:
            given = _numbers(statements.get(keyword, ""))
            return [min(max(number / full, 0), 1) for number in given] or list(default)

        name, options = statements.get("map_kd", ""), {}
        while option := _OPTION.match(name):
            options[option[1] or option[3]] = option[2] or option[4]
            name = name[option.end() :]
        texture = self._texture(name, folder, repeat=options.get("clamp") != "on") if name else None
        # Exporters write a grey or black Kd beside a texture, and do not mean it as a tint.
        in_bytes = max(_numbers(statements.get("kd", "")), default=0) > 10  # as some write by hand
        color = [1.0] if texture else shares("kd", 1, full=255 if in_bytes else 1)
        if name and not any(color):  # which stood in for the texture, and would hide the shape
            color = [1.0]
        # MeshLab writes "Tr 1" for opaque.
        opacity = shares("d", 1 - shares("tr", 0)[0] or 1)[0]
        material = PLAIN.replace(
            color=(*(color * 3)[:3], opacity),
            texture=texture,
            emissive=(0, 0, 0) if "map_ke" in statements else (shares("ke", 0) * 3)[:3],
            roughness=shares("pr", 1 - shares("ns", 0.25, full=1000)[0] ** 0.5)[0],
            metallic=shares("pm", 0)[0],
        )
        scale, offset = (*_numbers(options.get("s", "")), 1, 1), (*_numbers(options.get("o", "")), 0, 0)
        return MtlMaterial(material, scale[:2], offset[:2])

    def _texture(self, name: str, folder: Path, *, repeat: bool) -> Texture | None:
        path = self._source.find(name, folder)
        key = path or name, repeat
        if key not in self._textures:
            image = self._source.image(name, path)
            self._textures[key] = None if image is None else Texture(image, repeat=repeat)
        return self._textures[key]


def _numbers(text: str) -> list[float]:
    """A comma is a decimal point where it can be one, and else a separator."""
    text = re.sub(r"(?<!\S)([-+]?\d*),(\d[^,.\s]*),?(?!\S)", r"\1.\2", text.partition("#")[0])
    words = text.replace(",", " ").split()
    return [float(word) for word in words if re.fullmatch(_NUMBER, word) and math.isfinite(float(word))]


def _loosely(name: str) -> str:
    """Without its case or a comment. The # of "Material #25" begins none."""
    return re.split(r"\s#(?!\d)", name)[0].strip().casefold()
