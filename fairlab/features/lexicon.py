"""Find a lexicon's themes in answers."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairlab import columns
from fairlab.features.phrases import Source, Theme, read_lexicon
from fairlab.features.texts import answers_in
from fairlab.protocol import Scorer

Span = tuple[int, int, str]

_CHUNK = 20_000  # texts copied to Arrow at a time


class Themes:
    """The scorer that `themes` returns."""

    def __init__(self, lexicon: dict[str, Theme]) -> None:
        self.lexicon = lexicon

    def __repr__(self) -> str:
        return f"themes({', '.join(self.lexicon)})"

    def __call__(self, texts: Sequence[str]) -> pd.DataFrame:
        return pd.DataFrame(self._held(answers_in(texts)), columns=list(self.lexicon))

    def _held(self, answers: Sequence[str | None]) -> np.ndarray:
        found = np.empty((len(answers), len(self.lexicon)))
        for start in range(0, len(answers), _CHUNK):
            encoded = [answer and answer.encode(errors="replace") for answer in answers[start : start + _CHUNK]]
            chunk = pa.array(encoded, pa.large_string())
            for place, theme in enumerate(self.lexicon.values()):
                found[start : start + _CHUNK, place] = _holds(chunk, theme)
        return found

    @property
    def questions(self) -> dict[str, str]:
        """Each theme as a yes/no question, for `judge`."""
        return {name: f"Does the text mention this: {theme.means}?" for name, theme in self.lexicon.items()}

    def spans(self, text: str) -> list[Span]:
        """Where each theme was found in one text: (start, end, theme), in order."""
        return self._spans(text, self.lexicon)

    def spans_in(self, answers: Sequence[str | None]) -> list[list[Span]]:
        """The same for many. Only the themes that RE2 finds in a text are then looked for by the slower re."""
        names, held = np.array(list(self.lexicon), dtype=object), self._held(answers) == 1
        return [self._spans(answer or "", names[own]) for answer, own in zip(answers, held, strict=True)]

    def _spans(self, text: str, names: Iterable[str]) -> list[Span]:
        spans: list[Span] = []
        for name in names:
            phrases, exceptions = self._compiled[name]
            left = exceptions.sub(lambda found: ";" * len(found[0]), text) if exceptions else text
            spans += [(*found.span(), name) for found in phrases.finditer(left)]
        return sorted(spans)

    @cached_property
    def _compiled(self) -> dict[str, tuple[re.Pattern[str], re.Pattern[str] | None]]:
        flags = re.IGNORECASE | re.ASCII
        return {
            name: (re.compile(theme.phrases, flags), re.compile(theme.exceptions, flags) if theme.exceptions else None)
            for name, theme in self.lexicon.items()
        }


def themes(lexicon: Source) -> Themes:
    """A scorer: one 0/1 column for each theme of a lexicon. Its `spans(text)` says where each was found.

    `lexicon` is "anxiety" or "diagnosis", a YAML file, a table with the columns theme and phrase, or a dict of
    {theme: phrases}. A phrase matches whole words in any case: `walk*` is any ending, `tea/coffee` is either word,
    and `limit ... coffee` allows four words between. A theme may be a dict of `phrases`, `except` and `means`.

    >>> fl.features.themes({"rest": ["sleep*", "take ... nap"]})(["Take a short nap.", "Run!"]).rest.tolist()
    [1.0, 0.0]
    """
    return Themes(read_lexicon(lexicon))


def category(lexicon: Source, *, fallback: str | None = None) -> Scorer:
    """A scorer: the theme that an answer names first, or missing. `fallback` counts only where no other theme does.

    >>> fl.features.category({"hot": ["tea"], "cold": ["iced tea", "juice"]})(["Iced tea, or else tea."]).tolist()
    ['cold']
    """
    finder = themes(lexicon)
    if fallback is not None and fallback not in finder.lexicon:
        raise ValueError(f"The lexicon has no theme {fallback!r}. {columns.suggest(fallback, finder.lexicon)}")

    def first(spans: list[Span]) -> str | None:
        return min(spans, key=lambda span: (span[2] == fallback, span[0], -span[1]))[2] if spans else None

    return lambda texts: np.array(list(map(first, finder.spans_in(answers_in(texts)))), dtype=object)


def _holds(texts: pa.Array, theme: Theme) -> np.ndarray:
    """RE2 reads each text once however many phrases there are; Python's re would try them one by one."""
    found = pc.match_substring_regex(texts, f"(?i){theme.phrases}")
    if theme.exceptions:
        left = pc.replace_substring_regex(texts.filter(found), f"(?i){theme.exceptions}", ";")
        found = pc.replace_with_mask(found, found, pc.match_substring_regex(left, f"(?i){theme.phrases}"))
    return found.cast(pa.float64()).to_numpy(zero_copy_only=False)
