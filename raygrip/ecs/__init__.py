"""Entities, components, systems and observers. Usable alone: it needs only the standard library."""

from .commands import Commands, EntityCommands
from .component import BuiltIn, Bundle, Component, Hidden
from .conditions import all_of, any_of, in_state, none_of, resource_exists
from .entity import Entity
from .errors import MissingError, ScheduleError, ScheduleWarning, WorldError
from .events import (
    Add,
    AddEvent,
    Despawn,
    DespawnEvent,
    Discard,
    DiscardEvent,
    EntityEvent,
    Event,
    EventPattern,
    Insert,
    InsertEvent,
    Remove,
    RemoveEvent,
    Reparent,
)
from .executors import Executor
from .frame import First, FixedUpdate, Last, PostUpdate, PreUpdate, Stage, Startup, StateTransition, Update
from .groups import Group, apply_deferred, chain, group
from .life import Close, Open, Running
from .messages import MessageReader, MessageWriter, Removed
from .observers import Observer, On
from .params import Local, Res, ResMut
from .plan import Ambiguity
from .query import Added, Changed, Mut, Query, Single, With, Without
from .schedule import Schedule
from .states import DespawnOnExit, OnEnter, OnExit, OnTransition, StateChange, VisibleIn
from .time import Time
from .view import WorldView
from .world import Plugin, World, apply_state_transition

__all__ = [
    "Add",
    "AddEvent",
    "Added",
    "Ambiguity",
    "BuiltIn",
    "Bundle",
    "Changed",
    "Close",
    "Commands",
    "Component",
    "Despawn",
    "DespawnEvent",
    "DespawnOnExit",
    "Discard",
    "DiscardEvent",
    "Entity",
    "EntityCommands",
    "EntityEvent",
    "Event",
    "EventPattern",
    "Executor",
    "First",
    "FixedUpdate",
    "Group",
    "Hidden",
    "Insert",
    "InsertEvent",
    "Last",
    "Local",
    "MessageReader",
    "MessageWriter",
    "MissingError",
    "Mut",
    "Observer",
    "On",
    "OnEnter",
    "OnExit",
    "OnTransition",
    "Open",
    "Plugin",
    "PostUpdate",
    "PreUpdate",
    "Query",
    "Remove",
    "RemoveEvent",
    "Removed",
    "Reparent",
    "Res",
    "ResMut",
    "Running",
    "Schedule",
    "ScheduleError",
    "ScheduleWarning",
    "Single",
    "Stage",
    "Startup",
    "StateChange",
    "StateTransition",
    "Time",
    "Update",
    "VisibleIn",
    "With",
    "Without",
    "World",
    "WorldError",
    "WorldView",
    "all_of",
    "any_of",
    "apply_deferred",
    "apply_state_transition",
    "chain",
    "group",
    "in_state",
    "none_of",
    "resource_exists",
]
