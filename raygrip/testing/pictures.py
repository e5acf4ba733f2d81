"""Compares a screenshot with one that was kept."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np

from raygrip.devices.display import Pixels
from raygrip.scene import Texture

from .targets import DriverError

UPDATE = "RAYGRIP_UPDATE_SCREENSHOTS"


def compare(pixels: Pixels, path: Path, tolerance: int, share: float) -> None:
    if path.suffix.lower() != ".png":
        raise ValueError(f"{path.name} must end in .png, which keeps pixels exactly.")
    seen, updating = pixels[..., :3], os.environ.get(UPDATE, "0") not in ("", "0")
    actual, difference = path.with_suffix(".actual.png"), path.with_suffix(".diff.png")
    for stale in (actual, difference):
        stale.unlink(missing_ok=True)
    if updating:
        _save(seen, path)
        return
    cure = f"If that is right, run again with {UPDATE}=1."
    if not path.exists():
        _save(seen, actual)
        raise DriverError(f"There is no {path} to compare with. The view is in {actual.name}. {cure}")
    kept = Texture(path).pixels[..., :3]
    if kept.shape != seen.shape:
        _save(seen, actual)
        sizes = f"{path} is {kept.shape[1::-1]}, and {actual.name} is {seen.shape[1::-1]}"
        raise DriverError(f"{sizes}. {cure}")
    differs = (np.abs(seen.astype(int) - kept) > tolerance).any(axis=2)
    if differs.mean() > share:
        _save(seen, actual)
        _save(np.where(differs[..., None], (255, 0, 255), seen // 3).astype(np.uint8), difference)
        raise DriverError(
            f"{differs.mean():.2%} of the pixels differ from {path} by more than {tolerance}, "
            f"and {share:.2%} may. See {actual.name} and {difference.name}. {cure}"
        )


def _save(rgb: Pixels, path: Path) -> None:
    from PIL import Image

    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(rgb).save(path)
