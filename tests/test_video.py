"""Video, from files whose pictures and sound say what time it is."""

import sys
import threading
import time

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.audio import Audio
from raygrip.testing import Driver

av = pytest.importorskip("av")
FPS, FRAMES, RATE = 20, 40, 44_100


def write(path, codec="mpeg4", sound="aac", **options):
    """Picture n is grey 6 n. The sound is a tone, at 500 Hz in the first second and 1000 Hz in the second."""
    with av.open(str(path), "w", options=options) as file:
        video = file.add_stream(codec, FPS, width=32, height=16, pix_fmt="yuv420p")
        video.gop_size = 10
        audio = file.add_stream(sound, RATE, layout="mono") if sound else None
        for number in range(FRAMES):
            frame = av.VideoFrame.from_ndarray(np.full((16, 32, 3), 6 * number, np.uint8))
            file.mux(video.encode(frame))
            if audio:
                times = number / FPS + np.arange(RATE // FPS) / RATE
                wave = 0.5 * np.sin(2 * np.pi * 500 * (1 + number // FPS) * times)
                block = av.AudioFrame.from_ndarray(wave[None].astype("f4"), "flt", "mono")
                block.rate, block.pts = RATE, number * RATE // FPS
                file.mux(audio.encode(block))
        for stream in filter(None, (video, audio)):
            file.mux(stream.encode())
    return path


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write(tmp_path_factory.mktemp("video") / "clip é.mp4")


@pytest.fixture
def user():
    with Driver(rg.App()) as user:
        yield user
    assert "raygrip video" not in [thread.name for thread in threading.enumerate()]


def shown(video):
    return round(video.texture.pixels[..., :3].mean() / 6)


def pitch(user):
    """Of what the mixer gives next, or 0 for silence."""
    wave = user.app.world.resource(Audio)._mixer.render(1920)[960:, 0]
    return int(np.abs(np.fft.rfft(wave)).argmax()) * 50 if np.abs(wave).max() > 0.05 else 0


def test_each_frame_shows_the_picture_of_its_time_until_the_end(user, clip):
    video = rg.Video(clip)
    assert (video.texture.size, shown(video), video.duration) == ((32, 16), 0, pytest.approx(2, abs=0.03))
    user.app.spawn(video)
    for frame in range(175):
        user.step()
        assert (video.time, shown(video)) == (pytest.approx(frame / 90, abs=1e-6), frame * FPS // 90)
    user.wait(0.2)
    assert (video.playing, video.time, shown(video), pitch(user)) == (False, video.duration, FRAMES - 1, 0)
    video.play()
    user.step()
    assert (video.playing, shown(video)) == (True, 0)


@pytest.mark.parametrize(
    ("name", "codec", "sound", "options"),
    [
        ("a.mp4", "libx264", "aac", {}),
        ("a.mkv", "mpeg4", "flac", {"live": "1"}),
        ("a.webm", "libvpx", None, {}),
        ("a.avi", "mpeg4", "pcm_s16le", {}),
        ("a.ts", "libx264", "aac", {}),
    ],
)
def test_seeking_finds_the_very_picture_and_its_sound(user, tmp_path, name, codec, sound, options):
    video = rg.Video(write(tmp_path / name, codec, sound, **options))
    user.app.spawn(video)
    for number in (27, 3, 38, 0, 19, 10):
        video.time = (number + 0.1) / FPS
        user.step()
        assert (shown(video), pitch(user)) == (number, 500 * (1 + number // FPS) if sound else 0)


def test_it_pauses_and_loops_with_its_sound(user, clip):
    video = rg.Video(clip, loop=True, paused=True)
    entity = user.app.spawn(video)
    video.time = 1.5
    user.wait(0.2)
    assert (shown(video), pitch(user)) == (30, 0)
    video.play()
    user.wait(0.3)
    assert pitch(user) == 1000
    user.wait(0.5)
    assert (video.time, shown(video), pitch(user)) == (
        pytest.approx(0.3, abs=0.05),
        int(video.time * FPS),
        500,
    )
    user.app.world.resource(Audio)._mixer.skip(48_000)  # as if the device's clock had run away
    user.step()
    assert pitch(user) == 500
    video.volume = 0
    user.step()
    assert pitch(user) == 0
    entity.despawn()
    assert not user.app.world.resource(Audio).playing


def test_a_click_can_bring_a_worlds_first_video_feed_and_cut(user, clip):
    app, video = user.app, rg.Video(clip)

    def show():
        feed = app.spawn(video, rg.CameraFeed(video.texture, (20, 20, 16, 8)), rg.VisibleTo("headset"))
        app.spawn(rg.ClipPlane(feed))

    app.spawn(ui.Panel(ui.Button("Show", on_click=show)), rg.Transform((0, 1.5, -1)))
    user.click("Show")
    user.wait(0.5)
    assert shown(video) >= 10


def test_a_live_frame_does_not_wait_for_the_decoder(user, clip, monkeypatch):
    from raygrip.cameras import video_file

    video, gate, convert = rg.Video(clip, paused=True), threading.Event(), video_file._picture
    monkeypatch.setattr(video_file, "_picture", lambda *given: gate.wait(10) and convert(*given))
    user.app.world.insert_resource(rg.Running(live=True, replaying=False))
    user.app.spawn(video)
    video.time = 1
    user.step(3)
    assert shown(video) == 0
    gate.set()
    deadline = time.monotonic() + 10
    while shown(video) != 20:
        assert time.monotonic() < deadline
        user.step()


def test_a_file_that_is_cut_short_plays_as_far_as_it_goes(user, tmp_path):
    data = write(tmp_path / "whole.mp4", sound=None, movflags="faststart").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(data[:-300])
    user.app.spawn(video := rg.Video(tmp_path / "cut.mp4"))
    user.wait(2.1)
    assert not video.playing and 5 < shown(video) < FRAMES - 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("empty.mp4", ""),
        ("words.mp4", "no video"),
        ("list.mp4", "ffconcat version 1.0\nfile a.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\na.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_other_files_and_playlists_are_refused(tmp_path, name, text):
    write(tmp_path / "a.ts", "libx264")
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=rf"{name} cannot be played.*ffmpeg -i"):
        rg.Video(tmp_path / name)


def test_mistakes_are_named(user, clip, tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="Addresses and devices are not opened"):
        rg.Video(f"file:{clip}")
    user.app.spawn(video := rg.Video(gone := write(tmp_path / "gone.mp4")))
    with pytest.raises(ValueError, match="share its texture"):
        user.app.spawn(video)
    with pytest.raises(ValueError, match="at least 0"):
        video.time = -1
    gone.unlink()
    with pytest.raises(OSError, match=r"gone\.mp4 can no longer be played"):
        user.step()
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ImportError, match="pip install av"):
        rg.Video(clip)


@pytest.mark.parametrize(("share", "warnings"), [(1, 0), (0.3, 1)])
def test_a_file_that_was_cut_short_warns(user, tmp_path, caplog, share, warnings):
    whole = write(tmp_path / "whole.mkv").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[: int(share * len(whole))])
    user.app.spawn(video := rg.Video(tmp_path / "cut.mkv"))
    video.time = 1.95
    user.app.step()
    assert ["of its 2.0 seconds" in message for message in caplog.messages] == [True] * warnings


def test_seeking_in_a_whole_mpeg_file_finds_no_damage(user, tmp_path, caplog):
    user.app.spawn(video := rg.Video(write(tmp_path / "a.mpg", "mpeg2video", "mp2")))
    video.time = 1.8
    user.app.step()
    assert not caplog.messages


@pytest.mark.parametrize(
    ("name", "codec", "first"),
    [("a.mkv", "libx264", 300), ("a.flv", "flv", 0), ("a.avi", "libx264", 0), ("a.mpg", "mpeg2video", 0)],
)
def test_rounded_times_and_wrong_lengths_hide_no_picture(user, tmp_path, caplog, name, codec, first):
    with av.open(str(tmp_path / name), "w") as file:
        stream = file.add_stream(codec, 30, width=32, height=16, pix_fmt="yuv420p")
        for number in range(30):
            frame = av.VideoFrame.from_ndarray(np.full((16, 32, 3), 6 * number, np.uint8))
            frame.pts = first + number
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    user.app.spawn(video := rg.Video(tmp_path / name, paused=True))
    assert video.duration == pytest.approx(1, abs=0.002)
    for number in (29, 2, 0, 17, 1, 30):
        video.time = number / 30
        user.step()
        assert shown(video) == min(number, 29)
    assert "damaged" not in caplog.text
