//! The same trials give one report, in any form and order, and on any number of threads.

use std::sync::Arc;

use biometric_eval::Format;
use biometric_eval::scores::{self, Class, Folds, Fuse, Input, Options, Source, TrialColumns};
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType};
use parquet::file::writer::SerializedFileWriter;
use serde_json::Value;

use crate::sandbox::{Sandbox, doubles};

const SUBJECTS: usize = 50;
const PROBES: usize = 1040;

#[derive(Clone)]
struct Trial {
    /// The model, the subject, the probe and the site.
    texts: [String; 4],
    /// One for each of two systems.
    scores: [f64; 2],
}

impl Trial {
    fn is_genuine(&self) -> bool {
        self.texts[0] == self.texts[1]
    }
}

/// Every probe meets every model. Two of the subjects are not enrolled, a few scores fail, and
/// many are tied.
fn trials() -> Vec<Trial> {
    let (mut random, mut trials) = (fastrand::Rng::with_seed(26), Vec::new());
    for (model, probe) in
        (0..SUBJECTS).flat_map(|model| (0..PROBES).map(move |probe| (model, probe)))
    {
        let subject = probe % (SUBJECTS + 2);
        let shared = random.f64() + if model == subject { 0.8 } else { 0.0 };
        let scores = [1.0, 1.5].map(|noise| {
            if random.u32(..5000) == 0 {
                f64::NAN
            } else {
                ((shared + noise * random.f64()) * 1000.0).round() / 1000.0
            }
        });
        trials.push(Trial {
            texts: [
                format!("s{model}"),
                format!("s{subject}"),
                format!("p{probe}"),
                format!("site{}", probe % 3),
            ],
            scores,
        });
    }
    trials
}

