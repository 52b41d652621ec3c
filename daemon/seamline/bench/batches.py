"""Times a class's essays as one batch beside the same files checked one by one."""

import contextlib
import itertools
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from seamline.bench.contender import Contender
from seamline.bench.measure import Figures
from seamline.bench.reading_files import WRITERS, paragraphs
from seamline.progress import track

FILES = (30, 300)
WORDS = 800
_ROUNDS = 2


def measure(name: str, texts: Sequence[str]) -> Figures:
    """Each number of files has a new process, for its peak memory."""
    fewer, more = FILES
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (_essays(Path(scratch, str(count)), texts, count) for count in FILES)
        with contextlib.closing(Contender(name, texts[0])) as contender:
            # The first reading loads the libraries, and is not timed.
            contender.ask("one_file", str(next(few.iterdir())))
            batches, singles = [], []
            # They take turns, since a machine's speed drifts.
            for _ in track(range(_ROUNDS), f"A batch: {name}"):
                batches.append(contender.ask("batch", str(few)))
                singles += [contender.ask("one_file", str(path)) for path in few.iterdir()]
            small_peak = contender.ask("memory")
        with contextlib.closing(Contender(name, texts[0])) as contender:
            contender.ask("batch", str(many))
            large_peak = contender.ask("memory")
    return {
        "files": [fewer, more],
        "single_seconds": statistics.mean(singles),
        "batch_seconds": statistics.mean(batch["all"] for batch in batches),
        "first_row_seconds": statistics.mean(batch["first"] for batch in batches),
        "peak_bytes": [small_peak, large_peak],
    }


def _essays(folder: Path, texts: Sequence[str], count: int) -> Path:
    folder.mkdir()
    words = itertools.cycle(" ".join(texts).split())
    for number in range(count):
        essay = " ".join(itertools.islice(words, WORDS))
        (folder / f"{number:03}.docx").write_bytes(
            WRITERS[".docx"](paragraphs([essay], len(essay)))
        )
    return folder
