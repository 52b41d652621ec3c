"""Turns the messages about a web page into the readers' terms, and back."""

from seamline.errors import SeamlineError
from seamline.readers.contents import Block, Contents
from seamline.service import protocol


def read(id: str, markup: str) -> protocol.Page:
    # It is slow to load, and the server process has no use for it.
    from seamline.readers import html

    texts: list[protocol.PageText] = [
        {
            "post": found.contents.post,
            "text": found.contents.text,
            "notes": [*found.contents.notes],
            "blocks": [
                {"start": block.start, "end": block.end, "role": block.role, "elements": [*within]}
                for block, within in zip(found.contents.blocks or (), found.elements, strict=True)
            ],
        }
        for found in html.extract(markup)
    ]
    return {"type": "page", "id": id, "texts": texts}


def contents(request: protocol.Text) -> Contents:
    """Raise unless the request's blocks, if it has any, hold all of its text."""
    text, done = request["text"], 0
    if "blocks" not in request:
        return Contents(text)
    blocks = tuple(Block(b["start"], b["end"], b["role"]) for b in request["blocks"])
    for block in blocks:
        if not done <= block.start < block.end <= len(text) or text[done : block.start].strip():
            raise SeamlineError("bad_request", "The blocks overlap, or leave out some of the text.")
        done = block.end
    if text[done:].strip():
        raise SeamlineError("bad_request", "The blocks leave out the end of the text.")
    return Contents(text, blocks)
