"""The animations of a glTF file."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from raygrip.scene import Morphs
from raygrip.scene.clips import CUBIC, LINEAR, POSITION, ROTATION, SCALE, STEP, WEIGHTS, Clip, Track

from .document import Document, Json, damaged

METHODS = {"STEP": STEP, "LINEAR": LINEAR, "CUBICSPLINE": CUBIC}
PATHS = {"translation": (POSITION, 3), "rotation": (ROTATION, 4), "scale": (SCALE, 3)}


def read_clips(document: Document, nodes: Sequence[int], morphs: dict[int, Morphs]) -> list[Clip]:
    """Their tracks count the nodes, and the weights of the morphs, in the order given."""
    places = {node: place for place, node in enumerate(nodes)}
    widths = {node: len(each.names) for node, each in morphs.items()}
    firsts = dict(zip(widths, itertools.accumulate(widths.values(), initial=0), strict=False))
    animations, clips = document.json.get("animations", ()), []
    for index, name in enumerate(distinct_names((each.get("name") for each in animations), "animation")):
        animation, title, tracks = animations[index], document.title("animations", index), []
        for channel in animation.get("channels", ()):
            target = channel["target"]
            if "node" not in target:  # an extension's, which has been named
                continue
            node, path = document.index("nodes", target["node"]), target["path"]
            if path in PATHS and node in places:
                what = places[node], *PATHS[path]
            elif path == "weights" and node in widths:
                what = firsts[node], WEIGHTS, widths[node]
            else:
                continue
            sampler = document.item("samplers", channel["sampler"], animation)
            tracks.append(_track(document, sampler, title, *what))
            document.source.report(0)
        clips.append(Clip(name, tracks))
    return clips


def _track(document: Document, sampler: Json, title: str, target: int, column: int, width: int) -> Track:
    method = METHODS[sampler.get("interpolation", "LINEAR")]
    times = document.finite(sampler["input"], 1, f"the times of {title}", copies=True)[:, 0].astype(float)
    values = document.finite(sampler["output"], None, f"the values of {title}", copies=True).astype(float)
    shape = len(times), 3 if method == CUBIC else 1, width
    if not len(times) or values.size != np.prod(shape):
        raise damaged(f"{title} has {values.size:,} numbers for {len(times):,} keys of {width}")
    if (times[1:] < times[:-1]).any():
        raise damaged(f"the times of {title} go backwards")
    values = values.reshape(shape)
    if column == ROTATION and method != CUBIC:  # those that are stored as integers are not of unit length
        values /= np.maximum(np.linalg.norm(values, axis=2, keepdims=True), 1e-100)
    return Track(target, column, method, times, values)


def distinct_names(given: Iterable[object], kind: str) -> list[str]:
    """The names, with a number for those that are missing or taken."""
    names: dict[str, None] = {}
    for index, each in enumerate(given):
        name = str(each) if each else f"{kind} {index}"
        while name in names:
            name = f"{name} {index}"
        names[name] = None
    return list(names)
