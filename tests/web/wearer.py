"""Someone who has an app's page open in the emulated headset. The test's own thread runs the app."""

import time

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.interaction.pointing.hand_gestures import shoulder_of
from raygrip.testing.targets import aim_of, find
from raygrip.xr.skeleton import INDEX_KNUCKLE

PATIENCE = 120
"""In seconds. Only a test that fails waits so long."""


def server_of(app):
    if app.world.resource(Loop).device is None:
        app.step()
    return app.world.resource(Loop).device.server


def until(app, holds):
    """Run frames until the condition holds, and return its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := holds()):
        assert time.monotonic() < deadline, "It never happened."
        app.step() if app else time.sleep(0.005)
    return value


class Wearer:
    """With no `app`, it visits one that runs in another process."""

    def __init__(self, app, page, address=None):
        self.app, self.page, self.errors = app, page, []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.goto(address or server_of(app).addresses[0])

    def until(self, holds):
        return until(self.app, holds)

    def reads(self, text):
        self.until(lambda: text in self.page.inner_text("main"))

    def press(self, button):
        self.until(lambda: self.page.is_visible(button))
        self.page.evaluate("button => document.querySelector(button).click()", button)

    def enter(self):
        self.press("#enter")
        self.until(lambda: self.app.input.focused and self.app.input.right.aim.valid)
        return self

    def wait(self, seconds):
        """It takes some frames too, however slow they are, as smoothing needs both."""
        end = self.app.input.time + seconds
        for _ in range(round(seconds * 40)):
            self.app.step()
        self.until(lambda: self.app.input.time >= end)

    def bare_hands(self):
        self.page.evaluate("headset.primaryInputMode = 'hand'")
        self.until(lambda: self.hand.joints is not None)
        # The emulator's knuckle jumps in a pinch, and a real one does not. This measures what undoes that.
        self._slip = rg.Vec3()
        self.point_at((0, 5, -3))
        open_at = self.knuckle
        self.hold("trigger", True)
        slip = self.knuckle - open_at
        self.hold("trigger", False)
        self._slip = slip

    @property
    def knuckle(self):
        return rg.Vec3(*self.hand.joints[INDEX_KNUCKLE, :3].tolist())

    @property
    def hand(self):
        return self.app.input.right

    def move(self, position, rotation=None):
        """The right hand, in tracking space."""
        rotation = self.hand.aim.rotation if rotation is None else rotation
        self.page.evaluate(
            """([position, rotation]) => {
              for (const {right} of [headset.controllers, headset.hands]) {
                right.position.set(...position);
                right.quaternion.set(...rotation);
              }
            }""",
            [list(position), list(rotation)],
        )
        self.until(
            lambda: (
                (self.hand.aim.position - position).length < 1e-3
                and (self.hand.aim.rotation.forward - rotation.forward).length < 1e-3
            )
        )

    def point_at(self, target):
        point = rg.Vec3(*target) if isinstance(target, tuple) else aim_of(find(self.app.world, target))
        head = self.app.input.head.position
        if self.hand.joints is None:
            start = head + rg.Vec3(0.2, -0.2, -0.1)
            self.move(start, rg.Quat.looking(point - start))
        else:  # its ray runs from the shoulder through the knuckle, and the shoulder follows the hand
            knuckle = goal = self.knuckle
            for _ in range(20):
                shoulder = shoulder_of("right", head, goal)
                goal = shoulder + (point - shoulder).normalized() * 0.2
            self.move(self.hand.aim.position + goal - knuckle)
        self.wait(0.25)  # for the ray's smoothing

    def hold(self, button, down):
        """A bare hand pinches, whatever the button."""
        if self.hand.joints is None:
            self.page.evaluate(f"headset.controllers.right.updateButtonValue('{button}', {int(down)})")
            self.until(lambda: getattr(self.hand, button).held == down)
        else:
            before = self.hand.joints
            position = self.hand.aim.position + self._slip * (-1 if down else 1)
            self.page.evaluate(
                f"headset.hands.right.position.set{tuple(position)};"
                f"headset.hands.right.updatePinchValue({int(down)})"
            )
            self.until(lambda: (self.hand.joints != before).any())

    def click(self, target):
        self.point_at(target)
        self.hold("trigger", True)
        self.hold("trigger", False)

    def push_stick(self, forwards):
        self.page.evaluate(f"headset.controllers.right.updateAxes('thumbstick', 0, {-forwards})")
        self.until(lambda: self.hand.stick == (0, forwards))
