"""A browser as the device. It outlives its pages, which come and go as they like."""

from __future__ import annotations

import sys
import time

from raygrip._base.frozen import altered
from raygrip.audio.outlet import Outlet
from raygrip.devices.display import Display, Paint, frames_missed
from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.xr import Device, HeadsetOptions, Input, Output
from raygrip.xr.keyboard import share_clipboard

from .desk.notebook import show_in_notebook
from .desk.screens import Screens
from .painting import SceneStream, WebPainter
from .server.listener import WebServer
from .server.visitor import Visitor
from .sound import PageSpeaker
from .switchboard import Switchboard

PATIENCE_FRAMES = 1.5
"""A frame waits so long for the page's next input, and then goes on with the last."""
LONGEST_WAIT = 0.025


class WebDevice(Device):
    reusable = True

    def __init__(self, title: str, options: HeadsetOptions) -> None:
        self._options = options
        self._app = {
            "title": title,
            "inputOnly": options.web_input_only,
            "passthrough": options.passthrough,
            "renderScale": options.render_scale,
            "displayHz": options.display_hz,
            "space": options.space,
        }
        self._inbox, self._latest = Switchboard(), Input()
        self._streams: dict[Visitor, SceneStream | None] = {}
        """Each page that has been greeted. One that only gives input has no stream."""
        self._painter: WebPainter | None = None
        self.server = WebServer(options.web_host, options.web_port, self._inbox)
        self._screens = Screens(self.server.seat)
        self._opened_ns, self._polled = time.perf_counter_ns(), time.perf_counter()
        print(_directions(self.server), file=sys.stderr, flush=True)
        if not options.web_input_only:
            show_in_notebook(self.server)

    def open(self, world: World) -> None:
        self._stop_painting()
        self._world = world
        world.insert_resource(Display(self._show, None))
        world.insert_resource(Outlet(lambda mixer: PageSpeaker(mixer, self.server.seat)))
        world.insert_resource(self._inbox.desk.user.hints)
        share_clipboard(world, self._screens)

    def poll(self, feel: Feel) -> Input:
        last = self._latest
        if last.focused:  # the page sets the pace
            period = min(LONGEST_WAIT, PATIENCE_FRAMES / (last.display_hz or self._options.tracking_hz))
        else:
            period = 1 / self._options.tracking_hz
        self._inbox.wait(self._polled + period - time.perf_counter())
        now = time.perf_counter()
        given = self._inbox.take(now, feel)
        # A frame has the time of its poses. Where their delay grows, the clock slows down but goes on.
        soonest_ns = last.time_ns + round((now - self._polled) / 4 * 1e9)
        time_ns = max(soonest_ns, round((now + self._inbox.lead) * 1e9) - self._opened_ns)
        missed = frames_missed(time_ns - last.time_ns, given.display_hz) if last.displayed else 0
        self._polled = now
        self._latest = altered(
            given, time_ns=time_ns, host_time_ns=self._opened_ns + time_ns, missed_frames=missed
        )
        return self._latest

    def send(self, output: Output) -> None:
        self._inbox.desk.user.wants_text = output.wants_text
        if self._latest.focused and (holder := self.server.seat.holder):
            for pulse in output.pulses:
                holder.tell("pulse", side=pulse.side, amplitude=pulse.amplitude, seconds=pulse.seconds)

    def close(self) -> None:
        self._stop_painting()
        self.server.close()

    def _show(self, _: Paint) -> None:
        visitors = self.server.visitors
        for gone in self._streams.keys() - set(visitors):
            if stream := self._streams.pop(gone):
                stream.close()
        if visitors and not self._options.web_input_only:
            self._painter = self._painter or WebPainter(self._world)
            self._painter.update()
            self._screens.update(self._world, visitors, self._inbox.simulated)
        for visitor in visitors:
            visitor.last_frame = time.perf_counter()
            if visitor not in self._streams:
                self._streams[visitor] = self._painter.stream() if self._painter else None
                visitor.tell("app", **self._app)
            if (stream := self._streams[visitor]) and visitor.has_room and (message := stream.take()):
                visitor.send(message)

    def _stop_painting(self) -> None:
        painter, self._painter, self._streams = self._painter, None, {}
        if painter:
            painter.close()


def _directions(server: WebServer) -> str:
    addresses, code, port = " or ".join(server.addresses), server.access.code, server.port
    if code:
        return (
            f"raygrip: open {addresses} in the headset's browser.\n"
            "  It warns of the certificate, which is this machine's own. Choose Advanced, and proceed.\n"
            f"  The pairing code is {code[:3]} {code[3:]}"
        )
    return (
        f"raygrip: open {addresses} in a browser.\n"
        f"  For a headset on USB, first run: adb reverse tcp:{port} tcp:{port}\n"
        '  For one on Wi-Fi, start with --host 0.0.0.0, or HeadsetOptions(web_host="0.0.0.0").'
    )
