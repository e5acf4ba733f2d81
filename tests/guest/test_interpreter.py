"""The collector and the thread settings, which every app of a process shares with its program."""

import gc
import sys
import weakref

import pytest

import raygrip as rg
from raygrip.app.interpreter import SWITCH_INTERVAL
from raygrip.testing import Driver
from tests.support import python


def opened():
    return Driver(rg.App(), drawing="lists")


@pytest.fixture
def interval():
    before = sys.getswitchinterval()
    sys.setswitchinterval(0.003)
    yield sys.getswitchinterval()
    sys.setswitchinterval(before)


@pytest.mark.parametrize("order", [1, -1])
def test_the_switch_interval_returns_with_the_last_app_to_close(interval, order):
    first, last = [opened(), opened()][::order]
    first.close()
    assert sys.getswitchinterval() == pytest.approx(SWITCH_INTERVAL)
    last.close()
    assert sys.getswitchinterval() == interval


def test_an_interval_that_the_program_sets_meanwhile_stays(interval):
    with opened():
        sys.setswitchinterval(0.02)
    assert sys.getswitchinterval() == pytest.approx(0.02)


FREEZING = """
import gc, raygrip as rg
from raygrip.testing import Driver

def frozen(thing):
    return not any(thing is other for other in gc.get_objects())

early, app = [], rg.App()
{before}
with Driver(app, drawing="lists"):
    late = []
    print(frozen(early), end=" ")
    {during}
print(frozen(early), frozen(late))
"""


@pytest.mark.parametrize(
    ("before", "during", "said"),
    [
        ("", "", "True False False"),
        ("gc.freeze()", "", "True True False"),
        ("", "gc.freeze()", "True True True"),
    ],
)
def test_only_what_the_app_froze_is_thawed(before, during, said):
    done = python("-c", FREEZING.format(before=before, during=during))
    assert (done.stdout.strip(), done.stderr) == (said, "")


@pytest.mark.parametrize("closed", ["before", "after"])
def test_a_closed_app_is_freed_while_another_is_open(closed):
    old = opened()
    world = weakref.ref(old.app.world)
    if closed == "before":
        old.close()
    with opened():
        old.close()
        del old
        gc.collect()
        assert world() is None


GROWING = """
import gc, weakref, raygrip as rg
from raygrip.testing import Driver

class Ring:
    pass

ring, kept, scanned = Ring(), [], []
ring.next, gone = ring, weakref.ref(ring)
with Driver(rg.App(), drawing="lists") as user:
    del ring
    gc.callbacks.append(lambda phase, info: info["generation"] == 2 and scanned.append(len(gc.get_objects())))
    for _ in range(100):
        kept += [[] for _ in range(1000)]
        user.step()
    print(0 < max(scanned) < 50_000, gone() is None)
    gc.callbacks.clear()
    while gone() and len(kept) < 5_000_000:
        kept += [[] for _ in range(10_000)]
        user.step()
    print(gone() is None)
print(gc.get_freeze_count() < 2000)
"""


def test_a_scene_that_grows_is_frozen_bit_by_bit_and_its_garbage_is_freed_in_the_end():
    done = python("-c", GROWING)
    assert (done.stdout.split(), done.stderr) == (["True", "False", "True", "True"], "")
