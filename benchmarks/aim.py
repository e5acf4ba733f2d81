"""How often a shaky hand misses a small target, with aim help and without: python benchmarks/aim.py

It is a simulation, and no people took part. The model is a guess:

- The target is a ball, 1.5 degrees across and 2 m away. The hand aims at its middle, and only turns.
- On each axis, tremor is three sines of 8 to 12 Hz, 0.15 degrees RMS in all, and sway is three of
  0.2 to 1.5 Hz, also 0.15 degrees RMS. Frequencies and phases are drawn anew for each trial.
- After 0.4 s of aiming, the trigger goes from 0 to 1 at an even speed in 80 to 200 ms, is held for
  50 to 150 ms, and comes back in 80 ms.
- The ray dips in proportion to the trigger. At full pull, that is 0.5 to 1.5 times the nominal dip,
  within 30 degrees of straight down.

A trial is a miss if the target gets no click. Both settings replay the same trials.
"""

import argparse
import math
from collections.abc import Iterator

import numpy as np

import raygrip as rg
from raygrip.testing import Driver

RATE_HZ = 90
TARGET_DEG, DISTANCE = 1.5, 2.0
TREMOR, SWAY = (8, 12, 0.15), (0.2, 1.5, 0.15)  # lowest and highest frequency, and degrees RMS
DIPS_DEG = (0.0, 0.5, 1.0, 2.0, 4.0)
HAND = rg.Vec3(0.2, 1.3, -0.2)


def trial(random: np.random.Generator, dip_deg: float) -> Iterator[tuple[float, float, float]]:
    """Each frame's yaw and pitch in degrees, and its trigger."""
    corners = np.cumsum([0.4, random.uniform(0.08, 0.2), random.uniform(0.05, 0.15), 0.08])
    times = np.arange(0, corners[-1] + 2 / RATE_HZ, 1 / RATE_HZ)
    trigger = np.interp(times, corners, [0, 1, 1, 0])
    size, slant = dip_deg * random.uniform(0.5, 1.5), math.radians(random.uniform(-30, 30))
    angles = np.outer([math.sin(slant), -math.cos(slant)], size * trigger)
    for low, high, rms in (TREMOR, SWAY):
        hertz, phase = random.uniform(low, high, (2, 3, 1)), random.random((2, 3, 1))
        angles += np.sin(math.tau * (hertz * times + phase)).sum(axis=1) * rms / math.sqrt(3 / 2)
    return zip(angles[0], angles[1], trigger, strict=True)


def miss_rate(dip_deg: float, aim_help: bool, trials: int, seed: int = 0) -> float:
    app, random = rg.App(), np.random.default_rng(seed)
    app.feel.aim_help = aim_help
    ball = rg.picking.SphereCollider(DISTANCE * math.sin(math.radians(TARGET_DEG / 2)))
    clicks: list[object] = []
    app.spawn(ball, rg.Transform(HAND - (0, 0, DISTANCE))).observe(clicks.append, rg.Click)
    with Driver(app) as user:
        user.right.position = HAND
        for _ in range(trials):
            for yaw, pitch, trigger in trial(random, dip_deg):
                user.right.rotation = rg.Quat.from_euler(yaw_deg=yaw, pitch_deg=pitch)
                user.right.trigger = trigger
                user.step()
    return 1 - len(clicks) / trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=200, help="for each dip and setting")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Dip | Missed without help | Missed with help |\n|---|---|---|")
    for dip in DIPS_DEG:
        off, on = (miss_rate(dip, aim_help, options.trials, options.seed) for aim_help in (False, True))
        print(f"| {dip:g}° | {off:.1%} | {on:.1%} |", flush=True)


if __name__ == "__main__":
    main()
