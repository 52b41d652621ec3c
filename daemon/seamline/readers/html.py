"""Reads a web page: its article, or each of its posts if it is a thread. Nothing is fetched."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import chardet
from chardet.registry import lookup_encoding

from seamline import limits
from seamline.errors import SeamlineError
from seamline.readers import decoding, html_article, html_thread
from seamline.readers.builder import Builder
from seamline.readers.contents import Contents
from seamline.readers.html_page import Page, Paragraph
from seamline.readers.html_parser import parse

_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)
# Browsers read Latin-1 as Windows-1252, and an editor that saves in it leaves the label as it was.
_USUAL_CHARSET = re.compile(r"utf.*|ascii|iso8859-1|cp1252")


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
    label = _CHARSET.search(data[:4096])
    declared = label and lookup_encoding(label[1].decode())
    if not declared or _USUAL_CHARSET.fullmatch(declared):
        return decoding.decode(data)
    allowed = ("utf-8", "utf-8-sig", declared)
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=allowed, no_match_encoding=declared
    )
    try:
        return data.decode(found["encoding"] or declared)
    except UnicodeDecodeError as error:
        message = f"It is not text in UTF-8, nor in {declared} as it declares."
        raise SeamlineError("bad_file", message) from error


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
    limits.require_within_file_limit(sum(len(p.text) for _, body in texts for p in body))
    return [
        _joined(body, post=f"Post {number}: {author}" if author else f"Post {number}")
        for number, (author, body) in enumerate(texts, 1)
    ]


def _joined(
    paragraphs: list[Paragraph], notes: Iterable[str] = (), post: str | None = None
) -> Extract:
    builder = Builder()
    for paragraph in paragraphs:
        # A list's marker is what tells its items from headings.
        item = paragraph.box.tag == "li" and paragraph.role == "prose" and paragraph.words > 2
        builder.add(f"- {paragraph.text}" if item else paragraph.text, paragraph.role)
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
