"""A user for tests."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import Literal

from raygrip._base import checks
from raygrip.devices.display import Pixels

from . import audit, pictures
from .editing import Editing
from .mousing import Mousing
from .moving import Moving
from .resizing import Resizing
from .traces.journal import journaled
from .travelling import Travelling
from .wandering import Wanderer


@journaled
class Driver(Travelling, Editing, Resizing, Mousing, Moving):
    """A simulated user, who operates an app through a virtual head and two hands.

    ```python
    from raygrip.testing import Driver

    app.spawn(ui.Panel(power := ui.Toggle("Power")), rg.Transform((0, 1.5, -1)))
    with Driver(app) as user:
        user.click("Power")
        assert power.value
    ```

    The app runs on a fixed clock of `rate_hz`, with no window, OpenGL, runtime or sound. Its first frame
    runs when the driver is made. The head starts at (0, 1.6, 0), and the hands start at the hips,
    pointing at the floor. An action returns once its effects are applied, and an exception in the app
    is raised by the call that stepped it. Panels that only the desktop shows are operated with the mouse.

    With `replay`, the input comes from that recording until it ends. With `drawing="opengl"`, each frame
    is drawn for two eyes so that it can be measured, and with "lists" only the draw lists are made.
    """

    __slots__ = ()

    def screenshot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        size: tuple[int, int] | None = None,
        eye: Literal["left", "right", "desktop"] | None = None,
    ) -> Pixels:
        """Return the view from the head as an RGBA array, as `App.screenshot` does. It needs OpenGL."""
        self._check_open()
        if eye is None:  # which a subclass of the app may not take
            return self.app.screenshot(path, size=size)
        return self.app.screenshot(path, size=size, eye=eye)

    def assert_looks_like(
        self,
        path: str | PathLike[str],
        *,
        size: tuple[int, int] = (640, 360),
        tolerance: int = 16,
        share: float = 0.002,
    ) -> None:
        """Compare a screenshot with a PNG file.

        It fails if more than `share` of the pixels differ by more than `tolerance`, out of 255. With the
        environment variable `RAYGRIP_UPDATE_SCREENSHOTS=1`, the file is written instead.
        """
        limits = checks.count(tolerance, "tolerance"), checks.number(share, "share", 0, 1)
        pictures.compare(self.screenshot(size=size), Path(path), *limits)

    def audit(
        self, *, target_deg: float = 1.0, text_deg: float = 0.6, contrast: float = 4.5
    ) -> list[audit.Finding]:
        """Check that the app can be read and used from where the head is, and list the problems.

        It finds targets and capital letters that span too few degrees, text with too low a contrast ratio,
        and characters that no font has.
        """
        return audit.audit(self.app.world, target_deg, text_deg, contrast)

    def wander(self, frames: int, *, seed: int = 0, faults: bool = True, travel: bool = False) -> None:
        """Point, press, poke, grab and type at random with both hands, then let go of everything.

        `faults` adds lost tracking, lost focus, recentring and long frames. `travel` makes the user ride,
        jump and change size, and in the end puts them back. A seed always gives the same run.
        """
        self._hand("right")
        wanderer = Wanderer(self, seed, faults, travel)
        for frame in range(checks.count(frames, "frames")):
            wanderer.act()
            try:
                self.step()
            except Exception as error:
                error.add_note(f"That was frame {frame} of wander(seed={seed}).")
                raise
        wanderer.rest()
        self.wait(self.app.feel.tracking_grace + 0.1)
