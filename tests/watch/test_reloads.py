"""How one run ends and the next begins."""

import gc
import sys
import threading

import pytest

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.devices.display import Display, Fov
from raygrip.devices.gl.current import kept_context
from raygrip.devices.scripted import ScriptedDevice
from raygrip.recording import Recording
from raygrip.xr import Pose

from .editor import heard, script

ENDINGS = {
    "run": "app.run()",
    "frames": "[None for frame in app.frames()]",
    "steps": "while True: app.step()",
    "asyncio": "import asyncio; asyncio.run(app.run_async())",
}
CLOSING = """
async def steer():
    try:
        await app.wait(1e6)
    finally:
        heard.append('script')
app.start(steer())
app.add_systems(rg.Close, lambda: heard.append('close'))
"""


@pytest.mark.parametrize("ending", ENDINGS.values(), ids=ENDINGS)
def test_a_save_unwinds_the_script_and_closes_its_app(editor, bench, ending):
    def story():
        editor.save(script("two"))
        yield from editor.sees("two")

    guarded = f"try:\n  {ending}\n  heard.append('after')\nexcept Exception: heard.append('except')\n"
    editor.save(script(body=CLOSING, ending=guarded + "finally: heard.append('finally')"))
    editor.watch(story())
    assert sorted(heard) == ["close", "finally", "script"]
    assert (bench.made, bench.closed) == (1, 1)
    assert "raygrip watch" not in [thread.name for thread in threading.enumerate()]


def test_a_save_lets_a_clutch_go_and_stops_sounds(editor, bench):
    def story():
        yield from editor.frames(3)
        bench.hands["right"].squeeze = 1
        clutch, hum = heard
        yield from editor.until(lambda: clutch.command.live)
        assert hum.playing
        editor.save(script("two", body))
        yield from editor.sees("two")
        yield from editor.frames(3)
        assert (clutch.command.live, hum.playing) == (False, False)
        assert not heard[2].engaged, "the new clutch needs a fresh press"

    body = """heard += [clutch := rg.Clutch('right'), app.audio.play([0.0] * 4800, loop=True)]
app.spawn(clutch)"""
    bench.live = False  # so that no speaker is opened
    editor.save(script(body=body))
    editor.watch(story())


@pytest.mark.parametrize("own", ["", "from raygrip.inspector import *; app.world.add_plugin(Inspector())"])
def test_the_inspector_opens_in_each_run(editor, bench, own):
    def story():
        for text in ("two", "three"):
            assert "Pick" not in editor.texts()
            bench.typed.append(rg.xr.Keystroke("f12"))
            yield from editor.sees("Pick")
            editor.save("(")
            yield from editor.sees("SyntaxError")
            editor.save(script(text, own))
            yield from editor.sees(text)

    editor.save(script(body=own))
    assert editor.watch(story(), "--inspect") == 130


FAULTS = [
    ("x = (1,", "SyntaxError", "'(' was never closed", "app.py, line 7"),
    ("raise ValueError('**a** <b>\\udc80')", "ValueError", "**a** <b>\\udc80", "app.py, line 7"),
    (
        "app.add_systems(rg.Update, lambda: 1 / 0)",
        "ZeroDivisionError",
        "division",
        "app.py, line 7, in <lambda>",
    ),
    (
        "async def go():\n  await app.wait(0.02)\n  {}[3]\napp.start(go())",
        "KeyError",
        "3",
        "app.py, line 9, in go",
    ),
    ("raise ExceptionGroup('all', [OSError('x' * 9999)])", "OSError", "x…", "app.py, line 7"),
    ("raise SystemExit('no robot')", "SystemExit", "no robot", "app.py, line 7"),
]


