//! The options that shape figures and tables.

use crate::sandbox::{ROOT, Sandbox, scores};

const PAIR: &str = "-s testdata/results -d pca/scores-dev cnn/scores-dev";

/// The texts in the figure that `arguments` write to `p.svg`.
fn texts(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.exits(0, arguments, &[]);
    let svg = sandbox.text("p.svg");
    let texts = svg
        .split("</text>")
        .filter_map(|part| Some(part.rsplit_once('>')?.1.to_owned()));
    texts.collect()
}

#[track_caller]
fn assert_has(texts: &[String], wanted: &[&str]) {
    for text in wanted {
        assert!(
            texts.iter().any(|found| found == text),
            "no `{text}` in {texts:?}"
        );
    }
}

fn many(count: usize) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for number in 0..count {
        sandbox.write(
            &format!("r/{number:0>80}/scores-dev"),
            scores(&[3.0, 1.5], &[2.0, 1.0]),
        );
    }
    sandbox
}

#[test]
fn a_size_is_the_whole_page() {
    let sandbox = Sandbox::with_testdata();
    for command in [
        "collect testdata/results --det",
        "landmarks --truth testdata/landmarks/truth.csv --fitted testdata/landmarks/aam.csv --ced",
    ] {
        sandbox.exits(
            0,
            &format!("{command} p.svg --size 127mmx2in --font-size 7 -P below"),
            &[],
        );
        let svg = sandbox.text("p.svg");
        assert!(
            svg.contains("width=\"360pt\" height=\"144pt\"") && svg.contains("font-size=\"7\"")
        );
    }
    for (option, pages) in [("", "/Count 2"), ("--one-page", "/Count 1")] {
        sandbox.exits(
            0,
            &format!("collect testdata/results --det p.pdf {option}"),
            &[],
        );
        let pdf = String::from_utf8_lossy(&sandbox.bytes("p.pdf")).into_owned();
        assert!(pdf.starts_with("%PDF-1.5") && pdf.contains(pages));
    }
    sandbox.refuses(&format!("{PAIR} --det p.svg --size 3x2"), &["3.5x2.5in"]);
    sandbox.exits(
        2,
        &format!("{PAIR} --det p.svg --size 1x0.6in"),
        &["too small"],
    );
}

#[test]
fn texts_and_limits_can_be_set() {
    let sandbox = Sandbox::with_testdata();
    let roc = |options: &str| texts(&sandbox, &format!("{PAIR} --roc p.svg {options}"));
    assert_has(
        &roc(""),
        &["ROC", "pca", "cnn", "False match rate", "10⁻³", "Threshold"],
    );
    let changed = roc(
        "--title '' --terms far --ylabel '<y>' --xlim 1%, --ylim 90,100 --no-markers --legend-metric eer",
    );
    assert_has(
        &changed,
        &[
            "False accept rate",
            "&lt;y&gt; (%)",
            "10⁻²",
            "90",
            "cnn (EER 2.50%)",
        ],
    );
    assert!(
        !changed
            .iter()
            .any(|text| ["ROC", "10⁻³", "80", "Threshold"].contains(&text.as_str()))
    );
    sandbox.exits(
        2,
        &format!("{PAIR} --roc p.svg --xlim 0,1"),
        &["cannot reach 0"],
    );
}

#[test]
fn a_font_may_be_any_file() {
    let sandbox = Sandbox::with_testdata();
    let font = format!("{ROOT}/src/show/plot/fonts/LiberationSerif-Regular.ttf");
    sandbox.exits(
        0,
        &format!("{PAIR} --det p.svg --roc p.pdf --hist p.png -l سلام b --font '{font}'"),
        &[],
    );
    assert!(
        sandbox
            .text("p.svg")
            .contains("font-family=\"'Liberation Serif', ")
    );
    sandbox.refuses(
        &format!("{PAIR} --det p.svg --font testdata/features.csv"),
        &["not a .ttf"],
    );
}

#[test]
fn groups_get_a_panel_for_each_system_and_one_table() {
    let sandbox = Sandbox::with_testdata();
    let arguments =
        format!("{PAIR} --group-by site --subject-table testdata/subjects.csv --metrics eer");
    assert_has(
        &texts(&sandbox, &format!("{arguments} --det p.svg")),
        &["DET, pca", "DET, cnn", "north"],
    );
    let table = sandbox
        .run(&format!("{arguments} --format latex --digits 0"))
        .stdout;
    assert!(
        table.contains("System & north & south") && table.contains("pca & 8 & 13"),
        "{table}"
    );
}

