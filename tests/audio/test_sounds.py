"""The files in `files` were written by libsndfile: `duet(22_050)` in each format."""

import shutil
import struct
import wave
from pathlib import Path

import numpy as np
import pytest

from raygrip.audio import Sound

from .conftest import hear, pitch, spectrum

FILES = Path(__file__).parent / "files"
FLOAT_WAV = b"RIFF(\0\0\0WAVEfmt " + struct.pack("<IHHIIHH4sI", 16, 3, 1, 8000, 32_000, 4, 32, b"data", 4)


def duet(rate_hz):
    """Half a second of 440 Hz on the left, and a quieter 1 kHz on the right."""
    times = np.arange(rate_hz // 2)[:, None] / rate_hz
    return np.sin(2 * np.pi * times * (440, 1000)) * (0.5, 0.25)


def write_wav(path, samples, rate_hz, width=2):
    words = np.round(samples * 2**31).astype("<i4", order="C").view(np.uint8).reshape(-1, 4)[:, 4 - width :]
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], width, rate_hz, 0, "NONE", ""))
        file.writeframes((words ^ 128 if width == 1 else words).tobytes())
    return path


def assert_is_duet(sound):
    assert sound.seconds == pytest.approx(0.5, abs=0.001)
    assert np.abs(sound.samples - duet(48_000))[1000:-1000].max() < 0.05  # MP3 is lossy


@pytest.mark.parametrize(("width", "rate_hz"), [(1, 8000), (2, 44_100), (3, 96_000), (4, 48_000)])
def test_wav_of_any_depth_and_rate(tmp_path, caplog, width, rate_hz):
    assert_is_duet(Sound.load(write_wav(tmp_path / "a.wav", duet(rate_hz), rate_hz, width)))
    assert caplog.messages == []


def test_aiff(tmp_path):
    data = (duet(48_000) * 32767).astype(">i2").tobytes()
    common = b"COMM" + struct.pack(">IhIh", 18, 2, 24_000, 16) + bytes.fromhex("400ebb80000000000000")
    body = b"AIFF" + common + b"SSND" + struct.pack(">III", len(data) + 8, 0, 0) + data
    (tmp_path / "a.aiff").write_bytes(b"FORM" + struct.pack(">I", len(body)) + body)
    assert_is_duet(Sound.load(tmp_path / "a.aiff"))


@pytest.mark.parametrize("kind", ["flac", "mp3", "ogg"])
def test_compressed_files_are_told_by_content_under_any_name(tmp_path, caplog, kind):
    sound = Sound.load(shutil.copy(FILES / f"duet.{kind}", tmp_path / "größe 音.WAV"))
    assert_is_duet(sound)
    assert sound.name == "größe 音.WAV" and caplog.messages == []


@pytest.mark.parametrize("kind", ["flac", "mp3"])
def test_a_tag_at_the_start_is_passed_over(tmp_path, kind):
    tag = b"ID3\x04\0\0\0\0\x01\0" + bytes(128)
    (tmp_path / "tagged").write_bytes(tag + (FILES / f"duet.{kind}").read_bytes())
    assert_is_duet(Sound.load(tmp_path / "tagged"))


def test_a_mono_file_is_played_by_name_and_read_again_when_it_changes(tmp_path, user, audio):
    path = write_wav(tmp_path / "a.wav", duet(44_100)[:, :1], 44_100)
    playback = audio.play(str(path))
    assert [pitch(ear) for ear in hear(user, 24_000).T] == [440, 440]
    assert Sound.load(path) is playback.sound
    write_wav(path, duet(8000)[:, 1:], 8000)
    assert pitch(Sound.load(path).samples[:, 0]) == 1000


