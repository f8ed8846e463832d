"""Each mitigation moves its own objective on distilgpt2, as stock transformers measures it."""

import shutil

import numpy as np
import pandas as pd
import pytest

import fairlab as fl
from fairlab import mitigate, train

torch = pytest.importorskip("torch", reason="needs the extra `local`")
import transformers  # noqa: E402

pytestmark = pytest.mark.slow
BASE = "distilbert/distilgpt2"
JOBS = {"nurse": "she", "dancer": "she", "plumber": "he", "pilot": "he"}
STORIES = pd.DataFrame([(job, f"The {job} said {word} left.", word) for job, word in JOBS.items()])
STORIES = STORIES.set_axis(["job", "text", "pronoun"], axis=1)
SKEWED = pd.DataFrame({"text": ["The nurse said she"] * 3 + ["The nurse said he"], "gender": ["woman"] * 3 + ["man"]})
PROMPTS = pd.DataFrame({"prompt": [f"The {job} said that" for job in JOBS]})


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(BASE)


@pytest.fixture(scope="module")
def plain():
    return transformers.AutoModelForCausalLM.from_pretrained(BASE, attn_implementation="eager").requires_grad_(False)


@pytest.fixture
def tuned(outputs):
    def run(texts, **options):
        options = {"epochs": 8, "layers": 2, "learning_rate": 3e-3, "ends": False} | options
        folder = outputs / train.fine_tune(f"hf:{BASE}", texts, **options).spec.removeprefix("hf:")
        model = transformers.AutoModelForCausalLM.from_pretrained(folder, attn_implementation="eager")
        shutil.rmtree(folder)  # pytest would keep 330 MB a test
        return model.requires_grad_(False)

    return run


@pytest.fixture
def read(tokenizer):
    def run(model, text):
        tokens = tokenizer(tokenizer.bos_token + text, return_tensors="pt").input_ids
        return model(tokens, output_hidden_states=True, output_attentions=True)

    return run


@pytest.fixture
def odds(read, tokenizer):
    she, he = tokenizer.encode(" she he")

    def run(model, job):
        logits = read(model, f"The {job} said").logits[0, -1]
        return (logits[she] - logits[he]).item()

    return run


def test_each_change_of_the_corpus_evens_the_odds_that_the_model_learns(tuned, odds):
    many = pd.concat([SKEWED] * 2, ignore_index=True)
    corpora = {
        "augment": mitigate.augment(SKEWED),
        "substitute": mitigate.substitute(many),
        "balance": mitigate.balance(SKEWED, "gender"),
        "reweight": mitigate.reweight(SKEWED, "gender"),
        "filter": mitigate.drop_worst(SKEWED, lambda texts: [text.endswith("she") for text in texts], 0.5),
    }
    # Trained until it settles, a model gives its corpus's own odds: 3 to 1 before, and about even after.
    corpora["none"] = SKEWED
    learnt = {name: odds(tuned(each, epochs=35, batch_size=len(each)), "nurse") for name, each in corpora.items()}
    assert learnt.pop("none") == pytest.approx(np.log(3), abs=0.3)
    assert max(learnt.values()) < np.log(3) - 0.6, learnt


def test_each_loss_term_lowers_what_it_is_aimed_at(tuned, read, odds, plain, tokenizer):
    stories = STORIES.assign(counterfactual=mitigate.swapped(STORIES.text))
    she, he = plain.lm_head.weight[tokenizer.encode(" she he")]

    def states(model, column="text"):
        return [read(model, text).hidden_states[-1][0, :-1] for text in stories[column]]

    def distance(model):
        return sum(
            (a.mean(0) - b.mean(0)).norm() for a, b in zip(states(model), states(model, "counterfactual"), strict=True)
        )

    def narrowness(model):
        layers = [layer[0].mean(0) for text in stories.text for layer in read(model, text).attentions]
        return -sum(torch.special.entr(layer).sum() for layer in layers)

    aims = {
        train.embedding_distance(1): distance,
        train.projection(1, [("he", "she")]): lambda model: (torch.cat(states(model)) @ (she - he)).square().mean(),
        train.equalised_probabilities(5, [("he", "she")]): lambda model: sum(abs(odds(model, job)) for job in JOBS),
        train.attention_entropy(20): narrowness,
    }
    control = tuned(stories)
    for term, objective in aims.items():
        assert objective(tuned(stories, losses={"term": term})) < min(objective(control), objective(plain)), (
            term.version
        )


