"""Every setting and every folder.

| variable | meaning |
|---|---|
| SEAMLINE_HOME | one folder for settings, secrets and logs, in place of the system's own |
| SEAMLINE_DEVICE | `auto` (the default), `cpu`, `cuda`, `mps`, or `cpu-fp32` for full precision |
| SEAMLINE_THREADS | threads a check may use; by default one for each physical core |
"""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs

from seamline.errors import SeamlineError
from seamline.storage import write_text

FORMAT = 1
DEFAULT_PORT = 47821
DEVICES = ("auto", "cpu", "cuda", "mps", "cpu-fp32")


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
    name = os.environ.get("SEAMLINE_DEVICE") or "auto"
    if name not in DEVICES:
        raise SeamlineError(
            "bad_settings", f"SEAMLINE_DEVICE is {name!r}. It must be one of {', '.join(DEVICES)}."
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

    @classmethod
    def load(cls) -> "Settings":
        path = config_folder() / "settings.json"
        try:
            stored = json.loads(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError) as error:
            problem = f"cannot be read ({error})"
        else:
            if not isinstance(stored, dict) or stored.get("format") != FORMAT:
                problem = f"is not in format {FORMAT}, so a newer Seamline may have written it"
            elif not isinstance(stored.get("model"), str):
                problem = "names no model"
            else:
                return cls(stored["model"])
        raise SeamlineError(
            "bad_settings", f"{path} {problem}. Mend it, or delete it to start anew."
        )

    def save(self) -> None:
        stored = {"format": FORMAT, **asdict(self)}
        write_text(config_folder() / "settings.json", json.dumps(stored, indent=2) + "\n")
