"""`raygrip doctor`: whether a headset can be used, and what to do if not."""

from __future__ import annotations

import contextlib
import json
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from dataclasses import asdict

from raygrip import ui
from raygrip._base.kernels import load_kernels
from raygrip.app import App
from raygrip.app.warmup import warm_up
from raygrip.devices.checkup import CheckResult, examine
from raygrip.devices.display import View
from raygrip.devices.gl.libraries import has_display
from raygrip.render.plugin import Rendering
from raygrip.scene import Lines, Material, Mesh, PointCloud, Transform

CHECKUP = [sys.executable, "-c", "from raygrip.cli import doctor; doctor._check_here()"]
MARK = "raygrip finding: "
"""Starts each line of ours, as drivers and runtimes print too."""
TIMEOUT_SECONDS = 60.0
_LOG_LINES = 60


def doctor(as_json: bool) -> int:
    """Print the report, and return the command's exit status."""
    findings, log = _examine()
    sessions = [finding for finding in findings if finding.topic in ("session", "frames", "checkup")]
    usable = bool(sessions) and all(finding.status != "problem" for finding in sessions)
    if as_json:
        print(json.dumps({"usable": usable, "findings": list(map(asdict, findings)), "log": log}, indent=2))
    else:
        if not usable:
            verdict = f"No headset can be used. {_simulator(findings)}"
        elif any(finding.details.get("shown") for finding in sessions):
            verdict = "A headset can be used."
        else:
            verdict = "A headset was found, but whether it can show frames is not known yet."
        print(*map(_describe, findings), "", verdict, sep="\n")
    return 0 if usable else 1


def _simulator(findings: list[CheckResult]) -> str:
    if not any(finding.topic == "opengl" and finding.status != "problem" for finding in findings):
        return "Nor can the simulator."
    return (
        "The simulator needs none." if has_display() else "The simulator needs none, but it needs a display."
    )


def _examine() -> tuple[list[CheckResult], list[str]]:
    """The findings, and what else was printed. A driver that crashes or hangs takes only a child with it."""
    try:
        load_kernels()  # here, as a first start's compiling is no hang
    except Exception as error:
        return [CheckResult("python", "problem", "numba does not work, so no app can run.", str(error))], []
    # A file, as a runtime that the child starts would keep a pipe open.
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.run(
                CHECKUP, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=TIMEOUT_SECONDS
            ).returncode
            failure = f"crashed with status {status}" if status else ""
        except subprocess.TimeoutExpired:
            failure = f"did not end within {TIMEOUT_SECONDS:g} seconds"
        except OSError as error:
            failure = f"could not be started ({error})"
        output.seek(0)
        lines = output.read().decode(errors="replace").splitlines()
    decode = json.JSONDecoder().raw_decode  # another thread's output may follow on the same line
    findings = [CheckResult(**decode(line, len(MARK))[0]) for line in lines if line.startswith(MARK)]
    if failure:
        place = f" after {findings[-1].topic}" if findings else ""
        cure = "Restart the runtime, and update it and the graphics driver. `--json` shows what they printed."
        findings.append(CheckResult("checkup", "problem", f"The checks {failure}{place}.", cure))
    return findings, [line for line in lines if line.strip() and not line.startswith(MARK)][-_LOG_LINES:]


def _describe(finding: CheckResult) -> str:
    head = f"{finding.status:<8} {finding.topic:<11} "
    wrap = textwrap.TextWrapper(90, break_long_words=False, break_on_hyphens=False).wrap  # paths stay whole
    lines = [*wrap(finding.summary), *wrap(finding.cure)]
    return head + f"\n{' ' * len(head)}".join(lines)


def _test_scene() -> App:
    """It has one thing for each kind of shader."""
    app = App(mode="headless")
    head, corners = app.origin.head, [(-0.2, 0, 0), (0, 0.2, 0), (0.2, 0, 0)]
    for x, geometry in ((-0.5, Mesh.box(0.2)), (0, Lines(corners)), (0.5, PointCloud(corners))):
        app.spawn(geometry, Material("tomato"), Transform((x, -0.3, -1.5)), parent=head)
    app.spawn(ui.Panel(ui.Label("raygrip can draw here")), Transform((0, 0.1, -1.5)), parent=head)
    app.world.step(0)
    return app


def _check_here() -> None:
    """The child's part."""
    with contextlib.ExitStack() as undo:
        app = _test_scene()
        warm_up(app.world, undo)
        head = app.origin.head[Transform]

        def paint(views: Sequence[View]) -> None:
            head.position, head.rotation = views[0].pose.position, views[0].pose.rotation
            app.world.resource(Rendering).paint(views)

        for finding in examine(paint):
            _report(finding)


def _report(finding: CheckResult) -> None:
    print(f"\n{MARK}{json.dumps(asdict(finding))}", flush=True)
