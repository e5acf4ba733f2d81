"""Let the random user loose on samples, and check that nothing is left stuck or non-finite.

python -m tools.soak [--frames 1000000] [--seed 0] [SAMPLE ...]
"""

import argparse
import runpy
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

import raygrip as rg
from raygrip import interaction as act
from raygrip.picking import Pressed
from raygrip.testing import Driver

SAMPLES = Path(__file__).parent.parent / "samples"
ROUND = 2500
"""The frames for each seed."""
PAIRS = {(rg.Press,): (rg.Release, rg.Cancel), (rg.DragStart,): (rg.DragEnd,), (rg.Grab,): (rg.Drop,)}


def soak(app: rg.App, frames: int, seed: int) -> Counter[str]:
    """Raises if anything is wrong, and otherwise counts the events."""
    counts: Counter[str] = Counter()
    unended: Counter[tuple[object, rg.Entity]] = Counter()

    def note(on: rg.On[Any]) -> None:
        if on.entity is on.original:
            counts[type(on.event).__name__] += 1
            for begins, ends in PAIRS.items():
                unended[begins, on.entity] += isinstance(on.event, begins) - isinstance(on.event, ends)

    def check_finite() -> None:
        if app.world.resource(rg.Time).frame % 50 == 0:
            for entity, place in app.world.query(rg.Entity, rg.GlobalTransform):
                assert np.isfinite(place.matrix).all(), f"{entity} is nowhere"

    for begins, ends in PAIRS.items():
        for kind in begins + ends:
            app.observe(note, kind)
    app.add_systems(rg.Update, check_finite)
    with Driver(app) as user:
        user.wander(frames, seed=seed, travel=True)
        app.world.insert_resource(act.Access())  # with the other settings, a thing may stay held by design
        user.wait(1)
        stuck = [entity for kind in (act.Held, Pressed) for entity, _ in app.world.query(rg.Entity, kind)]
        stuck += [entity for (_, entity), count in unended.items() if count and entity.alive]
        assert not stuck, f"{stuck} are stuck"
    return counts


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.soak", description=__doc__)
    parser.add_argument("samples", nargs="*", default=["playground", "playground", "gallery", "hello"])
    parser.add_argument("--frames", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0, help="the first")
    options, counts, failures = parser.parse_args(), Counter[str](), 0
    builds = {name: runpy.run_path(str(SAMPLES / f"{name}.py"))["build"] for name in options.samples}
    rounds = -(-options.frames // ROUND)
    for seed in range(options.seed, options.seed + rounds):
        name = options.samples[seed % len(options.samples)]
        try:
            counts += soak(builds[name](), ROUND, seed)
        except Exception as error:
            failures += 1
            print(f"{name}, seed {seed}: {error!r}", *getattr(error, "__notes__", ()), flush=True)
    print(f"{rounds * ROUND:,} frames, {rounds} seeds, {failures} failed. {dict(counts)}")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
