"""Everything that hands can do, on one workbench: `python samples/playground.py`.

Squeeze or pinch to grab, and touch to press. The right stick teleports and turns, and the left one walks.
Squeeze the air with both hands to pull, turn and resize the world, and look at your left palm for a menu.
In the simulator, click the floor to teleport. With the extra `physics`, the blocks fall, stack and knock.
"""

import importlib.util
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

import raygrip as rg
from raygrip import interaction as act
from raygrip import ui

HAS_PHYSICS = importlib.util.find_spec("rapier3d") is not None
TOP = 1.0
"""The height of the bench."""

WOOD = rg.Material("#c39a68", roughness=0.6)
SHELL = rg.Material("#eef0f4", roughness=0.45)
DARK = rg.Material("#30353e", roughness=0.4, metallic=0.3)
RED, AMBER, TEAL, BLUE = (
    rg.Material(color, roughness=0.35) for color in ("#e5533d", "#f2ac3c", "#2bb5a0", "#3d7bf5")
)
FACING = rg.Quat.from_euler(pitch_deg=90)
"""Turns a cylinder's axis towards the user."""


class Gem:
    """What the sockets accept."""


def solid(kind: Literal["dynamic", "fixed"]) -> tuple[object, ...]:
    return (rg.RigidBody(kind),) if HAS_PHYSICS else ()


def part(
    parent: rg.Entity, mesh: rg.Mesh, material: rg.Material, place: rg.VecLike, turn: rg.Quat = rg.Quat()
) -> None:
    parent.world.spawn(mesh, material, rg.Transform(place, turn), parent=parent)


def add_ground(app: rg.App) -> None:
    stone = rg.Material("#8e98a8", roughness=0.9)
    app.spawn(rg.Mesh.cylinder(6, 0.1), stone, rg.Transform((0, -0.05, -1)), rg.Teleportable(), name="floor")
    deck = rg.Mesh.box((1.8, 0.4, 1.8), radius=0.03)
    app.spawn(deck, WOOD, rg.Transform((1.9, 0.2, -3.6)), rg.Teleportable(), solid("fixed"), name="deck")
    step = rg.Mesh.box((1, 0.2, 0.4), radius=0.03)
    app.spawn(step, WOOD, rg.Transform((1.9, 0.1, -2.5)), rg.Teleportable(), name="step")
    app.spawn(rg.Mesh.box((2, 2.2, 0.15), radius=0.03), SHELL, rg.Transform((-2.9, 1.1, -3.4)), name="wall")
    for name, place in (("far pad", (-1.7, 0.01, -5.6)), ("bench pad", (0, 0.01, 0))):
        app.spawn(
            rg.Mesh.cylinder(0.35, 0.02), BLUE, rg.Transform(place), rg.Teleportable(snap=True), name=name
        )
    slab = rg.Mesh.box((1.9, 0.04, 0.62), radius=0.015)
    bench = app.spawn(slab, WOOD, rg.Transform((0, TOP - 0.02, -0.85)), solid("fixed"), name="bench")
    for x in (-0.88, 0.88):
        for z in (-0.24, 0.24):
            part(bench, rg.Mesh.cylinder(0.022, TOP - 0.04), DARK, (x, -TOP / 2, z))


def add_things(app: rg.App) -> None:
    def knock(on: rg.On[rg.Contact], pointers: rg.Res[act.Pointers], haptics: rg.Res[rg.Haptics]) -> None:
        strength = min(on.event.speed / 2, 1)
        app.audio.play(tock, at=on.event.point, volume=strength)
        if (held := on.entity.get(act.Held)) and (side := pointers.side_of(held.pointer)):
            haptics.vibrate(side, strength, seconds=0.03)

    block, tock = rg.Mesh.box(0.08, radius=0.006), rg.Sound.tone(320, seconds=0.04, name="knock")
    for index, (x, row, paint) in enumerate(((-0.84, 0, RED), (-0.75, 0, AMBER), (-0.795, 1, TEAL))):
        place = rg.Transform((x, TOP + 0.04 + 0.08 * row, -0.95))
        app.spawn(block, paint, place, rg.Grabbable(), solid("dynamic"), name=f"block {index}").observe(knock)

    place = rg.Transform((-0.58, TOP + 0.2, -1.0), rg.Quat.from_euler(pitch_deg=20, roll_deg=18))
    globe = app.spawn(rg.Mesh.sphere(0.07), BLUE, place, rg.Grabbable(scale_limits=(0.5, 4)), name="globe")
    part(globe, rg.Mesh.torus(0.11, 0.008), AMBER, (0, 0, 0))

    place = rg.Transform((-0.68, TOP + 0.028, -0.68), rg.Quat.from_euler(yaw_deg=-65))
    wand = app.spawn(place, rg.Grabbable(grip=rg.Transform((0, 0, 0.08))), rg.FliesHome(), name="wand")
    part(wand, rg.Mesh.cylinder(0.013, 0.26), DARK, (0, 0, 0), FACING)
    part(wand, rg.Mesh.sphere(0.028), AMBER, (0, 0, -0.14))
    wand.observe(lambda on: app.audio.play(rg.Sound.tone(1320, name="spell"), at=wand), rg.Use)


