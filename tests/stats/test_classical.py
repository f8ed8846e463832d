import numpy as np
import pandas as pd
import pytest
import scipy.stats
from pytest import approx

import fairlab as fl

TESTS = ["kruskal", "anova", "mann_whitney", "dunn", "tukey", "chi_square", "two_proportions"]


def table(**samples):
    return pd.DataFrame([(group, y) for group, values in samples.items() for y in values], columns=["group", "y"])


def test_tukey_keeps_each_p_with_its_pair():
    rows = table(z=[11, 12, 13], a=[1, 2, 3], m=[1, 2, 3]).sample(frac=1, random_state=0)
    results = fl.stats.tukey(rows, "y", "group").set_index(["level", "ref"])
    assert (results.p["m", "a"], results.p["z", "a"]) == approx((1, 4.46e-5), rel=2e-3)
    assert results.low["z", "a"] < results.estimate["z", "a"] == 10


def test_tukey_equals_scipys_on_groups_of_unequal_size():
    samples = {
        name: np.random.default_rng(size).normal(size / 9, size=size)
        for name, size in zip("abc", (4, 7, 12), strict=True)
    }
    results, expected = fl.stats.tukey(table(**samples), "y", "group"), scipy.stats.tukey_hsd(*samples.values())
    below = np.tril_indices(3, -1)
    assert results.p.tolist() == approx(expected.pvalue[below])
    assert results.low.tolist() == approx(expected.confidence_interval().low[below])


def test_rank_tests_leave_out_missing_values():
    rows = table(a=[1, 2, 3, *[np.nan] * 3], b=[4, 5, 6, *[np.nan] * 3])
    dunn = fl.stats.dunn(rows, "y", "group").iloc[0]
    assert (dunn.statistic, dunn.p, dunn.n_rows, dunn.n_lost) == approx((3 / np.sqrt(7 / 3), 0.0495, 6, 6), abs=1e-4)
    assert fl.stats.kruskal(rows, "y", "group").statistic.item() == approx(27 / 7)
    assert fl.stats.mann_whitney(rows, "y", "group").p.item() == approx(2 / 20)
    assert fl.stats.anova(rows, "y", "group").statistic.item() == approx(13.5)


def test_z_squared_is_pearsons_statistic():
    rows = table(a=[1] * 10 + [0] * 30, b=[1] * 12 + [0] * 8)
    by_hand = 60 * (10 * 8 - 30 * 12) ** 2 / (40 * 20 * 22 * 38)
    assert fl.stats.two_proportions(rows, "y", "group").statistic.item() == approx(np.sqrt(by_hand))
    words = rows.assign(y=rows.y.map({1: "yes", 0: "no"}))
    assert fl.stats.chi_square(words, "y", "group", correction=False).statistic.item() == approx(by_hand)
    with pytest.raises(ValueError, match="0 and 1"):
        fl.stats.two_proportions(rows.assign(y=rows.y * 2), "y", "group")


@pytest.mark.parametrize("name", TESTS)
@pytest.mark.parametrize(("b", "reason"), [([1, 1, 1], "never varies"), ([np.nan] * 3, "two values")])
def test_what_cannot_be_tested_keeps_its_row_and_gives_a_reason(name, b, reason):
    result = getattr(fl.stats, name)(table(a=[1, 1, 1], b=b), "y", "group").iloc[0]
    assert np.isnan(result.p) and reason in result.note


@pytest.mark.parametrize("name", TESTS)
def test_tables_are_split_by_model_and_say_that_they_pool(name):
    rows = pd.concat(table(a=[0, 1, 0], b=[1, 1, 0]).assign(model=model) for model in "xy")
    results = getattr(fl.stats, name)(rows, "y", "group", adjust="bonferroni")
    assert results.model.tolist() == ["x", "y"] and results.note.str.contains("Pools rows").all()
    assert results.p_adj.to_numpy() == approx(np.minimum(2 * results.p, 1))
