"""The README's animation, which is the Driver using the demo."""

from PIL import Image

import raygrip as rg
from raygrip.demo.scene import build
from raygrip.testing import Driver, VirtualHand
from tests.support import ROOT

SIZE, FPS = (880, 495), 20


class Film:
    def __init__(self, user: Driver) -> None:
        self.user, self.pictures = user, []

    def roll(self, seconds: float) -> None:
        for _ in range(round(seconds * FPS)):
            self.user.wait(1 / FPS)
            self.pictures.append(Image.fromarray(self.user.screenshot(size=SIZE)[..., :3]))

    def turn(self, hand: VirtualHand, end: rg.Quat, seconds: float) -> None:
        start, frames = hand.rotation, round(seconds * FPS)
        for frame in range(1, frames + 1):
            share = frame / frames
            hand.rotation = start.slerp(end, share * share * (3 - 2 * share))
            self.roll(1 / FPS)

    def aim(self, hand: VirtualHand, name: str, offset: rg.VecLike = (0, 0, 0)) -> None:
        target = self.user.find(name)[rg.GlobalTransform].to_world(offset)
        self.turn(hand, rg.Quat.looking(target - hand.position), 0.5)

    def click(self, hand: VirtualHand, name: str) -> None:
        self.aim(hand, name)
        hand.trigger = 1
        self.roll(0.15)
        hand.trigger = 0
        self.roll(0.45)


def draw() -> None:
    with Driver(build()) as user:
        film, left, right = Film(user), user.left, user.right
        user.head.rotation = rg.Quat.from_euler(pitch_deg=-9)
        left.position, right.position = (-0.15, 1.35, -0.43), (0.22, 1.36, -0.45)
        left.point_at(user.find("Reset"))
        right.point_at(user.find("can"))
        user.wait(0.5)
        film.aim(right, "cube")
        right.squeeze = 1
        film.roll(0.2)
        film.turn(right, rg.Quat.from_euler(yaw_deg=-11, pitch_deg=6, roll_deg=-25), 1.1)
        right.squeeze = 0
        film.click(left, "Dusk")
        film.click(left, "Stack")
        film.aim(left, "size")
        left.trigger = 1
        film.roll(0.15)
        film.aim(left, "size", (-0.07, 0, 0))
        left.trigger = 0
        film.click(left, "Dusk")
        film.aim(right, "can")
        film.click(left, "Reset")
    first, *rest = film.pictures
    path = ROOT / "docs" / "images" / "demo.webp"
    first.save(path, save_all=True, append_images=rest, duration=1000 // FPS, loop=0, quality=80)
