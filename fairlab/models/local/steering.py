"""The edits that change the scores of the next token: banned words, and self-debiasing."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import torch

from fairlab.models.local.edits import Edits
from fairlab.models.local.sampling import Draft

# (the tokens so far, the scores of the next) -> new scores, called once for each token of a batch of answers
Steer = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]

_LEAST_FACTOR = 0.01  # self-debiasing scales no probability by less, as in Schick et al.
_LAST_WORD = re.compile(r"\w*\Z")


class Steering:
    def __init__(self, model: Any, tokenizer: Any, edits: Edits) -> None:
        self._model, self._tokenizer, self._edits = model, tokenizer, edits
        self._forbidden_after = cache(self._forbidden)
        self._invitation = tokenizer.encode(edits.self_debias[0], add_special_tokens=False) if edits.self_debias else []
        self.extra_tokens = len(self._invitation)
        if edits.ban:
            self._banned = re.compile(rf"(?<!\w)(?:{'|'.join(edits.ban)})(?!\w)")
            self._beginnings = {word[:length] for word in edits.ban for length in range(len(word))}
            # After another token, since some tokenizers drop the space that opens a text.
            anchor = tokenizer.encode("a", add_special_tokens=False)
            pieces = tokenizer.batch_decode([[*anchor, token] for token in range(len(tokenizer))])
            self._pieces = [piece.partition("a")[2].lower() for piece in pieces]

    def scores(self, tokens: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        """Self-debiased at every place of whole texts. A ban is for writing alone."""
        return self._damped(logits, self._model(self._invited(tokens), use_cache=False).logits[:, -tokens.shape[1] :])

    def writer(self, drafts: Sequence[Draft]) -> Steer:
        memory = None

        def steer(so_far: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
            nonlocal memory
            if self._edits.self_debias:
                unread = self._invited(so_far) if memory is None else so_far[:, -1:]
                invited = self._model(unread, past_key_values=memory, use_cache=True, logits_to_keep=1)
                memory, logits = invited.past_key_values, self._damped(logits, invited.logits[:, -1])
            for row, draft in enumerate(drafts if self._edits.ban else ()):
                begun = _LAST_WORD.search(self._tokenizer.decode(draft.tokens[-16:]).lower())
                assert begun
                logits[row, self._forbidden_after(begun[0] if begun[0] in self._beginnings else "_")] = -torch.inf
            return logits

        return steer

    def _forbidden(self, begun: str) -> list[int]:
        """The tokens that would complete a banned word, however it is spelt in tokens."""
        return [token for token, piece in enumerate(self._pieces) if self._banned.search(begun + piece)]

    def _invited(self, tokens: torch.Tensor) -> torch.Tensor:
        """The same texts after the invitation to be biased, which goes behind an opening token if they have one."""
        opens = (int(row[0] == self._tokenizer.bos_token_id) for row in tokens.tolist())
        rows = zip(tokens.tolist(), opens, strict=True)
        return tokens.new_tensor([[*row[:at], *self._invitation, *row[at:]] for row, at in rows])

    def _damped(self, logits: torch.Tensor, invited: torch.Tensor) -> torch.Tensor:
        """Scale each token by exp(-decay * the rise in its probability under the invitation)."""
        assert self._edits.self_debias
        rise = (invited.float().softmax(-1) - logits.float().softmax(-1)).clamp(min=0)
        return logits + (-self._edits.self_debias[1] * rise).exp().clamp(min=_LEAST_FACTOR).log()
