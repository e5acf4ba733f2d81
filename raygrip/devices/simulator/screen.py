"""What the simulator's window shows: one view, or both eyes side by side."""

from __future__ import annotations

from raygrip.xr.input import Pose
from raygrip.xr.window import aim_through, pixel_deg

from ..display import EYE_DISTANCE, EYES, WINDOW, Fov, Paint, Size
from ..gl.current import kept_context
from ..gl.window import Window


class Screen:
    """Pictures are in real pixels and the cursor in window units, which differ on HiDPI screens."""

    def __init__(self, window: Window) -> None:
        from ..gl.target import Target

        self.stereo = False
        self._window = window
        self._targets: list[Target] = []

    @property
    def pixel_deg(self) -> float:
        """The angle of one unit of the cursor."""
        return pixel_deg(self._eye_size(self._window.cursor_size))

    @property
    def aspect(self) -> float:
        width, height = self._window.cursor_size
        return width / height

    @property
    def viewers(self) -> tuple[int, ...]:
        """Those of each picture."""
        return EYES if self.stereo else (WINDOW,)

    def aim(self, head: Pose, cursor: tuple[float, float]) -> Pose:
        """The ray through the cursor, from the eye whose picture it is in."""
        size = self._eye_size(self._window.cursor_size)
        index = int(self.stereo and cursor[0] >= size[0])
        return aim_through(self._eyes(head)[index], (cursor[0] - index * size[0], cursor[1]), size)

    def draw(self, head: Pose, paint: Paint) -> None:
        if all(self._window.size):
            with kept_context():
                self._window.make_current()
                self._show(head, paint)

    def _show(self, head: Pose, paint: Paint) -> None:
        from ..gl.target import Target, copy_to_window

        size, eyes = self._eye_size(self._window.size), self._eyes(head)
        if [target.size for target in self._targets] != [size] * len(eyes):
            while self._targets:
                self._targets.pop().delete()
            self._targets = [Target(size) for _ in eyes]
        views = [
            target.view(eye, Fov.of_window(size), viewers)
            for target, eye, viewers in zip(self._targets, eyes, self.viewers, strict=True)
        ]
        paint(views)
        for index, view in enumerate(views):
            copy_to_window(view, size, left=index * size[0])
        self._window.swap()

    def _eye_size(self, whole: Size) -> Size:
        return (-(-whole[0] // 2), whole[1]) if self.stereo else whole

    def _eyes(self, head: Pose) -> list[Pose]:
        offsets = (-EYE_DISTANCE / 2, EYE_DISTANCE / 2) if self.stereo else (0.0,)
        return [Pose(head.position + head.rotation * (x, 0, 0), head.rotation, True, True) for x in offsets]
