import re
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samples import GERMAN, HUMAN, MACHINE, MACHINE_SENTENCES, MIXED
from seamline.text.characters import Tampering, fold
from seamline.text.cleaning import clean
from seamline.text.document import prepare
from seamline.text.mapped import Mapped
from seamline.text.sentences import LONGEST_SENTENCE

FRAGMENTS = [
    *"the cat sat Dr. U.S. 3.14 end. Next! why? naïve don't".split(),
    *[" ", "  ", "\n", "\n\n", "\r\n", "\t", "> ", "- ", "1. ", "# ", "```\n", "| a | b |\n"],
    *["**", "_", "[1]", "[a](b)", "http://x.test/y", "--", "...", '"', "(", ")", "References\n"],
    *["😀", "\u200b", "\u00ad", "\u2019", "\u2026", "\ufb01", "\u0430", "\ud83d", "\0", "Â£", "中"],
]
ANY_TEXT = st.one_of(
    st.lists(st.sampled_from(FRAGMENTS), max_size=80).map("".join),
    st.text(st.characters(exclude_categories=()), max_size=300),
)


def prose(text):
    return [passage.text for passage in prepare(text).prose]


def skipped(text):
    return [(p.skipped, text[p.start : p.end]) for p in prepare(text).passages if p.skipped]


@given(ANY_TEXT)
@settings(max_examples=400)
def test_passages_are_in_order_within_the_text_and_never_overlap(text):
    passages = prepare(text).passages
    assert all(0 <= p.start < p.end <= len(text) and p.text for p in passages)
    assert all(a.end <= b.start for a, b in pairwise(passages))


@given(ANY_TEXT)
@settings(max_examples=400)
def test_every_clean_character_maps_to_where_it_came_from(text):
    cleaned = clean(fold(Mapped.of(text))[0])
    assert len(cleaned.text) == len(cleaned.starts) == len(cleaned.ends)
    assert list(cleaned.starts) == sorted(cleaned.starts)
    for character, start, end in zip(cleaned.text, cleaned.starts, cleaned.ends, strict=True):
        origin = text[start:end]
        assert origin
        if character.islower() and origin.isascii():
            assert origin == character


@given(
    st.lists(st.tuples(st.integers(0, len(MIXED)), st.sampled_from("\u200b\u00ad\u2060😀\ud83d")))
)
def test_characters_slipped_in_anywhere_move_the_offsets_and_nothing_else(insertions):
    text = MIXED
    for at, character in insertions:
        text = text[:at] + character + text[at:]
    found = [text[p.start : p.end].encode("ascii", "ignore").decode() for p in prepare(text).prose]
    assert found == [MIXED[p.start : p.end] for p in prepare(MIXED).prose]


@given(st.integers(25, 120), st.sampled_from(["\n", "\r\n", "\r"]))
def test_wrapping_at_any_width_changes_no_sentence(width, newline):
    assert prose(newline.join(textwrap.wrap(MIXED, width))) == prose(MIXED)


@pytest.mark.parametrize(
    ("styled", "plain"),
    [
        ("It\u2019s \u201cfine\u201d\u00a0now\u2026 she said.", 'It\'s "fine" now... she said.'),
        ("A **bold** and _plain_ [link](http://a.test/b) here.", "A bold and plain link here."),
        ("It rained[1] all day.[2, 3][citation needed]", "It rained all day."),
        ("They do n't pay Â£5 , do they ?", "They don't pay £5, do they?"),
        ("Wait\u2014it is the \ufb01rst.", "Wait - it is the first."),
        ("It is \u0430 h\u043ern \u043ef the g\u043eat.", "It is a horn of the goat."),
        ("See https://a.test/b?c=d.", "See URL."),
    ],
)
def test_the_look_of_a_sentence_is_removed(styled, plain):
    assert prose(styled) == [plain]


def test_disguised_letters_are_counted():
    assert prepare("The g\u043e\u0430t a\u200bte it.").tampering == Tampering(2, 1)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffA family 👨\u200d👩\u200d👧 came.",
        "TNF-\u03b1 and NF\u03baB rose.",
        "\u041e\u043d \u0430 \u0434\u043e\u043c",
    ],
)
def test_honest_symbols_and_scripts_are_not_called_tampering(text):
    assert prepare(text).tampering == Tampering()


@pytest.mark.parametrize(
    ("kind", "block"),
    [
        ("code", "```python\n# The first step is the hardest.\n\nrun()\n```"),
        ("code", "def total(rows):\n    result = sum(rows)\n    return result"),
        ("table", "| town | people |\n|---|---|\n| Leeds | 800 |"),
        ("table", "town\tpeople\tyear\nLeeds\t800\t2020"),
        ("quotation", "> " + "\n> ".join(textwrap.wrap(MACHINE))),
        ("quotation", "> " + "\n".join(textwrap.wrap(MACHINE_SENTENCES[0]))),
        ("references", "Smith, J. (2020). Sleep and memory. Journal of Sleep, 12(3), 45-67."),
    ],
)
def test_what_is_not_the_authors_prose_is_skipped_and_shown_so(kind, block):
    text = f"{HUMAN}\n\n{block}\n\n{MACHINE}"
    assert skipped(text) == [(kind, block)]
    assert prose(text) == prose(MIXED)


def test_prose_after_a_reference_list_is_still_read():
    text = f"{HUMAN}\n\nReferences\n\nKnuth (1973). Sorting and Searching.\n\n{MACHINE}"
    assert [kind for kind, _ in skipped(text)] == ["references", "references"]
    assert prose(text) == prose(MIXED)


@pytest.mark.parametrize("opening", ["N = 56. ", "See Forms | A | Help. "])
def test_a_paragraph_is_not_skipped_for_a_few_signs(opening):
    assert prose(opening + MACHINE)[-4:] == MACHINE_SENTENCES


def test_a_fence_that_is_never_closed_hides_nothing():
    assert prose(f"```\n{MIXED}") == prose(MIXED)


def test_a_passage_in_another_language_is_skipped():
    found = skipped(f"{HUMAN} {GERMAN} {MACHINE}")
    assert {kind for kind, _ in found} == {"not_english"}
    assert " ".join(passage for _, passage in found) == GERMAN


def test_list_items_are_sentences_of_their_own():
    assert prose("# Steps\n1. Mix the flour\n2. Bake it") == ["Mix the flour", "Bake it"]


def test_text_without_punctuation_is_cut_up_and_none_is_lost():
    text = re.sub(r"[^a-z ]", "", MIXED.lower() * 3)
    assert max(map(len, prose(text))) <= LONGEST_SENTENCE
    assert " ".join(prose(text)).split() == text.split()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no_prose"),
        ("12 345 678 " * 40, "no_prose"),
        ("```\n" + "x = f(y)\n" * 60 + "```", "no_prose"),
        ("the cat " * 24 + "sat", "too_short"),
        ("the cat " * 25, None),
        (GERMAN * 3, "not_english"),
        ("今天的火车又晚点了。" * 30, "not_english"),
    ],
)
def test_text_that_cannot_be_judged_says_why(text, reason):
    assert prepare(text).unfit == reason
