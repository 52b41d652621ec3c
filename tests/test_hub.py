"""Fetching from the hub, in this process and on small files. test_downloads.py runs commands."""

import email.utils
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import huggingface_hub
import pytest
from filelock import FileLock

import hubs
from daemons import eventually
from samples import MIXED
from seamline import SeamlineError
from seamline.backbones import causal, causal_onnx, converted, download
from seamline.backbones import hub as models
from seamline.backbones.checksums import File, sha256
from seamline.detect.detector import Detector
from seamline.profiles import catalogue
from seamline.profiles.manifest import Manifest


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with hubs.serve(monkeypatch, tmp_path) as server:
        server.folder = tmp_path / "published"
        server.folder.mkdir()
        (weights := server.folder / "model.safetensors").write_bytes(bytes(range(256)) * 400)
        files = {weights.name: File(sha256(weights), weights.stat().st_size)}
        server.spec = causal.CausalSpec("maker/small", (1,), files, "c" * 40)
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "assets")
        # A session reads the proxies once.
        huggingface_hub.close_session()
        yield server
    huggingface_hub.close_session()


@pytest.mark.parametrize(("commit", "revision"), [("c" * 40, "c" * 40), (None, "main")])
def test_files_come_from_the_pinned_commit_or_without_one_from_main(hub, commit, revision):
    replace(hub.spec, commit=commit).fetch()
    assert [path for path, _ in hub.visits] == [
        f"/maker/small/resolve/{revision}/model.safetensors"
    ]


def test_pinning_a_commit_downloads_nothing_again(hub):
    folder = replace(hub.spec, commit=None).fetch()
    assert (hub.spec.fetch(), len(hub.requests)) == (folder, 1)


@pytest.mark.parametrize("name", ["balanced", "thorough"])
def test_shipped_profiles_are_pinned_and_load_without_their_commit_too(name, tmp_path):
    stored = json.loads((catalogue.named(name) / "manifest.json").read_bytes())
    assert len(bytes.fromhex(stored["perplexity_model"].pop("commit"))) == 20
    (tmp_path / "manifest.json").write_text(json.dumps(stored))
    assert Manifest.load(tmp_path) == Manifest.load(catalogue.named(name))


def test_a_new_profile_is_pinned_to_the_commit_that_its_files_came_from():
    spec = causal.describe(hubs.SPEC.name)
    config = huggingface_hub.try_to_load_from_cache(spec.name, "config.json", revision=spec.commit)
    assert len(spec.commit) == 40
    assert sha256(Path(config)) == spec.files["config.json"].sha256


def test_a_download_waits_as_long_as_it_is_told_to(hub, caplog):
    hub.refusals = [(429, {"Retry-After": "1"})]
    assert hub.spec.fetch() == hub.spec.cached()
    (_, refused), (_, served) = hub.visits
    assert served - refused >= 1
    assert "waits 1 s, since the server answered 429" in caplog.text


def test_a_wait_is_understood_in_each_of_its_forms():
    soon = email.utils.formatdate(time.time() + 100, usegmt=True)
    assert download.asked_wait({"Retry-After": soon}) == pytest.approx(100, abs=10)
    assert download.asked_wait({"RateLimit": '"resolvers";r=0;t=55'}) == 56
    assert download.asked_wait({"Retry-After": "soon"}) is None


def test_a_wait_of_hours_is_an_error_that_says_how_long(hub):
    hub.refusals = [(503, {"Retry-After": "7200"})]
    with pytest.raises(SeamlineError, match=r"503 .* asks to wait 120 minutes"):
        hub.spec.fetch()


def test_a_download_goes_through_an_http_proxy(hub, monkeypatch):
    monkeypatch.setenv("http_proxy", hub.url)
    hub.spec.fetch()
    assert hub.visits[0][0].startswith(f"{hub.url}/maker/small")


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_download_goes_through_a_socks_proxy(hub, monkeypatch, scheme):
    with hubs.socks_proxy(hub) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        assert hub.spec.fetch() == hub.spec.cached()
    assert proxy.served == 1


@pytest.mark.parametrize("refusals", [[], [(429, {"Retry-After": "300"})]])
def test_removing_a_model_stops_all_who_download_it_while_the_server_is_silent(hub, refusals):
    hub.fault, hub.refusals, told = "silent", list(refusals), ([], [])
    with ThreadPoolExecutor() as pool:
        downloads = [pool.submit(hub.spec.fetch, lambda n, _, t=t: t.append(n)) for t in told]
        eventually(lambda: all(told) and hub.requests)
        models.remove(hub.spec.name, hub.spec.files)
        assert [each.exception(30).code for each in downloads] == ["cancelled"] * 2
    assert not list(models.root().rglob("*.part"))


def test_another_programs_stuck_download_is_not_waited_for_without_end(hub, monkeypatch):
    monkeypatch.setattr(models, "_STALLED_SECONDS", 0.1)
    with (
        FileLock(hub.spec.own_folder() / "download.lock"),
        pytest.raises(SeamlineError, match="another program began to download it, and is stuck"),
    ):
        hub.spec.fetch()


def test_a_conversion_that_finds_the_disk_full_says_so(tmp_path):
    with pytest.raises(SeamlineError, match=r"could not be converted.* the disk is full"):
        converted.ensure([tmp_path / "graph.onnx"], lambda: Path("/dev/full").write_text("graph"))


def test_a_converted_file_with_no_checksum_is_made_again_once(tmp_path):
    path, made = tmp_path / "graph.onnx", []
    path.write_text("of unknown health")
    for _ in range(2):
        converted.ensure([path], lambda: made.append(path.write_text("new")))
    assert (path.read_text(), len(made)) == ("new", 1)


def test_a_damaged_conversion_is_found_and_never_scores(balanced, cli, home, tmp_path, monkeypatch):
    spec = balanced.profile.manifest.perplexity_model
    graphs, name = causal_onnx.graphs_folder(spec), f"cut-{'-'.join(map(str, spec.layers))}.onnx"
    source = spec.fetched()
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path)
    causal_onnx.graphs_folder(spec).mkdir(parents=True)
    for file in spec.files:
        (spec.own_folder() / file).symlink_to((source / file).resolve())
    graph = causal_onnx.graphs_folder(spec) / name

    def damage():
        for file in graphs.glob(f"{name}*"):
            shutil.copy(file, graph.parent)
        with graph.open("r+b") as file:
            file.seek(100_000_000)
            file.write(bytes(20_000))

    damage()
    status, said, _ = cli("doctor")
    assert (status, f"FAULT: balanced: {graph} is damaged" in said) == (1, True)
    assert f"{graph} was damaged" in cli("models", "pull", "balanced")[2]
    assert not graph.exists()
    damage()
    assert Detector(balanced.profile).check(MIXED) == balanced.check(MIXED)
    assert converted.damaged(spec.own_folder()) == []
