"""Find the direction in which a model's states tell a concept."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairlab import columns
from fairlab.protocol import Eraser


def leace(vectors: ArrayLike, concept: ArrayLike, strength: float = 1.0, *, shrinkage: float = 0.1) -> Eraser:
    """LEACE (Belrose et al., 2023): the least change after which the vectors have no linear trace of the concept.

    `concept` is a number or one of two labels for each vector. Give the result to `connect(spec, erase=...)`.
    `shrinkage` mixes that share of an even spread into the covariance, which few vectors cannot pin down.

    >>> vectors = np.array([[1.0, 5], [1, 7], [3, 5], [3, 7]])
    >>> fl.mitigate.leace(vectors, ["man", "man", "woman", "woman"])(vectors).round(6).tolist()
    [[2.0, 5.0], [2.0, 7.0], [2.0, 5.0], [2.0, 7.0]]
    """
    points, labels = np.asarray(vectors, dtype=float), pd.Series(np.asarray(concept))
    if points.ndim != 2 or len(points) != len(labels) or not np.isfinite(points).all() or labels.isna().any():
        raise ValueError("leace needs a matrix of finite numbers, and a value of the concept for each of its rows.")
    if labels.nunique() < 2 or (labels.nunique() > 2 and not pd.api.types.is_numeric_dtype(labels)):
        raise ValueError(
            f"The concept must be two labels or a number that varies, and it has {labels.nunique()} values."
        )
    values = labels.to_numpy(float) if labels.nunique() > 2 else pd.factorize(labels, sort=True)[0]
    centred = points - points.mean(axis=0)
    along, spread = centred.T @ (values - values.mean()) / len(points), centred.T @ centred / len(points)
    share = columns.at_least_zero("shrinkage", shrinkage, most=1)
    spread = (1 - share) * spread + share * np.trace(spread) / len(spread) * np.eye(len(spread))
    read = np.linalg.pinv(spread, hermitian=True) @ along
    scale = read @ along or 1.0  # 0 where there is nothing to erase
    return Eraser(points.mean(axis=0), read / scale, columns.at_least_zero("strength", strength, most=1) * along)
