import time

import pytest

from daemons import Client, proof
from seamline.errors import SeamlineError
from seamline.service import pairing, pairing_codes

NONCE = "ab" * 16


def redeem(port, code):
    with Client(port) as client:
        client.send(type="pair", nonce=NONCE, proof=proof(code, "client", port, NONCE, "pair"))
        return client.receive()


def test_a_code_gives_the_secret_once(daemon, cli):
    code = cli("pair")[1].strip()
    answer = redeem(daemon.port, code)
    assert answer["secret"] == pairing.secret()
    assert answer["proof"] == proof(code, "daemon", daemon.port, NONCE, pairing.secret())
    assert redeem(daemon.port, code)["error"]["code"] == "unauthorized"


def test_wrong_guesses_use_a_code_up(daemon, cli):
    code = cli("pair")[1].strip()
    for guess in [*["wrong"] * pairing_codes.ATTEMPTS, code]:
        assert redeem(daemon.port, guess)["error"]["code"] == "unauthorized"


def test_a_client_without_the_secret_cannot_ask_for_a_code(daemon):
    with Client(daemon.port) as client:
        client.send(type="new_code", id="a")
        assert client.receive()["error"]["code"] == "unauthorized"


def test_a_code_expires(monkeypatch):
    codes = pairing_codes.PairingCodes(1, "secret")
    code, later = codes.issue(), time.time() + 60 * pairing_codes.MINUTES + 1
    monkeypatch.setattr(time, "time", lambda: later)
    with pytest.raises(SeamlineError, match="No pairing code is valid"):
        codes.redeem(NONCE, proof(code, "client", 1, NONCE, "pair"))
