"""Run the demo or the tests from a fresh clone, with nothing installed but Python 3.11 or later.

    python tools/run.py demo [options of `raygrip demo`]
    python tools/run.py test [options of pytest]
    python tools/run.py check [options of pytest]    (the linters, and then the tests)

The project goes into `.venv`. On Debian as root, the system packages and rigs that it needs are set up too.
"""

from __future__ import annotations  # so that an old Python gets as far as the version check

import contextlib
import hashlib
import io
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

GRAPHICS = [
    "libgl1",
    "libglx-mesa0",
    "libegl1",
    "libegl-mesa0",
    "libgl1-mesa-dri",
    "libxinerama1",
    "libxcursor1",
    "libxi6",
    "libxrandr2",
]
TESTING = [
    "chromium",
    "fonts-dejavu-core",
    "libfribidi0",
    "fonts-wqy-microhei",
    "gcc",
    "git",
    "libasound2",
    "iproute2",
    "xauth",
    "xdotool",
    "xvfb",
]
RIGS = {"Monado": "tools/rig", "Wayland": "tools/rig/wayland", "Wine": "tools/rig/wine"}
LINTERS = [
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["lint-imports"],
    ["mypy"],
    ["mkdocs", "build", "--strict"],
    ["python", "-m", "tools.javascript"],
]


def main(arguments: list[str]) -> int:
    if arguments[:1] not in (["demo"], ["test"], ["check"]):
        print(__doc__, file=sys.stderr)
        return 2
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit(f"raygrip needs Python 3.11 or later, and this is {platform.python_version()}.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows cannot spell every path
    testing = arguments[0] != "demo"
    if is_debian_root():
        lacking = ["python3-venv"] * (not can_make_venv()) + ["npm"] * (testing and not shutil.which("npm"))
        install_system_packages(GRAPHICS + TESTING * testing + lacking)
    if not testing:
        install_project("")
        return call([str(PYTHON), "-m", "raygrip", *arguments])
    with setting_up(RIGS if is_debian_root() else {}):
        install_project("[dev]")
        for program, *options in LINTERS if arguments[0] == "check" else []:
            print(program, *options, flush=True)
            if status := call([str(PYTHON.with_name(program)), *options], cwd=ROOT):
                raise SystemExit(status)
    return call([str(PYTHON), "-m", "pytest", "-n", "2", "--dist", "worksteal", *arguments[1:]], cwd=ROOT)


@contextlib.contextmanager
def setting_up(rigs: dict[str, str]) -> Iterator[None]:
    """Sets the rigs up while the block runs, and then waits for them. An exception stops them."""

    def stop(setup: subprocess.Popen[bytes]) -> None:
        if setup.poll() is None:
            os.killpg(setup.pid, signal.SIGTERM)
            setup.wait()

    with contextlib.ExitStack() as stack:
        started = []
        for name, folder in rigs.items():
            log = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            command = ["bash", str(ROOT / folder / "setup.sh")]
            setup = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
            stack.callback(stop, setup)
            started.append((name, setup, log))
        yield
        for name, setup, log in started:
            if setup.poll() is None:
                print(f"Setting up the {name} rig", flush=True)
            if setup.wait():
                log.seek(0)
                print(f"{log.read()}Without the {name} rig, its tests cannot run.", file=sys.stderr)


def call(command: list[str], cwd: Path | None = None) -> int:
    """The program gets Ctrl-C too. `subprocess.call` would kill it before it has let go of the headset."""
    with subprocess.Popen(command, cwd=cwd) as program:
        try:
            return program.wait()
        except KeyboardInterrupt:
            try:
                return program.wait()
            finally:
                program.kill()  # at a second Ctrl-C


def is_debian_root() -> bool:
    try:
        return (
            sys.platform == "linux"
            and os.geteuid() == 0
            and platform.freedesktop_os_release()["ID"] == "debian"
        )
    except OSError:
        return False


def can_make_venv() -> bool:
    return subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode == 0


def install_system_packages(packages: list[str]) -> None:
    def installed(package: str) -> bool:
        found = subprocess.run(["dpkg-query", "-W", "-f=${Status}", package], capture_output=True, text=True)
        return "ok installed" in found.stdout

    if missing := [package for package in packages if not installed(package)]:
        print("Installing", ", ".join(missing), flush=True)
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
        require([*apt, "update"], "Check the network, and apt's sources.")
        require([*apt, "install", "--no-install-recommends", *missing], "Install those packages by hand.")


def install_project(extras: str) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing raygrip into {VENV}", flush=True)
    require([sys.executable, "-m", "venv", str(VENV)], "On Debian or Ubuntu, install python3-venv.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    require([*pip, "--editable", f"{ROOT}{extras}"], "Check the network, then run this again.")
    stamp.write_text(wanted)


def require(command: list[str], cure: str) -> None:
    if subprocess.call(command):
        raise SystemExit(f"`{' '.join(command)}` failed. {cure}")


if __name__ == "__main__":
    try:
        raise SystemExit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        raise SystemExit(130) from None
