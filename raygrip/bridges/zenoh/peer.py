"""A Zenoh session that reaches only the addresses that it is given, and never waits for the network."""

from __future__ import annotations

import atexit
import json
import logging
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import zenoh

from . import messages

Endpoints: TypeAlias = str | Sequence[str]
LARGEST_IMAGE, LARGEST_OTHER = 65 * 2**20, 2**18
"""In bytes."""

_SETTINGS = {
    "mode": "peer",
    "scouting/multicast/enabled": False,
    "scouting/gossip/enabled": False,
    "open/return_conditions": {"connect_scouted": False, "declares": False},
    "connect/retry": {"period_init_ms": 100, "period_max_ms": 1000, "period_increase_factor": 2},
    "transport/link/tx/lease": 2000,  # after a long cut, a new connection is sooner than TCP's next retry
    "transport/link/rx/max_message_size": LARGEST_IMAGE,
    "transport/shared_memory/enabled": False,
}
_log = logging.getLogger("raygrip")


def checked_topic(name: str) -> str:
    """As zenoh-bridge-ros2dds writes it, which is without the first slash."""
    if not (isinstance(name, str) and re.fullmatch(r"/?\w+(/\w+)*", name, re.ASCII)):
        raise ValueError(f"{name!r} is no ROS name. Use letters, digits and _, as in 'wrist/image_raw'.")
    return name.removeprefix("/")


class Peer:
    def __init__(
        self, connect: Endpoints, listen: Endpoints, namespace: str, config: Mapping[str, Any] | None
    ) -> None:
        ends = {
            f"{key}/endpoints": [given] if isinstance(given, str) else list(given)
            for key, given in (("connect", connect), ("listen", listen))
        }
        if not (any(ends.values()) or config):
            raise ValueError(
                "Say where the other machine is, as in connect='tcp/robot.local:7447', or listen=."
            )
        self._config = zenoh.Config()
        for key, value in {**_SETTINGS, **ends, **(config or {})}.items():
            try:
                self._config.insert_json5(key, json.dumps(value))
            except zenoh.ZError as error:
                cure = "An address is written like 'tcp/robot.local:7447'." if key in ends else str(error)
                raise ValueError(f"Zenoh does not take {value!r} for {key}. {cure}") from None
        self.prefix = checked_topic(namespace) + "/" if namespace.strip("/") else ""
        self.rejected = 0
        self._session: zenoh.Session | None = None
        self._readers: list[tuple[Any, threading.Thread]] = []
        messages.prepare()

    def open(self) -> None:
        try:
            self._session = zenoh.open(self._config)
        except zenoh.ZError as error:
            raise OSError(
                f"Zenoh cannot start. Is the address this machine's, and its port free? {error}"
            ) from None
        atexit.register(self.close)  # the readers must be out of Zenoh before Python ends

    def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            atexit.unregister(self.close)
            session.close()  # type: ignore[no-untyped-call]
            for _, thread in self._readers:
                if thread is not threading.current_thread():
                    thread.join()
            self._readers.clear()

    def put(self, topic: str, data: bytes, *, bulky: bool = False) -> None:
        """What the network cannot take is dropped. Small messages overtake pictures."""
        if (session := self._session) is not None:
            session.put(
                self.prefix + topic,
                data,
                congestion_control=zenoh.CongestionControl.DROP,
                priority=zenoh.Priority.DATA_LOW if bulky else zenoh.Priority.REAL_TIME,
                express=not bulky,
            )

    def subscribe(
        self, topic: str, read: Callable[[bytes], Any], take: Callable[[Any], object], *, bulky: bool = False
    ) -> None:
        """Each topic has a thread, and a queue that forgets its oldest, so none can hold another up."""
        assert self._session is not None
        key, limit = self.prefix + topic, LARGEST_IMAGE if bulky else LARGEST_OTHER
        subscriber = self._session.declare_subscriber(key, zenoh.handlers.RingChannel(1 if bulky else 256))

        def work() -> None:
            warned = failed = False
            for sample in subscriber:
                try:
                    if len(sample.payload) > limit:
                        raise ValueError(f"It is larger than {limit:,} bytes.")
                    value = read(sample.payload.to_bytes())
                except Exception as error:  # decoders raise many kinds for damaged input
                    self.rejected += 1
                    if not warned:
                        _log.warning("raygrip: a message on %s was ignored, and more may be. %s", key, error)
                    warned = True
                    continue
                try:
                    take(value)
                except Exception:
                    if not failed:
                        _log.exception("raygrip: the function for %s raised, and may do so again.", key)
                    failed = True

        thread = threading.Thread(target=work, name=f"raygrip {key}", daemon=True)
        self._readers.append((subscriber, thread))
        thread.start()
