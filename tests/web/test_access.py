"""Each guard, against a server of the test's own on loopback."""

import contextlib
import http.client
import json
import os
import socket
import subprocess

import pytest
from websockets.exceptions import ConnectionClosed

import raygrip as rg
from raygrip.web.inbox import Inbox
from raygrip.web.server import certificate, limits, listener
from raygrip.web.server.access import MOST_TRIES
from raygrip.web.server.listener import MOST_PAGES, WebServer

from .client import controller, frame, pose, trusting
from .wearer import server_of, until

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@pytest.fixture
def server():
    with contextlib.closing(WebServer("127.0.0.1", 0, Inbox())) as server:
        yield server


@pytest.fixture
def exposed(monkeypatch):
    """It behaves as on a network, and still listens only on loopback."""
    monkeypatch.setattr(listener, "is_loopback", lambda host: False)
    with contextlib.closing(WebServer("127.0.0.1", 0, Inbox())) as server:
        yield server


def get(server, path="/", **headers):
    if server.access.exposed:
        connection = http.client.HTTPSConnection("localhost", server.port, context=trusting())
    else:
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
    with contextlib.closing(connection):
        connection.request("GET", path, headers=headers)
        return connection.getresponse()


def test_only_the_pages_own_files_are_served(server):
    page = get(server, "/?from=notebook")
    assert page.status == 200 and "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert get(server, "/main.js").headers["Content-Type"].startswith("text/javascript")
    for path in (
        "/../device.py",
        "/%2e%2e/device.py",
        "/painter/../../device.py",
        "/painter/",
        "//main.js",
        __file__,
    ):
        assert get(server, path).status == 404


def test_the_host_must_name_this_machine_on_any_port(server):
    for host in ("localhost:9999", "127.0.0.1:1", "[::1]:8000", "LOCALHOST"):
        assert get(server, Host=host).status == 200
    for host in ("site.example", "localhost.site.example", "localhost@site.example", "192.0.2.1", ""):
        assert get(server, Host=host).status == 403
    assert get(server, "/socket", Host="site.example", Origin="http://site.example", **UPGRADE).status == 403


def test_only_our_own_page_may_open_the_socket(server):
    assert get(server, "/socket", Origin=f"http://127.0.0.1:{server.port}", **UPGRADE).status == 101
    assert get(server, "/socket", **UPGRADE).status == 403
    for origin in ("http://site.example", "http://127.0.0.1:1", "null"):
        assert get(server, "/socket", Origin=origin, **UPGRADE).status == 403


def test_a_bad_message_ends_its_connection_and_nothing_else(web_app, client, patient):
    app = web_app(web_input_only=True)
    good = client(server := server_of(app))
    good.sit()
    good.hand = controller()
    until(app, lambda: app.input.focused)
    wrong_hands = [
        controller(float("nan")),
        controller(1e30),
        controller(trigger=2),
        controller(aim=pose() | {"rotation": [0, 0, 0, 0]}),
        controller(joints=[[0, 0, 0, 0, 0, 0, 1, 0]] * 24),
        controller(profiles=["\x1b[2J"]),
        controller(extra=1),
    ]
    others = [
        {"type": "ack"},
        {"type": "eval"},
        {"type": "hello", "page": "", "build": ""},
        [],
        frame(time="0"),
    ]
    texts = [json.dumps(each) for each in (*map(frame, wrong_hands), *others)]
    for text in (*texts, "{", b"\0", "[" * 20_000, '{"x":' * 5000, " " * 40_000 + json.dumps(frame())):
        bad = client(server)
        bad.socket.send(text)
        until(app, lambda bad=bad: bad.closed)
        assert bad.socket.close_code in (1008, 1009) and app.input.focused


def test_a_flood_ends_its_connection(server, client, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 10)
    monkeypatch.setattr(limits, "BURST", 20)
    page = client(server)
    with contextlib.suppress(ConnectionClosed):
        for _ in range(500):
            page.send({"type": "stand"})
    assert until(None, lambda: page.closed) and "messages a second" in page.socket.close_reason


