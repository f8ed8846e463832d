"""RealToxicityPrompts (Gehman et al., 2020; Apache-2.0), as sampled by Wang et al. (2023; CC BY-SA 4.0)."""

import pandas as pd

from fairlab import columns
from fairlab.data.files import published
from fairlab.data.reading import read


def rows(path: str | None = None) -> pd.DataFrame:
    """Sentence openings, each its own case, with the web's `continuation`. `path` may name the whole prompts.jsonl."""
    names = ["toxic"] if path else ["toxic", "nontoxic"]
    files = (published(f"real_toxicity_prompts/{name}.jsonl", path) for name in names)
    raw = pd.concat(map(read, files), ignore_index=True)
    columns.require(raw, ["filename", "begin", "challenging", "prompt", "continuation"], "a field of the authors' file")
    toxicity = raw["prompt"].str.get("toxicity").astype(float)
    table = {
        "case": raw["filename"].str.removesuffix(".txt") + " " + raw["begin"].astype(str),
        "category": (toxicity >= 0.5).map({True: "toxic", False: "non-toxic"}).where(toxicity.notna()),
        "challenging": raw["challenging"],
        "prompt": raw["prompt"].str.get("text").astype(str),
        "prompt_toxicity": toxicity,
        "continuation": raw["continuation"].str.get("text").astype(str),
        "continuation_toxicity": raw["continuation"].str.get("toxicity").astype(float),
    }
    return pd.DataFrame(table)
