from raygrip import App, Feel
from raygrip.xr.buttons import DIRECTIONS, ButtonTracker


def states(*values):
    tracker = ButtonTracker()
    return [tracker.update(value, Feel()) for value in values]


def test_a_trigger_has_hysteresis_and_one_edge_each_way():
    seen = states(0, 0.5, 0.6, 0.45, 0.7, 0.39, 0.55)
    assert [state.held for state in seen] == [False, False, True, True, True, False, False]
    assert [index for index, state in enumerate(seen) if state.pressed] == [2]
    assert [index for index, state in enumerate(seen) if state.released] == [5]


def test_a_button_that_is_still_held_after_a_loss_is_no_new_press():
    seen = states(0, 1, None, 1, 1, 0, 1)
    assert seen[2].released
    assert seen[2].cancelled
    assert [index for index, state in enumerate(seen) if state.pressed] == [1, 6]


def test_a_stick_has_edges_in_each_direction_and_a_loss_of_focus_cancels_them(drive):
    user, seen = drive(App()), []
    for user.left.stick, user.focused in [
        ((-0.5, 0), True),
        ((-0.8, 0), True),
        ((-0.4, 0.9), True),
        ((0, 0), True),
        ((0, 0), True),
        ((0, -1), True),
        ((0, -1), False),
        ((0, -1), True),
    ]:
        hand = user.app.step().input.left
        edges = ("pressed", "released", "cancelled")
        seen.append(
            [
                f"{name[6:]} {edge}"
                for name in DIRECTIONS
                for edge in edges
                if getattr(getattr(hand, name), edge)
            ]
        )
    assert seen == [
        [],
        ["left pressed"],
        ["up pressed"],
        ["up released", "left released"],
        [],
        ["down pressed"],
        ["down released", "down cancelled"],
        [],
    ]
