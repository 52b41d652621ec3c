import resource
import subprocess
import sys

import pytest

from essays import csv_rows
from samples import HUMAN
from seamline.detect.detector import Detector

FAST = ("--model", "fast")


@pytest.fixture
def essays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "essays").mkdir()
    for name in "abc":
        (tmp_path / "essays" / f"{name}.txt").write_text(HUMAN)
    return tmp_path


def verdicts(path):
    return [row["verdict"] for row in csv_rows(path.read_text("utf-8"))]


def listing(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--csv", "missing/out.csv"], "No such file"),
        (["--csv", "folder.csv"], "not a file"),
        (["--csv", "out.csv", "--report", "missing/out.html"], "No such file"),
        (["rows.csv", "--csv", "./rows.csv"], "is to be checked"),
    ],
)
def test_a_destination_is_tried_before_anything_is_checked(cli, essays, monkeypatch, flags, cause):
    (essays / "folder.csv").mkdir()
    (essays / "rows.csv").write_text("mine")
    monkeypatch.delattr(Detector, "check")
    status, _, err = cli("check", "essays", *flags, *FAST)
    assert (status, cause in err) == (1, True)
    assert listing(essays) == ["essays", "folder.csv", "rows.csv"]
    assert (essays / "rows.csv").read_text() == "mine"


@pytest.mark.parametrize("earlier", [None, "An earlier table."])
def test_ctrl_c_keeps_the_finished_rows_and_any_earlier_table(cli, essays, monkeypatch, earlier):
    turns = iter([Detector.check])

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Detector, "check", lambda *args: next(turns, interrupted)(*args))
    if earlier:
        (essays / "out.csv").write_text(earlier)
    status, _, err = cli("check", "essays", "--csv", "out.csv", *FAST)
    kept = essays / ("out.partial.csv" if earlier else "out.csv")
    assert (status, verdicts(kept)) == (130, ["human", "error", "error"])
    assert kept.name in err
    assert not earlier or (essays / "out.csv").read_text() == earlier


def test_a_full_disk_keeps_whole_rows_and_the_earlier_table(cli, essays):
    assert cli("check", "essays", "--csv", "out.csv", *FAST)[0] == 0
    earlier = (essays / "out.csv").read_bytes()
    room = len(earlier) - 20
    run = subprocess.run(
        [sys.executable, "-m", "seamline", "check", "essays", "--csv", "out.csv", *FAST],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (run.returncode, (essays / "out.csv").read_bytes()) == (1, earlier)
    assert (essays / "out.partial.csv").read_bytes() == b"".join(earlier.splitlines(True)[:3])
    assert run.stderr.count("out.csv cannot be written") == 1
    assert "c.txt" in run.stdout


def test_a_table_of_errors_does_not_replace_a_result(cli, essays):
    (essays / "out.csv").write_text("An earlier table.")
    status, _, err = cli("check", "esays", "--csv", "out.csv", *FAST)
    assert (status, "left as it was" in err) == (1, True)
    assert (essays / "out.csv").read_text() == "An earlier table."
    assert listing(essays) == ["essays", "out.csv"]


def test_a_second_run_does_not_check_what_the_first_wrote(cli, essays):
    for _ in range(2):
        flags = "--csv", "essays/out.csv", "--report", "essays/out.html"
        assert cli("check", "essays", *flags, *FAST)[0] == 0
        assert verdicts(essays / "essays" / "out.csv") == ["human"] * 3
