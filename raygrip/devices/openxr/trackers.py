"""The trackers of a session, whichever extension they come through."""

from __future__ import annotations

from collections.abc import Mapping

from raygrip.xr.input import NO_TRACKERS, Trackers

from .failures import Extra, Say
from .instance import XDEVS, Instance
from .locator import NO_POSE, Locator
from .session import Session
from .vive_trackers import ViveTrackers
from .xdevs import Xdevs

SEARCH_NS = 2_000_000_000
"""Between searches that no event asked for. Monado's extension has no event."""


class TrackerReader:
    def __init__(
        self,
        instance: Instance,
        session: Session,
        vive: ViveTrackers | None,
        names: Mapping[str, str],
        say: Say,
    ) -> None:
        self._session, self._vive, self._names, self._say = session, vive, names, say
        self._xdevs = None
        if XDEVS in instance.extensions:
            self._xdevs = Xdevs(instance.api, session, set(names.values()))
        self._searching, self._locating = Extra("new trackers", say), Extra("trackers", say)
        self._locators: dict[str, Locator] = {}
        self._search_at = 0

    def read(self, focused: bool) -> Trackers:
        session = self._session
        if session.devices_changed or session.time >= self._search_at:
            first, session.devices_changed = not self._search_at, False
            self._search_at = session.time + SEARCH_NS
            self._searching.call(self._search, first)
        if not self._locators:
            return NO_TRACKERS
        poses = self._locating.call(self._locate) if focused else None
        return poses or Trackers(dict.fromkeys(self._locators, NO_POSE))

    def _locate(self) -> Trackers:
        return Trackers({name: locator.locate() for name, locator in self._locators.items()})

    def _search(self, first: bool) -> None:
        found = self._vive.find(self._say) if self._vive else {}
        found |= self._xdevs.find() if self._xdevs else {}
        self._locators = {known: one for known, one in found.items() if known not in self._names.values()}
        self._locators |= {name: found[known] for name, known in self._names.items() if known in found}
        if first and (absent := [known for name, known in self._names.items() if name not in self._locators]):
            offered = list(dict.fromkeys([*found, *(self._xdevs.serials if self._xdevs else ())]))
            self._say(f"the trackers {absent} are not connected yet. The runtime offers {offered or 'none'}.")
