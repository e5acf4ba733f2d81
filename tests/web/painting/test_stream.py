"""What streams send, read without a browser."""

import gc
import json
import struct
import threading
import tracemalloc
import weakref
import zlib

import numpy as np
import pytest

import raygrip as rg
from benchmarks.web import still_scene, traffic
from raygrip import ui
from raygrip.demo.scene import build as build_demo
from raygrip.testing import Driver
from raygrip.web.painting import WebPainter, encoding, pictures, stream

from .canvas import drain
from .scenes import depths, waves


class Reader:
    """Keeps what a page would."""

    def __init__(self, painter):
        self.painter, self.stream = painter, painter.stream()
        self.notes, self.tables, self.assets, self._pieces = {}, {}, {}, {}

    def read(self, message):
        kind, length = struct.unpack_from("<II", message)
        header, rest = json.loads(message[8 : 8 + length]), message[8 + length :]
        assert kind == 1
        self.notes = {k: v for k, v in (self.notes | dict(header.get("notes", ()))).items() if v is not None}
        for name, count, size in header.get("tables", ()):
            rows = np.frombuffer(rest, np.int32, count).tolist()
            values = np.frombuffer(rest, f"V{size}", count, 4 * count).tolist()
            self.tables.setdefault(name, {}).update(zip(rows, values, strict=True))
            rest = rest[count * (4 + size) :]
        for name in header.get("gone", ()):
            self.assets.pop(name, None)
            self._pieces.pop(name, None)
        for name, size, description in header.get("pieces", ()):
            self._pieces[name], rest = self._pieces.get(name, b"") + rest[:size], rest[size + -size % 4 :]
            if description:
                self.assets[name] = description, self._pieces.pop(name)
        assert not rest
        return header

    def catch_up(self):
        self.painter.update()
        return [self.read(message) for message in drain(self.stream)]

    def encodings(self):
        described = (each for each, _ in self.assets.values() if each["kind"] == "picture")
        return [sheet["levels"][0][2] for each in described for sheet in each["sheets"]]

    def _shows(self, row):
        return any(self.tables["traits"].get(row, b""))

    def state(self):
        tables = {
            (name, row): each for name, rows in self.tables.items() for row, each in rows.items() if any(each)
        }
        tables = {key: each for key, each in tables.items() if key[0] != "instances" or self._shows(key[1])}
        return self.notes, tables, {name: each.get("count") for name, (each, _) in self.assets.items()}


@pytest.fixture
def user():
    with Driver(rg.App()) as user:
        user.step(2)
        yield user


@pytest.fixture
def painter(user):
    yield (painter := WebPainter(user.app.world))
    painter.close()


@pytest.mark.parametrize("bare", [False, True])
def test_the_demo_sends_at_most_4_kb_a_frame(bare):
    assert 1000 < traffic(build_demo(), bare=bare) <= 4000


def test_a_still_scene_sends_no_more_for_being_larger():
    assert traffic(still_scene(10_000)) <= 1.05 * traffic(still_scene(1000)) < 4000


def test_nothing_is_sent_while_nothing_changes_and_little_for_a_new_thing():
    with Driver(still_scene(2000)) as user:
        user.app.spawn(ui.Panel(ui.Label("Still")), rg.Transform((0, 1.6, -1)))
        user.step(30)
        (page := Reader(WebPainter(user.app.world))).catch_up()
        user.step()
        assert page.catch_up() == []
        user.app.spawn(next(iter(user.app.world.query(rg.Mesh))), rg.Transform((0, 0, 9)))
        page.painter.update()
        assert len(page.stream.take()) < 300


@pytest.mark.gl
def test_quick_slow_and_late_streams_agree_and_screenshots_take_nothing_from_them(user, painter):
    app, random, things = user.app, np.random.default_rng(0), []
    app.spawn(ui.Panel(label := ui.Label(""), ui.Image(rg.Texture(waves(8, 8)))), rg.Transform((0, 1.6, -1)))
    quick, slow = Reader(painter), Reader(painter)
    for frame in range(40):
        material = rg.Material(texture=waves(8, 8, frame), alpha_cutoff=0.5)
        things.append(app.spawn(rg.Mesh.sphere(0.1, subdivisions=frame % 3), material))
        things[random.integers(len(things))][rg.Transform].position = random.normal(size=3)
        if random.random() < 0.4:
            things.pop(random.integers(len(things))).despawn()
        label.text = "abc" * frame
        user.step()
        if frame % 8 == 7:
            user.screenshot(size=(16, 9))
        quick.catch_up()
        if frame % 15 == 0:
            slow.catch_up()
    slow.catch_up()
    (late := Reader(painter)).catch_up()
    assert quick.state() == slow.state() == late.state()
    assert len(late.encodings()) == len(things) + 1


@pytest.mark.gl
def test_a_stream_takes_nothing_from_screenshots(user, painter):
    user.app.spawn(ui.Panel(label := ui.Label("Before"), width=400), rg.Transform((0, 1.6, -0.5)))
    texture = rg.Texture(waves(8, 8))
    user.app.spawn(rg.Mesh.sphere(0.3), rg.Material(texture=texture), rg.Transform((-1, 1.6, -2)))
    user.screenshot(size=(160, 90))
    label.text = "Behind"
    texture.update(waves(8, 8, 3))
    user.app.spawn(rg.Mesh.box(), rg.Transform((1, 1.6, -2)))
    painter.update()
    picture = user.screenshot(size=(160, 90))
    user.app.world.resource(rg.render.plugin.Rendering).renderer = None  # a new one is sent everything
    assert (picture == user.screenshot(size=(160, 90))).all()


