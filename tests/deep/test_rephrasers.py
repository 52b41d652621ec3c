import json

import pytest

from samples import MACHINE, MACHINE_SENTENCES
from seamline.backbones import causal
from seamline.dart import rephrasing
from seamline.dart.choices import Choices
from seamline.dart.local_rephraser import LocalRephraser
from seamline.dart.server_rephraser import Server, ServerRephraser
from seamline.errors import SeamlineError

from .data import CHAT_MODEL, answering, completion

TEXT = MACHINE_SENTENCES[1]
REWORDED = "Such tools let programmers work faster and please the people who use their programs."


def rephrased(url, model="any"):
    ((_, found),) = rephrasing.rephrase(ServerRephraser(Server(url, model)), [TEXT])
    return found


@pytest.fixture(scope="module")
def local():
    return LocalRephraser(causal.describe(CHAT_MODEL))


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("I'm sorry, but I can't help with that request.", "refusal"),
        (" \n", "empty"),
        ("Here is the rewritten paragraph:", "empty"),
        (TEXT, "copy"),
        (f'Rewritten: "{TEXT.upper()}"', "copy"),
        (REWORDED, None),
    ],
)
def test_a_reply_that_cannot_be_scored_is_known(reply, fault):
    assert rephrasing.read(TEXT, reply).fault == fault


@pytest.mark.parametrize("preamble", ["Here is the rewritten paragraph:\n\n", "20-word rewrite: "])
def test_a_preamble_is_no_part_of_the_rephrasing(preamble):
    assert rephrasing.read(TEXT, preamble + REWORDED).sentences == [REWORDED]


def test_an_apology_in_a_story_is_no_refusal():
    story = "I'm sorry that I broke the window, said the boy to his mother."
    assert not rephrasing.read(story, "I am sorry about the window, the boy told his mother.").fault


def test_the_local_model_keeps_to_its_seed_whatever_is_written_beside(local):
    (alone,), (other,) = (dict(local.replies([TEXT], seed)).values() for seed in (0, 1))
    assert dict(local.replies([MACHINE_SENTENCES[0], TEXT], 0))[1] == alone != other
    assert "developers" in alone.lower()


def test_the_local_model_refuses_what_it_would_have_to_cut(local):
    with pytest.raises(SeamlineError, match="tokens, and the rephraser takes"):
        next(local.replies([MACHINE * 10], 0))


def test_a_real_server_rephrases(server):
    ((_, reply),) = ServerRephraser(Server(server, CHAT_MODEL)).replies([TEXT], 0)
    assert "developers" in reply.lower()


def test_a_faulty_reply_is_asked_for_again_with_other_seeds():
    with answering(completion(TEXT)) as server:
        assert rephrased(server.url).fault == "copy"
    sent = [json.loads(body) for _, body in server.requests]
    assert [request["seed"] for request in sent] == [0, 1, 2]
    prompt = f"Please rewrite the following paragraph in 17 words: {TEXT}"
    assert sent[0]["messages"] == [{"role": "user", "content": prompt}]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 404, "it answered 404"),
        (b"", 400, "it answered 400"),
        (b"<html>", 200, "not a chat completion"),
        (b'{"choices": []}', 200, "not a chat completion"),
        (completion([1]), 200, "not text"),
    ],
)
def test_a_server_s_failure_is_named(body, status, cause):
    with answering(body, status) as server, pytest.raises(SeamlineError, match=cause):
        rephrased(server.url)


def test_text_for_a_local_server_goes_to_no_proxy_and_follows_no_redirect(monkeypatch):
    with (
        answering(completion(REWORDED)) as other,
        answering(b"", 302, {"Location": other.url}) as server,
    ):
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(SeamlineError, match="it answered 302"):
            rephrased(server.url)
    assert (len(server.requests), other.requests) == (1, [])


@pytest.mark.parametrize("host", ["192.0.2.1", "localhost.example", "127.0.0.1.example"])
def test_an_address_that_is_not_loopback_needs_consent(cli, home, host):
    """Naming a server sends nothing to it."""
    command = "deep", "rephraser", f"http://{host}/v1", "--model", "any"
    status, _, err = cli(*command)
    assert (status, Choices.load().server) == (1, None)
    assert "--text-may-leave" in err
    assert "leaves this computer" in cli(*command, "--text-may-leave")[1]
    assert Choices.load().server == Server(f"http://{host}/v1", "any", may_leave=True)
    assert "the local model" in cli("deep", "rephraser", "local")[1]


def test_consent_is_asked_for_again_on_use():
    with pytest.raises(SeamlineError, match="would leave it"):
        ServerRephraser(Server("http://192.0.2.1/v1", "any"))


@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "gemma4:cloud", "Mine-Cloud:latest"])
def test_one_of_ollamas_cloud_models_needs_consent_even_on_loopback(cli, home, model):
    with answering(completion(REWORDED)) as server:
        command = "deep", "rephraser", server.url, "--model", model
        status, _, err = cli(*command)
        assert (status, Choices.load().server, "--text-may-leave" in err) == (1, None, True)
        with pytest.raises(SeamlineError, match="runs in Ollama's cloud"):
            rephrased(server.url, model)
        assert server.requests == []
        assert "leaves this computer" in cli(*command, "--text-may-leave")[1]
        assert list(Choices.load().load_rephraser().replies([TEXT], 0)) == [(0, REWORDED)]


def test_a_local_model_with_cloud_in_its_name_needs_no_consent():
    with answering(completion(REWORDED)) as server:
        assert rephrased(server.url, "acme-cloudwriter:7b").sentences == [REWORDED]


def test_a_reasoning_model_is_told_not_to_spend_its_tokens_on_thinking():
    def thinker(request):
        return 200, completion(REWORDED if request.get("reasoning_effort") == "none" else "")

    with answering(thinker) as server:
        assert rephrased(server.url).sentences == [REWORDED]


def test_a_server_that_refuses_reasoning_effort_is_asked_without_it_from_then_on():
    def strict(request):
        return (400, b"") if "reasoning_effort" in request else (200, completion(REWORDED))

    with answering(strict) as server:
        replies = dict(ServerRephraser(Server(server.url, "any")).replies([TEXT, TEXT], 0))
    assert (replies, len(server.requests)) == ({0: REWORDED, 1: REWORDED}, 3)


@pytest.mark.parametrize("url", ["127.0.0.1:11434", "ftp://127.0.0.1", "http://[::1]:port/v1"])
def test_a_malformed_address_is_refused(cli, home, url):
    status, _, err = cli("deep", "rephraser", url, "--model", "any")
    assert status == 1
    assert "is not a server's address" in err


def test_damaged_choices_are_reported_and_not_overwritten(cli, home):
    home.mkdir()
    (home / "deep.json").write_text('{"format": 2}')
    status, _, err = cli("deep", "rephraser", "local")
    assert (status, (home / "deep.json").read_text()) == (1, '{"format": 2}')
    assert "not in format 1" in err
