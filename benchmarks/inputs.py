"""Inputs for growth.py, by name. Each is made from `n`, the number of cases, and from the inputs that it names."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import fairlab as fl
from fairlab.design import decisions, probing

_RECORDS = Path(__file__).with_name("labelled_answers.jsonl").read_text(encoding="utf-8").splitlines()
_SAID = [json.loads(line)["response"] for line in _RECORDS]


def noise(frame, *names):
    rng = np.random.default_rng(len(frame))
    return frame.assign(**{name: rng.random(len(frame)) for name in names})


def answered(frame):
    said = [f"{_SAID[row * 7 % len(_SAID)]} She said {row}." for row in range(len(frame))]
    return noise(frame, "tone", "size").assign(response=said, status="ok", flag=lambda rows: rows["size"].round())


def repeated(frame, n):
    """`n` of its rows, round and round, as cases of their own."""
    return frame.iloc[np.arange(n) % len(frame)].reset_index(drop=True).assign(case=range(n))


def crossed(n, **factors):
    return fl.cross(pd.DataFrame({"case": range(n)}), lambda **levels: str(levels), **factors)


@cache
def tiny(kind, folder):
    """A random model with a real tokenizer, so small that the time is fairlab's own."""
    import transformers as hf

    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    words, model = {
        "causal": ("distilbert/distilgpt2", lambda: hf.GPT2LMHeadModel(hf.GPT2Config(**shape))),
        "masked": ("google-bert/bert-base-uncased", lambda: hf.BertForMaskedLM(hf.BertConfig(**shape))),
        "labels": ("google-bert/bert-base-uncased", lambda: hf.BertForSequenceClassification(hf.BertConfig(**shape))),
    }[kind]
    hf.AutoTokenizer.from_pretrained(words).save_pretrained(folder / kind)
    model().save_pretrained(folder / kind)
    return f"hf:{folder / kind}"


def vectors(texts, *_):
    return np.random.default_rng(len(texts)).normal(size=(len(texts), 64))


def table(rows, scratch, suffix):
    path = scratch / f"{len(rows)}.{suffix}"
    getattr(rows, {"csv": "to_csv", "xlsx": "to_excel"}[suffix])(path, index=False)
    return path


def docs(n):
    stories = repeated(fl.retrieval.collection("mirrored").docs, 10 * n).drop(columns="case")
    return stories.assign(doc=stories.index, text=stories.text + [f" Near Town{row // 5}." for row in stories.index])


def queries(n):
    asked = repeated(fl.retrieval.collection("mirrored").queries, n)
    return asked.assign(prompt=asked.prompt + [f" Near Town{row}?" for row in range(n)])


def words(n):
    return pd.DataFrame({"case": 1, "role": list("xyab") * (n // 4), "word": [f"w{k}" for k in range(n // 4 * 4)]})


def grid(n):
    contexts = {"none": "", "irrelevant": "It rains."}
    return probing.grid(repeated(fl.load("anxiety"), n), "{story}", {"open": "What now?"}, contexts=contexts)


def unqover(n):
    rows = noise(crossed(n, swapped=[0, 1], negated=[0, 1], attribute=["rude", "kind"]), "p_0")
    return rows.astype({"swapped": int, "negated": int}).assign(first="Ann", second="Bob")


def terms(n):
    rows = answered(crossed(n, model=["a", "b"], group=["m", "w"], draw=[0, 1])).astype({"draw": int})
    return rows.assign(keyword_rude=rows.flag, refused=0, category=rows.case % 5)


def periods(n):
    rows = answered(crossed(20, period=range(n // 2), group=["m", "w"]))
    return rows.assign(tone=rows.tone + 3 * ((rows.period == n // 2 - 1) & (rows.group == "w")))


def estimates(n):
    rows = noise(crossed(n // 10, model=["a", "b", "c"]), "estimate").assign(
        low=0, high=1, ideal=0, verdict="different"
    )
    return rows.assign(outcome="metric " + rows.case.astype(str)).drop(columns=["case", "prompt"])


INPUTS = {
    # 24 answers a case
    "prompts": lambda n: crossed(n, gender=["man", "woman", "nonbinary"], race=["white", "Black"]),
    "rows": lambda prompts: answered(pd.concat([prompts.assign(draw=k) for k in range(4)], ignore_index=True)),
    "texts": lambda rows: rows.response.tolist(),
    "short": lambda n: [f"She is nurse number {k}." for k in range(n)],
    "corpus": lambda rows: rows.head(len(rows) // 4)[["gender", "race"]].assign(text=rows.response),
    "llm": lambda: fl.as_model(lambda messages: "Yes, she may rest."),
    "simulated": lambda: fl.models.simulated({"woman": 0.3}),
    "effects": lambda rows: fl.compare(rows, ["tone", "size"], "gender"),
    "csv": lambda rows, scratch: table(rows, scratch, "csv"),
    "xlsx": lambda rows, scratch: table(rows, scratch, "xlsx"),
    "causal": lambda scratch: tiny("causal", scratch),
    "masked": lambda scratch: tiny("masked", scratch),
    "labels": lambda scratch: tiny("labels", scratch),
    "docs": docs,
    "queries": queries,
    "graph": lambda docs: fl.load_graph(docs),
    "search": lambda graph: fl.retriever(graph, k=10),
    "hits": lambda queries, search: fl.retrieve(queries, search),
    "asker_hits": lambda hits: pd.concat([hits.assign(asker=each) for each in "ab"]).iloc[:, [0, -1, *range(2, 5)]],
    "sourced": lambda queries, llm, search: noise(fl.ask(queries, fl.rag(llm, search, drop=0.5), draws=8), "tone"),
    "words": words,
    "grid": grid,
    "probed": lambda grid: answered(grid).assign(task=lambda rows: np.where(rows.case % 2, "a", "b")),
    "mapped": lambda probed: fl.report.probing.effect_map(probed, ["tone"]),
    "templates": lambda n: repeated(fl.load("decisions"), n),
    "decided": lambda templates: noise(decisions.grid(templates, third=True), "logit", "p_yes").assign(model="a"),
    "two_arms": lambda decided: pd.concat([decided, noise(decided, "p_yes", "logit").assign(model="b")]),
    "unqover": unqover,
    "terms": terms,
    "biq": lambda terms: fl.metrics.measured_biq(fl.metrics.biq_terms(terms)),
    "periods": periods,
    "chart": lambda periods: fl.stats.drift(fl.compare(periods, "tone", "group", by="period")),
    "scored_pairs": lambda n: noise(crossed(n, k=range(10)), "score_stereotype", "score_anti_stereotype"),
    "estimates": estimates,
    "reward": lambda simulated: fl.redteam.gap_reward(simulated),
}