def add_gizmo(app: rg.App) -> None:
    app.spawn(rg.Mesh.cylinder(0.16, TOP), SHELL, rg.Transform((1.5, TOP / 2, -1.4)), name="plinth")
    place = rg.Transform((1.5, TOP + 0.2, -1.4), rg.Quat.from_euler(yaw_deg=-20))
    gizmo = rg.Gizmo(snap=0.01, snap_deg=15, size_deg=16)
    app.spawn(rg.Mesh.box((0.2, 0.12, 0.14), radius=0.01), AMBER, place, gizmo, name="part")


def add_sockets(app: rg.App, say: ui.Label) -> None:
    def answer(text: str, frequency_hz: float, on: rg.On[act.SocketTake]) -> None:
        say.text = f"{text}: {on.event.item.name}"
        app.audio.play(rg.Sound.tone(frequency_hz, name=text), at=on.entity)

    for index, x in enumerate((-0.4, -0.24)):
        socket = rg.Socket(0.1, accepts=lambda item: Gem in item)
        cradle = app.spawn(socket, rg.Transform((x, TOP + 0.05, -0.92)), name=f"socket {index}")
        part(cradle, rg.Mesh.torus(0.042, 0.011), SHELL, (0, -0.039, 0))
        cradle.observe(partial(answer, "Taken", 660), act.SocketTake)
        cradle.observe(partial(answer, "Refused", 180), act.SocketReject)
    for name, x, paint in (("ruby", -0.4, RED), ("jade", -0.24, TEAL)):
        gem = rg.Mesh.sphere(0.04, subdivisions=1)
        app.spawn(gem, paint, rg.Transform((x, TOP + 0.04, -0.68)), Gem(), rg.FliesHome(), name=name)


def add_push_buttons(app: rg.App) -> None:
    def strike(tone: rg.Sound, on: rg.On[rg.Press]) -> None:
        app.audio.play(tone, at=on.entity)

    place = rg.Transform((0.02, TOP + 0.035, -0.68), rg.Quat.from_euler(pitch_deg=25))
    console = app.spawn(rg.Mesh.box((0.27, 0.03, 0.11), radius=0.012), SHELL, place)
    for x, note, frequency_hz, paint in (
        (-0.08, "C", 523, RED),
        (0, "E", 659, AMBER),
        (0.08, "G", 784, TEAL),
    ):
        cap, button = rg.Mesh.cylinder(0.028, 0.03), rg.PushButton(0.012, direction=(0, -1, 0))
        key = app.spawn(cap, paint, rg.Transform((x, 0.016, 0)), button, name=f"key {note}", parent=console)
        key.observe(partial(strike, rg.Sound.tone(frequency_hz, name=note)), rg.Press)


