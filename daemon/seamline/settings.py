"""Every setting and every folder.

| variable | meaning |
|---|---|
| SEAMLINE_HOME | one folder for settings, secrets and logs, in place of the system's own |
| SEAMLINE_DEVICE | `auto` (the default), `cpu`, `cuda` or `mps` |
| SEAMLINE_PRECISION | of the perplexity model: `auto`, `onnx`, `full`, `half`, `int8` or `nf4` |
| SEAMLINE_THREADS | threads a check may use; by default one for each physical core |
"""

import contextlib
import json
import logging
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from seamline.errors import SeamlineError
from seamline.storage import write_text

FORMAT = 1
DEFAULT_PORT = 47821
DEVICES = ("cpu", "cuda", "mps")
PRECISIONS = ("onnx", "full", "half", "int8", "nf4")

_log = logging.getLogger(__name__)


def _folder(system_folder: Path, part: str = "") -> Path:
    home = os.environ.get("SEAMLINE_HOME")
    return Path(home).expanduser().absolute() / part if home else system_folder


def config_folder() -> Path:
    return _folder(platformdirs.user_config_path("seamline", appauthor=False))


def log_folder() -> Path:
    return _folder(platformdirs.user_log_path("seamline", appauthor=False), "logs")


def cache_folder() -> Path:
    return _folder(platformdirs.user_cache_path("seamline", appauthor=False), "cache")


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
    value = os.environ.get("SEAMLINE_THREADS")
    if not value:
        import psutil

        # A container may be confined to fewer cores than the machine has.
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        cores = psutil.cpu_count(logical=False) or 1
        return min(cores, allowed or cores)
    if not value.isdecimal() or int(value) < 1:
        raise SeamlineError("bad_settings", f"SEAMLINE_THREADS is {value!r}. It must be 1 or more.")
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
