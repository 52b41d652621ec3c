import os
import queue
from dataclasses import replace

import numpy as np
import pytest
import torch
from pydantic import TypeAdapter

import seamline
import tiny_models
from daemons import eventually, trusted
from samples import HUMAN, MIXED, long_text
from seamline.backbones import causal, causal_loading, causal_onnx, causal_torch, runtimes
from seamline.backbones.onnx_session import open_session
from seamline.backbones.runtimes import Runtime
from seamline.backbones.torch_graph import TorchGraph
from seamline.desktop import tray_menu
from seamline.detect.detector import Detector
from seamline.features import encoder
from seamline.features.hidden_states import by_token
from seamline.profiles import catalogue
from seamline.profiles.profile import Profile
from seamline.service import lifecycle, worker, worker_messages, worker_models
from seamline.training.precisions import threshold_rise

EVERY = ["onnx", "full", "half", "int8", "nf4"]
ON_THE_CPU = Runtime("cpu", "onnx")


@pytest.fixture(scope="module")
def exact(balanced):
    return Detector(balanced.profile, [Runtime("cpu", "full")])


@pytest.fixture
def gpu(monkeypatch):
    """torch sees a CUDA device, and the test says what the encoder does on it."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(TorchGraph, "__init__", lambda *_: None)
    return monkeypatch


def run_out_of_memory(*_, **__):
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB.")


@pytest.mark.parametrize(
    ("precision", "agreement", "layer"),
    [
        ("onnx", 0.995, None),
        ("half", 0.9999, "Linear"),
        ("int8", 0.99, "Linear8bitLt"),
        ("nf4", 0.93, "Linear4bit"),
    ],
)
def test_each_precision_agrees_with_full_precision(exact, precision, agreement, layer):
    other = Detector(exact.profile, [Runtime("cpu", precision)])
    (_, view), (_, true_view) = other.placement.views, exact.placement.views
    ids = view.tokenize([MIXED])[0][:120]
    states, true_states = view.model.states(ids), true_view.model.states(ids)
    assert np.corrcoef(by_token(states).ravel(), by_token(true_states).ravel())[0, 1] > agreement
    assert 0 < np.linalg.norm(states - true_states) < 0.4 * np.linalg.norm(true_states)
    if layer:
        assert type(view.model.network.model.layers[0].mlp.up_proj).__name__ == layer
    assert other.check(MIXED)["verdict"] == "mixed"


@pytest.mark.usefixtures("tiny_hub")
@pytest.mark.parametrize("name", [tiny_models.LLAMA, tiny_models.PHI])
def test_each_architectures_graph_gives_what_transformers_gives(name):
    spec = causal.describe(name)
    assert causal_onnx.supports(spec)
    ids = causal_loading.tokenizer(spec).encode(MIXED).ids[-150:]
    (statistics, states), (true_statistics, true_states) = (
        causal_loading.whole(spec, Runtime("cpu", precision)).run(ids)
        for precision in ("onnx", "full")
    )
    assert statistics[:, :2] == pytest.approx(true_statistics[:, :2], abs=0.1)
    assert np.linalg.norm(states - true_states) < 0.02 * np.linalg.norm(true_states)
    assert causal_loading.cut(spec, ON_THE_CPU).states(ids) == pytest.approx(states, abs=1e-4)


def test_the_cut_model_has_the_whole_ones_states_and_the_early_exit_follows_its_surprisal(balanced):
    view, spec = balanced.placement.views[1], balanced.profile.manifest.perplexity_model
    ids = view.tokenize([MIXED])[0]
    (statistics, states), (true_statistics, _) = (
        causal_loading.whole(spec, Runtime("cpu", precision)).run(ids)
        for precision in ("onnx", "full")
    )
    assert view.model.states(ids) == pytest.approx(states, abs=1e-4)
    for column in (0, 1):
        assert np.corrcoef(statistics[:, column], true_statistics[:, column])[0, 1] > 0.995
    estimated = balanced.judge.heads.probe.exit(by_token(states))[1:, 0]
    assert np.corrcoef(estimated, true_statistics[:, 0])[0, 1] > 0.7


def test_the_encoder_and_its_distances_come_out_the_same_through_torch(fast):
    graph = fast.profile.file("encoder.onnx")
    ids = {"ids": np.array(fast.placement.views[0].tokenize([HUMAN]))}
    outputs = zip(
        TorchGraph(graph, "cpu").run(None, ids), open_session(graph).run(None, ids), strict=True
    )
    for ours, theirs in outputs:
        assert np.abs(ours - theirs).mean() < 0.02 * theirs.std()


def test_the_encoder_keeps_every_tensor_on_its_device(fast):
    # torch's "meta" device refuses a tensor from the CPU as CUDA does, but has no data to return.
    graph = TorchGraph(fast.profile.file("encoder.onnx"), "meta")
    with pytest.raises(NotImplementedError, match="Cannot copy out of meta tensor"):
        graph.run(None, {"ids": np.array([[101, 2000, 102]])})


@pytest.mark.parametrize(
    ("device", "asked", "offered", "order"),
    [
        ("cuda", None, EVERY, "cuda int8, cuda nf4, cpu onnx"),
        ("cuda", None, EVERY[:4], "cuda int8, cpu onnx"),
        ("cuda", None, ["full"], "cuda full, cpu full"),
        ("cuda", "nf4", EVERY, "cuda nf4, cpu onnx"),
        ("mps", None, EVERY, "mps half, cpu onnx"),
        ("mps", None, EVERY[:2], "mps full, cpu onnx"),
        ("cpu", None, EVERY, "cpu onnx"),
    ],
)
def test_a_device_takes_only_precisions_whose_verdicts_hold(device, asked, offered, order):
    expected = [Runtime(*pair.split()) for pair in order.split(", ")]
    assert runtimes.in_order(device, asked, offered) == expected


def test_a_precision_that_is_not_offered_is_refused_with_those_that_are(monkeypatch):
    monkeypatch.setenv("SEAMLINE_PRECISION", "nf4")
    assert runtimes.chosen("mine", EVERY) == [Runtime("cpu", "nf4")]
    with pytest.raises(seamline.SeamlineError, match=r"`mine` have not been shown .* onnx, full"):
        runtimes.chosen("mine", EVERY[:2])


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has CUDA")
def test_a_gpu_that_was_asked_for_and_is_missing_is_an_error(fast, monkeypatch):
    monkeypatch.setenv("SEAMLINE_DEVICE", "cuda")
    with pytest.raises(seamline.SeamlineError, match="finds no cuda device"):
        Detector(fast.profile)


def test_a_model_that_does_not_fit_loads_on_the_cpu_and_says_so(balanced, monkeypatch, caplog):
    monkeypatch.setattr(causal_torch, "load", run_out_of_memory)
    order = [Runtime("cpu", "int8"), Runtime("cpu", "nf4"), ON_THE_CPU]
    assert Detector(balanced.profile, order).check(MIXED) == balanced.check(MIXED)
    assert "so `balanced` runs on the CPU in 8 bits" in caplog.text


def test_checks_that_run_out_of_memory_are_answered_on_the_cpu(balanced, monkeypatch):
    detector = Detector(balanced.profile, [Runtime("cpu", "full"), ON_THE_CPU])
    monkeypatch.setattr(causal_torch.TorchCausalModel, "states", run_out_of_memory)
    monkeypatch.setattr(worker_models, "Detector", lambda *_: detector)
    said, texts = [], {"a": MIXED, "b": long_text(100)}
    process = worker.Worker(queue.SimpleQueue(), said.append)
    for id, text in texts.items():
        process._obey({"type": "check", "id": id, "text": text, "model": "balanced"})
    # In turns, so that the second still holds the old model when the first has moved on.
    while process._jobs:
        for id in list(process._jobs):
            process._advance(id)
    assert {e["id"]: e["result"] for e in said if e["type"] == "result"} == {
        id: balanced.check(text) for id, text in texts.items()
    }
    assert TypeAdapter(list[worker_messages.Event]).validate_python(said) == said
    (moved,) = [event for event in said if event["type"] == "loaded"]
    state = {"status": "ready", "downloads": {}, "deep": "installed"} | moved
    menu = " ".join(item.text for item in tray_menu.items(state, [], False, None))
    assert "Memory ran out" in menu
    assert "Device: the CPU in 8 bits" in menu


@pytest.mark.parametrize("when", ["loading", "reading"])
@pytest.mark.parametrize(
    "error",
    [
        RuntimeError("CUDA error: no kernel image is available for execution on the device\nTo"),
        Exception("cublasLt ran into an error!"),
        TypeError("Cannot convert a MPS Tensor to float64"),
    ],
)
def test_any_error_of_a_gpu_moves_the_model_straight_to_the_cpu(fast, gpu, when, error):
    def fail(*_):
        raise error

    gpu.setattr(TorchGraph, "__init__" if when == "loading" else "run", fail)
    detector = Detector(fast.profile, [Runtime("cuda", "int8"), Runtime("cuda", "nf4"), ON_THE_CPU])
    assert detector.check(MIXED) == fast.check(MIXED)
    assert detector.placement.notice == (
        f"An error came up on the NVIDIA GPU in int8 ({str(error).splitlines()[0]}), "
        "so `fast` runs on the CPU in 8 bits."
    )


def test_a_gpu_whose_results_are_not_numbers_is_given_up(fast, gpu):
    def overflow(_, __, inputs):
        return np.full((*inputs["ids"].shape, len(encoder.OUTPUTS)), np.nan), None

    gpu.setattr(TorchGraph, "run", overflow)
    detector = Detector(fast.profile, [Runtime("cuda"), ON_THE_CPU])
    assert detector.check(MIXED) == fast.check(MIXED)
    assert "not numbers" in detector.placement.notice


def test_a_gpu_that_takes_the_worker_down_is_left_for_the_cpu(home, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("import os; os._exit(134)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("SEAMLINE_DEVICE", "cuda")
    catalogue.use("fast")
    daemon = lifecycle.start()
    eventually(lambda: "exit status 134" in (daemon.health()["message"] or ""))
    with trusted(daemon.port) as client:
        assert client.check(MIXED)["result"]["verdict"] == "mixed"
    assert daemon.health()["device"] == "cpu"
    assert "while it was using the GPU" in daemon.health()["message"]


def test_a_torch_that_cannot_start_leaves_the_cpu_and_says_so(monkeypatch, caplog):
    def fail():
        raise OSError("[WinError 1114] A DLL initialization routine failed")

    monkeypatch.delenv("SEAMLINE_DEVICE")
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(torch.cuda, "is_available", fail)
    assert runtimes.chosen("mine", EVERY) == [ON_THE_CPU]
    assert "WinError 1114" in caplog.text


def test_a_failure_with_nowhere_to_move_to_is_raised_as_it_is(balanced, monkeypatch):
    monkeypatch.setattr(causal_torch, "load", lambda *_, **__: torch.zeros(2) @ torch.zeros(3))
    with pytest.raises(RuntimeError, match="inconsistent tensor size"):
        Detector(balanced.profile, [Runtime("cpu", "full")])


def test_a_precisions_own_threshold_decides_its_verdicts():
    profile = Profile(catalogue.named("balanced"))
    strict = replace(profile.manifest.precisions["onnx"], threshold_rise=100)
    profile.manifest.precisions["onnx"] = strict
    assert Detector(profile).check(MIXED)["verdict"] == "human"


def test_a_raised_threshold_keeps_the_false_alarms_of_noisier_scores():
    rng = np.random.default_rng(0)
    margins, noise = rng.normal(-2.576, 1, 100_000), rng.normal(0.2, 0.5, 100_000)
    rise = threshold_rise(margins[:5000], noise[:100], 0.005)
    assert np.mean(margins + noise > 0) > 0.015
    assert np.mean(margins + noise > rise) == pytest.approx(0.005, abs=0.002)
    assert threshold_rise(margins[:5000], np.zeros(100), 0.005) == 0
