import textwrap

import pytest

from samples import HUMAN, MACHINE, MIXED
from seamline.readers.contents import Block, Contents
from seamline.text.document import prepare

NAME_BLOCK = "Dana Whitlock\nMr. Osei\nEnglish 10\n4 March 2026"


def prose(text):
    return [passage.text for passage in prepare(text).prose]


def skips(text):
    return {passage.skipped for passage in prepare(text).passages} - {None}


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "label",
    [
        "Why heaps matter",
        "Should Schools Teach Sorting at All?",
        "**A Short History of the Heap**",
        "## Why it matters.",
        "Name: Dana Whitlock\nCourse: World history",
        "Dear Ms Osei,",
        "Figure 2. The heap after three insertions, with the root at the top.",
        NAME_BLOCK,
    ],
)
def test_titles_name_blocks_and_captions_are_no_sentences(label, gap):
    text = f"{label}{gap}{HUMAN}\n\n{label}{gap}{MACHINE}"
    assert prose(text) == prose(MIXED)
    assert skips(text) == {"heading"}


@pytest.mark.parametrize(
    "paragraph",
    [
        "It was over.",
        "Why would anyone do that?",
        '"Not today"',
        "There are three reasons why this matters:",
        "Figure 2 shows the heap after three insertions.",
        "The river keeps its counsel\nand the stones keep theirs\nAll night the water turns",
        "\n".join(textwrap.wrap("The United Nations Security Council met in New York today.", 36)),
        "\n\n".join(f"Line {number} of a song that has no stops" for number in range(12)),
    ],
)
def test_short_prose_and_verse_are_no_labels(paragraph):
    assert skips(f"{HUMAN}\n\n{paragraph}\n\n{MACHINE}") == set()


def test_a_documents_unstyled_title_is_skipped_and_its_roles_are_kept():
    parts = [*NAME_BLOCK.split("\n"), HUMAN, "> Not a quotation here.", MACHINE]
    text = "\n\n".join(parts)
    blocks = [Block(at := text.index(part), at + len(part)) for part in parts]
    blocks[-1] = Block(blocks[-1].start, blocks[-1].end, "quotation")
    contents = Contents(text, tuple(blocks))
    assert prose(contents) == [*prose(HUMAN), "> Not a quotation here."]
    assert skips(contents) == {"heading", "quotation"}


def test_tildes_between_scenes_hide_nothing():
    assert prose(f"{HUMAN}\n\n~~~\n\n{MACHINE}\n\n~~~\n\n{HUMAN}") == prose(f"{MIXED} {HUMAN}")


@pytest.mark.parametrize("code", ["~~~sql\nselect the lot\n~~~", "~~~\nrun(x)\ny = 2\n~~~"])
def test_tildes_around_code_are_a_fence(code):
    text = f"{HUMAN}\n\n~~~\n\n{code}\n\n{MACHINE}"
    assert prose(text) == prose(MIXED)
    assert skips(text) == {"code"}


@pytest.mark.parametrize("width", [1, 70])
def test_a_blank_line_after_every_line_or_word_changes_no_sentence(width):
    lines = textwrap.wrap(MIXED, width, break_long_words=False, break_on_hyphens=False)
    assert prose("\n\n".join(lines)) == prose(MIXED)
