"""Each guard, against a server of the test's own on loopback."""

import contextlib
import http.client
import json
import os
import socket
import subprocess
from datetime import timedelta

import pytest

import raygrip as rg
from raygrip.web import open_web
from raygrip.web.inbox import Inbox
from raygrip.web.server import certificate, limits, listener, visitor
from raygrip.web.server.access import MOST_TRIES
from raygrip.web.server.listener import MOST_PAGES, WebServer

from .client import controller, frame, pose, trusting
from .wearer import PATIENCE, server_of, until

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
        bad.run(bad.socket.send(text))
        until(app, lambda bad=bad: bad.closed)
        assert bad.socket.close_code in (1008, 1009) and app.input.focused


@pytest.fixture
def stingy(monkeypatch):
    """A page may send twenty things in all, and has only one ping to answer."""
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 0)
    monkeypatch.setattr(limits, "BURST", 20)
    monkeypatch.setattr(visitor, "PING_SECONDS", 3600)


def test_a_flood_ends_its_connection(server, client, stingy):
    page = client(server)
    for _ in range(21):
        page.send({"type": "stand"})
    assert until(None, lambda: page.closed) and "messages a second" in page.socket.close_reason


@pytest.mark.parametrize("kind", ["ping", "pong", "fragment"])
def test_so_does_a_flood_of_what_is_no_message(server, client, stingy, kind):
    other, page = client(server), client(server)
    if kind == "fragment":
        page.run(page.socket.send(['{"type": "stand"}', *[" "] * 21]))
    else:
        for number in range(21):
            page.run(getattr(page.socket, kind)(str(number)))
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


def test_closing_ends_a_connection_that_a_browser_opened_ahead(server):
    """Or the browser would ask there for the next app's page, and never get an answer."""
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as ahead:
        assert get(server).status == 200  # so the earlier one has been accepted
        server.close()
        assert ahead.recv(1) == b""


def test_what_pages_report_is_logged_as_text_and_cannot_fill_the_log(server, client, caplog):
    page = client(server)
    for text in ("\x1b[2J\n", "\x1b[2J\n", *map(str, range(20))):
        page.send({"type": "trouble", "text": text})
    page.sit()
    said = [message.removeprefix("raygrip: a page reports: ") for message in caplog.messages]
    assert said == [r"\x1b[2J\n", *map(str, range(listener.MOST_WARNINGS - 1))]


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
    first = current()
    assert current() == first
    for damaged in (b"damaged", first[:-60], first.partition(b"-----BEGIN PRIVATE")[0]):
        path.write_bytes(damaged)
        second = current()
        assert second not in (first, damaged)
    if os.name != "nt":
        path.chmod(0o644)
        assert current() != second and path.stat().st_mode & 0o777 == 0o600


def test_a_certificate_that_runs_out_is_replaced(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(certificate, "LIFETIME", timedelta(hours=1))
        certificate.tls_context()
    old = certificate.certificate_path().read_bytes()
    certificate.tls_context()
    assert certificate.certificate_path().read_bytes() != old


@pytest.mark.offline
def test_in_a_network_of_its_own_only_a_device_that_asks_is_reachable(client, capsys, request):
    def serve(**options):
        request.addfinalizer((device := open_web("", rg.HeadsetOptions(web_port=0, **options))).close)
        return device.server

    subprocess.run(["ip", "address", "add", "10.0.0.7/32", "dev", "lo"], check=True)
    with pytest.raises(ConnectionRefusedError):
        http.client.HTTPConnection("10.0.0.7", serve().port).connect()
    server = serve(web_host="0.0.0.0")
    http.client.HTTPConnection("10.0.0.7", server.port).connect()
    said, code = capsys.readouterr().err, server.access.code
    assert f"https://10.0.0.7:{server.port}" in said and f"{code[:3]} {code[3:]}" in said
    assert [client(server, code=each).answer["type"] for each in ("", code)] == ["refused", "welcome"]
    with pytest.raises(rg.DeviceError, match="no address of this machine"):
        serve(web_host="10.0.0.8")


@pytest.mark.parametrize("wrong", [{"web_host": ""}, {"web_host": "localhost:80"}, {"web_port": 70_000}])
def test_a_wrong_address_is_refused_at_once(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        rg.HeadsetOptions(**wrong)
