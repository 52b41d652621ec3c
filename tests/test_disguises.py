"""Disguises are undone and counted, and honest notation is left alone."""

import re

import pytest

from samples import HUMAN, MACHINE, MACHINE_SENTENCES, MIXED
from seamline.text.characters import Tampering
from seamline.text.document import prepare

PLAIN = f"{MACHINE} To be fair, I'll say a lot about Italy. All of it looks too good. No, I do."
ALPHA, NU, RHO = "\u03b1", "\u03bd", "\u03c1"


def prose(text):
    return [passage.text for passage in prepare(text).prose]


def split_words(gap):
    return re.sub(r"\b([a-z]{3})([a-z]{3,})", rf"\1{gap}\2", PLAIN)


@pytest.mark.parametrize(
    "swaps",
    [
        {"a": ALPHA, "v": NU, "p": RHO},
        {"i": "\u03b9", "u": "\u03c5", "o": "\u03bf", "T": "\u03a4"},
        {"a": ALPHA, "e": "\u0435", "o": "0"},
        {"o": "0"},
        {"l": "I"},
        {"l": "1"},
    ],
    ids=ascii,
)
def test_look_alikes_are_undone_and_each_is_counted(swaps):
    disguised = PLAIN.translate(str.maketrans(swaps))
    assert prose(disguised) == prose(PLAIN)
    assert prepare(disguised).tampering == Tampering(lookalikes=sum(map(PLAIN.count, swaps)))


@pytest.mark.parametrize("blank", "\u3164\u2800\uffa0\u1160\u2009\u2004", ids=ascii)
def test_blanks_for_spaces_are_undone_and_reported(blank):
    disguised = PLAIN.replace(" ", blank)
    assert prose(disguised) == prose(PLAIN)
    assert PLAIN.count(" ") / 2 < prepare(disguised).tampering.invisibles <= PLAIN.count(" ")


@pytest.mark.parametrize("gap", "\u200a\u2009\u2006\u202f\u3164", ids=ascii)
def test_gaps_inside_words_are_closed_and_each_is_counted(gap):
    disguised = split_words(gap)
    assert prose(disguised) == prose(PLAIN)
    assert prepare(disguised).tampering == Tampering(invisibles=disguised.count(gap))


def test_several_disguises_at_once_are_undone():
    disguised = split_words("\u200a").replace(" ", "\u3164").replace("a", ALPHA).replace("o", "0")
    assert prose(disguised) == prose(PLAIN)


HONEST = [
    f"The {ALPHA}-helix of TNF{ALPHA} has a density {RHO} and an energy h{NU} at 5 \u03bcm.",
    f"We plot sin{ALPHA}, cos{ALPHA} and tan{ALPHA} against log{RHO} for the 3\u03c3 band.",
    "The word \u03bb\u03cc\u03b3\u03bf\u03c2 is in the first verse of that book.",
    "She joined the \u0396\u03a4\u0391 house in the spring.",
    "They fitted the RS0232, an A10, the x0a1 board and an i7-1070K at 1e10 Hz with H2O and CO2.",
    "Henry VIII and Elizabeth II are in Part III, and World War I is in volume XII.",
    "We cut it with SalI, BglII and SmaI, as McIntyre of OpenAI said on LinkedIn.",
]


@pytest.mark.parametrize("sentence", HONEST, ids=ascii)
def test_honest_notation_is_unchanged_and_raises_no_alarm(sentence):
    assert prose(sentence) == [sentence]
    assert prepare(" ".join([HUMAN, *HONEST])).tampering == Tampering()


@pytest.mark.parametrize("sentence", HONEST[-3:])
def test_part_numbers_and_numerals_survive_beside_a_disguise(sentence):
    disguised = PLAIN.replace("o", "0").replace("l", "I")
    assert prose(f"{disguised} {sentence}") == [*prose(PLAIN), sentence]


def test_a_typesetters_narrow_spaces_stay_spaces():
    text = "Mr.\u202fSmith ran 10\u2009km at 5\u2009m\u2009s in World\u202fWar\u202fII, in\u200ato."
    assert prose(text) == ["Mr. Smith ran 10 km at 5 m s in World War II, in to."]
    assert prepare(text).tampering == Tampering()


@pytest.mark.parametrize(
    "token",
    [
        " :contentReference[oaicite:3]{index=3}",
        "\ue200cite\ue202turn0search1\ue201",
        "\u30104:0\u2020source\u3011",
        " [cite: 12, 13]",
    ],
    ids=ascii,
)
def test_a_chats_citation_tokens_are_removed_and_are_no_tampering(token):
    document = prepare(" ".join(sentence + token for sentence in MACHINE_SENTENCES))
    assert [passage.text for passage in document.prose] == MACHINE_SENTENCES
    assert (document.citation_tokens, document.tampering) == (4, Tampering())


def test_a_tower_of_combining_marks_is_cut_down():
    document = prepare("a" + "\u0301" * 99999 + "\u0316" * 100000)
    assert document.unfit == "no_prose"
    assert sum(len(passage.text) for passage in document.passages) < 10


@pytest.mark.parametrize("size", [1, 2, 3])
def test_prose_with_a_few_words_to_a_paragraph_gives_the_same_sentences(size):
    text = f"{MIXED} They saw the Empire State Building in New York City. It was tall."
    words = text.split()
    scattered = "\n\n".join(" ".join(words[i : i + size]) for i in range(0, len(words), size))
    assert prose(scattered) == prose(text)
