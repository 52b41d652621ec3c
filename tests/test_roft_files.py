import pytest
from sklearn.model_selection import train_test_split

import roft_files
import seamline
import tiny_models
from samples import MACHINE_SENTENCES, MIXED
from seamline.profiles import catalogue
from seamline.training import roft

SMALL = (
    "--probe-texts 4 --held-out-texts 16 --human-texts 4 --generated-texts 4 --precision-texts 2"
)


@pytest.mark.parametrize(
    "saved",
    [{}, {"encoding": "utf-8-sig", "delimiter": ";"}, {"encoding": "utf-16", "delimiter": "\t"}],
)
def test_the_test_part_is_the_published_fifth_with_its_onsets(tmp_path, saved):
    rows = list(roft_files.rows(40))
    path = roft_files.write(tmp_path / "roft.csv", rows, **saved)
    _, expected = train_test_split(rows, test_size=0.2, random_state=42)
    test, train, calibration = (roft.records(path, s) for s in ("test", "train", "calibration"))
    assert [(r["onset_sentence"] or 10) - 1 for r in test] == [row["label"] for row in expected]
    for record, row in zip(test, expected, strict=True):
        machine = "".join(record["text"][start:end] for start, end in record["machine_spans"])
        assert machine == row["gen_body"].replace("_SEP_", " ")
    assert len(train) + len(calibration) == 32
    assert not {r["group"] for r in train} & {r["group"] for r in calibration}


def test_another_persons_article_is_a_boundary_but_no_machine_text(tmp_path):
    row = next(roft_files.rows(1)) | {"model": "baseline"}
    (record,) = roft.records(roft_files.write(tmp_path / "roft.csv", [row, row]), "test")
    assert (record["onset_sentence"], record["machine_spans"]) == (2, [])


def test_bad_rows_are_named_by_the_line_that_they_start_on(tmp_path):
    rows = list(roft_files.rows(4))
    rows[0]["prompt_body"] += "\nand a second line"
    rows[1]["label"], rows[3]["label"] = 7, ""
    with pytest.raises(seamline.SeamlineError) as raised:
        roft.records(roft_files.write(tmp_path / "roft.csv", rows), "train")
    assert "line 4: its label is '7', but the prompt has 5 sentences" in raised.value.message
    assert "line 6: its label is ''" in raised.value.message


def test_short_rows_are_named_and_left_out_after_the_published_split(tmp_path, caplog):
    rows = list(roft_files.rows(40))
    others, test = train_test_split(range(40), test_size=0.2, random_state=42)
    rows[test[0]] |= {"prompt_body": "Just one.", "gen_body": "And another."}
    rows[others[0]] |= {"prompt_body": "", "gen_body": ""}
    path = roft_files.write(tmp_path / "roft.csv", rows)
    found = {split: roft.records(path, split) for split in ("test", "train", "calibration")}
    openings = [rows[i]["prompt_body"].split("_SEP_")[0] for i in test[1:]]
    assert [r["text"][: r["sentence_starts"][1] - 1] for r in found["test"]] == openings
    assert len(found["train"]) + len(found["calibration"]) == 31
    lines = [message.rpartition(": ")[2] for message in caplog.messages]
    assert lines == [f"{test[0] + 2}.", f"{others[0] + 2}."]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "line 1: the header lacks prompt_body"),
        ("prompt_body,gen_body,dataset,model\n", "line 1: the header lacks label"),
        ("prompt_body,gen_body,label,dataset,model\n\na,b\n", "line 3: it has 2 cells"),
        ('prompt_body,gen_body,label,dataset,model\n"open,b\n', "line 2: unexpected end"),
    ],
)
def test_a_file_of_another_shape_is_refused(tmp_path, cli, content, words):
    (tmp_path / "roft.csv").write_text(content)
    status, _, err = cli("eval", "majority", "--corpus", tmp_path / "roft.csv")
    assert status == 1
    assert words in err


@pytest.mark.usefixtures("tiny_hub")
def test_a_profile_on_any_causal_model_is_trained_added_and_used(tmp_path, cli, home, caplog):
    path = roft_files.write(tmp_path / "roft.csv", roft_files.rows(240))
    command = ["train", "--corpus", path, "--out", tmp_path / "out", *SMALL.split()]
    # Surprisal is estimated by a network that is trained on the probe's texts, so it needs many.
    assert cli(*command, "--perplexity-model", tiny_models.NEOX, "--probe-texts", 200)[0] == 0
    assert "no source will be named" in caplog.text
    assert cli("models", "add", tmp_path / "out" / "neox-1")[0] == 0
    assert cli("models", "use", "neox-1")[0] == 0
    assert [entry["name"] for entry in catalogue.entries() if entry["active"]] == ["neox-1"]
    result = seamline.check(MIXED)
    assert result["model"] == "neox-1"
    surprisal = [sentence["surprisal"] for sentence in result["sentences"]]
    machine = len(MACHINE_SENTENCES)
    assert 0 < max(surprisal[-machine:]) < min(surprisal[:-machine]) < 12
    assert not (result["source"] or {}).get("family")

    status, _, err = cli(*command, "--perplexity-model", tiny_models.BERT)
    assert status == 1
    assert "not a causal language model" in err
