"""`raygrip doctor`: whether a headset can be used, and what to do if not."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import asdict

from raygrip.xr.checkup import MARK, Finding
from raygrip.xr.gl.libraries import has_display

CHECKUP = [sys.executable, "-m", "raygrip.xr.checkup"]
TIMEOUT_SECONDS = 60.0
_LOG_LINES = 60


def doctor(as_json: bool) -> int:
    """Print the report, and return the command's exit status."""
    findings, log = _examine()
    sessions = [finding.status for finding in findings if finding.topic == "session"]
    usable = bool(sessions) and "problem" not in sessions
    if as_json:
        print(json.dumps({"usable": usable, "findings": list(map(asdict, findings)), "log": log}, indent=2))
    else:
        verdict = "A headset can be used." if usable else f"No headset can be used. {_simulator(findings)}"
        print(*map(_describe, findings), "", verdict, sep="\n")
    return 0 if usable else 1


def _simulator(findings: list[Finding]) -> str:
    if not any(finding.topic == "opengl" and finding.status != "problem" for finding in findings):
        return "Nor can the simulator, without OpenGL."
    return (
        "The simulator needs none." if has_display() else "The simulator needs none, but it needs a display."
    )


def _examine() -> tuple[list[Finding], list[str]]:
    """The findings, and what else was printed. A driver that crashes or hangs takes only a child with it."""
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
    findings = [Finding(**decode(line, len(MARK))[0]) for line in lines if line.startswith(MARK)]
    if failure:
        place = f" after {findings[-1].topic}" if findings else ""
        cure = "Restart the runtime, and update it and the graphics driver. `--json` shows what they printed."
        findings.append(Finding("checkup", "problem", f"The checks {failure}{place}.", cure))
    return findings, [line for line in lines if line.strip() and not line.startswith(MARK)][-_LOG_LINES:]


def _describe(finding: Finding) -> str:
    head = f"{finding.status:<8} {finding.topic:<11} "
    wrap = textwrap.TextWrapper(90, break_long_words=False, break_on_hyphens=False).wrap  # paths stay whole
    lines = [*wrap(finding.summary), *wrap(finding.cure)]
    return head + f"\n{' ' * len(head)}".join(lines)
