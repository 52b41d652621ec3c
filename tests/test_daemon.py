import contextlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from daemons import Client, eventually, has_ended, trusted, worker, worker_paused
from samples import HUMAN, MIXED, ROOT, long_text
from seamline import limits
from seamline.service import lifecycle, protocol

LONG = long_text(20_000)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(exclude_categories=()), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
)
TYPES = st.sampled_from(["hello", "auth", "check", "list_models", "use_model", "result"])
NEARLY_RIGHT = st.fixed_dictionaries(
    {"type": TYPES | JSON},
    optional=dict.fromkeys(("id", "text", "model", "name", "nonce"), JSON | st.just("x")),
)


@pytest.fixture
def client(daemon):
    with trusted(daemon.port) as client:
        yield client


def test_a_check_gives_progress_and_then_the_same_result_as_python(client, fast):
    text = f"😀 \ud83d {MIXED}"
    client.send(type="check", id="a", text=text)
    assert client.receive() == {
        "type": "progress",
        "id": "a",
        "stage": "queued",
        "done": 0,
        "total": 0,
    }
    answer = client.ending()
    assert (answer["type"], answer["id"], answer["result"]) == ("result", "a", fast.check(text))


def test_a_check_may_ask_for_quotations_to_be_checked(client):
    text = f"> {MIXED}"
    assert client.check(text)["result"]["unchecked_share"] == 1
    assert client.check(text, quotations=True)["result"]["verdict"] == "mixed"
    assert client.check(text, quotations="yes")["error"]["code"] == "bad_request"


def test_a_pages_notes_are_shown_in_its_report(client):
    result = client.check(MIXED)["result"]
    client.send(type="report", id="r", text=MIXED, result=result, notes=["A frame was left out."])
    assert "A frame was left out." in client.ending()["content"]


def test_a_check_is_answered_by_the_model_that_it_names_or_not_at_all(client):
    assert client.check(MIXED, model="balanced")["result"]["model"] == "balanced"
    assert client.check(MIXED, model="../models/fast")["error"]["code"] == "unknown_model"


def test_a_short_check_does_not_wait_behind_a_long_one_which_can_be_cancelled(client, daemon):
    client.send(type="check", id="long", text=LONG, model="balanced")
    while (step := client.receive())["done"] < 2:
        pass
    assert step["total"] > 100
    assert client.check(MIXED)["id"] == "one"
    client.send(type="cancel", id="long")
    ending = client.ending()
    assert (ending["id"], ending["error"]["code"]) == ("long", "cancelled")
    client.send(type="cancel", id="long")
    assert client.check(HUMAN)["id"] == "one"
    assert daemon.health()["status"] == "ready"
    process = worker()
    eventually(lambda: process.cpu_percent(0.5) < 5, 15)


def test_a_client_that_vanishes_takes_its_checks_with_it(daemon):
    with worker_paused(), trusted(daemon.port) as client:
        client.send(type="check", id="a", text=LONG)
        client.receive()
        assert daemon.health()["status"] == "working"
        client.socket.socket.shutdown(socket.SHUT_RDWR)
        eventually(lambda: daemon.health()["status"] == "ready")


def test_twenty_clients_at_once_each_get_their_own_answer(daemon):
    def ask(number):
        with trusted(daemon.port) as client:
            return client.check(" " * number + MIXED)["result"]["onset"]["start"]

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(ask, range(20))) == [len(HUMAN) + 1 + n for n in range(20)]


def test_a_full_queue_answers_busy_and_every_check_ends_once(client):
    ids = [str(n) for n in range(limits.MAX_CHECKS + 1)]
    with worker_paused():
        for id in ids:
            client.send(type="check", id=id, text=HUMAN)
        refusal = client.ending()
    assert (refusal["id"], refusal["error"]["code"]) == (ids.pop(), "busy")
    assert sorted(client.ending()["id"] for _ in ids) == sorted(ids)
    assert client.check(HUMAN)["id"] == "one"


def test_an_id_in_use_is_refused_without_ending_its_check(client):
    with worker_paused():
        for _ in range(2):
            client.send(type="check", id="a", text=HUMAN)
        assert client.ending()["id"] is None
    assert client.ending()["result"]["verdict"] == "human"


def test_a_connection_too_many_is_told_so(daemon):
    with contextlib.ExitStack() as stack:
        for _ in range(limits.MAX_CONNECTIONS):
            stack.enter_context(trusted(daemon.port))
        assert stack.enter_context(Client(daemon.port)).receive()["error"]["code"] == "busy"


def test_a_text_or_a_message_over_the_limit_is_refused(client):
    assert client.check("😀" * limits.MAX_CHARACTERS)["type"] == "result"
    assert client.check("a" * (limits.MAX_CHARACTERS + 1))["error"]["code"] == "too_long"
    with pytest.raises(ConnectionClosed):
        client.check("a" * limits.MAX_MESSAGE_BYTES)


@given(
    frame=st.binary(max_size=20)
    | st.text(max_size=20)
    | (JSON | NEARLY_RIGHT).map(json.dumps)
    | st.just("[" * 100_000)
)
@settings(max_examples=300)
def test_any_message_gets_exactly_one_answer_and_the_daemon_goes_on(client, frame):
    client.socket.send(frame)
    answer = client.ending()
    assert answer["type"] in ("error", "result", "models")
    assert answer.get("error", {}).get("code") != "internal"
    client.send(type="list_models", id="next")
    assert client.ending()["id"] == "next"


def test_a_crash_of_the_worker_fails_its_check_and_the_next_one_works(client):
    with worker_paused() as process:
        client.send(type="check", id="a", text=MIXED)
        client.receive()
        process.kill()
    assert client.ending()["error"]["code"] == "worker_crashed"
    assert client.check(MIXED)["result"]["verdict"] == "mixed"


def test_memory_is_flat_over_a_thousand_checks(client, daemon):
    """A leak of one short text and its result for each check would show as 10 MB or more."""
    processes, words = (worker(), psutil.Process(daemon.pid)), HUMAN.split()[:52]

    def resident_after(numbers):
        for n in numbers:
            text = " ".join([str(n), *words]) + " " * 10_000
            assert client.check(text)["result"]["probability"] is not None
        return sum(process.memory_info().rss for process in processes)

    settled = resident_after(range(100))
    assert resident_after(range(100, 1100)) - settled < 8_000_000


def test_the_documented_client_messages_are_valid():
    lines = (ROOT / "docs" / "protocol.md").read_text().splitlines()
    # A report's example leaves out the result.
    sent = [line[2:] for line in lines if line.startswith('→ {"type"') and "{…}" not in line]
    assert {protocol.parse(message)["type"] for message in sent} == set(
        "hello pair auth check deep_check install_deep cancel list_models use_model unload "
        "new_code read_page ping".split()
    )


def test_there_is_one_daemon_for_a_user(daemon, cli):
    status, _, err = cli("serve", "--port", "0")
    assert status == 1
    assert "running already" in err
    assert json.loads(cli("status", "--json")[1])["port"] == daemon.port


def test_a_port_in_use_is_named_if_asked_for_and_avoided_if_not(daemon, home, cli):
    status, _, err = cli("serve", "--port", daemon.port)
    assert status == 1
    assert f"Port {daemon.port} cannot be used" in err
    cli("models", "use", "fast")
    assert lifecycle.start().port != daemon.port


def test_even_a_frozen_worker_does_not_outlive_a_killed_daemon(home, cli):
    cli("models", "use", "fast")
    process = worker()
    process.suspend()
    process.parent().kill()
    eventually(lambda: has_ended(process))
    assert "stopped" in cli("status")[1]
