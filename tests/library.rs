//! The library, as a program calls it.

use std::io;
use std::sync::{Arc, Barrier, Mutex};

use biometric_eval::error::ErrorKind;
use biometric_eval::scores::{self, Class, Input, Options, Scores, Source, TrialColumns};
use biometric_eval::{Export, Format, Host, Note, Report, Result, Set, Writer};

fn evaluate(source: Source, options: &Options) -> Result<Report> {
    scores::evaluate(&[Input::new("system", source)], options)
}

fn ramp(scores: std::ops::Range<u32>) -> Vec<f64> {
    scores.map(f64::from).collect()
}

#[test]
fn two_evaluations_run_at_once_and_share_nothing() {
    // The classes overlap in 4,000 of their 10,000 scores, so the EER is 20%.
    let (high, low) = (ramp(6_000..16_000), ramp(0..10_000));
    let start = Barrier::new(2);
    let run = |genuine: &[f64], impostor: &[f64], options: &Options| {
        start.wait();
        let reports = (0..10).map(|_| evaluate(Source::Scores { genuine, impostor }, options));
        reports.collect::<Result<Vec<_>>>().unwrap()
    };
    // One spills to disk and fails a check. The other is worse than chance.
    let mut spilling = Options::default();
    spilling.run.max_memory = Some(1 << 16);
    spilling.run.require.push("eer <= 10%".to_owned());
    let (first, second) = std::thread::scope(|scope| {
        let first = scope.spawn(|| run(&high, &low, &spilling));
        let second = run(&low, &high, &Options::default());
        (first.join().unwrap(), second)
    });
    for (first, second) in first.iter().zip(&second) {
        assert_eq!(
            (first.results()[0].value("eer"), first.passed()),
            (Some(0.2), false)
        );
        assert_eq!(
            (second.results()[0].value("eer"), second.passed()),
            (Some(0.8), true)
        );
        assert_eq!(first.notes(), []);
        assert!(matches!(second.notes(), [Note::WorseThanChance { .. }]));
    }
}

#[test]
fn trials_in_memory_give_the_results_of_their_file() {
    let path = "testdata/results/cnn/scores-dev";
    let text = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<_>> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let [models, subjects, probes, scores] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>());
    let scores: Vec<f64> = scores.iter().map(|score| score.parse().unwrap()).collect();
    let class = |row: &Vec<&str>| {
        if row[0] == row[1] {
            Class::Genuine
        } else {
            Class::Impostor
        }
    };
    let classes: Vec<_> = rows.iter().map(class).collect();
    let columns = TrialColumns {
        classes: &classes,
        scores: &scores,
        models: &models,
        subjects: &subjects,
        probes: &probes,
        groups: &[],
    };

    let mut options = Options::default();
    options.metrics.rr = true;
    options.metrics.intervals.ci = Some(0.95);
    let [of_file, of_memory] = [Source::File(path.into()), Source::Trials(columns)]
        .map(|source| evaluate(source, &options).unwrap());
    assert!(of_memory.results()[0].interval("rank@1").is_some());
    assert_eq!(
        of_file.render(Format::Csv).replace(path, "trials"),
        of_memory.render(Format::Csv)
    );
}

#[test]
fn an_error_has_its_cause_and_its_line() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("scores");
    let rows = "a a p 0.9\nb a p 0.1\n".repeat(200);
    std::fs::write(&path, rows + "b a q oops\n").unwrap();
    let error = evaluate(Source::File(path.clone()), &Options::default())
        .err()
        .unwrap();
    assert_eq!(error.kind(), ErrorKind::InvalidValue, "{error}");
    assert_eq!(error.line(), Some((path.to_str().unwrap(), 401)));

    let error = Scores::new(&[1.0], &[f64::NAN]).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::InsufficientData, "{error}");
}

#[test]
fn an_option_is_held_to_the_range_of_its_flag() {
    let source = Source::Scores {
        genuine: &[1.0],
        impostor: &[0.0],
    };
    let mut options = Options::default();
    options.metrics.fmr = vec![0.01, -1.0];
    let error = evaluate(source.clone(), &options).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::InvalidOption, "{error}");

    let mut options = Options::default();
    options.metrics.intervals.ci = Some(95.0);
    assert!(
        evaluate(source, &options)
            .err()
            .unwrap()
            .to_string()
            .contains("must be a fraction")
    );
}