def test_a_large_cloud_goes_in_pieces_while_small_changes_flow(user, painter):
    (page := Reader(painter)).catch_up()
    points = np.random.default_rng(0).random((300_000, 3))
    user.app.spawn(cloud := rg.PointCloud(points))
    small = user.app.spawn(lines := rg.Lines(np.eye(3)))
    for frame in range(20):
        cloud.update(points + frame)  # faster than it can be sent
        lines.update(np.eye(3) * (frame + 1))
        small[rg.Transform].position = frame, 0, 0
        painter.update()
        header = page.read(message := page.stream.take())
        assert len(message) < 200_000 and "instances" in [name for name, *_ in header["tables"]]
        assert any(
            data == (np.eye(3, dtype="f4") * (frame + 1)).tobytes() for _, data in page.assets.values()
        )
    for _ in range(10):
        page.read(page.stream.take())
    assert any(data == points.astype("f4").tobytes() for _, data in page.assets.values())


def test_a_large_table_goes_in_pieces_and_no_row_starves(monkeypatch, user, painter):
    monkeypatch.setattr(stream, "TABLE_BYTES", 4000)
    (page := Reader(painter)).catch_up()
    mesh = rg.Mesh.box()
    things = rg.Transforms([user.app.spawn(mesh) for _ in range(200)])
    before = len(page.tables["instances"])
    for frame in range(4):
        things.positions = np.full((200, 3), frame)
        painter.update()
        page.read(message := page.stream.take())
        assert len(message) < 12_000
    assert len(page.tables["instances"]) == before + 200
    page.catch_up()
    (late := Reader(painter)).catch_up()
    assert page.state() == late.state()


def test_a_stream_that_is_never_taken_keeps_nothing_old(user, painter):
    stalled, texture = painter.stream(), rg.Texture(waves(64, 64))
    thing = user.app.spawn(rg.Mesh.box(), rg.Material(texture=texture))

    def run(frames):
        for frame in range(frames):
            texture.update(np.full((64, 64, 3), frame % 256, np.uint8))
            thing[rg.Transform].position = frame, 0, 0
            passing = user.app.spawn(rg.PointCloud(np.eye(3)))
            other = user.app.spawn(rg.Mesh.box(), rg.Material(texture=np.eye(4)))
            painter.update()
            passing.despawn()
            other.despawn()
            user.step()
        gc.collect()
        ours = [tracemalloc.Filter(True, f"*raygrip?{area}?*") for area in ("web", "render")]
        return sum(trace.size for trace in tracemalloc.take_snapshot().filter_traces(ours).traces)

    tracemalloc.start()
    try:
        early, late = run(32), run(160)
    finally:
        tracemalloc.stop()
    assert late - early < 5000 and stalled.is_behind


@pytest.mark.parametrize(
    ("alpha", "options", "use", "expected"),
    [
        (1.0, {}, "texture", "jpeg"),
        (0.5, {}, "texture", "deflate"),
        (1.0, {"smooth": False}, "texture", "deflate"),
        (1.0, {}, "normal_map", "deflate"),
    ],
)
def test_only_live_opaque_colours_go_as_jpeg(monkeypatch, user, painter, alpha, options, use, expected):
    pixels = np.dstack([waves(128, 96), np.full((96, 128), alpha)])
    texture = rg.Texture(pixels, **options)
    user.app.spawn(rg.Mesh.box(), rg.Material(**{use: texture}))
    (page := Reader(painter)).catch_up()
    assert page.encodings() == ["deflate"]

    threads, encode = [], encoding._encode_level
    monkeypatch.setattr(
        encoding, "_encode_level", lambda *a: threads.append(threading.get_ident()) or encode(*a)
    )
    texture.update(pixels[::-1])
    page.catch_up()
    Reader(painter).catch_up()
    assert page.encodings() == [expected]
    assert len(threads) == 1 and threads != [threading.get_ident()]

    for _ in range(pictures.REST_FRAMES + 1):
        page.catch_up()
    assert zlib.decompress(page.assets["picture 0"][1]) == texture.pixels.tobytes()


def test_live_depth_stays_exact(user, painter):
    entity = user.app.spawn(cloud := rg.DepthCloud((260, 260, 64, 48), (129, 96)))
    page = Reader(painter)
    for phase in range(2):
        cloud.update(depths(phase), waves(129, 96, phase))
        page.catch_up()
    assert page.encodings() == ["deflate", "jpeg"]
    assert zlib.decompressobj().decompress(page.assets["picture 0"][1]) == depths(1).tobytes()
    entity.despawn()
    page.catch_up()
    assert page.encodings() == []


def test_a_draw_hook_warns_once(user, painter, caplog):
    user.app.spawn(rg.DrawHook(lambda eye: None))
    painter.update()
    painter.update()
    assert caplog.text.count("DrawHook needs OpenGL") == 1


def test_the_world_lets_go_of_a_closed_painter(user):
    (painter := WebPainter(user.app.world)).update()
    painter.close()
    board = weakref.ref(painter._board)
    del painter
    gc.collect()
    assert board() is None
