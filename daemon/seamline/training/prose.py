"""Human prose that language models have memorised: manuals, licences, speeches and old books.

It is read from a folder in which the packages that models/README.md lists were unpacked. A work is
wholly in one split. All were written before chat models were in common use.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from seamline.errors import SeamlineError
from seamline.limits import MAX_CHARACTERS
from seamline.readers import html
from seamline.readers.decoding import decode
from seamline.text.document import count_words

_DOCS, _BOOKS = "usr/share/doc", "lib/nltk_data/corpora/gutenberg"
_WORKS = {
    "train": {
        "debian_handbook": f"{_DOCS}/debian-handbook/html/en-US/*.html",
        "debian_policy": f"{_DOCS}/debian-policy/policy.html/ch-*.html",
        "python_guides": f"{_DOCS}/python3.11/html/[fht][aou]*/*.html",
        "python_library": f"{_DOCS}/python3.11/html/library/*.html",
        "django_guides": f"{_DOCS}/python-django-doc/html/[it][no]*/*.html",
        "rust_book": f"{_DOCS}/rust-doc/html/book/ch*.html",
        "gimp_manual": "usr/share/gimp/2.0/help/en/gimp-*.html",
        "anarchist_faq": f"{_DOCS}/anarchism/html/sec*.html",
        "licences": "usr/share/perl5/Software/License/[EIOQSZ]*.pm",
        "austen": f"{_BOOKS}/austen-*.txt",
        "chesterton": f"{_BOOKS}/chesterton-*.txt",
        "childrens_stories": f"{_BOOKS}/b[ru]*.txt",
        "edgeworth": f"{_BOOKS}/edgeworth-*.txt",
    },
    "calibration": {
        "securing_debian": f"{_DOCS}/harden-doc/html/en-US/*.html",
        "debian_faq": f"{_DOCS}/debian/FAQ/*.en.html",
        "r_manuals": "usr/share/R/doc/manual/R-*.html",
        "rustonomicon": f"{_DOCS}/rust-doc/html/nomicon/[a-oq-z]*.html",
        "melville": f"{_BOOKS}/melville-*.txt",
    },
    "test": {
        "common_licences": "usr/share/common-licenses/*",
        "inaugural_addresses": "lib/nltk_data/corpora/inaugural/*.txt",
        "postgresql_manual": f"{_DOCS}/postgresql-doc-15/html/[dimt][dnvu]*.html",
        "developers_reference": "usr/share/developers-reference/*.html",
        "carroll": f"{_BOOKS}/carroll-*.txt",
    },
}
# Pieces of each work, and the range of their lengths in words.
_PIECES = {
    "train": (40, 300, 600),
    "calibration": (8, 600, 5000),
    "test": (14, 600, 5000),
}
_MOST_FILES = 30


def records(root: Path, split: str) -> Iterator[dict[str, Any]]:
    """In the corpus's format. Each is a whole file, or a run of one file's paragraphs."""
    count, shortest, longest = _PIECES[split]
    for work, pattern in _WORKS[split].items():
        rng = random.Random(work)
        paths = sorted(path for path in root.glob(pattern) if not path.is_symlink())
        # A few manuals have a page that is longer than any text that is read.
        paths = [p for p in paths if p.suffix != ".html" or p.stat().st_size < MAX_CHARACTERS]
        if not paths:
            raise SeamlineError("bad_file", f"{root} has no {pattern}. See models/README.md.")
        pieces = [
            (f"{work}/{path.name}/{number // 8}", piece)
            for path in rng.sample(paths, min(len(paths), _MOST_FILES))
            for number, piece in enumerate(_pieces(_text(path), shortest, longest, rng))
        ]
        # Licences are short, and are all kept. Of the rest, stubs and lists of links are not.
        pieces = [p for p in pieces if "licences" in work or count_words(p[1]) >= shortest]
        if work == "common_licences":
            pieces = [(f"{work}/{path.name}", _text(path)) for path in paths]
        for group, text in rng.sample(pieces, min(len(pieces), count)):
            yield {
                "text": text,
                "machine_spans": [],
                "family": "human",
                "group": group,
                "source": work,
            }


def _text(path: Path) -> str:
    text = decode(path.read_bytes())
    if path.suffix == ".html":
        page = html.whole(text)
        prose = [block for block in page.blocks or () if block.role == "prose"]
        return "\n\n".join(page.text[block.start : block.end] for block in prose)
    if path.suffix == ".pm":
        # A Perl module that ends in a licence, with blanks for the year and the holder.
        return re.sub(r"\{\{.*?\}\}", "", text.partition("__LICENSE__")[2])
    return text.replace("\r\n", "\n")


def _pieces(text: str, shortest: int, longest: int, rng: random.Random) -> Iterator[str]:
    paragraphs = text.split("\n\n")[::-1]
    while paragraphs:
        wanted, piece = shortest * (longest / shortest) ** rng.random(), ""
        while paragraphs and wanted > 0:
            wanted -= count_words(paragraphs[-1])
            piece += paragraphs.pop() + "\n\n"
        yield piece
