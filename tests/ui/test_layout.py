"""What layout does again after a change, and what it leaves alone."""

import math
import random
from typing import Annotated

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Changed, Entity, Last, Query, With
from raygrip.ui.engine.node import WidgetNode, node_of
from raygrip.ui.layout import LayoutTree

from .conftest import show
from .test_layout_cases import CASES, Words, build, displayed


def lay_out(root):
    """Returns the widgets that it moved."""
    tree = node_of(root).tree or LayoutTree(node_of(root))
    return [node.widget for node in tree.moved(tree.lay_out())]


def subtree(root):
    return [node.widget for node in node_of(root).subtree()]


def rewrite(widget, words):
    widget.words = words
    widget.relayout()


def measured_by_layout(root):
    texts = [widget for widget in subtree(root) if isinstance(widget, Words)]
    for text in texts:
        text.measured = 0
    lay_out(root)
    return [text for text in texts if text.measured]


def copy_of(widget):
    copy = Words(widget.words) if isinstance(widget, Words) else ui.Box(*map(copy_of, widget.children))
    node_of(copy).style = node_of(widget).style
    return copy


def table(**style):
    rows = [ui.Row(*(Words([20, 30], flex_grow=1) for _ in range(5))) for _ in range(8)]
    return ui.Column(*rows, width=400, **style)


def change_something(rng, root):
    widget, donor = rng.choice(subtree(root)), rng.choice(subtree(build(rng.choice(CASES)["tree"])))
    match rng.choice(["content", "style", "style", "hide", "remove"]):
        case "content" if isinstance(widget, Words):
            rewrite(widget, [rng.randint(5, 40) for _ in range(rng.randint(1, 6))])
        case "content":
            widget.add(copy_of(donor))
        case "style":
            node_of(widget).style = node_of(
                donor
            ).style  # not `restyle`, which would also clear what is below it
            node_of(widget).restack()
        case "hide" if widget is not root:
            widget.restyle(display="flex" if widget.style.display == "none" else "none")
        case "remove" if widget is not root:
            widget.parent.remove(widget)


@pytest.mark.parametrize("seed", range(60))
def test_layout_after_changes_equals_a_fresh_one(seed):
    rng = random.Random(seed)
    root = build(rng.choice(CASES)["tree"])
    lay_out(root)
    for _ in range(15):
        change_something(rng, root)
        before = {widget: node_of(widget).rect for widget in displayed(root)}
        yielded, fresh = lay_out(root), copy_of(root)
        lay_out(fresh)
        assert [node_of(w).rect for w in displayed(root)] == [node_of(w).rect for w in displayed(fresh)]

        assert set(yielded) == {widget for widget, rect in before.items() if node_of(widget).rect != rect}
        assert len(set(yielded)) == len(yielded)
        assert not any(w.parent in yielded[index:] for index, w in enumerate(yielded))


@pytest.mark.parametrize("seed", range(100))
def test_layout_after_several_changes_of_content_equals_a_fresh_one(seed):
    rng = random.Random(seed)
    root = build(rng.choice([case for case in CASES if str(case["tree"]).count("words") > 1])["tree"])
    texts = [widget for widget in subtree(root) if isinstance(widget, Words)]
    for _ in range(12):
        for text in rng.sample(texts, rng.randint(1, 2)):
            words = rng.sample(text.words, len(text.words))  # in another order, only the height can change
            words[0] = max(1, words[0] + rng.choice([0, -1, 1, 30]))
            rewrite(text, words)
        fresh = copy_of(root)
        lay_out(root), lay_out(fresh)
        assert [node_of(w).rect for w in displayed(root)] == [node_of(w).rect for w in displayed(fresh)]


def test_a_change_goes_up_only_as_far_as_it_changes_a_size():
    root = table()
    lay_out(root)
    boxes = node_of(root).tree._boxes
    boxes["lines"] = 0  # which any measuring or arranging counts
    rewrite(root.children[3].children[2], [21, 30])
    lay_out(root)
    assert boxes["lines"].nonzero()[0].tolist() == [node_of(root.children[3]).row]


def test_a_change_is_not_lost_when_measuring_it_fails():
    text = Words([60])
    root = ui.Box(ui.Box(text), width=100)
    lay_out(root)
    rewrite(text, None)
    with pytest.raises(TypeError):
        lay_out(root)
    rewrite(text, [60, 60])
    lay_out(root)
    assert node_of(root).rect.height == 20


def test_nothing_is_done_when_nothing_changed():
    root = table()
    assert len(lay_out(root)) == 49
    assert lay_out(root) == []
    assert measured_by_layout(root) == []


def test_only_the_changed_text_is_measured_and_placed_again():
    root = table()
    lay_out(root)
    row = root.children[3]
    rewrite(row.children[2], [30, 20])
    assert measured_by_layout(root) == [row.children[2]]
    rewrite(row.children[2], [25, 25])
    assert lay_out(root) == []


def test_a_change_of_width_measures_only_the_row_that_shares_it():
    root = table()
    lay_out(root)
    row = root.children[3]
    rewrite(row.children[2], [40, 30])
    assert measured_by_layout(root) == list(row.children)


def test_text_that_is_only_moved_is_not_measured():
    root = ui.Column(Words([60]), table(), width=100)
    lay_out(root)
    rewrite(root.children[0], [60, 60])
    assert measured_by_layout(root) == [root.children[0]]
    assert node_of(root.children[1]).rect.y == 32


