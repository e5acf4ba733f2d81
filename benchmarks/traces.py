"""What a passing test pays so that a failure could leave a trace."""

from collections.abc import Iterator
from contextlib import contextmanager

import raygrip as rg
from raygrip import ui
from raygrip._base import supervision
from raygrip.testing import Driver

from .harness import Row, agree, medians


def build() -> rg.App:
    app = rg.App()
    app.spawn(ui.Panel(ui.Toggle("Power"), ui.Slider(name="gain")), rg.Transform((0, 1.5, -1.2)))
    app.spawn(rg.Mesh.box(0.2), rg.Transform((0.6, 1.4, -1.2)), rg.Grabbable(), name="cube")
    return app


def act(user: Driver) -> None:
    user.click("Power")
    user.drag("gain", 0.8)
    user.grab("cube")
    user.drop()
    agree("gain", user.find("gain")[ui.Slider].value, 0.8, 0.01)


@contextmanager
def watched() -> Iterator[None]:
    supervision.current = supervision.Supervision("test", headed=False, traced=True)
    try:
        yield
    finally:
        supervision.current = None


def whole_test() -> None:
    with Driver(build()) as user:
        act(user)


def rows(scale: int) -> Iterator[Row]:
    ours, without = medians(watched()(whole_test), whole_test, rounds=10 * scale)
    yield Row("A passing test that clicks, drags and grabs", ours, "Without traces", without, 1.05)
    with Driver(build()) as plain, watched(), Driver(build()) as traced:
        ours, without = medians(traced.step, plain.step, rounds=100 * scale, repeat=10)
    yield Row("One idle step() of a passing test", ours, "Without traces", without, 1.05)
