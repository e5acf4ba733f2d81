"""`raygrip to-test`: writes a recording as a Driver test, and runs that."""

from __future__ import annotations

import contextlib
import importlib.util
import io
import os
import re
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from raygrip.recording.tape import Tape
from raygrip.testing import DriverError, ScriptDriver
from raygrip.testing.traces.outside import connections
from raygrip.testing.transcribing.listening import listen
from raygrip.testing.transcribing.rehearsal import Draft, choose_assertions, shortest
from raygrip.testing.transcribing.writing import source_of_test


def to_test(
    script: Path, recording: Path, output: Path | None, arguments: Sequence[str], overwrite: bool
) -> int:
    """Returns the command's exit status."""
    words = re.sub(r"[^A-Za-z0-9]+", "_", recording.stem).removeprefix("test_")  # as a trace's has
    output = output or Path(f"test_{words.strip('_') or 'recording'}.py")
    try:
        _check(script, recording, output, overwrite)
    except (ValueError, OSError) as error:
        return _refuse(str(error))
    script, recording, shown, output = script.resolve(), recording.resolve(), output, output.resolve()
    start, write = partial(ScriptDriver, script, *arguments), partial(source_of_test, script=script)
    print(f"Replaying {recording.name}, and trying its steps on {script.name}.", flush=True)
    try:
        with _quietly():
            ours = connections()
            with start(replay=recording) as user:
                replayed = listen(user)
            draft = shortest(start, replayed, ours)
    except DriverError as error:
        return _refuse(str(error))
    except Exception:
        traceback.print_exc()
        return _refuse(f"{script.name} failed outside the replay. If it needs arguments, put them after --.")
    text = write(draft, arguments=arguments, output=output)
    problems = draft.differences or _failure_of(text, output)
    if problems:
        fallback = Draft(draft.lines, error=replayed.outcome.error)
        if fallback.error is None:
            with _quietly(), start(replay=recording) as user:
                with contextlib.suppress(Exception):  # the run by pytest will tell of it
                    user.play()
                fallback.assertions = choose_assertions(user, replayed.assertions)
        text = write(fallback, arguments=arguments, output=output, replay=recording)
        if failure := _failure_of(text, output):
            cure = "Seed its random numbers, and keep the wall clock out of it."
            return _refuse(f"nothing was written, as the app differs from run to run: {failure[0]}\n{cure}")
    with output.open("w" if overwrite else "x", encoding="utf-8") as file:
        file.write(text)
    print(text)
    if problems:
        print("Steps alone do not end as the replay does:", *problems[:3], sep="\n  ")
        print(f"So the test plays {recording.name} itself. Keep that file with it.")
    if error_seen := replayed.outcome.error:
        print(f"The replay raised {type(error_seen).__name__}, and the test expects that.")
    print(f"Wrote {shown}, which passes{'' if problems else ' and ends as the replay does'}.")
    return 0


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The script runs many times, so what it prints would bury the test."""
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
        yield


def _check(script: Path, recording: Path, output: Path, overwrite: bool) -> None:
    if importlib.util.find_spec("pytest") is None:
        raise ValueError("the test is run with pytest, which is missing. Run `pip install pytest`.")
    if script.suffix == ".mcap":
        raise ValueError("the script comes first: raygrip to-test SCRIPT RECORDING.")
    Tape(recording)
    if output.suffix != ".py" or output.is_dir() or not os.access(output.parent, os.W_OK):
        raise ValueError(f"a test cannot be written to {output}. Name a .py file in a folder that exists.")
    if output.exists() and output.samefile(script):
        raise ValueError(f"{output} is the script itself. Choose another name for the test.")
    if output.exists() and not overwrite:
        raise ValueError(f"{output} exists. Choose another name with --output, or add --overwrite.")


def _failure_of(text: str, output: Path) -> list[str]:
    """Run it in a fresh process, from a file beside the output, which is not touched until it has passed."""
    handle, name = tempfile.mkstemp(".py", "test_draft_", output.parent)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
        command = [sys.executable, "-B", "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider"]
        done = subprocess.run(
            [*command, "-p", "no:raygrip", "-o", "addopts=", name],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    finally:
        Path(name).unlink()
    said = (done.stdout + done.stderr).decode(errors="replace").strip()
    return [f"pytest says:\n{said[-1500:]}"] if done.returncode else []


def _refuse(message: str) -> int:
    print(f"raygrip: {message}", file=sys.stderr)
    return 1
