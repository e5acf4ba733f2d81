"""Runs `raygrip run --watch` in this process, while a generator plays the user, a frame for each `yield`."""

import sys
import time

import raygrip as rg
from raygrip.app.launch import preparing_apps
from raygrip.cli import main
from raygrip.testing.targets import visible_texts

HEAD = "import raygrip as rg\nfrom raygrip import ui\nfrom tests.watch.editor import heard\n"
heard = []
"""Where scripts tell the test what they did."""


def script(text="one", body="", ending="app.run()", app="rg.App('watched')"):
    """Its body begins at line 7."""
    return (
        f"{HEAD}app = {app}\n"
        f"button = ui.Button({text!r}, on_click=lambda: heard.append('click'), name='button')\n"
        f"app.spawn(ui.Panel(button), rg.Transform((0, 1.6, -1)))\n{body}\n{ending}\n"
    )


class Editor:
    def __init__(self, folder):
        self.folder, self.app, self.apps = folder, None, 0
        heard.clear()

    def save(self, text, name="app.py"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def texts(self):
        return list(visible_texts(self.app.world).values())

    def until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, f"it never happened, with {self.texts()} shown"
            yield

    def sees(self, text):
        yield from self.until(lambda: text in self.texts())

    def frames(self, count):
        yield from range(count)

    def watch(self, story, *options):
        """Returns the exit status. Ctrl-C is pressed when the story ends."""
        errors, arguments = [], sys.argv

        def prepare(app):
            def turn():
                self.apps += app is not self.app
                self.app = app
                try:
                    next(story)
                except Exception as error:
                    errors.append(error)
                    raise KeyboardInterrupt from None

            app.add_systems(rg.Update, turn)
            app.add_systems(rg.Close, lambda: setattr(self, "app", None))

        try:
            with preparing_apps(prepare):
                status = main(["run", str(self.folder / "app.py"), "--watch", *map(str, options)])
        finally:
            sys.argv = arguments
        if errors and not isinstance(errors[0], StopIteration):
            raise errors[0]
        return status
