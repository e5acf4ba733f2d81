import asyncio
import concurrent.futures
import contextlib
import gc
import socket
import threading

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import WorldError


@pytest.mark.parametrize("run", [lambda app: app.run(), lambda app: asyncio.run(app.run_async())])
def test_asyncio_works_in_a_script_with_or_without_a_loop_of_the_users(run):
    app = rg.App(mode="headless")

    async def script():
        await asyncio.sleep(0.001)
        thread, queue = await asyncio.to_thread(threading.get_ident), asyncio.Queue()
        async with asyncio.TaskGroup() as group:
            group.create_task(queue.put("item"))
            item = await queue.get()
        for slow in (app.wait(1e6), asyncio.sleep(99)):
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(0.001):
                    await slow
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(ui.Dialog("Sure?"), 0.001)
        reader, writer = await asyncio.open_connection(sock=(pair := socket.socketpair())[0])
        with pair[1], contextlib.closing(writer):
            pair[1].send(b"line\n")
            assert await reader.readline() == b"line\n"
        both = await asyncio.gather(app.wait(0.1), app.start(app.wait_until(lambda: 7)))
        app.quit()
        return thread != threading.get_ident(), item, both

    running = app.start(script())
    run(app)
    assert running.result() == (True, "item", [None, 7])


def test_gathered_waits_are_on_the_apps_clock_and_a_scripts_task_outlives_it(user, app):
    times, tasks = [], []

    async def note(seconds):
        await app.wait(seconds)
        times.append(round((app.input.time - start) * 90))

    async def script():
        await asyncio.gather(note(0.2), note(0.1))
        await note(0)
        tasks.extend(asyncio.create_task(note(seconds)) for seconds in (0.1, 99))

    start = app.input.time
    app.start(script())
    user.wait(0.5)
    assert times == [11, 20, 21, 31]
    app.close()
    assert tasks[1].cancelled()


def test_a_users_task_beside_the_app_waits_on_its_clock_until_it_closes():
    app = rg.App(mode="headless")
    cube = app.spawn(rg.Transform())

    async def main():
        running = asyncio.create_task(app.run_async())
        await app.wait()
        start = app.input.time
        await app.wait(0.5)
        await app.tween(cube, 0.5, position=(1, 0, 0))
        assert (app.input.time - start, cube[rg.Transform].position) == (pytest.approx(1), (1, 0, 0))
        assert await app.start(app.wait_until(lambda: "value")) == "value"
        with pytest.raises(WorldError, match="Spawn it"):
            await ui.Dialog("Sure?")
        with pytest.raises(RuntimeError, match=r"await app\.run_async"):
            rg.App(mode="headless").run()
        waiting = asyncio.create_task(app.wait_for(rg.Click))
        await app.wait()
        app.quit()
        await running
        await asyncio.wait([waiting], timeout=10)
        return waiting.cancelled()

    assert asyncio.run(main())


def test_calls_from_threads_run_on_the_main_thread_in_their_order(user, app):
    def work():
        seen = []
        futures = [app.call_soon(seen.append, index) for index in range(50)]
        futures[-1].result(10)
        return seen, app.call_soon(threading.get_ident).result(10)

    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        results = [pool.submit(work) for _ in range(3)]
        while not all(result.done() for result in results):
            user.step()
    assert [result.result() for result in results] == [(list(range(50)), threading.get_ident())] * 3


def test_a_calls_error_goes_to_its_future_and_is_logged_if_nobody_looks(user, app, caplog):
    async def later():
        await app.wait(0.1)
        return "late"

    seen, awaited, dropped = app.call_soon(int, "seen"), app.call_soon(later), app.call_soon(pytest.fail)
    app.call_soon(int, "unseen")
    dropped.cancel()
    with pytest.raises(WorldError, match="cannot wait"):
        seen.result()
    user.wait(0.2)
    assert (type(seen.exception()), awaited.result()) == (ValueError, "late")
    del seen
    gc.collect()
    assert ["unseen" in str(record.exc_info[1]) for record in caplog.records] == [True]


def test_no_call_is_left_waiting_by_a_closed_app(user, app):
    begun = app.call_soon(app.wait, 99)
    user.step()
    waiting = app.call_soon(print)
    app.close()
    futures = [begun, waiting, app.call_soon(print)]
    assert not concurrent.futures.wait(futures, timeout=0).not_done
    for future in futures:
        with pytest.raises(concurrent.futures.CancelledError):
            future.result(0)
    app.mode = "headless"
    with app:
        app.step()
        again = app.call_soon(int, "3")
        app.step()
    assert again.result(0) == 3


def test_another_thread_is_told_to_use_call_soon(app):
    with concurrent.futures.ThreadPoolExecutor(1) as pool, pytest.raises(WorldError, match="call_soon"):
        pool.submit(asyncio.run, app.wait(1)).result(10)
