"""What the simulator's window shows: one view, or both eyes side by side."""

from __future__ import annotations

from ..display import Fov, Paint
from ..gl.current import kept_context
from ..gl.window import Window
from .user import SimulatedUser


class Screen:
    def __init__(self, window: Window) -> None:
        from ..gl.target import Target

        self._window = window
        self._targets: list[Target] = []

    def draw(self, user: SimulatedUser, paint: Paint) -> None:
        if all(self._window.size):
            with kept_context():
                self._window.make_current()
                self._show(user, paint)

    def _show(self, user: SimulatedUser, paint: Paint) -> None:
        from ..gl.target import Target, copy_to_window

        size, eyes = user.eye_size(self._window.size), user.eyes(user.head)
        if [target.size for target in self._targets] != [size] * len(eyes):
            while self._targets:
                self._targets.pop().delete()
            self._targets = [Target(size) for _ in eyes]
        views = [
            target.view(eye, Fov.of_window(size), viewers)
            for target, eye, viewers in zip(self._targets, eyes, user.viewers, strict=True)
        ]
        paint(views)
        for index, view in enumerate(views):
            copy_to_window(view, size, left=index * size[0])
        self._window.swap()
