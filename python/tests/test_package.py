import doctest
import json
import multiprocessing
import os
import pickle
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
from matplotlib.figure import Figure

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


@pytest.mark.parametrize("page", ["docs/python.md", "docs/searches.md", "README.md"])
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
        assert be.scores(scores, labels=[*LABELS, 1], nan="failure")["failed"] == 1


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
        (lambda: be.scores([[1, 2], 3], labels=[1, 0]), "array"),
        (lambda: be.match({"label": [1, 1], "age": [3.5, 4.5], "x": [[1, 2], [3]]}), "'x'.*array"),
        (lambda: be.scores(np.array(SCORES, complex), labels=LABELS), "c16"),
        (lambda: be.scores([*SCORES, np.nan], [*LABELS, 1]), 'NaN for 1 score.*nan="failure"'),
        (lambda: be.scores(genuine=[1, 2], impostor=[0, None]), "impostor has NaN"),
        (lambda: be.landmarks(np.arange(24.0).reshape(2, 6, 2), np.full((2, 6, 2), np.nan)), "NaN for 2 fits"),
        (lambda: be.scores({"score": SCORES, "label": LABELS, "a": LABELS}, where={"a": []}), "no value for 'a'"),
        (lambda: be.scores(SCORES, LABELS, criterion="EERR"), "not one of EER, HTER, FAR"),
        (lambda: be.scores(SCORES, LABELS, det="det.jpg"), "must end in .pdf"),
        (lambda: be.scores(SCORES, LABELS, write_scores="a.txt"), "no effect without `calibrate=True`"),
        (lambda: be.scores(SCORES, LABELS, group_by=[1, 2, 1]), "3 values"),
        (lambda: be.scores(SCORES, labels=[0, 1, 2] * 2), 'classes="'),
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


def test_a_perfect_epoch_and_systems_of_any_name():
    assert be.scores(np.array(LABELS, float), LABELS)["eer"] == 0
    assert be.scores({"image": SCORES, "voice": LABELS}, LABELS)["auc"] == {"image": 8 / 9, "voice": 1}
    vectors = np.array([[1, 0], [1, 0.1], [0, 1], [0.1, 1]])
    assert be.match({"image": vectors, "voice": vectors[[0, 2, 1, 3]]}, list("aabb"))["rank@1"]["image"] == 1


def test_an_index_joins_rows_or_stops_the_call():
    frame = pd.DataFrame({"score": SCORES, "label": LABELS, "site": list("aabbab")})
    named, order = frame.set_axis([f"utt{n}" for n in range(6)]), [3, 1, 4, 0, 5, 2]
    named.label.rename_axis("probe").to_csv("key.csv")
    frame.label.to_csv("numbered.csv")
    assert be.scores(named.score.iloc[order], "key.csv")["auc"] == 8 / 9
    assert be.scores(named.score.iloc[order], named.label)["auc"] == 8 / 9
    assert be.scores(named.score.iloc[order], named.label.rename_axis("probe").reset_index())["auc"] == 8 / 9
    assert be.scores(frame.score.iloc[order], "numbered.csv")["auc"] == 8 / 9
    numbered = frame.rename_axis("trial")
    assert be.scores(numbered.score.iloc[order].reset_index(), numbered.label)["auc"] == 8 / 9
    site = named.site.iloc[order].to_numpy()
    assert be.scores(named.score.iloc[order], named.label, group_by=site).value("auc", group="b") == 1 / 2
    np.save("scores.npy", SCORES)
    np.save("labels.npy", LABELS)
    for scores, labels in (numbered.score.iloc[order], "labels.npy"), ("scores.npy", frame.label.iloc[order]):
        with pytest.raises(ValueError, match="reordered"):
            be.scores(scores, labels)
    vectors = pd.DataFrame(np.eye(6) + 1).add_prefix("f")
    with pytest.raises(ValueError, match="another order"):
        be.match(vectors, LABELS, probes=vectors.iloc[:, ::-1], probe_labels=LABELS)
    by_subject = frame.set_axis(list("aabbcc"))
    assert be.scores(by_subject.score, by_subject.label)["auc"] == 8 / 9
    for call in (
        lambda: be.scores({"score": frame.score.iloc[order], "label": frame.label}),
        lambda: be.scores({"A": named.score, "B": named.score.iloc[order]}, LABELS),
        lambda: be.scores(frame, group_by=frame.site.iloc[order]),
        lambda: be.match({"A": vectors, "B": vectors.iloc[order]}, LABELS),
        lambda: be.scores(SCORES, LABELS, model_subjects=frame.site, probe_subjects=frame.site.iloc[order]),
        lambda: be.metrics.eer(frame.label, frame.score.iloc[order]),
    ):
        with pytest.raises(ValueError, match="different orders"):
            call()


