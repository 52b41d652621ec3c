"""Each precision on each device agrees with the CPU, and is timed. No hub is needed.

It uses no fixture of tests/conftest.py, so that it also runs where little more than torch is
installed. The cases on the CPU show that the tests themselves work.
"""

import json
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models

from samples import HUMAN, MACHINE, MIXED
from seamline import extras
from seamline.backbones import causal_loading, encoder_input
from seamline.backbones.causal import CausalSpec
from seamline.backbones.checksums import File, sha256
from seamline.backbones.onnx_session import open_session
from seamline.backbones.runtimes import QUANTIZED, Runtime
from seamline.backbones.torch_graph import TorchGraph
from seamline.features.hidden_states import REACH, by_token
from seamline.settings import bundled

pytestmark = pytest.mark.gpu

PRESENT = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
# The least correlation of the hidden states with those of the CPU in full precision.
AGREEMENT = {"onnx": 0.995, "full": 0.99999, "half": 0.9999, "int8": 0.99, "nf4": 0.9}
WAYS = {
    "cuda": ("full", "half", "int8", "nf4"),
    "mps": ("full", "half"),
    "cpu": ("onnx", "full", "half", "int8", "nf4"),
}
needs_the_detector = pytest.mark.skipif(
    not all(map(find_spec, ("pydantic", "syntok", "py3langid"))),
    reason="whole checks need all of Seamline's dependencies",
)


def on(device, *values):
    absent = pytest.mark.skipif(not PRESENT[device], reason=f"there is no {device} device")
    quantized = any(value in QUANTIZED for value in values) and not extras.installed("quantize")
    lacking = pytest.mark.skipif(quantized, reason="bitsandbytes is not installed")
    return pytest.param(device, *values, marks=[absent, lacking])


each_runtime = pytest.mark.parametrize(
    ("device", "precision"), [on(device, way) for device, ways in WAYS.items() for way in ways]
)


@pytest.fixture
def timed(capsys):
    def run(label, work):
        """Return what `work` gives, and print its median time. Results come back to the CPU."""
        result, seconds = work(), []
        for _ in range(3):
            began = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - began)
        with capsys.disabled():
            print(f"\n{label}: {1000 * statistics.median(seconds):,.1f} ms")
        return result

    return run


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    """The layers that `balanced` reads, with random weights. Gives a window and its true states."""
    torch.manual_seed(0)
    shape = {"hidden_size": 576, "intermediate_size": 1536, "num_hidden_layers": 17}
    heads = {"num_attention_heads": 9, "num_key_value_heads": 3}
    config = transformers.LlamaConfig(vocab_size=1000, bos_token_id=0, **shape, **heads)
    folder = tmp_path_factory.mktemp("seeded")
    transformers.LlamaForCausalLM(config).to(torch.bfloat16).save_pretrained(folder)
    stored = json.loads((folder / "config.json").read_bytes())
    (folder / "config.json").write_text(json.dumps(stored | {"rope_theta": 10000}))
    Tokenizer(models.BPE()).save(str(folder / "tokenizer.json"))
    files = {path.name: File(sha256(path), path.stat().st_size) for path in folder.iterdir()}

    class Seeded(CausalSpec):
        def cached(self):
            return folder

        own_folder = cached

    spec = Seeded("seeded", (6, 12, 16), files)
    ids = np.random.default_rng(0).integers(1, 1000, REACH.size).tolist()
    return spec, ids, causal_loading.cut(spec, Runtime("cpu", "full")).states(ids)


@each_runtime
def test_the_perplexity_model_agrees_with_the_cpu(seeded, timed, device, precision):
    (spec, ids, truth), runtime = seeded, Runtime(device, precision)
    model = causal_loading.cut(spec, runtime)
    states = timed(f"{len(ids)} tokens on {runtime}", lambda: model.states(ids))
    correlation = np.corrcoef(by_token(states).ravel(), by_token(truth).ravel())[0, 1]
    assert correlation > AGREEMENT[precision]


@pytest.mark.parametrize("device", [on("cuda"), on("cpu")])
def test_the_encoder_agrees_with_the_cpu(timed, device):
    graph = bundled("models") / "fast" / "encoder.onnx"
    tokenizer = encoder_input.load_tokenizer(str(graph.with_name("tokenizer.json")))
    ids = {"ids": np.array(encoder_input.tokenize(tokenizer, [HUMAN]))}
    ours = TorchGraph(graph, device)
    outputs = timed(f"The encoder through torch on {device}", lambda: ours.run(None, ids))
    for found, truth in zip(outputs, open_session(graph).run(None, ids), strict=True):
        assert np.abs(found - truth).mean() < 0.02 * truth.std()


@needs_the_detector
@pytest.mark.parametrize("device", [on("cuda")])
def test_a_real_fault_of_the_device_moves_the_model_to_the_cpu(device, monkeypatch):
    """In a process of its own, since an index out of bounds leaves CUDA refusing all work."""
    script = """if True:
        import contextlib, sys, torch, seamline
        seamline.check("Warm up.", "fast")
        with contextlib.suppress(RuntimeError):
            torch.zeros(1, device="cuda")[torch.tensor([9], device="cuda")].item()
        print(seamline.check(sys.argv[1], "fast")["verdict"])"""
    monkeypatch.setenv("SEAMLINE_DEVICE", device)
    done = subprocess.run([sys.executable, "-c", script, MIXED], capture_output=True, text=True)
    assert done.stdout.strip() == "mixed", done.stderr
    assert "so `fast` runs on the CPU" in done.stderr


@needs_the_detector
@each_runtime
def test_a_downloaded_model_gives_the_cpus_verdicts(timed, device, precision):
    from seamline.detect.detector import Detector
    from seamline.profiles.profile import Profile

    profile = Profile(bundled("models") / "balanced")
    if not profile.manifest.perplexity_model.cached():
        pytest.skip("`balanced` is not downloaded")
    if precision not in profile.manifest.offered:
        pytest.skip(f"`balanced` is not offered in {precision}")
    detector = Detector(profile, [runtime := Runtime(device, precision)])
    mixed = timed(f"A check on {runtime}", lambda: detector.forget() or detector.check(MIXED))
    assert (mixed["verdict"], mixed["onset"]["start"]) == ("mixed", len(HUMAN) + 1)
    assert detector.check(MACHINE)["verdict"] == "machine"
    assert detector.check(HUMAN)["verdict"] in ("human", "inconclusive")
