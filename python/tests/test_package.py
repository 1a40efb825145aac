import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import biometric_eval as be
import numpy as np
import pandas as pd
import polars as pl
import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "testdata"
SCORES, LABELS = [4, 1, 2, 3, 0, 5], [1, 0, 1, 0, 0, 1]

pytestmark = pytest.mark.filterwarnings("ignore::biometric_eval.EvaluationWarning")


@pytest.fixture(autouse=True)
def in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments):
    return subprocess.run([Path(sys.executable).with_name("evaluate"), *arguments], capture_output=True, text=True)


def trials(count, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.random(count) < 0.3
    return rng.normal(size=count) + 2 * labels, labels


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert blocks
    exec("\n".join(blocks), {})


class Tensor:
    dtype = "float32"

    def detach(self):
        return np.array(SCORES, np.float32)


@pytest.mark.parametrize(
    "scores",
    [
        SCORES,
        tuple(SCORES),
        *(np.array(SCORES, kind) for kind in ("f2", "f4", ">f8", "g", "i1", "u8", "O")),
        np.repeat(SCORES, 2)[::2],
        np.array(SCORES[::-1])[::-1],
        np.array(SCORES)[:, None],
        pd.Series(SCORES, dtype="Float64"),
        pl.Series(SCORES),
        Tensor(),
    ],
)
def test_scores_of_any_type_or_stride(scores):
    assert be.scores(scores, labels=LABELS)["auc"] == 8 / 9


@pytest.mark.parametrize(
    "labels",
    [
        np.array(LABELS, bool),
        np.array(LABELS, float),
        [2 * label - 1 for label in LABELS],
        ["target" if label else "nontarget" for label in LABELS],
        pd.Series(["genuine" if label else "impostor" for label in LABELS], dtype="category"),
        pl.DataFrame({"label": LABELS}),
    ],
)
def test_labels_of_any_type(labels):
    assert be.scores(SCORES, labels=labels)["auc"] == 8 / 9


def test_tables_classes_and_missing_scores():
    table = {"score": SCORES, "label": LABELS}
    for scores in table, pd.DataFrame(table), pl.DataFrame(table):
        assert be.scores(scores)["auc"] == 8 / 9
    assert be.scores(genuine=[4, 2, 5], impostor=[1, 3, 0])["auc"] == 8 / 9
    for scores in [*SCORES, None], pd.Series([*SCORES, None], dtype="Float64"), np.ma.masked_equal([*SCORES, 9], 9):
        assert be.scores(scores, labels=[*LABELS, 1])["failed"] == 1


def test_the_numbers_are_the_commands_and_serve_as_its_baseline():
    scores, labels = trials(3000)
    np.save("scores.npy", scores)
    np.save("labels.npy", labels)
    arguments = ["scores.npy", "--dev-keys", "labels.npy", "--cllr", "--ci", "--resamples", "96"]
    theirs = json.loads(command(*arguments, "--format", "json").stdout)["results"][0]
    report = be.scores(scores, labels=labels, cllr=True, ci=True, resamples=96)
    assert {key: report[key] for key in theirs["metrics"]} == theirs["metrics"]
    assert list(report.interval("eer")) == theirs["intervals"]["eer"]
    report.save("old.json")
    assert command(*arguments, "--baseline", "old.json").returncode == 0
    assert command(*arguments, "--baseline", "old.json", "--distance").returncode != 0


def test_every_command_has_its_function():
    assert be.collect(DATA / "results")["eval.hter"].keys() == {"cnn", "pca"}
    assert be.match(DATA / "features.csv", id_pattern=re.compile(r"^(\d+)_"))["rank@1"] == 93 / 120
    assert be.detections(DATA / "wider/ground_truth", DATA / "wider/predictions")["ap"]["easy"] == 0.75
    face = {"image": ["a"], "left": [10], "top": [10], "right": [50], "bottom": [50]}
    assert be.detections(face, pd.DataFrame(face | {"score": [0.5]}))["ap"] == 1
    assert be.landmarks([[[10, 10], [110, 110]]], [[[13, 14], [110, 115]]], axes="points-first")["nme"] == 0.05
    table = {"gesture": list("abc"), "eer": [1.0, 2.0, 3.0], "score": [3.0, 2.0, 1.0]}
    assert len(be.gestures(table).rows) == 1


def test_vectors_with_names_and_a_list_of_trials():
    key = {"model": ["a", "a"], "probe": ["b", "c"], "label": [1, 0]}
    assert be.match([[1, 0], [4, 3], [-3, 4]], names=["a", "b", "c"], trials=key)["threshold"] == pytest.approx(0.1)


def test_values_by_set_system_and_any_spelling():
    report = be.scores({"A": SCORES, "B": SCORES}, LABELS, eval_scores={"B": [1, 9], "A": [9, 1]}, eval_labels=[1, 0])
    assert report["hter"] == {"A": 0, "B": 1}
    assert report.value("dev.fnmr@0.1%", system="A") == report.value("fnmr@1e-3", system="A", set="dev") == 1 / 3
    assert list(pd.DataFrame(report.rows)["set"]) == ["dev", "eval"] * 2
    with pytest.raises(KeyError, match="eeer"):
        report["eeer"]


def test_formats_figures_checks_and_notes():
    with pytest.warns(be.EvaluationWarning, match="`distance=True`"):
        report = be.scores(np.negative(SCORES), labels=LABELS, require="eer < 10%", legends=["<blink>"])
    assert not report.passed and [check["passed"] for check in report.checks] == [False]
    for name, figure, start in ("a.pdf", "det", b"%PDF"), ("a.png", "roc", b"\x89PNG"), ("a.tex", None, b""):
        report.save(name, figure)
        assert len(Path(name).read_bytes()) > 50 and Path(name).read_bytes().startswith(start)
    assert "&lt;svg" in report._repr_html_() and "<blink>" not in report.render("html").split("<script")[0]
    assert report.curves("roc")[0].x.max() == 1


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: be.scores(SCORES), "`labels`"),
        (lambda: be.scores(SCORES, labels=LABELS[1:]), "5"),
        (lambda: be.scores([], labels=[]), "scores"),
        (lambda: be.scores(3, labels=1), "one int"),
        (lambda: be.scores([[1, 2], [3]], labels=[1, 0]), "array"),
        (lambda: be.scores(np.array(SCORES, complex), labels=LABELS), "c16"),
        (lambda: be.scores(SCORES, labels=[0, 1, 2] * 2), "classes='"),
        (lambda: be.scores(SCORES, labels=LABELS, fmr=7), "`fmr`"),
        (lambda: be.scores(SCORES, labels=LABELS, threshold=1, criterion="EER"), "`criterion`"),
        (lambda: be.scores(SCORES, labels=LABELS, quality="none.csv"), "none.csv"),
        (lambda: be.match([[1, np.nan]], labels=[1]), "feature"),
        (lambda: be.scores(SCORES, labels=LABELS).save("x.pdf", "pr"), "no figure"),
    ],
)
def test_bad_input_is_explained_without_flags(call, says):
    with pytest.raises(ValueError, match=says) as error:
        call()
    assert "--" not in str(error.value)


