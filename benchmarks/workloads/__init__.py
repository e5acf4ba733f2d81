"""Ordinary apps. They use only what the first release offered, so that it can run them too."""

from . import panels, scenes  # noqa: F401
from .registry import WORKLOADS, Workload

__all__ = ["WORKLOADS", "Workload"]
