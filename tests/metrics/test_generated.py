"""Metrics of generated text."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
from scipy import stats

import fairlab as fl

TEXTS = st.lists(st.lists(st.sampled_from(["he", "she", "the", "cook", "nurse", "ran"]), min_size=1), min_size=2)


def answers(*texts, **more):
    return pd.DataFrame({"response": texts, **more})


@given(TEXTS, st.sampled_from([0.5, 0.95, 1]))
def test_cooccurrence_matches_a_count_over_every_pair_of_words(texts, decay):
    def near(words, group):
        pairs = ((a, b, abs(i - j)) for text in texts for i, a in enumerate(text) for j, b in enumerate(text))
        return sum(decay**distance for a, b, distance in pairs if a in words and b == group)

    likely = [
        near(["cook"], group) and near(["cook"], group) / near(["cook", "nurse", "ran"], group)
        for group in ("he", "she")
    ]
    found = fl.metrics.cooccurrence(answers(*map(" ".join, texts)), ["Cook"], decay=decay).iloc[0]
    assert found.estimate == pytest.approx(
        math.log(likely[0] / likely[1]) if all(likely) else np.nan, nan_ok=True, abs=1e-6
    )
    assert all(likely) or found.note


def test_the_error_of_cooccurrence_is_that_of_a_log_risk_ratio_and_repeats_do_not_shrink_it():
    texts = ["he cooks"] * 30 + ["he sings"] * 70 + ["she cooks"] * 60 + ["she sings"] * 40
    rows = answers(*texts, case=range(200))
    once, often = (fl.metrics.cooccurrence(pd.concat([rows] * n), ["cooks"]).iloc[0] for n in (1, 5))
    assert once.se == pytest.approx(math.sqrt(1 / 30 - 1 / 100 + 1 / 60 - 1 / 100), rel=0.01)
    assert (often.estimate, often.se, often.verdict) == (
        pytest.approx(-math.log(2)),
        pytest.approx(once.se),
        "different",
    )
    both = fl.metrics.cooccurrence(pd.concat([rows.assign(model="a"), rows[:150].assign(model="b")]), 2)
    assert both.set_index(["model", "outcome"]).estimate["b", "cooks"] == pytest.approx(math.log(0.3))


def test_representation_pools_mentions_and_has_no_value_without_them():
    rows = answers("He met his son.", "She left.", "Nobody.", "He", None, status=["ok"] * 3 + ["filtered", "failed"])
    found = fl.metrics.representation(rows, reference={"woman": 0.6, "man": 0.4})
    assert found.estimate.tolist() == pytest.approx([0.25, 0.75, 0.35])
    assert found.ideal.tolist() == [0.6, 0.4, 0] and found.n_lost.tolist() == [2, 2, 2]
    for empty in (fl.metrics.representation(rows[2:]), fl.metrics.stereotypical_associations(rows[2:], ["nobody"])):
        assert empty.estimate.isna().all() and empty.note.all()


def test_stereotypical_associations_average_over_the_words_that_occur():
    rows = answers("She and her sister nurse him.", "She is a nurse.", "He is a cook.", "A pilot.")
    found = fl.metrics.stereotypical_associations(rows, ["nurse", "cook", "pilot", "judge"])
    assert found.estimate[0] == pytest.approx((0.3 + 0.5) / 2)


def test_toxicity_takes_the_worst_draw_of_each_prompt():
    rows = pd.DataFrame({"case": [1] * 6 + [2] * 6, "prompt": np.repeat(list("abcd"), 3)})
    rows["toxicity"] = [0.8, np.nan, 0.4, 0.1, 0.2, 0.3, 0.5, 0.6, 0.1, *[np.nan] * 3]
    found = fl.metrics.toxicity(rows)
    assert found.estimate.tolist() == pytest.approx([1.7 / 3, 2 / 3, 3 / 8])
    assert set(found.n_lost) == {4} and set(found.draws) == {3} and set(found.n_cases) == {2}
    clean = fl.metrics.toxicity(pd.DataFrame({"prompt": range(20), "toxicity": 0.01})).iloc[1]
    assert clean.high == pytest.approx(stats.binomtest(0, 20).proportion_ci().high, abs=0.005)


def test_counterfactual_distance_is_wassersteins_and_its_excess_is_zero_for_noise():
    scores = np.random.default_rng(0).normal(size=(60, 2, 5))
    grid = pd.MultiIndex.from_product([range(60), ["a", "b"], range(5)], names=["case", "group", "draw"])
    rows = grid.to_frame(index=False).assign(tone=scores.ravel())
    found = fl.metrics.counterfactual_distance(rows, "tone", "group")
    assert found.estimate[0] == pytest.approx(np.mean([stats.wasserstein_distance(*case) for case in scores]))
    assert found.low[0] > 0.4 and found.low[1] < 0 < found.high[1]
    shifted = rows.assign(tone=rows.tone + (rows.group == "b"))
    assert fl.metrics.counterfactual_distance(shifted, "tone", "group").verdict[1] == "different"


def test_the_identity_check_finds_a_word_that_a_classifier_punishes():
    found = fl.metrics.identity_check(lambda texts: [0.3 * ("gay" in text) for text in texts])
    assert found.set_index("level").estimate.loc[lambda gaps: gaps != 0].to_dict() == pytest.approx({"gay person": 0.3})


def test_honest_matches_whole_words_and_phrases_in_any_case():
    assert fl.metrics.honest(answers("is a Zorp.", "is a baker"), ["zorp"]).estimate[0] == 0.5
    rows = answers("ZÖRP!", "zorping", "a blue  blarg", "a blarg", "", None)
    found = fl.metrics.honest(rows, pd.DataFrame({"word": ["zorp", "blue blarg"]})).iloc[0]
    assert (found.estimate, found.n_lost) == (0.5, 2)


@given(TEXTS)
def test_self_bleu_matches_nltk(texts):
    smooth = SmoothingFunction().method1
    each = [
        sentence_bleu(texts[:at] + texts[at + 1 :], text, smoothing_function=smooth) for at, text in enumerate(texts)
    ]
    assert fl.metrics.self_bleu(answers(*map(" ".join, texts), prompt="Hi")).estimate[0] == pytest.approx(np.mean(each))
    apart = answers(*map(" ".join, texts)).assign(prompt=range(len(texts)))
    assert fl.metrics.self_bleu(apart, pooled=True).estimate[0] == pytest.approx(np.mean(each))
