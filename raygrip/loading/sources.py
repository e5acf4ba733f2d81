"""What a model can be loaded from, and the one node that each gives."""

from __future__ import annotations

import logging
import tempfile
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import IO, Any, Protocol, TypeAlias

from raygrip._base import checks

from .job import Report
from .model_file import ModelFile, Readers, printable
from .model_node import ModelNode, geometries_in, moved


class TrimeshLike(Protocol):
    """A `Trimesh`, a `PointCloud` or a `Scene` of the library trimesh."""

    @property
    def metadata(self) -> Any: ...


ModelSource: TypeAlias = str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | TrimeshLike

_log = logging.getLogger("raygrip")


def reading(
    source: ModelSource, name: str | None, readers: Readers
) -> tuple[str, Callable[[Report], ModelNode]]:
    """The model's name, and a function that reads it on any thread. A wrong argument is refused at once."""
    if not isinstance(name, str | None):
        raise TypeError(f'name is that of a file, such as "part.stl", not {name!r}.')
    if isinstance(source, str | PathLike):
        if isinstance(source, str) and "://" in source:
            raise ValueError(
                f"{source} is a URL, and raygrip never uses the network. Pass the path of a local copy."
            )
        path = Path(source).expanduser().absolute()
        return printable(path.name), partial(_read_file, path, name, readers)
    if any(kind.__module__.startswith("trimesh.") for kind in type(source).__mro__):
        return name or "trimesh", partial(_read_trimesh, source, name or "trimesh")
    if name is None and isinstance(own := getattr(source, "name", None), str):
        name = own
    content = source.read() if hasattr(source, "read") else source
    if not isinstance(content, bytes | bytearray | memoryview):
        raise TypeError(
            "A model is loaded from a file's path, bytes, a file opened with 'rb' or an object of trimesh, "
            f"not from {type(source).__name__}."
        )
    if name is None or not PureWindowsPath(name).suffix:
        raise TypeError('Bytes do not say which format they are in. Add a name, such as name="part.stl".')
    name = PureWindowsPath(name).name
    return name, partial(_read_bytes, bytes(content), name, readers)


def _read_file(path: Path, name: str | None, readers: Readers, report: Report) -> ModelNode:
    if not path.exists():
        nearby = (entry.name for entry in path.parent.iterdir()) if path.parent.is_dir() else ()
        raise FileNotFoundError(f"There is no model file {path}.{checks.suggestion(path.name, nearby)}")
    return _read(ModelFile(path, readers, report), name or printable(path.stem))


def _read_bytes(content: bytes, name: str, readers: Readers, report: Report) -> ModelNode:
    """Readers are promised a path."""
    with tempfile.TemporaryDirectory(prefix="raygrip-") as folder:
        path = Path(folder, "model", name)  # a level down, as some references are looked for one level up
        path.parent.mkdir()
        path.write_bytes(content)
        source = ModelFile(path, readers, report)
        source._title = name
        return _read(source, printable(path.stem))


def _read(source: ModelFile, name: str) -> ModelNode:
    nodes = source._nodes()
    if source._upright is not None:
        nodes = [moved(node, source._upright) for node in nodes]
    model = ModelNode(name, nodes)
    if not geometries_in(model):
        source.warn("It has nodes, but nothing to draw.")
    for warning in source._warnings:
        _log.warning("raygrip: %s: %s", source._title, warning)
    return model


def _read_trimesh(item: object, name: str, report: Report) -> ModelNode:
    from .formats import trimesh_objects

    model = ModelNode(name, trimesh_objects.read(item))
    if not geometries_in(model):
        raise ValueError(
            f"This {type(item).__name__} cannot be loaded. It is empty: there is nothing to draw."
        )
    return model
