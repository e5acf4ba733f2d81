"""Frames at 90 Hz while two cameras are recorded. Wall time counts, and so waits for the GIL do."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import raygrip as rg
from raygrip.recording import Recording
from raygrip.testing import Driver

from .harness import Row, agree

RATE_HZ, FRAMES_FOR_AN_IMAGE, ROUNDS = 90, 3, 3


def noisy_images() -> tuple[np.ndarray, np.ndarray]:
    rng, (y, x) = np.random.default_rng(0), np.mgrid[:480, :640]
    colour = np.dstack([x // 3, y // 2, (x + y) // 5]) + rng.integers(0, 8, (480, 640, 3))
    return colour.astype(np.uint8), (1000 + 2 * x + y + rng.integers(0, 8, x.shape)).astype(np.uint16)


def record(user: Driver, images: tuple[np.ndarray, ...], frames: int) -> tuple[list[float], list[float], int]:
    """The seconds of each frame with its calls of `log_image`, those of each call, and the images dropped."""
    app, whole, calls = user.app, [], []
    with tempfile.TemporaryDirectory() as folder:
        with app.record(path := Path(folder, "episode.mcap")) as recorder:
            begun = time.perf_counter()
            for frame in range(frames):
                time.sleep(max(0.0, begun + frame / RATE_HZ - time.perf_counter()))
                start = time.perf_counter()
                for camera, image in enumerate(images if frame % FRAMES_FOR_AN_IMAGE == 0 else ()):
                    before = time.perf_counter()
                    app.log_image(f"camera {camera}", image)
                    calls.append(time.perf_counter() - before)
                app.step()
                whole.append(time.perf_counter() - start)
        dropped = sum(recorder.dropped.values())
        agree("images", sum(map(len, Recording(path).images.values())) + dropped, len(calls))
    return whole, calls, dropped


def rows(scale: int) -> Iterator[Row]:
    colour, depth = noisy_images()
    cameras = {
        "none": (),
        "colour": (colour, colour),
        "colour and depth": (colour, depth),
        "depth": (depth, depth),
    }
    app = rg.App()
    app.add_systems(rg.Update, lambda: sum(n * n for n in range(40_000)))  # an app's own Python, with the GIL
    with Driver(app) as user:
        user.step(3)
        runs = [
            {kind: record(user, each, 30 * scale + 30) for kind, each in cameras.items()}
            for _ in range(ROUNDS)
        ]
    frames = {kind: np.concatenate([run[kind][0] for run in runs]) for kind in cameras}
    for kind in list(cameras)[1:]:
        title = f"two 640x480 cameras at 30 Hz, {kind}"
        calls = np.concatenate([run[kind][1] for run in runs])
        yield Row(f"log_image with {title}", float(np.median(calls)), "The budget", 0.001, 1)
        for which, percent, most in (("median", 50, 1.25), ("95th percentile", 95, 2)):
            ours, without = (float(np.percentile(frames[each], percent)) for each in (kind, "none"))
            yield Row(f"The {which} of frames with {title}", ours, "Without cameras", without, most)
        yield Row(f"Images dropped by {title}", sum(run[kind][2] for run in runs), unit="")