def test_batches_groups_subjects_and_unused_columns():
    scores, labels = trials(600)
    whole = be.scores(scores, labels)["eer"]
    assert be.scores(np.split(scores, 6), np.split(labels, 6))["eer"] == whole
    assert be.scores([list(part) for part in np.array_split(scores, 7)], labels)["eer"] == whole
    assert be.scores(np.split(scores[:, None], 6), labels)["eer"] == whole

    days = pd.to_datetime(np.where(np.arange(600) < 200, "2020-01-01", "2020-01-02"))
    frame = pd.DataFrame({"score": scores, "label": labels, "day": days, "tags": [[1] * (n % 3) for n in range(600)]})
    assert be.scores(frame)["eer"] == whole
    assert be.scores(frame, group_by="day").value("genuine", group="2020-01-01") == labels[:200].sum()
    assert be.scores(scores, labels, group_by=np.arange(600) // 200).value("genuine", group=0) == labels[:200].sum()

    partly = be.scores(scores, labels, group_by=np.where(np.arange(600) < 200, 1.0, np.nan))
    assert [row["group"] for row in partly.rows] == [None, "1"] and partly.value("eer", group=True) < 0.5

    # Where each subject's scores are copies of one, its trials count as one.
    people = np.repeat(np.arange(600), 20)
    copied = np.repeat(scores, 20), np.repeat(labels, 20)
    others = np.where(copied[1], people, people + 600)
    by_subject = be.scores(*copied, model_subjects=people, probe_subjects=others, ci=True).interval("eer")
    assert np.ptp(by_subject) > 3 * np.ptp(be.scores(*copied, ci=True).interval("eer"))


def test_a_report_is_a_mapping_and_a_verdict():
    report = be.scores(SCORES, LABELS, metrics=["auc", "tar@10%"], require="auc > 0.9")
    assert dict(report.items()) == {"auc": 8 / 9, "tar@10%": 2 / 3}
    assert (report.get("eer"), report.get("eeer", 7), len(report)) == (1 / 3, 7, 2)
    assert not report and be.scores(SCORES, LABELS, require="auc > 0.8")


def test_a_pickled_report_has_its_results_but_not_its_inputs():
    scores, labels = trials(100_000)
    report = be.scores(scores, labels, figures="det")
    pickled = pickle.dumps(report)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickled)))
    assert scores[500:504].tobytes() not in pickled and len(pickled) < scores.nbytes / 4
    assert dict(copy) == dict(report) and repr(copy) == repr(report)
    assert np.array_equal(copy.curves("det")[0].x, report.curves("det")[0].x)
    copy.save("baseline.json")
    assert be.scores(scores, labels, baseline="baseline.json")
    with pytest.raises(ValueError, match="pickled"):
        copy["min_dcf"]


def test_every_figure_draws_into_matplotlib():
    folder = DATA / "results/cnn"
    report = be.scores(folder / "scores-dev", eval_scores=folder / "scores-eval", legends="_$1 or $2")
    for figure in "roc", "det", "cmc", "hist", "epc", "ape":
        ax = Figure().subplots()
        assert report.plot(figure, ax) is ax and ax.lines and ax.get_xlabel()
        ax.figure.savefig("figure.png")
    left, right = report.plot("det", Figure().subplots(1, 2))
    assert (left.get_title(), right.get_title()) == ("development set", "evaluation set")
    assert np.array_equal(right.lines[0].get_xdata(), report.curves("det")[1].x)
    # On an axis of normal deviates, these rates are equally far apart.
    places = right.xaxis.get_transform().transform(np.array([0.02275, 0.15866, 0.5]))
    assert places == pytest.approx([-2, -1, 0], abs=1e-3)

    shapes = np.random.default_rng(0).uniform(0, 100, (3, 6, 2))
    assert be.landmarks(shapes, shapes + 1).plot("per_point", Figure().subplots()).images


@pytest.mark.parametrize("kind", ["f4", "f8", ">f8", "i2"])
@pytest.mark.parametrize("count", [50, 200_000])
def test_plain_functions_give_the_numbers_of_a_report(kind, count):
    scores, labels = trials(count)
    scores, metrics = (3 * scores).astype(kind), be.metrics
    report = be.scores(scores, labels)
    assert metrics.eer(labels, scores) == report["eer"]
    assert metrics.auc(labels.astype(int), scores) == report["auc"]
    assert metrics.fnmr_at_fmr(2 * labels - 1, scores, 0.03) == report["fnmr@0.03"]
    assert metrics.tar_at_far(labels, scores, 0.03) == report["tar@0.03"]
    assert metrics.threshold_at_fmr(labels, scores, 0.03) == pytest.approx(report["threshold@0.03"], rel=1e-6)
    for name in "min_dcf", "cllr", "min_cllr":
        assert getattr(metrics, name)(labels, scores) == report[name]


