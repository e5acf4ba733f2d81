import runpy
from pathlib import Path

from raygrip.scene import Highlight, Transform
from raygrip.testing import Driver

SAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "samples" / "xray.py"))


def lit(user):
    gems = user.app.world.query(SAMPLE["Gem"], Highlight, Transform)
    return {gem.name for gem, glow, transform in gems if glow.strength and transform.scale.x > 1}


def test_it_sees_through_the_glass_and_lists_the_three_rarest_gems():
    with Driver(SAMPLE["build"]()) as user:
        assert "Nothing" in user.texts()
        origin, target = SAMPLE["VIEWPOINT"], SAMPLE["CASE"] + (0.03, -0.07, 0.26)
        glass, *row = user.app.raycast(origin, target - origin)
        assert (glass.entity.name, len(row)) == ("Glass", 4)
        rarest = sorted((hit.entity[SAMPLE["Gem"]] for hit in row), key=lambda gem: -gem.one_in)[:3]

        user.right.position = origin
        user.right.point_at(target)
        user.step(20)
        assert any(text.startswith(f"{row[0].entity.name}, 0.9") for text in user.texts())
        for place, gem in enumerate(rarest, start=1):
            assert f"{place}.  {gem.name}, 1 in {gem.one_in}" in user.texts()
        assert "Hits: query 2, selection 5" in user.texts()
        assert lit(user) == {gem.name for gem in rarest}

        user.right.point_at((0, 5, 0))
        user.step(20)
        assert {"Nothing", "1.  -"} <= set(user.texts())
        assert lit(user) == set()
