"""Inspect and label a model or a point cloud: `python samples/inspector.py FILE`.

Squeeze to move it, with both hands to resize it. The trigger picks a point, or paints with the brush.
FILE.labels.npz gets `labels`, an index into `classes` for each point or vertex, part after part.
"""

import sys
import zipfile
from pathlib import Path

import numpy as np

import raygrip as rg
from raygrip import ui
from raygrip.picking import HoverMap, Intangible, Pressed, points_within

CLASSES = {
    "None": "white",
    "Ground": "#f0a030",
    "Plant": "#2fd07a",
    "Building": "#ff5070",
    "Other": "#4c8dff",
}
HOME = rg.Vec3(0.05, 1.35, -0.85)
REACH = 0.7

Geometry = rg.Mesh | rg.PointCloud


class Labels:
    """A class for each point, shown as its colour."""

    def __init__(self, model: rg.Entity, path: Path) -> None:
        self.path, self.saved = path, True
        self.parts = {
            e: part for e in model.descendants() if (part := e.get(rg.PointCloud) or e.get(rg.Mesh))
        }
        self.rows: dict[Geometry, range] = {}
        count = 0
        for part in dict.fromkeys(self.parts.values()):  # copies of a part share its labels
            self.rows[part] = range(count, count := count + len(points_of(part)))
        self.values = np.zeros(count, np.uint8)
        self.colors = np.full((count, 4), 255, np.uint8)
        for part, rows in self.rows.items():
            if part.colors is not None:
                self.colors[rows.start : rows.stop] = part.colors
        if path.exists():
            self.resume()

    def resume(self) -> None:
        try:
            with np.load(self.path) as saved:
                values, classes = saved["labels"], saved["classes"].tolist()
        except (KeyError, ValueError, EOFError, zipfile.BadZipFile):
            raise ValueError(f"{self.path.name} is not a file of labels. Move it away.") from None
        if values.shape != self.values.shape or classes != list(CLASSES):
            raise ValueError(f"{self.path.name} is for other points or classes. Move it away.")
        for part, rows in self.rows.items():
            for number, name in enumerate(CLASSES):
                self.assign(part, np.flatnonzero(values[rows.start : rows.stop] == number), name)
        self.saved = True

    def assign(self, part: Geometry, indices: np.ndarray, name: str) -> None:
        number, start = list(CLASSES).index(name), self.rows[part].start
        changed = indices[self.values[start + indices] != number]
        self.values[start + changed] = number
        part.recolor(changed, CLASSES[name] if number else self.colors[start + changed])
        self.saved &= not len(changed)

    def save(self) -> None:
        """By way of another file, so that a crash leaves the earlier labels whole."""
        partial = self.path.with_suffix(".partial.npz")
        np.savez(partial, labels=self.values, classes=list(CLASSES))
        partial.replace(self.path)
        self.saved = True


