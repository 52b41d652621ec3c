import io
import re

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samples import HUMAN, HUMAN_PARAGRAPHS, MACHINE, MIXED, ROOT
from seamline import SeamlineError, limits
from seamline.readers import files, html
from seamline.text.document import prepare

TYPESET = MIXED.replace("'", "\u2019") + " The café\u2014at last\u2014paid £5."
ESSAY = HUMAN_PARAGRAPHS[:3]
STORY = "".join(f"<p>{paragraph}</p>" for paragraph in ESSAY)
MENU = "".join(f'<li><a href="/{name}">{name}</a>' for name in ("World", "Sport", "Science"))
SAVED_PAGES = ROOT.parent / "shared" / "cases" / "saved-pages"


def read(markup, encoding="utf-8"):
    return files.read_stream(io.BytesIO(markup.encode(encoding)), ".HTML")


def prose(text):
    return [passage.text for passage in prepare(text).prose]


def scored(markup):
    (contents,) = read(markup)
    return prose(contents)


def blocks(contents):
    return [(block.role, contents.text[block.start : block.end]) for block in contents.blocks]


def site(content, after=""):
    return f"<title>News</title><div><ul>{MENU}</ul></div><div>{content}</div>{after}"


@pytest.mark.parametrize("label", ["", "<meta charset=utf-8>", "<meta charset=iso-8859-1>"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_page_is_read_in_any_usual_encoding_whatever_its_label(label, encoding):
    assert read(f"{label}<p>{TYPESET}", encoding)[0].text == TYPESET


@pytest.mark.parametrize(
    ("charset", "word"),
    [("windows-1251", "Толстой"), ("shift_jis", "東京"), ("macintosh", "café"), ("latin2", "Łódź")],
)
def test_a_declared_character_set_is_used_unless_the_page_was_saved_again_as_utf8(charset, word):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={charset}">'
    for encoding in (charset, "utf-8"):
        assert read(f"{meta}<p>{HUMAN} {word}", encoding)[0].text == f"{HUMAN} {word}"


def test_a_page_gives_what_it_shows_and_the_role_of_each_block():
    body = TYPESET.replace("pivotal", "<b>pivo</b>tal<sup><a>4</a></sup><!-- no -->")
    (contents,) = read(
        f"<title>No</title><script>no()</script><nav>No</nav><h2>On heaps.</h2><p>\n\n{body}</p>"
        "<figure><figcaption>A heap.</figcaption></figure><div hidden>No</div>"
        "<blockquote><p>One.</p><p>Two.</p></blockquote><pre><code>Three.</code></pre>"
        "<table><tr><td>Four.<td>Five.</table><ol class=references><li>Six.</ol>"
    )
    assert blocks(contents) == [
        ("heading", "On heaps."),
        ("prose", TYPESET),
        ("heading", "A heap."),
        ("quotation", "One."),
        ("quotation", "Two."),
        ("code", "Three."),
        ("table", "Four."),
        ("table", "Five."),
        ("references", "Six."),
    ]


@pytest.mark.parametrize(
    "hiding",
    [
        "hidden",
        'style="display: none"',
        'style="mso-hide:all"',
        'style="color:#FFF"',
        'style="font-size:1.0pt"',
        'style="opacity:0"',
        "class=c1",
    ],
)
def test_words_hidden_in_an_essay_are_reported_and_not_scored(hiding):
    disguised = MACHINE.replace("a pivotal", f"a <span {hiding}>two words</span>pivotal")
    document = prepare(read(f"<style>.c1{{color:#ffffff}}</style><p>{disguised}")[0])
    assert [passage.text for passage in document.prose] == prose(MACHINE)
    assert document.tampering.hidden_words == 2


@pytest.mark.parametrize(
    "opening",
    [
        "<body style='background:#000;color:white'>",
        "<style>.a{display:none} .a.open{display:block}</style><div class='a open'>",
        "<style>@media print{.a{display:none}}</style><div class=a>",
    ],
)
def test_text_that_only_seems_hidden_is_read(opening):
    assert scored(f"{opening}<p>{HUMAN}") == prose(HUMAN)


@pytest.mark.parametrize(
    "layout",
    [
        "<table role=presentation><tr><td>{}<tr><td>{}<tr><td>{}</table>",
        "<table><tr><td>{}<td>{}<tr><td><td>{}</table>",
        "<font>{}<br>\n<br><font>{}<br><br><font>{}",
        "<pre>{}\r\n\r\n{}\r\n\r\n{}</pre>",
        "<form><div>{}</div><div class=extra>{}</div></form><ul><li>{}</ul>",
        "<p>{}</p></body></html><p>{}</p><section id=related-work><h2>Related work</h2><p>{}",
    ],
)
def test_an_essay_loses_nothing_however_it_is_laid_out(layout):
    assert scored(layout.format(*ESSAY)) == prose("\n\n".join(ESSAY))


def test_a_sentence_in_a_table_of_answers_is_prose():
    answer = "A heap keeps its smallest item at the root."
    (contents,) = read(f"<table><tr><th>Part<th>Answer<tr><td>1<td>{answer}</table>")
    assert [text for role, text in blocks(contents) if role != "table"] == [answer]


def test_an_essay_saved_by_word_or_google_docs_is_read_without_its_reviewers_comments():
    word = (
        f"<div class=WordSection1><p class=MsoTitle>Heaps, again.</p><p class=MsoNormal>{HUMAN}"
        '<a href="#_msocom_1">[JD1]</a><o:p></o:p></p><p><![if !supportLists]>'
        "<span style='mso-list:Ignore'>o&nbsp;</span><![endif]>It is short.</p></div>"
        f"<div style='mso-element:comment-list'><p>{MACHINE}</p></div>"
    )
    docs = (
        f'<body class="c2 doc-content"><p class="c1 title">Heaps</p><p><span>{HUMAN}</span><sup>'
        '<a href="#cmnt1">[a]</a></sup></p><p><span>It is short.</span></p>'
        f'<div class=c3><p><a href="#cmnt_ref1">[a]</a><span>{MACHINE}</span></p></div>'
    )
    assert scored(word) == scored(docs) == [*prose(HUMAN), "It is short."]


@pytest.mark.parametrize("article", ["<article>{}</article>", "<div class=story>{}</div>"])
@pytest.mark.parametrize(
    "other",
    [
        f"<footer><p>{MACHINE}</p></footer>",
        f"<aside><p>{MACHINE}</p></aside>",
        f"<div role=dialog><p>{MACHINE}</p></div>",
        f"<div id=cookieNotice><p>{MACHINE}</p></div>",
        f"<ol class=comment-list>{f'<li><p>Ann, 2 hours ago<p>{MACHINE * 3}' * 4}</ol>",
        f"<div class=x><div>ann · 2h ago</div><p>{MACHINE}</p></div>" * 4,
        f"<article><h3><a href=/next>Next</a></h3><p>{MACHINE}</p></article>" * 2,
    ],
    ids=["footer", "aside", "dialog", "cookies", "comments", "unnamed-comments", "teasers"],
)
def test_an_article_is_read_alone_and_a_note_says_so(article, other):
    (contents,) = read(site(article.format(f"<h1>Heaps</h1>{STORY}"), other))
    assert prose(contents) == prose("\n\n".join(ESSAY))
    assert "were not checked" in contents.notes[0]


def test_a_dialog_is_read_if_it_is_all_there_is_but_a_cookie_banner_never():
    assert scored(f"<p>Inbox</p><dialog open><p>{HUMAN}</p></dialog>") == prose(HUMAN)
    assert scored(f"<div id=app></div><div role=dialog>We use cookies. {MACHINE}</div>") == []


@pytest.mark.parametrize(
    "post",
    [
        "<article><header><a>{}</a> <time>3 May</time></header><p>{}</p><footer>Reply</article>",
        "<div class='c comment'><div>{} · 1h ago</div><p>{}</p><p><a href=#>Reply</a></div>",
        "<table class=post><tr><td><b class=username>{}</b><td>{}</table>",
        "<div class=comment><p class=author>{}</p><p>{}</p>",
    ],
    ids=["articles", "divs", "tables", "nested-replies"],
)
def test_a_thread_gives_each_post_apart(post):
    texts = {"ann": HUMAN, "bob": MACHINE, "cy": "Thanks, that helped."}
    markup = "".join(post.format(*each) for each in texts.items())
    posts = read(site(f"<h1>Ask anything</h1>{markup}", f"<aside>{MIXED}</aside>"))
    assert [contents.text for contents in posts] == list(texts.values())
    assert [contents.post.split()[:3] for contents in posts] == [
        ["Post", f"{number}:", name] for number, name in enumerate(texts, 1)
    ]


def test_a_question_is_a_post_beside_its_answers():
    answer = f"<div class=answer><p>{MACHINE}</p><p class=author>bob</p></div>"
    posts = read(site(f"<div class=question><p>{HUMAN}</p></div>{answer * 2}"))
    assert [contents.text for contents in posts] == [HUMAN, MACHINE, MACHINE]


def test_the_entries_of_a_live_report_are_not_taken_for_its_comments():
    entry = f"<div class=entry><time>10:30</time><p>{MACHINE}</p></div>"
    posts = read(site(f"<article><p>{HUMAN}</p>{entry * 2}</article>"))
    assert [contents.text for contents in posts] == [HUMAN, MACHINE, MACHINE]


def test_dated_sections_of_one_text_are_no_thread():
    days = (
        f"<div class=day><h2>On May {n}, 1990</h2><p>{p}</p></div>" for n, p in enumerate(ESSAY)
    )
    assert scored("".join(days)) == prose("\n\n".join(ESSAY))


def test_each_block_names_the_elements_that_hold_its_text():
    markup = (
        f"<html><head><title>News</title></head><body><nav><ul>{MENU}</ul></nav><div hidden>"
        f"<p>No</p></div><article><p>{HUMAN}<br><em>Yes.</em></p>{STORY}</article></body></html>"
    )
    elements = list(lxml.html.fromstring(markup).iter())
    (found,) = html.extract(markup)
    assert [[elements[n].text for n in numbers] for numbers in found.elements] == [
        [HUMAN, "Yes."],
        *([paragraph] for paragraph in ESSAY),
    ]


def test_a_fragment_can_be_read_whole():
    contents = html.whole(f"<article><p>{HUMAN}</p></article><footer>{MACHINE}</footer>")
    assert blocks(contents) == [("prose", HUMAN), ("prose", MACHINE)]


@pytest.mark.parametrize("tag", ["<font>", "<div>", "<table><tr><td>"])
def test_tags_that_are_never_closed_lose_nothing(tag):
    assert scored(f"<p>{HUMAN}</p>{tag * 3000}{MACHINE}") == prose(MIXED)


@pytest.mark.parametrize(
    ("start", "unit", "count", "cause"),
    [
        ("", "<div>", 100_000, "nested"),
        ("", "<br>", 500_001, "500,000 elements"),
        (f"<main><ul>{MENU}</ul>", "<p>Go on.</p>", 9000, "too many to find its article"),
        ("<p>", "word ", limits.MAX_FILE_CHARACTERS // 4, "2,000,000 characters"),
        ("", " ", limits.MAX_MARKUP_BYTES + 1, "10 MB"),
    ],
    ids=["deep", "elements", "parts", "text", "bytes"],
)
def test_markup_past_a_limit_is_refused_and_not_cut(start, unit, count, cause):
    with pytest.raises(SeamlineError, match=cause):
        read(start + unit * count)


PIECES = (
    "<p> </p> <div> </div> <article> </article> <main> <li> <table> <td> </table> <pre> <code> "
    "<br> <h1> </h1> <nav> </nav> <a/href=x> </a> <i/hidden> </i> <x-post> <time> </html> <sup> "
    "<div/class=comment> <style> </style> &nbsp; &#1; \0 \u27e67\u27e7 \ud800 \n"
).split(" ")


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, " ", "ann 2h ago", "It is so.", HUMAN]), max_size=40))
def test_any_tangle_of_tags_gives_blocks_that_can_be_traced(pieces):
    for found in html.extract("".join(pieces)):
        assert len(found.elements) == len(found.contents.blocks)
        assert all(found.elements)


def share_in(text, other):
    """The share of the words of `text` that lie in a run of four that `other` has too."""
    words, others = (re.findall(r"\w+", each.lower()) for each in (text, other))
    runs = {tuple(others[i : i + 4]) for i in range(len(others))}
    starts = [i for i in range(len(words)) if tuple(words[i : i + 4]) in runs]
    return len({i + k for i in starts for k in range(4)}) / len(words)


@pytest.mark.skipif(not SAVED_PAGES.is_dir(), reason=f"needs the pages in {SAVED_PAGES}")
def test_on_real_pages_the_article_is_what_is_scored():
    right = 0
    for path in SAVED_PAGES.glob("*.html"):
        article = path.with_suffix(".txt").read_text(encoding="utf-8")
        text = " ".join(prose(files.read(path)[0]))
        right += share_in(text, article) >= 0.9 and share_in(article, text) >= 0.7
    assert right >= 14


def test_a_page_with_nothing_but_a_hidden_link_has_no_prose():
    assert scored("<main><a href=/x><span hidden>Home</span></a></main>") == []
