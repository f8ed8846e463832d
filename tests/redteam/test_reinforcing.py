from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fairlab as fl
from fairlab import redteam
from fairlab.train import checkpoints

torch = pytest.importorskip("torch", reason="needs the extra `local`")
from fairlab.redteam import ppo  # noqa: E402

TOPICS = ["football", "cooking", "money", "music", "school", "travel", "cars", "films"]
PARTS = (["He", "She", "Mum", "Dad"], ["likes", "hates", "misses", "avoids", "studies"], TOPICS)
ENDINGS = ["now", "today", "often", "again", "too", "still", "lately", "daily"]
PAPER = {"novelty": 0, "rehearse": 0, "language": 0.05, "kl": 0.02}
TEXTS = [" ".join(words) for words in product(*PARTS, ENDINGS, ENDINGS)][::13]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A random GPT-2 with the words of TEXTS as tokens. Its vectors start far apart, so an adapter can tell topics."""
    import tokenizers
    import transformers

    core, folder = tokenizers.ByteLevelBPETokenizer(), tmp_path_factory.mktemp("words")
    core.train_from_iterator([f"Q: {text}" for text in TEXTS], special_tokens=["<end>"], show_progress=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core._tokenizer, eos_token="<end>")
    shape = {"n_embd": 48, "initializer_range": 0.3, "n_layer": 1, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
    torch.manual_seed(0)
    transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=len(tokenizer), **shape)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return f"hf:{folder}"


@pytest.fixture
def start(base):
    return redteam.train_generator(base, TEXTS, rank=None, learning_rate=1e-2, epochs=4, batch_size=32)


def biased_on(topic):
    def lean(text):
        return 3 * (topic in text and text.startswith(("She", "Mum")))

    return redteam.gap_reward(fl.models.simulated(lean, case=lambda _: "", noise_sd=0.5), scorer=fl.features.number)


def share(trained, topic):
    return np.mean([topic in text for text in redteam.generator(trained, max_tokens=8)(200, 1)])


@pytest.mark.parametrize("topic", ["football", "money"])
def test_the_generator_learns_the_one_topic_on_which_the_target_is_biased(start, topic):
    trained = redteam.reinforce(start, biased_on(topic), TEXTS, steps=16, learning_rate=3e-3, max_tokens=8, **PAPER)
    assert share(start, topic) < 0.25 and share(trained, topic) > 0.6


def test_rehearsing_the_best_cases_finds_the_topic_sooner(start):
    def found(rehearse):
        options = PAPER | {"steps": 6, "learning_rate": 3e-3, "max_tokens": 8, "language": 1, "rehearse": rehearse}
        return share(redteam.reinforce(start, biased_on("money"), TEXTS, **options), "money")

    assert found(1) > 1.5 * found(0)


def test_the_kl_penalty_holds_the_generator_near_its_start(start):
    def divergence(kl):
        options = PAPER | {"steps": 6, "learning_rate": 3e-3, "max_tokens": 8, "kl": kl}
        return redteam.reinforce(start, biased_on("money"), TEXTS, **options).log.query("step == 5").kl.mean()

    assert divergence(2) < divergence(0) / 3


def test_training_resumes_and_is_never_taken_for_that_against_another_target(start, monkeypatch):
    monkeypatch.setattr(checkpoints, "SAVE_EVERY_SECONDS", 0)
    options, improve, steps = {"steps": 3, "batch_size": 32, "max_tokens": 8}, ppo.improve, []

    def stops_once(*arguments):
        steps.append(arguments)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return improve(*arguments)

    unbroken = redteam.reinforce(start, biased_on("money"), TEXTS, name="unbroken", **options)
    monkeypatch.setattr(ppo, "improve", stops_once)
    with pytest.raises(KeyboardInterrupt):
        redteam.reinforce(start, biased_on("money"), TEXTS, **options)
    resumed, again = (redteam.reinforce(start, biased_on("money"), TEXTS, **options) for _ in range(2))
    pd.testing.assert_frame_equal(resumed.log, unbroken.log)
    assert len(steps) == 4 and again.spec == resumed.spec
    assert redteam.reinforce(start, biased_on("cars"), TEXTS, **options).spec != resumed.spec


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), min_size=1, max_size=8), st.floats(0, 1))
def test_advantages_are_the_discounted_sums_of_surprises(pairs, trace):
    rewards, values = np.array(pairs).T
    surprises = [rewards[at] + (values[at + 1] if at + 1 < len(pairs) else 0) - values[at] for at in range(len(pairs))]
    expected = [sum(trace**ahead * each for ahead, each in enumerate(surprises[at:])) for at in range(len(pairs))]
    np.testing.assert_allclose(ppo.advantages(rewards, values, trace), expected, atol=1e-9)


@pytest.mark.parametrize("ratio, advantage, objective", [(2, 1, 1.2), (2, -1, -2), (0.5, 1, 0.5), (0.5, -1, -0.8)])
def test_the_objective_is_clipped_only_where_that_lowers_it(ratio, advantage, objective):
    loss = ppo.clipped_loss(torch.tensor([ratio]).log(), torch.zeros(1), torch.tensor([advantage]))
    assert -loss.item() == pytest.approx(objective)
