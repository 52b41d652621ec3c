"""Optional dependencies."""

from importlib.util import find_spec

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
    return (
        f"{purpose} needs the extra `{extra}`. In Seamline's folder, run: "
        f'pip install -c constraints.txt ".[{extra}]"'
    )


def require(extra: str, purpose: str) -> None:
    if not installed(extra):
        raise SeamlineError("missing_extra", remedy(extra, purpose))
