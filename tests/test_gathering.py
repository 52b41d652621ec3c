import io
import json
import os
import zipfile

import pytest

from documents import write_docx, write_zip
from essays import csv_rows
from samples import HUMAN, MACHINE
from seamline import limits
from seamline.submissions.batch import Batch
from seamline.submissions.gathering import Gatherer


def gather(*paths):
    found = Gatherer().paths([str(path) for path in paths])
    return {
        each.own_name: each.error.message if each.error else each.contents.text for each in found
    }


def zipped(members):
    return write_zip(io.BytesIO(), members).getvalue()


def test_every_file_of_a_zip_has_a_row_and_a_macs_litter_has_none(tmp_path):
    docx = write_docx(tmp_path / "essay.docx", [HUMAN]).read_bytes()
    members = {
        "ann/essay.docx": docx,
        "bo/essay": docx,
        "cy.pages/Index.zip": b"",
        "cy.pages/preview.jpg": b"",
        "di.jpg": b"\xff\xd8",
        "eve.zip": zipped({"essay.txt": MACHINE}),
        "ann/": b"",
        "ann/.DS_Store": b"",
        "ann/~$essay.docx": b"",
        "__MACOSX/ann/._essay.docx": b"",
    }
    found = gather(write_zip(tmp_path / "class.zip", members))
    assert "Export To" in found.pop("cy.pages")
    assert "not a kind of file" in found.pop("di.jpg")
    assert found == {"ann/essay.docx": HUMAN, "bo/essay": HUMAN, "eve.zip/essay.txt": MACHINE}


def test_a_members_name_never_becomes_a_path(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    names = ["../out.txt", f"{tmp_path}/out.txt"]
    assert set(gather(write_zip("a.zip", dict.fromkeys(names, HUMAN)))) == set(names)
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.zip"]


@pytest.mark.parametrize("name", ["Jose\u0301.txt".encode(), "José.txt".encode("cp437")])
def test_a_name_is_read_as_a_mac_or_windows_wrote_it(tmp_path, name):
    stand_in = "x" * len(name)
    (tmp_path / "a.zip").write_bytes(zipped({stand_in: HUMAN}).replace(stand_in.encode(), name))
    assert gather(tmp_path / "a.zip") == {"José.txt": HUMAN}


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("MAX_ZIP_MEMBERS", 1, "1 members"), ("MAX_ZIP_BYTES", 100, "Unpacked, it is over")],
)
def test_a_zip_past_a_limit_is_refused_before_any_member_is_unpacked(
    tmp_path, monkeypatch, limit, value, cause
):
    path = write_zip(tmp_path / "a.zip", {"a.txt": HUMAN, "b.txt": HUMAN})
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert cause in gather(path)["a.zip"]


def test_zips_within_a_zip_share_its_limits_and_cannot_nest_deeply(tmp_path, monkeypatch):
    inner = zipped({"a.txt": HUMAN, "deep.zip": zipped({"b.txt": HUMAN})})
    monkeypatch.setattr(limits, "MAX_ZIP_MEMBERS", 5)
    found = gather(write_zip(tmp_path / "all.zip", {"1.zip": inner, "2.zip": inner}))
    assert found["1.zip/a.txt"] == HUMAN
    assert "nested over 2 deep" in found["1.zip/deep.zip"]
    assert "5 members" in found["2.zip"]


def test_a_damaged_or_locked_member_does_not_hide_the_others(tmp_path):
    path = write_zip(tmp_path / "a.zip", dict.fromkeys(["a.txt", "b.txt", "c.txt"], HUMAN))
    data = bytearray(path.read_bytes())
    data[60] ^= 0xFF
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    path.write_bytes(data)
    a, b, c = gather(path).values()
    assert ("damaged" in a, b, "password" in c) == (True, HUMAN, True)
    path.write_bytes(data[:-30])
    assert "cut short" in gather(path)["a.zip"]


def test_an_empty_folder_gets_a_row_and_the_run_goes_on(cli, tmp_path):
    for name in ("ann", "bo"):
        (tmp_path / name).mkdir()
    (tmp_path / "bo" / "essay.txt").write_text(HUMAN)
    os.mkfifo(tmp_path / "bo" / "pipe.txt")
    status, out, _ = cli("check", tmp_path / "ann", tmp_path / "bo", "--csv", "--model", "fast")
    assert (status, [row["verdict"] for row in csv_rows(out)]) == (1, ["error", "human", "error"])
    assert set(gather(tmp_path / "ann", tmp_path / "bo")) == {"ann", "bo/essay.txt", "bo/pipe.txt"}


def test_a_files_name_stays_text_in_the_terminal(cli, tmp_path):
    name = "\x1b[2J[red]a\nb.txt"
    path = write_zip(tmp_path / "a.zip", {name: HUMAN, f"{name}.doc": b""})
    _, out, err = cli("check", path, "--model", "fast")
    assert "\x1b" not in out + err
    assert "[red]a b.txt" in out
    assert "[red]a b.txt.doc" in err
    first, _ = cli("check", path, "--json", "--model", "fast")[1].splitlines()
    assert json.loads(first)["file"] == f"{path}/{name}"


def test_what_a_full_batch_cannot_take_still_has_a_row(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BATCH_CHARACTERS", len(HUMAN))
    batch, path = Batch(), write_zip(tmp_path / "a.zip", {"a.txt": HUMAN, "b.txt": HUMAN})
    for submission in Gatherer().paths([str(path)]):
        batch.add(submission)
    assert [each.error and each.error.code for each in batch.submissions] == [None, "too_long"]