fn parquet(trials: &[Trial], system: usize) -> Vec<u8> {
    let texts = ["model", "subject", "probe", "site"]
        .map(|name| format!("required binary {name} (UTF8);"))
        .concat();
    let schema = parquet::schema::parser::parse_message_type(&format!(
        "message trials {{ {texts} required double score; }}"
    ))
    .unwrap();
    let mut writer =
        SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default()).unwrap();
    for trials in trials.chunks(9000) {
        let mut group = writer.next_row_group().unwrap();
        for index in 0..5 {
            let mut column = group.next_column().unwrap().unwrap();
            if index < 4 {
                let values: Vec<_> = trials
                    .iter()
                    .map(|trial| ByteArray::from(&*trial.texts[index]))
                    .collect();
                column
                    .typed::<ByteArrayType>()
                    .write_batch(&values, None, None)
                    .unwrap();
            } else {
                let values: Vec<_> = trials.iter().map(|trial| trial.scores[system]).collect();
                column
                    .typed::<DoubleType>()
                    .write_batch(&values, None, None)
                    .unwrap();
            }
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

fn csv(header: &str, trials: &[Trial], row: impl Fn(&Trial) -> String) -> String {
    format!(
        "{header}\n{}\n",
        trials.iter().map(row).collect::<Vec<_>>().join("\n")
    )
}

/// Writes one system's trials in `form`, and gives the names of its scores and of any key.
fn write(
    sandbox: &Sandbox,
    form: &str,
    trials: &[Trial],
    system: usize,
) -> (String, Option<String>) {
    let (name, key) = (format!("{form}-{system}"), format!("{form}-key-{system}"));
    let key_of = |trials: &[Trial]| {
        csv("model,subject,probe,site,label", trials, |trial| {
            format!("{},{}", trial.texts.join(","), trial.is_genuine())
        })
    };
    match form {
        "text" => sandbox.write(
            &name,
            csv("model,subject,probe,site,score", trials, |trial| {
                format!("{},{}", trial.texts.join(","), trial.scores[system])
            }),
        ),
        "parquet" => sandbox.write(&name, parquet(trials, system)),
        "arrays" => {
            let scores: Vec<_> = trials.iter().map(|trial| trial.scores[system]).collect();
            sandbox.write(&name, doubles(&format!("({},)", scores.len()), &scores));
            sandbox.write(&key, key_of(trials));
        }
        _ => {
            sandbox.write(
                &name,
                csv("model,probe,score", trials, |trial| {
                    format!(
                        "{},{}.jpg,{}",
                        trial.texts[0], trial.texts[2], trial.scores[system]
                    )
                }),
            );
            sandbox.write(
                &key,
                key_of(&trials.iter().rev().cloned().collect::<Vec<_>>()),
            );
        }
    }
    (name, ["arrays", "key"].contains(&form).then_some(key))
}

/// Between them, these use every option of analysis.
fn analyses(sandbox: &Sandbox) -> Vec<Options> {
    let subjects: String = (0..SUBJECTS + 2)
        .map(|subject| format!("s{subject},{}\n", ["f", "m"][subject % 2]))
        .collect();
    sandbox.write("subjects", format!("subject,sex\n{subjects}"));
    let samples = (0..SUBJECTS)
        .map(|model| format!("s{model}"))
        .chain((0..PROBES).map(|probe| format!("p{probe}")));
    let qualities: String = samples
        .zip(0..)
        .map(|(sample, number)| format!("{sample},{}\n", number * 37 % 101))
        .collect();
    sandbox.write("qualities", format!("sample,sharpness\n{qualities}"));

    let mut all = vec![Options::default(); 3];
    let [first, second, third] = &mut all[..] else {
        unreachable!()
    };
    let metrics = &mut first.metrics;
    (
        metrics.cllr,
        metrics.mindcf,
        metrics.rr,
        metrics.fpir,
        metrics.worst,
    ) = (true, true, true, vec![0.1], Some(30));
    (
        metrics.group_by,
        metrics.intervals.compare,
        metrics.intervals.resamples,
    ) = (Some("site".to_owned()), true, 32);
    metrics.benchmarks.quality = Some(sandbox.path("qualities").into());
    let metrics = &mut second.metrics;
    (metrics.calibrate, metrics.changes, metrics.benchmarks.fuse) =
        (true, Some(30), Some(Fuse::Mean));
    metrics.benchmarks.folds = Some(Folds::Column("site".to_owned()));
    let metrics = &mut third.metrics;
    (
        metrics.group_by,
        metrics.subject_table,
        metrics.cross_groups,
    ) = (
        Some("sex".to_owned()),
        Some(sandbox.path("subjects").into()),
        true,
    );
    metrics.benchmarks.fuse = Some(Fuse::Logistic);
    all
}

/// The results and the listings, without the names and the lines of the inputs.
fn evaluate(sources: [Source; 2], options: &Options, threads: usize) -> [Value; 2] {
    let inputs: Vec<_> = ["A", "B"]
        .into_iter()
        .zip(sources)
        .map(|(name, source)| Input::new(name, source))
        .collect();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap();
    let report = pool.install(|| scores::evaluate(&inputs, options)).unwrap();
    let mut json: Value = serde_json::from_str(&report.render(Format::Json)).unwrap();
    for result in json["results"].as_array_mut().unwrap() {
        result.as_object_mut().unwrap().remove("source");
    }
    for listing in json["listings"].as_array_mut().unwrap() {
        for row in listing["rows"].as_array_mut().unwrap() {
            row.as_object_mut().unwrap().remove("line");
        }
    }
    [json["results"].take(), json["listings"].take()]
}

#[test]
fn the_same_trials_give_one_report() {
    let (sandbox, mut random) = (Sandbox::with(&[]), fastrand::Rng::with_seed(1));
    let (analyses, in_order) = (analyses(&sandbox), trials());
    let reference = [0, 1].map(|system| {
        let (name, _) = write(&sandbox, "text", &in_order, system);
        Source::File(sandbox.path(&name))
    });
    let expected: Vec<_> = analyses
        .iter()
        .map(|options| evaluate(reference.clone(), options, 1))
        .collect();
    assert!(expected.iter().all(
        |[results, listings]| results[0]["metrics"]["impostor"].as_u64() > Some(50_000)
            && listings[0]["rows"][0].is_object()
    ));

    for form in ["text", "parquet", "arrays", "key", "slices"] {
        // Each system has an order of its own.
        let shuffled = [(); 2].map(|()| {
            let mut trials = in_order.clone();
            random.shuffle(&mut trials);
            trials
        });
        let columns = [0, 1].map(|system| {
            let trials = &shuffled[system];
            let classes: Vec<_> = trials
                .iter()
                .map(|trial| {
                    if trial.is_genuine() {
                        Class::Genuine
                    } else {
                        Class::Impostor
                    }
                })
                .collect();
            let scores: Vec<_> = trials.iter().map(|trial| trial.scores[system]).collect();
            (
                classes,
                scores,
                [0, 1, 2, 3].map(|column| {
                    trials
                        .iter()
                        .map(|trial| &*trial.texts[column])
                        .collect::<Vec<_>>()
                }),
            )
        });
        let mut keys = Vec::new();
        let sources = [0, 1].map(|system| {
            if form == "slices" {
                let (classes, scores, [models, subjects, probes, groups]) = &columns[system];
                return Source::Trials(TrialColumns {
                    classes,
                    scores,
                    models,
                    subjects,
                    probes,
                    groups,
                });
            }
            let (name, key) = write(&sandbox, form, &shuffled[system], system);
            keys.extend(key.map(|key| sandbox.path(&key)));
            Source::File(sandbox.path(&name))
        });
        for (number, (options, expected)) in analyses.iter().zip(&expected).enumerate() {
            let mut options = options.clone();
            options.input.dev_keys = keys.iter().map(Into::into).collect();
            for threads in [1, 3] {
                assert!(
                    evaluate(sources.clone(), &options, threads) == *expected,
                    "analysis {number} of {form} on {threads} threads"
                );
            }
        }
    }
}
