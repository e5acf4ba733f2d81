from enum import Enum, IntEnum

import pytest

from raygrip.ecs import (
    Commands,
    DespawnOnExit,
    MessageReader,
    MissingError,
    OnEnter,
    OnExit,
    OnTransition,
    Res,
    Startup,
    StateChange,
    Update,
    VisibleIn,
    WorldError,
    apply_state_transition,
    chain,
    group,
    in_state,
)

from .parts import run, says

Mode = Enum("Mode", "MENU PLAY OVER")
Pace = Enum("Pace", "WALK RUN")


@pytest.fixture
def game(world, log):
    """A world in its first state, which logs every later transition."""
    world.add_state(Mode.MENU)
    world.step()
    for state in (*Mode, *Pace):
        world.add_systems(OnEnter(state), says(log, f"enter {state.name}"))
        world.add_systems(OnExit(state), says(log, f"exit {state.name}"))
        for new in type(state):
            world.add_systems(OnTransition(state, new), says(log, f"{state.name} to {new.name}"))
    return world


def test_the_initial_state_is_entered_before_startup(world, log):
    world.add_state(Mode.MENU)
    world.set_state(Mode.PLAY)
    world.add_systems(Startup, says(log, "startup"))
    world.add_systems(OnEnter(Mode.MENU), says(log, "enter"))
    world.add_systems(OnExit(Mode.MENU), says(log, "exit"))
    world.add_systems(OnTransition(Mode.MENU, Mode.MENU), says(log, "transition"))
    world.step()
    assert log == ["enter", "startup", "exit"]


def test_a_state_added_late_enters_its_initial_value_before_leaving_it(game, log):
    game.add_state(Pace.WALK)
    game.set_state(Pace.RUN)
    game.step()
    assert log == ["enter WALK", "exit WALK", "WALK to RUN", "enter RUN"]


def test_the_last_request_wins_and_waits_for_the_transition(game, log):
    game.set_state(Mode.OVER)
    game.set_state(Mode.PLAY)
    assert game.resource(Mode) is Mode.MENU
    game.step()
    assert log == ["exit MENU", "MENU to PLAY", "enter PLAY"]


def test_on_exit_already_reads_the_new_state(game, log):
    def look(mode: Res[Mode]):
        log.append(mode)

    game.add_systems(OnExit(Mode.MENU), look)
    game.set_state(Mode.PLAY)
    game.step()
    assert log[:2] == ["exit MENU", Mode.PLAY]


def test_a_state_makes_one_transition_a_pass(game):
    game.add_systems(OnEnter(Mode.PLAY), lambda: game.set_state(Mode.OVER))
    game.set_state(Mode.PLAY)
    game.step()
    assert game.resource(Mode) is Mode.PLAY
    game.step()
    assert game.resource(Mode) is Mode.OVER


@pytest.mark.parametrize(
    ("if_different", "expected"),
    [(False, ["exit MENU", "MENU to MENU", "enter MENU"]), (True, ["MENU to MENU"])],
)
def test_asking_for_the_current_state_is_a_transition(game, log, if_different, expected):
    def read(changes: MessageReader[StateChange]):
        log.extend(changes)

    game.step()
    game.add_systems(Update, read)
    game.set_state(Mode.MENU, if_different=if_different)
    game.step()
    assert log == [*expected, StateChange(Mode.MENU, Mode.MENU)]


def test_dependent_states_enter_outermost_first_and_exit_innermost_first(game, log):
    game.add_state(Pace.WALK, within=Mode.PLAY)
    game.set_state(Mode.PLAY)
    game.step()
    assert log == ["exit MENU", "MENU to PLAY", "enter PLAY", "enter WALK"]
    log.clear()
    game.set_state(Pace.RUN)
    game.set_state(Mode.OVER)
    game.step()
    assert log == ["exit WALK", "exit PLAY", "PLAY to OVER", "enter OVER"]
    assert game.get_resource(Pace) is None


def test_a_transition_can_be_applied_in_the_middle_of_a_schedule(game, log):
    def start(commands: Commands):
        commands.set_state(Mode.PLAY)

    menu = group(says(log, "menu")).run_if(in_state(Mode.MENU))
    play = group(says(log, "play")).run_if(in_state(Mode.PLAY, Mode.OVER))
    run(game, chain(menu, play, start, apply_state_transition, menu, play))
    assert log == ["menu", "exit MENU", "MENU to PLAY", "enter PLAY", "play"]


def test_an_entity_ends_with_its_state_after_on_exit(game, log):
    menu, play = game.spawn(DespawnOnExit(Mode.MENU)), game.spawn(DespawnOnExit(Mode.PLAY))
    game.spawn(DespawnOnExit(Mode.MENU), parent=menu)
    game.add_systems(OnExit(Mode.MENU), lambda: log.append(menu.alive))
    game.set_state(Mode.PLAY)
    game.step()
    assert (log[1], game.entities) == (True, (play,))


def test_an_entity_shows_only_in_its_states(game):
    menu, hud = game.spawn(VisibleIn(Mode.MENU)), game.spawn(VisibleIn(Mode.PLAY, Mode.OVER))
    assert (menu.visible, hud.visible) == (True, False)
    game.set_state(Mode.OVER)
    game.step()
    assert (menu.visible, hud.visible) == (False, True)


def test_an_unrelated_transition_does_not_show_what_was_hidden_by_hand(game):
    menu = game.spawn(VisibleIn(Mode.MENU))
    menu.visible = False
    game.add_state(Pace.WALK)
    game.step()
    assert not menu.visible


def test_a_failing_exit_does_not_stop_the_transition(game, log):
    game.add_systems(OnExit(Mode.MENU), lambda: 1 / 0)
    game.set_state(Mode.PLAY)
    with pytest.raises(ZeroDivisionError):
        game.step()
    assert (log[-1], game.resource(Mode)) == ("enter PLAY", Mode.PLAY)


def test_equal_members_of_different_enums_are_different_states(world, log):
    one, other = IntEnum("One", "X").X, IntEnum("Other", "X").X
    world.add_state(one)
    world.add_systems(OnEnter(one), says(log, "one"))
    world.add_systems(OnEnter(other), says(log, "other"))
    world.add_systems(Update, group(says(log, "in other")).run_if(in_state(other)))
    world.step()
    assert log == ["one"]


def test_a_state_cannot_be_changed_as_a_plain_resource(game):
    with pytest.raises(WorldError, match="set_state"):
        game.insert_resource(Mode.PLAY)
    with pytest.raises(WorldError, match="set_state"):
        game.remove_resource(Mode)
    assert game.resource(Mode) is Mode.MENU


def test_misuse_of_states_is_refused_with_the_cure(game):
    def needs_pace(pace: Res[Pace]): ...

    with pytest.raises(WorldError, match="add_state"):
        game.set_state(Pace.RUN)
    with pytest.raises(MissingError, match="add_state"):
        run(game, needs_pace)
    with pytest.raises(WorldError, match="added already"):
        game.add_state(Mode.PLAY)
    for use in (game.set_state, OnEnter, in_state, VisibleIn, DespawnOnExit):
        with pytest.raises(TypeError, match="member of an Enum"):
            use("menu")
    for use in (in_state, VisibleIn):
        with pytest.raises(TypeError, match="at least one"):
            use()
