import sys

import numpy as np
import pytest
from PIL import Image

from raygrip.cli import main
from tests.support import ROOT, mask_of, python, without_display

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


@only_linux
@pytest.mark.gl
def test_without_a_display_the_demo_plays_a_tour_and_says_where_its_picture_is(tmp_path):
    (tmp_path / "raygrip-demo.png").write_text("an earlier one")
    done = python("-m", "raygrip", "demo", cwd=tmp_path, env=without_display())
    assert done.returncode == 0, done.stderr
    assert "no display" in done.stderr
    assert str(tmp_path / "raygrip-demo-2.png") in done.stdout
    assert (tmp_path / "raygrip-demo.png").read_text() == "an earlier one"
    assert mask_of(np.asarray(Image.open(tmp_path / "raygrip-demo-2.png")), (27, 31, 39), 1).sum() > 30_000


@only_linux
@pytest.mark.gl
def test_a_display_that_is_not_there_counts_as_none(tmp_path):
    done = python(
        "-m", "raygrip", "demo", "--frames", "2", cwd=tmp_path, env=without_display(DISPLAY=":4093")
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "raygrip-demo.png").exists()
    assert "The display cannot be opened" in done.stderr


@only_linux
@pytest.mark.gl
@pytest.mark.parametrize(
    "sabotage",
    [
        "os.environ['__EGL_VENDOR_LIBRARY_FILENAMES'] = os.devnull",
        "load = ctypes.CDLL; ctypes.CDLL = lambda n, *a, **k: load(n and n.replace('GL', 'no'), *a, **k)",
        "sys.modules['OpenGL'] = None",
    ],
    ids=["no driver", "no libraries", "no PyOpenGL"],
)
def test_without_opengl_the_demo_names_what_to_install(tmp_path, sabotage):
    program = f"import ctypes, os, sys, numba; {sabotage}; from raygrip.cli import main; sys.exit(main())"
    done = python("-c", program, "demo", "--frames", "1", cwd=tmp_path, env=without_display())
    assert done.returncode == 1
    assert "libgl1-mesa-dri" in done.stderr
    assert "Traceback" not in done.stderr


def test_asking_for_a_headset_that_is_not_there_is_one_line(tmp_path):
    done = python("-m", "raygrip", "demo", "--mode", "headset", cwd=tmp_path, env=without_display())
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "OpenXR runtime" in line or "pyopenxr" in line


@pytest.mark.gl
def test_run_gives_its_options_to_the_scripts_app(tmp_path):
    options = "--mode", "headless", "--frames", "3", "--screenshot", "hello.png"
    done = python("-m", "raygrip", "run", str(ROOT / "samples/hello.py"), *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert Image.open(tmp_path / "hello.png").size == (1280, 720)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["demo", "--frames", "0"], "from 1 up"),
        (["demo", "--screenshot", "nowhere/out.png"], "no such folder"),
        (["demo", "--screenshot", "out.txt"], ".png"),
        (["run", "absent.py"], "no file"),
        (["demo", "extra"], "unrecognized arguments: extra"),
        (["run", __file__, "--port", "5"], "Put -- before"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(arguments, message, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert message in capsys.readouterr().err


def test_a_screenshot_that_cannot_be_saved_is_refused_up_front(tmp_path, capsys):
    (tmp_path / "out.png").mkdir()
    with pytest.raises(SystemExit):
        main(["demo", "--mode", "headless", "--screenshot", str(tmp_path / "out.png")])
    assert "cannot be written" in capsys.readouterr().err


@pytest.mark.parametrize(
    "words", ["a --frames 3 -- --port 5", "--frames 3 a -- --port 5", "--frames 3 -- a --port 5"]
)
def test_a_script_gets_its_arguments_wherever_the_options_are(tmp_path, words):
    (tmp_path / "echo.py").write_text("import sys; print(*sys.argv)")
    done = python("-m", "raygrip", "run", "echo.py", *words.split(), cwd=tmp_path)
    assert done.stdout.strip() == "echo.py a --port 5", done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a POSIX terminal does")
def test_after_ctrl_c_the_one_step_command_lets_its_program_wind_down():
    slow = "import os, time\ntry: os.killpg(0, 2); time.sleep(9)\nfinally: time.sleep(0.6); os._exit(7)"
    program = (
        "import os, runpy, signal, sys; os.setsid(); signal.signal(2, signal.default_int_handler);"
        "sys.exit(runpy.run_path('tools/run.py')['call']([sys.executable, '-c', sys.argv[1]]))"
    )
    assert python("-c", program, slow).returncode == 7


def test_a_path_that_the_console_cannot_spell_is_no_error(tmp_path):
    recording, environment = (
        ROOT / "tests/recording/version-1.mcap",
        without_display(PYTHONIOENCODING="cp1252"),
    )
    done = python("-m", "raygrip", "export", recording, "試験.npz", cwd=tmp_path, env=environment)
    assert (done.returncode, done.stdout.strip()) == (0, "Wrote ??.npz"), done.stderr


def test_a_recording_that_cannot_be_made_is_not_blamed_on_the_screenshot(tmp_path, monkeypatch, capsys):
    def refuse(path, *_):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr("raygrip.recording.recorder.Writer", refuse)
    assert main(["demo", "--mode", "headless", "--record", str(tmp_path / "run.mcap")]) == 1
    assert "Choose another file with --record." in capsys.readouterr().err


def test_a_library_that_fails_to_load_is_not_blamed_on_the_screenshot(monkeypatch, capsys):
    def build():
        raise OSError("llvmlite.dll was not found")

    monkeypatch.setattr("raygrip.demo.scene.build", build)
    assert main(["demo"]) == 1
    assert capsys.readouterr().err == "raygrip: llvmlite.dll was not found.\n"


@pytest.mark.parametrize("ending", ["", ".step()"])
def test_a_script_that_never_runs_its_app_is_told_so(tmp_path, ending):
    (tmp_path / "mine.py").write_text(f"import raygrip as rg; rg.App(mode='headless'){ending}")
    done = python("-m", "raygrip", "run", "mine.py", cwd=tmp_path)
    assert ("mine.py ran no app" in done.stderr, done.returncode) == (not ending, 0)


@pytest.mark.parametrize("name", ["xr.py", "glfw.py"])
def test_a_script_that_hides_a_library_is_told_to_rename_itself(tmp_path, name):
    (tmp_path / name).write_text("import raygrip as rg; rg.App().step()")
    done = python(name, cwd=tmp_path, env=without_display(DISPLAY=":4711"))
    assert f"{name} hides" in done.stderr
    assert "Rename that file." in done.stderr


@pytest.mark.gl
@pytest.mark.parametrize(("body", "saved"), [("app.run()", True), ("with app: app.step(); 1 / 0", False)])
def test_only_an_error_that_closes_the_app_costs_the_screenshot(tmp_path, body, saved):
    program = f"import raygrip as rg\napp = rg.App()\ntry: import absent\nexcept ImportError:\n  {body}"
    (tmp_path / "mine.py").write_text(program)
    options = "--mode", "headless", "--frames", "2", "--screenshot", "last.png"
    python("-m", "raygrip", "run", "mine.py", *options, cwd=tmp_path)
    assert (tmp_path / "last.png").exists() == saved
