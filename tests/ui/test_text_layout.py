import random

import pytest

from raygrip import ui
from raygrip.ui.engine.panel_state import PanelState

from .conftest import show

PIECES = ["a", "word", "W", " ", " ", "  ", "\n", "\r\n", "\t", "e\u0301", "unbreakablylongword", "世界"]


@pytest.fixture
def label(user):
    return show(user, ui.Label()).children[0]


def test_a_caret_stands_before_its_character_on_the_line_that_has_that(label):
    word = label.lay_out_text("one")
    layout = label.lay_out_text("one one\n\none", word.width * 1.5)
    rects = [layout.caret_rect(index) for index in (0, 3, 4, 7, 8, 9, 12)]
    assert [(rect.x / word.width, round(rect.y / word.height)) for rect in rects] == [
        *((0, 0), (1, 0), (0, 1), (1, 1)),
        *((0, 2), (0, 3), (1, 3)),
    ]
    assert (layout.width, layout.min_width, layout.height) == (word.width, word.width, 4 * word.height)
    assert [layout.index_at(*point) for point in ((-9, -9), (999, 0), (999, 999))] == [0, 3, 12]
    assert [rect.y / word.height for rect in layout.selection_rects(12, 1)] == pytest.approx([0, 1, 3])
    assert layout.selection_rects(2, 2) == []


@pytest.mark.parametrize("align", ["left", "center", "right"])
def test_a_point_on_a_caret_gives_that_caret(label, align):
    label.restyle(text_align=align)
    rng = random.Random(align)
    for _ in range(60):
        text, width = "".join(rng.choices(PIECES, k=rng.randint(0, 12))), rng.uniform(40, 300)
        layout = label.lay_out_text(text, width)
        rects = [layout.caret_rect(index) for index in layout.caret_indices()]
        assert sorted(rects, key=lambda rect: (rect.y, rect.x)) == rects
        assert rects[-1].y + rects[-1].height == pytest.approx(layout.height)
        for rect in rects:
            assert 0 <= rect.x <= width + 1e-3
            assert layout.caret_rect(layout.index_at(*rect.center)) == rect


def test_no_caret_parts_a_letter_from_its_accent_or_a_line_break_in_two(label):
    assert label.lay_out_text("e\u0301\r\nx").caret_indices() == [0, 2, 4, 5]


def test_what_an_ellipsis_hides_is_at_the_end_of_the_line(label):
    label.restyle(text_overflow="ellipsis")
    layout = label.lay_out_text("a text that is far too long\nb", 100, size=30)
    assert (layout.min_width, layout.font_size) == (0, 30)
    assert layout.caret_rect(27) == (layout.width, 0, 0, layout.height / 2)


def test_a_layout_is_drawn_as_a_label_is(user):
    class Text(ui.Label):
        def paint(self, painter):
            painter.text_layout(self.lay_out_text(self.text, painter.content.width), *painter.content[:2])

    labels = (kind("Words enough for more lines", text_align="right", padding=9) for kind in (ui.Label, Text))
    first, second = (show(user, label, width=220).entity[PanelState].paint().quads for label in labels)
    assert first.tolist() == second.tolist()


def test_what_is_no_text_or_index_is_refused(label):
    with pytest.raises(ValueError, match="from 0 to 2"):
        label.lay_out_text("ab").caret_rect(3)
    with pytest.raises(TypeError, match="must be a string"):
        label.lay_out_text(3)
