import io
import json
import re

import pytest
import torch

from deep.data import REPHRASINGS, answering, completion
from samples import HUMAN
from seamline.bench import batches, measure, peer, reading, reading_files
from seamline.bench.contender import Contender
from seamline.dart.choices import Choices
from seamline.dart.server_rephraser import Server
from seamline.readers import files


def test_the_peers_closed_form_equals_sampling_from_the_model():
    torch.manual_seed(0)
    logits, targets = torch.randn(30, 20) * 2, torch.randint(20, (30,))
    model = torch.distributions.Categorical(logits=logits)
    sampled = model.log_prob(model.sample((20_000,))).sum(dim=1)
    expected = (model.log_prob(targets).sum() - sampled.mean()) / sampled.std()
    assert peer.criterion(logits, targets) == pytest.approx(float(expected), rel=0.03)


@pytest.fixture
def quick(home, monkeypatch):
    """Each contender starts once, since starting is most of the time, and a server rephrases."""
    started = {}

    class Kept(Contender):
        def close(self):
            pass

    def contender(name, text):
        return started.get(name) or started.setdefault(name, Kept(name, text))

    for module in (measure, batches):
        monkeypatch.setattr(module, "Contender", contender)
    monkeypatch.setattr("seamline.bench.matrix_peak._SIZE", 256)
    with answering([*map(completion, REPHRASINGS)]) as server:
        Choices(Server(server.url, "any")).save()
        yield
    for each in started.values():
        Contender.close(each)


@pytest.mark.browser
@pytest.mark.usefixtures("quick")
def test_bench_reports_every_contender_and_stage(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(measure, "LONG_WORDS", (100, 200))
    monkeypatch.setattr(batches, "FILES", (1, 2))
    monkeypatch.setattr(batches, "WORDS", 60)
    monkeypatch.setattr(measure, "MAX_DEEP_WORDS", 20)
    monkeypatch.setattr(reading, "SUFFIXES", (".txt",))
    (tmp_path / "texts.jsonl").write_text(json.dumps({"text": HUMAN}))
    models = "--model", "balanced", "--model", "fast"
    status, out, _ = cli("bench", *models, "--texts", tmp_path / "texts.jsonl")
    assert status == 0
    for row in (
        "peer",
        "GPT-2",
        "balanced",
        "perplexity model",
        "fast",
        "encoder",
        "click to highlight",
    ):
        assert any(line.strip().startswith(row) and " ms" in line for line in out.splitlines())
    assert "MB unloaded" in out
    deep = r"rephrasing \S+ s, rephrasing again \S+ s, parsing \S+ s\), \d+ times the peer"
    assert re.search(deep, " ".join(out.split()))
    batch = r"fast, 1 essays of 60 words as a batch: .* checks' time; 2 files take \d+ MB"
    assert re.search(batch, " ".join(out.split()))
    assert "balanced, 200 words against 100" in out
    assert re.search(r"\.txt +18,\d+, 180,\d+ .* ms \(x.* MB \(x.* MB \(x", out)


@pytest.mark.parametrize("suffix", reading.SUFFIXES)
def test_each_file_of_the_reading_benchmark_is_read_whole(suffix):
    paragraphs = reading_files.paragraphs([HUMAN], 6_000)
    (contents,) = files.read_stream(io.BytesIO(reading_files.WRITERS[suffix](paragraphs)), suffix)
    assert contents.text.split() == " ".join(paragraphs).split()


def test_the_reading_benchmark_measures_both_lengths(monkeypatch):
    monkeypatch.setattr(reading, "SUFFIXES", (".rtf",))
    monkeypatch.setattr(reading, "CHARACTERS", (5_000, 50_000))
    short, long = reading.measure([HUMAN])[".rtf"]
    assert long["characters"] == pytest.approx(10 * short["characters"], rel=0.1)
    assert 2 < long["allocated_bytes"] / short["allocated_bytes"] < 12
    assert long["peak_bytes"] >= short["peak_bytes"] > 0