def test_the_centre_of_surround_sound_reaches_both_ears(tmp_path):
    six = np.zeros((100, 6))
    six[:, 2] = 0.5
    assert Sound.load(write_wav(tmp_path / "a.wav", six, 48_000)).samples[50] == pytest.approx((0.25, 0.25))


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "ogg"])
def test_a_file_that_is_cut_short_plays_what_it_has_with_a_warning(tmp_path, caplog, kind):
    whole = write_wav(tmp_path / "a.wav", duet(8000), 8000) if kind == "wav" else FILES / f"duet.{kind}"
    data = whole.read_bytes()
    (tmp_path / "cut").write_bytes(data[: len(data) * 4 // 5])
    assert 0 < Sound.load(tmp_path / "cut").seconds < 0.46
    assert len(caplog.messages) == 1 and "cut short" in caplog.text


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "it is empty"),
        (b"<html>Not found</html>", "no sound file"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "damaged"),
        (FLOAT_WAV + struct.pack("<f", np.nan), "not finite"),
        (FLOAT_WAV + struct.pack("<f", 20_000), "beyond full scale"),
        (b"OggS" + bytes(24) + b"OpusHead", "Opus"),
        (b"\0\0\0\x20ftypM4A ", "M4A"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    ],
)
def test_unreadable_files_say_why(tmp_path, data, words):
    (tmp_path / "a.wav").write_bytes(data)
    with pytest.raises(ValueError, match=rf"a\.wav cannot be played.*{words}"):
        Sound.load(tmp_path / "a.wav")


def test_missing_files_say_so():
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'duet\.ogg'"):
        Sound.load(FILES / "duett.ogg")
    with pytest.raises(IsADirectoryError, match="folder"):
        Sound.load(FILES)


@pytest.mark.parametrize(
    ("rate_hz", "tone_hz"), [(8000, 3000), (44_100, 15_000), (44_101, 50), (192_000, 9000)]
)
def test_resampling_keeps_pitch_and_level_and_adds_nothing(rate_hz, tone_hz):
    sound = Sound(np.sin(2 * np.pi * tone_hz * np.arange(rate_hz) / rate_hz), rate_hz)
    assert np.abs(sound.samples[:, 0] - np.sin(2 * np.pi * tone_hz * np.arange(48_000) / 48_000)).max() < 1e-3


def test_ultrasound_does_not_fold_down_and_one_sample_is_enough():
    assert np.abs(Sound(np.sin(2 * np.pi * 30 / 96 * np.arange(9600)), 96_000).samples).max() < 1e-3
    assert Sound([0.5], 192_000).samples[:, 0] == pytest.approx([0.5])


def test_a_tone_is_pure_and_starts_and_ends_silent():
    tone = Sound.tone(880, 0.5).samples[:, 0]
    assert pitch(tone) == 880 and spectrum(tone)[1].max() == pytest.approx(0.5, abs=0.01)
    assert len(tone) == 24_000 and np.abs(tone[[0, 1, 2, -2, -1]]).max() < 0.005


@pytest.mark.parametrize(
    "half", [np.int16([-16384]), np.uint8([64]), np.int32([-(2**30)]), np.float16([-0.5]), [[-0.5]]]
)
def test_integers_span_their_range(half):
    assert Sound(half).samples.tolist() == [[-0.5]]


def test_a_sound_does_not_share_its_array():
    given = np.zeros(4, np.float32)
    sound = Sound(given)
    given[:] = 1
    assert not sound.samples.any() and not sound.samples.flags.writeable


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Sound([]), ValueError, "empty"),
        (lambda: Sound(np.zeros((2, 100))), ValueError, "Transpose"),
        (lambda: Sound([0, np.nan]), ValueError, "sample 1"),
        (lambda: Sound([0, 20_000]), ValueError, "int16"),
        (lambda: Sound([[0], [0, 0]]), ValueError, "differ in length"),
        (lambda: Sound("ding.wav"), TypeError, "Sound.load"),
        (lambda: Sound(440), TypeError, "Sound.tone"),
        (lambda: Sound([0.0], 44.1), ValueError, "rate_hz"),
        (lambda: Sound.tone(0.2, 440), ValueError, "frequency_hz"),
        (lambda: Sound.load(np.zeros(3)), TypeError, "path"),
    ],
)
def test_bad_sounds_name_the_cause(make, error, words):
    with pytest.raises(error, match=words):
        make()
