"""Optional dependencies."""

import sys
from importlib.util import find_spec
from pathlib import Path

from seamline.errors import SeamlineError

_MODULES = {
    "torch": ("torch", "transformers"),
    "quantize": ("torch", "transformers", "bitsandbytes", "accelerate"),
    "tray": ("pystray", "PIL"),
    "bench": ("torch", "transformers", "playwright"),
    "train": ("torch", "transformers", "sklearn", "lightgbm", "matplotlib", "tslearn"),
    "dart": ("torch", "transformers", "sklearn", "amrlib", "penman", "unidecode"),
}


def installed(extra: str) -> bool:
    return all(find_spec(module) for module in _MODULES[extra])


def remedy(extra: str, purpose: str) -> str:
    if extra == "dart":
        return f"{purpose} needs the extra `dart`. `seamline deep install` adds it."
    needs = f"{purpose} needs the extra `{extra}`."
    if script := installer():
        return f'{needs} Run: "{sys.executable}" "{script}" add {extra}'
    return f'{needs} In Seamline\'s folder, run: pip install -c constraints.txt ".[{extra}]"'


def installer() -> Path | None:
    """The one that made this environment. It knows the lock, and which build of torch suits."""
    prefix = Path(sys.prefix)
    made = (prefix / "seamline.json").exists() or (prefix.parent / "installation.json").exists()
    return prefix.parent / "installer" / "run.py" if made else None


def require(extra: str, purpose: str) -> None:
    if not installed(extra):
        raise SeamlineError("missing_extra", remedy(extra, purpose))
