import json

import psutil
import pytest

from daemons import eventually, trusted, worker
from samples import HUMAN, MIXED
from seamline.limits import MAX_DEEP_CHECKS
from seamline.service import lifecycle

from .data import REPHRASINGS, SENTENCES


def deep_workers(daemon):
    return [p for p in psutil.Process(daemon.pid).children() if "deep" in " ".join(p.cmdline())]


def test_a_deep_check_tells_its_stages_and_leaves_nothing_behind(daemon, rephraser):
    text, stages = f"{HUMAN} {SENTENCES}", []
    with trusted(daemon.port) as client:
        span = {"start": len(HUMAN) + 1, "end": len(text)}
        client.send(type="deep_check", id="a", text=text, spans=[span])
        while (message := client.receive())["type"] == "progress":
            stages.append(message["stage"])
    assert stages == ["queued", "loading", "rephrasing", "rephrasing_again", "parsing"]
    dart = message["dart"]
    assert json.loads(rephraser.requests[0][1])["messages"][0]["content"].endswith(f": {SENTENCES}")
    assert (dart["rephrasings"], dart["reason"]) == (REPHRASINGS, "no_classifier")
    assert 1 > dart["recall"][0] > dart["recall"][1] > 0
    changes = {(n["concept"], n["change"]) for m in dart["meanings"] for n in m["nodes"]}
    assert {("dog", "lost"), ("bird", "gained"), ("cat", None)} <= changes
    eventually(lambda: not psutil.Process(daemon.pid).children()[1:])
    assert "sleep" not in lifecycle.log_file().read_text()


def test_it_holds_up_no_ordinary_check_and_can_be_cancelled(daemon, rephraser):
    ordinary = worker()
    rephraser.awake.clear()
    with trusted(daemon.port) as client:
        for id in range(MAX_DEEP_CHECKS + 1):
            client.send(type="deep_check", id=str(id), text=SENTENCES)
        assert client.ending()["error"]["code"] == "busy"
        eventually(lambda: rephraser.requests)
        (process,) = deep_workers(daemon)
        assert process.nice() > ordinary.nice()
        assert client.check(MIXED)["result"]["verdict"] == "mixed"
        client.send(type="cancel", id="0")
        ended = client.ending()
        assert (ended["id"], ended["error"]["code"]) == ("0", "cancelled")
        eventually(lambda: not process.is_running())
        eventually(lambda: deep_workers(daemon))[0].kill()
        ended = client.ending()
        assert (ended["id"], ended["error"]["code"]) == ("1", "worker_crashed")
    eventually(lambda: psutil.Process(daemon.pid).children() == [ordinary])


@pytest.mark.parametrize(("start", "end"), [(-1, 5), (5, 5), (0, 1000)])
def test_a_span_that_is_not_in_the_text_is_refused(daemon, start, end):
    with trusted(daemon.port) as client:
        client.send(type="deep_check", id="a", text=SENTENCES, spans=[{"start": start, "end": end}])
        assert client.ending()["error"]["code"] == "bad_request"