def test_plain_functions_guess_nothing():
    assert doctest.testmod(be.metrics) == (0, 9)
    assert be.metrics.auc([*LABELS, 1], [*SCORES, np.nan], nan="failure") == 8 / 9
    single = np.array([0.1, 0.9, 0.5], "f4")
    assert not (single >= be.metrics.threshold_at_fmr([0, 0, 1], single, 0.01)).any()
    for y_true, y_score, says in [
        ([*LABELS, 1], [*SCORES, np.nan], "NaN for 1 of 7"),
        (SCORES, LABELS, "comes first"),
        ([1, 2] * 3, SCORES, "must hold 1"),
        ([1, 0, -1] * 2, SCORES, "must hold 1"),
        (["yes", "no"] * 3, SCORES, "must hold 1"),
        ([1] * 6, SCORES, "no impostor"),
        ([], [], "no genuine"),
        (LABELS, np.ones((6, 2)), "one column"),
        (LABELS[1:], SCORES, "5 values"),
    ]:
        with pytest.raises(ValueError, match=says):
            be.metrics.eer(y_true, y_score)


def test_attributes_and_causes():
    table = {"score": SCORES, "label": LABELS, "age": [20, 30, 40, 50, 60, 70], "video": list("abacca")}
    report = be.scores(table, group_by="age", bins={"age": [35, 55]}, where="age>=30")
    assert [row["group"] for row in report.rows] == [None, "under 35", "35 to 55", "55 and up"]
    assert be.scores(SCORES, LABELS, pool_by=list("abacca"), pool="max")["impostor"] == 2

    vectors = pd.read_csv(DATA / "faults/old.csv", header=None, index_col=0).rename_axis(None)
    samples = pd.read_csv(DATA / "faults/samples.csv", index_col="sample")
    report = be.match(vectors, id_pattern="^(.*)/", sample_table=samples.sample(frac=1, random_state=0), explain=True)
    assert {row["resembles"] for row in report.listing("suspect-samples")} == {"p37", "p05"}
    assert report.listing("hard-conditions")[0]["value"] == "cctv"
    by_camera = be.match(vectors.to_numpy(), vectors.index.str[:3], group_by=samples.camera.to_numpy())
    assert by_camera.value("probes", group="cctv") == (samples.camera == "cctv").sum()


def test_the_arrays_of_an_index_are_candidate_lists():
    far = np.finfo(np.float32).max
    distances = np.array([[0.1, 0.8], [0.2, 0.3], [0.4, 0.9], [far, far], [0.35, far], [far, far]], np.float32)
    indices = np.array([[0, 1], [0, 1], [0, 1], [-1, -1], [2, -1], [-1, -1]])
    # The subject -1 is no one's mate, though its index would be the last of the gallery.
    gallery, probes = np.array([7, 8, 9]), np.array([7.0, 8, 9, 9, -1, -1])
    expected = {"probes": 4, "unmated_probes": 2, "rank@1": 0.25, "rank@2": 0.5, "fnir": 0.5, "tpir": 0.25, "fpir": 0.5}
    found = be.Candidates(distances, indices, gallery, probes)
    assert dict(be.scores(found, threshold=0.35, metrics=list(expected))) == expected
    negated = be.Candidates(-distances, indices, [f"p{each}" for each in gallery], [f"p{each:.0f}" for each in probes])
    assert be.scores(negated, eval_scores=negated, far_value=0.5)["fnir"] == 0.5
    assert be.scores({"A": found, "B": found})["rank@1"] == {"A": 0.25, "B": 0.25}

    for wrong, options, says in [
        (be.Candidates(indices, distances, gallery, probes), {}, "scores first"),
        (be.Candidates(distances, indices, gallery[:2], probes), {}, "from -1 to 1"),
        (be.Candidates(distances[:, :1], indices[:, :1], gallery, probes), {}, "distance=True"),
        (be.Candidates(distances * [np.nan, 1], indices, gallery, probes), {"distance": True}, "NaN"),
        (found, {"similarity": True}, "lowest score"),
    ]:
        with pytest.raises(ValueError, match=says):
            be.scores(wrong, **options)


def test_a_data_frame_of_distances_has_its_probes_in_its_rows():
    distances = pd.DataFrame([[0.1, 0.5, 0.3], [0.2, 0.6, 0.9]], index=[5, 3])
    report = be.match(distances, ["a", "b", "a"], probe_labels=pd.Series(["a", "b"], index=[5, 3]), metric="distances")
    assert (report["rank@1"], report["map"]) == (0.5, 0.75)


def test_the_figure_of_groups_has_a_bar_for_each_and_a_heat_map():
    report = be.scores(
        DATA / "results/pca/scores-dev",
        subject_table=DATA / "subjects.csv",
        group_by="site",
        cross_groups=True,
        ci=True,
    )
    _, rejects, heat = report.plot("group-plot", ax=Figure().subplots(1, 3))
    assert list(rejects.lines[0].get_ydata()) == [report.value("fnmr", group=site) for site in ("north", "south")]
    assert len(rejects.collections) == 2 and heat.collections[0].get_array().shape == (2, 2)
