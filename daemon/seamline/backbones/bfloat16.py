"""Matrix products in bfloat16, on hardware where that about halves their time."""

from typing import Any

import torch


def where_faster(device: str) -> torch.autocast:
    if device == "cuda":
        return torch.autocast("cuda", torch.bfloat16, torch.cuda.get_device_capability() >= (8, 0))
    has: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    # Without AMX, Intel's processors multiply more slowly in bfloat16 than in full precision.
    amd = has.get("avx512_bf16") and "AMD" in has.get("cpu_name", "")
    return torch.autocast(
        "cpu", torch.bfloat16, device == "cpu" and bool(amd or has.get("amx_bf16"))
    )
