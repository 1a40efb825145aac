//! Writing trials as a score file.

use std::io::{self, Write};

use crate::support::text::{csv_number, csv_text};
use crate::trials::batch::{Class, Trial};
use crate::trials::table::TrialTable;

/// An id must read back as it is, so only one that a spreadsheet would run gains an apostrophe.
fn id_for_csv(id: &[u8]) -> String {
    let id = String::from_utf8_lossy(id);
    let could_run = id.starts_with('=') || id.contains(['(', '|', '!']);
    if could_run {
        csv_text(&id)
    } else {
        id.into_owned()
    }
}

/// Writes the trials with these scores: in four columns where those can hold them, and
/// else as CSV.
pub fn write_trials(table: &TrialTable, scores: &[f64], out: &mut dyn Write) -> io::Result<()> {
    let all = || (0..table.len()).map(|row| table.trial_with(scores, row));
    if all().all(|trial| trial.fits_four_columns()) {
        return all().try_for_each(|trial| trial.write_four_columns(out));
    }
    let fields = |trial: &Trial| {
        let text = id_for_csv;
        let attack = match (trial.class, trial.attack_type) {
            (Class::Attack, []) => "attack".to_owned(),
            (Class::Attack, named) => text(named),
            _ => String::new(),
        };
        let label = if trial.class == Class::Genuine {
            "genuine"
        } else {
            "impostor"
        };
        let count = if trial.count == 1 {
            String::new()
        } else {
            trial.count.to_string()
        };
        [
            text(trial.model),
            text(trial.subject),
            text(trial.probe),
            text(trial.group),
            attack,
            label.into(),
            count,
        ]
    };
    let mut is_used = [false; 7];
    all().for_each(|trial| {
        is_used
            .iter_mut()
            .zip(fields(&trial))
            .for_each(|(used, field)| *used |= !field.is_empty())
    });
    let mut writer = ::csv::WriterBuilder::new()
        .comment(Some(b'#'))
        .from_writer(out);
    let mut write = |fields: [String; 7], score: String| {
        writer.write_record(
            fields
                .into_iter()
                .zip(is_used)
                .filter_map(|(field, used)| used.then_some(field))
                .chain([score]),
        )
    };
    write(
        [
            "model", "subject", "probe", "group", "attack", "label", "count",
        ]
        .map(String::from),
        "score".to_owned(),
    )?;
    for trial in all() {
        let mut row = fields(&trial);
        row[6] = trial.count.to_string();
        write(row, csv_number(trial.score))?;
    }
    writer.flush()
}
