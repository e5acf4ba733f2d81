"""Rigid bodies that can be held, thrown and stacked. They need the extra `physics`."""

from .contact import Contact
from .rigid_body import RigidBody
from .settings import Physics

__all__ = ["Contact", "Physics", "RigidBody"]
