"""Review a design part by part: `python samples/review.py [MODEL]`.

Select a part in the table or on the model, give it a status and a note, or pull it out by its gizmo.
The findings go to MODEL.review.json. Without a model, it shows a made-up turbine of 5,000 parts.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import raygrip as rg
from raygrip import ui

TINTS = {"Open": None, "Approved": "#3fbf7f", "Rework": "#ff5d52"}


class Review:
    def __init__(self, app: rg.App, model: rg.Entity, file: Path) -> None:
        self.app, self.model, self.file = app, model, file
        self.parts = [entity for entity in model.descendants() if rg.Mesh in entity]
        self.paths = [tuple(e.name for e in part.lineage() if e.name)[::-1] for part in self.parts]
        self.made = [(part[rg.Material], part[rg.Transform].copy()) for part in self.parts]
        self.columns: dict[str, Any] = {
            "No.": np.arange(len(self.parts)),
            "Part": [path[-1] for path in self.paths],
            "Faces": np.array([len(part[rg.Mesh].faces) for part in self.parts]),
            "Status": np.full(len(self.parts), "Open", object),
        }
        self.notes, self.shown, self.chosen = [""] * len(self.parts), self.columns["No."], 0
        self.table = ui.Table(self.columns, key="No.", on_select=lambda row: self.select(self.shown[row]))
        self.pointed = self.parts[0]
        model.observe(lambda on: setattr(self, "pointed", on.original), rg.Over)
        model.observe(lambda on: self.select(self.parts.index(on.original)), rg.Click)
        model.insert(ui.ContextMenu(lambda: self.actions(self.parts.index(self.pointed))))
        app.spawn(self.window(), rg.Transform((0, 1.72, -1.2)))
        app.add_systems(rg.Close, self.save)
        for found in json.loads(file.read_text("utf-8")) if file.exists() else []:
            if self.paths[found["number"] : found["number"] + 1] != [tuple(found["part"])]:
                raise ValueError(f"{file} is about another model. Move it away.")
            self.notes[found["number"]] = found["note"]
            self.mark(found["number"], found["status"])

    def window(self) -> ui.Panel:
        groups: dict[str, Any] = {}
        for path in dict.fromkeys(path[:-1] or path for path in self.paths):
            level = groups
            for name in path:
                level = level.setdefault(name, {})
        tree = ui.Tree(groups, on_select=self.filter, width=320, height="100%", flex_shrink=0)
        tree.expand()
        self.table.attach(ui.ContextMenu(lambda: self.actions(self.chosen)))
        self.table.restyle(height="100%", flex_grow=1, flex_basis=0)
        status = self.columns["Status"]
        details = ui.Column(
            ui.Label(lambda: " / ".join(self.paths[self.chosen][-2:]), font_weight="bold"),
            ui.RadioGroup(
                TINTS, lambda: status[self.chosen], on_change=lambda new: self.mark(self.chosen, new)
            ),
            ui.TextArea(
                lambda: self.notes[self.chosen], placeholder="Note", rows=2, on_change=self.note, flex_grow=1
            ),
            ui.Button("Save", self.save, icon="save", primary=True),
            width=340,
            flex_shrink=0,
        )
        progress = ui.Label(lambda: f"{np.sum(status != 'Open'):,} of {len(status):,} reviewed", muted=True)
        body = ui.Row(tree, self.table, details, gap=20, align_items="stretch", flex_grow=1, flex_basis=0)
        title = ui.TitleBar("Design review", progress)
        return ui.Panel(title, body, width=1420, height=560, curve_radius=1.2, resizable=True, layer=True)

    def actions(self, number: int) -> dict[str, Callable[[], object]]:
        part = self.parts[number]
        return {
            "Approve": partial(self.mark, number, "Approved"),
            "Send back": partial(self.mark, number, "Rework"),
            "Put in place": lambda: part.insert(self.made[number][1].copy()),
            "Hide" if part.visible else "Show": lambda: setattr(part, "visible", not part.visible),
        }

    def filter(self, group: tuple[str, ...]) -> None:
        self.shown = np.flatnonzero([path[: len(group)] == group for path in self.paths])
        self.list_parts()

    def list_parts(self) -> None:
        self.table.data = {title: np.asarray(cells)[self.shown] for title, cells in self.columns.items()}

    def select(self, number: int) -> None:
        if rg.Gizmo in self.parts[self.chosen]:
            self.parts[self.chosen].remove(rg.Gizmo)
        self.parts[number].insert(rg.Gizmo(scale=False, size_deg=20))
        self.chosen, rows = int(number), np.flatnonzero(self.shown == number)
        self.table.selected = int(rows[0]) if len(rows) else None
        if len(rows):
            self.table.scroll_to(int(rows[0]))

    def mark(self, number: int, status: str) -> None:
        self.columns["Status"][number], material = status, self.made[number][0]
        self.parts[number].insert(material.replace(color=TINTS[status] or material.color))
        self.list_parts()

    def note(self, text: str) -> None:
        self.notes[self.chosen] = text

    def save(self) -> None:
        """By way of another file, so that a crash leaves the earlier findings whole."""
        rows = enumerate(zip(self.paths, self.columns["Status"], self.notes, strict=True))
        found = [
            {"number": n, "part": p, "status": s, "note": t} for n, (p, s, t) in rows if t or s != "Open"
        ]
        if found or self.file.exists():
            draft = self.file.with_suffix(".partial")
            draft.write_text(json.dumps(found, indent=1, ensure_ascii=False), "utf-8")
            draft.replace(self.file)
        self.app.toast(f"Saved to {self.file.name}")


def turbine(app: rg.App) -> rg.Entity:
    """Twenty stages, each of a disc, 125 blades and 124 bolts."""
    root = app.spawn(rg.Transform(rotation=rg.Quat.from_euler(roll_deg=90, yaw_deg=40)), name="Turbine")
    steel, brass = rg.Material("#8fa3c8", metallic=0.2), rg.Material("#d9a441", metallic=0.4)
    bolt = rg.Mesh.cylinder(0.0012, 0.026, segments=6)
    for number, radius in enumerate(np.interp(range(20), (0, 11, 14, 19), (0.17, 0.1, 0.1, 0.15))):
        stage = app.spawn(
            rg.Transform((0, 0.304 - 0.032 * number, 0)), parent=root, name=f"Stage {number + 1}"
        )
        app.spawn(rg.Mesh.cylinder(0.075, 0.024), steel, parent=stage, name="Disc")
        blade = rg.Mesh.box((0.0015, 0.018, radius - 0.07))
        for kind, mesh, material, count, out in (
            ("Blade", blade, steel, 125, (radius + 0.07) / 2),
            ("Bolt", bolt, brass, 124, 0.066),
        ):
            for index in range(count):
                turn = rg.Quat.from_euler(yaw_deg=360 * index / count, roll_deg=30 * (kind == "Blade"))
                place = rg.Transform(turn.forward * out, turn)
                app.spawn(mesh, material, place, parent=stage, name=f"{kind} {index + 1}")
    return root


def build(path: str | Path | None = None) -> rg.App:
    app = rg.App("Design review")
    model = app.load(path, fit=0.6) if path else turbine(app)
    model[rg.Transform].position = (0, 1.2, -1.0)
    Review(app, model, Path(f"{path or 'turbine'}.review.json"))
    return app


if __name__ == "__main__":
    build(*sys.argv[1:2]).run()
