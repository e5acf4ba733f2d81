"""Mouse and keys, watching and sound, from a page written in Python."""

import struct

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.audio import Sound
from raygrip.web import inbox, sound
from raygrip.web.server import visitor
from tests.support import names, record

from .client import controller, frame, page_time
from .wearer import server_of, until


def desk(age=0.0, **changes):
    at_rest = {"type": "desk", "focused": True, "size": [200, 100], "cursor": [100, 50]}
    return at_rest | {"time": page_time() - age * 1000} | changes


def settle(page):
    """Once this returns, the server has dealt with all that the page sent."""
    return page.sit()


@pytest.fixture
def seated(web_app, client, patient):
    app = web_app()
    page = client(server_of(app))
    until(app, lambda: page.said("ping"))
    assert page.sit()
    page.send(desk())
    until(app, lambda: app.input.mouse.aim.valid)
    return app, page


def frames_of(app, page, *messages):
    for message in messages:
        page.send(message)
    settle(page)
    return [app.step().input for _ in range(len(messages) + 3)]


def test_a_click_that_gives_the_page_its_focus_or_was_held_up_still_counts(seated, monkeypatch):
    app, page = seated
    events = record(app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.6, -1))), rg.Click, rg.Cancel)
    frames_of(app, page, desk(focused=False, cursor=None), desk(buttons=[0]), desk())
    assert names(events).count("Click") == 1

    monkeypatch.setattr(inbox, "STALE_SECONDS", 1000)
    monkeypatch.setattr(inbox, "CLICK_SECONDS", 2000)
    typed = {"text": "w", "tapped": "KeyW"}
    too_old = desk(2200, buttons=[0], key=typed), desk(2100)
    late = desk(1500, buttons=[0, 1], held=["KeyW"], key=typed), desk(1400), desk(500)
    frames = frames_of(app, page, *too_old, *late)
    assert names(events).count("Click") == 2
    assert [stroke.text for each in frames for stroke in each.typed] == ["w"]
    assert not any(each.mouse.right.held for each in frames) and app.input.head.position == (0, 1.6, 0)


def test_silence_cancels_and_releases_the_keys(seated, monkeypatch):
    app, page = seated
    events = record(app.spawn(rg.Mesh.box(0.5), rg.Transform((0, 1.6, -5))), rg.Click, rg.Cancel)
    frames_of(app, page, desk(buttons=[0], held=["KeyW"]))
    monkeypatch.setattr(inbox, "STALE_SECONDS", 0)
    assert not app.step().input.focused
    monkeypatch.setattr(inbox, "STALE_SECONDS", 60)
    frames = frames_of(app, page, desk(buttons=[0]), desk())
    assert "Cancel" in names(events) and "Click" not in names(events)
    assert len({each.head.position for each in frames}) == 1


def test_the_controls_are_listed_only_while_the_mouse_acts(seated):
    app, page = seated
    panels = app.world.query(ui.Panel)
    until(app, lambda: len(panels) == 1)
    page.send({"type": "stand"})
    until(app, lambda: len(panels) == 0)


@pytest.mark.parametrize(
    "bad",
    [
        {"size": [0, 1]},
        {"cursor": [1e30, 0]},
        {"buttons": [3]},
        {"held": ["A"] * 17},
        {"key": {"text": "\ud800"}},
    ],
    ids=lambda bad: next(iter(bad)),
)
def test_a_bad_message_ends_the_connection_and_cancels(seated, bad):
    app, page = seated
    assert frames_of(app, page, desk(buttons=[0]))[-1].mouse.left.held
    page.send(desk(**bad))
    until(app, lambda: app.input.mouse.left.cancelled)
    until(app, lambda: page.closed)


def test_nothing_that_a_watcher_sends_has_any_effect(seated, client):
    app, page = seated
    watcher, before = client(server_of(app)), frames_of(app, page, desk(buttons=[0]))[-1]
    until(app, lambda: watcher.said("view"))
    meddling = (
        desk(cursor=[1, 1], size=[9, 9], buttons=[1], wheel=[1, 1], held=["KeyW"], key={"text": "a"}),
        desk(focused=False, key={"tapped": "F5"}),
        frame(controller(trigger=1)),
        {"type": "stand"},
    )
    for each in frames_of(app, watcher, *meddling):
        assert (each.focused, each.head, each.right, each.mouse, each.typed) == (
            (True, before.head, before.right, before.mouse, ())
        )
    app.world.resource(rg.xr.Keyboard).clipboard = "mine"
    app.audio.play(Sound.tone(seconds=0.05))
    until(app, lambda: page.said("copied") and blocks_of(page))
    assert not (watcher.said("copied") or blocks_of(watcher))


def test_a_watcher_that_takes_nothing_gets_no_more_and_the_user_gets_every_frame(seated, client):
    app, page = seated
    watcher = client(server_of(app), acknowledges=False)
    page.send(desk(held=["ArrowLeft"]))
    until(app, lambda: len(page.said("view")) > 2 * visitor.MOST_UNACKNOWLEDGED)
    settle(watcher)
    assert 0 < len(watcher.said("view")) <= visitor.MOST_UNACKNOWLEDGED >= len(watcher.binary)


def blocks_of(page):
    headed = ((struct.unpack_from("<II", message), message) for message in page.binary.copy())
    return {
        n: np.frombuffer(m, "<i2", offset=8).reshape(-1, 2) for (kind, n), m in headed if kind == sound.KIND
    }


def test_sound_arrives_whole_with_no_frames_and_silence_is_not_sent(seated):
    app, page = seated
    samples = np.random.default_rng(0).uniform(-1, 1, (4, sound.BLOCK, 2))
    samples[1:3] = 0
    playback = app.audio.play(samples.reshape(-1, 2))
    app.step()
    until(None, lambda: len(blocks_of(page)) >= 2 and not playback.playing)
    settle(page)
    (first, start), (last, end) = blocks_of(page).items()
    assert last - first == 3
    np.testing.assert_allclose(np.array([start, end]) / 32767, samples[::3], atol=1e-4)


def test_sound_for_a_page_that_takes_none_is_dropped(seated, monkeypatch):
    monkeypatch.setattr(visitor, "MOST_UNACKNOWLEDGED", 2)
    app, page = seated
    page.acknowledges = False
    playback = app.audio.play(Sound.tone(seconds=0.3))
    until(app, lambda: not playback.playing)
    settle(page)
    assert len(blocks_of(page)) <= 4
