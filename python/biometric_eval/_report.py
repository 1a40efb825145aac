"""The results of a call."""

from __future__ import annotations

import json
import math
import os
import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._arrays import Array
from ._call import CHANGED, Call, function_named
from ._workers import with_workers

if TYPE_CHECKING:
    from pathlib import Path

Place = tuple[str, "str | None", "str | None"]

TEXT_FORMATS = ("table", "json", "csv", "markdown", "latex", "junit", "facereclib")


class EvaluationWarning(UserWarning):
    """Something that a reader of the results should know."""


class MetricError(KeyError, ValueError):
    """A metric that does not exist, or that these inputs cannot give."""

    def __str__(self) -> str:
        return str(self.args[0])


class Curve(NamedTuple):
    """One line of a figure. Rates are fractions, and a point that has no threshold has NaN."""

    name: str
    set: str | None
    x_name: str
    y_name: str
    x: Array
    y: Array
    threshold: Array


class Report(Mapping[str, Any]):
    """The results of an evaluation, as a mapping of metrics. It is true only if it `passed`.

    A metric or a figure that the call did not ask for is worked out when it is first wanted, from the same inputs.
    A pickled report leaves its inputs behind, so it has only what was worked out before.
    """

    def __init__(self, call: Call, figures: list[str], asked: list[str]) -> None:
        outcome = call.evaluate(figures)
        self._call: Call | None = call
        self._outcomes = dict.fromkeys(["", *figures], outcome)
        """By the name of the figure that each was made for."""
        self._texts = {"json": outcome.render("json")}
        self._panels: dict[str, list[Any]] = {}
        self._inputs: list[Path] = []
        self._values: dict[Place, dict[str, float]] = {}
        self._intervals: dict[Place, dict[str, tuple[float, float]]] = {}
        self._command = self._take(self._texts["json"])
        has_whole = any(place[2] is None for place in self._values)
        rows = (values for place, values in self._values.items() if place[2] is None or not has_whole)
        self._keys = list(dict.fromkeys(asked or (key for values in rows for key in values)))
        self.passed = outcome.passed()
        """Whether every system was evaluated, and every check of `require` and `baseline` passed."""
        self.notes = [call.function.native.respell(remark) for remark in outcome.remarks()]
        """The notes on the results, which have also been given as warnings."""
        for note in self.notes:
            warnings.warn(note, EvaluationWarning, stacklevel=5)

    def __getitem__(self, key: str) -> Any:
        """The same as `value(key)`."""
        return self.value(key)

    def __iter__(self) -> Iterator[str]:
        """The `metrics` as they were asked for, or without those, all that the call worked out."""
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __bool__(self) -> bool:
        return self.passed

    def value(self, key: str, *, system: str | None = None, set: str | None = None, group: Any = None) -> Any:
        """A metric, such as `eer`, `tar@1e-3` or `dev.hter`. Rates are fractions.

        With two sets it is that of `eval`, unless you name the other. With several systems it is a dict by system,
        and where there are only groups, as in WIDER FACE, one by group.
        """
        return self._find(self._values, key, system, set, group)

    def interval(self, key: str, *, system: str | None = None, set: str | None = None, group: Any = None) -> Any:
        """The ends of a metric's confidence interval, chosen as `value` does."""
        return self._find(self._intervals, key, system, set, group)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each system, set and group, as `pandas.DataFrame` takes them."""
        rows = []
        for result in self.to_dict()["results"]:
            row = {key: result[key] for key in ("system", "set", "group")}
            for key, value in result["metrics"].items():
                row[key] = _number(value)
                if key in result["intervals"]:
                    row[f"{key}_low"], row[f"{key}_high"] = map(_number, result["intervals"][key])
            rows.append(row)
        return rows

    @property
    def checks(self) -> list[dict[str, Any]]:
        """Each check with its verdict, as JSON reports have them."""
        return list(self.to_dict().get("checks", []))

    def listing(self, code: str) -> list[dict[str, Any]]:
        """The rows of a listing, such as `suspect-samples` or `worst-genuine`, as `pandas.DataFrame` takes them.

        The findings of `explain` also say which `system` and `set` each row is about.
        """
        listings = self.to_dict().get("listings", [])
        if all(listing["code"] != code for listing in listings):
            raise KeyError(f"there is no listing {code!r}, only {sorted({listing['code'] for listing in listings})}")
        return [
            {key: listing[key] for key in ("system", "set") if key in listing} | row
            for listing in listings
            if listing["code"] == code
            for row in listing["rows"]
        ]

    def to_dict(self) -> dict[str, Any]:
        """The whole JSON report, with its settings and listings."""
        return dict(json.loads(self.render("json")))

    def render(self, format: str = "table") -> str:
        """The report as `table`, `json`, `csv`, `markdown`, `latex`, `junit`, `facereclib` or `html`."""
        if format in self._texts:
            return self._texts[format]
        if format != "html":
            return self._having("").render(format)
        import pathlib
        import tempfile

        with tempfile.TemporaryDirectory() as directory:
            page = pathlib.Path(directory, "report.html")
            self.save(page)
            return page.read_text(encoding="utf-8")

    def curves(self, figure: str) -> list[Curve]:
        """The lines of a figure, such as `roc` or `det`, for drawing them yourself."""
        from ._plot import coordinates

        curves = []
        for chart in (panel for panel in self._panels_of(figure) if isinstance(panel, dict)):
            for series in chart["series"]:
                name = series["name"] + (
                    f" ({series['remark']})" if series["is_secondary"] and series["remark"] else ""
                )
                axes = chart["x"]["name"], chart["y"]["name"]
                curves.append(Curve(name, chart["set"], *axes, *coordinates(series["points"])))
        return curves

    def plot(self, figure: str, ax: Any = None, *, panel: int | None = None, **line: Any) -> Any:
        """Draws a figure, such as `det`, `roc` or `hist`, with matplotlib, and gives back the axes.

        A figure may have several panels, such as one for each set. Give as many axes, or pick one `panel`, from 0.
        One `ax` alone gets the evaluation set. `line` goes to `Axes.plot`, as in `color="k"`. A `label` names the
        curve, or goes before the names of several.
        """
        from ._plot import draw

        return draw(self._panels_of(figure), ax, panel, line)

    def save(self, path: str | os.PathLike[str], figure: str | None = None, **look: Any) -> None:
        """Writes a figure, or without one the report, in the format that the extension names.

        `look` takes the options of figures, such as `style="one-column"` or `title=""`.
        """
        if self._call is None:
            if figure or look:
                raise ValueError("a report that was pickled cannot draw into a file; save it before, or use `plot`")
            return _native.save_texts(path, self._texts, self._inputs)
        has_figures = os.fspath(path).lower().endswith((".html", ".htm", ".pdf"))
        figure = figure and figure.replace("_", "-")
        outcome, call = self._having(figure or ("all" if has_figures else "")), self._call
        if note := call.save(outcome, path, figure, look):
            warnings.warn(call.function.native.respell(note), EvaluationWarning, stacklevel=2)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str | None:
        import html

        if self._call is None:
            return None
        page = html.escape(self.render("html"))
        style = "width: 100%; height: 40em; border: 0; resize: vertical"
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{page}"></iframe>'

    def __getstate__(self) -> dict[str, Any]:
        """The inputs stay behind, since they may be large, and are often personal data."""
        if self._call is None:
            return vars(self)
        for outcome in self._outcomes.values():
            self._take_figures(outcome)
        texts = {format: self.render(format) for format in TEXT_FORMATS}
        return vars(self) | {"_call": None, "_outcomes": {}, "_texts": texts, "_inputs": self._outcomes[""].inputs()}

    def _again(self, wanted: str) -> Call:
        if self._call is None:
            raise MetricError(
                f"a report that was pickled has no inputs to work out {wanted} from; "
                "ask for it in the call, with `metrics`, `ci` or `figures`"
            )
        return self._call

    def _take(self, text: str) -> str:
        """Adds the metrics of a JSON report, which must agree with those of the runs before. Gives its command."""
        document = json.loads(text)
        rows = {(row["system"], row["set"], row["group"]): row for row in document["results"]}
        for place, row in rows.items():
            for key, known in self._values.get(place, {}).items():
                if abs(_number(row["metrics"].get(key)) - known) > 1e-12 * abs(known):
                    raise ValueError(CHANGED)
        for place, row in rows.items():
            values = {key: _number(value) for key, value in row["metrics"].items()}
            intervals = {key: (_number(low), _number(high)) for key, (low, high) in row["intervals"].items()}
            self._values[place] = values | self._values.get(place, {})
            self._intervals[place] = intervals | self._intervals.get(place, {})
        return str(document["task"])

    def _having(self, figure: str) -> _native.Outcome:
        """An outcome with this figure, which may be `all`, or empty for none."""
        known = function_named(self._command).native.figures()
        if figure not in (*known, "all", ""):
            raise ValueError(f"there is no figure {figure!r}; there are {', '.join(sorted(known))}")
        if figure not in self._outcomes:
            outcome = self._again(f"the figure {figure!r}" if figure else "that format").evaluate_again({}, [figure])
            self._take(outcome.render("json"))
            self._outcomes[figure] = outcome
        return self._outcomes[figure]

    def _take_figures(self, outcome: _native.Outcome) -> None:
        """A panel is the data of a chart, or the PNG of a picture."""
        for figure in outcome.figures():
            name = figure["name"]

            def picture(number: int, name: str = name) -> bytes:
                return with_workers(lambda workers: outcome.picture(workers, name, number))

            if name not in self._panels:
                self._panels[name] = [panel or picture(number) for number, panel in enumerate(figure["panels"])]

    def _panels_of(self, figure: str) -> list[Any]:
        figure = figure.replace("_", "-")
        for outcome in self._outcomes.values():
            if figure not in self._panels:
                self._take_figures(outcome)
        if figure not in self._panels:
            self._take_figures(self._having(figure))
        return self._panels.get(figure, [])

    def _find(
        self, table: dict[Place, dict[str, Any]], text: str, system: str | None, set: str | None, group: Any
    ) -> Any:
        groups = dict.fromkeys(place[2] for place in self._values)
        # An array of flags or of floats names its groups 0 and 1, not False or 1.0.
        if group is not None and str(group) not in groups and not isinstance(group, str) and group == int(group):
            group = int(group)
        system, group = (None if name is None else str(name) for name in (system, group))
        if group is not None and group not in groups:
            raise KeyError(f"there is no group {group!r}, only {[name for name in groups if name][:20]}")
        if text.startswith(("dev.", "eval.")):
            set, text = text.split(".", 1)
        places = [place for place in self._values if system in (None, place[0]) and group in (None, place[2])]
        set = set or next((place[1] for place in reversed(places)), None)
        places = [place for place in places if place[1] == set]
        places = [place for place in places if place[2] is None] or places
        if not places:
            raise KeyError(f"there is no result for the system {system!r}, the set {set!r} and the group {group!r}")
        try:
            key = function_named(self._command).native.metric_name(text)
            if not any(key in table[place] for place in places):
                call = self._again(key if table is self._values else f"the interval of {key}")
                wants_interval = table is self._intervals and "ci" not in call.arguments
                self._take(call.evaluate_again({"metrics": key, "ci": wants_interval}, []).render("json"))
        except ValueError as error:
            # Changed inputs are no absent key, which `get` would pass over.
            raise (ValueError if str(error) == CHANGED else MetricError)(str(error)) from None
        found = {place: table[place][key] for place in places if key in table[place]}
        if not found:
            raise MetricError(f"{key} has no {'interval' if table is self._intervals else 'value'} here")
        if len(places) == 1:
            return found[places[0]]
        has_systems, has_groups = (len({place[part] for place in places}) > 1 for part in (0, 2))
        if has_systems and has_groups:
            return {(system, group): value for (system, _, group), value in found.items()}
        return {place[0 if has_systems else 2]: value for place, value in found.items()}


def _number(stored: Any) -> Any:
    """JSON reports have NaN as null, and an infinity as a text."""
    return math.nan if stored is None else float(stored) if isinstance(stored, str) else stored
