"""Tells a frozen worker from a slow one.

A worker is alive while it sends anything, a heartbeat included, or uses processor time. Time is
counted in the daemon's own ticks and not by the clock, so a computer's sleep counts as one tick.
"""

import asyncio
import contextlib

import psutil

from seamline import settings

_TICKS_IN_THE_LIMIT = 10
# Two ticks may pass before a worker is first seen to stand still.
_STILL_TICKS = _TICKS_IN_THE_LIMIT - 2
# A GPU that hangs, or a loop with no end, uses processor time too.
_SILENT_TICKS = 30 * _TICKS_IN_THE_LIMIT


def tick_seconds() -> float:
    return settings.frozen_seconds() / _TICKS_IN_THE_LIMIT


async def until_frozen(pid: int, heard: asyncio.Event) -> str:
    """Return what the worker did, in words. `heard` is to be set whenever it sends anything."""
    tick, still, silent, used = tick_seconds(), 0, 0, -1.0
    while still < _STILL_TICKS:
        await asyncio.sleep(tick)
        if heard.is_set():
            heard.clear()
            still = silent = 0
            continue
        before, used = used, _processor_seconds(pid)
        still, silent = still + 1 if used == before else 0, silent + 1
        if silent == _SILENT_TICKS:
            return f"it was stuck for {silent * tick:.0f} seconds"
    return "it froze"


def _processor_seconds(pid: int) -> float:
    total = 0.0
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        # On Windows a virtual environment's python.exe only starts the real one.
        for each in (process, *process.children(recursive=True)):
            total += sum(each.cpu_times()[:2])
    return total
