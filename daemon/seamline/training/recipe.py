"""The stages of training, in their order. The slow ones keep their results in the work folder."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from seamline import settings
from seamline.backbones import causal
from seamline.backbones.checksums import sha256
from seamline.detect.heads import Heads, Scorer
from seamline.features.ngram_heads import NgramHeads
from seamline.profiles.calibration import Calibration
from seamline.profiles.manifest import SHARED_FILES, Manifest
from seamline.profiles.profile import Profile
from seamline.training import (
    cache,
    calibrate,
    corpus,
    evaluate,
    export,
    figures,
    fit_views,
    precisions,
    prose,
    sample,
    source,
    tagger,
)
from seamline.training.corpus import Text
from seamline.training.encoder import Lesson
from seamline.training.plan import Plan
from seamline.training.sample import Examples
from seamline.training.tagger import Seen
from seamline.training.views import Views


@dataclass(frozen=True)
class Run:
    """What every profile of one run is fitted from."""

    plan: Plan
    examples: Examples
    views: Views
    inputs: dict[str, str]
    """A hash of each thing that was read."""
    scorer: Scorer | None = None
    calibration: Calibration | None = None
    """The base profile's scorer and calibration, kept when the probe is a copy of the base's."""


def prepare(data: Path, packages: Path | None, work: Path, plan: Plan, base: Profile | None) -> Run:
    """Draw the examples and fit the views.

    The encoder starts from that of `base`, and is kept unchanged if the plan has no texts for it.
    """
    torch.set_num_threads(settings.threads())
    files = {split: corpus.split_file(data, split) for split in ("train", "calibration")}
    texts = [corpus.read(path, split, work) for split, path in files.items()]
    works = [[*prose.records(packages, split)] if packages else [] for split in files]
    formulaic, long = (corpus.texts_of(records, "prose", work) for records in works)
    examples = sample.examples(texts[0], texts[1], formulaic, long, plan)

    inputs = {path.name: sha256(path) for path in files.values()} | {"prose": cache.digest(works)}
    if base:
        inputs["base"] = base.manifest.version
    if base and not plan.encoder_texts:
        views, scorer = _beside(base, examples, plan, work)
        return Run(
            plan, examples, views, inputs, scorer, base.manifest.calibration if scorer else None
        )
    return Run(plan, examples, _fitted(base, examples, formulaic, plan, work), inputs)


def _fitted(
    base: Profile | None, examples: Examples, formulaic: list[Text], plan: Plan, work: Path
) -> Views:
    def tuned(start: Path | None, lessons: list[Lesson], rate: float) -> Path:
        return fit_views.tuned_encoder(
            plan.encoder, start, lessons, rate, examples.validation, work
        )

    tokenizer = fit_views.tokenizer(plan.encoder, work)
    start = base.file("encoder.onnx") if base else None
    first = tuned(start, [*map(Lesson, examples.encoder)], plan.first_rate)
    hard = fit_views.mined(first, tokenizer, examples.to_mine, work)
    spec = causal.describe(plan.perplexity_model)
    perplexity = fit_views.perplexity(spec, examples.probe + hard, examples, work)
    again = examples.probe[-plan.second_round_texts :] + hard
    encoder = tuned(first, fit_views.taught(perplexity, again, work), plan.second_rate)
    ngrams = fit_views.ngram_file(examples, formulaic, work)
    files = dict(zip(SHARED_FILES, (encoder, tokenizer, ngrams), strict=True))
    return Views(work, files, NgramHeads.load(ngrams), perplexity)


def _beside(
    base: Profile, examples: Examples, plan: Plan, work: Path
) -> tuple[Views, Scorer | None]:
    views, spec = Views.of(base, work), causal.describe(plan.perplexity_model)
    teacher, scorer = views.perplexity, None
    if teacher and teacher.spec.files["tokenizer.json"] == spec.files["tokenizer.json"]:
        scorer = Heads.load(base.file("heads.npz")).scorer
    perplexity = fit_views.perplexity(
        spec, examples.probe, examples, work, teacher if scorer else None
    )
    return replace(views, perplexity=perplexity), scorer


def _scorer(
    views: Views, examples: Examples, held_out: list[Seen], unseen: list[Seen], name: str
) -> Scorer:
    """A first fit, without the validation's sources, is only there to be measured on them."""
    people = views.see(examples.people, "People")
    left_out = {text.group for text in examples.parts.validation}
    known = [seen for seen in people if seen[0].group not in left_out]
    trial = calibrate.Scored.of(unseen, tagger.fit(held_out + known, views.ngrams), views.ngrams)
    figures.report(f"Tagger of {name}", figures.of_scored(trial))
    return tagger.fit(held_out + unseen + people, views.ngrams)


def fit(run: Run, folder: Path) -> None:
    """Make the profile that `folder` is named after."""
    examples, name = run.examples, folder.name
    views = replace(run.views, perplexity=None) if name == "fast" else run.views
    model, ngrams = views.perplexity, views.ngrams

    held_out = views.see(examples.tagger, "Held out")
    unseen = views.see(examples.validation, "Validation")
    scorer = run.scorer or _scorer(views, examples, held_out, unseen, name)

    known = source.Cases.of(held_out + views.see(examples.known_genres, "Known genres"), ngrams)
    blind = fit_views.blind_to_validation(ngrams, examples.parts, views.work)
    new = source.Cases.of(unseen + views.see(examples.new_genres, "New genres"), blind)

    views = views.as_shipped()
    generated = views.see(examples.generated, "Generated")
    heads = Heads(model.shipped if model else None, scorer, source.fit(known))
    naming = source.calibrate(heads.source, source.Cases.of(generated, ngrams), new)

    to_set, to_count = calibrate.halves(views.see(examples.human, "Human"))
    scored = calibrate.Scored.of(generated, scorer, ngrams)
    calibration, margins = calibrate.calibrate(
        scorer, ngrams, to_set, scored, naming, run.calibration
    )
    false_alarms, by_length = evaluate.false_alarms(to_count, scorer, ngrams, calibration)
    misses = evaluate.misses(scored, calibration)
    figures.report(f"False alarms of {name}", asdict(false_alarms))
    figures.report(f"Misses of {name}", {kind: asdict(count) for kind, count in misses.items()})
    some = sample.for_precisions(examples, run.plan.precision_texts)
    compared = precisions.compare(views, some, scorer, calibration, margins)

    hashes, shares = export.weights(folder, views.files, heads)
    Manifest(
        name=name,
        version=cache.digest(hashes, calibration),
        description=export.description(name, views),
        perplexity_model=model.spec if model else None,
        topology=bool(model),
        shares="fast" if shares else None,
        files=hashes,
        calibration=calibration,
        false_alarms=false_alarms,
        recipe={**asdict(run.plan), "corpus": run.inputs},
        precisions=compared,
        false_alarms_by_length=by_length,
        misses=misses,
        surprisal_agreement=model.agreement if model else None,
    ).save(folder)
