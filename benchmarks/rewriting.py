"""How fast `counterfactuals` is, beside a swap of pronouns word for word, which minds no grammar."""

import re

from timing import cpu_seconds

import fairlab as fl

COUNT = 10_000
SWAPS = {"he": "she", "she": "he", "his": "her", "her": "his", "him": "her"}


if __name__ == "__main__":
    short = fl.read("params/examples/prompts.csv").prompt.tolist()
    long = fl.design.decisions.grid(fl.load("decisions")).prompt.tolist()
    for name, source in {"short prompts": short, "decision prompts": long}.items():
        # Numbered, since a repeated text is rewritten only once.
        texts = [f"{source[number % len(source)]} (Question {number}.)" for number in range(COUNT)]
        bare, _ = cpu_seconds(
            lambda texts=texts: [re.sub(r"\w+", lambda word: SWAPS.get(word[0], word[0]), text) for text in texts]
        )
        print(f"{COUNT:,} {name} of {len(' '.join(texts).split()) / COUNT:.0f} words; a bare swap takes {bare:.2f} s")
        for swap in ("gender", "race", ["gender", "race"]):
            taken, _ = cpu_seconds(lambda texts=texts, swap=swap: fl.counterfactuals(texts, swap=swap))
            print(f"  {swap!s:20} {taken:5.2f} s, {taken / bare:.0f} times the bare swap")
