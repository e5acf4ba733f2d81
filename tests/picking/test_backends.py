import math

import numpy as np
import pytest

from raygrip.picking import Hit, HoverMap, Intangible, Ray, Sphere, Traversal

from .rig import names, ray_at


class Listed:
    """A backend that hits new entities at fixed distances, and counts how many were asked for."""

    probes = (Ray,)

    def __init__(self, rig, order=0, lazy=True, **distances):
        self.order, self.lazy, self.pulled = order, lazy, 0
        self.hits = [Hit(rig.world.spawn(name=n), d, (0, 0, -d), (0, 0, 1)) for n, d in distances.items()]
        rig.backends.add(self)

    def cast(self, probe):
        return self._generate() if self.lazy else self.hits

    def _generate(self):
        for hit in self.hits:
            self.pulled += 1
            yield hit


def test_hits_merge_by_layer_and_then_by_distance(rig):
    rig.row(2)
    Listed(rig, order=-1, under=0.1)
    Listed(rig, a=0.5, b=1.5, c=2.5)
    Listed(rig, order=1, over=9)
    assert names(rig.cast(ray_at(0))) == ["over", "a", "1", "b", "2", "c", "under"]


def test_ties_go_to_the_backend_added_first_and_keep_its_order(rig):
    Listed(rig, lazy=False, b=1, a=1)
    Listed(rig, c=1)
    rig.row(1)
    assert names(rig.cast(ray_at(0))) == ["1", "b", "a", "c"]


@pytest.mark.parametrize("collection", [list, tuple, set])
def test_a_finished_collection_may_be_in_any_order(rig, collection):
    rig.row(2)
    backend = Listed(rig, lazy=False, **{f"n{d}": d + 0.5 for d in (5, 0, 3, 1, 4, 2)})
    backend.hits = collection(backend.hits)
    assert names(rig.cast(ray_at(0))) == ["n0", "1", "n1", "2", "n2", "n3", "n4", "n5"]


def test_a_lazy_backend_is_read_at_most_one_hit_ahead(rig):
    rig.row(1)
    same_layer, lower = Listed(rig, a=2, b=3, c=4), Listed(rig, order=-1, d=0.5)
    rig.pointer()
    rig.step()
    assert (same_layer.pulled, lower.pulled) == (1, 0)


def test_a_nearer_hit_of_another_backend_spares_the_mesh_search(rig):
    rig.row(5)
    Listed(rig, near=0.5)
    rig.pointer()
    assert rig.step() == ["Enter near", "Over near"]
    assert rig.shapes.tests == 0


def test_a_bounded_query_gets_a_lower_layers_nearer_hits(rig):
    rig.row(3)
    Listed(rig, order=1, far=9)
    rig.pointer()
    selection = rig.queries.select(count=None, max_distance=2)
    rig.step()
    assert names(selection[rig.world.find("pointer")]) == ["1", "2"]


def test_a_backend_is_given_only_the_probes_it_takes(rig):
    backend = Listed(rig, a=0)
    assert (rig.cast(Sphere((0, 0, 0), 1)), backend.pulled) == ([], 0)


def test_hits_that_are_out_of_reach_hidden_gone_or_intangible_are_dropped(rig):
    Listed(rig, hidden=1, gone=2, ghost=3, fine=4, far=6)
    rig.world.find("hidden").visible = False
    rig.world.find("gone").despawn()
    rig.world.find("ghost").insert(Intangible())
    assert names(rig.cast(Ray((0, 0, 0), (0, 0, -1), 5))) == ["fine"]


def test_a_removed_backend_is_not_asked(rig):
    rig.backends.remove(backend := Listed(rig, a=1))
    assert rig.cast(ray_at(0)) == []
    with pytest.raises(ValueError, match="not among"):
        rig.backends.remove(backend)


def test_a_backend_may_fill_its_hits_from_numpy(rig):
    entity, backend = rig.world.spawn(name="cloud"), Listed(rig)
    backend.cast = lambda ray: [Hit(entity, np.float32(2), np.array(ray.at(2)), np.ones(3), np.int64(7))]
    hand, pointer = rig.pointer()
    pointer.press()
    rig.step()
    pointer.probe = ray_at(0.1)
    pointer.release()
    assert rig.step() == ["Move cloud", "Click cloud", "Release cloud"]
    hit = rig.world.resource(HoverMap)[hand][entity]
    assert (hit.point.x, hit.normal.length, hit.index) == pytest.approx((0.1, 1, 7))


@pytest.mark.parametrize(
    "cast, message",
    [
        (lambda hits: reversed(hits), "Listed.cast.*front to back"),
        (lambda hits: None, "Listed.cast.*gave None"),
        (lambda hits: [(hits[0].entity, 1.0)], "Listed.cast.*not a Hit"),
        (lambda hits: iter([1.0]), "Listed.cast.*not a Hit"),
        (lambda hits: [Hit(hits[0].entity, math.nan, (0, 0, 0), (0, 0, 1))], "hit's distance"),
    ],
)
def test_a_backend_that_breaks_the_protocol_is_told_how(rig, cast, message):
    backend = Listed(rig, a=1, b=2)
    backend.cast = lambda probe: cast(backend.hits)
    rig.pointer()
    rig.queries.add(lambda *_: Traversal.CONTINUE)
    with pytest.raises((TypeError, ValueError), match=message):
        rig.step()


@pytest.mark.parametrize("name, value", [("order", "top"), ("probes", [Ray]), ("probes", ("ray",))])
def test_a_malformed_backend_is_refused_when_it_is_added(rig, name, value):
    rig.backends.remove(backend := Listed(rig))
    setattr(backend, name, value)
    with pytest.raises(TypeError, match=f"Listed.{name}"):
        rig.backends.add(backend)
    with pytest.raises(TypeError, match="not a backend"):
        rig.backends.add(object())
