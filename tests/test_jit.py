import os
import queue
import subprocess
import sys

import pytest

from raygrip._base import compilers, kernels
from raygrip._base.kernels import CUTS, KERNELS, READERS
from tests.support import ROOT, python

KERNEL = """
from raygrip._base.jit import kernel

@kernel("i8(i8)")
def double(x):
    return 2 * x

print(double(21))
"""


def test_kernels_are_cached_and_a_damaged_cache_is_mended(tmp_path):
    (tmp_path / "job.py").write_text(KERNEL)
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def compiles():
        done = python("job.py", cwd=tmp_path, env=environment)
        assert done.stdout.strip() == "42", done.stderr
        return "compiling kernels" in done.stderr

    assert [compiles(), compiles()] == [True, False]
    for pattern in ("*.nbc", "*.nbi"):
        for file in (tmp_path / "cache").rglob(pattern):
            file.write_bytes(file.read_bytes()[:40])
        assert compiles()
    assert not compiles()


RENAME = """
import importlib.machinery, pathlib, re, sys

def renamed(loader, name, get_code=importlib.machinery.SourceFileLoader.get_code):
    if name.startswith("numba") and sys.argv[1] in (text := pathlib.Path(loader.path).read_text("utf-8")):
        return compile(re.sub(rf"\\b{sys.argv[1]}\\b", "renamed", text), loader.path, "exec")
    return get_code(loader, name)

importlib.machinery.SourceFileLoader.get_code = renamed
import mine.job
"""


@pytest.mark.parametrize(
    "name", ["no_such_name", "_source_stamp", "load_overload", "install_listener", "no_cfunc_wrapper"]
)
def test_the_cache_works_and_notices_another_file_whatever_numba_renames(tmp_path, name):
    (tmp_path / "mine").mkdir()
    job = "from .factor import FACTOR\n" + KERNEL.replace("2 *", "FACTOR *")
    (tmp_path / "mine" / "job.py").write_text(job + "print(len(double.stats.cache_hits))")
    for factor, hits in ((2, 0), (2, 1), (3, 0)):
        (tmp_path / "mine" / "factor.py").write_text(f"FACTOR = {factor}")
        done = python("-B", "-c", RENAME, name, cwd=tmp_path)
        assert done.stdout.split() == [str(21 * factor), str(hits)], done.stderr


def test_kernels_work_where_nothing_can_be_cached(tmp_path):
    (tmp_path / "job.py").write_text(KERNEL)
    blocked = tmp_path / "__pycache__"
    blocked.write_text("a file where each folder would go")
    places = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), str(blocked))
    done = python("job.py", cwd=tmp_path, env={**os.environ, **places})
    assert done.stdout.strip() == "42", done.stderr
    assert os.name == "nt" or "NUMBA_CACHE_DIR" in done.stderr
    assert os.name == "nt" or "Later starts skip" not in done.stderr


BUSY_APP = """
import numpy as np
from numba.core import event
import raygrip as rg
from raygrip import ui
from raygrip._base import jit, kernels
from raygrip.testing import Driver
from tests.support import sample

user = Driver(sample("playground")["build"](), drawing="lists")
kernels.await_all()
late, jit.kernel = [], lambda *_, **__: late.append
with event.install_recorder("numba:compile") as compiled:
    app, points = user.app, np.random.default_rng(0).random((5000, 3))
    cloud = app.spawn(app.prepare(rg.PointCloud(points)).result(), rg.Transform((0, 1, -2)))
    cloud[rg.PointCloud].update(points[::-1].astype("f4"))
    rg.picking.points_within(cloud, (0, 1, -2), 0.5), cloud[rg.GlobalTransform].bounds
    app.spawn(ui.WorldLabel("Ελληνικά"), rg.Transform((0, 1.6, -1)))
    app.load(FILE)
    user.wander(100)
print(len(late), len(compiled.buffer))
"""


def test_no_kernel_compiles_or_loads_after_the_first_frame(tmp_path):
    (tmp_path / "model.obj").write_text("v 0 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4 5\n")
    done = python("-c", BUSY_APP.replace("FILE", repr(str(tmp_path / "model.obj"))))
    assert done.stdout.split() == ["0", "0"], done.stderr


def test_every_module_with_a_kernel_is_listed():
    files = (path for path in (ROOT / "raygrip").rglob("*.py") if "\n@kernel(" in path.read_text("utf-8"))
    modules = {".".join(path.relative_to(ROOT / "raygrip").with_suffix("").parts) for path in files}
    assert modules == {*KERNELS, *READERS, *CUTS}


def test_an_interrupted_first_start_ends_the_processes_that_compile(monkeypatch):
    started, begin = queue.Queue(), subprocess.Popen

    def begin_endless(_, **options):
        started.put(process := begin([sys.executable, "-c", "import time; time.sleep(60)"], **options))
        return process

    def interrupt(*_):
        processes.append(started.get(timeout=30))
        raise KeyboardInterrupt

    processes = []
    monkeypatch.setattr(kernels, "_load_cached", lambda _: ["first", "second"])
    monkeypatch.setattr(kernels, "_compilers", {})
    monkeypatch.setattr(compilers.Compilers, "progress", interrupt)
    monkeypatch.setattr(subprocess, "Popen", begin_endless)
    with pytest.raises(KeyboardInterrupt):
        kernels.load_kernels()
    assert processes[0].poll() not in (None, 0)


