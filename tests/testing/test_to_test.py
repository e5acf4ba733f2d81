"""`raygrip to-test`, on recordings of a user who points about and trembles."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.cli import main
from raygrip.testing import DriverError, ScriptDriver
from raygrip.testing.script_driver import is_open
from raygrip.testing.traces.outside import connections
from raygrip.testing.transcribing import source
from raygrip.testing.transcribing.listening import listen
from raygrip.testing.transcribing.rehearsal import shortest
from raygrip.testing.transcribing.writing import source_of_test
from tests.support import ROOT

HEAD = """
import raygrip as rg
from raygrip import ui

app = rg.App()
status = ui.Label("Idle")

def say(text):
    return lambda *_: setattr(status, "text", text)

def panel(*widgets):
    app.spawn(ui.Panel(status, *widgets), rg.Transform((0, 1.5, -1.0)))

def cube(*more, **options):
    parts = rg.Mesh.box(0.2), rg.Material("tomato"), rg.Transform((0.6, 1.3, -1.0))
    return app.spawn(*parts, *more, **options)
"""
AWKWARD = 'it\'s "q" \\n {x} 世界 привет \u202e'


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def record(body, act, end="app.run()"):
        script, recording = tmp_path / "app.py", tmp_path / "bug.mcap"
        script.write_text(f"{HEAD}\n{body}\n{end}\n", encoding="utf-8")
        with ScriptDriver(script) as user:
            user.app.record(recording)
            user.tremble(0.05)
            user.right.point_at((0, 1.5, -1))
            user.wait(0.1)
            user.right.point_at((0, 3, 1))
            user.press_button("trigger")
            act(user)
            user.wait(0.1) if is_open(user) else None
        return script, recording

    return record


@pytest.fixture
def transcribe(record):
    """The steps and assertions, which must end as the replay does."""

    def transcribe(body, act, end="app.run()"):
        script, recording = record(body, act, end)
        with ScriptDriver(script, replay=recording) as user:
            replayed = listen(user)
        draft = shortest(partial(ScriptDriver, script), replayed, connections())
        assert draft.differences == []
        text = source_of_test(draft, script, (), script.with_name("test_bug.py"))
        names = {"__file__": str(script.with_name("test_bug.py"))}
        exec(text, names)
        names["test_bug"]()
        return draft.lines, draft.assertions

    return transcribe


def test_clicks_by_ray_tip_and_bare_hand_use_the_label_of_the_moment(transcribe):
    def act(user):
        user.click("Start")
        user.poke("Stop", "left")
        user.right.bare = True
        user.click("Again")

    body = """
labels = iter(["Stop", "Again", "Done"])
button = ui.Button("Start", on_click=lambda: setattr(button, "text", next(labels)))
panel(button)"""
    assert transcribe(body, act) == (
        [
            'user.click("Start")',
            'user.poke("Stop", side="left")',
            "user.right.bare = True",
            'user.click("Again")',
        ],
        ['assert "Done" in user.texts()'],
    )


def test_both_keyboards_make_one_text_which_stays_text(transcribe):
    def act(user):
        user.click("note")
        user.wait(0.3)
        user.click("h")
        user.click("i")
        user.type(AWKWARD)
        user.press_key("enter")

    lines, assertions = transcribe('panel(ui.TextInput(name="note"))', act)
    assert lines == [
        'user.click("note")',
        f"user.type({source.text('hi' + AWKWARD)})",
        'user.press_key("enter")',
    ]
    assert assertions[0] == f'assert user.find("note")[ui.TextInput].value == {source.text("hi" + AWKWARD)}'


@pytest.mark.parametrize("text", [AWKWARD, "", "\\", '"""', "'\"", "a\nb\r\t\0\u2028\ud800", "😀 שלום"])
def test_a_literal_is_one_printable_line_that_gives_its_text_back(text):
    assert eval(source.text(text)) == text
    assert source.text(text).isprintable()


