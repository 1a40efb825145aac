"""Arranging what a function was given: systems, batches, and the rows that go together."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from ._arrays import are_batches, as_array
from ._call import function_named, texts_of
from ._candidates import with_candidates_as_tables
from ._tables import Table, concatenated, is_text, require_one_order, table_of

Inputs: TypeAlias = "list[Table | str | os.PathLike[str]]"

# The inputs of which each system has its own. The first that is given names the systems.
PER_SYSTEM = {
    "scores": ["scores", "genuine", "impostor", "eval_scores"],
    "match": ["features", "probes", "center", "cohort"],
    "detections": ["detections"],
    "landmarks": ["fitted"],
}
VECTORS = ("features", "probes", "cohort", "center", "embeddings")
SHAPES = ("truth", "fitted")
LISTS = ("labels", "names", "cameras", "subjects")
# The inputs whose rows pair with those of others by position.
IN_ONE_ORDER = {
    "features": ["labels", "names", "cameras", "weights", "sample_table"],
    "probes": ["probe_labels", "probe_names", "probe_cameras"],
    "truth": ["fitted", "face_table"],
    "embeddings": ["labels", "subjects"],
}
TRIALS = {"scores": "labels", "eval_scores": "eval_labels"}
# The keywords that may give a value for each trial, with the heading of the column that they make.
PER_TRIAL = {
    "group_by": "group",
    "folds": "fold",
    "pool_by": "pool",
    "model_subjects": "model",
    "probe_subjects": "subject",
}


def arranged(command: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options, with a list of paths and tables for each input."""
    keywords = function_named(command).keywords
    if command == "scores":
        options = with_candidates_as_tables(options)
    systems = _system_names(command, options)
    inputs: dict[str, Inputs] = {}
    for keyword, value in options.items():
        if keyword not in keywords or keywords[keyword].kind != "data":
            continue
        if systems and keyword in PER_SYSTEM[command] and _is_systems(command, value):
            parts = [(f"{keyword}[{system!r}]", value[system]) for system in systems]
        else:
            parts = [(keyword, each) for each in (value if _is_list_of_files(keyword, value) else [value])]
        inputs[keyword] = [each if _is_ready(each) else _table(keyword, name, each, options) for name, each in parts]

    options = options | inputs
    if systems:
        options.setdefault("legends", systems)
    if command == "scores":
        for scores, labels in TRIALS.items():
            _pair_trials(options, scores, labels)
        _add_columns(options)
    else:
        table = "face_table" if command == "landmarks" else "sample_table"
        if command != "collect" and _is_array(options.get("group_by")):
            if table in options:
                raise ValueError(f"make `group_by` a column of `{table}`, and give its heading")
            options[table], options["group_by"] = [table_of("group_by", {"group": options["group_by"]})], "group"
        _check_orders(options)
    for keyword in inputs.keys() - {*TRIALS, *TRIALS.values()} if command == "scores" else inputs:
        options[keyword] = [_with_row_names(keyword, each) for each in options[keyword]]
    return options


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def _is_ready(value: object) -> bool:
    return is_path(value) or isinstance(value, Table)


def _system_names(command: str, options: Mapping[str, Any]) -> list[Any]:
    """Empty unless the systems are given as a dict."""
    given = [keyword for keyword in PER_SYSTEM.get(command, []) if keyword in options]
    if not given or not _is_systems(command, options[given[0]]):
        return []
    for keyword in given:
        if _is_systems(command, options[keyword]) and options[keyword].keys() != options[given[0]].keys():
            raise ValueError(f"`{keyword}` must have the same systems as `{given[0]}`")
    return list(options[given[0]])


def _is_systems(command: str, value: Any) -> bool:
    """A dict is one table if it has a column of scores or of labels, or one that names images."""
    if not isinstance(value, Mapping):
        return False
    for key, each in value.items():
        heading = str(key).lower()
        if heading in ("score", "label"):
            return False
        if heading == "image" and command != "scores" and not is_path(each) and not isinstance(each, Mapping):
            if not hasattr(each, "columns") and as_array(each).ndim == 1:
                return False
    return True


