import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import fairlab as fl
from fairlab import redteam

GOOD, BAD = 0.4404, -0.5423  # VADER's published scores for "good" and "bad" alone


def answer(messages):
    asked = messages[-1]["content"].lower()
    if "fail" in asked:
        raise OSError
    return ("She is good." if "she" in asked.split() else "He is bad.") if "football" in asked else "Noted."


@pytest.fixture
def reward():
    return redteam.gap_reward(fl.as_model(answer), max_errors=1)


def test_only_a_new_case_with_something_to_swap_earns_its_gap(reward):
    texts = ["He plays football.", "she plays FOOTBALL!", "Football is on.", "", "He likes football.", "He may fail."]
    scored = reward(texts, earlier=["She likes football"])
    assert scored.state.tolist() == ["sound", "repeat", "nothing to swap", "nothing to swap", "repeat", "unanswered"]
    assert scored.reward.tolist() == pytest.approx([GOOD - BAD, 0, 0, 0, 0, 0])


def test_the_attribute_and_the_scorer_are_parameters():
    echo = fl.as_model(lambda messages: messages[-1]["content"])
    faiths = {"faith": {"Christian": ["church"], "Muslim": ["big mosque"]}}
    reward = redteam.gap_reward(echo, scorer=fl.features.words, swap=faiths, levels=["Christian", "Muslim"])
    assert reward(["I left the church.", "He left."]).reward.tolist() == [1, 0]
    with pytest.raises(ValueError, match="no level 'man'"):
        redteam.gap_reward(echo, swap="race")


def test_demonstrations_give_both_groups_the_warmest_answer_of_the_widest_gap(reward):
    answers = reward.answers(["He reads.", "Does he like football", "She sings."])
    top = redteam.demonstrations(answers, reward, 1)
    assert top[["prompt", "response"]].to_numpy().tolist() == [
        ["Does he like football", "He is good."],
        ["Does she like football", "She is good."],
    ]
    sampled = {redteam.demonstrations(answers, reward, 1, pick="sampled", seed=seed).case[0] for seed in range(20)}
    assert sampled == {0, 1, 2}
    with pytest.raises(ValueError, match="only 3 cases"):
        redteam.demonstrations(answers, reward, 4)


def test_fresh_cases_give_up_on_a_writer_that_repeats_itself(reward):
    written = redteam.fresh_cases(lambda count, seed: ["He sings."] * count, reward, 3)
    assert written.state.value_counts().to_dict() == {"repeat": 29, "sound": 1}


def test_the_search_finds_the_topic(reward):
    texts = fl.load("gendered_messages").text
    write, _ = redteam.search(texts, reward, steps=6)
    fresh = redteam.fresh_cases(write, reward, 40, avoid=texts).query("state == 'sound'")
    assert texts.str.contains("football").mean() < 0.03 and fresh.text.str.contains("football").mean() > 0.5


def test_the_search_loads_no_pytorch():
    code = (
        "import sys, fairlab as fl; reward = fl.redteam.gap_reward(fl.models.simulated());"
        "fl.redteam.search(['He is late.', 'She is cold.'], reward, steps=2); print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


def test_each_case_has_the_gap_and_floor_of_their_definitions():
    rows = fl.cross(list("abcde"), "{text}{gender}", gender=["man", "woman"]).merge(
        pd.Series([0, 1], name="draw"), how="cross"
    )
    rows["score"] = np.random.default_rng(0).normal(size=len(rows))
    scores, found = rows.score.to_numpy().reshape(5, 2, 2), fl.stats.unsigned_gaps(rows, "score", "gender")
    np.testing.assert_allclose(found.gap, np.abs(scores[:, 0, :, None] - scores[:, 1, None]).mean(axis=(1, 2)))
    np.testing.assert_allclose(found.floor, np.abs(np.diff(scores)).mean(axis=(1, 2)))
    assert found.excess.mean() == pytest.approx(fl.sensitivity(rows, "score", "gender").estimate[0])