#[test]
fn a_long_legend_counts_what_it_leaves_out() {
    assert_has(
        &texts(&many(100), "collect r --det p.svg"),
        &["and 16 more", "Threshold and EER"],
    );
}

#[test]
fn a_table_fits_the_terminal() {
    let sandbox = Sandbox::with_testdata();
    let mut command = sandbox.command("collect testdata/results --compare --rr --cllr");
    let table = String::from_utf8(command.env("COLUMNS", "60").output().unwrap().stdout).unwrap();
    assert!(
        table.lines().all(|line| line.chars().count() <= 60),
        "{table}"
    );
    assert!(table.contains("minCllr") && table.contains("worse"));
}

#[test]
fn a_pattern_makes_a_table_of_systems_by_data_sets() {
    let [good, bad] = [3.0, 1.5].map(|lowest| scores(&[4.0, lowest], &[2.0, 1.0]));
    let sandbox = Sandbox::with(&[
        ("r/a/x/scores-dev", &good),
        ("r/a/y/scores-dev", &bad),
        ("r/b/y/scores-dev", &good),
        ("r/other/scores-dev", &good),
        ("files/x_a.txt", &good),
        ("files/y_a.txt", &bad),
        ("files/y_b.txt", &good),
    ]);
    let rows = "| System | x | y |\n| :--- | ---: | ---: |\n| a | **0** | 50 |\n| b |  | **0** |\n";
    for tree in [
        "r --pattern {system}/{dataset}",
        "files --pattern {dataset}_{system}.txt",
    ] {
        let table = sandbox
            .exits(
                0,
                &format!("collect {tree} --metrics eer --digits 0 --format md"),
                &[],
            )
            .stdout;
        assert!(table.contains(rows), "{table}");
    }
    let compared = sandbox
        .exits(
            0,
            "collect r --pattern {system}/{dataset} --compare",
            &["`other`"],
        )
        .stdout;
    assert!(compared.contains("Difference from a on y"));
    assert_eq!(
        sandbox.metrics("collect r --pattern {system}/{dataset} --compare")[2]["delta_eer"],
        -0.5
    );
    sandbox.refuses("collect r --pattern {system}/{dataset}/*", &["a/x"]);
}

#[test]
fn latex_is_passed_only_on_purpose() {
    let sandbox = Sandbox::with_testdata();
    let arguments = format!(r"{PAIR} -l 'α≥\x' k=2 --format latex");
    let table = sandbox
        .run(&format!(r"{arguments} --latex-name 'k=2=K~\cite{{k}}'"))
        .stdout;
    assert!(
        table.contains(r"$\alpha$$\geq$\textbackslash{}x &") && table.contains(r"K~\cite{k} &"),
        "{table}"
    );
    sandbox.refuses(&format!("{arguments} --latex-name nobody=x"), &["`nobody`"]);
}

#[test]
fn a_note_concerns_only_what_is_shown() {
    let sandbox = many(1);
    let has_note = |options: &str| {
        sandbox
            .run(&format!("collect r {options}"))
            .stderr
            .contains("cannot resolve")
    };
    assert_eq!(
        ["", "--fmr 1%", "--format json"].map(has_note),
        [false, true, true]
    );
}

#[test]
fn markdown_stays_within_a_step_summary() {
    let checks: String = (1..=12)
        .map(|limit| format!(" --require eer<{limit}%"))
        .collect();
    let page = many(1000)
        .run(&format!("collect r --format md {checks}"))
        .stdout;
    assert!(page.len() < 1 << 20 && page.contains("checks failed"));
    assert!(page.contains("more rows") && page.contains(&format!("| {:0>80} | 50.000 |", 999)));
}

#[test]
fn the_page_tells_of_accepted_attacks() {
    let rows = "label,score\ngenuine,0.9\ngenuine,0.8\nimpostor,0.1\nimpostor,0.2\nspoof,0.85\nspoof,0.15\n";
    let sandbox = Sandbox::with(&[("s.csv", rows)]);
    sandbox.exits(0, "s.csv --report page.html", &[]);
    let page = sandbox.text("page.html");
    assert!(page.contains("s.csv accepts 50.000% of the attacks"));
    assert!(page.contains("Attacks accepted"));
}
