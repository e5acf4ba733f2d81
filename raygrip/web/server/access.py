"""Who may connect. Whoever does can steer a robot."""

from __future__ import annotations

import ipaddress
import re
import secrets
import socket

import ifaddr

MOST_TRIES = 10
"""Wrong codes in one run, from all pages together. A guesser's chance is then 1 in 100,000."""

_TOKEN = secrets.token_urlsafe(32)
"""What a page gets for the right code. It lasts as long as the process, and so for a notebook's next app."""
FRAMED_PATH = f"/?frame={secrets.token_urlsafe(16)}"
"""Only here may the page be shown in a frame. A notebook is told of it, and no other site can guess it."""
_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")


def _as_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _as_address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def names_to_open(host: str) -> list[str]:
    """How an address bar names a server that listens on this host."""
    address = _as_address(host)
    if host == "127.0.0.1":
        return ["localhost"]
    if address is None or not address.is_unspecified:
        return [f"[{host}]" if ":" in host else host]
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    return [name for name in found if not is_loopback(name)] or ["localhost"]


class Admission:
    """On loopback every page of our own is let in. If it is `exposed`, there are TLS and a pairing code."""

    def __init__(self, host: str, exposed: bool) -> None:
        self.exposed = exposed
        self.scheme = "https" if exposed else "http"
        self.code = f"{secrets.randbelow(10**6):06}" if exposed else ""
        self.token = _TOKEN if exposed else ""
        self.tries_left = MOST_TRIES
        own = socket.gethostname().lower()
        self._names = {host.lower(), own, f"{own.partition('.')[0]}.local"}

    def knows(self, host: str) -> bool:
        """Whether a Host header names this machine, and not a site that was pointed at it (DNS rebinding).

        Any port will do, as a tunnel may have another.
        """
        if not (found := _HOST.fullmatch(host.lower())):
            return False
        name = found["six"] or found["name"]
        return is_loopback(name) or (self.exposed and (name in self._names or _as_address(name) is not None))

    def is_own_page(self, host: str, origin: str) -> bool:
        return origin.lower() == f"{self.scheme}://{host.lower()}"

    def admits(self, code: str, token: str) -> bool:
        if not self.exposed or secrets.compare_digest(token, self.token):
            return True
        if not (code and self.tries_left):
            return False
        if secrets.compare_digest(code, self.code):
            return True
        self.tries_left -= 1
        return False
