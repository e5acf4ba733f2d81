"""Apps with a table."""

from __future__ import annotations

import numpy as np

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver

from .panels import scroll
from .registry import AHEAD, Act, workload


def spawn_table(app: rg.App, count: int) -> ui.Table:
    random = np.random.default_rng(1)
    parts = {
        "Part": [f"Part {number}" for number in random.permutation(count).tolist()],
        "Count": random.integers(1, 500, count),
        "Mass": random.gamma(2, 1, count),
    }
    app.spawn(ui.Panel(table := ui.Table(parts, height=600), width=700), rg.Transform(AHEAD))
    return table


def sort_by(table: ui.Table, column: str) -> Act:
    def act(user: Driver, frame: int) -> bool:
        done = frame > 2 and not table.sorting
        if frame == 2:
            table.sort(column)
        return done

    return act


@workload("Scrolling a Table of {} rows", 100, steps=1, is_new=True)
def short_table(app: rg.App, count: int) -> Act:
    spawn_table(app, count)
    return scroll


@workload("Scrolling a Table of {} rows", 100_000, is_new=True)
def long_table(app: rg.App, count: int) -> Act:
    spawn_table(app, count)
    return scroll


@workload("Sorting a Table of {} rows by numbers", 100_000, frames=200, steps=1, is_new=True)
def sort_numbers(app: rg.App, count: int) -> Act:
    return sort_by(spawn_table(app, count), "Mass")


@workload("Sorting a Table of {} rows by texts", 100_000, frames=200, steps=1, is_new=True)
def sort_texts(app: rg.App, count: int) -> Act:
    return sort_by(spawn_table(app, count), "Part")