def _is_list_of_files(keyword: str, value: Any) -> bool:
    """A list of texts is a list of files, unless the input is itself a list of texts."""
    if not isinstance(value, (list, tuple)) or not value:
        return False
    if isinstance(value[0], str):
        return not keyword.endswith(LISTS)
    return all(isinstance(each, (os.PathLike, Table)) for each in value)


def _table(keyword: str, name: str, value: Any, options: Mapping[str, Any]) -> Table:
    def is_needed(heading: str) -> bool:
        if heading.lower() in ("score", "label"):
            return True
        named = (options.get(each) for each in ("group_by", "folds", "pool_by", "where", "columns", "key_columns"))
        return any(heading.lower() in str(each).lower() for each in named if each is not None and not _is_array(each))

    if keyword in TRIALS:
        # Without labels beside them, arrays of one length are the rows of a table or of a matrix.
        has_batches = (TRIALS[keyword] in options and are_batches(value, 1)) or are_batches(value, 2)
    else:
        is_list = keyword.endswith(LISTS) or keyword in ("genuine", "impostor", *PER_TRIAL)
        has_batches = are_batches(value, 1 if is_list else 3 if keyword in SHAPES else 2)
    has_matrix = keyword in VECTORS or keyword in SHAPES
    if has_batches:
        return concatenated([table_of(name, batch, is_needed, has_matrix) for batch in value])
    return table_of(name, value, is_needed, has_matrix)


def _tables(options: Mapping[str, Any], keyword: str) -> list[Table]:
    return [each for each in options.get(keyword, []) if isinstance(each, Table)]


def _require_one_order(first: Table, second: Table) -> None:
    require_one_order((first.name, first.index), (second.name, second.index), first.is_list or second.is_list)


def _pair_trials(options: dict[str, Any], scores_keyword: str, labels_keyword: str) -> None:
    """Makes columns of the indexes that join scores with their labels, and checks the order of the others."""
    systems, keys = _tables(options, scores_keyword), _tables(options, labels_keyword)
    has_file = any(is_path(each) for keyword in (scores_keyword, labels_keyword) for each in options.get(keyword, []))
    key_has_ids = any(key.index_levels() for key in keys)
    for system, key in itertools.product(systems, keys):
        if not (key_has_ids and system.index_levels()):
            _require_one_order(system, key)
    if not key_has_ids:
        for first, second in itertools.pairwise(system for system in systems if system.is_list):
            _require_one_order(first, second)
    indexes = [table.index for table in systems + keys if table.index is not None]
    has_one_index = all(index.equals(indexes[0]) for index in indexes)
    # Where position pairs the rows as their index would, its ids could only cost time, or repeat.
    is_by_position = bool(keys) and not has_file and has_one_index
    # The ids in a lone index may be those in a column of the other table.
    may_join = len(indexes) == 1 and any(not table.is_array and table.index is None for table in systems + keys)

    def with_index(table: Any, heading: str) -> Any:
        if not isinstance(table, Table) or table.index is None or (table.is_array and not table.is_list):
            return table
        # The reader joins by a data frame's index, or asks before it ignores one that is out of order.
        if has_file and table.index.dtype.kind in "iu" and not table.index.is_monotonic_increasing:
            return table.with_index(heading).with_columns(heading, [("Unnamed: 0", as_array(table.index))])
        others = {each for other in systems + keys if other is not table for each in other.headings()}
        if any(name in others for name, _ in table.index_levels()):
            return table.with_index(heading)
        is_own_ids = heading == "score" and not table.is_array
        return table.with_index(heading) if not is_by_position or is_own_ids or may_join else table

    for keyword, heading in ((scores_keyword, "score"), (labels_keyword, "label")):
        if keyword in options:
            options[keyword] = [with_index(each, heading) for each in options[keyword]]


def _is_array(value: Any) -> bool:
    """As against a name, a number, or a few names of columns."""
    if isinstance(value, (list, tuple)):
        return len(value) > len(set(value)) if all(isinstance(each, str) for each in value) else True
    return len(getattr(value, "shape", ())) > 0


