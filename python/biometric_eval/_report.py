"""The results of a call."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._call import CHANGED, FIGURES, Call

if TYPE_CHECKING:
    import numpy as np

Place = tuple[str, "str | None", "str | None"]


class EvaluationWarning(UserWarning):
    """Something that a reader of the results should know."""


class Curve(NamedTuple):
    """One line of a figure. Rates are fractions, and a point that has no threshold has NaN."""

    name: str
    set: str | None
    x_name: str
    y_name: str
    x: np.ndarray[Any, Any]
    y: np.ndarray[Any, Any]
    threshold: np.ndarray[Any, Any]


class Report:
    """The results of an evaluation.

    A metric or a figure that the call did not ask for is worked out when it is first wanted, from the same inputs.
    """

    def __init__(self, call: Call, figures: Iterable[str]) -> None:
        self._call = call
        self._outcome = call.evaluate(call.arguments(True, {}), figures)
        self._with_figure = dict.fromkeys(figures, self._outcome)
        self._values: dict[Place, dict[str, float]] = {}
        self._intervals: dict[Place, dict[str, tuple[float, float]]] = {}
        self._take(self._outcome)
        self.notes = [call.command.reword(remark) for remark in self._outcome.remarks()]
        """The notes on the results, which have also been given as warnings."""
        for note in self.notes:
            warnings.warn(note, EvaluationWarning, stacklevel=4)

    def __getitem__(self, key: str) -> Any:
        """The same as `value(key)`."""
        return self.value(key)

    def keys(self) -> list[str]:
        """The metrics that are worked out so far."""
        has_whole = any(place[2] is None for place in self._values)
        rows = (values for place, values in self._values.items() if place[2] is None or not has_whole)
        return list(dict.fromkeys(key for values in rows for key in values))

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def value(self, key: str, *, system: str | None = None, set: str | None = None, group: str | None = None) -> Any:
        """A metric, such as `eer`, `tar@1e-3` or `dev.hter`. Rates are fractions.

        With two sets it is that of `eval`, unless you name the other. With several systems it is a dict by system,
        and where there are only groups, as in WIDER FACE, one by group.
        """
        return self._find(self._values, key, system, set, group)

    def interval(self, key: str, *, system: str | None = None, set: str | None = None, group: str | None = None) -> Any:
        """The ends of a metric's confidence interval, chosen as `value` does."""
        return self._find(self._intervals, key, system, set, group)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each system, set and group, as `pandas.DataFrame` takes them."""
        rows = []
        for system, set, group, cells in self._outcome.rows():
            row: dict[str, Any] = {"system": system, "set": set, "group": group}
            for key, value, is_count, interval in cells:
                row[key] = int(value) if is_count else value
                if interval:
                    row[f"{key}_low"], row[f"{key}_high"] = interval
            rows.append(row)
        return rows

    @property
    def passed(self) -> bool:
        """Whether every system was evaluated, and every check of `require` and `baseline` passed."""
        return self._outcome.passed()

    @property
    def checks(self) -> list[dict[str, Any]]:
        """Each check with its verdict, as JSON reports have them."""
        return list(self.to_dict().get("checks", []))

    def to_dict(self) -> dict[str, Any]:
        """The whole JSON report, with its settings and listings."""
        import json

        return dict(json.loads(self.render("json")))

    def render(self, format: str = "table") -> str:
        """The report as `table`, `json`, `csv`, `markdown`, `latex`, `junit`, `facereclib` or `html`."""
        if format != "html":
            return self._outcome.render(format)
        import pathlib
        import tempfile

        with tempfile.TemporaryDirectory() as directory:
            page = pathlib.Path(directory, "report.html")
            self.save(page)
            return page.read_text(encoding="utf-8")

    def curves(self, figure: str) -> list[Curve]:
        """The lines of a figure, such as `roc` or `det`, for drawing them yourself."""
        import csv
        import io

        import numpy as np

        lines: dict[tuple[str, ...], list[list[float]]] = {}
        for name, *line, x, y, threshold in csv.reader(io.StringIO(self._having(figure).curves())):
            if name == figure.replace("_", "-"):
                lines.setdefault(tuple(line), []).append([float(text or "nan") for text in (x, y, threshold)])
        return [
            Curve(name, set or None, x_name, y_name, *np.array(points).T)
            for (set, name, x_name, y_name), points in lines.items()
        ]

    def save(self, path: str | os.PathLike[str], figure: str | None = None, **look: Any) -> None:
        """Writes a figure, or without one the report, in the format that the extension names.

        `look` takes the options of figures, such as `style="one-column"` or `title=""`.
        """
        if figure is None:
            has_figures = os.fspath(path).lower().endswith((".html", ".htm", ".pdf"))
            keyword, outcome = "report", self._having("all") if has_figures else self._outcome
        else:
            keyword, outcome = figure.replace("-", "_"), self._having(figure)
        if note := self._call.write(self._call.arguments(False, {keyword: path, **look}), outcome):
            warnings.warn(self._call.command.reword(note), EvaluationWarning, stacklevel=2)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        import html

        page = html.escape(self.render("html"))
        style = "width: 100%; height: 40em; border: 0; resize: vertical"
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{page}"></iframe>'

    def _take(self, outcome: _native.Outcome) -> None:
        """Adds the metrics of a run, which must agree with those of the runs before."""
        rows = outcome.rows()
        if self._values:
            for system, set, group, cells in rows:
                known = self._values.get((system, set, group), {})
                if any(abs(known.get(key, value) - value) > 1e-12 * abs(value) for key, value, *_ in cells):
                    raise ValueError(CHANGED)
        for system, set, group, cells in rows:
            values = self._values.setdefault((system, set, group), {})
            intervals = self._intervals.setdefault((system, set, group), {})
            for key, value, is_count, interval in cells:
                values.setdefault(key, int(value) if is_count else value)
                if interval:
                    intervals.setdefault(key, (interval[0], interval[1]))

    def _having(self, figure: str) -> _native.Outcome:
        figure = figure.replace("_", "-")
        if figure != "all" and figure.replace("-", "_") not in FIGURES & self._call.command.flags.keys():
            known = ", ".join(sorted(FIGURES & self._call.command.flags.keys()))
            raise ValueError(f"there is no figure {figure!r}; there are {known}")
        if figure not in self._with_figure:
            outcome = self._call.evaluate_again({}, [figure])
            self._take(outcome)
            self._with_figure[figure] = outcome
        return self._with_figure[figure]

    def _find(
        self, table: dict[Place, dict[str, Any]], text: str, system: str | None, set: str | None, group: str | None
    ) -> Any:
        system, group = (None if name is None else str(name) for name in (system, group))
        if text.startswith(("dev.", "eval.")):
            set, text = text.split(".", 1)
        places = [place for place in self._values if system in (None, place[0]) and group in (None, place[2])]
        set = set or next((place[1] for place in reversed(places)), None)
        places = [place for place in places if place[1] == set]
        places = [place for place in places if place[2] is None] or places
        if not places:
            raise KeyError(f"there is no result for the system {system!r}, the set {set!r} and the group {group!r}")
        try:
            key = self._call.command.native.key(text)
            if not any(key in table[place] for place in places):
                wants_interval = table is self._intervals and not self._call.options.get("ci")
                more = {"metrics": key, "ci": wants_interval or None}
                self._take(self._call.evaluate_again(more, []))
        except ValueError as error:
            raise MetricError(str(error)) from None
        found = {place: table[place][key] for place in places if key in table[place]}
        if not found:
            raise MetricError(f"{key} has no {'interval' if table is self._intervals else 'value'} here")
        if len(places) == 1:
            return found[places[0]]
        has_systems, has_groups = (len({place[part] for place in places}) > 1 for part in (0, 2))
        if has_systems and has_groups:
            return {(system, group): value for (system, _, group), value in found.items()}
        return {place[0 if has_systems else 2]: value for place, value in found.items()}


class MetricError(KeyError, ValueError):
    """A metric that does not exist, or that these inputs cannot give."""

    def __str__(self) -> str:
        return str(self.args[0])