def test_nameless_sliders_dropdowns_and_namesakes(transcribe):
    def act(user):
        user.drag(ui.Slider, 0.75, nth=1)
        user.click("tool")
        user.click("Saw")
        user.click(ui.Button, nth=-1)
        user.click(ui.Checkbox, nth=1)

    body = """
panel(
    ui.Slider(step=0.05), ui.Slider(step=0.05), ui.Dropdown(["Drill", "Saw"], name="tool"),
    *(ui.Row(ui.Button("Go", on_click=say(side + " went")), name=side) for side in ("north", "south")),
    ui.Checkbox("On"), ui.Checkbox("On"),
)"""
    lines, assertions = transcribe(body, act)
    assert lines == [
        "user.drag(ui.Slider, 0.75, nth=1)",
        'user.click("tool")',
        'user.click("Saw")',
        'user.within("south").click("Go")',
        'user.click("On", nth=1)',
    ]
    assert 'assert "south went" in user.texts()' in assertions


def test_a_subclass_of_a_widget_is_used_like_its_base(transcribe):
    body = "class Gain(ui.Slider): ...\npanel(Gain(step=0.25, on_change=say('Set')))"
    lines, _ = transcribe(body, lambda user: user.drag(ui.Slider, 0.75))
    assert lines == ["user.drag(ui.Slider, 0.75)"]


def test_scrolling_and_a_context_menu(transcribe):
    def act(user):
        user.scroll("list", 5)
        user.click("Row 8")
        user.open_menu("cube")
        user.click("Hide")

    body = """
rows = [ui.Button(f"Row {n}", on_click=say(f"Chose {n}")) for n in range(30)]
panel(ui.ScrollView(*rows, height=300, name="list"))
box = cube(ui.ContextMenu({"Hide": lambda: setattr(box, "visible", False)}), name="cube")"""
    lines, assertions = transcribe(body, act)
    assert lines == [
        'user.scroll("list", 5)',
        'user.click("Row 8")',
        'user.open_menu("cube")',
        'user.click("Hide")',
    ]
    assert assertions == ['assert "Chose 8" in user.texts()', 'assert not user.find("cube").visible']


def test_carrying_stretching_and_a_grab_that_focus_ends(transcribe):
    def act(user):
        user.stretch("cube", 1.5)
        user.grab("cube", "left")
        user.carry((0.8, 1.6, -1), "left")
        user.focused = False
        user.step(3)

    lines, assertions = transcribe(
        'cube(rg.Grabbable(two_handed=True, scale_limits=(0.5, 3)), name="cube")', act
    )
    assert lines[0] == 'user.stretch("cube", 1.5)'
    assert 'user.carry((0.8, 1.6, -1), side="left")' in lines
    assert lines[-1].startswith("user.focused = False")
    assert assertions[0] == 'assert user.find("cube")[rg.Transform].position.distance((0.8, 1.6, -1)) < 0.06'


def test_a_thing_that_was_turned_is_twisted(transcribe):
    def act(user):
        user.grab("cube")
        user.carry((0.6, 1.3, -1), rotation=rg.Quat.from_euler(roll_deg=60))
        user.drop()

    lines, _ = transcribe('cube(rg.Grabbable(), name="cube")', act)
    assert lines[1] == "user.carry((0.6, 1.3, -1), rotation=rg.Quat.from_euler(roll_deg=60))"


def test_a_handle_is_dragged_to_its_value(transcribe):
    body = 'cube(rg.Slide((1, 0, 0), max=0.4), name="drawer")'
    lines, assertions = transcribe(body, lambda user: user.drag("drawer", 0.25))
    assert lines == ['user.drag("drawer", 0.25)']
    assert assertions[0].startswith('assert user.find("drawer")[rg.Slide].value == pytest.approx(0.25')


def test_a_joystick_is_tilted_as_far_as_it_went(transcribe):
    def act(user):
        user.tilt("stick", (0.8, 0))
        user.drop()

    loop = "for frame in app.frames():\n    if stick[rg.Joystick].value[0] > 0.7: status.text = 'Right'"
    lines, assertions = transcribe('panel(); stick = cube(rg.Joystick(), name="stick")', act, loop)
    assert lines == ['user.tilt("stick", (0.8, 0))', "user.drop()"]
    assert 'assert "Right" in user.texts()' in assertions


def test_a_thing_is_dragged_onto_another(transcribe):
    body = """
panel()
cube(name="file").observe(say("Dragged"), rg.picking.DragStart)
tray = app.spawn(rg.Mesh.box(0.2), rg.Transform((-0.6, 1.3, -1)), name="tray")
tray.observe(say("Filed"), rg.picking.DragDrop)"""
    lines, assertions = transcribe(body, lambda user: user.drag("file", "tray"))
    assert (lines, assertions) == (['user.drag("file", "tray")'], ['assert "Filed" in user.texts()'])


