"""A loop of your own: while the right hand squeezes, a stand-in for a robot follows it."""

import raygrip as rg


class Robot:
    """A tool tip half a metre ahead of the hand. Put your own robot here."""

    def __init__(self, app: rg.App) -> None:
        self.tip = app.spawn(rg.Mesh.box((0.04, 0.04, 0.12)), rg.Transform((0, 1.2, -0.8)), name="tip")

    def follow(self, position: rg.Vec3, rotation: rg.Quat) -> None:
        self.tip.insert(rg.Transform(position - (0, 0, 0.5), rotation), rg.Material("limegreen"))

    def hold(self) -> None:
        self.tip.insert(rg.Material("gray"))


def teleoperate(app: rg.App) -> None:
    robot = Robot(app)
    for frame in app.frames():
        hand = frame.input.right
        if hand.grip.valid and hand.squeeze.held:
            robot.follow(hand.grip.position, hand.grip.rotation)
        else:
            robot.hold()


if __name__ == "__main__":
    with rg.App(mode="headset") as app:
        teleoperate(app)
