"""Texts of known authorship that need nothing outside the clone.

The human paragraphs are from docstrings in Python's library. A model wrote the others.
"""

import ast
import json
import random
import re
import sysconfig
from pathlib import Path

MACHINE_PARAGRAPHS = (
    Path(__file__).with_name("machine_paragraphs.txt").read_text("utf-8").strip().split("\n\n")
)

_MODULES = "difflib pickletools heapq pickle doctest threading smtplib imaplib pdb inspect tempfile"


def _paragraphs(module):
    tree = ast.parse(Path(sysconfig.get_path("stdlib"), f"{module}.py").read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from (" ".join(part.split()) for part in re.split(r"\n\s*\n", node.value))


HUMAN_PARAGRAPHS = [
    paragraph
    for module in _MODULES.split()
    for paragraph in dict.fromkeys(_paragraphs(module))
    if len(paragraph.split()) >= 45 and re.fullmatch(r"[A-Z][^=>\[`*|]+\.", paragraph)
]


def record(*paragraphs, **fields):
    """A document of these paragraphs, with the spans of those that a model wrote."""
    text = "\n\n".join(paragraphs)
    machine = [paragraph for paragraph in paragraphs if paragraph not in HUMAN_PARAGRAPHS]
    spans = [[text.index(part), text.index(part) + len(part)] for part in machine]
    return {"text": text, "machine_spans": spans, **fields}


def write(path, records):
    path.write_text("".join(json.dumps(one) + "\n" for one in records))
    return path


def corpus(groups, seed):
    """Each group has a human text, a machine text and a switch. Its families are made up."""
    rng = random.Random(seed)
    for group in range(groups):
        human, family = rng.sample(HUMAN_PARAGRAPHS, 3), ("claude", "llama", "openai")[group % 3]
        machine = rng.sample(MACHINE_PARAGRAPHS[group % 3 :: 3], 2)
        details = {"group": f"{seed}.{group}", "source": f"source {group % 4}", "task": "write"}
        yield record(*human, family="human", **details)
        yield record(*machine, family=family, **details)
        yield record(human[0], machine[1], family=family, **details)
