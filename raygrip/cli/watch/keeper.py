"""Keeps a device open from one app to the next."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from raygrip._base.frozen import altered
from raygrip.app.launch import DeviceRequest
from raygrip.devices.display import Display
from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.render.stock import Stock
from raygrip.xr import ButtonState, Device, Input, Output
from raygrip.xr.checking import checked_poll
from raygrip.xr.input import BUTTONS, SIDES

_BUTTONS = (*((side, name) for side in SIDES for name in BUTTONS), ("mouse", "left"), ("mouse", "right"))


class Keeper:
    """It lends each app its device. `before_frame` is called ahead of each poll, and may raise."""

    def __init__(self, before_frame: Callable[[World], None]) -> None:
        self.before_frame = before_frame
        self.asked: DeviceRequest | None = None
        """What the latest app wanted."""
        self.kept: Kept | None = None
        self.dismissed = self.interrupted = False
        """Whether the user has closed the window or left the session, and whether they pressed Ctrl-C."""

    def lend(self, request: DeviceRequest) -> Device:
        self.asked, kept = request, self.kept
        if kept and kept.is_lent:  # to another app of the same script
            return Loan(self, Kept(request))
        if kept and _kind(kept.request) == _kind(request):
            return Loan(self, kept)
        if request.live:
            self.close()  # first, as a runtime allows one session
        new = Kept(request)
        if new.device.reusable and self.kept is None:
            self.kept = new
        return Loan(self, new)

    def close(self) -> None:
        kept, self.kept = self.kept, None
        if kept:
            kept.device.close()


def _kind(request: DeviceRequest) -> object:
    """A script's own class is a new one in each run, so it goes by its name."""
    if request.own is None:
        return request.mode, request.options
    return type(request.own).__module__, type(request.own).__qualname__


class Kept:
    """A device, with what its apps leave to the next."""

    def __init__(self, request: DeviceRequest) -> None:
        self.request, self.device = request, request.make()
        self.stock: Stock | None = None
        self.time_ns: int | None = None
        """That of its latest frame."""
        self.is_lent = False


class Loan(Device):
    """A device as one app sees it: newly opened, with its clock near 0 and no button down."""

    def __init__(self, keeper: Keeper, kept: Kept) -> None:
        self._keeper, self._kept, self._device = keeper, kept, kept.device
        self.live, self.replaying = kept.device.live, kept.device.replaying
        self._poll = checked_poll(kept.device)
        self._start_ns = kept.time_ns or 0
        self._taking_over = kept.time_ns is not None
        self._stale = _BUTTONS if self._taking_over else ()

    def open(self, world: World) -> None:
        kept, self._world = self._kept, world
        stays = kept is self._keeper.kept
        try:
            self._device.open(world)
        except BaseException:
            if stays and kept.time_ns is None:  # it never was open
                self._keeper.kept = None
            raise
        kept.is_lent = True
        if stays and (display := world.get_resource(Display)) and display.context:
            kept.stock = world.insert_resource(kept.stock or Stock(display.context))

    def poll(self, feel: Feel) -> Input:
        self._keeper.before_frame(self._world)
        given = self._poll(feel)
        self._kept.time_ns, self.finished = given.time_ns, self._device.finished
        self._keeper.dismissed |= self.finished and self.live
        if self._stale:
            given = self._without_stale_buttons(given)
        if self._taking_over:
            self._taking_over, given = False, altered(given, typed=(), missed_frames=0)
        return altered(given, time_ns=given.time_ns - self._start_ns) if self._start_ns else given

    def send(self, output: Output) -> None:
        self._device.send(output)

    def close(self) -> None:
        self._keeper.interrupted |= isinstance(sys.exception(), KeyboardInterrupt)
        self._kept.is_lent = False
        if self._kept is not self._keeper.kept:
            self._device.close()
        elif stock := self._kept.stock:
            self._world.remove_resource(Stock)
            stock.clear()

    def _without_stale_buttons(self, given: Input) -> Input:
        """A press that was meant for the last app is none for this one, and nor is its release."""
        held = []
        for owner, name in self._stale:
            state: ButtonState = getattr(getattr(given, owner), name)
            button: dict[str, Any] = {name: ButtonState(state.value)}
            given = altered(given, **{owner: altered(getattr(given, owner), **button)})
            if state.held:
                held.append((owner, name))
        self._stale = tuple(held)
        return given
