"""Reads a web page: its article, or each of its posts if it is a thread. Nothing is fetched."""

from collections.abc import Iterable
from dataclasses import dataclass

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers import html_article, html_thread
from seamline.readers.builder import Builder
from seamline.readers.contents import Contents
from seamline.readers.html_page import Page, Paragraph
from seamline.readers.html_parser import parse

_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Browsers read Latin-1 as Windows-1252, and an editor that saves in it leaves the label as it was.
_WINDOWS_LABELS = (None, "ascii", "latin_1", *_UNICODE)


@dataclass(frozen=True)
class Extract:
    contents: Contents
    elements: tuple[tuple[int, ...], ...]
    """For each block, the elements that its text lies directly in.

    They are numbered from 0 in the order that they open, as `querySelectorAll("*")` lists them.
    """


def read(data: bytes) -> Contents | list[Contents]:
    limits.require_size(len(data), limits.MAX_MARKUP_BYTES, "Its markup is")
    found = [each.contents for each in extract(decode(data))]
    return found if found[0].post else found[0]


def decode(data: bytes) -> str:
    """Markup in Unicode, or else in the character set that it declares."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(data)
    legacy = "cp1252" if declared in _WINDOWS_LABELS else str(declared)
    match = from_bytes(data, cp_isolation=[*_UNICODE, legacy], preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise SeamlineError(
            "bad_file",
            "It is not text in UTF-8, UTF-16, Windows-1252 or a character set that it declares, "
            "or it holds NUL characters.",
        )
    return str(match)


def whole(markup: str) -> Contents:
    """All that the markup shows, with no article chosen."""
    return _joined(parse(markup).paragraphs).contents


def extract(markup: str) -> list[Extract]:
    """The article, or each post of a thread."""
    page = parse(markup)
    around = html_article.Surroundings(page)
    posts = html_thread.find(page, around)
    article = html_article.choose(page, around, page.within(post.box for post in posts))
    if not (posts and html_thread.is_thread(page, around, posts, article)):
        return [_joined(article, _left_out(page, article))]
    texts = [(post.author, post.body) for post in posts]
    if sum(p.words for p in article if p.is_prose) >= limits.MIN_WORDS:
        texts.insert(0, ("", article))
    limits.require_within_limit(sum(len(p.text) for _, body in texts for p in body))
    return [
        _joined(body, post=f"Post {number}: {author}" if author else f"Post {number}")
        for number, (author, body) in enumerate(texts, 1)
    ]


def _joined(
    paragraphs: list[Paragraph], notes: Iterable[str] = (), post: str | None = None
) -> Extract:
    builder = Builder()
    for paragraph in paragraphs:
        builder.add(paragraph.text, paragraph.role)
    return Extract(builder.contents(notes, post), tuple(p.elements for p in paragraphs))


def _left_out(page: Page, article: list[Paragraph]) -> list[str]:
    chosen = set(article)
    words = sum(p.words for p in page.paragraphs if p.is_prose and p not in chosen)
    if words < limits.MIN_WORDS:
        return []
    return [
        f"Only the page's main text was read. About {words:,} words around it, "
        "such as comments, teasers and notices, were not checked."
    ]
