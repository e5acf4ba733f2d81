import asyncio
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

import raygrip as rg
from raygrip.ecs import Add, WorldError
from raygrip.loading import job as job_module
from raygrip.loading import loader
from raygrip.picking.bvh import forest

from .files import Gltf, entities, parts


@pytest.fixture
def path(tmp_path):
    file = Gltf(nodes=[{"mesh": 0}] * 5)
    file.mesh()
    (tmp_path / "five.glb").write_bytes(file.glb())
    return tmp_path / "five.glb"


@pytest.fixture
def one_entity_a_frame(monkeypatch):
    monkeypatch.setattr(job_module, "SECONDS_PER_FRAME", 0)


def test_a_job_pauses_for_a_frame_and_goes_on_after_it(app, monkeypatch):
    monkeypatch.setattr(job_module, "RIGHT_OF_WAY", 60)
    began, reported, seen = threading.Event(), threading.Event(), []

    def work(report):
        began.wait(30), report(0.5), reported.set()
        return iter(())

    app.add_systems(rg.Update, lambda: began.set() or seen.append(reported.wait(0.1)))
    app.world.resource(loader.Loader).jobs.start("Working", work)
    app.step()
    assert (seen, reported.wait(30)) == ([False], True)


def test_frames_go_on_while_a_file_is_read(app, path, monkeypatch):
    gate, read = threading.Event(), loader.read_model
    monkeypatch.setattr(loader, "read_model", lambda *given: gate.wait(30) and read(*given))
    threads = set()
    app.observe(lambda on: threads.add(threading.current_thread()), Add[rg.Mesh])
    job = app.load_async(path)
    app.step()
    assert (job.done, job.progress) == (False, 0)
    gate.set()
    progress = []
    while not job.done:
        app.step()
        progress.append(job.progress)
    assert progress == sorted(progress) and progress[-1] == 1
    assert len(parts(job.result())) == 5 and job.result().visible
    assert threads == {threading.current_thread()}


def test_result_waits_and_needs_no_frame(app, path):
    job = app.load_async(path, fit=2)
    assert job.result() is job.result() and job.done
    job.cancel()
    assert job.result()[rg.GlobalTransform].bounds.tolist() == [[-1, -1, 0], [1, 1, 0]]


def test_another_thread_gets_the_result_once_a_frame_has_spawned_it(app, path):
    job = app.load_async(path)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(job.result)
        job._worked.wait()
        assert not job.done
        while not job.done:
            app.step()
        assert waiting.result().name == "five"


def test_asyncio_can_await_it(app, path):
    async def main():
        return await app.load_async(path)

    assert asyncio.run(main()).name == "five"


@pytest.mark.usefixtures("one_entity_a_frame")
@pytest.mark.parametrize("frames", [0, 3])
def test_cancelling_leaves_nothing(app, path, frames, warnings):
    app.step()
    before, job = entities(app), app.load_async(path)
    if frames:
        job._worked.wait()
        for _ in range(frames):
            app.step()
        assert [e.visible for e in entities(app) if e.name == "five"] == [False]
    job.cancel()
    assert job.done
    job._worked.wait()
    app.step()
    app.step()
    with pytest.raises(CancelledError, match=r"five\.glb"):
        job.result()
    assert entities(app) == before and warnings() == []


@pytest.fixture
def held(app, path, monkeypatch):
    """A job that is still reading."""
    gate, read = threading.Event(), loader.read_model
    monkeypatch.setattr(loader, "read_model", lambda *given: gate.wait(30) and read(*given))
    yield app.load_async(path)
    gate.set()


def test_a_script_that_awaits_a_cancelled_job_is_cancelled_and_frames_go_on(app, held):
    script = app.start(held)
    app.step()
    held.cancel()
    app.step()
    with pytest.raises(asyncio.CancelledError, match=r"five\.glb"):
        script.result()


def test_a_timeout_on_the_wait_cancels_the_job(app, held):
    app.start(held, timeout=0.02)
    with pytest.raises(TimeoutError):
        for _ in range(10):
            app.step()
    assert held.done and "cancelled" in repr(held)


def test_closing_cancels_jobs_so_that_no_thread_waits_for_ever(app, held):
    app.step()
    app.close()
    assert held.done
    with ThreadPoolExecutor(1) as pool, pytest.raises(CancelledError):
        pool.submit(held.result).result()


@pytest.mark.usefixtures("one_entity_a_frame")
def test_closing_leaves_no_half_spawned_model(app, path):
    app.step()
    before, job = entities(app), app.load_async(path)
    job._worked.wait()
    app.step()
    app.step()
    app.close()
    assert entities(app) == before


def test_cancelling_as_the_last_part_is_spawned_leaves_nothing(app, tmp_path):
    (tmp_path / "one.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    app.observe(lambda on: job.cancel(), Add[rg.Mesh])
    before, job = entities(app), app.load_async(tmp_path / "one.obj")
    with pytest.raises(CancelledError):
        job.result()
    assert entities(app) == before


@pytest.mark.parametrize("fetched", [False, True])
def test_an_error_is_logged_unless_it_is_fetched(app, tmp_path, warnings, fetched):
    job = app.load_async(tmp_path / "gone.stl")
    job._worked.wait()
    app.step()
    if fetched:
        with pytest.raises(FileNotFoundError, match=r"gone\.stl"):
            job.result()
    app.step()
    app.step()
    assert ["gone.stl" in warning for warning in warnings()] == ([] if fetched else [True])


def test_a_parent_that_went_meanwhile_fails_the_job(app, path):
    before, parent = entities(app), app.spawn()
    job = app.load_async(path, parent=parent)
    parent.despawn()
    with pytest.raises(WorldError):
        job.result()
    assert entities(app) == before


def test_prepare_hands_back_the_geometry_with_its_slow_work_done(app):
    mesh = rg.Mesh.sphere()
    assert app.prepare(mesh).result() is mesh and mesh in forest._sorted
    app.spawn(mesh)
    assert next(app.raycast((0, 0, 2), (0, 0, -1))).distance == pytest.approx(1.5, abs=0.01)
    with pytest.raises(TypeError, match="Mesh, a PointCloud or Lines"):
        app.prepare([1, 2, 3])
