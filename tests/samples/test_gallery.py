import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from raygrip.ui.engine.node import WidgetNode
from tests.support import sample
from tests.ui.conftest import move, press


@pytest.fixture
def gallery():
    return sample("gallery")["Gallery"](rg.App())


def test_the_gallery_has_every_widget(gallery):
    gallery.confirm()
    shown = {type(node.widget) for node in gallery.app.world.query(WidgetNode)}
    offered = (getattr(ui, name) for name in ui.__all__)
    kinds = [
        kind
        for kind in offered
        if isinstance(kind, type) and issubclass(kind, ui.Widget) and kind is not ui.WorldLabel
    ]
    assert [kind for kind in kinds if not any(issubclass(one, kind) for one in shown)] == []


def test_the_driver_operates_each_of_them(gallery):
    with Driver(gallery.app) as user:
        user.app.feel.aim_help = False
        for targets, status in [
            (["Fast"], "You chose Fast."),
            (["wave", "Square"], "You chose Square."),
            (["Episode 3"], "You chose Episode 3."),
            (["operator", "⇧", "A", "l", "Enter"], "Hello, Al."),
            (["load", "7", "Enter"], "You chose 12.57."),
            (["Live data"], "You chose False."),
        ]:
            for target in targets:
                user.click(target)
            assert gallery.status.text == status
        assert 0 < gallery.progress.value == pytest.approx(len(gallery.plot.values) / 240)

        user.click("Clear")
        user.click("Clear it")
        assert len(gallery.plot.values) == 0
        user.click("Light theme")
        assert user.app.world.resource(ui.Theme) == ui.Theme.light()
        user.hover("Export")
        user.wait(0.6)
        assert "There is nothing to export" in user.texts()
        user.drag("gain", 2)
        assert "2.0" in user.texts()
        user.click("Image")
        user.hover("camera")
        user.click("Notes")
        user.hover("notes")
        user.right.stick = (0, -1)
        user.wait(0.5)
        assert "Drag a panel by its title to move it." in user.texts()

        bar = user.find("Data")
        before = bar[rg.GlobalTransform].position
        press(user, before)
        move(user, before + rg.Vec3(0, 0.3, 0))
        assert bar[rg.GlobalTransform].position.y > before.y + 0.1
