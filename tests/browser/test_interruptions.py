"""Pages that change, and daemons that are missing, busy or not what they seem."""

import contextlib
import json
import threading

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from daemons import eventually, trusted, worker, worker_paused
from samples import HUMAN, MACHINE_SENTENCES
from seamline import limits
from seamline.profiles import catalogue
from seamline.service import lifecycle

pytestmark = pytest.mark.browser

CHANGES = {
    "edited": "text.lastChild.firstChild.data = 'Something else '",
    "replaced": "text.innerHTML = text.innerHTML.replaceAll('digital', 'DIGITAL')",
    "inserted": "text.lastChild.firstChild.after('a few more words ')",
}


@contextlib.contextmanager
def check_in_flight(tab):
    with worker_paused():
        expect(tab.start().card).to_contain_text("Waiting for Seamline")
        expect(tab.card.get_by_role("progressbar")).to_be_visible()
        yield


@pytest.mark.parametrize("change", CHANGES)
def test_text_that_changes_during_a_check_is_not_marked(open_tab, change):
    tab = open_tab("dark")
    with check_in_flight(tab):
        tab.page.evaluate(CHANGES[change])
    assert tab.record()["result"]["verdict"] == "mixed"
    assert tab.page.evaluate("CSS.highlights.size") == tab.card.count() == 0


def test_marks_stay_through_other_changes_and_go_when_their_text_does(open_tab):
    tab = open_tab("dark")
    with check_in_flight(tab):
        tab.page.evaluate("text.before('An advertisement')")
    tab.record()
    tab.page.evaluate("text.after('Another')")
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]
    tab.page.evaluate(CHANGES["edited"])
    expect(tab.card).to_have_count(0)
    assert tab.page.evaluate("CSS.highlights.size") == 0


def test_a_page_that_navigates_gets_no_marks_and_the_result_goes_to_the_panel(open_tab, site):
    tab = open_tab("dark")
    with check_in_flight(tab):
        tab.page.goto(site.url("article"))
    assert tab.record()["result"]["verdict"] == "mixed"
    assert tab.page.evaluate("CSS.highlights.size") == tab.card.count() == 0
    badge = f"chrome.action.getBadgeText({{tabId: {tab.id}}})"
    eventually(lambda: tab.chromium.worker.evaluate(badge) == "1")
    expect(tab.panel().locator(".onset")).to_contain_text(MACHINE_SENTENCES[0])


def test_two_tabs_checking_at_once_each_get_their_own_result(open_tab):
    mixed, human = open_tab("article"), open_tab("dark")
    human.page.evaluate("getSelection().selectAllChildren(text.firstChild)")
    with check_in_flight(mixed):
        expect(human.click().card).to_contain_text("Waiting for Seamline")
    expect(human.card).to_contain_text("No sign of machine text")
    expect(mixed.card).to_contain_text("Likely partly")
    assert (mixed.marked("onset"), human.marked("onset")) == (MACHINE_SENTENCES[:1], [])


def test_a_second_check_in_a_tab_replaces_the_first(open_tab):
    tab = open_tab("dark")
    with check_in_flight(tab):
        tab.page.evaluate("getSelection().selectAllChildren(text.firstChild)")
        tab.click()
    assert tab.record()["text"] == HUMAN
    expect(tab.card).to_contain_text("No sign of machine text")


def test_escape_cancels_a_running_check(open_tab):
    tab = open_tab("dark")
    with check_in_flight(tab):
        tab.page.keyboard.press("Escape")
        assert tab.record()["problem"]["code"] == "cancelled"
        eventually(lambda: lifecycle.find().health()["status"] == "ready")
    assert tab.card.count() == 0


def test_a_daemon_that_stops_between_checks_or_during_one_is_started_again(open_tab):
    open_tab("dark").start().record()
    lifecycle.stop()
    assert open_tab("dark").start().record()["result"]["verdict"] == "mixed"

    tab = open_tab("dark")
    with check_in_flight(tab):
        psutil.Process(lifecycle.find().pid).kill()
    assert tab.record()["result"]["verdict"] == "mixed"
    assert tab.marked("onset") == MACHINE_SENTENCES[:1]


