"""Any text classifier from the hub as a Scorer."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from fairlab import columns
from fairlab.models.readings import as_jobs, open_reader
from fairlab.protocol import needing


def classifier(
    spec: str,
    label: str | None = None,
    *,
    long: Literal["mean", "max"] = "mean",
    multi_label: bool | None = None,
    second: str | None = None,
    **options: Any,
) -> Callable[..., Any]:
    """A Scorer: the probability of `label` (by name, in any case), or a frame with a column for every label.

    Labels share a softmax. Each has its own sigmoid if the model is multi-label, which its config says unless
    `multi_label` does, or has one label. A regression model gives its raw score. A text longer than the window is read
    in parts: `long` takes their mean by length, or their max, which suits toxicity. `second` names a column of second
    texts, such as hypotheses. A missing or empty text gives NaN.

    >>> name = "hf:distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    >>> fl.models.classifier(name, "negative")(["That is awful.", "That is lovely."]).round().tolist()
    [1.0, 0.0]
    """
    if long not in ("mean", "max"):
        raise ValueError(f"long must be 'mean' or 'max', not {long!r}.")
    read = open_reader(spec, "labels", **options)

    def score(texts: Sequence[str], *seconds: Sequence[str]) -> Any:
        readings = read("logits", as_jobs(texts, *seconds))
        about = next(filter(None, readings), None) or read("logits", [("",)])[0]  # any reading names the labels
        chosen = None if label is None else _named(label, about["labels"], spec)
        scores = np.full((len(readings), len(about["labels"])), np.nan)
        for row, reading in enumerate(readings):
            if reading and reading["windows"]:
                lengths, logits = zip(*reading["windows"], strict=True)
                each = _activated(np.array(logits), about["task"], multi_label)
                scores[row] = each.max(axis=0) if long == "max" else np.average(each, axis=0, weights=lengths)
        return pd.DataFrame(scores, columns=about["labels"]) if chosen is None else scores[:, chosen]

    return needing(score, second)


def _activated(logits: np.ndarray, task: str | None, multi_label: bool | None) -> np.ndarray:
    if multi_label is None and task == "regression":
        return logits
    apart = task == "multi_label_classification" if multi_label is None else multi_label
    return expit(logits) if apart or logits.shape[1] == 1 else softmax(logits, axis=1)


def _named(label: str, labels: list[str], spec: str) -> int:
    folded = [name.casefold() for name in labels]
    if str(label).casefold() not in folded:
        raise ValueError(f"{spec} has no label {label!r}. {columns.suggest(label, labels)}")
    return labels.index(label) if label in labels else folded.index(label.casefold())
