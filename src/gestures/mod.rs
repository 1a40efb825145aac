//! Gesture biometrics: how well estimates of each gesture's quality agree with its true error rate.

pub(crate) mod figures;
pub(crate) mod input;
pub(crate) mod measure;
pub(crate) mod metrics;
pub(crate) mod options;
pub(crate) mod read;

pub use input::{Input, Source};
pub use measure::gestures::Gesture;
pub use measure::quantifiers::Quantifier;
pub use measure::ranking::Ties;
pub use options::Options;

use self::measure::embeddings::Embeddings;
use self::measure::gestures::Gestures;
use self::measure::quantifiers::Estimates;
use self::measure::ranking::{Ranking, Weights};
use self::metrics::CATALOGUE;
use crate::error::{Locate, Result, bail};
use crate::options::{choice_name, require_for};
use crate::report::{Note, Report, ResultRow};
use crate::run::{Task, run};

const TASK: Task = Task {
    name: "gestures",
    catalogue: CATALOGUE,
    figures: &["plot"],
};

/// Judges the given scores, or those that the quantifiers compute from the embeddings.
///
/// ```
/// use biometric_eval::gestures::{self, Gesture, Input, Options, Source};
///
/// let gesture = |id: &str, eer, score| Gesture { id: id.into(), name: id.into(), eer, score };
/// let rows = [gesture("swipe", 0.05, Some(0.9)), gesture("tap", 0.20, Some(0.1))];
/// let input = Input { gestures: Source::Rows(&rows), embeddings: None, subjects: None };
///
/// let report = gestures::evaluate(&input, &Options::default())?;
/// assert_eq!(report.results()[0].value("rank_deviation"), Some(0.0));
/// # Ok::<(), biometric_eval::Error>(())
/// ```
pub fn evaluate(input: &Input, options: &Options) -> Result<Report> {
    options.check()?;
    let columns = &options.columns;
    let of_embeddings = [
        ("skip_columns", !columns.skip_columns.is_empty()),
        ("label_column", columns.label_column.is_some()),
        ("name_column", columns.name_column.is_some()),
        ("header", columns.header.is_some()),
    ];
    require_for(&of_embeddings, "--embeddings", input.embeddings.is_some())?;
    run(
        &TASK,
        &options.run,
        Vec::new(),
        |files, requested, report| {
            let table = match &input.gestures {
                Source::File(path) => Gestures::read(files, &path.into())?,
                Source::Data(data) => Gestures::read(files, data)?,
                Source::Rows(rows) => Gestures::of_rows(rows)?,
            };
            let read = |vectors| {
                Embeddings::read(
                    files,
                    vectors,
                    input.subjects.as_ref(),
                    options.columns.options(None),
                    &table,
                )
            };
            let embeddings = input.embeddings.as_ref().map(read).transpose()?;
            let Systems {
                source,
                names,
                rankings,
            } = systems(input, &table, embeddings.as_ref(), options)?;
            let mut systems: Vec<_> = options
                .run
                .names(names)?
                .into_iter()
                .zip(rankings)
                .collect();
            options
                .run
                .put_in_order(&mut systems, |(name, _)| name, &report.view)?;
            let (names, rankings): (Vec<_>, Vec<_>) = systems.into_iter().unzip();

            let icgd = embeddings.map_or(Ok(f64::NAN), Embeddings::icgd)?;
            let weights = Weights {
                lambda: options.lambda,
                kappa: options.kappa,
                nu: options.nu,
                beta: options.beta,
            };
            for (name, ranking) in names.iter().zip(&rankings) {
                let mut row = ResultRow::new(name, &source);
                ranking.measure(&mut row, weights, options.ties, icgd)?;
                report.results.push(row);
                report.listings.push(figures::listing(name, ranking));
                if ranking.estimates.is_rescaled {
                    report.add_note(Note::RescaledScores {
                        system: name.clone(),
                    });
                }
            }
            if requested.wants_figure("plot") {
                report.figures.push(figures::agreement(&names, &rankings));
            }
            if input.embeddings.is_none() {
                report.add_note(Note::NoEmbeddings {
                    weighs_icgd: options.beta != 0.0,
                });
            }
            describe(options, &rankings[0], report);
            Ok(())
        },
    )
}

struct Systems<'a> {
    /// Where the scores come from.
    source: String,
    names: Vec<String>,
    rankings: Vec<Ranking<'a>>,
}

/// The table's own scores, or else a system for each quantifier.
fn systems<'a>(
    input: &Input,
    table: &'a Gestures,
    embeddings: Option<&Embeddings>,
    options: &Options,
) -> Result<Systems<'a>> {
    if options.quantifier.is_empty()
        && let Some(scores) = table.all.iter().map(|gesture| gesture.score).collect()
    {
        let ranking =
            Ranking::new(table, Estimates::of_scores(scores)).at(|| table.source.clone())?;
        let name = match &input.gestures {
            Source::File(path) => path.display().to_string(),
            Source::Data(data) => data.system_name(),
            Source::Rows(_) => table.source.clone(),
        };
        return Ok(Systems {
            source: table.source.clone(),
            names: vec![name],
            rankings: vec![ranking],
        });
    }
    let (Some(embeddings), Some(given)) = (embeddings, &input.embeddings) else {
        bail!(
            MissingOption,
            "{} has no `score` column; add one, or compute scores with --embeddings, --labels and \
             --subjects",
            table.source
        );
    };
    let source = given.vectors.name();
    let quantifiers = if options.quantifier.is_empty() {
        &[Quantifier::Dgbqa][..]
    } else {
        &options.quantifier
    };
    let rank = |quantifier: &Quantifier| {
        let ranking = quantifier
            .estimate(embeddings, table)
            .and_then(|estimates| Ranking::new(table, estimates));
        ranking.at(|| format!("{} on {source}", choice_name(quantifier)))
    };
    let rankings = quantifiers.iter().map(rank).collect::<Result<_>>()?;
    Ok(Systems {
        source,
        names: quantifiers.iter().map(choice_name).collect(),
        rankings,
    })
}

fn describe(options: &Options, ranking: &Ranking, report: &mut Report) {
    let &Options {
        lambda,
        kappa,
        nu,
        beta,
        ties,
        ..
    } = options;
    for (name, weight) in [
        ("lambda", lambda),
        ("kappa", kappa),
        ("nu", nu),
        ("beta", beta),
    ] {
        report.set(name, weight);
    }
    report.set("ties", choice_name(ties));
    report.caption = Some(format!(
        "Weights: lambda {lambda}, kappa {kappa}, nu {nu}, beta {beta}."
    ));
    let in_order: Vec<_> = ranking
        .order
        .iter()
        .map(|&gesture| &ranking.table.all[gesture])
        .collect();
    if let Some([first, second]) = in_order.windows(2).find(|pair| pair[0].eer == pair[1].eer) {
        let gestures = [first.name.clone(), second.name.clone()];
        report.add_note(Note::TiedGroundTruth {
            gestures,
            are_kept: ties == Ties::Keep,
        });
    }
}