class Inspector:
    def __init__(self, app: rg.App, model: rg.Entity, labels: Labels) -> None:
        self.app, self.model, self.labels = app, model, labels
        model.insert(rg.Grabbable(two_handed=True, scale_limits=(0.1, 200)))
        model.name = "model"
        self.fit()
        self.tool = ui.RadioGroup(["Pick", "Brush"], "Pick", flex_direction="row", gap=32)
        self.kind = ui.RadioGroup(list(CLASSES), "Ground")
        self.radius = ui.Slider(0.03, min=0.005, max=0.15, name="radius")
        self.status = ui.Label(muted=True)
        self.materials = {entity: entity[rg.Material] for entity in labels.parts}
        plain = ui.Toggle("Plain surfaces", on_change=self.dress)
        panel = ui.Panel(
            ui.TitleBar(f"{len(labels.values):,} points"),
            *(self.tool, ui.Divider(), self.kind, ui.Label("Brush size", muted=True), self.radius),
            plain,
            ui.Row(ui.Button("Fit", self.fit), ui.Button("Save", self.save, primary=True), self.status),
            width=440,
            pixel_size=0.0009,
        )
        app.spawn(panel, rg.Transform((-0.6, 1.48, -0.95), rg.Quat.from_euler(yaw_deg=35)))

        self.brush = app.spawn(rg.Mesh.sphere(1), rg.Material(), Intangible())
        self.pin = app.spawn(rg.Lines([(0, 0, 0), (0, 0.06, 0)], colors="white", width=0.002))
        self.readout = ui.WorldLabel("", 0.018, on_top=True)
        app.spawn(self.readout, rg.Transform((0, 0.085, 0)), parent=self.pin)
        self.picked: tuple[rg.Entity, int] | None = None
        model.observe(self.pick)

    def fit(self) -> None:
        self.model.insert(rg.Transform(HOME))

    def dress(self, plain: bool) -> None:
        """A material tints the colours of the classes: on a yellow one, blue looks green."""
        for entity, material in self.materials.items():
            entity.insert(rg.Material("white", double_sided=True) if plain else material)

    async def save(self) -> None:
        try:
            self.labels.save()
        except OSError as error:
            await ui.Dialog("Not saved", str(error), "Put that right, and save again.")

    def pick(self, on: rg.On[rg.Click]) -> None:
        hit = on.event.hit
        if self.tool.value == "Pick" and hit.index is not None:
            part, index = self.labels.parts[hit.entity], hit.index
            if isinstance(part, rg.Mesh):  # the nearest corner of the triangle
                corners, place = part.faces[index], hit.entity[rg.GlobalTransform]
                index = int(min(corners, key=lambda i: hit.point.distance(place.to_world(part.vertices[i]))))
            self.picked = hit.entity, index

    def paint(self) -> None:
        self.brush.visible = False
        pressed = self.model.get(Pressed)
        for pointer, hits in self.app.world.resource(HoverMap).items():
            hit = next((hit for entity, hit in hits.items() if entity in self.labels.parts), None)
            if hit is None or self.tool.value != "Brush":
                continue
            tint = rg.Color.of(CLASSES[self.kind.value]).with_alpha(0.3)
            self.brush.insert(rg.Transform(hit.point, scale=self.radius.value), rg.Material(tint))
            self.brush.visible = True
            if pressed and pointer in pressed.selecting:
                for entity, part in self.labels.parts.items():
                    self.labels.assign(
                        part, points_within(entity, hit.point, self.radius.value), self.kind.value
                    )

    def show(self) -> None:
        self.status.text = "Saved" if self.labels.saved else "Changed"
        self.pin.visible = self.picked is not None
        if self.picked is not None:
            entity, index = self.picked
            part = self.labels.parts[entity]
            point, label = points_of(part)[index], self.labels.values[self.labels.rows[part][index]]
            self.pin[rg.Transform].position = entity[rg.GlobalTransform].to_world(point)
            self.readout.text = "Point {}: {}\n{:.3f}, {:.3f}, {:.3f}".format(
                index, [*CLASSES][label], *point
            )


def points_of(part: Geometry) -> np.ndarray:
    return part.points if isinstance(part, rg.PointCloud) else part.vertices


async def inspect(app: rg.App, path: Path) -> None:
    bar = ui.ProgressBar(0, width=400)
    notice = app.spawn(ui.Panel(ui.Label(f"Opening {path.name}"), bar), rg.Transform((0, 1.5, -1.2)))
    try:
        loading = app.load_async(path, fit=REACH)
        while not loading.done:
            bar.value = loading.progress
            await app.wait()
        notice.despawn()
        labels = Labels(loading.result(), path.with_name(f"{path.name}.labels.npz"))
    except (OSError, ValueError) as error:
        notice.despawn()
        await ui.Dialog("It cannot be opened", str(error), buttons=["Quit"])
        app.quit()
        return
    inspector = Inspector(app, loading.result(), labels)
    try:
        while True:
            inspector.paint()
            inspector.show()
            await app.wait()
    finally:  # the app is closing
        if not labels.saved:
            labels.save()


def build(path: str | Path) -> rg.App:
    app = rg.App("Inspector")
    app.world.insert_resource(rg.Environment(sky="#141a26", horizon="#46536e", floor="#272e3d"))
    app.start(inspect(app, Path(path)))
    return app


if __name__ == "__main__":
    build(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__)).run()
