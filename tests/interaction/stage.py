"""One scene with something of every kind, which can ride, be turned, scaled or mirrored as a whole."""

import random

import raygrip as rg
from raygrip import interaction as act
from raygrip import picking, ui

V = rg.Vec3
SETTINGS = {
    "riding": {"velocity": V(10, 0, -3)},
    "on a carousel": {"velocity": V(0, 0.5, 0), "spin_deg": 40},
    "tilted": {"rotation": rg.Quat.from_euler(yaw_deg=70, pitch_deg=90, roll_deg=20)},
    "ten times": {"scale": 10},
    "a tenth": {"scale": 0.1},
    "mirrored in x": {"scale": (-1, 1, 1)},
    "all at once": {
        "velocity": V(-4, 2, 1),
        "spin_deg": -25,
        "rotation": rg.Quat.from_euler(pitch_deg=30),
        "scale": (3, 3, -3),
    },
}


class Stage:
    """The user and all things are children of one root."""

    def __init__(self, velocity=(0, 0, 0), spin_deg=0, rotation=rg.Quat(), scale=1):
        app = self.app = rg.App()
        self.root = app.origin.entity.parent = app.spawn(rg.Transform(rotation=rotation, scale=scale))
        self.log, self.things = [], []

        def ride(time: rg.Res[rg.Time]):
            place = self.root[rg.Transform]
            place.position += V(*velocity) * time.delta
            place.rotation = rg.Quat.from_euler(yaw_deg=spin_deg * time.delta) * place.rotation

        app.add_systems(rg.Update, ride)
        self.add_panels()
        self.add_things()
        for kind in (rg.Press, rg.Release, rg.Cancel, rg.Click, rg.DragStart, rg.DragEnd, rg.Grab, rg.Drop):
            app.observe(self.note, kind)
        for kind in (act.HandleCommit, act.SocketTake, act.SocketRelease):
            app.observe(self.note, kind)

    def note(self, on):
        if on.entity is on.original:
            self.log.append((type(on.event).__name__, on.entity.id))

    def add(self, name, place, *components):
        self.things.append(self.app.spawn(rg.Transform(place), *components, name=name, parent=self.root))
        return self.things[-1]

    def add_panels(self):
        self.slider, self.field = ui.Slider(0.5, name="gain"), ui.TextInput(name="field")
        rows = (ui.Button(f"Row {number}").attach(ui.Tooltip("A row", delay=0.05)) for number in range(12))
        self.list = ui.ScrollView(*rows, height=260, name="list")
        ask = ui.Button("Ask", lambda: self.app.spawn(ui.Dialog("Sure?", buttons=["No", "Yes"])))
        self.add(
            "window", (0, 1.6, -0.7), ui.Panel(ui.TitleBar("Title"), self.slider, self.list, ask, self.field)
        )
        self.add("follower", (0, 0, 0), ui.Panel(ui.Button("Follow")), ui.FollowHead(1.5, height=-1.3))
        self.add("label", (-0.8, 1.9, -1), ui.WorldLabel("Label"))
        self.add("menu", (0, 0, 0), ui.Panel(ui.Button("Palm"), pixel_size=0.0005), ui.OnPalm("left"))

    def add_things(self):
        box = rg.Mesh.box(0.1)
        self.handles = [
            rg.Slide(min=-0.2),
            rg.Hinge((1, 0, 0)),
            rg.Dial((0, 0, 1)),
            rg.Joystick(springs=False),
        ]
        for index, handle in enumerate(self.handles):
            base = self.add(type(handle).__name__.lower(), (0.4 * index - 0.9, 0.9, -0.8), handle)
            self.app.spawn(box, rg.Transform((0, 0.12, 0)), parent=base)
        self.add("cube", (0.6, 1.5, -0.9), box, rg.Grabbable(scale_limits=(0.5, 3)))
        self.add("tool", (-0.6, 1.4, -0.9), box, rg.Grabbable(grip=rg.Transform((0.03, 0, 0.02))))
        self.add("socket", (0.9, 1.7, -0.9), rg.Socket())
        self.add("bell", (0.4, 1.3, -0.5), rg.Mesh.box((0.06, 0.06, 0.02)), rg.PushButton())
        self.add("goal", (-0.3, 2.2, -1), rg.Clutch("left", button="trigger"))

    def state(self):
        """Every value, and where the axes of each thing and of what has opened are in the root's space."""
        opened = [
            entity for entity in self.app.world.entities if ui.Dialog in entity or entity.name in OPENED
        ]
        to_local, corners = (
            self.root[rg.GlobalTransform].to_local,
            [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)],
        )
        places = [to_local(each[rg.GlobalTransform].to_world(corners)) for each in self.things + opened]
        *values, tilt = (handle.value for handle in self.handles)
        return [
            self.slider.value,
            self.list.offset,
            *values,
            *tilt,
            *(x for each in places for x in each.flat),
        ]


OPENED = ("keyboard", "tooltip")


def drawn_pointers(stage):
    """Where the rays and reticles are drawn, in the root's space."""
    parts = [
        child for child in stage.app.origin.entity.children if child.visible and picking.Intangible in child
    ]
    to_local = stage.root[rg.GlobalTransform].to_local
    return [x for part in parts for x in to_local(part[rg.GlobalTransform].position)]


def script(user, seed):
    """Yields after each of the Driver's actions, in an order that the seed gives."""
    chance, root = random.Random(seed), user.app.origin.entity.parent[rg.GlobalTransform]

    def put(name, place):
        user.grab(name)
        user.carry(root.to_world(place))
        user.drop()

    def tilt():
        user.tilt("joystick", (chance.uniform(-0.6, 0.6), 0.5))
        user.drop()

    def ask():
        user.click("Ask")
        yield
        user.click("Yes")

    def write():
        user.click("field")
        yield
        user.click("q")
        user.click("Enter")

    def use_palm():
        user.show_palm()
        user.poke("Palm")
        yield
        user.left.position, user.left.rotation = (-0.22, 0.95, 0), rg.Quat.from_euler(pitch_deg=-90)

    deeds = [
        lambda: user.click("Row 1"),
        lambda: user.poke("Row 2"),
        lambda: user.poke("bell"),
        lambda: user.click("Follow"),
        lambda: user.drag("gain", chance.random()),
        lambda: user.drag("slide", chance.uniform(-0.15, 0.15)),
        lambda: user.drag("hinge", chance.uniform(10, 40)),
        lambda: user.drag("dial", chance.uniform(10, 40)),
        lambda: user.drag("Title", root.to_world((0.05, 1.9, -0.72))),
        lambda: put("cube", (0.9, 1.7, -0.9)),
        lambda: put("tool", (-0.7, 1.5, -1.1)),
        *(tilt, ask, write, use_palm),
    ]
    for deed in [*chance.sample(deeds, len(deeds)), lambda: user.scroll("Row 1", 2)]:
        user.right.position = 0.2, 1.3, -0.1
        yield from deed() or ()
        yield