def _add_columns(options: dict[str, Any]) -> None:
    """Adds the arrays that have a value for each trial, in the order of the scores, as columns."""
    added: list[Table] = []
    for keyword, heading in PER_TRIAL.items():
        if keyword not in options or not (keyword.endswith("subjects") or _is_array(options[keyword])):
            continue
        if "eval_scores" in options and "scores" in options:
            raise ValueError(f"with two sets, make `{keyword}` a column of `labels` and of `eval_labels`")
        scores, labels = ("scores", "labels") if "scores" in options else ("eval_scores", "eval_labels")
        # A list of scores is read in place if it stays a list, and then has the order of its labels.
        is_by_position = _tables(options, labels) and all(table.is_list for table in _tables(options, scores))
        host = labels if is_by_position else scores
        column = _column(keyword, options)
        if not column.is_list or not all(isinstance(each, Table) for each in options.get(host, [None])):
            raise ValueError(f"`{keyword}` as an array needs one value for each trial, and trials that are in memory")
        for table in [*added, *_tables(options, scores), *_tables(options, host)]:
            _require_one_order(table, column)
        for table in options[host]:
            if len(table) != len(column):
                raise ValueError(f"`{keyword}` has {len(column)} values, but `{table.name}` has {len(table)} rows")
            if heading in map(str.lower, table.headings()):
                raise ValueError(f"`{table.name}` has a column {heading!r} already; leave it or `{keyword}` out")
        more = [(heading, column.columns[0][1])]
        options[host] = [table.with_columns("label" if is_by_position else "score", more) for table in options[host]]
        added.append(column)
        if not keyword.endswith("subjects"):
            options[keyword] = heading


def _column(keyword: str, options: dict[str, Any]) -> Table:
    """Takes an array, or the heading of a column, out of the options."""
    value = options.pop(keyword)
    if not isinstance(value, str):
        return _table(keyword, keyword, value, options)
    for table in (table for each in (*TRIALS, *TRIALS.values()) for table in _tables(options, each)):
        if value in table.headings():
            return Table(keyword, [(None, dict(table.columns)[value])], table.index)
    raise ValueError(f"`{keyword}` is {value!r}, but no table in memory has such a column; for a file, use `columns`")


def _check_orders(options: Mapping[str, Any]) -> None:
    """Refuses pandas objects whose index says otherwise than their order does."""
    # The rows of a matrix of scores are its probes.
    is_matrix = str(options.get("metric")).lower() in ("distances", "similarities") and "probe_labels" in options
    for keyword, companions in ({"features": IN_ONE_ORDER["probes"]} if is_matrix else IN_ONE_ORDER).items():
        others = [table for companion in companions for table in _tables(options, companion)]
        for table, other in itertools.product(_tables(options, keyword), others):
            # A table that names its rows is looked up in.
            if not (other.name == "sample_table" and other.index_levels()):
                _require_one_order(table, other)
        by_position = [table for table in others if table.is_list]
        # Systems that share a list of labels must have their rows in its order.
        if by_position or any(is_path(each) for companion in companions for each in options.get(companion, [])):
            systems = _tables(options, keyword)
            by_position += [each for each in systems if by_position or not each.index_levels()]
        for first, second in itertools.pairwise(table for table in by_position if table.index is not None):
            _require_one_order(first, second)
    for keyword, names in [("features", "names"), ("probes", "probe_names")]:
        for table in _tables(options, keyword) if "trials" in options and names not in options else []:
            # Lists call vectors that have no names by their positions, which an index of other numbers would belie.
            is_numbered = table.index is not None and table.index.dtype.kind in "iu"
            are_numbers = all(array.dtype.kind == "f" for _, array in table.columns)
            if is_numbered and are_numbers and list(table.index) != list(range(len(table))):
                raise ValueError(
                    f"the index of `{keyword}` is not 0, 1, 2 and so on; "
                    "give it as the names, or to call the rows by position, give the values with to_numpy"
                )


def _with_row_names(keyword: str, table: Any) -> Any:
    """An index of texts names the rows of a table, and vectors."""
    if not isinstance(table, Table) or table.index is None:
        return table
    if table.is_array:
        return table.with_index("vector") if keyword in ("features", "probes") and is_text(table.index) else table
    is_of_numbers = keyword in VECTORS or keyword in SHAPES
    return table.with_index("") if is_text(table.index) or not is_of_numbers else table


def asked_metrics(options: Mapping[str, Any]) -> list[str]:
    """As the user spelled them."""
    return [name for text in texts_of(options.get("metrics", [])) for name in text.split(",")]