def test_errors_show_with_their_line_from_the_first_run_on_and_a_save_recovers(editor, bench, capfd):
    def story():
        for number, (body, kind, message, where) in enumerate(FAULTS):
            if number:
                editor.save(script(body=body))
            yield from editor.sees(kind)
            assert message in editor.texts()[1]
            assert editor.texts()[2] == where
            assert body.split("\n")[-2:][0] in editor.texts()
        editor.save(script("mended"))
        yield from editor.sees("mended")

    editor.save(script(body=FAULTS[0][0]))
    editor.watch(story())
    assert (bench.made, bench.closed) == (1, 1)
    printed = capfd.readouterr().err
    assert "ZeroDivisionError" in printed
    assert "runpy" not in printed


def test_the_user_stays_where_they_went_unless_the_edit_moves_them(editor, bench):
    def place():
        return editor.app.origin.entity[rg.Transform]

    def story():
        place().position, place().scale = (3, 0, 4), 2
        editor.save("(")
        yield from editor.sees("SyntaxError")
        editor.save(script("two", start.format(1)))
        yield from editor.sees("two")
        assert (place().position, place().scale) == ((3, 0, 4), (2, 2, 2))
        assert editor.app.input.time < 0.05
        editor.save(script("three", start.format(7)))
        yield from editor.sees("three")
        assert place().position == (7, 0, 0)

    start = "app.origin.entity[rg.Transform].position = {}, 0, 0"
    editor.save(script(body=start.format(1)))
    editor.watch(story())


def test_a_button_held_across_a_reload_clicks_nothing(editor, bench):
    hand = bench.hands["right"]
    hand.position, hand.rotation = rg.Vec3(0, 1.6, -0.2), rg.Quat()

    def story():
        yield from editor.frames(3)
        hand.trigger = 1
        yield from editor.frames(3)
        editor.save(script("two"))
        yield from editor.sees("two")
        yield from editor.frames(3)
        assert not editor.app.input.right.trigger.held
        hand.trigger = 0
        yield
        assert (editor.app.input.right.trigger.released, heard) == (False, [])
        for hand.trigger in (0, 1, 0):
            yield from editor.frames(3)
        assert heard == ["click"]

    editor.save(script())
    editor.watch(story())


def test_a_script_that_ends_waits_and_closing_the_window_ends_it(editor, bench):
    def story():
        editor.app.quit()
        yield from editor.sees("app.py has ended")
        editor.save(script("two", ending="app.run(); heard.append('after')"))
        yield from editor.sees("two")
        bench.finished = True
        yield from editor.frames(9)

    editor.save(script())
    assert (editor.watch(story()), heard, bench.closed) == (0, ["after"], 1)


def test_ctrl_c_ends_it_though_the_script_catches_that(editor, bench):
    editor.save(script(ending="try: app.run()\nexcept KeyboardInterrupt: pass"))
    assert (editor.watch(editor.frames(2)), editor.apps) == (130, 1)


@pytest.mark.parametrize(("body", "status"), [("", 0), ("1 / 0", 1)])
def test_a_count_of_frames_ends_it(editor, bench, body, status):
    editor.save(script(body=body))
    assert editor.watch(editor.frames(9), "--frames", 3) == status


def test_each_run_has_a_finished_recording_that_begins_where_a_replay_would(editor, bench):
    def story():
        editor.app.origin.entity[rg.Transform].position = 3, 0, 4
        editor.save(script("two"))
        yield from editor.sees("two")
        assert editor.app.origin.entity[rg.Transform].position == (0, 0, 0)

    editor.save(script())
    editor.watch(story(), "--record", editor.folder / "take.mcap")
    assert all(len(Recording(editor.folder / name)) for name in ("take.mcap", "take-2.mcap"))


def test_a_replay_begins_again_at_each_save(editor, bench):
    def story():
        yield from editor.sees("app.py has ended")
        editor.save(script("two", "app.add_systems(rg.Update, lambda: heard.append(app.input.time_ns))"))
        yield from editor.until(lambda: heard and "app.py has ended" in editor.texts())

    with rg.App(device=ScriptedDevice()) as app:
        app.record(editor.folder / "take.mcap")
        times = [app.step().input.time_ns for _ in range(5)]
    editor.save(script())
    editor.watch(story(), "--replay", editor.folder / "take.mcap")
    assert (heard, bench.closed) == (times, 1)


