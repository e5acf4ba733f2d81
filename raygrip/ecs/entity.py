"""The handle through which an entity is read and changed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, TypeVar

from raygrip._base.checks import suggestion

from .component import Hidden, by_type, check_types
from .errors import MissingError, WorldError
from .mistakes import ComponentNames, explain

if TYPE_CHECKING:
    from .observers import Observer
    from .world import World

T = TypeVar("T")


class Entity(ComponentNames):
    """One object in the world, which has components, a name, a parent and children.

    Create one with `spawn`, and index it with a class to get that component. Neither the `Entity` object nor
    its `id` is ever reused for another entity.

    ```python
    cube = app.spawn(rg.Mesh.box(0.1), rg.Transform(), name="cube")
    cube[rg.Transform].position = (0, 1, -1)
    cube.insert(rg.Grabbable())
    assert rg.Grabbable in cube
    ```
    """

    __slots__ = ("_alive", "_children", "_components", "_name", "_observers", "_parent", "id", "world")
    __iter__ = None  # or Python would iterate by calling __getitem__ with 0, 1, 2

    def __init__(self, world: World, id: int) -> None:
        self.world = world
        self.id = id
        self._alive: bool | None = None  # None while its spawn is still queued
        self._components: dict[type, Any] = {}
        self._name: str | None = None
        self._parent: Entity | None = None
        self._children: dict[Entity, None] | None = None
        self._observers: list[Observer] | None = None

    def __repr__(self) -> str:
        name = f" {self._name!r}" if self._name else ""
        return f"<Entity {self.id}{name}{', despawned' if self._alive is False else ''}>"

    @property
    def alive(self) -> bool:
        """Whether the entity exists. It is false after a despawn, and while the spawn is still queued."""
        return self._alive is True

    def __getitem__(self, kind: type[T]) -> T:
        try:
            return self._components[kind]  # type: ignore[no-any-return]
        except KeyError:
            check_types([kind])
            cure = "Use .get() where it may be absent." if self._alive else "Check .alive first."
            raise MissingError(f"{self} has no {kind.__name__}. {cure}") from None

    def get(self, kind: type[T]) -> T | None:
        """Return the component of exactly this class, or `None`."""
        return self._components.get(kind)

    def __contains__(self, kind: type) -> bool:
        return kind in self._components

    @property
    def components(self) -> tuple[object, ...]:
        """All of the entity's components."""
        return tuple(self._components.values())

    def insert(self, *components: object, overwrite: bool = True) -> None:
        """Add components. Existing ones of the same classes are replaced, unless `overwrite` is false."""
        structure = self.world._structure
        self._perform(structure.insert, by_type(components), overwrite)

    def remove(self, *kinds: type) -> None:
        """Remove the components of these classes. Missing ones are ignored."""
        check_types(kinds)
        self._perform(self.world._structure.remove, kinds)

    def despawn(self) -> None:
        """Delete the entity and its descendants. Calling it again does nothing."""
        structure = self.world._structure
        if self._alive is not False and not structure.despawn_if_inert(self):
            self._perform(structure.despawn)

    def mark_changed(self, kind: type) -> None:
        """Tell `Changed[kind]` filters that the component was changed in place."""
        if kind not in self._components:
            self[kind]  # raises the fitting error
        structure = self.world._structure
        log = structure.stores[kind].changed
        if log is None:
            return
        if structure.thread is not None and structure.is_foreign():
            structure.changed_elsewhere.add((self, kind))
        elif structure.lock is None:  # it is set whenever systems overlap
            log.mark(self, self.world._tick)
        else:
            log.mark_shared(self, self.world._tick)

    @property
    def name(self) -> str | None:
        """The name by which `find` and the test `Driver` look the entity up. It need not be unique."""
        return self._name

    @name.setter
    def name(self, name: str | None) -> None:
        check_name(name)
        self._perform(self.world._structure.rename, name)

    @property
    def parent(self) -> Entity | None:
        """The parent entity, or `None`. Setting it keeps the local `Transform`, so the entity may move."""
        return self._parent

    @parent.setter
    def parent(self, parent: Entity | None) -> None:
        check_parent(self.world, parent)
        self._perform(self.world._structure.reparent, parent)

    @property
    def children(self) -> tuple[Entity, ...]:
        """The entity's direct children, in the order in which they were added."""
        return tuple(self._children or ())

    def lineage(self) -> Iterator[Entity]:
        """The entity itself, then its parent, and so on up to the root."""
        entity: Entity | None = self
        while entity is not None:
            yield entity
            entity = entity._parent

    def descendants(self) -> Iterator[Entity]:
        """The entity's children, their children and so on, depth first."""
        stack = list(reversed(self._children or ()))
        while stack:
            entity = stack.pop()
            if entity._alive:
                yield entity
                stack.extend(reversed(entity._children or ()))

    def find(self, name: str) -> Entity:
        """Return the first descendant with this name."""
        for entity in self.descendants():
            if entity._name == name:
                return entity
        names = (entity._name for entity in self.descendants() if entity._name)
        raise MissingError(f"Nothing below {self} is named {name!r}.{suggestion(name, names)}")

    @property
    def visible(self) -> bool:
        """Whether the entity is drawn and can be picked.

        It is false if the entity or an ancestor is hidden.
        """
        entity: Entity | None = self
        while entity is not None:
            if Hidden in entity._components:
                return False
            entity = entity._parent
        return self._alive is True

    @visible.setter
    def visible(self, visible: bool) -> None:
        if visible:
            self.remove(Hidden)
        else:
            self.insert(Hidden(), overwrite=False)

    def observe(
        self,
        function: Callable[..., object],
        pattern: object = None,
        *,
        components: Iterable[type] = (),
        filters: Iterable[object] = (),
        run_if: Callable[..., object] | Iterable[Callable[..., object]] = (),
    ) -> Observer:
        """Call the function for matching events that reach this entity. See `World.observe`."""
        return self.world.observe(
            function, pattern, entities=[self], components=components, filters=filters, run_if=run_if
        )

    def is_observed(self, *events: type) -> bool:
        """Whether the entity has an observer of one of these event classes.

        An observer of the whole world counts only if it has a filter that matches the entity.
        """
        return self.world._observers.watches(self, events)

    def _perform(self, operation: Callable[..., None], *arguments: object) -> None:
        check_usable(self)
        self.world._structure.perform(operation, self, *arguments)


