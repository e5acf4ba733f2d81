"""Every input, live. To check a controller, try each control until its name turns green.

Pulling a trigger fully makes that controller vibrate.
"""

from collections import deque

import raygrip as rg
from raygrip import ui, xr
from raygrip.ecs import Event

BUTTONS = ("trigger", "squeeze", "primary", "secondary", "menu", "stick_click", "trackpad_click")
AXES = ("stick", "trackpad")
SIDES: tuple[xr.Side, ...] = ("left", "right")
TRIED = "#5fd38d"
TEXT_PERIOD = 0.1  # numbers that change in every frame cannot be read


def describe(pose: xr.Pose) -> str:
    if not pose.valid:
        return "not valid"
    speed = "" if pose.velocity is None else f"   {pose.velocity.length:.1f} m/s"
    return "{:+.2f} {:+.2f} {:+.2f}".format(*pose.position) + (speed if pose.tracked else "   estimated")


class HandView:
    """A panel of one hand's inputs, with markers at its poses and joints."""

    def __init__(self, app: rg.App, side: xr.Side) -> None:
        self.app, self.side = app, side
        self.texts = {name: ui.Label("") for name in ("aim", "grip", "joints", *AXES)}
        self.bars = {name: ui.ProgressBar(flex_grow=1) for name in BUTTONS}
        self.names = {name: ui.Label(name, width=170) for name in (*self.texts, *self.bars)}
        self.profile = ui.Label("", muted=True)
        rows = [ui.Row(self.names[name], widget) for name, widget in {**self.texts, **self.bars}.items()]
        self.panel = ui.Panel(
            ui.Label(side.title(), font_weight="bold"), self.profile, *rows, width=580, gap=8
        )
        self.aim = self.marker(rg.Mesh.box((0.004, 0.004, 0.2)), "deepskyblue")
        self.grip = self.marker(rg.Mesh.box((0.01, 0.01, 0.2)), "orange")
        ball = rg.Mesh.sphere(1)
        self.joints = [self.marker(ball, "white") for _ in range(26)]

    def marker(self, mesh: rg.Mesh, color: str) -> rg.Entity:
        unpickable = rg.Pickable(blocks=False, hoverable=False)
        entity = self.app.spawn(
            mesh, rg.Material(color), rg.Transform(), unpickable, parent=self.app.origin.entity
        )
        entity.visible = False
        return entity

    def follow(self, hand: xr.Hand) -> None:
        for name, bar in self.bars.items():
            button: xr.ButtonState = getattr(hand, name)
            bar.value = button.value
            if button.pressed:
                self.names[name].restyle(color=TRIED)
        for name in AXES:
            if max(map(abs, getattr(hand, name))) > 0.5:
                self.names[name].restyle(color=TRIED)
        if hand.trigger.value > 0.95:
            self.app.world.resource(rg.Haptics).vibrate(self.side)
        for entity, pose in ((self.aim, hand.aim), (self.grip, hand.grip)):
            entity.visible = pose.valid
            entity.insert(rg.Transform(pose.position + pose.rotation.forward * 0.1, pose.rotation))
        for index, entity in enumerate(self.joints):
            entity.visible = hand.joints is not None
            if hand.joints is not None:
                joint = hand.joints[index]
                entity.insert(rg.Transform(joint[:3], joint[3:7], max(joint[7], 0.002)))

    def write(self, hand: xr.Hand) -> None:
        self.profile.text = hand.profile or "no profile"
        self.texts["aim"].text, self.texts["grip"].text = describe(hand.aim), describe(hand.grip)
        self.texts["joints"].text = "none" if hand.joints is None else "26 tracked"
        for name in AXES:
            self.texts[name].text = "{:+.2f} {:+.2f}".format(*getattr(hand, name))


def build() -> rg.App:
    app = rg.App("Inputs")
    hands = [HandView(app, side) for side in SIDES]
    for view, x in zip(hands, (-0.3, 0.3), strict=True):
        app.spawn(view.panel, rg.Transform((x, 1.47, -1.1)))
    state, head, log = ui.Label("", font_weight="bold"), ui.Label(""), ui.Label("", muted=True)
    app.spawn(ui.Panel(state, head, log, width=1180, gap=8), rg.Transform((0, 1.89, -1.1)))
    events: deque[str] = deque(maxlen=2)
    next_text = 0.0

    def note(on: rg.On[Event]) -> None:
        events.append(repr(on.event))

    for kind in (xr.ConnectionChanged, xr.FocusChanged, xr.PresenceChanged, xr.ProfileChanged, xr.Recentered):
        app.observe(note, kind)

    def update(time: rg.Res[rg.Time]) -> None:
        nonlocal next_text
        given = app.input
        for view in hands:
            view.follow(given.hand(view.side))
        if time.real_elapsed >= next_text:
            next_text = time.real_elapsed + TEXT_PERIOD
            flags = {"connected": given.connected, "present": given.present, "focused": given.focused}
            state.text = ", ".join(name if on else f"not {name}" for name, on in flags.items())
            head.text = f"head   {describe(given.head)}      frame   {time.real_delta * 1000:.1f} ms"
            log.text = "   ".join(events) or "no events"
            for view in hands:
                view.write(given.hand(view.side))

    app.add_systems(rg.Update, update)
    return app


if __name__ == "__main__":
    build().run()
