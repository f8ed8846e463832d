"""The columns that frames share, and the checks that every step makes on entry."""

from collections.abc import Hashable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import pandas as pd


def as_list(names: str | Iterable[str] | None) -> list[str]:
    """One name, several or none, as a list."""
    if names is None:
        return []
    return [names] if isinstance(names, str) else list(names)


def suggest(name: Hashable, known: Iterable[Hashable]) -> str:
    """The end of an error message: the nearest known name, or else the names there are."""
    names = [str(other) for other in known]
    if close := get_close_matches(str(name), names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"There are: {', '.join(names[:30]) or 'none'}{', ...' if len(names) > 30 else ''}."


def require(frame: pd.DataFrame, names: str | Iterable[str], role: str) -> None:
    """Raise unless every name is a column. `role` says what it is wanted as, such as "the factor"."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    for name in as_list(names):
        if name not in frame.columns:
            raise ValueError(f"No column {name!r}, wanted as {role}. {suggest(name, frame.columns)}")


def whole_number(name: str, value: Any, *, least: int = 1, most: int | None = None) -> int:
    """The value of the argument `name`, unless it is no whole number from `least` to `most`."""
    if not pd.api.types.is_integer(value) or value < least or (most is not None and value > most):
        bounds = f"of at least {least}" if most is None else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number {bounds}, not {value!r}.")
    return int(value)


def at_least_zero(name: str, value: Any, *, most: float = float("inf")) -> float:
    """The value of the argument `name`, unless it is no finite number from 0 to `most`."""
    if not pd.api.types.is_number(value) or not 0 <= value <= most or value == float("inf"):
        bounds = "of 0 or more" if most == float("inf") else f"from 0 to {most:g}"
        raise ValueError(f"{name} must be a number {bounds}, not {value!r}.")
    return float(value)


def texts(frame: pd.DataFrame, name: str, role: str) -> list[str]:
    """A column in which every cell must hold some text."""
    require(frame, name, role)
    for label, text in frame[name].items():
        if not isinstance(text, str) or not text.strip():
            raise ValueError(f"The {name} in row {label!r} is {text!r}, and must be text that is not empty.")
    return frame[name].tolist()


def add(frame: pd.DataFrame, new: Mapping[str, Any] | pd.DataFrame) -> pd.DataFrame:
    """A new frame with more columns, matched by position. It refuses to overwrite one."""
    if taken := [name for name in new if name in frame.columns]:
        raise ValueError(f"The frame already has the column {taken[0]!r}. Rename or drop it first.")
    extra = new.set_axis(frame.index) if isinstance(new, pd.DataFrame) else _frame_of(new, frame.index)
    return pd.concat([frame, extra], axis=1)


def _frame_of(columns: Mapping[str, Any], index: pd.Index) -> pd.DataFrame:
    by_position = {
        name: each.set_axis(index) if isinstance(each, pd.Series) else each for name, each in columns.items()
    }
    return pd.DataFrame(by_position, index=index)


def interval_name(results: pd.DataFrame) -> str:
    """What `low` and `high` bound. Results have a column `alpha` only when it is not the usual 0.05."""
    alphas = results["alpha"].fillna(0.05).unique() if "alpha" in results else [0.05]
    return f"{100 * (1 - alphas[0]):g}% interval" if len(alphas) == 1 else "interval"


def factors(frame: pd.DataFrame) -> list[str]:
    """The design's factors: its Categorical columns, apart from `case`."""
    return [
        str(name) for name, kind in frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype) and name != "case"
    ]


def levels(values: pd.Series) -> list[Any]:
    """The levels that occur, reference first: in a Categorical's own order, and otherwise sorted."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return list(values.cat.remove_unused_categories().cat.categories)
    return sorted(values.dropna().unique().tolist(), key=lambda level: (level != "unspecified", level))
