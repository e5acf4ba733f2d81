"""The layout of a whole panel, and after one label has changed."""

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


def spawned(app: rg.App, panel: ui.Panel, nodes: int) -> ui.Panel:
    agree("a panel's nodes", len(list(app.spawn(panel).descendants())), nodes)
    return panel


def full_row(scale: int) -> Row:
    app, sizes = rg.App(), itertools.cycle([20, 22])
    panel = spawned(app, nested(ui.Label("0"), 1000 * scale), 1000 * scale)

    def lay_out() -> ui.Rect:
        panel.restyle(font_size=next(sizes))  # every widget inherits it, so every size is worked out anew
        return panel.rect

    agree("the layout follows", lay_out().height != lay_out().height, True)
    return Row("A full layout of 1,000 nodes", medians(lay_out, rounds=30 // scale)[0], of_release=0.1)


def change_row(work: str, build: Builder, scale: int) -> Row:
    app, label, numbers = rg.App(), ui.Label("0"), itertools.count(1)
    panel = spawned(app, build(label, 1000 * scale), 1000 * scale)

    def change() -> ui.Rect:
        label.text = f"{next(numbers) * 37}"
        return panel.rect

    (seconds,) = medians(change, rounds=60 // scale)
    app.spawn(fresh := build(ui.Label(label.text), 1000 * scale))
    agree("rectangles after changes, and afresh", rectangles(panel), rectangles(fresh), 1e-6)
    return Row(work, seconds)


def rows(scale: int) -> Iterator[Row]:
    yield full_row(scale)
    yield change_row("One label changed among them", nested, scale)
    yield change_row("The same in one flat column", flat, scale)
    yield change_row("The same where it resizes every row", resized, scale)
