"""A format of our own, read as a stranger's package would read it."""

import json
import threading
from concurrent.futures import CancelledError
from dataclasses import dataclass

import numpy as np
import pytest

import raygrip as rg
from raygrip.loading import ModelFile, ModelNode, Readers

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@dataclass(frozen=True)
class Link:
    mass: float


def read_arm(file: ModelFile) -> list[ModelNode]:
    """A chain of links, each with a shape in a file of its own."""
    top = below = ModelNode()
    for link in json.loads(file.path.read_bytes()):
        place, shape = rg.Transform((0, link.get("up", 0), 0)), file.read(link["shape"])
        node = ModelNode(link.get("name"), shape, transform=place, components=[Link(link.get("mass", 1))])
        below.children.append(node)
        below = node
    return top.children


@pytest.fixture
def app():
    with rg.App(mode="headless") as app:
        app.world.resource(Readers).add(".Arm", read_arm)
        yield app


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    write("part.obj", TRIANGLE)
    return write


@pytest.mark.parametrize("load", [rg.App.load, lambda *given: rg.App.load_async(*given).result()])
def test_a_model_of_other_files_is_spawned_with_its_components_and_can_be_hit(app, write, load):
    write("hand.arm", [{"name": "palm", "shape": "PART.obj", "mass": 0.5}])
    path = write("robot.ARM", [{"name": "base", "shape": "part.obj"}, {"shape": "hand.arm", "up": 3}])
    robot = load(app, path, 2)
    assert (robot.name, robot.find("base")[Link], robot.find("palm")[Link]) == ("robot", Link(1), Link(0.5))
    assert robot[rg.GlobalTransform].bounds == pytest.approx(np.array([(-0.25, -1, 0), (0.25, 1, 0)]))
    assert next(app.raycast((-0.2, 0.6, 1), (0, 0, -1))).entity.parent is robot.find("palm")


def test_the_latest_reader_and_the_longest_suffix_win_in_that_app_alone(app, write):
    for suffix in (".obj", ".scan.obj"):
        app.world.resource(Readers).add(suffix, lambda file, name=suffix: [ModelNode(name)])
    names = [app.load(write(name, TRIANGLE)).children[0].name for name in ("a.obj", "a.scan.obj")]
    assert names == [".obj", ".scan.obj"]
    assert rg.Mesh in rg.App().load(write("a.obj", TRIANGLE)).children[0]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.sdf", "<sdf/>", r"a\.sdf cannot be loaded.* one of \.gltf, \.glb, .*, \.arm\.$"),
        ("a.arm", "[", r"a\.arm cannot be loaded\. Expecting value"),
        ("a.arm", [], "It is empty"),
        ("a.arm", [{"shape": "lost.stl"}], r"a\.arm cannot be loaded\. Its part lost\.stl is not on this"),
        ("a.arm", [{"shape": "bad.obj"}], r"a\.arm cannot be loaded\. .*bad\.obj cannot be loaded\. Line 1"),
        ("a.arm", [{"shape": "b.arm"}], r"b\.arm cannot be loaded\. .*a\.arm.* a part of itself"),
    ],
)
def test_a_bad_file_is_named_and_spawns_nothing(app, write, name, content, words):
    write("bad.obj", "v 1 2\n"), write("b.arm", [{"shape": "a.arm"}])
    before = len(app.world.query(rg.Entity))
    with pytest.raises(ValueError, match=words):
        app.load(write(name, content))
    assert len(app.world.query(rg.Entity)) == before


@pytest.mark.parametrize(
    ("suffix", "reader", "words"),
    [
        ("x", read_arm, "with its dot"),
        (".x", "read_arm", "a function"),
        (".x", lambda file: ModelNode(), "a list of ModelNode"),
        (".x", lambda file: [ModelNode(children=[rg.Mesh.box()])], "geometry="),
        (".x", lambda file: [ModelNode(rg.Mesh.box())], "geometry="),
        (".x", lambda file: [ModelNode(components=[rg.Mesh.box()])], "geometry="),
        (".x", lambda file: file.read(file.find("lost.stl")), "name or path"),
    ],
)
def test_a_mistake_in_a_reader_names_the_cure(app, write, suffix, reader, words):
    with pytest.raises((TypeError, ValueError), match=words):
        app.world.resource(Readers).add(suffix, reader)
        app.load(write("a.x", "x"))


def test_a_parts_warning_is_logged_once_with_both_names(app, write, caplog):
    write("part.obj", "mtllib lost.mtl\n" + TRIANGLE)
    app.load(write("a.arm", [{"shape": "part.obj"}] * 2))
    (message,) = [message for message in caplog.messages if "lost.mtl" in message]
    assert "a.arm: part.obj: " in message


def test_a_reader_in_the_background_shows_its_progress_and_stops_when_cancelled(app, write):
    halfway, go_on, stopped = threading.Event(), threading.Event(), threading.Event()

    def read_slowly(file):
        file.read("part.obj")
        file.report(0.5)
        halfway.set()
        go_on.wait(30)
        try:
            return file.read("part.obj")
        except CancelledError:
            stopped.set()
            raise

    app.world.resource(Readers).add(".slow", read_slowly)
    job = app.load_async(write("a.slow", "x"))
    assert halfway.wait(30) and job.progress == 0.25
    job.cancel()
    go_on.set()
    assert stopped.wait(30)
