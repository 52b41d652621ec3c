"""Opens an ONNX graph on the CPU."""

import os
from pathlib import Path

from seamline import settings

# Or importing it writes a device id and a store of events for Microsoft into the user's cache.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


def open_session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = settings.threads()
    # Sessions take turns, and one's idle threads would spin on the cores that the next one needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A plan is kept for every input shape, and nearly every window has a new one.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
