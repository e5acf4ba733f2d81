"""Things to grab, the panel that controls them, and a field to type in."""

import raygrip as rg
from raygrip import ui

from .room import TABLE, furnish

DAY = rg.Environment()
DUSK = rg.Environment(sky="#1d2450", horizon="#d99a7c", floor="#3e3f56", sun=(-0.8, 0.3, 0.45))


class Demo:
    def __init__(self, app: rg.App) -> None:
        self.app = app
        self.status = ui.Label("Squeeze to grab something.", muted=True)
        self.size = ui.Slider(
            1.0, min=0.5, max=1.5, step=0.05, on_change=self.resize, name="size", flex_grow=1
        )
        self.homes: dict[rg.Entity, rg.Transform] = {}
        furnish(app)
        app.world.add_plugin(rg.Locomotion())

        gold = rg.Material("#f0c05a", roughness=0.3, metallic=0.8)
        upright = rg.Quat.from_euler(yaw_deg=-25, pitch_deg=90)
        self.place(
            "cube",
            rg.Mesh.box(0.2, radius=0.02),
            rg.Material("tomato", roughness=0.35),
            (-0.4, 0.1, 0.08),
            rg.Quat.from_euler(yaw_deg=30),
        )
        self.place(
            "ball",
            rg.Mesh.sphere(0.11, subdivisions=4),
            rg.Material("#2f6fed", roughness=0.2),
            (-0.08, 0.11, -0.1),
        )
        self.place("ring", rg.Mesh.torus(0.1, 0.032), gold, (0.22, 0.132, 0.06), upright)
        self.place(
            "can", rg.Mesh.cylinder(0.07, 0.24), rg.Material("#1fb59b", roughness=0.3), (0.52, 0.12, -0.04)
        )

        panel = ui.Panel(
            ui.Label("raygrip", font_size=44, font_weight="bold"),
            self.status,
            ui.Divider(margin=(4, 0)),
            ui.Row(ui.Label("Size"), self.size, gap=28),
            ui.Toggle("Dusk", on_change=self.light),
            ui.Row(
                ui.Button("Stack", on_click=self.stack, flex_grow=1),
                ui.Button("Reset", on_click=self.reset, flex_grow=1, primary=True),
                margin=(8, 0, 0),
            ),
            width=480,
            padding=32,
        )
        app.spawn(panel, rg.Transform((-0.42, 1.52, -1.0), rg.Quat.from_euler(yaw_deg=18)), name="controls")

        self.greeting = ui.Label("Hello.", font_weight="bold")
        welcome = ui.Panel(
            self.greeting,
            ui.TextInput(placeholder="Your name", on_change=self.greet, name="name"),
            ui.Label("To teleport, push a stick forwards, or pinch or click the floor.", muted=True),
            width=420,
            padding=32,
        )
        app.spawn(welcome, rg.Transform((1.05, 1.52, -0.5), rg.Quat.from_euler(yaw_deg=-65)), name="welcome")
        app.observe(self.grabbed)
        app.observe(self.dropped)

    def place(
        self,
        name: str,
        mesh: rg.Mesh,
        material: rg.Material,
        offset: rg.VecLike,
        rotation: rg.Quat = rg.Quat(),
    ) -> None:
        home = rg.Transform(TABLE + offset, rotation)
        self.homes[self.app.spawn(mesh, material, home.copy(), rg.Grabbable(), name=name)] = home

    def grabbed(self, on: rg.On[rg.Grab]) -> None:
        self.status.text = f"Holding the {on.entity.name}."

    def dropped(self, on: rg.On[rg.Drop]) -> None:
        self.status.text = f"Let go of the {on.entity.name} at {on.event.velocity.length:.1f} m/s."

    def resize(self, scale: float) -> None:
        for thing in self.homes:
            transform = thing[rg.Transform]
            transform.position += (0, self.half_height(thing) * (scale - transform.scale.y), 0)
            transform.scale = scale

    def light(self, dusk: bool) -> None:
        self.app.world.insert_resource(DUSK if dusk else DAY)

    def greet(self, name: str) -> None:
        self.greeting.text = f"Hello, {name.strip()}." if name.strip() else "Hello."

    def stack(self) -> None:
        top = TABLE
        for thing, home in self.homes.items():
            half = rg.Vec3(0, self.half_height(thing) * self.size.value, 0)
            thing.insert(rg.Transform(top + half, home.rotation, self.size.value))
            top += half * 2
        self.status.text = "Stacked."

    def reset(self) -> None:
        for thing, home in self.homes.items():
            thing.insert(home.copy())
        self.size.value = 1.0
        self.status.text = "Everything is back in its place."

    def half_height(self, thing: rg.Entity) -> float:
        return self.homes[thing].position.y - TABLE.y


def build() -> rg.App:
    return Demo(rg.App("raygrip demo")).app