WITH_HELPER = """
from raygrip._base.jit import helper, kernel

@helper
def half(x):
    if x % 2:
        raise ValueError("odd")
    return max(x // 2, 0)

@kernel("i8(i8)")
def quarter(x):
    return half(half(x))

print(quarter(168))
try:
    quarter(6)
except ValueError as error:
    print(error, "loaded" if quarter.stats.cache_hits else "compiled")
"""
FIRST_START = """
import sys, raygrip
from raygrip._base import compilers, kernels

raygrip.__path__.append(".")
kernels.KERNELS, kernels.READERS, kernels.CUTS = ("a", "b"), ("c",), ()
compilers._PROGRAM = "import raygrip; raygrip.__path__.append('.')" + compilers._PROGRAM
kernels.load_kernels()
print("started")
kernels.await_all()
print("raygrip.c" in sys.modules)
"""


def test_a_first_start_shows_one_line_and_does_not_wait_for_the_readers(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.py").write_text(KERNEL.replace("print(double(21))", f"print('{name}')"))
    first, second = (python("-c", FIRST_START, cwd=tmp_path) for _ in range(2))
    assert first.stdout.split() == ["a", "b", "started", "c", "True"], first.stderr
    assert first.stderr.endswith("raygrip: 2 of 2 are ready\n")
    assert (second.stdout.split(), second.stderr) == (first.stdout.split(), "")


@pytest.mark.parametrize("fault", ["", "import numba; del numba.core.codegen.JITCodeLibrary\n"])
def test_kernels_are_right_whether_or_not_another_process_can_compile_them(tmp_path, fault):
    for name in "abc":
        (tmp_path / f"{name}.py").write_text(WITH_HELPER)
    program = FIRST_START.replace("+ compilers._PROGRAM", f"+ {chr(10) + fault!r} + compilers._PROGRAM")
    done = python("-c", program, cwd=tmp_path)
    ran = ["42", "odd", "compiled" if fault else "loaded"]
    assert done.stdout.split() == [*ran, *ran, "started", *ran, "True"], done.stderr


NEEDED_LATER = """
import pathlib, sys, time
from raygrip._base.jit import kernel

if "raygrip._base.compiler" in sys.modules and __name__ == "raygrip.b":
    while not pathlib.Path("started").exists():
        time.sleep(0.01)

@kernel("i8(i8)", later=True)
def double(x):
    return 2 * x
"""


def test_a_first_start_does_not_wait_for_a_later_kernel_and_its_first_call_does(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.py").write_text(NEEDED_LATER)
    use = """
open("started", "w").close()
from raygrip.b import double
print(type(double).__name__, double(21))
print(sum(getattr(double, "load", lambda: double)().stats.cache_hits.values()))
"""
    program = FIRST_START.replace('print("started")', use)
    first, second = (python("-c", program, cwd=tmp_path) for _ in range(2))
    assert (first.stdout.split(), first.stderr) == (["Deferred", "42", "1", "True"], "")
    assert (second.stdout.split(), second.stderr) == (["CPUDispatcher", "42", "1", "True"], "")


FIRST_FRAME = """
from raygrip._base import jit, kernels
from raygrip.testing import Driver
from tests.support import sample

def note(function, later, compiled):
    def call(*arguments):
        print(function.__name__)
        return compiled(*arguments)
    return call if later else compiled

def kernel(*signature, later=False, plain=jit.kernel, **options):
    return lambda function: note(function, later, plain(*signature, **options)(function))

jit.kernel = kernel
user = Driver(sample("hello")["build"](), drawing="lists")
user.left.point_at((-3, 4, -3)), user.right.point_at((3, 4, -3))
user.step()
print("|")
user.grab("cube")
"""


def test_the_first_frame_of_a_small_app_calls_no_later_kernel():
    done = python("-c", FIRST_FRAME)
    at_first, afterwards = done.stdout.split("|")
    assert (at_first, "build" in afterwards.split()) == ("", True), done.stderr


FIRST_USES = """
import sys, wave
import numpy as np
import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver

with wave.open("beep.wav", "wb") as file:
    file.setparams((1, 2, 8000, 0, "NONE", ""))
    file.writeframes(bytes(800))
app = rg.App()
with Driver(app, drawing="lists") as user:
    before = set(sys.modules)
    cube = app.spawn(rg.Mesh.box(0.2), rg.Material(texture=rg.Texture(np.zeros((4, 4, 3), np.uint8))))
    cube.insert(rg.Transform((0.5, 1.5, -1)), rg.Grabbable(), rg.RigidBody())
    app.start(app.tween(cube, 0.1, color="orange"))
    app.audio.play("beep.wav")
    app.spawn(ui.Panel(ui.TextInput("name"), ui.Plot(["x"])), rg.Transform((0, 1.5, -1)))
    app.spawn(rg.Lines(np.eye(3)))
    user.click("name")
    user.wander(100)
    print(*sorted(set(sys.modules) - before))
"""


def test_nothing_is_imported_in_a_running_frame(tmp_path):
    done = python("-c", FIRST_USES, cwd=tmp_path)
    assert (done.stdout.split(), done.stderr) == ([], "")
