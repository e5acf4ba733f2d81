"""Point at the display case. A query sees through its glass, and a selection finds the rarest gems."""

import random
from dataclasses import dataclass

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Event, WorldView
from raygrip.interaction import Pointers
from raygrip.picking import PointerQuery, SelectionEvent, SelectionOut, SelectionOver, Traversal
from raygrip.scene import Highlight

CASE = rg.Vec3(0.35, 1.4, -1.25)
VIEWPOINT = rg.Vec3(0.15, 1.48, 0)
SHOWN = 3
MUTED = "#a3acbd"


@dataclass(frozen=True)
class Gem:
    name: str
    color: str
    one_in: int


@dataclass(frozen=True)
class Sighting(Event):
    """A ray reached something opaque."""

    pointer: rg.Entity
    hit: rg.Hit


GEMS = [
    Gem("Quartz", "#ddd6c8", 2),
    Gem("Amber", "#f09a1c", 12),
    Gem("Amethyst", "#9459e0", 40),
    Gem("Emerald", "#14b87a", 150),
    Gem("Sapphire", "#2f6fed", 400),
    Gem("Ruby", "#e0244a", 1000),
]


def see_through_glass(pointer: rg.Entity, hit: rg.Hit, world: WorldView, commands: rg.Commands) -> Traversal:
    material = hit.entity.get(rg.Material)
    if material and material.color.alpha < 1:
        return Traversal.CONTINUE
    commands.trigger(Sighting(pointer, hit))
    return Traversal.HALT


class XRay:
    """Adds the query and the selection, and shows what they find."""

    def __init__(self, app: rg.App) -> None:
        queries = app.world.resource(PointerQuery)
        self.look = queries.add(see_through_glass)
        self.rarest = queries.select(
            lambda hit: Gem in hit.entity, key=lambda hit: -hit.entity[Gem].one_in, count=SHOWN, max_hits=20
        )
        hands = app.world.resource(Pointers)
        self.pointers = hands.right, hands.left, hands.mouse
        self.sightings: dict[rg.Entity, rg.Hit] = {}
        self.seen, self.cost = ui.Label(font_weight="bold"), ui.Label(color=MUTED, font_size=20)
        self.places = [ui.Label(font_weight="bold") for _ in range(SHOWN)]
        panel = ui.Panel(
            ui.Label("X-ray", font_size=44, font_weight="bold"),
            ui.Column(ui.Label("Behind the glass", color=MUTED), self.seen, gap=6),
            ui.Column(ui.Label("Rarest under the ray", color=MUTED), *self.places, gap=6),
            self.cost,
            width=400,
            gap=20,
        )
        app.spawn(panel, rg.Transform((-0.42, 1.5, -0.95), rg.Quat.from_euler(yaw_deg=22)), name="results")
        app.observe(self.note)
        app.observe(self.light_up, SelectionOver)
        app.observe(self.light_up, SelectionOut)
        app.add_systems(rg.Update, self.show)

    def note(self, on: rg.On[Sighting]) -> None:
        self.sightings[on.event.pointer] = on.event.hit

    def light_up(self, on: rg.On[SelectionEvent]) -> None:
        gem = on.event.entity  # which another pointer may still select
        selected = any(hit.entity is gem for pointer in self.pointers for hit in self.rarest[pointer])
        gem[rg.Transform].scale = 1.25 if selected else 1
        gem.insert(Highlight(0.6 if selected else 0))

    def show(self) -> None:
        pointer = max(self.pointers, key=lambda p: (len(self.rarest[p]), p in self.sightings))
        hit = self.sightings.get(pointer)
        self.sightings.clear()
        self.seen.text = f"{hit.entity.name or 'This panel'}, {hit.distance:.2f} m" if hit else "Nothing"
        gems = [hit.entity[Gem] for hit in self.rarest[pointer]]
        lines = [f"{gem.name}, 1 in {gem.one_in}" for gem in gems] + ["-"] * SHOWN
        for place, (label, line) in enumerate(zip(self.places, lines, strict=False), start=1):
            label.text = f"{place}.  {line}"
        self.cost.text = f"Hits: query {self.look.cost.hits}, selection {self.rarest.cost.hits}"


def build_case(app: rg.App) -> None:
    def put(name: str, size: rg.VecLike, material: rg.Material, *offsets: rg.VecLike) -> None:
        mesh = rg.Mesh.box(size, radius=0.004)
        for offset in offsets:
            app.spawn(mesh, material, rg.Transform(CASE + offset), name=name)

    brass, ends = rg.Material("#d9b166", roughness=0.3, metallic=0.8), (-1, 1)
    put("Glass", (0.9, 0.5, 0.8), rg.Material((0.7, 0.87, 1, 0.14), roughness=0.08), (0, 0, 0))
    put("Frame", (0.016, 0.5, 0.016), brass, *((0.45 * x, 0, 0.4 * z) for x in ends for z in ends))
    put("Frame", (0.916, 0.016, 0.016), brass, *((0, 0.25 * y, 0.4 * z) for y in ends for z in ends))
    put("Frame", (0.016, 0.016, 0.816), brass, *((0.45 * x, 0.25 * y, 0) for x in ends for y in ends))
    height = CASE.y - 0.245
    put("Plinth", (0.89, height, 0.79), rg.Material("#22262e", roughness=0.7), (0, height / 2 - CASE.y, 0))


def scatter_gems(app: rg.App) -> None:
    """In rows that fan out from near the user, so that one ray can pass through several."""
    ball = rg.Mesh.sphere(0.045, subdivisions=0)
    cut = rg.Mesh(ball.vertices, ball.faces)  # without normals, each facet is flat
    chance = random.Random(4)
    for x in (-0.27, -0.12, 0.03, 0.18):
        for y in (-0.07, 0.11):
            front = CASE + rg.Vec3(x, y, 0.26)
            for step, gem in enumerate(chance.sample(GEMS, 4)):
                turn = rg.Quat.from_euler(yaw_deg=chance.uniform(0, 360), pitch_deg=chance.uniform(0, 360))
                place = rg.Transform(VIEWPOINT.lerp(front, 1 + step * 0.17), turn)
                app.spawn(cut, rg.Material(gem.color, roughness=0.2), place, gem, name=gem.name)


def build() -> rg.App:
    app = rg.App("X-ray")
    build_case(app)
    scatter_gems(app)
    XRay(app)
    return app


if __name__ == "__main__":
    build().run()
