"""The kernels: up the tree as far as a change matters, and down it through what changed or moved.

A container knows its children's content only by the sizes that they have answered with. So a changed widget
is asked the same again, and where the answers are the same, all that was worked out above it still holds.
"""

from math import inf, isnan, nan

import numpy as np

from raygrip._base.jit import helper, kernel, numba

from .absolute import place_absolute
from .arranging import arrange_flow
from .asking import fitted_height, fitted_width, forget, need
from .measuring import measure
from .records import ANSWER, BOX, CALL, PLACE, ROOT, RUN, Record, Records
from .spans import definite, resolve

# After a change of content, at most this many kept sizes are measured again. With more, the parent is laid
# out anyway. It must stay below `SIZES_KEPT`, or a size that was dropped could be missed.
SIZES_ASKED_AGAIN = 4


@helper
def _take_changes(boxes: Records, answers: Records, run: Record, changes: Records, queue: Records) -> None:
    """Queue the displayed widgets that changed or hold one that did, parents first."""
    for number in range(len(changes)):
        box = boxes[changes[number]]
        box.outdated = True
        if number < run.restyled:
            boxes[box.parent].outdated = True
            forget(answers, run, box)
        box.placed, at = False, box.parent
        while at and boxes[at].placed:
            boxes[at].placed, at = False, boxes[at].parent
    queue[0], done, count = ROOT, 0, 1
    while done < count:
        box = boxes[queue[done]]
        box.waits, at, done = False, box.first_child, done + 1
        while at:
            child = boxes[at]
            if not (child.placed or child.hidden):
                queue[count], count = at, count + 1
            at = child.next_child
    run.layout, run.queued, run.moves, run.placing = run.layout + 1, count, 0, False
    run.first_shifted, run.end_shifted = len(boxes), 0


@helper
def _refresh(boxes: Records, answers: Records, run: Record, box: Record) -> None:
    """Ask again for the sizes that a change has outdated. Those of its children are up to date."""
    if box.outdated:
        box.outdated = box.arranged = follows = False
        at, last, count = box.first_child, 0, 0
        box.first_in_flow = 0
        while at:
            child = boxes[at]
            if not (child.hidden or child.absolute):
                if last:
                    boxes[last].next_in_flow = at
                else:
                    box.first_in_flow = at
                follows = follows or child.follows_height or (last > 0 and box.wraps and not box.is_row)
                child.next_in_flow, last = 0, at
            at = child.next_child
        at = box.first_answer
        while at:
            answer = answers[at]
            answer.known = answer.has_content = False
            at, count = answer.next, count + 1
        if count > SIZES_ASKED_AGAIN or follows != box.follows_height:
            box.follows_height, boxes[box.parent].outdated = follows, True
            forget(answers, run, box)
    at = box.first_answer
    while at:
        need(answers[at], at, run)
        at = answers[at].next


@helper
def _arrange(boxes: Records, answers: Records, run: Record, box: Record, width: float, height: float) -> None:
    """Give its children their lengths and offsets."""
    at = box.first_child
    if box.row:
        arrange_flow(boxes, answers, run, box, width, height)
        while at:
            child = boxes[at]
            if child.absolute and not child.hidden:
                place_absolute(answers, run, box, child, width, height)
            at = child.next_child
    else:
        root = boxes[ROOT]
        resolve(root.x, nan)
        resolve(root.y, nan)
        root.x.length = fitted_width(answers, run, root, inf, definite(root.y, nan), root.y.most)
        root.y.length = fitted_height(answers, run, root, root.x.length)
        root.definite = not isnan(root.y.own)


@helper
def _place(boxes: Records, run: Record, box: Record, places: Records, queue: Records, moved: Records) -> None:
    """Give its children their rectangles, and queue those in which there is more to do."""
    own, at = places[box.row], box.first_child
    while at:
        child, place = boxes[at], places[at]
        if not child.hidden:
            width, height = place.width, place.height
            if not box.arranged:
                width, height = child.x.length, child.y.length
            child.mirrors = child.rtl if child.has_direction else box.mirrors
            left = own.width - width - child.x.offset if box.mirrors else child.x.offset
            x, y = own.x + left, own.y + child.y.offset
            resized = width != place.width or height != place.height
            if resized or x != place.x or y != place.y:
                place.x, place.y, place.width, place.height = x, y, width, height
                moved[run.moves], run.moves, child.placed = at, run.moves + 1, False
            # Percentages inside can change their meaning while the rectangle stays as it is.
            if resized or child.definite != child.was_definite:
                child.was_definite, child.arranged, child.placed = child.definite, False, False
            across, up = left + (width - own.width) / 2, (own.height - height) / 2 - child.y.offset
            if box.row and (across != place.across or up != place.up):
                run.first_shifted, run.end_shifted = min(run.first_shifted, at), max(run.end_shifted, at + 1)
            place.parent, place.across, place.up = box.row, across, up
            if not child.placed:
                queue[run.queued], run.queued = at, run.queued + 1
        at = child.next_child
    box.placed = box.arranged = True


