"""The result of a search of a vector index, as a table of candidates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._arrays import as_array
from ._tables import Table


@dataclass(frozen=True, eq=False)
class Candidates:
    """The two arrays that FAISS's `search` returns, with the subjects of the gallery and of the probes.

    Give it to `scores` in place of the scores. A search is mated if its subject is in the gallery.

        distances, indices = index.search(queries, 10)
        report = be.scores(be.Candidates(distances, indices, gallery=enrolled, probes=searched), fpir=0.01)
    """

    scores: Any
    """A row for each search, with its best candidate first. Rising rows are distances."""
    indices: Any
    """The place of each candidate in the gallery, or -1 for none."""
    gallery: Any
    """The subject of each vector in the index."""
    probes: Any
    """The subject of each search."""


def with_candidates_as_tables(options: dict[str, Any]) -> dict[str, Any]:
    """Puts a table in the place of each system's `Candidates`, and adds the gallery of each set."""
    import numpy as np

    options, galleries = dict(options), []
    for keyword in ("scores", "eval_scores"):
        value = options.get(keyword)
        systems: Mapping[Any, Any] = value if isinstance(value, Mapping) else {None: value}
        if not any(isinstance(each, Candidates) for each in systems.values()):
            continue
        if not all(isinstance(each, Candidates) for each in systems.values()) or "gallery" in options:
            raise ValueError(
                f"Candidates bring their own gallery, so all of `{keyword}` must be such, with no `gallery`"
            )
        tables = {system: _table(keyword, each, options) for system, each in systems.items()}
        first, *others = (gallery for _, gallery in tables.values())
        if any(not np.array_equal(np.unique(first), np.unique(other)) for other in others):
            raise ValueError(f"the systems of `{keyword}` have galleries of different subjects")
        options[keyword] = (
            {system: table for system, (table, _) in tables.items()} if value is systems else tables[None][0]
        )
        galleries.append(Table(f"{keyword}.gallery", [("subject", first)]))
    if galleries:
        options["gallery"] = galleries
    return options


def _table(name: str, found: Candidates, options: Mapping[str, Any]) -> tuple[Table, Any]:
    """The rows of the lists, and the gallery's subjects."""
    import numpy as np

    scores, indices, gallery, probes = map(as_array, (found.scores, found.indices, found.gallery, found.probes))
    if indices.dtype.kind not in "iu" or scores.dtype.kind not in "fiu":
        raise ValueError("Candidates take the scores first and then the indices, which are whole numbers")
    if scores.ndim != 2 or scores.shape != indices.shape or probes.shape != scores.shape[:1] or gallery.ndim != 1:
        shapes = f"{scores.shape}, {indices.shape}, {gallery.shape} and {probes.shape}"
        raise ValueError(
            f"Candidates need the shapes (searches, k), (searches, k), (enrolled,) and (searches,), not {shapes}"
        )
    if not scores.size or not len(gallery) or indices.min() < -1 or indices.max() >= len(gallery):
        raise ValueError(
            f"the indices of {name} must be from -1 to {len(gallery) - 1}, since `gallery` has {len(gallery)} subjects"
        )
    # One type for both makes the subjects 7 and 7.0 the same text.
    gallery, probes = np.split(np.concatenate([gallery, probes]), [len(gallery)])
    is_assigned = indices >= 0
    columns = [
        ("search", np.arange(len(probes)).repeat(scores.shape[1])),
        ("subject", probes.repeat(scores.shape[1])),
        ("candidate", gallery[indices.ravel()]),
        ("isAssigned", is_assigned.ravel()),
        (_heading(name, scores, is_assigned, options), scores.ravel()),
    ]
    return Table(name, [(heading, as_array(column)) for heading, column in columns]), gallery


def _heading(name: str, scores: Any, is_assigned: Any, options: Mapping[str, Any]) -> str:
    """An index returns the best candidate first, so the order tells distances from similarities."""
    are_both = is_assigned[:, 1:] & is_assigned[:, :-1]
    rises, falls = (
        bool((steps & are_both).any()) for steps in (scores[:, 1:] > scores[:, :-1], scores[:, 1:] < scores[:, :-1])
    )
    is_distance, is_similarity = options.get("distance"), options.get("similarity")
    if rises == falls and not (is_distance or is_similarity or "distance_for" in options):
        raise ValueError(
            f"the order of {name} does not show which scores are best; add distance=True or similarity=True"
        )
    if rises != falls and (is_similarity if rises else is_distance):
        raise ValueError(
            f"the rows of {name} start with their {'lowest' if rises else 'highest'} score, which must be the best"
        )
    return "distance" if rises and not falls else "score"
