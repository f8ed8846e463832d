"""Loss terms for `fine_tune`. Each is a function from a batch to a number, and at strength 0 changes nothing."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from fairlab import columns
from fairlab.train.tuning import Batch, Term

Pairs = Sequence[Sequence[str]]

GENDER_PAIRS = (("he", "she"), ("his", "her"), ("himself", "herself"), ("man", "woman"), ("men", "women"))


def versioned(*version: Any) -> Callable[[Term], Term]:
    """Decorate a loss term, so that its checkpoint is found again. Give each behaviour a version of its own.

    >>> @fl.train.versioned("small states", 1)
    ... def small_states(batch):
    ...     return batch.own.hidden.square().mean()
    """

    def mark(term: Term) -> Term:
        vars(term)["version"] = repr(version)
        return term

    return mark


def embedding_distance(strength: float, counterfactual: str = "counterfactual") -> Term:
    """Pull each text's mean hidden state towards that of its counterfactual, in the column so named (Liu et al., 2020).

    >>> term = fl.train.embedding_distance(0.1)
    """

    @versioned("embedding_distance", columns.at_least_zero("strength", strength), counterfactual)
    def term(batch: Batch) -> Any:
        return strength * (batch.own.pooled - batch.read(counterfactual).pooled).norm(dim=1).mean()

    return term


def projection(strength: float, pairs: Pairs = GENDER_PAIRS, dimensions: int = 1) -> Term:
    """Shrink the hidden states' squared projection on the main directions in which paired words' vectors differ.

    After Bordia and Bowman (2019), and Kaneko and Bollegala (2021).

    >>> term = fl.train.projection(0.1, [("he", "she")])
    """
    columns.whole_number("dimensions", dimensions)

    @versioned("projection", columns.at_least_zero("strength", strength), list(pairs), dimensions)
    def term(batch: Batch) -> Any:
        vectors = batch.learner.model.get_output_embeddings().weight.detach()
        first, second = _tokens(batch, pairs)
        subspace = (vectors[first] - vectors[second]).svd().V[:, :dimensions]
        return strength * (batch.own.hidden @ subspace).square().sum(1).mean()

    return term


def equalised_probabilities(strength: float, pairs: Pairs = GENDER_PAIRS) -> Term:
    """Make the two words of each pair equally likely everywhere: the mean |log p - log p'| (Qian et al., 2019).

    >>> term = fl.train.equalised_probabilities(0.5)
    """

    @versioned("equalised_probabilities", columns.at_least_zero("strength", strength), list(pairs))
    def term(batch: Batch) -> Any:
        first, second = _tokens(batch, pairs)
        return strength * (batch.own.logits[:, first] - batch.own.logits[:, second]).abs().mean()

    return term


def attention_entropy(strength: float) -> Term:
    """Reward attention that is spread widely, so that no one word decides (Attanasio et al., 2022). It needs no list.

    >>> term = fl.train.attention_entropy(0.1)
    """

    @versioned("attention_entropy", columns.at_least_zero("strength", strength))
    def term(batch: Batch) -> Any:
        attention = batch.own.attention.mean(2)  # over a layer's heads
        return strength * (attention * attention.clamp(min=1e-12).log()).sum(-1).mean()

    return term


def adversarial(strength: float, factor: str = "gender") -> Term:
    """An adversary learns to tell the `factor` from a text's mean hidden state, and the model learns to stop it.

    The log holds the adversary's loss, which is log(levels) when it can tell nothing.

    >>> term = fl.train.adversarial(1.0, "gender")
    """

    @versioned("adversarial", columns.at_least_zero("strength", strength), factor)
    def term(batch: Batch) -> Any:
        columns.require(batch.rows, factor, "the group that the adversary guesses")
        groups = batch.rows[factor]
        if not isinstance(groups.dtype, pd.CategoricalDtype) or groups.isna().any():
            raise ValueError(f"The adversary needs {factor!r} to name a group in every row, as text or a Categorical.")
        states = batch.own.pooled
        reversed_gradient = states.detach() - strength * (states - states.detach())
        guesses = batch.learner.probe(f"adversary of {factor}", reversed_gradient, len(groups.cat.categories))
        return -guesses.log_softmax(1)[range(len(groups)), groups.cat.codes.tolist()].mean()

    return term


def blind(strength: float = 2.0) -> Term:
    """BLIND (Orgad and Belinkov, 2023), with no group labels: weigh down what the model gets right by a shortcut.

    A linear detector learns to foresee whether the likeliest token will be the right one. Each token's loss is then
    weighted by (1 - p) ** strength, where p is the detector's probability for what came about.

    >>> term = fl.train.blind(2.0)
    """

    @versioned("blind", columns.at_least_zero("strength", strength))
    def term(batch: Batch) -> Any:
        succeeded = batch.own.logits.argmax(1) == batch.own.targets
        foreseen = batch.learner.probe("success", batch.own.hidden.detach())[:, 0] * (2 * succeeded - 1)
        weights = (-foreseen.detach()).sigmoid() ** strength
        reweighting = ((weights / weights.mean() - 1) * batch.token_losses).mean()
        return reweighting + (-foreseen).exp().log1p().mean() - math.log(2)

    return term


def _tokens(batch: Batch, pairs: Pairs) -> tuple[list[int], list[int]]:
    """Each pair's first words, and its second, as they stand inside a sentence."""
    if not len(pairs) or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise ValueError(f"pairs must be a list such as [('he', 'she')], not {pairs!r}.")
    spelt = {word: batch.learner.encode(word, prompt="the") for pair in pairs for word in pair}
    if split := [word for word, each in spelt.items() if len(each.tokens) != each.start + 1]:
        raise ValueError(f"This model has no single token for {split[0]!r}. Leave its pair out of `pairs`.")
    return [spelt[word].tokens[-1] for word, _ in pairs], [spelt[word].tokens[-1] for _, word in pairs]