def test_what_is_pasted_is_put_on_the_clipboard_first(transcribe):
    def act(user):
        user.click("note")
        user.app.world.resource(rg.xr.Keyboard).clipboard = AWKWARD
        user.press_key("paste")

    lines, assertions = transcribe('panel(ui.TextInput(name="note"))', act)
    assert lines[1].endswith(f'clipboard = {source.text(AWKWARD)}\nuser.press_key("paste")')
    assert assertions[0].endswith(f".value == {source.text(AWKWARD)}")


def test_an_exception_on_hover_is_expected_at_a_hover(transcribe):
    def act(user):
        with pytest.raises(ZeroDivisionError):
            user.hover("cube")
        user.close()

    lines, _ = transcribe('cube(name="cube").observe(lambda on: 1 / 0, rg.picking.Over)', act)
    assert lines == ['user.hover("cube")']


def test_a_press_whose_place_matters_is_written_as_a_point(transcribe):
    body = """
panel()
cube(name="cube").observe(lambda on: say(f"At {on.event.hit.point.y:.2f}")(), rg.picking.Click)"""
    lines, assertions = transcribe(body, lambda user: user.click((0.6, 1.38, -0.9)))
    assert [eval(line.removeprefix("user.click")) for line in lines] == [
        pytest.approx((0.6, 1.38, -0.9), abs=0.01)
    ]
    assert assertions == ['assert "At 1.38" in user.texts()']


def test_teleports_and_turns(transcribe):
    def act(user):
        user.teleport((1, 0, -2))
        user.turn(2 * user.app.feel.snap_turn_deg)

    body = """
app.world.add_plugin(rg.Locomotion())
app.spawn(rg.Mesh.box((20, 0.1, 20)), rg.Transform((0, -0.05, 0)), rg.Teleportable())"""
    lines, assertions = transcribe(body, act)
    assert [line.partition("(")[0] for line in lines] == ["user.teleport", "user.turn"]
    assert "distance((1, 1.6, -2))" in assertions[0]


def test_a_clutch_and_the_buttons_that_a_loop_reads(transcribe):
    def act(user):
        user.move("right", (0.2, 1.2, -0.3), seconds=0)
        with user.hold_button("squeeze"):
            user.move("right", (0.4, 1.2, -0.3), seconds=0.3)
        user.press_button("primary", "left")
        user.press_button("trigger", "left")

    loop = """
for frame in app.frames():
    status.text += "A" * frame.input.left.primary.pressed + "T" * frame.input.left.trigger.pressed"""
    lines, assertions = transcribe('panel(); app.spawn(rg.Clutch("right"), name="tool")', act, loop)
    assert len(lines) == 3
    assert 'with user.hold_button("squeeze"):' in lines[0]
    assert lines[1] == 'user.press_button("primary", side="left")'
    assert lines[2].endswith('user.press_button("trigger", side="left")')
    assert 'assert "IdleAT" in user.texts()' in assertions


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not list a process's sockets")
def test_no_steps_are_tried_on_what_may_be_a_real_robot(record, tmp_path, capsys):
    def act(user):
        with user.hold_button("squeeze"):
            user.move("right", (0.4, 1.2, -0.3), seconds=0.3)

    body = """
import pathlib, socket
robot = socket.socket()  # which is connected to nothing
app.add_systems(rg.Close, lambda: robot.close())
app.spawn(clutch := rg.Clutch("right"), name="tool")
app.add_systems(rg.Update, lambda: clutch.command.live and pathlib.Path("moved").touch())"""
    script, recording = record(body, act)
    (tmp_path / "moved").unlink()
    assert main(["to-test", str(script), str(recording)]) == 0
    assert "may steer a real robot" in capsys.readouterr().out
    assert "user.play()" in (tmp_path / "test_bug.py").read_text() and not (tmp_path / "moved").exists()


def test_only_the_wait_that_matters_stays(transcribe):
    def act(user):
        for pause, target in ((0.4, "Other"), (0.4, "Arm"), (1.2, "Fire"), (0.4, "Other")):
            user.wait(pause)
            user.click(target)

    body = """
armed = []
fire = lambda: say("Fired" if app.input.time - armed[0] > 1 else "Too soon")()
panel(ui.Button("Arm", on_click=lambda: armed.append(app.input.time)), ui.Button("Fire", on_click=fire),
      ui.Button("Other"))"""
    lines, _ = transcribe(body, act)
    assert [line.partition("(")[0][5:] for line in lines] == ["click", "click", "wait", "click", "click"]


