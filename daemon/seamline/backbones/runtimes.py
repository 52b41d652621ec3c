"""Where the perplexity model runs and in which precision, and what to try if a GPU fails."""

import contextlib
import gc
import logging
import shutil
import sys
from collections.abc import Collection
from dataclasses import dataclass

from seamline import extras, settings
from seamline.errors import SeamlineError, summary

ONNX, FULL = "onnx", "full"
QUANTIZED = ("int8", "nf4")
"""By bitsandbytes."""

_USUAL = {"cpu": ONNX, "cuda": "int8", "mps": "half"}
_PLACES = {"cpu": "the CPU", "cuda": "the NVIDIA GPU", "mps": "the Apple GPU"}
_WAYS = {ONNX: "8 bits", FULL: "full precision", "half": "half precision"}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runtime:
    device: str = "cpu"
    precision: str = ONNX

    def __str__(self) -> str:
        return f"{_PLACES[self.device]} in {_WAYS.get(self.precision, self.precision)}"


def chosen(model: str, offered: Collection[str]) -> list[Runtime]:
    """The runtimes that the settings lead to, for a profile whose verdicts hold in `offered`."""
    asked = settings.precision()
    if asked == "auto":
        usable = [p for p in offered if p not in QUANTIZED or extras.installed("quantize")]
        return in_order(device(), None, usable)
    if asked not in offered:
        raise SeamlineError(
            "bad_settings",
            f"SEAMLINE_PRECISION is {asked}, in which the verdicts of `{model}` have not been "
            f"shown to hold. It runs in: {', '.join(offered)}.",
        )
    return in_order("cpu" if asked == ONNX else device(), asked, offered)


def in_order(device: str, precision: str | None, offered: Collection[str]) -> list[Runtime]:
    """Each takes less of the device's memory than the one before, and the last is on the CPU."""

    def usual(device: str) -> str:
        return _USUAL[device] if _USUAL[device] in offered else FULL

    order = [Runtime(device, precision or usual(device))]
    if device == "cuda" and not precision and "nf4" in offered:
        order.append(Runtime(device, "nf4"))
    return order if device == "cpu" else [*order, Runtime("cpu", usual("cpu"))]


def device() -> str:
    if (name := settings.device()) != "auto":
        return name
    # Importing torch takes seconds, so it is asked only where a GPU is likely.
    if not (sys.platform == "darwin" or shutil.which("nvidia-smi")):
        return "cpu"
    if not extras.installed("torch"):
        _log.info("Running on the CPU. A GPU needs the extra `torch`.")
        return "cpu"
    try:
        return next(name for name in ("cuda", "mps", "cpu") if _is_present(name))
    except Exception as error:
        # A build that does not suit the driver can raise anything, even on import.
        _log.warning("Running on the CPU, since torch cannot start: %s", summary(error))
        return "cpu"


def require(runtime: Runtime) -> None:
    """Raise unless torch can run a model in that way here."""
    extra = "quantize" if runtime.precision in QUANTIZED else "torch"
    extras.require(extra, f"Running on {runtime}")
    if not _is_present(runtime.device):
        raise SeamlineError("model_unavailable", f"torch finds no {runtime.device} device here.")


def _is_present(device: str) -> bool:
    import torch

    if device == "cuda":
        return torch.cuda.is_available()
    return device == "cpu" or torch.backends.mps.is_available()


def is_out_of_memory(error: Exception) -> bool:
    # CUDA's allocator alone has an exception of its own. MPS, the driver and cuBLAS only say it.
    said = str(error).lower()
    return "out of memory" in said or "alloc_failed" in said


def release(runtime: Runtime) -> None:
    """Give the device back the memory of a model that was dropped."""
    if runtime.device != "cpu":
        gc.collect()
        # After some errors every call to the device fails, and only the process's end frees it.
        with contextlib.suppress(Exception):
            import torch

            getattr(torch, runtime.device).empty_cache()
