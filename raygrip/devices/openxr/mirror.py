"""The OpenGL context that is lent to the runtime, and the window beside the headset."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.scene import Transform
from raygrip.scene.limits import DESKTOP, LEFT_EYE, Limits
from raygrip.xr import ButtonTracker, Mouse, Origin, Pose
from raygrip.xr.window import aim_through, pixel_deg

from ..display import Fov, Paint, View
from ..gl.cards import card_name
from ..gl.current import Context
from ..gl.libraries import has_display
from ..gl.mouse import WindowMouse
from ..gl.offscreen import EglContext
from ..gl.window import Window

if TYPE_CHECKING:
    from ..gl.target import Target

SIZE = (960, 540)
LEAST_PAUSE = 1 / 30
MOST_PAUSE = 60.0
PAUSE_PER_COST = 50
"""However slow the desktop makes it, as Wayland does a covered window, it gets about 2% of the time."""
_NO_MOUSE = Mouse()


class Mirror:
    """It outlives sessions. With no display there is no window, if the runtime takes an EGL context.

    It shows the left eye's picture. If the desktop sees something else, it has a view of its own from the
    head, like the simulator's, and a mouse.
    """

    def __init__(self, title: str, *, visible: bool, takes_egl: bool) -> None:
        self.window = None
        if has_display() or not takes_egl:
            # No vsync: the headset alone sets the pace.
            self.window = Window(title, SIZE, vsync=False, visible=visible)
        self.context: Context = self.window or EglContext()
        self.context.make_current()
        self.card = card_name()
        self._visible = visible
        self._copied = False
        self._due = 0.0
        self.world: World | None = None
        self._target: Target | None = None
        self._mouse: WindowMouse | None = None
        self._buttons = ButtonTracker(), ButtonTracker()

    def handle_events(self) -> bool:
        """Returns whether the user closed the window."""
        return self.window is not None and self.window.handle_events()

    @property
    def is_due(self) -> bool:
        return self.window is not None and self._visible and time.perf_counter() >= self._due

    @property
    def has_own_view(self) -> bool:
        limits = self.world.get_resource(Limits) if self.world and self.window and self._visible else None
        return limits is not None and limits.differs(LEFT_EYE, DESKTOP)

    def own_view(self, *, drawn: bool) -> View | None:
        """Call it with the context current."""
        if not (self.window and self.has_own_view and all(size := self.window.size)):
            return None
        from ..gl.target import Target

        if self._target is None or self._target.size != size:
            if self._target:
                self._target.delete()
            self._target = Target(size)
        view = self._target.view(self._head(), Fov.of_window(size), DESKTOP)
        return view if drawn else replace(view, framebuffer=0)

    def draw_alone(self, paint: Paint) -> None:
        """For frames that the headset does not show, in which the desktop's panels must go on working."""
        if self.is_due and self.has_own_view:
            self.context.make_current()
            from ..gl.target import take_errors

            take_errors()  # a runtime may have left one
            if view := self.own_view(drawn=True):
                paint([view])
                self.copy(view)
                self.show()

    def read_mouse(self, head: Pose, feel: Feel) -> Mouse:
        if self.window is None or not (self._mouse or self.has_own_view):
            return _NO_MOUSE
        self._mouse = self._mouse or WindowMouse(self.window)
        state, wheel, size = self._mouse.take_mouse(), self._mouse.take_wheel(), self.window.cursor_size
        codes = self.window.glfw.MOUSE_BUTTON_LEFT, self.window.glfw.MOUSE_BUTTON_RIGHT
        left, right = (
            button.update(None if state.cancelled else float(code in state.buttons), feel)
            for button, code in zip(self._buttons, codes, strict=True)
        )
        aim = (
            aim_through(head if head.valid else self._head(), state.cursor, size) if state.cursor else Pose()
        )
        return Mouse(aim, left, right, wheel, pixel_deg(size), size[0] / size[1], desktop_only=True)

    def copy(self, view: View) -> None:
        """Call it if it is due, before the view's image goes back to the runtime."""
        from ..gl.target import copy_to_window

        if self.window and all(size := self.window.size):
            copy_to_window(view, size)
            self._copied = True

    def show(self) -> None:
        """Call it after the headset has its frame."""
        if self.window and self._copied:
            # Not `monotonic`, whose step of 16 ms on Windows would count as a slow swap.
            self._copied, start = False, time.perf_counter()
            self.window.swap()
            pause = PAUSE_PER_COST * (time.perf_counter() - start)
            self._due = start + min(max(pause, LEAST_PAUSE), MOST_PAUSE)

    def hide(self) -> None:
        if self.window:
            self.window.glfw.hide_window(self.window.handle)

    def _head(self) -> Pose:
        """Where it last was, if it is not tracked."""
        assert self.world is not None
        head = self.world.resource(Origin).head[Transform]
        return Pose(head.position, head.rotation, True, True)