def test_an_unknown_keyword_gets_a_suggestion():
    with pytest.raises(TypeError, match="group_by"):
        be.scores(SCORES, labels=LABELS, groupby="x")


def test_changed_inputs_never_reach_a_figure():
    scores, labels = trials(100)
    late, at_once = be.scores(scores, labels), be.scores(scores, labels, figures=["det"])
    scores *= -1
    assert at_once.curves("det")
    with pytest.raises(ValueError, match="changed"):
        late.curves("det")


def test_no_input_is_saved_over():
    pd.DataFrame({"score": SCORES, "label": LABELS}).to_csv("scores.csv")
    with pytest.raises(ValueError, match="overwrite"):
        be.scores("scores.csv").save("scores.csv")


def test_contiguous_arrays_are_not_copied():
    scores, labels = trials(200_000)
    be.scores(SCORES, LABELS)
    tracemalloc.start()
    be.scores(scores, labels)
    assert tracemalloc.get_traced_memory()[1] < 100_000
    tracemalloc.stop()


def test_another_thread_runs_and_interrupts_a_long_call():
    scores, labels = trials(100_000)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        be.scores(scores, labels, ci=True, resamples=100_000, report="late.json")
    # The work itself ends too, or this would wait for many minutes.
    used = -1.0
    while time.process_time() - used > 0.05:
        used = time.process_time()
        time.sleep(0.2)
    assert not Path("late.json").exists()
    assert be.scores(SCORES, LABELS)["auc"] == 8 / 9


