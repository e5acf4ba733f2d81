"""The Driver's actions on the body itself, which have no target."""

from __future__ import annotations

from contextlib import AbstractContextManager, ExitStack
from typing import Literal

from raygrip._base import checks
from raygrip.scene import QuatLike, VecLike
from raygrip.scene.vectors import as_quat, as_vec3
from raygrip.xr import Side
from raygrip.xr.input import BUTTONS

from .stepping import Stepping


class Moving(Stepping):
    __slots__ = ()

    def move(
        self,
        part: Side | Literal["head"],
        to: VecLike,
        *,
        rotation: QuatLike | None = None,
        seconds: float = 0.5,
    ) -> None:
        """Move the head or a hand to a position in tracking space, at an even speed.

        With `rotation`, it also turns to that rotation on the way.
        """
        checks.one_of(part, ("head", "left", "right"), "part")
        self._check_live()
        body = self.head if part == "head" else self._hand(part)
        start, end, frames = body.position, as_vec3(to, "to"), self._frames_in(seconds)
        before, after = body.rotation, body.rotation if rotation is None else as_quat(rotation, "rotation")
        for frame in range(1, frames + 1):
            body.position, body.rotation = (
                start.lerp(end, frame / frames),
                before.slerp(after, frame / frames),
            )
            self.step()

    def press_button(self, button: str, side: Side = "right", *, seconds: float = 0.0) -> None:
        """Press a button of a controller for this many seconds and release it, wherever the hand points.

        The buttons are "trigger", "squeeze", "primary", "secondary", "menu", "stick_click" and
        "trackpad_click".
        """
        with self.hold_button(button, side):
            self.wait(seconds)

    def hold_button(self, button: str, side: Side = "right") -> AbstractContextManager[object]:
        """Press a button of a controller, and release it at the end of the `with` block.

        ```python
        from raygrip.testing import Driver

        with Driver(app) as user, user.hold_button("squeeze"):
            user.move("right", (0.4, 1.2, -0.3))
        ```
        """
        checks.one_of(button, BUTTONS, "button")
        self._hand(side)
        hand, held = self._device.hands[side], ExitStack()

        def release(failure: object, *_: object) -> None:
            hand.set_button(button, False)
            if failure is None:
                self.step()

        held.push(release)
        self.step(2)  # a button must be seen to be up, on a hand that is at rest
        hand.set_button(button, True)
        with held:
            self.step()
            return held.pop_all()