def test_the_card_says_when_the_model_is_loading(open_tab):
    tab = open_tab("dark")
    catalogue.use("balanced")
    lifecycle.stop()
    tab.page.evaluate("""() => {
      window.titles = new Set();
      const card = () => document.querySelector("seamline-card")?.shadowRoot;
      setInterval(() => titles.add(card()?.querySelector("h2").textContent), 10);
    }""")
    assert tab.start().record()["result"]["model"] == "balanced"
    assert tab.page.evaluate("titles.has('Loading the model…')")


def test_the_card_says_when_the_daemon_is_busy(open_tab):
    tab = open_tab("dark")
    with worker_paused(), trusted(lifecycle.find().port) as other:
        for number in range(limits.MAX_CHECKS):
            other.send(type="check", id=str(number), text=HUMAN)
            other.receive()
        expect(tab.start().card).to_contain_text("Seamline is busy")
        expect(tab.card).to_contain_text("Try again")


def test_a_frozen_daemon_gives_the_card_an_error_with_advice(open_tab):
    tab, daemon = open_tab("dark"), psutil.Process(lifecycle.find().pid)
    with check_in_flight(tab):
        daemon.suspend()
        try:
            assert tab.record()["problem"]["code"] == "frozen"
        finally:
            daemon.resume()
    expect(tab.card).to_contain_text("Seamline has stopped responding")
    expect(tab.card).to_contain_text("Open Seamline from your applications")
    assert tab.start().record()["result"]["verdict"] == "mixed"


@contextlib.contextmanager
def host_removed(user_data_dir):
    folder = user_data_dir / "NativeMessagingHosts"
    moved = folder.rename(folder.with_suffix(".away"))
    try:
        yield
    finally:
        moved.rename(folder)


@pytest.fixture
def no_daemon_and_no_host(open_tab, user_data_dir):
    """Gives the port that the extension last paired with."""
    assert "result" in open_tab("dark").start().record()
    port = lifecycle.find().port
    # The host goes first, or a request that is still on its way would start the daemon again.
    with host_removed(user_data_dir):
        lifecycle.stop()
        yield port
    worker()


def test_a_failure_to_reconnect_is_not_held_against_the_next_check(open_tab, user_data_dir):
    first, failing, following = (open_tab("dark") for _ in range(3))
    assert "result" in first.start().record()
    with host_removed(user_data_dir):
        lifecycle.stop()
        assert failing.start().record()["problem"]["code"] == "not_installed"
    assert "result" in following.start().record()


def test_the_card_and_the_welcome_page_say_what_to_do_with_no_daemon(
    open_tab, chromium, no_daemon_and_no_host
):
    expect(open_tab("dark").start().card).to_contain_text("run its installer again")
    welcome = chromium.context.new_page()
    welcome.goto(f"chrome-extension://{chromium.extension_id}/panel/welcome.html")
    expect(welcome.locator("#connection")).to_contain_text("not set up for this browser")


def test_pairing_in_the_panel_says_that_it_worked(open_tab, chromium, no_daemon_and_no_host, cli):
    chromium.worker.evaluate("chrome.storage.session.remove('pairing')")
    panel = open_tab("dark").panel()
    expect(panel.get_by_label("Pairing code")).to_be_visible()
    lifecycle.start()
    panel.get_by_label("Pairing code").fill(cli("pair")[1].strip())
    panel.get_by_role("button", name="Pair").click()
    expect(panel.get_by_text("Paired. This browser can now use Seamline.")).to_be_visible()
    expect(panel.get_by_label("Pairing code")).to_be_hidden()
    chromium.worker.evaluate("chrome.storage.local.remove('codePairing')")
    # Stop the daemon, so that the next test pairs afresh and does not reuse this connection.
    lifecycle.stop()


@pytest.mark.parametrize(
    "reply",
    [
        {"type": "challenge", "version": 1, "nonce": "0" * 32, "proof": "0" * 64},
        {"type": "ready", "daemon": "1", "max_characters": 200_000},
    ],
    ids=["false proof", "no proof"],
)
def test_an_impostor_on_the_port_gets_no_text(open_tab, no_daemon_and_no_host, reply):
    heard = []

    def impostor(socket):
        with contextlib.suppress(ConnectionClosed):
            for message in socket:
                heard.append(json.loads(message)["type"])
                socket.send(json.dumps(reply))

    with serve(impostor, "127.0.0.1", no_daemon_and_no_host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert "problem" in open_tab("dark").start().record()
    assert set(heard) == {"hello"}
