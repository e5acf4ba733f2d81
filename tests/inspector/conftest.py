import pytest

import raygrip as rg
from raygrip.inspector import Inspector
from raygrip.testing import Driver


class InspectingUser(Driver):
    @property
    def inspector(self):
        return self.app.world.resource(Inspector)

    def look(self, entity=None, page=None):
        self.inspector.open(entity)
        self.step()
        if page:
            self.click(page)
        self.step(22)

    def press_on(self, entity):
        """Unlike `click`, it does not mind that Pick keeps the press from the entity."""
        self.right.point_at(entity)
        self.step(15)
        for self.right.trigger in (1, 0):
            self.step(3)

    def enter(self, field, text):
        self.click(field)
        self.press_key("select_all")
        self.type(f"{text}\n")
        self.step()

    def shows(self, text):
        return any(text in each for each in self.texts())


@pytest.fixture
def app():
    app = rg.App()
    app.world.add_plugin(Inspector())
    return app


@pytest.fixture
def cube(app):
    return app.spawn(rg.Mesh.box(0.2), rg.Transform((-0.3, 1.5, -1.5)), name="cube")


@pytest.fixture
def user(app):
    with InspectingUser(app) as user:
        user.left.tracked = False
        yield user
