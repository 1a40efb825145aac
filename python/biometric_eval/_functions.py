"""The commands as functions. `.ci/keywords.py` writes this file from the declarations of the options."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any, Literal, SupportsFloat, TypeAlias

from ._evaluate import evaluate, suggesting_keywords
from ._report import Report

Input: TypeAlias = Any
"""A path, an array, a column of a data frame, a tensor, a table, or a list of batches."""
Path: TypeAlias = str | os.PathLike[str]
Amount: TypeAlias = SupportsFloat | str
"""A number, or a text such as "0.1%"."""
Texts: TypeAlias = str | float | Iterable[Any]
"""One value, a list of them, or a dict for pairs such as COLUMN=VALUE."""


@suggesting_keywords
def scores(
    scores: Input = None,
    labels: Input = None,
    *,
    eval_scores: Input = None,
    genuine: Input = None,
    impostor: Input = None,
    flatten: bool = False,
    histograms: Texts | None = None,
    columns: Texts | None = None,
    parser: Literal["4column", "5column"] | None = None,
    eval_labels: Input = None,
    key_columns: Texts | None = None,
    key_header: bool | Literal["yes", "no"] | None = None,
    mates_only: bool = False,
    candidates: bool = False,
    gallery: Input = None,
    ignore_extra_scores: bool = False,
    header: bool | Literal["yes", "no"] | None = None,
    classes: Texts | None = None,
    countermeasure: bool = False,
    where: Texts | None = None,
    id_pattern: str | re.Pattern[str] | None = None,
    score_columns: Texts | None = None,
    row_labels: Input = None,
    column_labels: Input = None,
    diagonal: Literal["genuine", "self"] | None = None,
    asv_scores: Input = None,
    asv_keys: Input = None,
    asv_column: str | None = None,
    cm_column: str | None = None,
    distance: bool = False,
    similarity: bool = False,
    log_base: Amount | None = None,
    distance_for: Texts | None = None,
    criterion: Literal["EER", "HTER", "FAR", "FMR", "eer", "hter", "far", "fmr"] | None = None,
    far_value: Amount | None = None,
    far_upper: Amount | None = None,
    frr_value: Amount | None = None,
    threshold: Amount | None = None,
    fmr: Amount | Iterable[Amount] | None = None,
    cllr: bool = False,
    mindcf: bool = False,
    p_target: Amount | None = None,
    c_miss: Amount | None = None,
    c_fa: Amount | None = None,
    cost: Amount | None = None,
    rr: bool = False,
    rank: Amount | Iterable[Amount] | None = None,
    fpir: Amount | Iterable[Amount] | None = None,
    group_by: Texts | None = None,
    bins: Texts | None = None,
    pool_by: Texts | None = None,
    pool: Literal["mean", "median", "max", "min"] | None = None,
    sample_table: Input = None,
    subject_table: Input = None,
    subject_column: str | None = None,
    cross_groups: bool = False,
    calibrate: bool = False,
    explain: bool = False,
    worst: int | None = None,
    changes: bool | int | None = None,
    protocol: Literal[
        "asvspoof2019", "asvspoof2021", "asvspoof5", "sasv2022", "voxceleb", "lfw", "ijb", "market1501", "pad", "oulu"
    ]
    | None = None,
    folds: Texts | None = None,
    threshold_step: Amount | None = None,
    fuse: Literal["logistic", "mean"] | None = None,
    quality: Input = None,
    discard_limit: Amount | None = None,
    tandem_priors: Amount | Iterable[Amount] | None = None,
    tandem_costs: Amount | Iterable[Amount] | None = None,
    asv_rates: Amount | Iterable[Amount] | None = None,
    ci: bool | Amount | None = None,
    compare: bool = False,
    resamples: int | None = None,
    seed: int | None = None,
    write_scores: Path | Iterable[Path] | None = None,
    write_eval_scores: Path | Iterable[Path] | None = None,
    roc: Path | None = None,
    det: Path | None = None,
    cmc: Path | None = None,
    hist: Path | None = None,
    epc: Path | None = None,
    open_set: Path | None = None,
    fnir_plot: Path | None = None,
    gallery_plot: Path | None = None,
    group_plot: Path | None = None,
    ape: Path | None = None,
    edc: Path | None = None,
    report: Path | Iterable[Path] | None = None,
    curves: Path | None = None,
    listings: Path | None = None,
    style: Literal["one-column", "two-column", "wide", "slides"] | None = None,
    size: Texts | None = None,
    font: Path | None = None,
    font_size: Amount | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    xlim: Texts | None = None,
    ylim: Texts | None = None,
    no_markers: bool = False,
    one_page: bool = False,
    legend_font_size: Amount | None = None,
    legend_position: Literal[
        "best",
        "0",
        "upper-right",
        "1",
        "upper right",
        "upper-left",
        "2",
        "upper left",
        "lower-left",
        "3",
        "lower left",
        "lower-right",
        "4",
        "lower right",
        "center-left",
        "6",
        "center left",
        "center-right",
        "5",
        "7",
        "right",
        "center right",
        "lower-center",
        "8",
        "lower center",
        "upper-center",
        "9",
        "upper center",
        "center",
        "10",
        "below",
        0,
        1,
        2,
        3,
        4,
        6,
        5,
        7,
        8,
        9,
        10,
    ]
    | None = None,
    legends: Texts | None = None,
    order: Texts | None = None,
    metrics: Texts | None = None,
    digits: int | None = None,
    terms: Literal["fmr", "fnmr", "fmr/fnmr", "far", "frr", "tar", "far/frr", "miss", "false-alarm"] | None = None,
    latex_name: Texts | None = None,
    legend_metric: str | None = None,
    require: Texts | None = None,
    baseline: Path | None = None,
    baseline_metrics: Texts | None = None,
    tolerance: Texts | None = None,
    accept: Literal[
        "shuffled-index",
        "mixed-subsets",
        "junk-kept",
        "probes-in-gallery",
        "constant-scale",
        "large-errors",
        "unsuited-steps",
        "alike-halves",
        "partial-searches",
        "empty-searches",
        "reversed-scores",
    ]
    | Iterable[
        Literal[
            "shuffled-index",
            "mixed-subsets",
            "junk-kept",
            "probes-in-gallery",
            "constant-scale",
            "large-errors",
            "unsuited-steps",
            "alike-halves",
            "partial-searches",
            "empty-searches",
            "reversed-scores",
        ]
    ]
    | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    model_subjects: Input = None,
    probe_subjects: Input = None,
    nan: Literal["error", "failure"] = "error",
    figures: bool | str | Iterable[str] | None = None,
) -> Report:
    """Evaluates comparison scores: EER, FNMR at an FMR, AUC, Cllr, DCF, ranks and the benchmarks' metrics.

    Args:
        scores: The scores, a table of trials, or a dict of systems. They set the threshold
        labels: 1 or True for each genuine trial, or a key with ids and groups. A table of trials needs none
        eval_scores: The evaluation scores of each system, measured at that threshold, or if alone, at their own
        genuine: The genuine scores, in place of `scores` and `labels`
        impostor: The impostor scores of each system; either class alone needs `threshold`
        flatten: In the files of one class, every field is a score
        histograms: The files of these classes say how often the scores 0, 1, 2 and so on occur, a count to a row
        columns: The role of each column (model subject probe label score attack count, or - to skip), by position or as
            ROLE=HEADER [default: recognised]
        parser: Read four or five columns, with any further spaces in the probe's path
        eval_labels: The labels of `eval_scores`
        key_columns: The role of each column of the key files
        key_header: Whether the key files have a header [default: recognised]
        mates_only: The key files list only the genuine trials, so every other score is an impostor score
        candidates: The rows are only each search's best candidates, and the key files list the mates
        gallery: The enrolled subjects, one to a row; give two files if the evaluation set has its own. Implies
            `candidates=True`
        ignore_extra_scores: Leave out the scores that the key file does not list
        header: Whether the first row of the score files is a header [default: recognised]
        classes: What the labels mean, as in genuine=1,impostor=2,attack=0
        countermeasure: The scores detect attacks, so in a file of three classes the impostors are bona fide too
        where: Keep only the rows that meet a condition on any column, such as split=test, camera!=cctv or 'age>=30'
        id_pattern: Take each side's subject from its id, by the groups of this regular expression
        score_columns: Take each of these columns as a system
        row_labels: The scores are a matrix with a row for each probe, and this file has the subject of each row; give
            two files if the evaluation set has its own
        column_labels: The subject of each column, which is a model [default: those of the rows, without the diagonal]
        diagonal: The scores are a square matrix, and this is what its diagonal holds
        asv_scores: For t-DCF and t-EER, a verifier's scores in three classes; give two files if the evaluation set has
            its own
        asv_keys: The key files for `asv_scores`, if those have no labels
        asv_column: The verifier's scores are in this column of the score files
        cm_column: The countermeasure's scores are in this column [default: the scores themselves]
        distance: Lower scores mean more alike
        similarity: Higher scores mean more alike, whatever their heading, and even if they are far worse than chance
        log_base: The scores are logarithms of likelihood ratios in this base, for Cllr and actDCF [default: e]
        distance_for: Lower scores mean more alike for only these systems, by name or by number from 1
        criterion: How the threshold is set on the development set [default: EER]
        far_value: Set the threshold for at most this FMR, or for searches this FPIR [default with `criterion` FAR:
            0.001]
        far_upper: Set the threshold so that the upper end of the FMR's interval is at most this; implies `ci`
        frr_value: Set the highest threshold whose FNMR is at most this
        threshold: A fixed threshold, in place of a criterion
        fmr: Report the FNMR at these FMRs; this does not move the threshold [default: 0.01, 0.001 and each further
            power of ten that the impostors can resolve]
        cllr: Give Cllr and minCllr
        mindcf: Give minDCF and actDCF
        p_target: The prior of a genuine trial in the DCF [default: 0.01]
        c_miss: The cost of a miss [default: 1]
        c_fa: The cost of a false alarm [default: 1]
        cost: The same as `p_target` 1 − C
        rr: Give the recognition rate at ranks 1, 5 and 10
        rank: Give the recognition rate at these ranks
        fpir: Give open-set results, with FNIR and DIR at these FPIRs
        group_by: Also give results for each group: an array with the group of each trial, or names of columns
        bins: Divide a column of numbers into groups at these edges, as in age=30,45
        pool_by: Make one trial of the rows that agree in these columns, such as a video's frames
        pool: How `pool_by` combines the scores [default: mean]
        sample_table: Take further columns from a table with a header and a row per sample
        subject_table: Take further columns from a table with a header and a row per subject
        subject_column: The column of `subject_table` that names the subjects [default: recognised]
        cross_groups: Give the FMR between each two groups of subjects or samples
        calibrate: Map the scores to log-likelihood ratios, by a fit on the development set
        explain: Say where the errors come from: mislabelled samples, doubled subjects, hard subjects and hard
            conditions
        worst: List the N highest impostor and the N lowest genuine trials
        changes: List N trials on which each system's decision differs from the first system's
        protocol: Use a benchmark's options and metrics; any option that you give wins
        folds: Give the accuracy over so many blocks of the trials, or over the folds in this column
        threshold_step: For folds, try only multiples of this as thresholds
        fuse: Add a system that fuses the others, as fitted on the development set
        quality: Give the error-versus-discard curve, from this table of each sample's quality scores
        discard_limit: The area under that curve is taken up to this share of discarded genuine trials [default: 0.2]
        tandem_priors: The priors of genuine trials, impostors and attacks in a-DCF and t-DCF [default:
            0.9405,0.0095,0.05]
        tandem_costs: The costs of an error on each of those three classes [default: 1,10,10]
        asv_rates: For t-DCF, the verifier's error rates on genuine trials, impostors and attacks, in place of its
            scores
        ci: Give confidence intervals [default level: 95%]
        compare: Test whether each system is significantly better or worse than the first
        resamples: How many resamples the intervals come from [default: 1000]
        seed: The seed of the resamples [default: 0]
        write_scores: Write each system's calibrated development scores, or with `fuse` the fused ones
        write_eval_scores: Write each system's calibrated evaluation scores, or with `fuse` the fused ones
        roc: Draw the ROC curves; any plot may be a .pdf, .svg or .png
        det: Draw the DET curves
        cmc: Draw the CMC curves
        hist: Draw the score distributions
        epc: Draw the expected performance curves, which need both sets
        open_set: Draw DIR against FPIR
        fnir_plot: Draw FNIR against FPIR
        gallery_plot: Draw and list the FPIR and the errors at rank 1 of smaller galleries
        group_plot: Draw each group's error rates with their intervals, and with `cross_groups=True` a heat map; implies
            `ci`
        ape: Draw the Bayes error against the prior
        edc: Draw the FNMR against the share of trials discarded by `quality`
        report: Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf
        curves: Write the points of every curve as CSV
        listings: Write the rows of every further table, such as that of `worst`, as CSV
        style: A size and a font that suit a paper or slides; other options change its parts
        size: The whole page, as in 3.5x2.5in; also cm, mm or pt
        font: sans, serif (like Times), or a font file for any other script [default: sans]
        font_size: The size of the text, in points [default: 9]
        title: The title; an empty one leaves no gap
        xlabel: The label of the x axis
        ylabel: The label of the y axis
        xlim: The ends of the x axis, as in 1e-6,1 or 0.1%,40%; either may be left empty
        ylim: The ends of the y axis
        no_markers: Leave out the markers on the curves, such as that of the threshold
        one_page: Put all the panels of a PDF on one page, as SVG and PNG have them
        legend_font_size: The size of the legend's text, in points [default: that of the other text]
        legend_position: Where the legend goes: `below`, or a position of matplotlib's by name or code [default: best]
        legends: A name for each system [default: the file names]
        order: Put these systems first, in this order, which also sets their colours; any others are compared with the
            first
        metrics: Show these metrics, in this order
        digits: Show exactly so many decimals in tables and legends
        terms: The words for the two errors in tables and figures [default: fmr]
        latex_name: In LaTeX tables, write this in place of a name, as in 'ArcFace=ArcFace~\\cite{deng}'
        legend_metric: Put the value of this metric in each entry of a legend
        require: Exit with 1 unless this holds, as in 'eval.hter <= 5%'
        baseline: Exit with 1 if a metric is worse than in this earlier JSON report
        baseline_metrics: Compare only these metrics with the baseline, and the counts of trials
        tolerance: How much worse than the baseline all metrics, or one, may be: an amount, or a factor such as 1.1x
            [default: 0]
        accept: Go on in spite of a finding that would stop the evaluation with a question
        max_memory: Past this size, such as 2G, scores go to temporary files, and other input is refused [default: half
            of the memory available]
        threads: Use at most this many threads [default: one per core]
        model_subjects: The subject of each trial's model, as an array or a heading, for intervals
        probe_subjects: The subject of each trial's probe
        nan: Whether NaN in memory is an error, or a failure to acquire
        figures: Make these figures now, or with True all that suit, and not when they are first wanted
    """
    return evaluate("scores", locals())


@suggesting_keywords
def collect(
    directories: Path | Iterable[Path],
    *,
    dev_name: str | None = None,
    eval_name: str | None = None,
    pattern: str | None = None,
    sort: Texts | None = None,
    columns: Texts | None = None,
    parser: Literal["4column", "5column"] | None = None,
    labels: Input = None,
    eval_labels: Input = None,
    key_columns: Texts | None = None,
    key_header: bool | Literal["yes", "no"] | None = None,
    mates_only: bool = False,
    candidates: bool = False,
    gallery: Input = None,
    ignore_extra_scores: bool = False,
    header: bool | Literal["yes", "no"] | None = None,
    classes: Texts | None = None,
    countermeasure: bool = False,
    where: Texts | None = None,
    id_pattern: str | re.Pattern[str] | None = None,
    score_columns: Texts | None = None,
    row_labels: Input = None,
    column_labels: Input = None,
    diagonal: Literal["genuine", "self"] | None = None,
    asv_scores: Input = None,
    asv_keys: Input = None,
    asv_column: str | None = None,
    cm_column: str | None = None,
    distance: bool = False,
    similarity: bool = False,
    log_base: Amount | None = None,
    distance_for: Texts | None = None,
    criterion: Literal["EER", "HTER", "FAR", "FMR", "eer", "hter", "far", "fmr"] | None = None,
    far_value: Amount | None = None,
    far_upper: Amount | None = None,
    frr_value: Amount | None = None,
    threshold: Amount | None = None,
    fmr: Amount | Iterable[Amount] | None = None,
    cllr: bool = False,
    mindcf: bool = False,
    p_target: Amount | None = None,
    c_miss: Amount | None = None,
    c_fa: Amount | None = None,
    cost: Amount | None = None,
    rr: bool = False,
    rank: Amount | Iterable[Amount] | None = None,
    fpir: Amount | Iterable[Amount] | None = None,
    group_by: Texts | None = None,
    bins: Texts | None = None,
    pool_by: Texts | None = None,
    pool: Literal["mean", "median", "max", "min"] | None = None,
    sample_table: Input = None,
    subject_table: Input = None,
    subject_column: str | None = None,
    cross_groups: bool = False,
    calibrate: bool = False,
    explain: bool = False,
    worst: int | None = None,
    changes: bool | int | None = None,
    protocol: Literal[
        "asvspoof2019", "asvspoof2021", "asvspoof5", "sasv2022", "voxceleb", "lfw", "ijb", "market1501", "pad", "oulu"
    ]
    | None = None,
    folds: Texts | None = None,
    threshold_step: Amount | None = None,
    fuse: Literal["logistic", "mean"] | None = None,
    quality: Input = None,
    discard_limit: Amount | None = None,
    tandem_priors: Amount | Iterable[Amount] | None = None,
    tandem_costs: Amount | Iterable[Amount] | None = None,
    asv_rates: Amount | Iterable[Amount] | None = None,
    ci: bool | Amount | None = None,
    compare: bool = False,
    resamples: int | None = None,
    seed: int | None = None,
    write_scores: Path | None = None,
    write_eval_scores: Path | None = None,
    roc: Path | None = None,
    det: Path | None = None,
    cmc: Path | None = None,
    hist: Path | None = None,
    epc: Path | None = None,
    open_set: Path | None = None,
    fnir_plot: Path | None = None,
    gallery_plot: Path | None = None,
    group_plot: Path | None = None,
    ape: Path | None = None,
    edc: Path | None = None,
    report: Path | Iterable[Path] | None = None,
    curves: Path | None = None,
    listings: Path | None = None,
    style: Literal["one-column", "two-column", "wide", "slides"] | None = None,
    size: Texts | None = None,
    font: Path | None = None,
    font_size: Amount | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    xlim: Texts | None = None,
    ylim: Texts | None = None,
    no_markers: bool = False,
    one_page: bool = False,
    legend_font_size: Amount | None = None,
    legend_position: Literal[
        "best",
        "0",
        "upper-right",
        "1",
        "upper right",
        "upper-left",
        "2",
        "upper left",
        "lower-left",
        "3",
        "lower left",
        "lower-right",
        "4",
        "lower right",
        "center-left",
        "6",
        "center left",
        "center-right",
        "5",
        "7",
        "right",
        "center right",
        "lower-center",
        "8",
        "lower center",
        "upper-center",
        "9",
        "upper center",
        "center",
        "10",
        "below",
        0,
        1,
        2,
        3,
        4,
        6,
        5,
        7,
        8,
        9,
        10,
    ]
    | None = None,
    legends: Texts | None = None,
    order: Texts | None = None,
    metrics: Texts | None = None,
    digits: int | None = None,
    terms: Literal["fmr", "fnmr", "fmr/fnmr", "far", "frr", "tar", "far/frr", "miss", "false-alarm"] | None = None,
    latex_name: Texts | None = None,
    legend_metric: str | None = None,
    require: Texts | None = None,
    baseline: Path | None = None,
    baseline_metrics: Texts | None = None,
    tolerance: Texts | None = None,
    accept: Literal[
        "shuffled-index",
        "mixed-subsets",
        "junk-kept",
        "probes-in-gallery",
        "constant-scale",
        "large-errors",
        "unsuited-steps",
        "alike-halves",
        "partial-searches",
        "empty-searches",
        "reversed-scores",
    ]
    | Iterable[
        Literal[
            "shuffled-index",
            "mixed-subsets",
            "junk-kept",
            "probes-in-gallery",
            "constant-scale",
            "large-errors",
            "unsuited-steps",
            "alike-halves",
            "partial-searches",
            "empty-searches",
            "reversed-scores",
        ]
    ]
    | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    figures: bool | str | Iterable[str] | None = None,
) -> Report:
    """Ranks every experiment under result directories.

    Args:
        directories: The directories to search
        dev_name: The name of development score files, which may end in .csv or a compression suffix [default: scores-
            dev]
        eval_name: The name of evaluation score files [default: scores-eval]
        pattern: Make a table of systems by data sets from the experiments' paths, as in '{system}/{dataset}' or
            '{dataset}/{system}.txt'; with {run}, cells are the mean ± deviation of the runs
        sort: Put the best first by this metric, on the evaluation set unless another is named [default: by name]
        columns: The role of each column (model subject probe label score attack count, or - to skip), by position or as
            ROLE=HEADER [default: recognised]
        parser: Read four or five columns, with any further spaces in the probe's path
        labels: Key files, which hold the labels of the development scores: one for all systems, or one each
        eval_labels: Key files for the evaluation scores
        key_columns: The role of each column of the key files
        key_header: Whether the key files have a header [default: recognised]
        mates_only: The key files list only the genuine trials, so every other score is an impostor score
        candidates: The rows are only each search's best candidates, and the key files list the mates
        gallery: The enrolled subjects, one to a row; give two files if the evaluation set has its own. Implies
            `candidates=True`
        ignore_extra_scores: Leave out the scores that the key file does not list
        header: Whether the first row of the score files is a header [default: recognised]
        classes: What the labels mean, as in genuine=1,impostor=2,attack=0
        countermeasure: The scores detect attacks, so in a file of three classes the impostors are bona fide too
        where: Keep only the rows that meet a condition on any column, such as split=test, camera!=cctv or 'age>=30'
        id_pattern: Take each side's subject from its id, by the groups of this regular expression
        score_columns: Take each of these columns as a system
        row_labels: The scores are a matrix with a row for each probe, and this file has the subject of each row; give
            two files if the evaluation set has its own
        column_labels: The subject of each column, which is a model [default: those of the rows, without the diagonal]
        diagonal: The scores are a square matrix, and this is what its diagonal holds
        asv_scores: For t-DCF and t-EER, a verifier's scores in three classes; give two files if the evaluation set has
            its own
        asv_keys: The key files for `asv_scores`, if those have no labels
        asv_column: The verifier's scores are in this column of the score files
        cm_column: The countermeasure's scores are in this column [default: the scores themselves]
        distance: Lower scores mean more alike
        similarity: Higher scores mean more alike, whatever their heading, and even if they are far worse than chance
        log_base: The scores are logarithms of likelihood ratios in this base, for Cllr and actDCF [default: e]
        distance_for: Lower scores mean more alike for only these systems, by name or by number from 1
        criterion: How the threshold is set on the development set [default: EER]
        far_value: Set the threshold for at most this FMR, or for searches this FPIR [default with `criterion` FAR:
            0.001]
        far_upper: Set the threshold so that the upper end of the FMR's interval is at most this; implies `ci`
        frr_value: Set the highest threshold whose FNMR is at most this
        threshold: A fixed threshold, in place of a criterion
        fmr: Report the FNMR at these FMRs; this does not move the threshold [default: 0.01, 0.001 and each further
            power of ten that the impostors can resolve]
        cllr: Give Cllr and minCllr
        mindcf: Give minDCF and actDCF
        p_target: The prior of a genuine trial in the DCF [default: 0.01]
        c_miss: The cost of a miss [default: 1]
        c_fa: The cost of a false alarm [default: 1]
        cost: The same as `p_target` 1 − C
        rr: Give the recognition rate at ranks 1, 5 and 10
        rank: Give the recognition rate at these ranks
        fpir: Give open-set results, with FNIR and DIR at these FPIRs
        group_by: Also give results for each value of this column, or of several together
        bins: Divide a column of numbers into groups at these edges, as in age=30,45
        pool_by: Make one trial of the rows that agree in these columns, such as a video's frames
        pool: How `pool_by` combines the scores [default: mean]
        sample_table: Take further columns from a table with a header and a row per sample
        subject_table: Take further columns from a table with a header and a row per subject
        subject_column: The column of `subject_table` that names the subjects [default: recognised]
        cross_groups: Give the FMR between each two groups of subjects or samples
        calibrate: Map the scores to log-likelihood ratios, by a fit on the development set
        explain: Say where the errors come from: mislabelled samples, doubled subjects, hard subjects and hard
            conditions
        worst: List the N highest impostor and the N lowest genuine trials
        changes: List N trials on which each system's decision differs from the first system's
        protocol: Use a benchmark's options and metrics; any option that you give wins
        folds: Give the accuracy over so many blocks of the trials, or over the folds in this column
        threshold_step: For folds, try only multiples of this as thresholds
        fuse: Add a system that fuses the others, as fitted on the development set
        quality: Give the error-versus-discard curve, from this table of each sample's quality scores
        discard_limit: The area under that curve is taken up to this share of discarded genuine trials [default: 0.2]
        tandem_priors: The priors of genuine trials, impostors and attacks in a-DCF and t-DCF [default:
            0.9405,0.0095,0.05]
        tandem_costs: The costs of an error on each of those three classes [default: 1,10,10]
        asv_rates: For t-DCF, the verifier's error rates on genuine trials, impostors and attacks, in place of its
            scores
        ci: Give confidence intervals [default level: 95%]
        compare: Test whether each system is significantly better or worse than the first
        resamples: How many resamples the intervals come from [default: 1000]
        seed: The seed of the resamples [default: 0]
        write_scores: Write the fused development scores
        write_eval_scores: Write the fused evaluation scores
        roc: Draw the ROC curves; any plot may be a .pdf, .svg or .png
        det: Draw the DET curves
        cmc: Draw the CMC curves
        hist: Draw the score distributions
        epc: Draw the expected performance curves, which need both sets
        open_set: Draw DIR against FPIR
        fnir_plot: Draw FNIR against FPIR
        gallery_plot: Draw and list the FPIR and the errors at rank 1 of smaller galleries
        group_plot: Draw each group's error rates with their intervals, and with `cross_groups=True` a heat map; implies
            `ci`
        ape: Draw the Bayes error against the prior
        edc: Draw the FNMR against the share of trials discarded by `quality`
        report: Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf
        curves: Write the points of every curve as CSV
        listings: Write the rows of every further table, such as that of `worst`, as CSV
        style: A size and a font that suit a paper or slides; other options change its parts
        size: The whole page, as in 3.5x2.5in; also cm, mm or pt
        font: sans, serif (like Times), or a font file for any other script [default: sans]
        font_size: The size of the text, in points [default: 9]
        title: The title; an empty one leaves no gap
        xlabel: The label of the x axis
        ylabel: The label of the y axis
        xlim: The ends of the x axis, as in 1e-6,1 or 0.1%,40%; either may be left empty
        ylim: The ends of the y axis
        no_markers: Leave out the markers on the curves, such as that of the threshold
        one_page: Put all the panels of a PDF on one page, as SVG and PNG have them
        legend_font_size: The size of the legend's text, in points [default: that of the other text]
        legend_position: Where the legend goes: `below`, or a position of matplotlib's by name or code [default: best]
        legends: A name for each system [default: the file names]
        order: Put these systems first, in this order, which also sets their colours; any others are compared with the
            first
        metrics: Show these metrics, in this order
        digits: Show exactly so many decimals in tables and legends
        terms: The words for the two errors in tables and figures [default: fmr]
        latex_name: In LaTeX tables, write this in place of a name, as in 'ArcFace=ArcFace~\\cite{deng}'
        legend_metric: Put the value of this metric in each entry of a legend
        require: Exit with 1 unless this holds, as in 'eval.hter <= 5%'
        baseline: Exit with 1 if a metric is worse than in this earlier JSON report
        baseline_metrics: Compare only these metrics with the baseline, and the counts of trials
        tolerance: How much worse than the baseline all metrics, or one, may be: an amount, or a factor such as 1.1x
            [default: 0]
        accept: Go on in spite of a finding that would stop the evaluation with a question
        max_memory: Past this size, such as 2G, scores go to temporary files, and other input is refused [default: half
            of the memory available]
        threads: Use at most this many threads [default: one per core]
        figures: Make these figures now, or with True all that suit, and not when they are first wanted
    """
    return evaluate("collect", locals())


@suggesting_keywords
def match(
    features: Input,
    labels: Input = None,
    *,
    probes: Input = None,
    probe_labels: Input = None,
    id_pattern: str | re.Pattern[str] | None = None,
    skip_columns: Texts | None = None,
    label_column: str | None = None,
    name_column: str | None = None,
    header: bool | Literal["yes", "no"] | None = None,
    trials: Input = None,
    eval_trials: Input = None,
    gallery: Input = None,
    searches: Input = None,
    key_columns: Texts | None = None,
    key_header: bool | Literal["yes", "no"] | None = None,
    classes: Texts | None = None,
    where: Texts | None = None,
    names: Input = None,
    first_row: int | None = None,
    probe_names: Input = None,
    templates: Input = None,
    weights: Input = None,
    mirrored: bool = False,
    center: Input = None,
    cohort: Input = None,
    cohort_top: int | None = None,
    cameras: Input = None,
    probe_cameras: Input = None,
    camera_pattern: str | re.Pattern[str] | None = None,
    junk: Texts | None = None,
    metric: Literal["cosine", "euclidean", "distances", "similarities"] | None = None,
    verify: bool = False,
    criterion: Literal["EER", "HTER", "FAR", "FMR", "eer", "hter", "far", "fmr"] | None = None,
    far_value: Amount | None = None,
    far_upper: Amount | None = None,
    frr_value: Amount | None = None,
    threshold: Amount | None = None,
    fmr: Amount | Iterable[Amount] | None = None,
    cllr: bool = False,
    mindcf: bool = False,
    p_target: Amount | None = None,
    c_miss: Amount | None = None,
    c_fa: Amount | None = None,
    cost: Amount | None = None,
    rr: bool = False,
    rank: Amount | Iterable[Amount] | None = None,
    fpir: Amount | Iterable[Amount] | None = None,
    group_by: Texts | None = None,
    bins: Texts | None = None,
    pool_by: Texts | None = None,
    pool: Literal["mean", "median", "max", "min"] | None = None,
    sample_table: Input = None,
    subject_table: Input = None,
    subject_column: str | None = None,
    cross_groups: bool = False,
    calibrate: bool = False,
    explain: bool = False,
    worst: int | None = None,
    changes: bool | int | None = None,
    protocol: Literal[
        "asvspoof2019", "asvspoof2021", "asvspoof5", "sasv2022", "voxceleb", "lfw", "ijb", "market1501", "pad", "oulu"
    ]
    | None = None,
    folds: Texts | None = None,
    threshold_step: Amount | None = None,
    fuse: Literal["logistic", "mean"] | None = None,
    quality: Input = None,
    discard_limit: Amount | None = None,
    tandem_priors: Amount | Iterable[Amount] | None = None,
    tandem_costs: Amount | Iterable[Amount] | None = None,
    asv_rates: Amount | Iterable[Amount] | None = None,
    ci: bool | Amount | None = None,
    compare: bool = False,
    resamples: int | None = None,
    seed: int | None = None,
    roc: Path | None = None,
    det: Path | None = None,
    cmc: Path | None = None,
    hist: Path | None = None,
    epc: Path | None = None,
    open_set: Path | None = None,
    fnir_plot: Path | None = None,
    gallery_plot: Path | None = None,
    group_plot: Path | None = None,
    ape: Path | None = None,
    edc: Path | None = None,
    top_matches: Path | Iterable[Path] | None = None,
    write_scores: Path | Iterable[Path] | None = None,
    report: Path | Iterable[Path] | None = None,
    curves: Path | None = None,
    listings: Path | None = None,
    style: Literal["one-column", "two-column", "wide", "slides"] | None = None,
    size: Texts | None = None,
    font: Path | None = None,
    font_size: Amount | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    xlim: Texts | None = None,
    ylim: Texts | None = None,
    no_markers: bool = False,
    one_page: bool = False,
    legend_font_size: Amount | None = None,
    legend_position: Literal[
        "best",
        "0",
        "upper-right",
        "1",
        "upper right",
        "upper-left",
        "2",
        "upper left",
        "lower-left",
        "3",
        "lower left",
        "lower-right",
        "4",
        "lower right",
        "center-left",
        "6",
        "center left",
        "center-right",
        "5",
        "7",
        "right",
        "center right",
        "lower-center",
        "8",
        "lower center",
        "upper-center",
        "9",
        "upper center",
        "center",
        "10",
        "below",
        0,
        1,
        2,
        3,
        4,
        6,
        5,
        7,
        8,
        9,
        10,
    ]
    | None = None,
    legends: Texts | None = None,
    order: Texts | None = None,
    metrics: Texts | None = None,
    digits: int | None = None,
    terms: Literal["fmr", "fnmr", "fmr/fnmr", "far", "frr", "tar", "far/frr", "miss", "false-alarm"] | None = None,
    latex_name: Texts | None = None,
    legend_metric: str | None = None,
    require: Texts | None = None,
    baseline: Path | None = None,
    baseline_metrics: Texts | None = None,
    tolerance: Texts | None = None,
    accept: Literal[
        "shuffled-index",
        "mixed-subsets",
        "junk-kept",
        "probes-in-gallery",
        "constant-scale",
        "large-errors",
        "unsuited-steps",
        "alike-halves",
        "partial-searches",
        "empty-searches",
        "reversed-scores",
    ]
    | Iterable[
        Literal[
            "shuffled-index",
            "mixed-subsets",
            "junk-kept",
            "probes-in-gallery",
            "constant-scale",
            "large-errors",
            "unsuited-steps",
            "alike-halves",
            "partial-searches",
            "empty-searches",
            "reversed-scores",
        ]
    ]
    | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    figures: bool | str | Iterable[str] | None = None,
) -> Report:
    """Matches feature vectors: ranks, mAP, and with `verify` or `trials`, all the metrics of `scores`.

    Args:
        features: A row for each sample, or a dict of systems
        labels: The identity of each row
        probes: Match these against FEATURES [default: each sample against all the others]
        probe_labels: The identity of each probe
        id_pattern: Take the identity from each name or label, by the groups of this regular expression
        skip_columns: These columns, by name or by number from 1, are not features; `none` says that all are
        label_column: The column of the labels: in `labels`, or else beside the features
        name_column: The column of the samples' names, or `none` [default: recognised]
        header: Whether the first row of the features is a header [default: recognised]
        trials: Score only the pairs in this trial list, finding the vectors by name
        eval_trials: The trials of an evaluation set, to which the threshold is carried
        gallery: Search each of these galleries alone, as IJB's 1:N does; their rows start `template subject`
        searches: The templates that are searched for in `gallery`, with their subjects
        key_columns: The role of each column of the trials, as in label,model,probe [default: recognised]
        key_header: Whether the trials have a header [default: recognised]
        classes: What the trial list's labels mean, as in genuine=1,impostor=2
        where: Keep only the trials that meet a condition on any column, such as camera!=cctv or 'gap.age>=5'
        names: The name of each vector, in order [default: their own, or their rows from 0]
        first_row: The number by which the trials call the first row of vectors that have no names [default: 0]
        probe_names: The names of the probes
        templates: Pool the vectors by these rows of `image template [medium]`, or Kaldi's spk2utt; the trials then name
            templates
        weights: Before pooling, multiply each vector by the `weight` of its row in this file, or else by that row's
            last field
        mirrored: The two halves of each vector are of an image and of its mirror image, and are added, as insightface
            does for IJB
        center: Subtract the mean of these vectors from every vector
        cohort: Normalise the scores by those against these vectors (S-norm)
        cohort_top: Use only each vector's K highest scores against the cohort (AS-norm)
        cameras: The camera of each row; a probe is not matched with its own person's samples from its own camera
        probe_cameras: The camera of each probe
        camera_pattern: Take the camera from each name or label, by the groups of this regular expression
        junk: Leave out the samples of this identity, such as -1 in Market-1501
        metric: How two vectors are compared, or what a matrix of probes by gallery holds [default: cosine]
        verify: Also take every pair as a trial, for the metrics and plots of score files
        criterion: How the threshold is set on the development set [default: EER]
        far_value: Set the threshold for at most this FMR, or for searches this FPIR [default with `criterion` FAR:
            0.001]
        far_upper: Set the threshold so that the upper end of the FMR's interval is at most this; implies `ci`
        frr_value: Set the highest threshold whose FNMR is at most this
        threshold: A fixed threshold, in place of a criterion
        fmr: Report the FNMR at these FMRs; this does not move the threshold [default: 0.01, 0.001 and each further
            power of ten that the impostors can resolve]
        cllr: Give Cllr and minCllr
        mindcf: Give minDCF and actDCF
        p_target: The prior of a genuine trial in the DCF [default: 0.01]
        c_miss: The cost of a miss [default: 1]
        c_fa: The cost of a false alarm [default: 1]
        cost: The same as `p_target` 1 − C
        rr: Give the recognition rate at ranks 1, 5 and 10
        rank: Give the recognition rate at these ranks [default: 1 5 10]
        fpir: Give open-set results, with FNIR and DIR at these FPIRs
        group_by: Also give results for each value of this column, or of several together
        bins: Divide a column of numbers into groups at these edges, as in age=30,45
        pool_by: Make one trial of the rows that agree in these columns, such as a video's frames
        pool: How `pool_by` combines the scores [default: mean]
        sample_table: Take further columns from a table with a header and a row per sample
        subject_table: Take further columns from a table with a header and a row per subject
        subject_column: The column of `subject_table` that names the subjects [default: recognised]
        cross_groups: Give the FMR between each two groups of subjects or samples
        calibrate: Map the scores to log-likelihood ratios, by a fit on the development set
        explain: Say where the errors come from: mislabelled samples, doubled subjects, hard subjects and hard
            conditions
        worst: List the N highest impostor and the N lowest genuine trials
        changes: List N trials on which each system's decision differs from the first system's
        protocol: Use a benchmark's options and metrics; any option that you give wins
        folds: Give the accuracy over so many blocks of the trials, or over the folds in this column
        threshold_step: For folds, try only multiples of this as thresholds
        fuse: Add a system that fuses the others, as fitted on the development set
        quality: Give the error-versus-discard curve, from this table of each sample's quality scores
        discard_limit: The area under that curve is taken up to this share of discarded genuine trials [default: 0.2]
        tandem_priors: The priors of genuine trials, impostors and attacks in a-DCF and t-DCF [default:
            0.9405,0.0095,0.05]
        tandem_costs: The costs of an error on each of those three classes [default: 1,10,10]
        asv_rates: For t-DCF, the verifier's error rates on genuine trials, impostors and attacks, in place of its
            scores
        ci: Give confidence intervals [default level: 95%]
        compare: Test whether each system is significantly better or worse than the first
        resamples: How many resamples the intervals come from [default: 1000]
        seed: The seed of the resamples [default: 0]
        roc: Draw the ROC curves; any plot may be a .pdf, .svg or .png
        det: Draw the DET curves
        cmc: Draw the CMC curves
        hist: Draw the score distributions
        epc: Draw the expected performance curves, which need both sets
        open_set: Draw DIR against FPIR
        fnir_plot: Draw FNIR against FPIR
        gallery_plot: Draw and list the FPIR and the errors at rank 1 of smaller galleries
        group_plot: Draw each group's error rates with their intervals, and with `cross_groups=True` a heat map; implies
            `ci`
        ape: Draw the Bayes error against the prior
        edc: Draw the FNMR against the share of trials discarded by `quality`
        top_matches: Write each probe's best matches as CSV, down to the highest `rank`
        write_scores: Write every score, in four columns
        report: Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf
        curves: Write the points of every curve as CSV
        listings: Write the rows of every further table, such as that of `worst`, as CSV
        style: A size and a font that suit a paper or slides; other options change its parts
        size: The whole page, as in 3.5x2.5in; also cm, mm or pt
        font: sans, serif (like Times), or a font file for any other script [default: sans]
        font_size: The size of the text, in points [default: 9]
        title: The title; an empty one leaves no gap
        xlabel: The label of the x axis
        ylabel: The label of the y axis
        xlim: The ends of the x axis, as in 1e-6,1 or 0.1%,40%; either may be left empty
        ylim: The ends of the y axis
        no_markers: Leave out the markers on the curves, such as that of the threshold
        one_page: Put all the panels of a PDF on one page, as SVG and PNG have them
        legend_font_size: The size of the legend's text, in points [default: that of the other text]
        legend_position: Where the legend goes: `below`, or a position of matplotlib's by name or code [default: best]
        legends: A name for each system [default: the file names]
        order: Put these systems first, in this order, which also sets their colours; any others are compared with the
            first
        metrics: Show these metrics, in this order
        digits: Show exactly so many decimals in tables and legends
        terms: The words for the two errors in tables and figures [default: fmr]
        latex_name: In LaTeX tables, write this in place of a name, as in 'ArcFace=ArcFace~\\cite{deng}'
        legend_metric: Put the value of this metric in each entry of a legend
        require: Exit with 1 unless this holds, as in 'eval.hter <= 5%'
        baseline: Exit with 1 if a metric is worse than in this earlier JSON report
        baseline_metrics: Compare only these metrics with the baseline, and the counts of trials
        tolerance: How much worse than the baseline all metrics, or one, may be: an amount, or a factor such as 1.1x
            [default: 0]
        accept: Go on in spite of a finding that would stop the evaluation with a question
        max_memory: Past this size, such as 2G, scores go to temporary files, and other input is refused [default: half
            of the memory available]
        threads: Use at most this many threads [default: one per core]
        figures: Make these figures now, or with True all that suit, and not when they are first wanted
    """
    return evaluate("match", locals())


@suggesting_keywords
def detections(
    annotations: Input = None,
    detections: Input = None,
    *,
    shape: Literal["rectangle", "0", "ellipse", "1", 0, 1] | None = None,
    columns: Texts | None = None,
    truth_columns: Texts | None = None,
    header: bool | Literal["yes", "no"] | None = None,
    where: Texts | None = None,
    list: Input = None,
    allow_missing: bool = False,
    images: Path | None = None,
    extension: Texts | None = None,
    image_sizes: Input = None,
    no_clip: bool = False,
    protocol: Literal["fddb", "voc", "wider"] | None = None,
    iou: Amount | None = None,
    nms: Amount | None = None,
    false_positives: Amount | Iterable[Amount] | None = None,
    min_score: Amount | Iterable[Amount] | None = None,
    per_fold: bool = False,
    breakdown: bool = False,
    worst: int | None = None,
    ci: bool | Amount | None = None,
    compare: bool = False,
    resamples: int | None = None,
    seed: int | None = None,
    published: Path | Iterable[Path] | None = None,
    write_image_sizes: Path | None = None,
    roc_prefix: Path | Iterable[Path] | None = None,
    write_false_positives: Path | Iterable[Path] | None = None,
    roc: Path | None = None,
    pr: Path | None = None,
    draw: Path | None = None,
    report: Path | Iterable[Path] | None = None,
    curves: Path | None = None,
    listings: Path | None = None,
    style: Literal["one-column", "two-column", "wide", "slides"] | None = None,
    size: Texts | None = None,
    font: Path | None = None,
    font_size: Amount | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    xlim: Texts | None = None,
    ylim: Texts | None = None,
    no_markers: bool = False,
    one_page: bool = False,
    legend_font_size: Amount | None = None,
    legend_position: Literal[
        "best",
        "0",
        "upper-right",
        "1",
        "upper right",
        "upper-left",
        "2",
        "upper left",
        "lower-left",
        "3",
        "lower left",
        "lower-right",
        "4",
        "lower right",
        "center-left",
        "6",
        "center left",
        "center-right",
        "5",
        "7",
        "right",
        "center right",
        "lower-center",
        "8",
        "lower center",
        "upper-center",
        "9",
        "upper center",
        "center",
        "10",
        "below",
        0,
        1,
        2,
        3,
        4,
        6,
        5,
        7,
        8,
        9,
        10,
    ]
    | None = None,
    legends: Texts | None = None,
    order: Texts | None = None,
    metrics: Texts | None = None,
    digits: int | None = None,
    terms: Literal["fmr", "fnmr", "fmr/fnmr", "far", "frr", "tar", "far/frr", "miss", "false-alarm"] | None = None,
    latex_name: Texts | None = None,
    legend_metric: str | None = None,
    require: Texts | None = None,
    baseline: Path | None = None,
    baseline_metrics: Texts | None = None,
    tolerance: Texts | None = None,
    accept: Literal[
        "shuffled-index",
        "mixed-subsets",
        "junk-kept",
        "probes-in-gallery",
        "constant-scale",
        "large-errors",
        "unsuited-steps",
        "alike-halves",
        "partial-searches",
        "empty-searches",
        "reversed-scores",
    ]
    | Iterable[
        Literal[
            "shuffled-index",
            "mixed-subsets",
            "junk-kept",
            "probes-in-gallery",
            "constant-scale",
            "large-errors",
            "unsuited-steps",
            "alike-halves",
            "partial-searches",
            "empty-searches",
            "reversed-scores",
        ]
    ]
    | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    figures: bool | str | Iterable[str] | None = None,
) -> Report:
    """Scores face detectors: AP, precision, recall and FDDB's curves.

    Args:
        annotations: The true faces: a path, or a table of `image`, `left`, `top`, `right` and `bottom`
        detections: The detections, which also have a `score`, or a dict of systems
        shape: The shape of the detections, also as 0 or 1 [default: by the number of fields]
        columns: The role of each column in a list of detections (image left top right bottom width height cx cy score
            class)
        truth_columns: The role of each column in a list of true faces, which may also have `difficult`
        header: Whether the first row of a list of boxes is a header [default: recognised]
        where: Keep only the boxes with this value, in the lists that have the column
        list: Evaluate only the images in this list
        allow_missing: Take an image that a detector leaves out as one with no detections
        images: The directory of the photographs [default: originalPics beside the annotations]
        extension: The photographs' extension [default: any usual one]
        image_sizes: Rows of `name width height`, in place of the photographs
        no_clip: Do not clip regions to their image, which needs no sizes but makes FDDB rates up to 2 points low
        protocol: How detections are matched with faces [default: wider for its annotations, voc for lists of boxes,
            else fddb]
        iou: The overlap that makes a detection true [default: 0.5]
        nms: First drop each detection that overlaps a higher one by more than this
        false_positives: Give the TPR at these numbers of false positives [default: 50 100 500 1000 2000]
        min_score: Give precision, recall and the counts from each of these scores up
        per_fold: Also give each fold, with the mean and the standard deviation
        breakdown: Give the recall by the faces' height, as is always done for WIDER FACE
        worst: List, and draw, only the N images with most errors
        ci: Give confidence intervals [default level: 95%]
        compare: Test whether each system is significantly better or worse than the first
        resamples: How many resamples the intervals come from [default: 1000]
        seed: The seed of the resamples [default: 0]
        published: Other people's ROC files, to draw beside ours
        write_image_sizes: Write a file for `image_sizes`
        roc_prefix: Write PREFIXDiscROC.txt and PREFIXContROC.txt; a prefix for each system, or one that gains their
            numbers
        write_false_positives: Write each system's false detections as a CSV list of boxes, from the lowest `min_score`
            up
        roc: Draw the discrete and the continuous ROC; any plot may be a .pdf, .svg or .png
        pr: Draw precision against recall
        draw: Draw the photographs with their faces and detections, into a PDF, one .png or .svg, or a directory
        report: Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf
        curves: Write the points of every curve as CSV
        listings: Write the rows of every further table, such as that of `worst`, as CSV
        style: A size and a font that suit a paper or slides; other options change its parts
        size: The whole page, as in 3.5x2.5in; also cm, mm or pt
        font: sans, serif (like Times), or a font file for any other script [default: sans]
        font_size: The size of the text, in points [default: 9]
        title: The title; an empty one leaves no gap
        xlabel: The label of the x axis
        ylabel: The label of the y axis
        xlim: The ends of the x axis, as in 1e-6,1 or 0.1%,40%; either may be left empty
        ylim: The ends of the y axis
        no_markers: Leave out the markers on the curves, such as that of the threshold
        one_page: Put all the panels of a PDF on one page, as SVG and PNG have them
        legend_font_size: The size of the legend's text, in points [default: that of the other text]
        legend_position: Where the legend goes: `below`, or a position of matplotlib's by name or code [default: best]
        legends: A name for each system [default: the file names]
        order: Put these systems first, in this order, which also sets their colours; any others are compared with the
            first
        metrics: Show these metrics, in this order
        digits: Show exactly so many decimals in tables and legends
        terms: The words for the two errors in tables and figures [default: fmr]
        latex_name: In LaTeX tables, write this in place of a name, as in 'ArcFace=ArcFace~\\cite{deng}'
        legend_metric: Put the value of this metric in each entry of a legend
        require: Exit with 1 unless this holds, as in 'eval.hter <= 5%'
        baseline: Exit with 1 if a metric is worse than in this earlier JSON report
        baseline_metrics: Compare only these metrics with the baseline, and the counts of trials
        tolerance: How much worse than the baseline all metrics, or one, may be: an amount, or a factor such as 1.1x
            [default: 0]
        accept: Go on in spite of a finding that would stop the evaluation with a question
        max_memory: Past this size, such as 2G, scores go to temporary files, and other input is refused [default: half
            of the memory available]
        threads: Use at most this many threads [default: one per core]
        figures: Make these figures now, or with True all that suit, and not when they are first wanted
    """
    return evaluate("detections", locals())


@suggesting_keywords
def landmarks(
    truth: Input,
    fitted: Input,
    *,
    exclude: Texts | None = None,
    truth_scale: Amount | None = None,
    fitted_scale: Amount | None = None,
    fitted_offset: Amount | None = None,
    absent: Texts | None = None,
    file_order: Literal["natural", "text"] | None = None,
    axes: Literal["points-first", "coordinates-first", "faces-last", "xs-then-ys"] | None = None,
    header: bool | Literal["yes", "no"] | None = None,
    markup: Literal["ibug68", "xm2vts68", "wflw98", "cofw29"] | None = None,
    protocol: Literal["300w", "300-w", "wflw"] | None = None,
    group_by: Texts | None = None,
    face_table: Input = None,
    normalize: Literal["box", "diagonal", "corners", "pupils"] | None = None,
    cutoff: Amount | None = None,
    worst: int | None = None,
    ci: bool | Amount | None = None,
    compare: bool = False,
    resamples: int | None = None,
    seed: int | None = None,
    images: Path | None = None,
    mask: Literal["outline", "triangles"] | None = None,
    per_face: Path | None = None,
    ced: Path | None = None,
    per_point: Path | None = None,
    draw: Path | None = None,
    report: Path | Iterable[Path] | None = None,
    curves: Path | None = None,
    listings: Path | None = None,
    style: Literal["one-column", "two-column", "wide", "slides"] | None = None,
    size: Texts | None = None,
    font: Path | None = None,
    font_size: Amount | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    xlim: Texts | None = None,
    ylim: Texts | None = None,
    no_markers: bool = False,
    one_page: bool = False,
    legend_font_size: Amount | None = None,
    legend_position: Literal[
        "best",
        "0",
        "upper-right",
        "1",
        "upper right",
        "upper-left",
        "2",
        "upper left",
        "lower-left",
        "3",
        "lower left",
        "lower-right",
        "4",
        "lower right",
        "center-left",
        "6",
        "center left",
        "center-right",
        "5",
        "7",
        "right",
        "center right",
        "lower-center",
        "8",
        "lower center",
        "upper-center",
        "9",
        "upper center",
        "center",
        "10",
        "below",
        0,
        1,
        2,
        3,
        4,
        6,
        5,
        7,
        8,
        9,
        10,
    ]
    | None = None,
    legends: Texts | None = None,
    order: Texts | None = None,
    metrics: Texts | None = None,
    digits: int | None = None,
    terms: Literal["fmr", "fnmr", "fmr/fnmr", "far", "frr", "tar", "far/frr", "miss", "false-alarm"] | None = None,
    latex_name: Texts | None = None,
    legend_metric: str | None = None,
    require: Texts | None = None,
    baseline: Path | None = None,
    baseline_metrics: Texts | None = None,
    tolerance: Texts | None = None,
    accept: Literal[
        "shuffled-index",
        "mixed-subsets",
        "junk-kept",
        "probes-in-gallery",
        "constant-scale",
        "large-errors",
        "unsuited-steps",
        "alike-halves",
        "partial-searches",
        "empty-searches",
        "reversed-scores",
    ]
    | Iterable[
        Literal[
            "shuffled-index",
            "mixed-subsets",
            "junk-kept",
            "probes-in-gallery",
            "constant-scale",
            "large-errors",
            "unsuited-steps",
            "alike-halves",
            "partial-searches",
            "empty-searches",
            "reversed-scores",
        ]
    ]
    | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    nan: Literal["error", "failure"] = "error",
    figures: bool | str | Iterable[str] | None = None,
) -> Report:
    """Measures landmark fits: NME, AUC and the failure rate.

    Args:
        truth: The true shapes: a path, or an array of faces × points × 2
        fitted: The fits of each method, in the same forms
        exclude: Leave these faces out; in an array, they are numbered from 0
        truth_scale: Multiply the true coordinates by this [default: 1]
        fitted_scale: Multiply the fitted coordinates by this [default: 1]
        fitted_offset: Add this to the fitted coordinates, after scaling [default: 0]
        absent: What marks a true point as absent: a place such as 0,0, an x such as -1, or none
        file_order: How .pts files pair with faces that have no names [default: natural]
        axes: The order of an array's axes, where a face has too few points to tell
        header: Whether the first row of a table is a header [default: recognised]
        markup: What the points mean
        protocol: Use a benchmark's mark-up, size and cut-off; any option that you give wins
        group_by: Also give results for each value of this column of the truth or of `face_table`, or for each `folder`
        face_table: A table with a header and a row for each face, that has the column of `group_by`
        normalize: The size of a face that its error is divided by [default: box]
        cutoff: The normalised error above which a fit has failed [default: 0.08]
        worst: List, and draw, only the N worst fits
        ci: Give confidence intervals [default level: 95%]
        compare: Test whether each system is significantly better or worse than the first
        resamples: How many resamples the intervals come from [default: 1000]
        seed: The seed of the resamples [default: 0]
        images: The directory of the photographs to draw on [default: blank pages]
        mask: How a shape is drawn [default: outline]
        per_face: Write every face's errors as CSV
        ced: Draw the cumulative error curves; any plot may be a .pdf, .svg or .png
        per_point: Draw each point's error on the mean shape
        draw: Draw each fit with its truth, into a PDF or a directory
        report: Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf
        curves: Write the points of every curve as CSV
        listings: Write the rows of every further table, such as that of `worst`, as CSV
        style: A size and a font that suit a paper or slides; other options change its parts
        size: The whole page, as in 3.5x2.5in; also cm, mm or pt
        font: sans, serif (like Times), or a font file for any other script [default: sans]
        font_size: The size of the text, in points [default: 9]
        title: The title; an empty one leaves no gap
        xlabel: The label of the x axis
        ylabel: The label of the y axis
        xlim: The ends of the x axis, as in 1e-6,1 or 0.1%,40%; either may be left empty
        ylim: The ends of the y axis
        no_markers: Leave out the markers on the curves, such as that of the threshold
        one_page: Put all the panels of a PDF on one page, as SVG and PNG have them
        legend_font_size: The size of the legend's text, in points [default: that of the other text]
        legend_position: Where the legend goes: `below`, or a position of matplotlib's by name or code [default: best]
        legends: A name for each system [default: the file names]
        order: Put these systems first, in this order, which also sets their colours; any others are compared with the
            first
        metrics: Show these metrics, in this order
        digits: Show exactly so many decimals in tables and legends
        terms: The words for the two errors in tables and figures [default: fmr]
        latex_name: In LaTeX tables, write this in place of a name, as in 'ArcFace=ArcFace~\\cite{deng}'
        legend_metric: Put the value of this metric in each entry of a legend
        require: Exit with 1 unless this holds, as in 'eval.hter <= 5%'
        baseline: Exit with 1 if a metric is worse than in this earlier JSON report
        baseline_metrics: Compare only these metrics with the baseline, and the counts of trials
        tolerance: How much worse than the baseline all metrics, or one, may be: an amount, or a factor such as 1.1x
            [default: 0]
        accept: Go on in spite of a finding that would stop the evaluation with a question
        max_memory: Past this size, such as 2G, scores go to temporary files, and other input is refused [default: half
            of the memory available]
        threads: Use at most this many threads [default: one per core]
        nan: Whether NaN in memory is an error, or a failure to acquire
        figures: Make these figures now, or with True all that suit, and not when they are first wanted
    """
    return evaluate("landmarks", locals())


@suggesting_keywords
def gestures(
    table: Input,
    *,
    embeddings: Input = None,
    labels: Input = None,
    subjects: Input = None,
    skip_columns: Texts | None = None,
    label_column: str | None = None,
    name_column: str | None = None,
    header: bool | Literal["yes", "no"] | None = None,
    quantifier: Literal["dgbqa", "delta-distance", "masterface", "generative-capacity", "swipe-quality"]
    | Iterable[Literal["dgbqa", "delta-distance", "masterface", "generative-capacity", "swipe-quality"]]
    | None = None,
    lambda_: Amount | None = None,
    kappa: Amount | None = None,
    nu: Amount | None = None,
    beta: Amount | None = None,
    ties: Literal["keep", "biomquant"] | None = None,
    plot: Path | None = None,
    report: Path | Iterable[Path] | None = None,
    curves: Path | None = None,
    listings: Path | None = None,
    style: Literal["one-column", "two-column", "wide", "slides"] | None = None,
    size: Texts | None = None,
    font: Path | None = None,
    font_size: Amount | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    xlim: Texts | None = None,
    ylim: Texts | None = None,
    no_markers: bool = False,
    one_page: bool = False,
    legend_font_size: Amount | None = None,
    legend_position: Literal[
        "best",
        "0",
        "upper-right",
        "1",
        "upper right",
        "upper-left",
        "2",
        "upper left",
        "lower-left",
        "3",
        "lower left",
        "lower-right",
        "4",
        "lower right",
        "center-left",
        "6",
        "center left",
        "center-right",
        "5",
        "7",
        "right",
        "center right",
        "lower-center",
        "8",
        "lower center",
        "upper-center",
        "9",
        "upper center",
        "center",
        "10",
        "below",
        0,
        1,
        2,
        3,
        4,
        6,
        5,
        7,
        8,
        9,
        10,
    ]
    | None = None,
    legends: Texts | None = None,
    order: Texts | None = None,
    metrics: Texts | None = None,
    digits: int | None = None,
    terms: Literal["fmr", "fnmr", "fmr/fnmr", "far", "frr", "tar", "far/frr", "miss", "false-alarm"] | None = None,
    latex_name: Texts | None = None,
    legend_metric: str | None = None,
    require: Texts | None = None,
    baseline: Path | None = None,
    baseline_metrics: Texts | None = None,
    tolerance: Texts | None = None,
    accept: Literal[
        "shuffled-index",
        "mixed-subsets",
        "junk-kept",
        "probes-in-gallery",
        "constant-scale",
        "large-errors",
        "unsuited-steps",
        "alike-halves",
        "partial-searches",
        "empty-searches",
        "reversed-scores",
    ]
    | Iterable[
        Literal[
            "shuffled-index",
            "mixed-subsets",
            "junk-kept",
            "probes-in-gallery",
            "constant-scale",
            "large-errors",
            "unsuited-steps",
            "alike-halves",
            "partial-searches",
            "empty-searches",
            "reversed-scores",
        ]
    ]
    | None = None,
    max_memory: int | str | None = None,
    threads: int | None = None,
    figures: bool | str | Iterable[str] | None = None,
) -> Report:
    """Judges scores of gestures, from a table with a row for each gesture.

    Args:
        table: A header, and a row per gesture: `gesture`, `eer`, and perhaps `score` and `name`
        embeddings: An .npy, an .npz (as FILE:NAME), or a CSV whose first column is a name
        labels: The gesture of each embedding, as text, .npy or .npz [default: the names]
        subjects: The subject of each embedding
        skip_columns: These columns, by name or by number from 1, are not features; `none` says that all are
        label_column: The column of the labels: in `labels`, or else beside the features
        name_column: The column of the samples' names, or `none` [default: recognised]
        header: Whether the first row of the features is a header [default: recognised]
        quantifier: Compute the scores from the embeddings; each is a system [default: the table's scores, or else
            dgbqa]
        lambda_: λ, the weight of relevance [default: 2]
        kappa: κ, the weight of rank deviation [default: 1]
        nu: ν, the weight of the trend match distance [default: 1]
        beta: β, the weight of ICGD [default: 0.75]
        ties: How gestures with the same EER are ranked [default: keep]
        plot: Draw the estimates against the ground truth, as .pdf, .svg or .png
        report: Also write the results as .json, .csv, .md, .tex, .xml (JUnit), .html or .pdf
        curves: Write the points of every curve as CSV
        listings: Write the rows of every further table, such as that of --worst, as CSV
        style: A size and a font that suit a paper or slides; other options change its parts
        size: The whole page, as in 3.5x2.5in; also cm, mm or pt
        font: sans, serif (like Times), or a font file for any other script [default: sans]
        font_size: The size of the text, in points [default: 9]
        title: The title; an empty one leaves no gap
        xlabel: The label of the x axis
        ylabel: The label of the y axis
        xlim: The ends of the x axis, as in 1e-6,1 or 0.1%,40%; either may be left empty
        ylim: The ends of the y axis
        no_markers: Leave out the markers on the curves, such as that of the threshold
        one_page: Put all the panels of a PDF on one page, as SVG and PNG have them
        legend_font_size: The size of the legend's text, in points [default: that of the other text]
        legend_position: Where the legend goes: `below`, or a position of matplotlib's by name or code [default: best]
        legends: A name for each system [default: the file names]
        order: Put these systems first, in this order, which also sets their colours; any others are compared with the
            first
        metrics: Show these metrics, in this order
        digits: Show exactly so many decimals in tables and legends
        terms: The words for the two errors in tables and figures [default: fmr]
        latex_name: In LaTeX tables, write this in place of a name, as in 'ArcFace=ArcFace~\\cite{deng}'
        legend_metric: Put the value of this metric in each entry of a legend
        require: Exit with 1 unless this holds, as in 'eval.hter <= 5%'
        baseline: Exit with 1 if a metric is worse than in this earlier JSON report
        baseline_metrics: Compare only these metrics with the baseline, and the counts of trials
        tolerance: How much worse than the baseline all metrics, or one, may be: an amount, or a factor such as 1.1x
            [default: 0]
        accept: Go on in spite of a finding that would stop the evaluation with a question
        max_memory: Past this size, such as 2G, scores go to temporary files, and other input is refused [default: half
            of the memory available]
        threads: Use at most this many threads [default: one per core]
        figures: Make these figures now, or with True all that suit, and not when they are first wanted
    """
    return evaluate("gestures", locals())
