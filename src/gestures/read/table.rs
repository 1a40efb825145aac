//! The table of gestures, with their true error rates and perhaps their scores.

use crate::error::{Error, Result, bail, ensure, error};
use crate::gestures::measure::gestures::{Gesture, Gestures};
use crate::input::data::Data;
use crate::input::schema::{ColumnRole, Schema};
use crate::input::tables::header::{HeaderRule, normalise, refuse_total};
use crate::input::text::number::Decimal;
use crate::input::{Files, Table};
use crate::support::text::{counted, quoted, shift_point};

const MOST_GESTURES: usize = 10_000;

const COLUMNS: Schema<4> = Schema {
    roles: [
        ColumnRole::new("gesture", &["gesture"]),
        ColumnRole::new("eer", &["eer", "eer*"]),
        ColumnRole::new("name", &["name"]),
        ColumnRole::new("score", &["score scores"]),
    ],
    layouts: &[],
};

impl Gestures {
    pub fn read(files: &Files, data: &Data) -> Result<Self> {
        let mut table = Table::open(files, data)?;

        let profile = table.profile(HeaderRule::knowing(&|heading| {
            normalise(heading) == "gesture"
        }));
        let (source, decimal) = (table.name.clone(), profile.decimal);
        let [Some(id), Some(eer), name, score] = COLUMNS.resolve(&profile, [None; 4], &[])? else {
            bail!(
                MissingColumn,
                "{source} needs a header with the columns `gesture` and `eer`, and perhaps `score`"
            );
        };
        let width = profile.width();
        table.follow(&profile);
        let unused: Vec<_> = (0..width)
            .filter(|&column| ![Some(id), Some(eer), name, score].contains(&Some(column)))
            .collect();
        files.record(profile.reading(
            format!("gestures, with the EER in {}", profile.mention(eer)),
            &unused,
        ));

        let mut all: Vec<Gesture> = Vec::new();
        table.for_each(|row| {
            ensure!(
                row.has_width(width),
                MalformedRow,
                "{} has {}, but the header has {width}",
                quoted(row.raw()),
                counted(row.width(), "field")
            );
            ensure!(all.len() < MOST_GESTURES, too_many_gestures());
            refuse_total(row.field(id))?;
            let id = row.text(id);
            ensure!(
                !id.is_empty(),
                MalformedRow,
                "{} names no gesture",
                quoted(row.raw())
            );
            ensure!(
                all.iter().all(|earlier| earlier.id != id),
                DuplicateId,
                "the gesture {} comes again; keep one row",
                quoted(&id)
            );
            let eer = match row.field(eer).strip_suffix(b"%") {
                Some(percent) => shift_point(decimal.finite(percent.trim_ascii(), "an EER")?, -2),
                None => decimal.finite(row.field(eer), "an EER")?,
            };
            let score = score
                .map(|column| decimal.finite(row.field(column), "a score"))
                .transpose()?;
            all.push(Gesture {
                name: name
                    .map(|column| row.text(column))
                    .filter(|name| !name.is_empty())
                    .unwrap_or(id.clone()),
                id,
                eer,
                score,
            });
            Ok(())
        })?;
        Self::new(source, all)
    }

    /// Builds the table from gestures that a program passes in.
    pub fn of_rows(rows: &[Gesture]) -> Result<Self> {
        let ids: foldhash::HashSet<_> = rows.iter().map(|gesture| &gesture.id).collect();
        let is_finite =
            |gesture: &Gesture| gesture.eer.is_finite() && gesture.score.is_none_or(f64::is_finite);
        ensure!(rows.len() <= MOST_GESTURES, too_many_gestures());
        ensure!(
            ids.len() == rows.len() && rows.iter().all(is_finite),
            MalformedRow,
            "each gesture needs an id of its own, and finite numbers"
        );
        Self::new("gestures".to_owned(), rows.to_vec())
    }

    fn new(source: String, all: Vec<Gesture>) -> Result<Self> {
        ensure!(
            all.len() > 1,
            InsufficientData,
            "{source} has {}, but a ranking needs at least two",
            counted(all.len(), "gesture")
        );
        ensure!(
            all.iter().any(|gesture| gesture.eer != all[0].eer),
            error!(
                Degenerate,
                "every gesture has the same EER, so there is no ranking to agree with"
            )
            .at(&source)
        );
        Ok(Self { source, all })
    }

    /// Finds a gesture by its id as text, then by its id as a number (NumPy saves 3 as 3.000e+00),
    /// and then by its name.
    pub fn find(&self, label: &str) -> Option<usize> {
        let number = |text: &str| Decimal::Point.parse(text.as_bytes());
        let by = |is_it: &dyn Fn(&Gesture) -> bool| self.all.iter().position(is_it);
        by(&|gesture| gesture.id == label)
            .or_else(|| {
                by(&|gesture| number(label).is_some() && number(&gesture.id) == number(label))
            })
            .or_else(|| {
                by(&|gesture| {
                    gesture.name.eq_ignore_ascii_case(label)
                        || gesture.id.eq_ignore_ascii_case(label)
                })
            })
    }
}

fn too_many_gestures() -> Error {
    error!(
        LimitExceeded,
        "there are more gestures than the limit of {MOST_GESTURES}"
    )
}
