"""Layout after one label has changed, against that of the whole panel."""

import itertools
from collections.abc import Callable, Iterator

import raygrip as rg
from raygrip import ui

from .harness import Row, agree, medians

Builder = Callable[[ui.Label, int], ui.Panel]


def nested(changing: ui.Label, nodes: int, width: float | None = 600) -> ui.Panel:
    """Sections of a heading and rows of seven nodes each."""
    values = [ui.Label("0") for _ in range(nodes // 100 * 14)]
    values[len(values) // 2] = changing
    rows = [
        ui.Row(ui.Label(f"Joint {number}"), value, ui.Button("Less"), ui.Button("More"))
        for number, value in enumerate(values)
    ]
    sections = (ui.Column(ui.Label("Arm"), *rows[at : at + 14]) for at in range(0, len(rows), 14))
    return ui.Panel(*sections, width=width)


def resized(changing: ui.Label, nodes: int) -> ui.Panel:
    """The label is in the widest row, so the panel and every row change their width with it."""
    return nested(changing, nodes, width=None)


def flat(changing: ui.Label, nodes: int) -> ui.Panel:
    """It has no width of its own, so the widest label has to be found again."""
    labels = [ui.Label(f"Line {number}") for number in range(nodes)]
    labels[nodes // 2] = changing
    return ui.Panel(*labels)


def rectangles(widget: ui.Widget) -> list[ui.Rect]:
    return [widget.rect, *(rect for child in widget.children for rect in rectangles(child))]


def layout_row(work: str, build: Builder, scale: int, target: float | None) -> Row:
    app, label, numbers = rg.App(), ui.Label("0"), itertools.count(1)
    panel, whole = build(label, 1000 * scale), build(ui.Label("0"), 1000 * scale)
    agree("a panel's nodes", len(list(app.spawn(panel).descendants())), 1000 * scale)
    app.spawn(whole)
    colors = itertools.cycle(["white", "silver"])

    def change_one() -> ui.Rect:
        label.text = f"{next(numbers) * 37}"
        return panel.rect

    def lay_out_all() -> ui.Rect:
        whole.restyle(color=next(colors))  # every widget inherits it, so all that was worked out is dropped
        return whole.rect

    one, everything = medians(change_one, lay_out_all, rounds=20 // scale, repeat=3)
    app.spawn(fresh := build(ui.Label(label.text), 1000 * scale))
    agree("rectangles after changes, and afresh", rectangles(panel), rectangles(fresh))
    return Row(work, one, "A full layout", everything, target)


def rows(scale: int) -> Iterator[Row]:
    yield layout_row("One label changed among 1,000 nodes", nested, scale, 0.1)
    yield layout_row("The same in one flat column", flat, scale, 0.1)
    yield layout_row("The same where it resizes every row", resized, scale, None)
