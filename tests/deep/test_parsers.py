import io
import json
import tarfile
from dataclasses import replace
from fractions import Fraction

import amrlib
import pytest
import torch
import transformers

import tiny_models
from samples import MACHINE
from seamline.dart.adapter import Adapter
from seamline.dart.choices import SHIPPED, Choices
from seamline.dart.parser import Parser, notation
from seamline.errors import SeamlineError
from seamline.features import sema
from seamline.training.dart import graphs

from .data import GRAPHS, LONG_GRAPHS, answering, write_graphs


def test_a_trained_parser_survives_its_rounding_is_scored_and_can_be_chosen(
    tiny_hub, cli, home, tmp_path, monkeypatch
):
    monkeypatch.setattr("seamline.training.dart.parser.BASE", tiny_models.T5)
    # It starts from random weights, and so has further to go than t5-small.
    monkeypatch.setattr("seamline.training.dart.parser._RATE", 0.03)
    write_graphs(tmp_path / "graphs.txt")
    write_graphs(tmp_path / "silver.txt", LONG_GRAPHS)
    assert cli("train", "--parser", tmp_path, "--epochs", 100, "--out", tmp_path)[0] == 0
    assert cli("deep", "parser", tmp_path / "parser")[0] == 0
    parser = Choices.load().load_parser()
    assert parser.name.removeprefix("amr-") in Adapter.load(tmp_path / "parser").changes_sha256
    (found,) = parser.graphs([[*GRAPHS]])
    ours, gold = ([sema.Graph.read(g) for g in part if g] for part in (found, GRAPHS.values()))
    assert min(sema.score(ours, gold)) > 0.8
    held_out = Adapter.load(tmp_path / "parser").smatch["test"]["all"]
    assert 0 < held_out["graphs"] < len(GRAPHS) / 2
    assert held_out["smatch"] > 0.5
    assert Adapter.load(tmp_path / "parser").base_commit == tiny_models.COMMIT

    whole = (weights := Choices.load().parser / "model.safetensors").read_bytes()
    weights.write_bytes(whole[:-8] + b"damaged!")
    Adapter.load(tmp_path / "parser").merged(tmp_path / "parser")
    assert weights.read_bytes() == whole


def test_amrlib_itself_loads_the_merged_folder(merged):
    model = amrlib.load_stog_model(str(merged), tok_name_or_path=str(merged), num_beams=1)
    assert "sleep-01" in model.parse_sents(["The dog sleeps."])[0]


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has CUDA")
@pytest.mark.parametrize("loaded", [False, True])
def test_a_gpu_that_fails_in_loading_or_in_parsing_is_left_for_the_cpu(
    merged, monkeypatch, caplog, loaded
):
    monkeypatch.setenv("SEAMLINE_DEVICE", "cpu" if loaded else "cuda")
    parser = Parser(merged)
    if loaded:
        parser._device = parser._amrlib.device = "cuda"
    assert "sleep-01" in parser.graphs([["The dog sleeps."]])[0][0]
    assert caplog.text.count("so the parser runs on the CPU") == 1


def test_a_long_sentence_is_parsed_in_pieces_and_loses_no_word(merged):
    pieces = Parser(merged).pieces(sentence := MACHINE.replace(".", ",") * 2)
    assert len(pieces) > 2
    assert "".join(pieces).replace(" ", "") == sentence.replace(" ", "")


@pytest.mark.parametrize(
    "written", ["", "()", "the cat", "( sleep-01 :ARG0 ( cat", "( sleep-01: cat))"]
)
def test_junk_is_no_graph(written):
    assert notation(written) is None


def test_a_damaged_adapter_is_not_merged(tiny_hub):
    with pytest.raises(SeamlineError, match="is damaged"):
        replace(Adapter.load(SHIPPED), changes_sha256="0" * 64).merged(SHIPPED)


def test_a_bad_graph_is_named_by_its_line(tmp_path):
    write_graphs(path := tmp_path / "graphs.txt")
    path.write_text(path.read_text() + "# ::snt Cut off.\n(c / cut-off-04 :ARG1 (\n")
    with pytest.raises(SeamlineError, match=f"line {3 * len(GRAPHS) + 1}:"):
        graphs.read(tmp_path)


@pytest.fixture(scope="module")
def bart_files(tiny_server):
    """BART's architecture with random weights, laid out as amrlib's archives are."""
    tokenizer = str(tiny_server.folder(tiny_models.BERT))
    task = {"model_name_or_path": tokenizer, "max_in_len": 20, "max_out_len": 8}
    sizes = {f"{side}_{part}": 2 for side in ("encoder", "decoder") for part in SIZES}
    config = transformers.BartConfig(d_model=8, task_specific_params={"parse_amr": task}, **sizes)
    return {
        "model/config.json": config.to_json_string().encode(),
        "model/pytorch_model.bin": saved(
            transformers.BartForConditionalGeneration(config).state_dict()
        ),
        "model/amrlib_meta.json": json.dumps({"inference_module": "unwanted"}).encode(),
    }


SIZES = ("layers", "attention_heads", "ffn_dim")


def saved(content):
    torch.save(content, file := io.BytesIO())
    return file.getvalue()


def archive(files):
    """A file that is given as a string is a link."""
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def install(cli, home, tiny_hub, monkeypatch):
    def run(body, **answer):
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with answering(body, **answer) as server:
            return cli("deep", "parser", "bart", "--url", server.url)

    return run


def test_bart_is_installed_without_its_pickle_or_anything_else(install, bart_files, tmp_path):
    assert install(archive(bart_files | {str(tmp_path / "stray"): b"text"}))[0] == 0
    kept = {path.name for path in Choices.load().parser.iterdir()}
    assert kept == {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    assert not (tmp_path / "stray").exists()
    assert Choices.load().load_parser().graphs([["The cat sleeps."]]) == [[None]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model/pytorch_model.bin": saved({"a": Fraction(1, 2)})}, "other than weights"),
        ({"model/config.json": "amrlib_meta.json"}, "no plain file config.json"),
        ({"model/config.json": b'{"model_type": "bart"}'}, "not an amrlib parser's"),
    ],
    ids=["objects", "link", "config"],
)
def test_an_archive_that_is_not_the_parser_is_refused(install, bart_files, change, cause):
    status, _, err = install(archive(bart_files | change))
    assert (status, Choices.load().parser) == (1, None)
    assert cause in err


def test_a_failed_download_installs_nothing(install, bart_files):
    whole = archive(bart_files)
    assert "cut short" in install(whole[:1000], headers={"Content-Length": len(whole)})[2]
    assert "not a whole .tar.gz" in install(whole[:1000])[2]
    assert "404" in install(b"", status=404)[2]
    assert Choices.load().parser is None
