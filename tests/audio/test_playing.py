import numpy as np
import pytest

import raygrip as rg
from raygrip.audio import Audio, AudioPlugin, Sound
from raygrip.ecs import WorldError
from raygrip.testing import Driver

from .conftest import STEADY, hear, level

NOISE = np.random.default_rng(0).uniform(-0.4, 0.4, (1000, 2)).astype(np.float32)


def test_stereo_comes_out_as_it_went_in_and_then_ends(user, audio):
    playback = audio.play(NOISE)
    output = hear(user, 1200)
    assert (output[:1000] == NOISE).all() and not output[1000:].any()
    assert not playback.playing


def test_mono_goes_to_both_ears_and_sounds_add_up(user, audio):
    audio.play(NOISE[:, 0], volume=0.5)
    audio.play(NOISE)
    audio.volume = 0.5
    assert hear(user, 1000) == pytest.approx((NOISE[:, :1] / 2 + NOISE) / 2, abs=1e-6)


def test_a_loop_has_no_seam(user, audio):
    audio.play(NOISE, loop=True)
    output = np.vstack([hear(user, 700), audio._mixer.render(2300)])
    assert (output == np.tile(NOISE, (3, 1))).all()


def test_placed_stereo_is_mixed_to_mono(user, audio):
    audio.play(NOISE, at=(0, 1.6, -1))
    expected = np.repeat(NOISE.mean(axis=1, keepdims=True), 2, axis=1) * 0.5**0.5
    assert hear(user, 1000) == pytest.approx(expected, abs=1e-6)


def test_panning_follows_the_head_the_origin_and_the_entity(user, audio):
    cart = user.app.spawn(rg.Transform((0.5, 0, 0)))
    audio.play(STEADY, at=user.app.spawn(rg.Transform((0.5, 1.6, 0)), parent=cart), loop=True)
    left, right = level(user)
    assert right > 5 * left > 0 and np.hypot(left, right) == pytest.approx(0.5)
    user.head.rotation = rg.Quat.from_euler(yaw_deg=180)
    assert level(user) == pytest.approx((right, left))
    user.app.origin.entity[rg.Transform].rotation = rg.Quat.from_euler(yaw_deg=90)
    assert level(user) == pytest.approx([0.5**1.5] * 2)
    cart[rg.Transform].position = (-0.5, 0, -1)
    assert level(user) == pytest.approx((right, left))


@pytest.mark.parametrize(("distance", "share"), [(0, 1), (0.3, 1), (1, 1), (2, 0.5), (10, 0.1), (1e300, 0)])
def test_loudness_falls_with_distance(user, audio, distance, share):
    audio.play(STEADY, at=(0, 1.6, -distance))
    assert level(user) == pytest.approx([0.5**1.5 * share] * 2)


def test_stopping_fades_out_without_a_click(user, audio):
    playback = audio.play(STEADY, loop=True)
    before = hear(user)
    playback.stop()
    playback.stop()
    output = np.vstack([before, *(audio._mixer.render(100) for _ in range(6))])
    assert not playback.playing and before.min() == 0.5 and not output[-100:].any()
    assert np.abs(np.diff(output, axis=0)).max() < 0.002
    user.step()
    assert audio._playing == []


def test_what_is_stopped_in_its_first_frame_is_never_heard(user, audio):
    audio.play(STEADY)
    audio.stop_all()
    assert not hear(user).any()


def test_volume_changes_while_playing(user, audio):
    playback = audio.play(STEADY, loop=True)
    assert level(user) == pytest.approx((0.5, 0.5))
    playback.volume = 0.2
    assert level(user) == pytest.approx((0.1, 0.1))


def test_a_flood_is_clipped_and_takes_the_oldest_but_not_a_loop(user, audio):
    music = audio.play(STEADY, loop=True)
    flood = [audio.play(STEADY) for _ in range(100)]
    assert (hear(user) == 1).all()
    assert music.playing and [playback.playing for playback in flood] == [False] * 37 + [True] * 63


def test_a_despawn_stops_a_loop_and_lets_a_single_sound_finish_in_place(user, audio):
    balloon = user.app.spawn(rg.Transform((-1, 1.6, 0)))
    hum = audio.play(STEADY, at=balloon, loop=True)
    alone = level(user)
    pop = audio.play(STEADY, at=balloon)
    balloon.despawn()
    assert level(user) == pytest.approx(alone)
    assert pop.playing and not hum.playing


def test_a_loop_at_a_hand_is_silent_while_tracking_is_lost(user, audio):
    audio.play(STEADY, at=user.app.origin.right, loop=True)
    heard = level(user)
    user.right.tracked = user.head.tracked = False
    assert heard.all() and not level(user).any()
    user.right.tracked = True
    assert level(user) == pytest.approx(heard)


@pytest.mark.parametrize("rate_hz", [72, 90, 144])
def test_a_sound_lasts_as_long_at_any_frame_rate_even_when_paused(rate_hz):
    with Driver(rg.App(), rate_hz=rate_hz) as user:
        user.app.world.resource(rg.Time).paused = True
        playback = user.app.world.resource(Audio).play(Sound.tone(seconds=0.5))
        user.step(rate_hz // 2)
        assert playback.playing
        user.step()
        assert not playback.playing


def test_the_driver_lists_sounds_from_before_it_began_and_closing_stops_them():
    app = rg.App()
    app.world.add_plugin(AudioPlugin(app.origin.head))
    audio = app.world.resource(Audio)
    music = audio.play(STEADY, loop=True)
    with Driver(app) as user:
        audio.play(Sound.tone(660), at=(1, 2, 3), volume=0.5)
        user.step()
        assert [(played.sound.name, played.at, played.volume, played.loop) for played in user.sounds] == [
            ("steady", None, 1, True),
            ("660 Hz", (1, 2, 3), 0.5, False),
        ]
    assert not music.playing
    with Driver(app) as user:
        assert user.sounds == []


def test_bad_places_and_volumes_are_refused(user, audio):
    gone = user.app.spawn(rg.Transform())
    gone.despawn()
    for options, error, words in [
        ({"at": user.app.spawn()}, WorldError, "no Transform"),
        ({"at": gone}, WorldError, "is gone"),
        ({"at": rg.World().spawn(rg.Transform())}, WorldError, "another world"),
        ({"at": "bell"}, TypeError, "three numbers"),
        ({"at": (0, np.nan, 0)}, ValueError, "finite"),
        ({"volume": 80}, ValueError, "from 0 to 1"),
    ]:
        with pytest.raises(error, match=words):
            audio.play(STEADY, **options)
    assert user.sounds == []
