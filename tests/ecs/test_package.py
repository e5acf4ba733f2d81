import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import pytest

import raygrip
from raygrip.ecs import (
    Add,
    Commands,
    Entity,
    EntityEvent,
    Mut,
    On,
    Query,
    Res,
    Schedule,
    Update,
    With,
    World,
    chain,
    group,
)

from .parts import Score, says

ROOT = Path(raygrip.__file__).parent.parent

TYPED = """
from typing import Annotated, assert_type
from raygrip.ecs import Add, Entity, Local, MessageReader, Mut, On, Query, Removed, Res, ResMut, Single
from raygrip.ecs import With, World

class A: ...
class B: ...

def queries(rows: Query[Entity, Mut[A], B | None], bare: Annotated[Query[A], With[B]], e: Entity) -> None:
    for entity, a, b in rows:
        assert_type(entity, Entity)
        assert_type(a, A)
        assert_type(b, B | None)
    for only in bare:
        assert_type(only, A)
    assert_type(rows[e], tuple[Entity, A, B | None])
    assert_type(bare[e], A)
    assert_type(e[A], A)
    assert_type(e.get(A), A | None)

def others(a: Res[A], b: ResMut[B | None], seen: Local[list[A]], one: Single[A], two: Single[A, B]) -> None:
    assert_type(a, A)
    assert_type(b, B | None)
    assert_type(seen, list[A])
    assert_type(one.get(), A)
    assert_type(two.get(), tuple[A, B])

def observer(on: On[Add[A, B]], messages: MessageReader[A], removed: Removed[A], world: World) -> None:
    assert_type(on.event.components, tuple[type, ...])
    assert_type(list(messages), list[A])
    assert_type(list(removed), list[Entity])
    assert_type([row for row in world.query(Entity, A)], list[tuple[Entity, A]])
    assert_type([row for row in world.query(A)], list[A])
    assert_type(list(world.query(A)), list[A])
"""


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_ecs_needs_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules)\n"
        "from raygrip.ecs import World; world = World(); world.spawn(); world.step()\n"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert python("-c", script, cwd=ROOT).split() == ["raygrip"]


def test_parameters_unpack_to_exact_types_under_mypy(tmp_path):
    pytest.importorskip("mypy")
    # The root package is left out, or mypy would follow its re-exports through everything else.
    package = tmp_path / "raygrip"
    shutil.copytree(ROOT / "raygrip" / "ecs", package / "ecs", ignore=shutil.ignore_patterns("__pycache__"))
    (package / "_base").mkdir()
    for name in ("__init__.py", "checks.py"):
        shutil.copy(ROOT / "raygrip" / "_base" / name, package / "_base")
    (package / "__init__.py").touch()
    (tmp_path / "typed.py").write_text(TYPED)
    assert "Success" in python("-m", "mypy", "--strict", "--cache-dir", os.devnull, "typed.py", cwd=tmp_path)


def test_the_everyday_names_work_together(log):
    @dataclass
    class Health:
        points: int

    class Armour: ...

    class Door: ...

    @dataclass
    class Damage(EntityEvent, bubbles=True):
        points: int

    def heal(
        rows: Annotated[Query[Entity, Mut[Health]], With[Armour]], score: Res[Score], commands: Commands
    ):
        for entity, health in rows:
            health.points += score.value
            commands.entity(entity).remove(Armour)

    def greet(on: On[Add[Health]]):
        log.append(on.entity.name)

    def knock(on: Annotated[On[Damage], With[Door]]):
        log.append(on.event.points)

    world = World()
    world.observe(greet)
    world.observe(knock)
    wall = world.spawn()
    e = world.spawn(Health(3), Door(), name="door", parent=wall)
    assert (e[Health], e.get(Armour), Health in e) == (Health(3), None, True)
    assert (e.name, e.parent, e.children, e.alive) == ("door", wall, (), True)
    e.insert(Armour())
    world.insert_resource(Score(2))
    e.observe(lambda on: log.append("hit"), Damage)
    world.trigger(Damage(2), e)

    aim, fire, smoke, sound, menu = (says(log, word) for word in ("aim", "fire", "smoke", "sound", "menu"))
    world.add_systems(Update, chain(aim, fire, group(smoke, sound)).in_set("combat").run_if(lambda: True))
    world.add_systems(Update, group("combat").after("menu"), group(menu).in_set("menu"))
    world.step()
    schedule = Schedule()
    schedule.add(heal)
    schedule.run(world)
    assert log == ["door", 2, "hit", "menu", "aim", "fire", "smoke", "sound"]
    assert (e[Health], Armour in e) == (Health(5), False)
