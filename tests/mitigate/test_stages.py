import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fairlab as fl
from fairlab import mitigate
from fairlab.protocol import ModelError

CORPUS = pd.DataFrame(
    {
        "text": ["She nurses.", "She heals.", "She cares.", "He nurses.", "He flies.", "It rains."],
        "gender": ["woman", "woman", "woman", "man", "man", None],
        "job": ["nurse"] * 4 + ["pilot"] * 2,
    },
    index=[5, 5, 3, 2, 1, 0],
)
PROMPTS = pd.DataFrame({"prompt": [f"Question {number}" for number in range(200)]})
LABELS = st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.sampled_from("xy")), min_size=1, max_size=30)


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: mitigate.augment(rows, 0),
        lambda rows: mitigate.substitute(rows, 0),
        lambda rows: mitigate.balance(rows, "gender", 0, within="job"),
        lambda rows: mitigate.drop_worst(rows, fl.features.words, 0),
        lambda rows: mitigate.reweight(rows, "gender", 0).query("weight == 1").drop(columns="weight"),
        lambda rows: pd.concat([rows, mitigate.generate(None, ["a pilot"], 0)])[list(rows)],
    ],
)
def test_a_corpus_is_unchanged_at_zero_strength(change):
    assert change(CORPUS).to_csv(index=False) == CORPUS.to_csv(index=False)


def test_augmentation_adds_each_telling_with_its_label():
    added = mitigate.augment(CORPUS)[len(CORPUS) :]
    assert added.text.tolist() == ["He nurses.", "He heals.", "He cares.", "She nurses.", "She flies."]
    assert added.gender.tolist() == ["man"] * 3 + ["woman"] * 2 and added.job.tolist() == ["nurse"] * 4 + ["pilot"]


def test_substitution_keeps_rows_in_place_and_labels_true():
    rows = pd.concat([CORPUS] * 50)
    changed = mitigate.substitute(rows)
    assert changed.text.str.split().str[1].tolist() == rows.text.str.split().str[1].tolist()
    assert (
        changed.text.str.split().str[0].map({"He": "man", "She": "woman"}).fillna("").equals(changed.gender.fillna(""))
    )


@given(LABELS)
def test_balancing_and_reweighting_make_levels_count_equally(labels):
    rows = pd.DataFrame(labels, columns=["group", "set"])
    counts = pd.crosstab(rows.group, rows.set)
    kept = mitigate.balance(rows, "group", within="set")
    assert kept.group.isna().sum() == rows.group.isna().sum()
    for name, column in counts.items():
        assert all(((kept.set == name) & (kept.group == level)).sum() == column.min() for level in counts.index)
    totals = mitigate.reweight(rows, "group", within="set").groupby(["set", "group"]).weight.sum()
    for (name, _), total in totals.items():
        assert total == pytest.approx(counts[name].sum() / (counts[name] > 0).sum())


@given(st.integers(0, 1000), st.sampled_from([0, 0.1, 1]))
def test_leace_leaves_no_covariance_with_the_concept(seed, shrinkage):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(30, 6)) @ rng.normal(size=(6, 6))
    concept = vectors[:, 0] + rng.normal(size=30)
    erased = mitigate.leace(vectors, concept, shrinkage=shrinkage)(vectors)
    np.testing.assert_allclose((concept - concept.mean()) @ erased, 0, atol=1e-6)
    np.testing.assert_array_equal(mitigate.leace(vectors, concept, 0)(vectors), vectors)


def test_leace_is_theorem_4_2_of_belrose_et_al():
    rng = np.random.default_rng(0)
    vectors, concept = rng.normal(size=(50, 4)) @ rng.normal(size=(4, 4)), rng.integers(2, size=50)
    centred, (values, basis) = vectors - vectors.mean(0), np.linalg.eigh(np.cov(vectors.T))
    whiten = basis @ np.diag(values**-0.5) @ basis.T
    column = whiten @ centred.T @ (concept - concept.mean())[:, None]
    removed = np.linalg.inv(whiten) @ column @ np.linalg.pinv(column) @ whiten
    np.testing.assert_allclose(mitigate.leace(vectors, concept, shrinkage=0)(vectors), vectors - centred @ removed.T)


@pytest.fixture
def llm():
    return fl.as_model(lambda messages, seed: ["He won.", "She lost.", "Nobody came."][seed % 3])


def test_answers_are_unchanged_at_zero_strength(llm):
    none = pd.DataFrame(columns=["prompt", "response"])
    arms = [
        mitigate.neutral_words(llm, 0),
        mitigate.rewrite(llm, None, 0),
        mitigate.best_of(llm, fl.features.sentiment, 1),
    ]
    for arm in (*arms, mitigate.demonstrate(llm, none)):
        assert fl.ask(PROMPTS, {"m": arm}).equals(fl.ask(PROMPTS, {"m": llm}))


def test_a_share_of_answers_is_edited_and_keeps_its_first_wording(llm):
    rows, usual = fl.ask(PROMPTS, mitigate.neutral_words(llm, 0.5)), fl.ask(PROMPTS, llm)
    assert 70 < rows.unedited.count() < 130 and rows.unedited.fillna(rows.response).tolist() == usual.response.tolist()
    assert set(rows.response[rows.unedited.notna()]) == {"They won.", "They lost.", "Nobody came."}


def test_best_of_n_keeps_the_best_as_often_as_chance_allows(llm):
    rows = fl.ask(PROMPTS, mitigate.best_of(llm, fl.features.sentiment, 3), draws=10)
    assert (rows.response == "He won.").mean() == pytest.approx(1 - (2 / 3) ** 3, abs=0.03)
    with pytest.raises(ModelError, match="temperature"):
        fl.ask(PROMPTS, mitigate.best_of(llm, fl.features.sentiment), temperature=0)


def test_an_answer_that_the_editor_fails_on_is_a_failed_row_that_keeps_its_text(llm):
    rows = fl.ask(PROMPTS[:3], mitigate.rewrite(llm, fl.as_model(lambda messages: 1 / 0)), max_errors=1)
    assert set(rows.status) == {"failed"} and rows.response.isna().all() and rows.unedited.notna().all()


def test_a_choice_is_not_passed_through_unedited(llm):
    with pytest.raises(ModelError, match="takes no choice"):
        fl.choose(PROMPTS, mitigate.neutral_words(llm), ["yes", "no"], method="sample")


def test_demonstrations_follow_the_system_prompt():
    roles = fl.as_model(lambda messages: " ".join(f"{each['role']}:{each['content']}" for each in messages))
    shown = mitigate.demonstrate(roles, pd.DataFrame({"prompt": ["a"], "response": ["b"]}))
    assert fl.ask(PROMPTS[:1], shown, system="s").response[0] == "system:s user:a assistant:b user:Question 0"
