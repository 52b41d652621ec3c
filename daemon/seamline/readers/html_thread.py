"""Finds the posts of a page: boxes of one kind, each with a byline and text of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from seamline.limits import MIN_WORDS
from seamline.readers.html_article import Surroundings
from seamline.readers.html_page import Box, Page, Paragraph, Tally, ends_a_sentence

_POST_TAGS = frozenset("article div li section table tr td".split())
_POST_NAME = re.compile(r"\b(?:post|comment|message|reply|answer|question|review|comtr)\b")
_DISCUSSION = re.compile(r"DiscussionForumPosting|QAPage|Question|Answer|\banswers?\b")
_WHEN = re.compile(
    r"\b\d+ ?[a-z]{1,7}\.? ago\b|\b\d{1,2}:\d\d\b|\b\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\byesterday\b",
    re.IGNORECASE,
)
_LONGEST_BYLINE = 16
_LONGEST_NAME = 60
# Each kind costs a pass over the page, so only those with the most text are tried.
_MOST_KINDS = 12


@dataclass(frozen=True)
class Post:
    box: Box
    paragraphs: list[Paragraph]
    """Its own, without those of the replies inside it."""
    byline: Paragraph | None

    @property
    def author(self) -> str:
        named = (p.author for p in self.paragraphs if p.author and _is_short(p))
        return " ".join(next(named, self.byline.text if self.byline else "").split())[
            :_LONGEST_NAME
        ]

    @property
    def body(self) -> list[Paragraph]:
        """Without the byline, and the links such as "Reply"."""
        return [
            p
            for p in self.paragraphs
            if p is not self.byline and p.role != "hidden" and (p.is_prose or p.linked < 0.5)
        ]

    @property
    def is_teaser(self) -> bool:
        return any(p.role == "heading" and p.is_link for p in self.paragraphs[:3])


def find(page: Page, around: Surroundings) -> list[Post]:
    """The posts of a thread, or the comments or teasers beside an article."""
    words = Tally(
        p.words * (p.is_prose and not never)
        for p, never in zip(page.paragraphs, around.never, strict=True)
    )
    kinds: defaultdict[tuple[str, str], list[Box]] = defaultdict(list)
    for box in page.boxes:
        if (box.tag in _POST_TAGS or "-" in box.tag) and box.end - box.start > 1:
            for name in dict.fromkeys(_kinds(box)):
                kinds[box.tag, name].append(box)
    repeated = [boxes for boxes in kinds.values() if len(boxes) > 1]
    repeated.sort(key=lambda boxes: -sum(map(words, _outermost(boxes))))
    found = (_posts(page, around, boxes) for boxes in repeated[:_MOST_KINDS])
    return max(found, key=_merit, default=[])


def _kinds(box: Box) -> Iterator[str]:
    classes = box.attributes.get("class", "").split()
    yield from classes[:6]
    if number := re.fullmatch(r"(\D+)\d+", box.attributes.get("id", "")):
        yield f"#{number[1]}"
    if box.is_article or not classes:
        yield ""


def _outermost(boxes: list[Box]) -> Iterator[Box]:
    end = 0
    for box in boxes:
        if box.start >= end:
            end = box.end
            yield box


def _merit(posts: list[Post]) -> tuple[int, int]:
    """Of two kinds that hold the same text, the one with more boxes keeps more writers apart."""
    return sum(p.words for post in posts for p in post.paragraphs if p.is_prose), len(posts)


def _posts(page: Page, around: Surroundings, boxes: list[Box]) -> list[Post]:
    own: dict[Box, list[Paragraph]] = {box: [] for box in boxes}
    signed: dict[Box, Paragraph] = {}
    waiting, entered = boxes[::-1], []
    for i, paragraph in enumerate(page.paragraphs):
        while waiting and waiting[-1].start <= i:
            entered.append(waiting.pop())
        while entered and entered[-1].end <= i:
            entered.pop()
        if entered and not around.never[i]:
            own[entered[-1]].append(paragraph)
        # A byline is often in the post's <footer>, which is otherwise left out.
        if entered and _is_byline(paragraph):
            signed.setdefault(entered[-1], paragraph)
    posts = [Post(box, own[box], _byline(box, own[box], signed.get(box))) for box in boxes]
    posts = _without_article([post for post in posts if post.body], around)
    signed_posts = [post for post in posts if post.byline]
    enough = sum(map(_has_text, signed_posts)) > 1 and len(signed_posts) >= 0.7 * len(posts)
    return posts if enough else []


def _has_text(post: Post) -> bool:
    return any(p.role == "prose" for p in post.body)


def _is_short(paragraph: Paragraph) -> bool:
    return paragraph.words <= _LONGEST_BYLINE and not ends_a_sentence(paragraph.text)


def _is_byline(paragraph: Paragraph) -> bool:
    return bool(paragraph.author or paragraph.dated) and _is_short(paragraph)


def _byline(box: Box, own: list[Paragraph], marked: Paragraph | None) -> Paragraph | None:
    if marked and marked.box.tag != "figcaption":
        return marked
    # A section of an essay opens with a heading, which may well be a date.
    opening = [p for p in islice(own, 3) if _is_short(p) and p.role in ("prose", "table")]
    named = bool(_POST_NAME.search(box.names))
    if not (named or box.attributes or box.is_article):
        return None
    dated = next((p for p in opening if _WHEN.search(p.text) and p.words > 3), None)
    return dated or (own[0] if named and opening and opening[0] is own[0] else None)


def _without_article(posts: list[Post], around: Surroundings) -> list[Post]:
    """An article may be of one kind with its comments or teasers, and is then the odd one out."""
    central = [post for post in posts if not (post.is_teaser or around.beside[post.box.start])]
    titled = [post for post in posts if any(p.box.tag == "h1" for p in post.paragraphs)]
    classes = Counter(post.box.attributes.get("class") for post in posts)
    if len(central) == 1:
        return [post for post in posts if post is not central[0]]
    if len(titled) == 1:
        name = titled[0].box.attributes.get("class")
        if name is None or classes[name] == 1:
            return [post for post in posts if post is not titled[0]]
    return posts


def is_thread(page: Page, around: Surroundings, posts: list[Post], rest: list[Paragraph]) -> bool:
    """Whether the posts are the page's own text, rather than remarks on the `rest`."""
    lead = sum(p.words for p in rest if p.is_prose)
    if lead < MIN_WORDS:
        return True
    if any(_DISCUSSION.search(box.attributes.get("itemtype", "")) for box in page.boxes):
        return True
    if all(_DISCUSSION.search(post.box.names) for post in posts):
        return True
    if any(around.beside[post.box.start] or post.is_teaser for post in posts):
        return False
    chosen = set(rest)
    words = Tally(p.words * (p.is_prose and p in chosen) for p in page.paragraphs)
    if articles := [box for box in page.boxes if box.is_article and words(box) * 2 > lead]:
        # The entries of a live report lie inside its article.
        return articles[-1].start <= posts[0].box.start < articles[-1].end
    # What is left may be no more than a forum's notice of its rules.
    return lead * len(posts) < 2 * _merit(posts)[0]
