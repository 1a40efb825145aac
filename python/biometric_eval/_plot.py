"""Drawing a report's figures into matplotlib's axes. Only this file needs matplotlib, and only once it draws."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from ._arrays import Array

# A rate of 0 or 1 is infinitely far out on an axis of normal deviates, so it is drawn this near to that.
NEAREST_TO_THE_ENDS = 1e-12
DET_TICKS = [*(10.0**exponent for exponent in range(-9, -1)), 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 0.99]


def coordinates(points: Sequence[Mapping[str, float]]) -> tuple[Array, Array, Array]:
    x, y, threshold = (np.array([point[key] for point in points], float) for key in ("x", "y", "threshold"))
    return x, y, threshold


def draw(panels: Sequence[Any], ax: Any, panel: int | None, line: Mapping[str, Any]) -> Any:
    if not panels:
        raise ValueError("these results have nothing to draw in that figure")
    has_titles = len({each["title"] for each in panels if isinstance(each, dict)}) > 1
    if panel is not None:
        if not -len(panels) <= panel < len(panels):
            raise ValueError(f"`panel` is {panel}, but the figure has only {len(panels)}, counted from 0")
        panels = [panels[panel]]
    if ax is None:
        from matplotlib import pyplot

        columns = min(len(panels), 3)
        rows = -(-len(panels) // columns)
        figure = pyplot.figure(figsize=(4.8 * columns, 4.2 * rows), layout="constrained")
        made = [figure.add_subplot(rows, columns, number + 1) for number in range(len(panels))]
        ax = made[0] if len(made) == 1 else np.array(made)
    axes = list(np.ravel(ax))
    if len(axes) == 1 and len(panels) > 1:
        panels = [each for each in panels if isinstance(each, dict) and each["set"] == "eval"] or panels
    if len(axes) < len(panels):
        raise ValueError(f"the figure has {len(panels)} panels; give as many axes, or pick one with `panel`")
    for each, target in zip(panels, axes, strict=False):
        if isinstance(each, dict):
            _draw_chart(each, target, line, has_titles)
        else:
            from matplotlib.image import imread

            target.imshow(imread(io.BytesIO(each)))
            target.set_axis_off()
    return ax


def _draw_chart(chart: Mapping[str, Any], ax: Any, line: Mapping[str, Any], has_title: bool) -> None:
    # A chart that is drawn over an earlier one must not crop it.
    earlier = (ax.get_xlim(), ax.get_ylim()) if ax.has_data() else ([], [])
    colors: dict[int, Any] = {}
    has_several = sum(not series["is_reference"] for series in chart["series"]) > 1
    for series in chart["series"]:
        name = series["shown_name"] or series["name"]
        label = _plain(f"{name} ({series['remark']})" if series["remark"] else name)
        if series["is_repeat"]:
            label = "_again"
        elif series["is_reference"]:
            label = "_again" if label in ax.get_legend_handles_labels()[1] else label
        elif "label" in line:
            label = f"{line['label']}: {label}" if has_several else line["label"]
        _draw_series(series, ax, colors, {**line, "label": label})
    if chart["heat"]:
        _draw_heat_map(chart, ax)
    for guide in chart["guides"]:
        x, y, _ = coordinates(guide)
        ax.plot(x, y, color="0.7", linewidth=0.6, zorder=1)
    _set_axis(chart["x"], ax.xaxis, ax.set_xscale, ax.set_xlim, earlier[0])
    _set_axis(chart["y"], ax.yaxis, ax.set_yscale, ax.set_ylim, earlier[1])
    of_set = {"dev": "development set", "eval": "evaluation set"}.get(chart["set"])
    parts = [has_title and chart["title"], chart["owner"], chart["names_set"] and of_set]
    if title := ", ".join(part for part in parts if part):
        ax.set_title(_plain(title))
    if chart["series"]:
        ax.grid(True, color="0.9", linewidth=0.6)
        ax.legend()


def _draw_heat_map(chart: Mapping[str, Any], ax: Any) -> None:
    columns, rows = (len(chart[axis]["categories"]) for axis in "xy")
    rates = np.full((rows, columns), np.nan)
    for x, y, rate in chart["heat"]:
        rates[int(y) - 1, int(x) - 1] = 100 * rate
    mesh = ax.pcolormesh(np.arange(columns + 1) + 0.5, np.arange(rows + 1) + 0.5, rates, cmap="Blues")
    ax.figure.colorbar(mesh, ax=ax, label="%")


def _draw_series(series: Mapping[str, Any], ax: Any, colors: dict[int, Any], line: Mapping[str, Any]) -> None:
    """`colors` has those that matplotlib has given to the styles so far."""
    x, y, _ = coordinates(series["points"])
    look: dict[str, Any] = {"label": line["label"]}
    if series["is_reference"]:
        look |= {"color": "0.35", "linestyle": "--", "linewidth": 0.9}
    else:
        look |= {"color": colors[series["style"]]} if series["style"] in colors else {}
        look |= {"linewidth": 0.7} if series["is_secondary"] else {}
        from matplotlib.cbook import normalize_kwargs
        from matplotlib.lines import Line2D

        look |= normalize_kwargs(dict(line), Line2D)
    if series["shape"] in ("Steps", "Bars"):
        look.setdefault("drawstyle", "steps-post")
    elif series["shape"] == "Dotted":
        look.setdefault("marker", ".")
    elif estimates := isinstance(series["shape"], dict) and series["shape"]["Estimates"]:
        look = {"marker": "o", "linestyle": "-" if estimates["are_joined"] else "none"} | look
    color = ax.plot(x, y, **look)[0].get_color()
    if not series["is_reference"]:
        colors[series["style"]] = color
    if series["shape"] == "Bars":
        ax.fill_between(x, y, step="post", color=color, alpha=0.25, linewidth=0)
    if isinstance(series["shape"], dict):
        for low, high in series["band"]:
            ax.vlines(low["x"], low["y"], high["y"], color=color)
    elif series["band"]:
        from matplotlib.collections import PolyCollection

        lower, upper = (np.column_stack(coordinates(edge)[:2]) for edge in zip(*series["band"], strict=True))
        ax.add_collection(PolyCollection([np.vstack([lower, upper[::-1]])], color=color, alpha=0.2, linewidth=0))
    for mark in series["marks"]:
        shape = {"marker": "o"} if mark["kind"] == "Threshold" else {"marker": "D", "fillstyle": "none", "ms": 9}
        ax.plot(mark["at"]["x"], mark["at"]["y"], color=color, linestyle="none", **shape)


def _set_axis(axis: Mapping[str, Any], theirs: Any, set_scale: Any, set_limits: Any, earlier: Sequence[float]) -> None:
    from matplotlib import ticker

    low, high = axis["range"]
    if axis["scale"] == "Probit":
        set_scale("function", functions=(_probit, _normal_cdf))
        theirs.set_major_locator(ticker.FixedLocator(DET_TICKS))
    elif axis["scale"] == "Log":
        set_scale("log")
    elif axis["unit"] == "Count":
        theirs.set_major_locator(ticker.MaxNLocator("auto", integer=True))
    if axis["categories"]:
        theirs.set_ticks(range(1, len(axis["categories"]) + 1), [_plain(name) for name in axis["categories"]])
    elif axis["unit"] == "Rate" and axis["scale"] != "Log":
        theirs.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
    if low < high:
        set_limits(min([low, *earlier]), max([high, *earlier]))
    theirs.set_label_text(_plain(axis["label"]))


def _probit(rates: Array) -> Array:
    inside = np.clip(np.nan_to_num(rates), NEAREST_TO_THE_ENDS, 1 - NEAREST_TO_THE_ENDS)
    return np.asarray(np.vectorize(NormalDist().inv_cdf, otypes=[float])(inside))


def _normal_cdf(deviates: Array) -> Array:
    return np.asarray(np.vectorize(NormalDist().cdf, otypes=[float])(deviates))


def _plain(text: str) -> str:
    """matplotlib takes text between dollars as a formula, and leaves a label that starts with `_` out of legends."""
    return ("\u200b" if text.startswith("_") else "") + text.replace("$", r"\$")
