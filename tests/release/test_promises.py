"""What programs and files from the first release rest on, beyond names and signatures."""

import importlib
import json
import pickle
import re
from pathlib import Path

import pytest

import raygrip as rg
from raygrip import ecs
from raygrip.interaction import Held
from raygrip.recording import Recording
from raygrip.testing import Driver

from .things import things

HERE = Path(__file__).parent
ORDER = {
    ecs.First: "follow_input announce end_jobs",
    ecs.PreUpdate: "keep_in_bounds cancel_undisplayed drive_pointers pick route_keys move_things",
    ecs.PostUpdate: "run_scripts follow_theme tick_widgets restore_places follow_head settle place_keyboards "
    "update show_hands",
}


def test_each_public_name_is_still_defined_in_its_module():
    """Editors import from there, and pickles name it."""
    homes = json.loads((HERE / "modules.json").read_text(encoding="utf-8"))
    assert len(homes) > 50
    moved = [
        f"{module}.{name}"
        for module, names in homes.items()
        for name in names
        if getattr(importlib.import_module(module), name).__module__ != module
    ]
    assert moved == []


@pytest.mark.parametrize("name", things())
def test_an_old_pickle_loads(name):
    old, new = pickle.loads((HERE / "things.pickle").read_bytes())[name], things()[name]
    assert old == new or pickle.dumps(old) == pickle.dumps(new)


@pytest.mark.parametrize("label", ORDER)
def test_the_built_in_systems_keep_their_order_and_come_before_a_programs_own(label):
    def mine():
        pass

    app, expected = rg.App(), [*ORDER[label].split(), "mine"]
    app.add_systems(label, mine)
    names = re.findall(r"^\d+\. (?:\w+\.)?_?(\w+)", app.world.schedule(label).describe(), re.MULTILINE)
    assert [name for name in names if name in expected] == expected


def test_closing_cancels_input_then_scripts_then_sounds_and_the_recording_has_it_all(tmp_path):
    app = rg.App()
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -1)), rg.Grabbable())
    cube.observe(lambda on: app.mark("dropped"), rg.Drop)
    sound = app.audio.play(rg.Sound.tone(), loop=True)

    async def script():
        try:
            await app.wait(100)
        finally:
            app.mark(f"cancelled, held {Held in cube}, playing {sound.playing}")

    app.start(script())
    app.record(tmp_path / "a.mcap")
    with Driver(app) as user:
        user.grab(cube)
    assert not sound.playing
    assert Recording(tmp_path / "a.mcap").markers.value.tolist() == [
        "dropped",
        "cancelled, held False, playing True",
    ]


@pytest.mark.parametrize(
    "name", ["device", "open", "loop", "_frame", "_turn", "_loop", "_closed", "_ownership"]
)
def test_a_subclass_of_the_app_keeps_the_names_that_were_free(name):
    class Mixin(metaclass=type("Meta", (type,), {})):
        pass

    class Mine(rg.App, Mixin):
        pass

    app = Mine()
    setattr(app, name, "mine")
    with Driver(app) as user:
        user.step()
    assert getattr(app, name) == "mine"