def test_the_new_scene_is_frozen_though_a_library_holds_on_to_the_old(editor, bench):
    def story():
        editor.save(script("two"))
        yield from editor.sees("two")
        assert gc.get_freeze_count() > 10_000

    editor.save(script(body="heard.append(app)"))
    editor.watch(story())
    heard.clear()


def test_other_headset_options_open_the_device_anew(editor, bench):
    def story():
        editor.save(script("two", app="rg.App(headset=rg.xr.HeadsetOptions(render_scale=0.5))"))
        yield from editor.sees("two")
        assert (bench.made, bench.closed) == (2, 1)

    editor.save(script())
    editor.watch(story())


@pytest.mark.parametrize(("reusable", "calls"), [(False, "open close open close"), (True, "open open close")])
def test_a_device_of_the_script_is_kept_only_if_it_says_so(editor, reusable, calls):
    def story():
        editor.save(wand + script("two", app="rg.App(device=Wand())"))
        yield from editor.sees("two")

    wand = f"""import raygrip as rg
class Wand(rg.xr.Device):
    live, reusable = False, {reusable}
    def open(self, world): heard.append('open')
    def close(self): heard.append('close')
    def poll(self, feel): return rg.Input()
"""
    editor.save(wand + script(app="rg.App(device=Wand())"))
    editor.watch(story())
    assert heard == calls.split()


@pytest.mark.desktop  # for a process of its own, as each reload would otherwise collect all tests' objects
def test_reloads_grow_neither_memory_nor_opengl_objects(editor, bench, monkeypatch):
    from raygrip.devices.gl.offscreen import open_offscreen

    with kept_context():
        context = open_offscreen()
        from OpenGL import GL

        from raygrip.devices.gl.target import Target

        target = Target((64, 48))

    def show(paint):
        if editor.app.world.resource(Loop).frames == 1:  # software is slow to draw
            with kept_context():
                context.make_current()
                paint([target.view(Pose(rg.Vec3(0, 1.6, 0), rg.Quat(), True), Fov.of_window(target.size))])

    def census():
        kinds = "Buffer", "Texture", "VertexArray", "Framebuffer", "Renderbuffer", "Program"
        with kept_context():
            context.make_current()
            drawn = [sum(map(getattr(GL, f"glIs{kind}"), range(1, 3000))) for kind in kinds]
            picture = target.read().tobytes()
        gc.unfreeze()  # or what is frozen would not be counted
        worlds = sum(isinstance(thing, rg.World) for thing in gc.get_objects())
        return (drawn, picture, worlds, threading.active_count()), sys.getallocatedblocks()

    def story():
        counts = []
        for number in range(25):
            apps = editor.apps
            editor.save(script(body=body + ("\n1 / 0" if number % 10 == 1 else "")))
            yield from editor.until(lambda: editor.apps > apps)  # noqa: B023
            yield
            if number in (4, 24):
                counts.append(census())
        (before, blocks_before), (after, blocks_after) = counts
        assert after == before
        assert blocks_after - blocks_before < 1000  # one app has more than ten thousand

    body = """class Spin: pass
def spin(things: rg.Query[rg.Transform, Spin]): pass
app.add_systems(rg.Update, spin)
app.world.insert_resource(rg.Environment(shadows=False))
app.spawn(rg.Mesh.box(0.3), rg.Material('red'), rg.Transform((0.4, 1.6, -1)), rg.Grabbable(), Spin())"""
    monkeypatch.setattr(bench, "open", lambda world: world.insert_resource(Display(show, context)))
    editor.save(script(body=body))
    try:
        editor.watch(story())
    finally:
        context.close()
