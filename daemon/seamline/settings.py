"""Every setting and every folder.

| variable | meaning |
|---|---|
| SEAMLINE_HOME | one folder for settings, secrets and logs, in place of the system's own |
| SEAMLINE_DEVICE | `auto` (the default), `cpu`, `cuda` or `mps` |
| SEAMLINE_PRECISION | of the perplexity model: `auto`, `onnx`, `full`, `half`, `int8` or `nf4` |
| SEAMLINE_THREADS | threads a check may use; by default one for each physical core |
| SEAMLINE_FROZEN_SECONDS | how long a process may give no sign of life; by default 20 |
"""

import contextlib
import json
import logging
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from seamline.errors import SeamlineError
from seamline.storage import write_text

FORMAT = 1
DEFAULT_PORT = 47821
DEVICES = ("cpu", "cuda", "mps")
PRECISIONS = ("onnx", "full", "half", "int8", "nf4")

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
CARRIED = (
    *("SEAMLINE_HOME", "SEAMLINE_DEVICE", "SEAMLINE_PRECISION", "SEAMLINE_THREADS"),
    "SEAMLINE_FROZEN_SECONDS",
    *("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE", "HF_ENDPOINT"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", *_PROXIES, *map(str.lower, _PROXIES)),
)
"""What a daemon that the browser or the desktop starts needs of the shell's variables."""

_log = logging.getLogger(__name__)


def _folder(kind: str, part: str = "") -> Path:
    if home := os.environ.get("SEAMLINE_HOME"):
        return Path(home).expanduser().absolute() / part
    # Here, so that the models run where only they and their libraries are installed.
    import platformdirs

    folder: Path = getattr(platformdirs, f"user_{kind}_path")("seamline", appauthor=False)
    return folder


def config_folder() -> Path:
    return _folder("config")


def log_folder() -> Path:
    return _folder("log", "logs")


def cache_folder() -> Path:
    return _folder("cache", "cache")


def bundled(name: str) -> Path:
    """`models` or `extension`: inside the package in a wheel, at the top of a checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def device() -> str:
    return _choice("SEAMLINE_DEVICE", DEVICES)


def precision() -> str:
    return _choice("SEAMLINE_PRECISION", PRECISIONS)


def _choice(variable: str, choices: tuple[str, ...]) -> str:
    name = os.environ.get(variable) or "auto"
    if name not in ("auto", *choices):
        raise SeamlineError(
            "bad_settings", f"{variable} is {name!r}. It must be one of auto, {', '.join(choices)}."
        )
    return name


def threads() -> int:
    if count := _count("SEAMLINE_THREADS"):
        return count
    import psutil

    # A container may be confined to fewer cores than the machine has.
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    cores = psutil.cpu_count(logical=False) or 1
    return min(cores, allowed or cores)


def frozen_seconds() -> int:
    return _count("SEAMLINE_FROZEN_SECONDS") or 20


def _count(variable: str) -> int | None:
    if not (value := os.environ.get(variable)):
        return None
    if not value.isdecimal() or int(value) < 1:
        raise SeamlineError("bad_settings", f"{variable} is {value!r}. It must be 1 or more.")
    return int(value)


@dataclass(frozen=True)
class Settings:
    """What is kept in settings.json."""

    model: str = "balanced"
    idle_minutes: float = 10
    """How long the models stay loaded after the last check. With 0 they stay for ever."""
    unknown: dict[str, object] = field(default_factory=dict)
    """What this version has no use for, kept so that saving loses nothing."""

    @classmethod
    def load(cls) -> "Settings":
        path = config_folder() / "settings.json"
        try:
            return cls._parse(path)
        except FileNotFoundError:
            return cls()
        except OSError as error:
            raise SeamlineError(
                "bad_settings", f"{path} cannot be read: {error.strerror}."
            ) from error
        except (ValueError, RecursionError) as error:
            aside = path.with_name(f"settings.damaged-{time.time_ns()}.json")
            # Another process may have come on it at the same moment.
            with contextlib.suppress(FileNotFoundError):
                path.rename(aside)
                _log.warning("The settings were damaged (%s), and are kept as %s.", error, aside)
                _log.warning("The usual ones apply, with the model `%s`.", cls.model)
            return cls()

    @classmethod
    def _parse(cls, path: Path) -> "Settings":
        stored = json.loads(path.read_bytes())
        if not isinstance(stored, dict) or not isinstance(
            version := stored.pop("format", None), int
        ):
            raise ValueError("no format is named")
        if version != FORMAT:
            raise SeamlineError(
                "bad_settings",
                f"{path} is in format {version}, so a newer Seamline wrote it. Use that version, "
                "or move the file away to start anew.",
            )
        model, minutes = stored.pop("model", None), stored.pop("idle_minutes", cls.idle_minutes)
        if not isinstance(model, str):
            raise ValueError("no model is named")
        if type(minutes) not in (int, float) or not 0 <= minutes < 1e6:
            raise ValueError("idle_minutes is not a number of minutes")
        return cls(model, minutes, stored)

    def save(self) -> None:
        stored = {"format": FORMAT, "model": self.model, "idle_minutes": self.idle_minutes}
        write_text(
            config_folder() / "settings.json", json.dumps(stored | self.unknown, indent=2) + "\n"
        )


def damaged_settings() -> list[Path]:
    return sorted(config_folder().glob("settings.damaged-*.json"))