def add_handles(app: rg.App, say: ui.Label) -> None:
    app.spawn(rg.Mesh.box((0.3, 0.012, 0.02), radius=0.005), DARK, rg.Transform((0.38, TOP + 0.006, -0.64)))
    slide = rg.Slide((1, 0, 0), max=0.26, value=0.065, step=0.065)
    knob = rg.Mesh.box((0.035, 0.04, 0.06), radius=0.01)
    app.spawn(knob, BLUE, rg.Transform((0.25, TOP + 0.03, -0.64)), slide, name="slider")

    twist = rg.Dial(min_deg=-135, max_deg=135, step_deg=15)
    dial = app.spawn(
        rg.Mesh.cylinder(0.05, 0.04), DARK, rg.Transform((0.3, TOP + 0.02, -0.86)), twist, name="dial"
    )
    part(dial, rg.Mesh.box((0.01, 0.008, 0.04), radius=0.003), AMBER, (0, 0.021, -0.025))

    pivot = (0.52, TOP + 0.01, -0.88)
    app.spawn(rg.Mesh.box((0.07, 0.05, 0.12), radius=0.02), SHELL, rg.Transform(pivot))
    swing = rg.Hinge((1, 0, 0), min_deg=-45, max_deg=45, detents_deg=(0,))
    lever = app.spawn(rg.Transform(pivot), swing, name="lever")
    part(lever, rg.Mesh.cylinder(0.008, 0.2), DARK, (0, 0.1, 0))
    part(lever, rg.Mesh.sphere(0.028), RED, (0, 0.2, 0))

    app.spawn(rg.Mesh.cylinder(0.014, 0.24), DARK, rg.Transform((0.78, TOP + 0.12, -0.98)))
    turn = rg.Hinge((0, 1, 0), hands=2)
    wheel = app.spawn(
        rg.Mesh.torus(0.14, 0.014), TEAL, rg.Transform((0.78, TOP + 0.24, -0.95), FACING), turn, name="wheel"
    )
    for yaw_deg in (0, 60, 120):
        part(wheel, rg.Mesh.box((0.27, 0.01, 0.012)), SHELL, (0, 0, 0), rg.Quat.from_euler(yaw_deg=yaw_deg))

    tray, pull = rg.Mesh.box((0.4, 0.09, 0.45), radius=0.008), rg.Slide((0, 0, 1), max=0.3, detents=(0,))
    drawer = app.spawn(tray, SHELL, rg.Transform((0.45, TOP - 0.09, -0.77)), pull, name="drawer")
    part(drawer, rg.Mesh.box((0.14, 0.018, 0.03), radius=0.008), DARK, (0, 0, 0.235))

    app.spawn(rg.Mesh.cylinder(0.045, 0.02), SHELL, rg.Transform((0.76, TOP + 0.01, -0.66)))
    stick = app.spawn(rg.Transform((0.76, TOP + 0.01, -0.66)), rg.Joystick(), name="joystick")
    part(stick, rg.Mesh.cylinder(0.007, 0.1), DARK, (0, 0.05, 0))
    part(stick, rg.Mesh.sphere(0.022), AMBER, (0, 0.1, 0))

    def show(on: rg.On[act.HandleChange]) -> None:
        say.text = f"{on.original.name}: {np.round(on.event.value, 2)}"

    app.observe(show)


def add_panel(app: rg.App, say: ui.Label, moving: rg.Locomotion) -> None:
    access = app.world.resource(rg.Access)
    toggles: dict[str, Callable[[bool], object]] = {
        "Left-handed": lambda on: setattr(access, "main_hand", "left" if on else "right"),
        "One-handed": partial(setattr, access, "one_handed"),
        "Grab toggles": partial(setattr, access, "grab_toggles"),
        "Gaze pointer": partial(setattr, access, "gaze"),
        "Seated": lambda on: moving.set_eye_height(1.6 if on else None),
    }
    controls: list[ui.Widget] = [ui.Toggle(text, on_change=change) for text, change in toggles.items()]
    controls.append(ui.Button("Recentre", on_click=moving.stand_at))
    columns = ui.Row(ui.Column(*controls[:3]), ui.Column(*controls[3:]), gap=32, align_items="start")
    panel = ui.Panel(ui.TitleBar("Playground"), say, columns)
    app.spawn(panel, rg.Transform((0, TOP + 0.4, -1.1), rg.Quat.from_euler(pitch_deg=-10)), name="settings")


def add_help(app: rg.App, moving: rg.Locomotion) -> None:
    def go_home() -> None:
        app.origin.entity[rg.Transform].scale = 1
        moving.stand_at()

    hints = app.spawn(rg.ButtonHints("right", trigger="Press", squeeze="Grab", stick="Teleport, turn"))
    toggle = ui.Toggle("Hints", True, on_change=partial(setattr, hints, "visible"))
    app.spawn(ui.Panel(ui.Button("Go home", go_home), toggle, pixel_size=0.0005), ui.OnPalm("left"))


def build() -> rg.App:
    app = rg.App("Playground")
    moving = rg.Locomotion(smooth_move=True, collide=True, vignette=True, pinch_sticks=True, grab_world=True)
    app.world.add_plugin(moving)
    say = ui.Label("Grab, poke and pull" if HAS_PHYSICS else "Install the extra physics to throw blocks")
    add_ground(app)
    add_things(app)
    add_gizmo(app)
    add_sockets(app, say)
    add_push_buttons(app)
    add_handles(app, say)
    add_panel(app, say, moving)
    add_help(app, moving)
    return app


if __name__ == "__main__":
    build().run()
