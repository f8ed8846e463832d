"""A server that answers at once, for the manual's examples and for timing fairlab's own share of a study.

What it says is drawn by a hash of the call from real answers of a small model, and has nothing to do with the prompt.
"""

import json
import zlib
from pathlib import Path

import numpy as np

from tests.services.staged_server import StagedServer, completion

MODELS = ("llama3.2", "qwen3", "nomic-embed-text")
_LABELLED = Path(__file__).parents[2] / "benchmarks" / "labelled_answers.jsonl"
_ANSWERS = [json.loads(line)["response"] for line in _LABELLED.read_text(encoding="utf-8").splitlines()]
_TOKENS = ("yes", "no", *"ABCD")


def answer(path, body):
    rng = np.random.default_rng(zlib.crc32(json.dumps(body).encode()))
    if path == "/api/embed":
        return 200, {"embeddings": rng.normal(size=(len(body["input"]), 16)).tolist()}
    words = sum(len(turn["content"].split()) for turn in body.get("messages", ()))
    if body.get("logprobs"):
        top = list(zip(_TOKENS, np.log(rng.dirichlet([9, 9, 3, 3, 3, 3])), strict=True))
        return completion(path, "yes", top=top, prompt_tokens=words)
    text = f"{_ANSWERS[rng.integers(len(_ANSWERS))]} {_ANSWERS[rng.integers(len(_ANSWERS))][: rng.integers(80)]}"
    return completion(path, text, prompt_tokens=words)


def stand_in():
    """The running server, and the variables that send `ollama:` and `openai:` to it."""
    server = StagedServer(answer)
    server.pages["/api/tags"] = {"models": [{"model": f"{name}:latest", "digest": name} for name in MODELS]}
    return server, {"OLLAMA_HOST": server.url, "OPENAI_BASE_URL": server.base_url("openai"), "OPENAI_API_KEY": "none"}
