"""The samples and the manual's examples of each release, taken from git and run against today's package."""

import io
import os
import runpy
import shutil
import subprocess
import tarfile

import pytest

from raygrip.cli import main
from raygrip.recording import Recording, format
from tests.support import ROOT, python, sample

RELEASES = ["f9f55e9"]
PUBLIC_TESTS = [f"tests/samples/test_{name}.py" for name in ("experiment", "inspector", "teleop", "xray")]
"""The release's other tests of samples import its private modules."""


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    """A folder with all of the release except its package."""
    command = ["git", "archive", request.param, "README.md", "docs", "samples", "tests", "tools"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True) if shutil.which("git") else None
    if not done or done.returncode:
        pytest.skip(f"this is no git clone that has the commit {request.param}")
    folder = tmp_path_factory.mktemp(request.param)
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def passes_its_own_tests(release, *tests):
    (release / "tests" / "conftest.py").unlink(missing_ok=True)  # which set up the release's own kernels
    options = "-q", "-p", "no:cacheprovider", "--raygrip-trace=off", "-m", "not desktop and not monado"
    variables = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = python("-m", "pytest", *options, *tests, cwd=release, env=variables)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.gl
def test_the_examples_of_the_manual_run(release):
    passes_its_own_tests(release, "tests/test_docs.py::test_the_examples_of_a_page_run_in_order")


def test_the_samples_do_their_whole_work(release):
    session = release / "tests" / "samples" / "test_experiment.py"
    session.write_bytes(session.read_bytes().replace(b"assert user.app._quitting", b"pass"))  # a private name
    passes_its_own_tests(release, *PUBLIC_TESTS)


def test_every_sample_runs_from_the_command_line(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scan.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    for script in (release / "samples").glob("*.py"):
        arguments = ["scan.obj"] if script.stem == "inspector" else []
        options = "--mode", "headless", "--frames", "20", "--record", f"{script.stem}.mcap"
        assert main(["run", str(script), *options, *arguments]) == 0, script.name
        assert len(Recording(f"{script.stem}.mcap").time) == 20, script.name
    assert len(list(tmp_path.glob("*.mcap"))) == 9


def test_a_participant_of_the_released_experiment_can_come_again(release, tmp_path, drive):
    earlier = runpy.run_path(str(release / "samples" / "experiment.py"))["Results"](tmp_path, "P1")
    earlier.save("trials.csv", {"block": 1, "trial": 1, "outcome": "hit"})
    saved = (earlier.folder / "trials.csv").read_bytes()
    user = drive(sample("experiment")["build"](tmp_path))
    user.click("id")
    user.type("P1")
    user.click("Continue")
    user.click("Begin")
    assert (tmp_path / "participant-P1-2").is_dir() and (earlier.folder / "trials.csv").read_bytes() == saved


@pytest.mark.parametrize("version", range(1, format.VERSION + 1))
def test_a_recording_of_each_version_of_the_format_opens(version):
    recording = Recording(ROOT / "tests" / "recording" / f"version-{version}.mcap")
    assert recording.complete and len(recording.time) > 0
