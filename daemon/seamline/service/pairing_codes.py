"""Pairing by a code, for Snap and Flatpak browsers, which cannot start the native host."""

import hmac
import secrets
import time

from seamline.errors import SeamlineError
from seamline.service import pairing

MINUTES = 5
ATTEMPTS = 3

# Crockford's, which has no letter that looks like a digit. Twelve of them make 60 bits: a program
# that squats on the port sees a proof, and could try shorter codes against it at its leisure.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


class PairingCodes:
    """There is one code at a time, and it serves once."""

    def __init__(self, port: int, secret: str) -> None:
        self._port, self._secret = port, secret
        self._code, self._expires, self._attempts = "", 0.0, 0

    def issue(self) -> str:
        groups = ["".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3)]
        self._code = "-".join([str(self._port), *groups])
        # The wall clock, since the monotonic one stands still while a laptop sleeps.
        self._expires, self._attempts = time.time() + 60 * MINUTES, ATTEMPTS
        return self._code

    @property
    def current(self) -> str | None:
        return self._code if self._attempts > 0 and time.time() < self._expires else None

    def redeem(self, nonce: str, proof: str) -> tuple[str, str]:
        """The secret, and the daemon's proof that it knows the code too."""
        if not (code := self.current):
            raise SeamlineError("unauthorized", "No pairing code is valid now. Ask for a new one.")
        self._attempts -= 1
        expected = pairing.proof(code, "client", self._port, nonce, "pair")
        if not hmac.compare_digest(proof.encode(), expected.encode()):
            raise SeamlineError("unauthorized", "That is not the pairing code.")
        self._attempts = 0
        return self._secret, pairing.proof(code, "daemon", self._port, nonce, self._secret)