#[test]
fn two_rules_for_the_threshold_are_refused() {
    let mut options = Options::default();
    (options.metrics.threshold, options.metrics.far_value) = (Some(0.5), Some(0.01));
    let error = evaluate(
        Source::Scores {
            genuine: &[1.0],
            impostor: &[0.0],
        },
        &options,
    )
    .err()
    .unwrap();
    assert_eq!(
        error.to_string(),
        "--threshold and --far-value exclude each other; leave one out"
    );
}

#[derive(Default)]
struct Keeper(Mutex<Vec<u8>>);

impl Host for Keeper {
    fn wants(&self, export: Export) -> bool {
        export == Export::CalibratedScores(0, Set::Dev)
    }

    fn take(&self, _: Export, write: Writer) -> io::Result<()> {
        write(&mut *self.0.lock().unwrap())
    }
}

#[test]
fn a_host_is_handed_the_exports_that_it_wants() {
    let keeper = Arc::new(Keeper::default());
    let mut options = Options::default();
    options.metrics.calibrate = true;
    options.run.host = Some(keeper.clone());
    evaluate(
        Source::Scores {
            genuine: &[1.0, 1.0, 0.0],
            impostor: &[1.0, 0.0, 0.0],
        },
        &options,
    )
    .unwrap();
    // A score of 1 is twice as likely in a genuine trial, and ln 2 is 0.693147.
    let text = String::from_utf8(keeper.0.lock().unwrap().clone()).unwrap();
    assert_eq!(
        (
            text.lines().count(),
            text.matches("genuine,0.693147").count()
        ),
        (7, 2),
        "{text}"
    );
}

#[cfg(feature = "plot")]
#[test]
fn a_figure_that_was_asked_for_can_be_drawn() {
    use biometric_eval::PlotFormat;

    let mut options = Options::default();
    options.run.figures.push("det".to_owned());
    let report = evaluate(
        Source::Scores {
            genuine: &[2.0, 4.0],
            impostor: &[1.0, 3.0],
        },
        &options,
    )
    .unwrap();
    assert!(
        report
            .plot("det", PlotFormat::Pdf, &Default::default())
            .unwrap()
            .starts_with(b"%PDF")
    );
    assert!(
        report
            .plot("roc", PlotFormat::Pdf, &Default::default())
            .is_err()
    );
}

#[test]
fn what_has_no_meaning_gives_no_number() {
    let scores = Scores::new(&[2.0, 4.0], &[1.0, 3.0]).unwrap();
    assert!(scores.fmr(f64::NAN).is_nan() && scores.fnmr(f64::NAN).is_nan());
    assert!(scores.min_dcf(scores::Cost::new(1.5, 1.0, 1.0)).is_nan());

    let source = Source::Scores {
        genuine: &[1.0],
        impostor: &[0.0],
    };
    let counts = Options {
        histograms: vec![Class::Impostor],
        ..Options::default()
    };
    let error = evaluate(source.clone(), &counts).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::MissingOption);

    let mut options = Options::default();
    options.run.tolerance.push("1%".to_owned());
    let error = evaluate(source, &options).err().unwrap();
    assert_eq!(
        error.to_string(),
        "--tolerance has no effect without --baseline"
    );
}

#[test]
fn a_report_gives_its_metrics_curves_and_checks() {
    let source = Source::Scores {
        genuine: &[2.0, 4.0],
        impostor: &[1.0, 3.0],
    };
    let mut options = Options::default();
    options.run.figures.push("det".to_owned());
    options.run.require.push("eer <= 10%".to_owned());
    let report = evaluate(source, &options).unwrap();

    let row = &report.results()[0];
    assert_eq!(
        [
            row.value("fnmr@1e-3"),
            row.value("FNMR@0.1%"),
            row.value("fnmr@0.2")
        ],
        [Some(0.5), Some(0.5), None]
    );
    assert!(
        row.metrics()
            .any(|metric| metric == ("auc".to_owned(), 0.75))
    );
    let checks: Vec<_> = report
        .checks()
        .iter()
        .map(|check| (&*check.rule, check.value, check.passed))
        .collect();
    assert_eq!(checks, [("eer <= 10%", 0.5, false)]);
    let curve = report.curves().next().unwrap();
    assert_eq!((curve.figure, curve.axes), ("det", ["fmr", "fnmr"]));
    assert!(
        curve
            .points
            .iter()
            .any(|point| (point.x, point.y, point.threshold) == (0.5, 0.5, 2.5))
    );
}
