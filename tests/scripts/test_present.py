import asyncio
from dataclasses import replace

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.display import Display
from raygrip.devices.scripted import ScriptedDevice
from raygrip.ecs import WorldError
from tests.support import mask_of

RED, GREEN = (255, 0, 0), (0, 255, 0)


def square(app, color="red"):
    entity = app.spawn(rg.Mesh.plane(1), rg.Material(color, unlit=True), rg.Transform((0, 1.6, -1)))
    entity.visible = False
    return entity


def drawn(user):
    """The left eye's picture of the last frame. A screenshot would be a new one, with no budgets."""
    user.app.world.resource(Display).context.make_current()
    return user._device._targets[0].read()


@pytest.mark.gl
def test_stimuli_follow_each_other_in_the_pictures_without_gap_or_overlap(drive):
    app, colors = rg.App(), {"r": RED, "g": GREEN}
    red, green = square(app), square(app, (0, 1.0, 0))
    green[rg.Transform].position += (1.05, 0, 0)
    user = drive(app, drawing="opengl")

    async def trial():
        return [
            await app.present(each, frames=count)
            for each, count in ((red, 3), (green, 1), (None, 2), (red, 1))
        ]

    script, seen, times = app.start(trial()), [], []
    for _ in range(8):
        user.step()
        seen.append("".join(name for name, rgb in colors.items() if mask_of(drawn(user), rgb).any()))
        times.append(app.input.host_time_ns)
    assert seen == ["r", "r", "r", "g", "", "", "r", ""]
    assert [(each.onset_ns, each.offset_ns, each.missed_frames) for each in script.result()] == [
        (times[start], times[end], 0) for start, end in ((0, 3), (3, 4), (4, 6), (6, 7))
    ]


@pytest.mark.gl
def test_new_letters_live_text_and_a_large_picture_are_whole_in_the_first_frame(drive):
    user = drive(app := rg.App(), drawing="opengl")
    letters = "".join(map(chr, range(0x410, 0x450))) + "".join(map(chr, range(0x3B1, 0x3C9)))
    picture = ui.Image(rg.Texture(np.random.default_rng(0).random((1500, 1500, 3))), width=200, height=200)
    panel = ui.Panel(
        ui.Label(letters, font_size=70), ui.Label(lambda: "live", font_size=90), picture, width=1500
    )
    app.spawn(panel, rg.Transform((0, 1.6, -1))).visible = False
    app.start(app.present(panel, frames=12))
    user.step()
    first = drawn(user)
    user.step(11)
    assert (first == drawn(user)).all()
    user.step()
    assert (first != drawn(user)).any()


@pytest.mark.parametrize(
    ("rate_hz", "seconds", "frames"), [(90, 0.1, 9), (72, 0.1, 7), (120, 0.055, 7), (90, 1e-4, 1)]
)
def test_a_duration_is_the_nearest_number_of_frames_even_while_time_is_paused(
    drive, rate_hz, seconds, frames
):
    user = drive(app := rg.App(), rate_hz=rate_hz)
    app.world.resource(rg.Time).paused = True
    script = app.start(app.present(square(app), seconds=seconds))
    user.step(frames + 1)
    assert script.result().seconds == pytest.approx(frames / rate_hz)


def test_late_and_unseen_frames_are_missed_and_a_replay_agrees(drive, tmp_path):
    def build():
        app = rg.App()

        async def trials():
            await app.wait_until(lambda: app.input.right.trigger.held)
            return [await app.present(square(app), frames=6) for _ in range(3)]

        return app, app.start(trials())

    app, script = build()
    app.record(tmp_path / "run.mcap")
    with drive(app) as user:
        user.right.trigger = 1
        user.step()
        user.stall(2 / 90)
        user.step(3)
        user.stall(9 / 90)
        user.focused = False
        user.step(2)
        user.focused = True
        user.step(4)
    assert [(round(each.seconds * 90), each.missed_frames) for each in script.result()] == [
        (6, 2),
        (10, 9),
        (6, 2),
    ]
    app, again = build()
    drive(app, replay=tmp_path / "run.mcap").play()
    assert again.result() == script.result()


def test_a_display_of_no_known_rate_that_shows_nothing():
    class Blind(ScriptedDevice):
        def poll(self, feel):
            return replace(super().poll(feel), display_hz=0.0, displayed=False)

    async def main():
        running = asyncio.create_task(app.run_async())
        shown = [await app.present(square(app), frames=4), await app.present(None, seconds=0.1)]
        app.quit()
        await running
        return [(round(each.seconds * 90), each.missed_frames) for each in shown]

    app = rg.App(device=Blind())
    assert asyncio.run(main()) == [(4, 4), (9, 9)]


def test_cancelling_and_closing_hide_it(drive):
    user = drive(app := rg.App())
    first, second = square(app), square(app)
    scripts = [app.start(app.present(each, frames=99)) for each in (first, second)]
    user.step()
    scripts[0].cancel()
    user.step()
    assert (first.visible, second.visible) == (False, True)
    user.close()
    assert not second.visible


def test_mistakes_name_their_cure(drive):
    user = drive(app := rg.App())
    thing = square(app)
    for lengths in ({}, {"frames": 1, "seconds": 1}):
        with pytest.raises(TypeError, match="either frames"):
            app.present(thing, **lengths)
    for lengths in ({"frames": 0}, {"frames": 0.1}, {"seconds": -1}):
        with pytest.raises((TypeError, ValueError), match=next(iter(lengths))):
            app.present(thing, **lengths)
    app.start(app.present(app.spawn(parent=thing), frames=2))
    with pytest.raises(WorldError, match="parent is hidden"):
        user.step()
    app.start(app.present(thing, frames=5))
    user.step()
    thing.despawn()
    with pytest.raises(WorldError, match="despawned while"):
        user.step()


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_stimulus_stays_until_its_last_presentation_ends(drive, cancelled):
    user = drive(app := rg.App())
    thing, seen = square(app), []

    async def trial():
        earlier = app.start(app.present(thing, frames=2))
        await app.wait()
        if cancelled:
            earlier.cancel()
        return await app.present(thing, frames=4)

    script = app.start(trial())
    for _ in range(6):
        user.step()
        seen.append(thing.visible)
    assert (seen, script.result().missed_frames) == ([True] * 5 + [False], 0)
