"""Layout against the rectangles that tools/taffy_cases.py recorded from Taffy and Chromium."""

import dataclasses
import json
import math
import os
from pathlib import Path

import pytest

from raygrip import ui
from raygrip.ui.engine.node import node_of
from raygrip.ui.layout import LayoutTree

RECORDED = Path(__file__).with_name("layout_cases.jsonl")
CASES = [
    json.loads(line)
    for line in Path(os.environ.get("RAYGRIP_LAYOUT_CASES", RECORDED)).read_text().splitlines()
]
LINE_HEIGHT = 10


class Words(ui.Widget):
    """Wraps as text does, given the widths of its words, and counts how often it is measured."""

    def __init__(self, words, **style):
        super().__init__(**style)
        self.words, self.measured = words, 0

    def min_content_width(self):
        self.measured += 1
        return max(self.words)

    def max_content_width(self):
        self.measured += 1
        return sum(self.words)

    def content_height_for(self, width):
        self.measured += 1
        lines, used = 0, math.inf
        for word in self.words:
            used += word
            if used > width + 0.001:
                lines, used = lines + 1, word
        return lines * LINE_HEIGHT


def build(node):
    style = {keyword: value for keyword, value in node.items() if keyword not in ("children", "words")}
    if "words" in node:
        return Words(node["words"], **style)
    return ui.Box(*map(build, node.get("children", [])), **style)


def displayed(widget):
    if widget.style.display != "none":
        yield widget
        for child in widget.children:
            yield from displayed(child)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['source']}-{case['seed']}")
def test_rectangles_are_the_recorded_ones(case):
    root = build(case["tree"])
    LayoutTree(node_of(root)).lay_out()
    rects = [tuple(node_of(widget).rect) for widget in displayed(root)]
    assert rects == [pytest.approx(rect, abs=0.02) for rect in case["rects"]]


def test_every_layout_keyword_is_in_a_case_that_taffy_decided():
    text = json.dumps([case["tree"] for case in CASES if case["source"] == "taffy"])
    keywords = [field.name for field in dataclasses.fields(ui.Style)]
    assert [name for name in keywords[: keywords.index("escape_clip")] if f'"{name}"' not in text] == []
