"""What a local model reads off a text (a likelihood, a label, a vector), through the cache."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

import pandas as pd

from fairlab import context
from fairlab.cache import Cache, key_of
from fairlab.models.backend import refuse_in_replay, register, spec_of, spend
from fairlab.models.connecting import split_spec
from fairlab.models.local.edits import Edits
from fairlab.models.local.hub import Source, find_source, require_torch
from fairlab.spending import Call, NeedsAnswers, estimate_tokens

# The texts that one reading is about. None, for a missing or empty text, is read as None.
Job = tuple[str, ...] | None
# (task, jobs, the task's settings) -> one JSON value a job
Read = Callable[..., list[Any]]

_JOBS_PER_COMMIT = 128
_IN_USE = threading.Lock()


def require_local(spec: str) -> str:
    """The model's name or folder."""
    provider, name = split_spec(spec)
    if provider != "hf":
        raise ValueError(f"This needs the model's weights, so it takes 'hf:<name or folder>', not {spec!r}.")
    return name


def needing(scorer: Callable[..., Any], *names: str | None) -> Callable[..., Any]:
    """Name the columns that `measure` hands a scorer after its texts."""
    vars(scorer)["needs"] = tuple(filter(None, names))
    return scorer


def open_reader(
    spec: str,
    kind: str,
    *,
    snapshot: str | None = None,
    revision: str | None = None,
    device: str | None = None,
    **edits: Any,
) -> Read:
    """Cached access to the reader that `models.local.<kind>.load` gives. A task is one of that reader's methods."""
    source, changes = find_source(require_local(spec), revision), Edits.of(**edits)
    if changes.ban or (changes.identity and kind != "language"):
        raise ValueError("Edits are for `connect` and, apart from ban, for likelihoods.")
    identity = {"provider": "hf", "model": source.label, "revision": source.revision, "snapshot": snapshot}
    identity |= changes.identity
    loading = (kind, source, device, *[changes] * bool(changes.identity))

    def read(task: str, jobs: Sequence[Job], **settings: Any) -> list[Any]:
        def compute(wanted: Sequence[Any]) -> Generator[tuple[int, Any], None, None]:
            for start in range(0, len(wanted), _JOBS_PER_COMMIT):
                with _IN_USE:
                    method = getattr(_loaded(*loading), task)
                    values = method(wanted[start : start + _JOBS_PER_COMMIT], **settings)
                yield from enumerate(values, start)

        return _through_cache(identity, [kind, task, settings], jobs, compute)

    return read


@lru_cache(maxsize=2)  # so that several scorers of one model share its weights
def _loaded(kind: str, source: Source, device: str | None, *edits: Edits) -> Any:
    require_torch()
    return import_module(f"fairlab.models.local.{kind}").load(source, device, *edits)


def _through_cache(identity: dict[str, Any], task: Any, jobs: Sequence[Job], compute: Any) -> list[Any]:
    run, identity_hash = context.current, register(identity)
    keys = {job: key_of([identity_hash, task, job]) for job in jobs if job is not None}
    with Cache() as cache:
        stored = cache.get(list(keys.values()))
        missing = sorted(job for job, key in keys.items() if key not in stored)  # neighbours share their prefixes
        run.calls["cached"] += len(keys) - len(missing)
        if missing and run.plan is not None:
            run.plan.missing |= {keys[job].hex(): Call(spec_of(identity), estimate_tokens(job), 0) for job in missing}
            raise NeedsAnswers("A dry run scores nothing.")

        def keep(position: int, value: Any) -> None:
            stored.update(cache.put({keys[missing[position]]: value}))
            run.calls["new"] += 1
            run.advance()

        if missing:
            refuse_in_replay(identity, len(missing))
            with run.showing_progress(len(missing), unit="text") as progress, progress.step(len(missing)):
                spend(missing, compute, keep)
    return [None if job is None else stored[keys[job]] for job in jobs]


def as_jobs(*columns: Iterable[str]) -> list[Job]:
    """One job for each row of these columns of text."""
    if any(isinstance(column, str) for column in columns):
        raise TypeError("Pass a list of texts, not one text.")
    listed = [list(column) for column in columns]
    if len(set(map(len, listed))) > 1:
        raise ValueError(f"The lists must be equally long, and they hold {' and '.join(str(len(x)) for x in listed)}.")
    return list(_jobs(zip(*listed, strict=True)))


def _jobs(rows: Iterable[tuple[Any, ...]]) -> Iterator[Job]:
    for place, row in enumerate(rows):
        others = [each for each in row if not isinstance(each, str)]
        if not all(pd.isna(each) is True for each in others):
            raise TypeError(f"Only text can be scored, and item {place} is {others[0]!r}.")
        yield None if others or not row[0].strip() else tuple(map(str, row))
