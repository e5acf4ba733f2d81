"""A trace as one HTML page. It has no script: radio buttons choose the step, so arrow keys work too."""

from __future__ import annotations

import base64
import linecache
import re
from html import escape
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from .journal import Journal, Moment, words_for

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
LINES_AROUND = 4


class ReportedError(NamedTuple):
    headline: str
    report: str
    """As pytest prints it."""
    file: str
    line: int

    @property
    def essence(self) -> object:
        """What two runs that fail alike share. Addresses and numbered folders are new in each."""
        return self.file, self.line, re.sub(r"0x[0-9a-fA-F]+|\S*pytest-\d+\S*", "", self.headline)


def page_of(
    test: str,
    failure: ReportedError,
    journals: list[Journal],
    recordings: dict[int, str],
    notes: list[str],
    origin: str,
) -> str:
    steps, number = [], 0
    for journal in journals:
        name, before = recordings[journal.number], None
        heading = f"Driver {journal.number + 1}" if len(journals) > 1 else "Actions"
        steps.append(f'<h2>{heading}<a href="{escape(name)}" title="{escape(name)}">recording</a></h2>')
        if journal.left_out:
            steps.append(f"<p>{journal.left_out:,} earlier actions are left out.</p>")
        for action in journal.actions:
            title = words_for(action) + f", {action.repeats:,} times" * (action.repeats > 1)
            when = f"{action.seconds:.2f} s"
            ended_it = action.failed and action is journal.actions[-1]
            panes = _panes(
                action.sight or (journal.last_sight if ended_it else None),
                before,
                action.file,
                action.line,
                f"After this, in frame {action.frame}",
            )
            steps.append(_step(number := number + 1, title, when, panes, failed=action.failed))
            before = action.sight
        panes = _panes(journal.last_sight, before, failure.file, failure.line, "At the end")
        panes += f"""<div class="wide"><h3>Error</h3><pre>{escape(failure.report)}</pre></div>
<div class="wide"><h3>Replay</h3><pre>{escape(f'Driver(build(), replay="{name}").play()')}
raygrip to-test YOUR_SCRIPT.py {escape(name)}</pre>
<p>The recording lies beside this page. It holds the input, and not what the test changed in the app itself.
{escape(origin)}</p></div>"""
        last = journal is journals[-1]
        steps.append(_step(number := number + 1, "The test fails", "", panes, failed=True, chosen=last))
    style = resources.files(__package__).joinpath("page.css").read_text("utf-8")
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(test)}</title><style>{style}</style>
<header><h1><b>Failed</b>{escape(test)}</h1><pre>{escape(failure.headline)}</pre>
{"".join(f'<p role="note">{escape(note)}</p>' for note in notes)}</header>
<main><nav>{"".join(steps)}</nav></main></html>
"""


def _step(number: int, title: str, when: str, panes: str, *, failed: bool, chosen: bool = False) -> str:
    verb, _, rest = title.partition(" ") if when else (title, "", "")
    return f"""<input type="radio" name="step" id="step{number}"{" checked autofocus" * chosen}>
<label for="step{number}"{' class="failed"' * failed}><span><b>{escape(verb)}</b> {escape(rest)}</span>
<time>{when}</time></label><section>{panes}</section>
"""


def _panes(sight: Moment | None, before: Moment | None, file: str, line: int, moment: str) -> str:
    if sight and sight.jpeg:
        data = base64.b64encode(sight.jpeg).decode()
        picture = f'<img alt="What the user sees" src="data:image/jpeg;base64,{data}">'
    else:
        picture = f'<p class="blank">{escape((sight and sight.trouble) or "No picture was taken here.")}</p>'
    known = set(before.tree.splitlines()) if before else None
    tree = "\n".join(
        escape(text) if known is None or text in known else f"<mark>{escape(text)}</mark>"
        for text in (sight.tree.splitlines() if sight else ())
    )
    source = "".join(
        f"<{tag}><i>{number:4}</i>  {escape(text.rstrip())}</{tag}>\n"
        for number in range(max(1, line - LINES_AROUND), line + LINES_AROUND + 1)
        if (text := linecache.getline(file, number)) and (tag := "mark" if number == line else "span")
    )
    return f"""<div><h3>{moment}</h3>{picture}</div>
<div class="tree"><h3>Tree, with changes marked</h3><pre>{tree}</pre></div>
<div class="source"><h3>{escape(Path(file).name)}, line {line}</h3><pre>{source}</pre></div>"""
