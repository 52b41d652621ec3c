"""The secret that the daemon and its clients share, and how each proves that it holds it."""

import hmac
import json
import secrets
from pathlib import Path
from typing import Literal

from filelock import FileLock

from seamline import storage
from seamline.errors import SeamlineError
from seamline.settings import config_folder

FORMAT = 1

# Fixed by the `key` and the `gecko.id` in the extension's manifest.
CHROMIUM_ORIGIN = "chrome-extension://loahfhgfjbcohiodhboeigcjiimclphf"
FIREFOX_ID = "{5f0c7d1e-8a3b-4c55-9e27-6b1d2a9c4e80}"


def secret_file() -> Path:
    return config_folder() / "pairing.json"


def secret() -> str:
    """Read the secret, making it on first use."""
    path = secret_file()
    with storage.writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                new = {"format": FORMAT, "secret": secrets.token_hex(32)}
                storage.write_text(path, json.dumps(new), 0o600)
    try:
        path.chmod(0o600)
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT or len(bytes.fromhex(stored["secret"])) < 32:
            raise ValueError(f"it is not in format {FORMAT}")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SeamlineError(
            "bad_settings", f"{path} cannot be used ({error}). Delete it, and a new one is made."
        ) from error
    return str(stored["secret"])


def proof(
    secret: str, role: Literal["daemon", "client"], port: int, client_nonce: str, daemon_nonce: str
) -> str:
    # The role stops a proof being played back to its maker. The port stops a program on another
    # port from passing the challenge on to the real daemon.
    statement = f"seamline/1 {role} {port} {client_nonce} {daemon_nonce}"
    return hmac.new(secret.encode(), statement.encode(), "sha256").hexdigest()
