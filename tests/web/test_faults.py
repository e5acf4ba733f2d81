"""Real sockets through a relay, with 100 ms of delay each way."""

import asyncio
import itertools
import time

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.web import inbox
from raygrip.web.server import seat, visitor
from raygrip.xr import DeviceError
from tests.support import names, record

from .client import controller, frame, page_time
from .wearer import PATIENCE, server_of, until


def engage(app, page, clutch, x=lambda _: 0.0):
    """On a busy machine a real stall may come between, and then it squeezes again."""
    for squeeze in itertools.islice(itertools.cycle((0, 1)), 40):
        page.hand = lambda now, squeeze=squeeze: controller(x(now), squeeze=squeeze)
        until(app, lambda squeeze=squeeze: app.input.focused and app.input.right.squeeze.value == squeeze)
        if clutch.engaged:
            return
    pytest.fail("The clutch never engaged.")


def test_with_no_page_frames_go_on_and_nothing_is_valid(web_app, capsys):
    app = web_app()
    frames = [app.step().input for _ in range(5)]
    assert f"open http://localhost:{server_of(app).port} " in capsys.readouterr().err
    assert all(a.time_ns < b.time_ns for a, b in itertools.pairwise(frames))
    assert not any(
        each.focused or each.connected or each.head.valid or each.right.grip.valid for each in frames
    )


@pytest.mark.parametrize("fault", ["stall", "cut"])
def test_a_fault_releases_the_clutch_and_old_poses_never_reach_it(web_app, client, relay, exact_clock, fault):
    app, clutch = web_app(web_input_only=True), rg.Clutch("right")
    goal = app.spawn(rg.Transform(), clutch)[rg.Transform]
    link = relay(server_of(app).port, delay=0.1)
    page, start = client(server_of(app), link.port, page="same"), time.perf_counter()
    assert page.sit()
    engage(app, page, clutch, x=lambda now: (now - start) / 10)  # so a pose tells when it was read

    link.cut() if fault == "cut" else setattr(link, "stalled", True)
    end = time.perf_counter() + 0.25 - 0.015  # the next frame would begin in time
    until(app, lambda: time.perf_counter() > end)
    app.step()
    assert not (clutch.engaged or clutch.command.live or app.input.focused)
    stopped_at = goal.position
    until(app, lambda: time.perf_counter() > end + 0.4)

    link.stalled = False
    if fault == "cut":
        hand, page = page.hand, client(server_of(app), link.port, page="same")
        assert page.sit()
        page.hand = hand
    seen = 0
    while seen < 10:
        before, given = time.perf_counter(), app.step().input
        assert before < end + PATIENCE
        if given.right.grip.valid:
            seen += 1
            assert before - (start + given.right.grip.position.x * 10) < 0.221
    assert goal.position == stopped_at and not clutch.engaged
    engage(app, page, clutch)


def test_a_stall_cancels_a_press_and_a_click_within_one_is_not_lost(
    web_app, client, relay, patient, exact_clock, monkeypatch
):
    app, clicks = web_app(web_input_only=True), []
    app.spawn(ui.Panel(ui.Button("Go", on_click=lambda: clicks.append(1))), rg.Transform((0, 1, -1)))
    events = record(app, rg.Press, rg.Cancel)
    link = relay(server_of(app).port, delay=0.1)
    page = client(server_of(app), link.port)
    page.sit()
    page.hand = controller()
    until(app, lambda: app.input.focused)
    page.hand = controller(trigger=1)
    until(app, lambda: events)
    link.stalled, page.hand = True, None
    monkeypatch.setattr(inbox, "STALE_SECONDS", 0.22)
    until(app, lambda: not app.input.focused)
    assert names(events) == ["Press", "Cancel"] and not clicks

    # The rest is in slow motion, so that the machine's own stalls do not count.
    monkeypatch.setattr(inbox, "STALE_SECONDS", 100)
    monkeypatch.setattr(inbox, "CLICK_SECONDS", 1000)
    now = page_time()
    for age, hand in ((152, {}), (151, {"trigger": 1}), (150, {}), (75, {"x": 5}), (0, {"x": 5})):
        page.send(frame(controller(**hand), time=now - 1000 * age))
    link.stalled = False
    page.sit()
    until(app, lambda: app.input.right.aim.position.x == 5)
    assert clicks == [1]


def test_a_frames_host_time_is_when_the_page_read_its_poses(web_app, client, relay, patient):
    app = web_app(web_input_only=True)
    page, start = client(server_of(app), relay(server_of(app).port, delay=0.1).port), time.perf_counter()
    page.sit()
    page.hand = lambda now: controller(now - start)
    until(
        app,
        lambda: (
            abs(app.input.host_time_ns / 1e9 - start - app.input.right.aim.position.x) < 0.02
            and app.input.focused
        ),
    )
    assert time.perf_counter_ns() - app.input.host_time_ns > 0.08e9


def test_a_page_that_falls_behind_is_sent_no_more_and_holds_up_nobody(web_app, client, monkeypatch):
    monkeypatch.setattr(visitor, "MOST_UNACKNOWLEDGED", 4)
    app = web_app()
    place = app.spawn(rg.Mesh.box(), rg.Transform())[rg.Transform]
    slow, quick = client(server_of(app), acknowledges=False), client(server_of(app))

    def move_until(holds):
        until(app, lambda: setattr(place, "position", (app.input.time, 0, 0)) or holds())

    move_until(lambda: len(quick.binary) > 20 and len(slow.binary) >= 4)
    assert len(slow.binary) == 4
    slow.send({"type": "ack"})
    move_until(lambda: len(slow.binary) == 5)


def test_only_one_page_acts(web_app, client, patient, monkeypatch):
    monkeypatch.setattr(seat, "IDLE_SECONDS", 60)
    app = web_app(web_input_only=True)
    first, second = client(server_of(app), page="first"), client(server_of(app))
    assert first.sit() and not second.sit() and not second.sit(take_over=True)
    first.hand, second.hand = controller(1), controller(2)
    until(app, lambda: app.input.focused)
    app.world.resource(rg.Haptics).vibrate("right")
    assert {app.step().input.right.grip.position.x for _ in range(10)} == {1}
    assert until(app, lambda: first.said("pulse")) and not second.said("pulse")

    again = client(server_of(app), page="first")  # before the loss of its old connection is noticed
    assert again.sit() and until(app, lambda: first.closed)
    monkeypatch.setattr(seat, "IDLE_SECONDS", 0)
    assert not second.sit() and second.sit(take_over=True)
    until(app, lambda: app.input.right.grip.position.x == 2 and again.said("role")[-1]["why"] == "taken")


def test_it_runs_in_a_running_loop_and_frees_its_port(web_app, client, patient):
    app = web_app(web_input_only=True)
    server = server_of(app)
    with pytest.raises(DeviceError, match="in use"):
        web_app(web_port=server.port).step()

    async def cell():
        running = asyncio.create_task(app.run_async())
        page = client(server)  # which blocks the loop, as a notebook's cell does
        page.sit()
        page.hand = controller()
        while not app.input.focused:
            await asyncio.sleep(0)
        app.quit()
        await running

    asyncio.run(asyncio.wait_for(cell(), PATIENCE))
    assert server_of(web_app(web_port=server.port)).port == server.port