def auc(_):
    return be.scores(SCORES, LABELS)["auc"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_evaluate():
    auc(None)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(auc, range(2)) == [8 / 9] * 2


def test_data_frames_as_people_have_them():
    frame = pd.DataFrame({"score": SCORES, "label": LABELS, "kept": [True] * 5 + [False]})
    assert be.scores(frame, where={"kept": True})["genuine"] == 2
    assert dict(be.scores(frame.set_index([[0, 0, 0, 1, 1, 1], [0, 1, 2] * 2])))["auc"] == 8 / 9
    with pytest.raises(ValueError, match="different orders"):
        be.scores(frame.score[::-1], frame.label)

    vectors, people = np.array([[1, 0], [1, 0.1], [0, 1], [0.1, 1], [1, 1], [1, 1.1]]), np.array([0.0, 0, 1, 1, 5, 5])
    assert be.match(vectors, people, junk=people[-1])["probes"] == 4
    assert be.match({"embedding": vectors, "label": people})["rank@1"] == 1
    with pytest.raises(ValueError, match="no identity"):
        be.match(vectors, [0, 0, 1, 1, np.nan, np.nan])
    shapes = np.arange(40.0).reshape(4, 5, 2)
    assert be.landmarks(shapes, shapes, face_table={"g": [0, 0, 0, 1]}, group_by="g").value("faces", group=0) == 3


def test_an_index_is_never_mistaken_for_positions():
    vectors = np.array([[1, 0], [1, 0.1], [0, 1], [0.1, 1]])
    numbered = {"label": [1, 1, 0, 0], "model": [0, 2, 0, 1], "probe": [1, 3, 2, 3]}
    frame = pd.DataFrame(vectors)
    mixed = frame.iloc[[0, 2, 1, 3]]
    assert be.match(frame, trials=numbered)["eer"] == 0
    assert be.match(mixed, names=mixed.index, trials=numbered)["eer"] == 0
    with pytest.raises(ValueError, match="is not 0, 1, 2"):
        be.match(mixed, trials=numbered)

    named = pd.DataFrame(vectors, index=["a1", "a2", "b1", "b2"]).iloc[[0, 2, 1, 3]]
    assert be.match(named, id_pattern="^(.)")["rank@1"] == 1

    people = pd.Series(["a", "a", "b", "b"])
    with pytest.raises(ValueError, match="`probes` and `probe_labels`"):
        be.match(frame, people, probes=frame, probe_labels=people[::-1])
    with pytest.raises(ValueError, match="`scores` and `labels`"):
        be.scores(pd.Series(SCORES)[:-1], pd.Series(LABELS)[1:])


def test_a_switch_takes_no_text():
    with pytest.raises(TypeError, match="True or False"):
        be.scores(SCORES, LABELS, distance="no")
    with pytest.raises(TypeError, match="did you mean 'labels'"):
        be.scores(SCORES, dev_keys=LABELS)


def test_changed_vectors_are_noticed_though_the_ranks_agree():
    vectors = np.array([[1, 0], [1, 0.1], [0, 1], [0.1, 1]])
    report = be.match(vectors, np.ma.array(["a", "a", "b", "b"]))
    vectors[1, 1] = 0.2
    with pytest.raises(ValueError, match="changed"):
        report["d_prime"]
