"""The app that stands in while the script does not run."""

from __future__ import annotations

from raygrip import ui
from raygrip.app import App
from raygrip.scene import Environment
from raygrip.ui.text.font import monospace

from .failure import Failure

RED, CODE, MARKED = "#ff8a80", "#0d1015", "#4a1f24"
MOST_LINES, MOST_CHARACTERS = 6, 500
"""Of a message. The terminal has all of it."""


def build_notice(script: str, failure: Failure | None) -> App:
    app = App(script)
    app.world.insert_resource(Environment(sky="#11141b", horizon="#2b313d", floor="#1a1e26", shadows=False))
    if failure is None:
        heading = ui.Label(_shown(f"{script} has ended"), font_size=34, font_weight="bold")
        panel = ui.Panel(heading, ui.Label("Save it to run it again.", muted=True), padding=36)
    else:
        panel = _failure_panel(failure)
    app.spawn(panel, ui.FollowHead(1.1, height=0.0), name="notice")
    return app


def _failure_panel(failure: Failure) -> ui.Panel:
    parts: list[ui.Widget] = [ui.Label(_shown(failure.kind), color=RED, font_size=36, font_weight="bold")]
    if failure.message:
        parts.append(ui.Label(_shown(failure.message), font_size=28))
    if failure.where:
        parts.append(ui.Label(_shown(failure.where), font_size=24, font_weight="bold", margin=(10, 0, 0)))
    if failure.code:
        rows = (_code_row(number, text, number == failure.line) for number, text in failure.code)
        parts.append(
            ui.Column(
                *rows,
                gap=0,
                padding=(12, 0),
                background=CODE,
                border_radius=12,
                font_size=22,
                font=monospace(),
            )
        )
    if failure.callers:
        callers = "\n".join(f"Called from {caller}" for caller in failure.callers)
        parts.append(ui.Label(_shown(callers), muted=True, font_size=22))
    advice = ui.Label("Save to run it again. The terminal has the whole traceback.", muted=True, font_size=22)
    return ui.Panel(*parts, ui.Divider(), advice, width=1100, padding=36, gap=14, border_color=RED)


def _code_row(number: int, text: str, marked: bool) -> ui.Row:
    return ui.Row(
        ui.Label(
            str(number), color=RED if marked else "#7d8799", width=56, text_align="right", flex_shrink=0
        ),
        ui.Label(_shown(text), muted=not marked, text_overflow="wrap" if marked else "ellipsis", min_width=0),
        gap=20,
        padding=(4, 16, 4, 4),
        align_items="start",
        background=MARKED if marked else None,
    )


def _shown(text: str) -> str:
    cut = "\n".join(text[:MOST_CHARACTERS].split("\n")[:MOST_LINES])
    return (cut if cut == text else f"{cut}…").encode(errors="backslashreplace").decode()
