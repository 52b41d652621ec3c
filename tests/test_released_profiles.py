"""Profiles of format 2 still load, and answer as the release that made them did."""

import io
import json
import subprocess
import sys
import tarfile

import pytest

import seamline
from samples import HUMAN, MACHINE, MIXED, ROOT, long_text
from seamline.profiles import catalogue, library
from seamline.profiles.manifest import Manifest

RELEASE = "6fa2e3d"
TEXTS = [HUMAN, MACHINE, MIXED, long_text(450)]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    paths = "daemon", "models/fast", "models/balanced"
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, *paths], capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs commit {RELEASE} in the clone's history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(files.extractfile(member).read())
    return folder


@pytest.mark.parametrize("name", ["fast", "balanced"])
def test_a_released_profile_answers_as_the_released_code_did(release, name):
    model = str(release / "models" / name)
    script = (
        "import json, sys, seamline; assert 'release' in seamline.__file__; "
        "print(json.dumps([seamline.check(text, sys.argv[1]) for text in json.load(sys.stdin)]))"
    )
    command = [sys.executable, "-c", script, model]
    said = subprocess.check_output(
        command, input=json.dumps(TEXTS), cwd=release / "daemon", text=True
    )
    for text, then in zip(TEXTS, json.loads(said), strict=True):
        now = seamline.check(text, model)
        for field in ("verdict", "spans", "machine_share", "model_version", "false_alarm_rate"):
            assert now[field] == then[field]
        assert now["probability"] == pytest.approx(then["probability"], abs=2e-3)
        for field in ("machine", "surprisal", "dimension"):
            ours, theirs = ([s[field] for s in result["sentences"]] for result in (now, then))
            assert ours == pytest.approx(theirs, abs=0.02)
        if then["source"]:
            assert now["source"]["candidates"][0] == pytest.approx(
                then["source"]["candidates"][0], abs=2e-3
            )
        assert not now["edited"]


def test_a_released_profile_can_be_added_and_stays_in_its_format(release, home):
    name = library.add(release / "models" / "fast", "old")
    assert Manifest.load(catalogue.named(name)).format == 2
    assert seamline.check(MIXED, name)["verdict"] == "mixed"
