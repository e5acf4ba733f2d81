"""Runs the first sample under `--watch` and saves it. Prints when it first drew, and what a reload takes."""

import contextlib
import io
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

from raygrip.cli import main
from raygrip.devices.display import Display, Fov, Paint
from raygrip.devices.gl.offscreen import open_offscreen
from raygrip.devices.scripted import ScriptedDevice
from raygrip.ecs import World

SOURCE = (Path(__file__).parent.parent / "samples" / "hello.py").read_bytes()
SAVES = 7
SIZE = 320, 180
"""Small, as software would otherwise spend most of the time on pixels."""


class Saver(ScriptedDevice):
    """It draws each app's first frame offscreen, and then saves the file."""

    live = reusable = True

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.file, self.drawn, self.saved = file, list[float](), list[float]()
        self.context = open_offscreen()
        from raygrip.devices.gl.target import Target

        self.target = Target(SIZE)

    def open(self, world: World) -> None:
        world.insert_resource(Display(self.show, self.context))
        self.is_first = True

    def show(self, paint: Paint) -> None:
        if self.is_first:
            self.context.make_current()
            paint([self.target.view(self.head.pose(), Fov.of_window(SIZE))])
            self.target.read()
            self.drawn.append(time.time())
            self.is_first, self.finished = False, len(self.saved) == SAVES
            if not self.finished:
                self.saved.append(time.time())
                self.file.write_bytes(SOURCE)
        time.sleep(1 / self.rate_hz)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()) as said:
        (file := Path(folder, "hello.py")).write_bytes(SOURCE)
        saver = Saver(file)
        with mock.patch("raygrip.app.launch.open_device", return_value=saver):
            status = main(["run", str(file), "--watch", "--mode", "simulator"])
    assert status == 0, said.getvalue()
    reloads = (drawn - saved for drawn, saved in zip(saver.drawn[1:], saver.saved, strict=True))
    print(saver.drawn[0], statistics.median(reloads))