def test_hidden_widgets_are_neither_measured_nor_placed():
    hidden = table(display="none")
    root = ui.Box(hidden, Words([10]))
    assert measured_by_layout(root) == [root.children[1]]
    assert not any(any(node_of(widget).rect) for widget in subtree(hidden))


def test_percentages_follow_a_height_that_becomes_definite_at_the_same_size():
    half = ui.Box(height="50%")
    root = ui.Box(ui.Box(half, min_height=40))
    lay_out(root)
    assert node_of(half).rect.height == 0
    node_of(root).style = root.style._changed({"height": 40})
    node_of(root).restack()
    assert lay_out(root) == [half]
    assert node_of(half).rect.height == 20


def test_a_column_that_wraps_at_its_own_height_shrinks_to_its_longest_line():
    column = ui.Box(ui.Box(height=44), ui.Box(height=38), flex_wrap="wrap", height=79)
    lay_out(ui.Box(column, height=21))
    assert node_of(column).rect.height == 44


def test_what_a_widget_keeps_is_bounded():
    text = Words([20, 30])
    root = ui.Box(text)
    for width in range(200):
        node_of(root).style = root.style._changed({"width": width})
        node_of(root).restack()
        lay_out(root)
    assert len(node_of(root).tree._answers) < 40


@pytest.mark.parametrize(
    "styles",
    [
        [{}],
        [{"flex_direction": "row", "flex_basis": 10, "flex_grow": 1}],
        [{"flex_direction": "row", "flex_wrap": "wrap", "flex_basis": 10}],
        [{"flex_direction": "row", "align_items": "center"}, {"align_items": "start"}],
        [{"flex_wrap": "wrap", "flex_basis": 10}],
        [{"flex_wrap": "wrap", "max_height": "90%"}, {"flex_direction": "row", "width": "90%"}],
    ],
)
def test_a_tree_a_hundred_deep_is_not_measured_exponentially(styles):
    innermost = widget = Words([20, 30, 40])
    for level in range(100):
        widget = ui.Box(widget, Words([5, 5]), padding=1, **styles[level % len(styles)])
    assert len(lay_out(ui.Box(widget, width=300, height=300))) == 202
    assert innermost.measured < 300


def test_a_tree_may_be_deeper_than_pythons_stack():
    innermost = widget = Words([20, 30])
    for _ in range(1500):
        widget = ui.Box(widget, padding=1)
    lay_out(widget)
    assert node_of(innermost).rect == (1500, 1500, 50, 10)


@pytest.mark.parametrize(("reply", "error"), [(math.nan, ValueError), (None, TypeError), ("9", TypeError)])
def test_a_hook_that_gives_no_size_is_named(reply, error):
    class Gauge(ui.Widget):
        def content_size(self):
            return 10, reply

    with pytest.raises(error, match=f"<Gauge> gave {reply!r} for the size of its content"):
        lay_out(ui.Box(Gauge()))


@pytest.mark.parametrize("seed", range(20))
def test_layout_ends_however_large_the_numbers_are(seed):
    rng = random.Random(seed)
    root = build(rng.choice(CASES)["tree"])
    for widget in rng.choices(subtree(root), k=8):
        if isinstance(widget, Words):
            widget.words = [math.inf, 1e308]
        widget.restyle(
            **{rng.choice(["width", "padding", "margin", "flex_grow", "gap", "flex_basis"]): 1e308}
        )
    lay_out(root)
    assert not node_of(root).tree.due


@pytest.mark.parametrize("seed", range(20))
def test_hooks_may_change_the_tree_while_it_is_laid_out(seed, monkeypatch):
    rng, changes, measure = random.Random(seed), iter(range(6)), Words.content_height_for
    root = table()

    def meddle(widget, width):
        if rng.random() < 0.2 and next(changes, None) is not None:
            change_something(rng, root)
            assert lay_out(root) == []
        return measure(widget, width)

    monkeypatch.setattr(Words, "content_height_for", meddle)
    while lay_out(root) or node_of(root).tree.due:
        pass
    monkeypatch.undo()
    lay_out(fresh := copy_of(root))
    assert [node_of(w).rect for w in displayed(root)] == [node_of(w).rect for w in displayed(fresh)]


def test_only_the_entities_that_moved_are_written(user):
    first, last = ui.Box(height=10), ui.Box(ui.Box(height=10))
    show(user, first, middle := ui.Box(height=10), last, width=100, height=200)
    changed = []

    def note(entities: Annotated[Query[Entity], Changed[rg.Transform], With[WidgetNode]]):
        changed[:] = entities

    user.app.add_systems(Last, note)
    user.step(2)
    middle.restyle(height=30)
    user.step()
    assert set(changed) == {middle.entity, last.entity}


def test_a_widget_that_gave_up_its_transform_does_not_move_what_took_its_row(user):
    panel = show(user, box := ui.Box(height=10), width=100, height=200)
    box.entity.remove(rg.Transform)
    other = user.app.spawn(rg.Transform((1, 2, 3)))
    panel.restyle(height=300)
    user.step()
    assert other[rg.Transform].position == (1, 2, 3)
    box.entity.insert(rg.Transform())
    user.step()
    assert box.entity[rg.Transform].position.y == pytest.approx(0.1155)