def test_a_target_that_comes_late_is_waited_for(transcribe):
    body = """
late = ui.Button("Next", on_click=say("Went on"), disabled=lambda: app.input.time < 1)
panel(late)"""
    lines, _ = transcribe(body, lambda user: (user.wait(1), user.click("Next")))
    assert lines == ['user.click("Next", timeout=3)']


def test_the_command_expects_an_exception_at_its_step(record, capsys):
    def act(user):
        user.click(AWKWARD)
        with pytest.raises(ZeroDivisionError):
            user.click("Divide")
        user.close()

    body = f'panel(ui.Button({AWKWARD!r}), ui.Button("Divide", on_click=lambda: 1 / 0))'
    record(body, act, end="def build():\n    return app")
    assert main(["to-test", "app.py", "bug.mcap"]) == 0
    text = Path("test_bug.py").read_text(encoding="utf-8")
    assert text.endswith('match="division by zero"):\n            user.click("Divide")\n')
    assert "The replay raised ZeroDivisionError" in capsys.readouterr().out
    assert sorted(path.name for path in Path().iterdir()) == ["app.py", "bug.mcap", "test_bug.py"]
    pytest.importorskip("ruff")
    lint = [sys.executable, "-m", "ruff", "check", "--no-cache", "--config", ROOT / "pyproject.toml"]
    done = subprocess.run([*lint, Path("test_bug.py").resolve()], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout


def test_the_command_plays_the_recording_where_steps_end_otherwise(record, capsys):
    def act(user):
        user.tracker("waist").position = (0, 1, 0)

    record("panel()", act, 'for frame in app.frames():\n    if frame.input.trackers: status.text = "Seen"')
    Path("bug.mcap").rename("test_bug.mcap")  # as the recording of a trace is named
    assert main(["to-test", "app.py", "test_bug.mcap"]) == 0
    assert "'Seen' in the replay, and 'Idle' after the steps" in capsys.readouterr().out
    assert 'user.play()\n        assert "Seen" in user.texts()' in Path("test_bug.py").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["app.py", "bug.mcap", "-o", "mine.py"], "add --overwrite"),
        (["app.py", "bug.mcap", "-o", "app.py", "--overwrite"], "the script itself"),
        (["app.py", "bug.mcap", "-o", "bug.mcap", "--overwrite"], "Name a .py file"),
        (["bug.mcap", "app.py"], "the script comes first"),
        (["app.py", "mine.py"], "mine.py"),
        (["mine.py", "bug.mcap"], "End it with app.run()"),
    ],
)
def test_the_command_refuses_and_loses_nothing(record, capsys, words, message):
    record("", lambda user: None)
    Path("mine.py").write_text("x = 1\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["to-test", *words]) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_recording_of_version_1_is_transcribed():
    script = ROOT / "samples/follow.py"
    with ScriptDriver(script, replay=ROOT / "tests/recording/version-1.mcap") as user:
        replayed = listen(user)
    assert shortest(partial(ScriptDriver, script), replayed, connections()).differences == []


def test_a_script_is_left_cleanly_and_spares_the_files_that_it_records_to(tmp_path):
    (tmp_path / "its_state.py").write_text("frames = []")
    (kept := tmp_path / "kept.mcap").write_text("precious")
    (tmp_path / "app.py").write_text(
        "import sys, its_state, raygrip as rg\n"
        "app = rg.App()\n"
        "app.record(sys.argv[1], overwrite=True)\n"
        "try:\n"
        "    while True:\n"
        "        its_state.frames.append(app.step())\n"
        "finally:\n"
        "    app.title = str(len(its_state.frames))\n"
    )
    argv, path = list(sys.argv), list(sys.path)
    for _ in range(2):
        with ScriptDriver(tmp_path / "app.py", str(kept)) as user:
            user.step(4)
            with pytest.raises(DriverError, match="There is no Grabbable"):
                user.find(rg.Grabbable)
        assert user.app.title == "5"
    assert (kept.read_text(), sys.argv, sys.path) == ("precious", argv, path)
