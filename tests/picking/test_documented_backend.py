"""The manual's backend for point clouds, run from the manual's own text."""

import re
from pathlib import Path

import numpy as np

from .rig import names, ray_at

MANUAL = Path(__file__).parents[2] / "docs" / "picking.md"


def test_the_manuals_backend_gets_hover_clicks_and_selections(rig):
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    (source,) = [block for block in blocks if "class CloudBackend" in block]
    manual = {}
    exec(source, manual)
    rig.backends.add(manual["CloudBackend"](rig.world))
    rig.square("wall", depth=2)
    rig.world.spawn(manual["Cloud"](np.array([(0.0, 0, -3)])), name="far")
    points = np.array([(0, 0, 1), (0.5, 0, -0.5), (0, 0, -1.5), (0.005, 0, -1)])
    rig.world.spawn(manual["Cloud"](points), name="near")

    (hand, pointer), everything = rig.pointer(ray_at(0)), rig.queries.select(count=None)
    pointer.press()
    pointer.release()
    assert rig.step()[:5] == ["Enter near", "Over near", "Press near", "Click near", "Release near"]
    assert (rig.events[0].hit.index, rig.events[0].hit.distance) == (3, 1)
    assert names(everything[hand]) == ["near", "wall", "far"]
