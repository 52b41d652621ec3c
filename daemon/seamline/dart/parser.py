"""Sentences to AMR graphs, through amrlib."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import transformers
from amrlib.models.parse_xfm.inference import Inference
from amrlib.models.parse_xfm.penman_serializer import PenmanDeSerializer

from seamline import settings
from seamline.backbones import bfloat16, runtimes
from seamline.errors import SeamlineError, summary
from seamline.features.sema import Graph

BATCH = 16

# These libraries would log parts of the user's text.
for _name in ("amrlib", "penman"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)


class Parser:
    def __init__(self, folder: Path) -> None:
        """`folder` is an amrlib model's. Its amrlib_meta.json names code, and so is not read."""
        self.name = folder.name
        """It includes the weights' hash, and ties a classifier to this parser."""
        self._folder, self._device = folder, runtimes.device()
        torch.set_num_threads(settings.threads())
        transformers.logging.disable_progress_bar()
        self._load()

    def _load(self) -> None:
        try:
            self._amrlib = Inference(
                str(self._folder),
                tok_name_or_path=str(self._folder),
                device=self._device,
                num_beams=1,
                batch_size=BATCH,
                ret_raw_gen=True,
            )
        except Exception as error:
            # transformers has no narrower error for a damaged folder.
            if self._device == "cpu":
                problem = f"The parser in {self._folder} cannot be loaded ({summary(error)})."
                remedy = "Delete it and try again."
                raise SeamlineError("model_unavailable", f"{problem} {remedy}") from error
            self._leave_the_gpu(error)
        # Graphs repeat n-grams, which BART's default settings for summaries forbid.
        self._amrlib.model.generation_config.no_repeat_ngram_size = 0

    def _leave_the_gpu(self, error: Exception) -> None:
        """Load anew, since after some CUDA errors the weights cannot even be copied back."""
        # Only the error's type is logged, since its message might quote the text.
        logging.warning("The GPU failed (%s), so the parser runs on the CPU.", type(error).__name__)
        self._device = "cpu"
        self._load()

    def pieces(self, sentence: str) -> list[str]:
        """Split a sentence that amrlib would truncate, at a comma if it has one."""
        if len(self._amrlib.tokenizer(sentence)["input_ids"]) <= self._amrlib.max_sent_len:
            return [sentence]
        middle, reach = len(sentence) // 2, len(sentence) // 4
        near = sorted(range(middle - reach, middle + reach), key=lambda at: abs(at - middle))
        cuts = (at for mark in (";", ",", " ") for at in near if sentence[at - 1] == mark)
        cut = next(cuts, middle)
        return self.pieces(sentence[:cut].strip()) + self.pieces(sentence[cut:].strip())

    def graphs(self, texts: Sequence[Sequence[str]]) -> list[list[str | None]]:
        """For each text, a graph or None for each piece of its sentences."""
        pieces = [[piece for sentence in text for piece in self.pieces(sentence)] for text in texts]
        distinct = list(dict.fromkeys(piece for text in pieces for piece in text))
        found = {distinct[i]: graph for batch in self.parse(distinct) for i, graph in batch.items()}
        return [[found[piece] for piece in text] for text in pieces]

    def parse(self, sentences: Sequence[str]) -> Iterator[dict[int, str | None]]:
        """Yield batches that map a sentence's index to its PENMAN graph, or to None."""
        order = sorted(range(len(sentences)), key=lambda i: len(sentences[i]))
        for at in range(0, len(order), BATCH):
            batch = order[at : at + BATCH]
            try:
                written = self._write([sentences[i] for i in batch])
            except Exception as error:
                if self._device == "cpu":
                    raise
                self._leave_the_gpu(error)
                written = self._write([sentences[i] for i in batch])
            yield dict(zip(batch, map(notation, written), strict=True))

    def _write(self, sentences: list[str]) -> list[str]:
        with bfloat16.where_faster(self._device):
            written: list[str] = self._amrlib.parse_sents(sentences)
        return written


def notation(written: str) -> str | None:
    """The graph, or None. amrlib accepts any junk, so the output is checked here."""
    if not (written.strip().startswith("(") and written.strip().endswith(")")):
        return None
    graph: str | None = PenmanDeSerializer(written).get_graph_string()
    try:
        return graph if graph and Graph.read(graph) else None
    except ValueError:
        return None
