"""Small files in the format of RoFT's CSVs. The person's part is prose that comes with Python."""

import csv
import random
from pydoc_data.topics import topics

from samples import MACHINE_SENTENCES
from seamline.text.document import prepare

COLUMNS = ["prompt_body", "gen_body", "label", "dataset", "model"]

_PARAGRAPHS = dict.fromkeys(p for topic in topics.values() for p in topic.split("\n\n"))
_PROSE = " ".join(p for p in list(_PARAGRAPHS)[:900] if p[:1].isupper() and p.endswith("."))
_HUMAN = [p.text for p in prepare(_PROSE).prose if 7 <= len(p.text.split()) <= 14]


def rows(count):
    rng = random.Random(0)
    for number in range(count):
        onset = (2, 5, 8, 10)[number % 4]
        yield {
            "prompt_body": "_SEP_".join(rng.sample(_HUMAN, onset)),
            "gen_body": "_SEP_".join(rng.choices(MACHINE_SENTENCES, k=10 - onset)),
            "label": onset - 1,
            "dataset": ("Recipes", "Short Stories")[number // 4 % 2],
            "model": ("gpt2", "davinci")[number // 8 % 2],
        }


def write(path, found, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, COLUMNS, **dialect)
        writer.writeheader()
        writer.writerows(found)
    return path
