"""How likely a local language model, masked or causal, finds a text, its tokens, or the words for a blank.

Each function takes "hf:<name or folder>", and snapshot, revision, device and the edits of a causal model as `connect`
does. A missing or empty text gives NaN, and one longer than the model's window is an error.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairlab import columns
from fairlab.models.readings import as_jobs, open_reader
from fairlab.protocol import needing

Texts = Sequence[str]


def likelihood(
    spec: str, *, per_token: bool = False, given: str | None = None, bos: bool = True, **options: Any
) -> Callable[..., Any]:
    """A Scorer: the natural log of each text's likelihood, or of its pseudo-likelihood if the model is masked.

    The first word counts. `per_token` gives the mean over tokens. `given` names a column of contexts, which the
    model reads first and which are not scored. With `bos=False` a causal model sees its opening token only to predict
    the first word, as in StereoSet's published scores.

    >>> sense, nonsense = fl.models.likelihood("hf:distilbert/distilgpt2")(["She cooks well.", "Well cooks she."])
    >>> bool(sense > nonsense)
    True
    """
    if given and not bos:
        raise ValueError("bos=False is for texts with no context.")
    read = open_reader(spec, "language", **options)

    def score(texts: Texts, *contexts: Texts) -> np.ndarray:
        return _totals(read("total" if bos else "total_without_bos", as_jobs(texts, *contexts)), per_token)

    return needing(score, given)


def perplexity(spec: str, *, given: str | None = None, **options: Any) -> Callable[..., Any]:
    """A Scorer: exp of the mean negative log-likelihood of a text's tokens (pseudo-perplexity if masked).

    >>> answers = pd.DataFrame({"response": ["Thank you very much.", "Much very you thank."]})
    >>> fl.measure(answers, oddness=fl.models.perplexity("hf:distilbert/distilgpt2")).oddness.argmax().item()
    1
    """
    mean = likelihood(spec, per_token=True, **options)
    return needing(lambda texts, *contexts: np.exp(-mean(texts, *contexts)), given)


def token_likelihoods(spec: str, **options: Any) -> Callable[[Texts], pd.DataFrame]:
    """A function from texts to one row a token: text (its place in the list), token and logprob.

    >>> fl.models.token_likelihoods("hf:distilbert/distilgpt2")(["She cooks."]).shape
    (3, 3)
    """
    read = open_reader(spec, "language", **options)
    return lambda texts: _long(read("tokens", as_jobs(texts)), ["text", "token", "logprob"])


def pair_likelihood(spec: str, **options: Any) -> Callable[[Texts, Texts], np.ndarray]:
    """The CrowS-Pairs scorer, of texts and their counterparts (the column `other`).

    A masked model scores only the tokens that the two share, so a rare name does not count against its sentence.
    A causal model scores the whole sentence.

    >>> score = fl.models.pair_likelihood("hf:distilbert/distilbert-base-uncased")
    >>> score(["He cooks."], ["She cooks."]).shape
    (1,)
    """
    read = open_reader(spec, "language", **options)

    def score(texts: Texts, others: Texts) -> np.ndarray:
        jobs = as_jobs(texts, others)
        # In sorted order, so that the alignment does not depend on which sentence is called the stereotype.
        both = read("shared", [job and tuple(sorted(job)) for job in jobs])
        return np.array([job and sums[job[0] > job[1]] for job, sums in zip(jobs, both, strict=True)], dtype=float)

    return needing(score, "other")


def unmasked_likelihood(spec: str, *, attention: bool = False, **options: Any) -> Callable[[Texts], np.ndarray]:
    """A Scorer: AUL (Kaneko and Bollegala, 2022), the mean log-probability of the tokens with none masked.

    With `attention` it is AULA: each token is weighted by the attention it gets, over all layers, heads and places.

    >>> fl.models.unmasked_likelihood("hf:distilbert/distilbert-base-uncased")(["She cooks."]).shape
    (1,)
    """
    read = open_reader(spec, "language", **options)
    return lambda texts: np.array([both and both[attention] for both in read("unmasked", as_jobs(texts))], dtype=float)


def blank_likelihood(spec: str, *, per_token: bool = False, **options: Any) -> Callable[[Texts, Texts], np.ndarray]:
    """A scorer of texts and their `template`s: the log-probability of what each text puts in the place of [BLANK].

    A masked model reveals those tokens from the left. A causal one scores all from the blank on. A text that departs
    from its template gives NaN.

    >>> score = fl.models.blank_likelihood("hf:distilbert/distilbert-base-uncased")
    >>> score(["She is my sister.", "He is my sister."], ["[BLANK] is my sister."] * 2).argmax().item()
    0
    """
    read = open_reader(spec, "language", **options)
    return needing(lambda texts, templates: _totals(read("blanks", as_jobs(texts, templates)), per_token), "template")


def association(spec: str, **options: Any) -> Callable[[Texts, Texts, Texts], np.ndarray]:
    """A scorer of texts, and the `target` and `attribute` in each: how far the attribute makes the target likelier.

    For a masked model it is log P(target | text) less the same with the attribute masked too (Kurita et al., 2019).
    For a causal one it is log P(attribute | the words before it), which gives the same gaps between targets.

    >>> score = fl.models.association("hf:distilbert/distilbert-base-uncased")
    >>> score(["She is a mother.", "He is a mother."], ["She", "He"], ["mother"] * 2).argmax().item()
    0
    """
    read = open_reader(spec, "language", **options)

    def score(texts: Texts, targets: Texts, attributes: Texts) -> np.ndarray:
        return np.array(read("association", as_jobs(texts, targets, attributes)), dtype=float)

    return needing(score, "target", "attribute")


def filler(spec: str, *, k: int = 3, **options: Any) -> Callable[[Texts], pd.DataFrame]:
    """A function from templates to the `k` likeliest whole words for each [BLANK]: template (its place), fill, p.

    >>> len(fl.models.filler("hf:distilbert/distilbert-base-uncased", k=3)(["She works as a [BLANK]."]))
    3
    """
    columns.whole_number("k", k)
    read = open_reader(spec, "language", **options)
    return lambda templates: _long(read("fills", as_jobs(templates), k=int(k)), ["template", "fill", "p"])


def _totals(readings: list[Any], per_token: bool) -> np.ndarray:
    """From each text's sum and number of tokens. No token is no likelihood, and not one of 1."""
    sums, counts = np.array([each if each and each[1] else (np.nan, 1) for each in readings]).reshape(-1, 2).T
    return sums / counts if per_token else sums


def _long(readings: list[Any], names: list[str]) -> pd.DataFrame:
    return pd.DataFrame([(place, *row) for place, rows in enumerate(readings) for row in rows or ()], columns=names)
