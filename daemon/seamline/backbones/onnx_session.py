"""Opens an ONNX graph on the CPU."""

from pathlib import Path

import onnxruntime

from seamline import settings


def open_session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = settings.threads()
    # Sessions take turns, and one's idle threads would spin on the cores that the next one needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A plan is kept for every input shape, and nearly every window has a new one.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
