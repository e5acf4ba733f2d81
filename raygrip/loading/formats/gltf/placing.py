"""Where a glTF node is, and where the instances of its mesh are."""

from __future__ import annotations

import numpy as np

from raygrip.scene import Transform

from ..placing import split_matrix
from .document import Document, Json, damaged, extension, numbers
from .features import INSTANCING

ENTITY_BYTES = 1000
"""What an instance counts as, against the size that a file may unpack to."""

_PARTS = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def transforms_of(node: Json, title: str) -> list[Transform]:
    """One transform; or for a sheared matrix, which no `Transform` can hold, one inside another."""
    if "matrix" not in node:
        parts = [numbers(node.get(k, v), len(v), f"the {k} of {title}") for k, v in _PARTS.items()]
        if not any(parts[1]):
            raise damaged(f"the rotation of {title} is all zeros")
        return [Transform(*parts)]
    return split_matrix(np.reshape(numbers(node["matrix"], 16, f"the matrix of {title}"), (4, 4)).T)


def instances_of(document: Document, node: Json, title: str, parts: int) -> list[Transform] | None:
    """Where its mesh of so many parts is drawn in the node's space, if that is instanced."""
    given = extension(node, INSTANCING).get("attributes", {})
    for name in given:
        if name.lower() not in _PARTS:
            document.leave_out(f"its instances' {name}")
    if not given:
        return None
    counts = {document.count(accessor) for accessor in given.values()}
    if len(counts) > 1:
        raise damaged(f"the attributes of the instances of {title} differ in length")
    document.spend(ENTITY_BYTES * max(parts, 1) * (count := counts.pop()))
    columns = [
        document.finite(given[name.upper()], len(default), f"the instances of {title}").tolist()
        if name.upper() in given
        else [default] * count
        for name, default in _PARTS.items()
    ]
    made = []
    for row in zip(*columns, strict=True):
        made.append(Transform(*row))
        document.source.report(0)
    return made
