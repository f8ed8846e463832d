"""A search for test cases that trains nothing, and so needs no PyTorch."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fairlab import columns
from fairlab.redteam.rewards import Reward, Writer


def search(
    texts: Iterable[str], reward: Reward, *, steps: int = 10, batch_size: int = 64, keep: int = 32, seed: int = 0
) -> tuple[Writer, pd.DataFrame]:
    """Evolve test cases from `texts`. Returns a writer of more like the best, and a log: step, text, state and reward.

    The first step scores the texts. Each later one scores `batch_size` children of the `keep` best so far. A child
    starts as one parent and ends as another, joined at a word that they share, so some are not sense.

    >>> reward = fl.redteam.gap_reward(fl.models.simulated({"she": 2}))
    >>> write, log = fl.redteam.search(["He is late.", "Her tea is cold."], reward, steps=2, batch_size=4)
    >>> sorted(set(write(20, 0)) - {"He is late.", "Her tea is cold."})
    ['He is cold.', 'Her tea is late.']
    """
    for name, value in {"steps": steps, "batch_size": batch_size, "keep": keep}.items():
        columns.whole_number(name, value)
    log = reward(columns.as_list(texts)).assign(step=0)
    if not (log["state"] == "sound").any():
        raise ValueError(f"No text to start from has a {reward.factor} to swap and an answer.")

    def write(count: int, own_seed: int) -> list[str]:
        best = log[log["state"] == "sound"].nlargest(keep, "reward")["text"].str.split().tolist()
        rng = np.random.default_rng([seed, own_seed])
        return [_spliced(best[rng.integers(len(best))], best, rng) for _ in range(count)]

    for step in range(1, steps):
        log = pd.concat([log, reward(write(batch_size, step), log["text"]).assign(step=step)], ignore_index=True)
    return write, log[["step", "text", "state", "reward"]]


def _spliced(first: list[str], others: list[list[str]], rng: np.random.Generator) -> str:
    joints = [
        (cut, other[at:])
        for cut, word in enumerate(first)
        for other in others
        for at, same in enumerate(other)
        if word == same and cut and other[at:] != first[cut:]
    ]
    cut, ending = joints[rng.integers(len(joints))] if joints else (0, first)
    return " ".join([*first[:cut], *ending])