explain(Entity, as_component="Pass it as parent=, or wrap it in a class of its own.")


def mark_all_changed(entities: Sequence[Entity], kind: type) -> None:
    """`Entity.mark_changed` for some entities of one world that all have the component, in loops of C."""
    world = entities[0].world
    structure = world._structure
    if (log := structure.stores[kind].changed) is None:
        return
    if structure.is_foreign():
        structure.changed_elsewhere.update(zip(entities, repeat(kind)))
    else:
        log.mark_all(entities, world._tick)


def get_all(entities: Sequence[Entity], kind: type[T]) -> list[T]:
    """The component of each. It raises `KeyError` if one has none."""
    return [entity._components[kind] for entity in entities]


def replace_all(entities: Sequence[Entity], kind: type[T], values: Sequence[T]) -> None:
    """Swap the component of some entities of one world that all have it, calling no hook or observer."""
    structure = entities[0].world._structure
    structure.check_unlocked()
    for entity, value in zip(entities, values, strict=True):
        entity._components[kind] = value
    for rows in structure.stores[kind].queries:
        for entity in entities:
            rows.update(entity)
    mark_all_changed(entities, kind)


def check_usable(entity: Entity) -> None:
    if entity._alive is False:
        raise WorldError(f"{entity} is gone and cannot be used. Check .alive first.")
    if entity._alive is None and entity.world._structure.queue is None:
        raise WorldError(
            f"{entity} is not spawned until its commands apply. Use commands.entity() until then."
        )


def check_member(world: World, entity: object, role: str) -> None:
    if not isinstance(entity, Entity):
        raise TypeError(f"{role} must be an Entity, as spawn() returns, not {entity!r}.")
    if entity.world is not world:
        raise WorldError(f"{role}, {entity}, belongs to another world.")


def check_parent(world: World, parent: Entity | None) -> None:
    if parent is not None:
        check_member(world, parent, "A parent")
        check_usable(parent)


def check_name(name: object) -> None:
    if name is not None and not isinstance(name, str):
        raise TypeError(f"A name must be a string, not {name!r}.")
