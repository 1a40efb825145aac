//! What a paper's tables need: runs, an order, p-values, and the figure of groups.

use serde_json::Value;

use crate::sandbox::{Sandbox, TWO_SYSTEMS, scores};

fn rows(report: &Value, code: &str) -> Vec<Value> {
    let listings = report["listings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|listing| listing["code"] == code);
    listings
        .flat_map(|listing| listing["rows"].as_array().unwrap().clone())
        .collect()
}

/// Of ten scores in each class, so many are on the wrong side.
fn with_errors(errors: u32) -> String {
    let class = |right: f64| {
        Vec::from_iter((0..10).map(|trial| if trial < errors { 1.0 - right } else { right }))
    };
    scores(&class(1.0), &class(0.0))
}

#[test]
fn runs_become_a_mean_and_count_as_one_data_set() {
    let sandbox = Sandbox::with(&[]);
    for (path, errors) in [
        ("a/x/0", 1),
        ("a/x/1", 2),
        ("a/x/2", 3),
        ("b/x/0", 1),
        ("b/x/1", 1),
    ] {
        sandbox.write(&format!("r/{path}.txt"), with_errors(errors));
    }
    let run = "collect r --pattern '{system}/{dataset}/{run}.txt' --metrics eer --sort eer";
    let table = sandbox.exits(0, run, &[]).stdout;
    assert!(
        table.contains(
            "b        10.000 ± 0.000\na        20.000 ± 10.000"
                .replace("10.000 ± 0", " 10.000 ± 0")
                .as_str()
        ) && table.contains("2 to 3 runs"),
        "{table}"
    );
    let of_a = &rows(&sandbox.report(run), "runs")[1];
    assert_eq!(
        (&of_a["system"], &of_a["dataset"], &of_a["runs"]),
        (&"a".into(), &"x".into(), &3.into())
    );
    assert!(
        (of_a["mean"].as_f64().unwrap() - 0.2).abs() + (of_a["std"].as_f64().unwrap() - 0.1).abs()
            < 1e-12
    );
    let compared = rows(
        &sandbox.report(&format!("{run} --compare --require 'delta_eer <= 11%'")),
        "comparison",
    );
    assert!(
        compared.len() == 1 && (compared[0]["difference"].as_f64().unwrap() - 0.1).abs() < 1e-12
    );
    sandbox.refuses("collect r --pattern '{system}/{dataset}/*.txt'", &["{run}"]);
}

#[test]
fn the_spread_of_the_seeds_widens_a_comparison() {
    let sandbox = Sandbox::with(&[]);
    let width = |errors: [u32; 3]| {
        for (run, errors) in errors.into_iter().enumerate() {
            sandbox.write(&format!("r/a/{run}.txt"), with_errors(0).repeat(100));
            sandbox.write(&format!("r/b/{run}.txt"), with_errors(errors).repeat(100));
        }
        let row = rows(
            &sandbox.report(
                "collect r --pattern '{system}/{run}.txt' --threshold 0.5 --metrics fnmr --compare",
            ),
            "comparison",
        )
        .remove(0);
        row["high"].as_f64().unwrap() - row["low"].as_f64().unwrap()
    };
    // Student's interval of 10%, 20% and 30% is 2 × 4.303 × 0.1 / √3 wide.
    assert!(width([2, 2, 2]) < 0.1 && (width([1, 2, 3]) / 0.497 - 1.0).abs() < 0.2);
}

#[test]
fn an_order_sets_the_reference_and_the_colours_in_every_command() {
    let sandbox = Sandbox::with_testdata();
    let swapped =
        "-s testdata/results -d cnn/scores-dev pca/scores-dev -e cnn/scores-eval pca/scores-eval";
    let options = "--compare --resamples 20 --format json --det";
    let [ordered, typed] = [
        format!("{TWO_SYSTEMS} --order cnn {options} a.svg"),
        format!("{swapped} {options} b.svg"),
    ]
    .map(|run| sandbox.exits(0, &run, &[]).stdout);
    assert_eq!(
        (ordered, sandbox.text("a.svg")),
        (typed, sandbox.text("b.svg"))
    );
    for (run, first) in [
        (
            "detections -a testdata/faces/folds -d testdata/faces/cnn.txt testdata/faces/cascade.txt --order cascade",
            "cascade.txt",
        ),
        (
            "landmarks --truth testdata/landmarks/truth.csv --fitted testdata/landmarks/aam.csv testdata/landmarks/asm.csv --order asm",
            "asm.csv",
        ),
        (
            "match testdata/faults/old.csv testdata/faults/new.csv --id-pattern '^(.*)/' --legends A B --order B",
            "B",
        ),
    ] {
        assert!(
            sandbox.report(run)["results"][0]["system"]
                .as_str()
                .unwrap()
                .ends_with(first)
        );
    }
    sandbox.refuses(
        "collect testdata/results --order cnm",
        &["`cnm`", "`cnn`, `pca`"],
    );
    sandbox.refuses(
        "collect testdata/results --order cnn --sort eer",
        &["--order"],
    );
}

#[test]
fn p_values_agree_with_the_verdicts_and_mark_the_latex_table() {
    let sandbox = Sandbox::with_testdata();
    let run = format!(
        "{TWO_SYSTEMS} --compare --resamples 200 --group-by site --subject-table testdata/subjects.csv --report t.tex"
    );
    let mut rows = rows(&sandbox.report(&run), "comparison");
    assert!(
        rows.iter().any(|row| row["p"].is_null()) == rows.iter().any(|row| row["verdict"] == "")
    );
    rows.retain(|row| !row["p"].is_null());
    rows.sort_by(|a, b| a["p"].as_f64().partial_cmp(&b["p"].as_f64()).unwrap());
    let mut holm = 0.0_f64;
    for (place, row) in rows.iter().enumerate() {
        let p = row["p"].as_f64().unwrap();
        holm = holm.max(p * (rows.len() - place) as f64).min(1.0);
        assert!(
            (row["p_holm"].as_f64().unwrap() - holm).abs() < 1e-12
                && (p < 0.05) == (row["verdict"] != "no clear difference"),
            "{row}"
        );
    }
    let latex = sandbox.text("t.tex");
    let (main, _) = latex.split_once("\\evaluateshow{groups}").unwrap();
    assert!(
        main.contains("\\evaluateshow{results}")
            && main.contains("\\textbf{2.50}\\rlap{$^\\dagger$}"),
        "{latex}"
    );
    assert!(
        !main
            .lines()
            .any(|line| line.contains("pca") && line.contains("dagger"))
    );
}

#[test]
fn an_unbounded_differential_is_neither_bold_nor_judged() {
    let table = |errors: [u32; 2]| {
        let row = |trial: u32| {
            format!(
                "{},{},{}\n",
                trial % 2,
                trial / 2 % 2,
                u32::from((trial % 2 == 1) != (trial / 4 < errors[trial as usize / 2 % 2]))
            )
        };
        format!(
            "label,site,score\n{}",
            (0..200).map(row).collect::<String>()
        )
    };
    let sandbox = Sandbox::with(&[("a.csv", &table([0, 5])), ("b.csv", &table([4, 5]))]);
    let run = "a.csv b.csv --threshold 0.5 --group-by site --compare --metrics fnmr_max_over_min";
    assert!(
        !sandbox
            .exits(0, &format!("{run} --format latex"), &[])
            .stdout
            .contains("textbf")
    );
    let row = &rows(&sandbox.report(run), "comparison")[0];
    assert!(row["verdict"] == "" && row["p"].is_null(), "{row}");
}

#[test]
fn panels_share_a_legend_and_the_figures_have_the_words_of_the_tables() {
    let sandbox = Sandbox::with_testdata();
    sandbox.exits(
        0,
        &format!("{TWO_SYSTEMS} --metrics tar@1% --roc r.svg"),
        &[],
    );
    let figure = sandbox.text("r.svg");
    assert_eq!(
        [">cnn<", "True accept rate", "False accept rate"].map(|text| figure.matches(text).count()),
        [1, 1, 2]
    );
}

#[test]
fn the_figure_of_groups_has_their_rates_at_the_one_threshold() {
    let sandbox = Sandbox::with_testdata();
    let run = "testdata/results/pca/scores-dev --subject-table testdata/subjects.csv --group-by site --cross-groups --resamples 20";
    let results = sandbox.metrics(&format!("{run} --group-plot g.svg --curves c.csv"));
    let curves = sandbox.text("c.csv");
    for (place, group) in (1..).zip(&results[1..]) {
        assert!(
            curves.contains(&format!(",group,fnmr,{place},{},", group["fnmr"])),
            "{curves}"
        );
    }
    assert!(sandbox.text("g.svg").contains("FMR (%), "));
    sandbox.refuses(
        "testdata/results/pca/scores-dev --group-plot g.svg",
        &["--group-by"],
    );
}

#[test]
fn the_page_has_no_internal_word_and_no_absolute_path() {
    let sandbox = Sandbox::with_testdata();
    let folder = sandbox.path("testdata").display().to_string();
    sandbox.exits(
        0,
        &format!("{folder}/results/cnn/scores-dev --report base.json"),
        &[],
    );
    sandbox.exits(1, &format!("{folder}/results/pca/scores-dev --ci --resamples 20 --worst 1 --baseline base.json --report a.html"), &[]);
    sandbox.exits(
        0,
        &format!("detections -a {folder}/faces/folds -d {folder}/faces/cnn.txt --report b.html"),
        &[],
    );
    let pages = sandbox.text("a.html") + &sandbox.text("b.html");
    assert!(pages.contains("d′ fell from"));
    for unwanted in [&folder, "d_prime", ">null<", "nms"] {
        assert!(!pages.contains(unwanted), "{unwanted}");
    }
}
