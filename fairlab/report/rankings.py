"""Mitigations ranked by what they remove, beside what they cost."""

import textwrap

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fairlab import columns
from fairlab.report.figures import SelfShowingFigure
from fairlab.report.style import PALETTE, STYLE


def plot_ranking(results: pd.DataFrame, *, colour: str | None = None) -> Figure:
    """A row a `model` and a panel an `outcome`, with intervals, ranked by the first outcome, highest first.

    `colour` names a column that sorts the models into kinds. A model that has no row for an outcome gets a dash.

    >>> results = pd.DataFrame({"model": ["a", "b"], "outcome": "Bias removed", "estimate": [0.1, 0.6]})
    >>> figure = fl.report.plot_ranking(results.assign(low=0, high=1, verdict="different"))
    >>> [label.get_text() for label in figure.axes[0].get_yticklabels()]
    ['b', 'a']
    """
    needed = ["model", "outcome", "estimate", "low", "high", "verdict", *columns.as_list(colour)]
    columns.require(results, needed, "part of a results table")
    if results.duplicated(["model", "outcome"]).any():
        raise ValueError("A model has two results for one outcome, which would be drawn in one place.")
    panels = [panel.set_index("model") for _, panel in results.groupby("outcome", sort=False, observed=True)]
    ranked = list(dict.fromkeys([*panels[0].sort_values("estimate", ascending=False).index, *results["model"]]))
    kinds = dict(zip(results[colour].unique(), PALETTE, strict=False)) if colour else {}
    with mpl.rc_context(STYLE):
        figure = SelfShowingFigure(figsize=(2 + 1.8 * len(panels), 1.6 + 0.24 * len(ranked)), layout="constrained")
        grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for axes, panel in zip(grid, panels, strict=True):
            for height, model in enumerate(ranked):
                axes.axhspan(height - 0.5, height + 0.5, color="0.955" if height % 2 else "white", linewidth=0)
                if model not in panel.index:
                    across = axes.get_yaxis_transform()
                    axes.text(0.97, height, "n/a", transform=across, color="0.5", ha="right", va="center", size="small")
                    continue
                point = panel.loc[model]
                ink = kinds.get(point[colour], "0.3") if colour else PALETTE[0]
                axes.plot([point["low"], point["high"]], [height, height], color=ink)
                face = ink if point["verdict"] == "different" else "white"
                axes.plot(point["estimate"], height, "o", color=ink, markerfacecolor=face)
            axes.axvline(0, color="0.45", linewidth=0.8, zorder=1)
            axes.set_title(textwrap.fill(str(panel["outcome"].iloc[0]), 22), fontsize="medium")
            axes.locator_params(axis="x", nbins=4)
            axes.tick_params(axis="y", length=0)
        grid[0].set(yticks=range(len(ranked)), yticklabels=ranked, ylim=(len(ranked) - 0.5, -0.5))
        handles = [Line2D([], [], color=ink, marker="o", label=kind) for kind, ink in kinds.items()]
        handles += [
            Line2D([], [], color="0.3", marker="o", markerfacecolor="white", linestyle="", label="no change shown"),
            Line2D([], [], color="0.3", label=columns.interval_name(results)),
        ]
        figure.legend(handles=handles, loc="outside lower center", ncols=len(panels) + 1, fontsize="small")
    return figure
