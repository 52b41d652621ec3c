import http.client
import json
import socket
import stat
import struct
import subprocess

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from daemons import Client, proof, trusted
from samples import MIXED
from seamline import settings
from seamline.desktop import browsers
from seamline.service import lifecycle, pairing


def refused(client, code="unauthorized"):
    assert client.receive()["error"]["code"] == code
    with pytest.raises(ConnectionClosed):
        client.receive()
    return True


def test_the_daemon_listens_on_loopback_alone(daemon):
    listening = [
        c.laddr for c in psutil.Process(daemon.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == [("127.0.0.1", daemon.port)]


@pytest.mark.parametrize(
    "origin", ["https://page.test", "http://127.0.0.1", "null", f"chrome-extension://{'a' * 32}"]
)
def test_a_foreign_origin_is_refused_before_the_handshake(daemon, origin):
    with pytest.raises(InvalidStatus, match="403"):
        Client(daemon.port, origin=origin)


def test_a_foreign_host_is_refused_before_the_handshake(daemon):
    with socket.create_connection(("127.0.0.1", daemon.port)) as ours:  # noqa: SIM117
        with (
            pytest.raises(InvalidStatus, match="403"),
            connect(f"ws://page.test:{daemon.port}/v1/ws", sock=ours),
        ):
            pass


@pytest.mark.parametrize("headers", [{"Host": "page.test"}, {"Origin": "https://page.test"}])
def test_health_is_closed_to_web_pages_too(daemon, headers):
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port)
    connection.request("GET", "/health", headers=headers)
    assert connection.getresponse().status == 403


def test_a_wrong_secret_is_refused(daemon):
    with Client(daemon.port, origin=pairing.CHROMIUM_ORIGIN) as client:
        assert client.prove("0" * 64)["error"]["code"] == "unauthorized"
        with pytest.raises(ConnectionClosed):
            client.receive()


def test_no_check_is_taken_before_the_proof(daemon):
    with Client(daemon.port) as client:
        client.greet()
        client.send(type="check", id="a", text=MIXED)
        assert refused(client)


def test_a_proof_cannot_be_played_back(daemon):
    with Client(daemon.port) as client:
        challenge = client.greet()
        earlier = proof(pairing.secret(), "client", daemon.port, client.nonce, challenge["nonce"])
        client.send(type="auth", proof=challenge["proof"])
        assert refused(client)
    with Client(daemon.port) as again:
        again.send(type="hello", version=1, nonce=client.nonce)
        again.receive()
        again.send(type="auth", proof=earlier)
        assert refused(again)


def test_another_version_of_the_protocol_is_told_so(daemon):
    with Client(daemon.port) as client:
        client.send(type="hello", version=2, nonce="0" * 32)
        assert refused(client, "unsupported_version")


def test_a_silent_client_is_dropped(daemon):
    with Client(daemon.port) as client, pytest.raises(ConnectionClosed, match="not completed"):
        client.receive()


def test_the_secret_is_for_its_owner_alone(daemon):
    assert stat.S_IMODE((settings.config_folder() / "pairing.json").stat().st_mode) == 0o600


def test_checked_text_is_never_written_down(daemon):
    with trusted(daemon.port) as client:
        assert client.check(MIXED)["type"] == "result"
        client.send(type="check", id="b", text=[MIXED])
        assert "pivotal" not in json.dumps(client.ending())
    written = [path for path in settings.config_folder().rglob("*") if path.is_file()]
    assert lifecycle.log_file() in written
    assert not any(b"pivotal" in path.read_bytes() for path in written)


def test_the_registered_host_starts_the_daemon_and_pairs(home, cli):
    cli("models", "use", "fast")
    browsers.register()
    manifests = {
        name: json.loads(path.read_text()) for name, path in browsers.manifest_paths().items()
    }
    assert manifests["Chrome"]["allowed_origins"] == [f"{pairing.CHROMIUM_ORIGIN}/"]
    assert manifests["Firefox"]["allowed_extensions"] == [pairing.FIREFOX_ID]
    request = b'{"type":"pair","version":1}'
    # A browser passes on none of the variables of the shell that ran the installer.
    reply = subprocess.run(
        [manifests["Chrome"]["path"]],
        input=struct.pack("=I", len(request)) + request,
        env={},
        capture_output=True,
    ).stdout
    assert json.loads(reply[4:]) == {"port": lifecycle.find().port, "secret": pairing.secret()}
