use crate::sandbox::{Sandbox, scores};

/// Two systems whose names could break each format, with one check that fails.
fn written(options: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[
        ("one", &scores(&[3.0, 6.0, 7.0], &[1.0, 2.0, 4.0, 5.0])),
        ("two", &scores(&[3.0, 4.0], &[1.0, 2.0])),
    ]);
    let legends = r"-l '</script><b>&' '=1+1 a_b%|c \input{x}'";
    let run = sandbox.exits(
        1,
        &format!("-d one two {legends} --fmr 0.5 --require 'eer < 10%' {options}"),
        &[],
    );
    (
        sandbox,
        run.stdout.replace(env!("CARGO_PKG_VERSION"), "VERSION"),
    )
}

#[test]
fn each_text_format_has_its_form() {
    for format in ["table", "json", "csv", "markdown", "latex", "junit"] {
        insta::assert_snapshot!(format, written(&format!("--format {format}")).1);
    }
    insta::assert_snapshot!(
        "facereclib",
        written("-e two one -c EER -x -m -r --format facereclib").1
    );
}

#[test]
fn a_report_file_is_what_its_format_prints() {
    for (extension, format) in [
        ("json", "json"),
        ("csv", "csv"),
        ("md", "markdown"),
        ("tex", "latex"),
        ("xml", "junit"),
    ] {
        let (sandbox, printed) = written(&format!("--format {format} --report r.{extension}"));
        assert_eq!(
            sandbox
                .text(&format!("r.{extension}"))
                .replace(env!("CARGO_PKG_VERSION"), "VERSION"),
            printed
        );
    }
}

#[test]
fn the_page_is_self_contained_and_names_stay_text() {
    let page = written("--report r.html").0.text("r.html");
    assert_eq!(
        [
            page.matches("</script>").count(),
            page.matches("<figure").count()
        ],
        [1, 5]
    );
    assert!(
        !page
            .replace("http://www.w3.org/2000/svg", "")
            .contains("http")
    );
    let tables = page
        .split_once("<body>")
        .unwrap()
        .1
        .split_once("<figure")
        .unwrap()
        .0;
    insta::assert_snapshot!("html", tables.replace("<tr>", "\n<tr>"));
}

#[test]
fn one_pdf_holds_every_figure() {
    let pdf = written("-r --report r.pdf").0.bytes("r.pdf");
    assert!(
        String::from_utf8_lossy(&pdf)
            .replace(' ', "")
            .contains("/Count5"),
        "ROC, DET, CMC and two histograms"
    );
}

#[test]
fn curves_hold_each_corner_with_its_threshold() {
    let curves = written("--curves c.csv").0.text("c.csv");
    insta::assert_snapshot!(
        "curves",
        curves
            .lines()
            .filter(|line| !line.starts_with("hist"))
            .collect::<Vec<_>>()
            .join("\n")
    );
}
