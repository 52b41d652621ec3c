import pytest

from daemons import trusted
from samples import HUMAN, MACHINE, MIXED
from seamline.readers import html

PAGE = f"<article><h1>Heaps</h1><p>{HUMAN}</p><blockquote>{MACHINE}</blockquote></article>"


@pytest.fixture
def client(daemon):
    with trusted(daemon.port) as client:
        yield client


def test_a_page_gets_the_result_that_its_saved_file_does(client, fast):
    client.send(type="read_page", id="p", markup=PAGE)
    (page,) = client.ending()["texts"]
    result = client.check(page["text"], blocks=page["blocks"])["result"]
    assert result == fast.check(html.read(PAGE.encode()))
    assert result["verdict"] == "human"


@pytest.mark.parametrize("spans", [[(0, 10)], [(10, len(MIXED))], [(0, 20), (10, len(MIXED))]])
def test_blocks_cannot_leave_text_out_or_overlap(client, spans):
    blocks = [{"start": start, "end": end, "role": "prose"} for start, end in spans]
    assert client.check(MIXED, blocks=blocks)["error"]["code"] == "bad_request"


def test_a_report_says_what_the_result_message_did(client):
    answer = client.check(MIXED)
    client.send(type="report", id="r", text=MIXED, result=answer["result"], title="a/b <i>")
    report, summary = client.ending(), answer["summary"]
    assert report["name"] == "a - b - i - report.html"
    assert "a/b &lt;i&gt;" in report["content"]
    for words in (summary["headline"], summary["lead"], summary["passages"][0]["quotation"]):
        assert words in report["content"]


def test_a_ping_is_answered(client):
    client.send(type="ping", id="q")
    assert client.receive() == {"type": "pong", "id": "q"}
