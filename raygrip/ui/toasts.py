"""Short messages that go along with the user, and then go away."""

from __future__ import annotations

from collections import deque
from typing import ClassVar

from raygrip._base import checks
from raygrip.ecs import BuiltIn, World
from raygrip.picking import Intangible
from raygrip.scene import ColorLike

from .placement import FollowHead
from .style import StyleOptions
from .theme import Theme
from .widgets.label import Label, check_text
from .widgets.panel import Panel

MOST = 4
"""A further one takes the place of the oldest."""


class _Toast(Label):
    defaults: ClassVar[StyleOptions] = {
        "padding": (10, 24),
        "border_radius": 26,
        "border_width": 1.5,
        "text_align": "center",
        "flex_shrink": 0,
    }
    seconds_left = 0.0

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return theme.control, theme.outline


class _ToastStack(Panel):
    """Its size is fixed, so that it grows downwards, away from what the user is looking at."""

    defaults: ClassVar[StyleOptions] = {"width": 720, "height": 100, "gap": 8, "align_items": "center"}

    def __init__(self) -> None:
        super().__init__(pixel_size=0.0007, on_top=True, name="toasts")
        self._toasts: dict[str, _Toast] = {}

    def show(self, text: str, seconds: float) -> None:
        if text not in self._toasts:
            if len(self._toasts) == MOST:
                self.remove(self._toasts.pop(next(iter(self._toasts))))
            self._toasts[text] = _Toast(text)
            self.add(self._toasts[text])
        self._toasts[text].seconds_left = max(seconds, self._toasts[text].seconds_left)

    def tick(self, seconds: float) -> None:
        for text, toast in list(self._toasts.items()):
            if toast.seconds_left <= 0:
                self.remove(self._toasts.pop(text))
            toast.seconds_left -= min(seconds, 0.1)  # nothing is read during a stall
        if not self._toasts:
            self.entity.despawn()

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return "transparent", "transparent"


class Toasts:
    """A resource. Only `add` is for other threads."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._waiting: deque[tuple[str, float]] = deque(maxlen=MOST)
        self._stack: _ToastStack | None = None

    def add(self, text: str, seconds: float) -> None:
        self._waiting.append((check_text(text), checks.positive(seconds, "A toast's seconds")))

    def show_waiting(self) -> None:
        for _ in range(len(self._waiting)):
            if self._stack is None or not self._stack.entity.alive:
                self._stack = _ToastStack()
                # Nearer than a dialog, and below it.
                self._world.spawn(
                    self._stack, Intangible(), BuiltIn(), FollowHead(0.8, height=-0.2, slack_deg=15)
                )
            self._stack.show(*self._waiting.popleft())
