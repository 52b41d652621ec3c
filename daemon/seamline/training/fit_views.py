"""The fourth stage: fits each view, keeps it in the work folder, and prints how it validates."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download

from seamline.arrays import Floats
from seamline.backbones import encoder_input
from seamline.backbones.causal import CausalSpec
from seamline.backbones.checksums import sha256
from seamline.features import ngrams, style
from seamline.features.columns import ENCODER, STATES
from seamline.features.ngram_heads import NgramHeads
from seamline.features.probe import Probe
from seamline.training import (
    cache,
    corpus,
    encoder,
    encoder_graph,
    extract,
    figures,
    fine_tuning,
    losses,
    mixtures,
    networks,
    ngram_heads,
    probe,
)
from seamline.training.corpus import Text
from seamline.training.encoder import Lesson
from seamline.training.sample import Examples, Parts
from seamline.training.views import Perplexity

# One human text in this many is kept by mining, and one example in this many fits the early exit.
_MINED, _WHOLE_PASSES = 6, 16
_FEWEST_PASSES = 200


def tokenizer(name: str, work: Path) -> Path:
    def write(path: Path) -> None:
        published = encoder_input.load_tokenizer(hf_hub_download(name, "tokenizer.json"))
        published.save(str(path), pretty=False)

    return cache.file(work, "tokenizer.json", write, name)


def tuned_encoder(
    name: str,
    start: Path | None,
    lessons: Sequence[Lesson],
    rate: float,
    validation: Sequence[Text],
    work: Path,
) -> Path:
    """One round of fine-tuning, from the graph `start` or else from the published weights."""
    vocabulary = tokenizer(name, work)
    inputs = (
        *(name, start and sha256(start), rate, corpus.digest(lesson.text for lesson in lessons)),
        [lesson.taught.round(1).tolist() for lesson in lessons if lesson.taught is not None],
        *(encoder, encoder_graph, fine_tuning, losses),
    )

    def write(path: Path) -> None:
        torch.manual_seed(0)
        network, checkpoint = encoder.Network(name), cache.place(work, "encoder.pt", *inputs)
        if start:
            encoder_graph.read(network, start)
        encoder.fit(
            network, encoder_input.load_tokenizer(str(vocabulary)), lessons, rate, checkpoint
        )
        encoder_graph.write(network, path)

    graph = cache.file(work, "encoder.onnx", write, *inputs)
    read = extract.encoded(graph, vocabulary, validation, work, "Validating the encoder")
    figures.report("Encoder", figures.of_view(validation, [r[f"{ENCODER}.machine"] for r in read]))
    return graph


def mined(graph: Path, vocabulary: Path, human: Sequence[Text], work: Path) -> list[Text]:
    read = extract.encoded(graph, vocabulary, human, work, "Mining", with_topology=False)
    return hardest(human, [rows[f"{ENCODER}.machine"] for rows in read], len(human) // _MINED)


def hardest(human: Sequence[Text], machine: Sequence[Floats], count: int) -> list[Text]:
    """Hard negatives: the human texts whose four worst sentences score highest as machine text."""
    doubt = [np.sort(scores)[-4:].mean() for scores in machine]
    return [human[i] for i in np.argsort(doubt, kind="stable")[::-1][:count]]


def perplexity(
    spec: CausalSpec,
    texts: Sequence[Text],
    examples: Examples,
    work: Path,
    teacher: Perplexity | None = None,
) -> Perplexity:
    """Fit the probe. If a `teacher` has the same tokenizer, start from a copy of its probe."""
    runtime, validation = extract.for_fitting(spec), examples.validation
    later = [*validation, *examples.tagger, *examples.known_genres, *examples.new_genres]

    def write(path: Path) -> None:
        read, rest = (
            list(zip(part, extract.states(spec, runtime, part, work, spec.name), strict=True))
            for part in (texts, later)
        )
        network = probe.Authorship([states for _, states in read])
        if teacher:
            theirs = extract.states(teacher.spec, teacher.runtime, texts, work, "Teacher")
            network.imitate(teacher.shipped, zip(theirs, (s for _, s in read), strict=True))

        def validate() -> None:
            scores = network.machine([states for _, states in rest[: len(validation)]])
            figures.report("Probe", figures.of_view(validation, scores))

        network.fit(read, probe.GOING_ON if teacher else probe.SCHEDULE, validate)
        some = texts[: max(len(texts) // _WHOLE_PASSES + 2, _FEWEST_PASSES)]
        exit, agreement = probe.early_exit(list(extract.whole_pass(spec, runtime, some, work)))
        arrays = network.probe(probe.families(read), exit).arrays()
        if not teacher:
            network.fit(read + rest, probe.GOING_ON)
        arrays |= network.probe(probe.families(read + rest), exit).arrays("shipped")
        np.savez(path, allow_pickle=False, agreement=agreement, **arrays)

    copied = teacher and teacher.shipped.tokens.layers[0][1].tolist()
    inputs = spec, runtime, corpus.digest([*texts, *later]), copied, _WHOLE_PASSES, _FEWEST_PASSES
    code = extract, probe, networks, losses, mixtures
    with np.load(cache.file(work, "probe.npz", write, *inputs, *code)) as file:
        probes = Probe.from_arrays(file), Probe.from_arrays(file, "shipped")
        fitted = Perplexity(spec, runtime, *probes, float(file["agreement"]))
    figures.report("Early exit", {"correlation with the whole model": fitted.agreement})
    return fitted


def taught(teacher: Perplexity, texts: Sequence[Text], work: Path) -> list[Lesson]:
    """Lessons that distil the probe into the encoder."""
    read = extract.states(teacher.spec, teacher.runtime, texts, work, "Teacher")
    rows = (teacher.probe.read(states.tokens, [*states.lengths]) for states in read)
    return [
        Lesson(text, np.column_stack([found[f"{STATES}.edited"], found[f"{STATES}.machine"]]))
        for text, found in zip(texts, rows, strict=True)
    ]


def ngram_file(examples: Examples, prose: Sequence[Text], work: Path) -> Path:
    """The family heads also train on the validation sources, since they need many genres."""
    parts, code = examples.parts, (ngram_heads, mixtures, ngrams, style)

    def write(path: Path) -> None:
        authorship = ngram_heads.authorship([*parts.views, *prose])
        ngram_heads.Styles(parts.views + parts.validation).fit(authorship).save(path)

    texts = corpus.digest([*parts.views, *parts.validation, *prose])
    heads = NgramHeads.load(path := cache.file(work, "ngrams.npz", write, texts, *code))
    scores = [
        np.array([heads.opinions([ngrams.hashes(s)])["machine"] for s in text.sentences])
        for text in examples.validation
    ]
    figures.report("N-grams", figures.of_view(examples.validation, scores))
    return path


def blind_to_validation(heads: NgramHeads, parts: Parts, work: Path) -> NgramHeads:
    """`heads`, with the family heads refitted without the validation sources."""

    def write(path: Path) -> None:
        ngram_heads.Styles(parts.views).fit(heads.authorship).save(path)

    inputs = corpus.digest(parts.views), ngram_heads, mixtures, style
    blind = NgramHeads.load(cache.file(work, "blind-ngrams.npz", write, *inputs))
    return replace(blind, authorship=heads.authorship)
