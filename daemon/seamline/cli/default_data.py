"""Data that is not part of Seamline, and is looked for beside the clone when no path is given."""

from pathlib import Path

from seamline.errors import SeamlineError

CORPUS = Path("../shared/corpus")
GRAPHS = Path("../shared/amr")
BOUNDARY_TEXTS = Path("../shared/bench/boundary.jsonl")


def corpus(chosen: Path | None) -> Path:
    return chosen or _present(CORPUS, "a corpus", "--corpus PATH (models/README.md has its format)")


def graphs(chosen: Path) -> Path:
    return _present(GRAPHS, "AMR graphs", "--parser DIR") if chosen == GRAPHS else chosen


def _present(default: Path, what: str, option: str) -> Path:
    if not default.exists():
        raise SeamlineError(
            "bad_file",
            f"This command needs {what}, which Seamline does not include, and the default folder "
            f"{default.resolve()} does not exist. Name your own with {option}.",
        )
    return default