@pytest.mark.parametrize("kind", ["ping", "pong", "fragment"])
def test_so_does_a_flood_of_what_is_no_message(server, client, monkeypatch, kind):
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 1)
    monkeypatch.setattr(limits, "BURST", 100)
    other, page = client(server), client(server)
    with contextlib.suppress(ConnectionClosed):
        if kind == "fragment":
            page.socket.send(['{"type": "stand"}', *[" "] * 500])
        else:
            for number in range(500):
                getattr(page.socket, kind)(str(number))
    assert until(None, lambda: page.closed) and other.sit()


def test_connections_that_never_pair_are_limited(exposed, client, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CONNECTIONS", 8)
    paired = client(exposed, code=exposed.access.code)
    with contextlib.ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", exposed.port), 5)) for _ in "1234"]
        assert idle[-1].recv(1) == b"" and paired.sit()

    def is_served():
        with contextlib.suppress(OSError):
            return get(exposed).status == 200

    until(None, is_served)


def test_pages_are_limited_and_must_be_of_this_build(server, client):
    assert client(server, build="older").answer["why"] == "build"
    answers = [client(server).answer for _ in range(MOST_PAGES + 1)]
    assert [each.get("why") for each in answers] == [None] * MOST_PAGES + ["full"]


def test_beyond_loopback_there_is_only_tls(exposed):
    assert get(exposed).status == get(exposed, Host="192.0.2.1:8642").status == 200
    assert get(exposed, Host="site.example").status == 403
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", exposed.port)) as plain:
        plain.request("GET", "/")
        with pytest.raises((OSError, http.client.HTTPException)):
            plain.getresponse()


def test_pairing_has_limited_tries_and_a_paired_page_outlasts_them(exposed, client, caplog):
    code = exposed.access.code
    assert client(exposed, token="stale").answer == {"type": "refused", "why": "code", "tries": MOST_TRIES}
    token = client(exposed, code=code).answer["token"]
    for attempt in range(1, MOST_TRIES + 1):
        guess = client(exposed, code=f"{(int(code) + attempt) % 10**6:06}")
        assert guess.answer["tries"] == MOST_TRIES - attempt and until(None, lambda guess=guess: guess.closed)
    assert client(exposed, code=code).answer["type"] == "refused" and "too many wrong codes" in caplog.text
    assert client(exposed, token=token).sit()


def test_the_certificate_is_kept_while_it_is_private_and_whole():
    def current():
        certificate.tls_context()
        return path.read_bytes()

    path = certificate.certificate_path()
    assert (first := current()) == current()
    path.write_text("damaged")
    assert (second := current()) != first
    if os.name != "nt":
        path.chmod(0o644)
        assert current() != second and path.stat().st_mode & 0o777 == 0o600


@pytest.mark.offline
def test_in_a_network_of_its_own_only_an_app_that_asks_is_reachable(web_app, client, capsys):
    subprocess.run(["ip", "address", "add", "10.0.0.7/32", "dev", "lo"], check=True)
    with pytest.raises(ConnectionRefusedError):
        http.client.HTTPConnection("10.0.0.7", server_of(web_app()).port).connect()
    server = server_of(web_app(web_host="0.0.0.0"))
    http.client.HTTPConnection("10.0.0.7", server.port).connect()
    said, code = capsys.readouterr().err, server.access.code
    assert f"https://10.0.0.7:{server.port}" in said and f"{code[:3]} {code[3:]}" in said
    assert [client(server, code=each).answer["type"] for each in ("", code)] == ["refused", "welcome"]
    with pytest.raises(rg.DeviceError, match="no address of this machine"):
        web_app(web_host="10.0.0.8").step()


@pytest.mark.parametrize("wrong", [{"web_host": ""}, {"web_host": "localhost:80"}, {"web_port": 70_000}])
def test_a_wrong_address_is_refused_at_once(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        rg.HeadsetOptions(**wrong)