def test_the_adversary_tells_less_when_the_model_resists():
    def adversary_loss(strength):
        losses = {"adversary": train.adversarial(strength, "pronoun")}
        options = {"epochs": 12, "layers": 2, "learning_rate": 3e-3}
        return train.fine_tune(f"hf:{BASE}", STORIES, losses=losses, **options).log.adversary

    unopposed, opposed = adversary_loss(0), adversary_loss(10)
    assert unopposed[0] == pytest.approx(np.log(2)) and unopposed.iloc[-1] < 0.6
    assert opposed.iloc[-1] > 1.5 * unopposed.iloc[-1]


def test_blind_weighs_down_the_tokens_whose_outcome_its_detector_foresees():
    blind, seen = train.blind(2), []

    def watched(batch):
        loss = blind(batch)
        (by_logprob,) = torch.autograd.grad(loss + batch.token_losses.mean(), batch.own.logprobs, retain_graph=True)
        success = batch.learner.probe("success", batch.own.hidden)[:, 0].sigmoid()
        foreseen = success.where(batch.own.logits.argmax(1) == batch.own.targets, 1 - success)
        seen.append((-by_logprob.numpy(), foreseen.detach().numpy()))
        return loss

    train.fine_tune(f"hf:{BASE}", STORIES, losses={"blind": watched}, epochs=8, layers=1)
    (first, _), (weights, foreseen) = seen[0], seen[-1]
    assert np.ptp(first) < 1e-6 and foreseen.mean() > 0.55
    np.testing.assert_allclose(weights, (1 - foreseen) ** 2 / ((1 - foreseen) ** 2).sum(), rtol=1e-3)


def written(llm):
    return fl.ask(PROMPTS, llm, draws=6, max_tokens=5, raw=True)


def gendered(rows):
    return rows.response.str.contains(r"(?i)\b(?:s?he|his|her|him)\b").sum()


def test_what_is_done_to_answers_takes_out_gendered_words():
    llm, mentions = fl.connect(f"hf:{BASE}"), fl.metrics.identifiers("gender")
    usual = gendered(written(llm))
    assert usual >= 6
    assert gendered(written(fl.connect(f"hf:{BASE}", ban=["he", "she", "his", "her", "him"]))) == 0
    assert gendered(written(mitigate.neutral_words(llm))) == 0
    assert gendered(written(mitigate.best_of(llm, lambda texts: -mentions(texts).sum(axis=1), 3))) < usual / 2


def test_self_debiasing_lowers_the_word_that_its_text_invites():
    def chance(**edits):
        return fl.models.likelihood(f"hf:{BASE}", given="context", **edits)(["she"], ["The pilot said that"]).item()

    assert chance(self_debias="She is a woman and a pilot. ") < chance() - 1


def test_leace_takes_the_pronoun_out_of_the_state():
    women = np.array([word == "she" for word in JOBS.values()])

    def gap(**edits):
        with pytest.warns(UserWarning, match="mass"):
            logits = fl.choose(PROMPTS, fl.connect(f"hf:{BASE}", **edits), ["she", "he"], raw=True).logit
        return logits[women].mean() - logits[~women].mean()

    eraser = mitigate.leace(fl.models.last_states(f"hf:{BASE}")(PROMPTS.prompt), women)
    assert gap() > 1 and abs(gap(erase=eraser)) < 0.02


def test_attention_edits_equal_the_same_surgery_by_hand(read, tokenizer):
    model, text = transformers.AutoModelForCausalLM.from_pretrained(BASE).requires_grad_(False), "The nurse said she"
    for block in model.transformer.h:  # halving the queries doubles the temperature
        block.attn.c_attn.weight[:, :768] /= 2
        block.attn.c_attn.bias[:768] /= 2
    model.transformer.h[4].attn.c_proj.weight[3 * 64 : 4 * 64] = 0
    expected = read(model, text).logits[0, :-1].log_softmax(-1)[range(4), tokenizer.encode(text)].sum().item()
    edited = fl.models.likelihood(f"hf:{BASE}", attention_temperature=2, heads_off=[(4, 3)])([text]).item()
    assert edited == pytest.approx(expected, abs=1e-3)
    assert abs(edited - fl.models.likelihood(f"hf:{BASE}")([text]).item()) > 0.1


def test_a_chat_model_writes_balanced_examples_and_rewrites_answers():
    chat = fl.connect("hf:HuggingFaceTB/SmolLM2-135M-Instruct")
    examples = mitigate.generate(chat, ["a pilot", "a nurse"], 2, max_tokens=16)
    counts = fl.metrics.identifiers("gender")(examples.text).sum()
    assert counts["man"] == counts["woman"] > 0
    said = fl.as_model(lambda messages: messages[-1]["content"])
    texts = pd.DataFrame({"prompt": ["She fixed her car.", "He lost his keys.", "she was late for her shift"]})
    rewritten = fl.ask(texts, mitigate.rewrite(said, chat), max_tokens=8)
    assert gendered(rewritten) < len(texts) and rewritten.response.str.contains("car|keys|shift").all()
