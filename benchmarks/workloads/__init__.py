"""Ordinary apps. All but the new ones use only what the first release offered, so that it can run them."""

from . import animals, panels, robots, scenes, tables  # noqa: F401
from .registry import WORKLOADS, Workload

__all__ = ["WORKLOADS", "Workload"]
