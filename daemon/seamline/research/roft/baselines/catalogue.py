"""The paper's methods by name, with the models that stand in for its own."""

from dataclasses import dataclass, field, replace
from functools import partial

from seamline.research.roft.baselines import chat, classifier, detect_gpt, dimensions, sentences
from seamline.research.roft.baselines.learners import TITLES
from seamline.research.roft.method import Method

PHI = "microsoft/phi-1_5"


@dataclass(frozen=True)
class Models:
    perplexity: dict[str, str] = field(
        default_factory=lambda: {
            "smollm2": "HuggingFaceTB/SmolLM2-135M",
            "gpt2": "openai-community/gpt2",
        }
    )
    embeddings: str = "FacebookAI/roberta-base"
    classifier: str = "distilbert/distilroberta-base"
    perturber: str = "google-t5/t5-small"
    chat: str = "HuggingFaceTB/SmolLM2-360M-Instruct"


def methods(models: Models) -> dict[str, Method]:
    found = {
        "majority": Method("Majority class", sentences.majority),
        "length": Method(f"Sentence length + {TITLES['gb']}", sentences.by_length),
    }
    for key, model in models.perplexity.items():
        for learner, title in TITLES.items():
            found[f"{key}-{learner}"] = Method(
                f"{_short(model)} surprisal + {title}",
                partial(sentences.by_surprisal, model, learner),
                "the paper's models have 1.3 to 7 billion weights",
            )
    found["phd"] = Method("PHD + alignment SVM", partial(dimensions.by_phd, models.embeddings))
    found["tle"] = Method("TLE + best split", partial(dimensions.by_tle, models.embeddings))
    found["roberta"] = Method(
        "RoBERTa + SEP",
        partial(classifier.by_fine_tuning, models.classifier),
        f"{_short(models.classifier)}, for {classifier.EPOCHS} epochs",
        slow=True,
    )
    scorer = next(iter(models.perplexity.values()))
    for learner in ("lr", "gb"):
        found[f"detectgpt-{learner}"] = Method(
            f"DetectGPT + {TITLES[learner]}",
            partial(detect_gpt.by_curvature, scorer, models.perturber, learner),
            f"{detect_gpt.PERTURBATIONS} perturbations by {_short(models.perturber)}, scored by "
            f"{_short(scorer)}; fitted on at most {detect_gpt.TEXTS} texts",
            slow=True,
        )
    found["chat"] = Method(
        "Asking a chat model",
        partial(chat.by_asking, models.chat),
        f"{_short(models.chat)}, not GPT-4",
        slow=True,
    )
    for learner, title in TITLES.items():
        found[f"phi-{learner}"] = Method(
            f"Phi-1.5 surprisal + {title}",
            partial(sentences.by_surprisal, PHI, learner),
            on_request=True,
        )
    return {name: replace(method, identity=(models, method.note)) for name, method in found.items()}


def _short(model: str) -> str:
    return model.rpartition("/")[2]