_BOXES, _ANSWERS, _RUNS, _PLACES, _CALLS = (numba.from_dtype(k)[::1] for k in (BOX, ANSWER, RUN, PLACE, CALL))
_ROWS = numba.int64[::1]


@kernel(numba.boolean(_ROWS, _BOXES, _PLACES, _ROWS, _ROWS, _ANSWERS, _CALLS, _RUNS), allocates=False)
def advance(
    changes: Records,
    boxes: Records,
    places: Records,
    queue: Records,
    moved: Records,
    answers: Records,
    calls: Records,
    runs: Records,
) -> bool:
    """Start a layout for these changed rows, or with none, go on with one. Returns whether it is done.

    If it is not, the hooks in `calls` must be called, and `answers` must grow if the run says it is full.
    """
    run = runs[0]
    if len(changes):
        _take_changes(boxes, answers, run, changes, queue)
    else:
        for number in range(run.calls):
            answer = answers[calls[number].answer]
            answer.content, answer.has_content = calls[number].pixels, True
    run.turn, run.calls, run.full, number, done = run.turn + 1, 0, False, 0, True
    while number < run.queued:
        box = boxes[queue[number if run.placing else run.queued - 1 - number]]
        run.missing, number = int(box.waits), number + 1
        while not (box.waits or box.placed or (run.placing and box.arranged)):
            run.missing = 0
            if run.placing:
                _arrange(boxes, answers, run, box, places[box.row].width, places[box.row].height)
            else:
                _refresh(boxes, answers, run, box)
            if not run.top:
                break
            while run.top:
                at, run.missing = run.top, 0
                answer = answers[at]
                asked = boxes[answer.box]
                if asked.first_in_flow or answer.has_content:
                    value = measure(boxes, answers, run, answer)
                    if not run.missing:
                        if answer.value != value and not isnan(answer.value):
                            boxes[asked.parent].outdated = True
                        answer.value, answer.known = 0.0 if isnan(value) else value, True
                else:
                    call, run.calls = calls[run.calls], run.calls + 1
                    call.answer, call.box, call.question = at, asked.row, answer.question
                    call.pixels = answer.given - asked.x.insets
                if run.top == at:
                    run.top = answer.below
        box.waits, done = False, done and not run.missing
        if run.placing:
            if not (run.missing or box.placed):
                _place(boxes, run, box, places, queue, moved)
        elif box.row != ROOT:
            boxes[box.parent].waits |= run.missing > 0
        elif done:
            boxes[0].placed = boxes[0].arranged = False
            queue[0], run.queued, run.placing, number = 0, 1, True, 0
    return done


@kernel(
    numba.int64(_PLACES, numba.int64, numba.int64, numba.float64, numba.float64[:, ::1], _ROWS, _ROWS),
    allocates=False,
)
def put_entities(
    places: Records,
    first: int,
    end: int,
    pixel_size: float,
    local: Records,
    generations: Records,
    found: Records,
) -> int:
    """Write the positions that differ in the table of transforms, and return how many rows are `found`.

    Those are the table's rows that were written, and, negated, the places whose rows there are not known.
    """
    count = 0
    for at in range(first, end):
        place = places[at]
        row, above = place.transform, places[place.parent]
        x, y = (place.across - above.scroll_x) * pixel_size, (place.up + above.scroll_y) * pixel_size
        if not place.used or not abs(x + y) < inf:
            continue
        if place.generation != generations[row] + 1:
            found[count], count = -at, count + 1
        elif local[row, 0] != x or local[row, 1] != y or local[row, 2] != 0:
            local[row, 0], local[row, 1], local[row, 2] = x, y, 0.0
            found[count], count = row, count + 1
    return count


def _call_once() -> None:
    """numba takes milliseconds to learn each kind of record, the first time that it is given one."""
    rows = np.empty(0, np.int64)
    boxes, places, answers, calls, runs = (np.zeros(1, kind) for kind in (BOX, PLACE, ANSWER, CALL, RUN))
    advance(rows, boxes, places, rows, rows, answers, calls, runs)
    put_entities(places, 0, 0, 0.0, np.empty((0, 10)), rows, rows)


_call_once()
