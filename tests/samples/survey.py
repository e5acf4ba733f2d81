"""A made-up aerial survey: rolling ground with trees and a house."""

import numpy as np


def survey(count):
    """Points in map coordinates with Y up, and their colours."""
    rng = np.random.default_rng(7)
    x, z = rng.uniform(-30, 30, (2, count))
    trees = rng.uniform(-27, 27, (40, 2))
    trees = trees[np.hypot(*(trees - (6, 4)).T) > 14]
    in_tree = np.arange(count) < count // 3
    which, height = rng.integers(len(trees), size=in_tree.sum()), 1 - np.sqrt(rng.random(in_tree.sum()))
    angle, spread = (
        rng.uniform(0, 2 * np.pi, len(which)),
        2.4 * (1 - height) * rng.uniform(0.6, 1, len(which)),
    )
    x[in_tree], z[in_tree] = trees[which].T + spread * (np.cos(angle), np.sin(angle))
    y = 1.5 * np.sin(x / 9) * np.cos(z / 11)
    colors = np.array([0.52, 0.55, 0.42]) + y[:, None] * 0.07
    y[in_tree] += 1 + height * (6 + which % 4)
    colors[in_tree] = np.array([0.2, 0.33, 0.25]) + height[:, None] * 0.3
    roof = ~in_tree & (abs(x - 6) < 8) & (abs(z - 4) < 5)
    wall = roof & ((abs(x - 6) > 7.2) | (abs(z - 4) > 4.2))
    y[roof], colors[roof] = 9 - 0.7 * abs(z[roof] - 4), (0.5, 0.48, 0.52)
    y[wall], colors[wall] = y[wall] * rng.random(wall.sum()), (0.85, 0.83, 0.78)
    colors *= rng.uniform(0.85, 1.1, (count, 1))
    return np.column_stack([x + 500_000, y + 300, z + 5_400_000]), (colors.clip(0, 1) * 255).astype(np.uint8)


def write_survey(path, count):
    points, colors = survey(count)
    fields = [f"double {axis}" for axis in "xyz"] + [f"uchar {name}" for name in ("red", "green", "blue")]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {count}"]
    header += [*(f"property {field}" for field in fields), "end_header\n"]
    rows = np.hstack([points.astype("<f8").view(np.uint8), colors])
    path.write_bytes("\n".join(header).encode() + rows.tobytes())
    return points
