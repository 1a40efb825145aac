//! Writing trials as a score file.

use std::io::{self, Write};

use crate::metrics::class::Class;
use crate::support::text::{csv_number, id_for_csv};
use crate::trials::batch::{Batch, Field, group_name};
use crate::trials::table::TrialTable;

/// The columns that written trials have, beside their `groups`.
pub fn written_fields(groups: &[Field]) -> Vec<Field> {
    [&Field::IDS[..], &[Field::AttackType], groups].concat()
}

/// Writes the trials of `tables` with their scores: in four columns if they fit, or else as CSV.
pub fn write_trials(
    tables: &[&TrialTable],
    groups: &[Field],
    out: &mut dyn Write,
) -> io::Result<()> {
    let wanted = written_fields(groups);
    let batches = || tables.iter().flat_map(|table| table.batches(&wanted));
    if groups.is_empty() && batches().all(|batch| fits_four_columns(&batch)) {
        return batches().try_for_each(|batch| write_four_columns(&batch, out));
    }
    let mut is_used = [false; 7];
    for row in batches().flat_map(|batch| csv_rows(&batch, groups)) {
        is_used
            .iter_mut()
            .zip(&row)
            .for_each(|(is_used, field)| *is_used |= !field.is_empty());
    }
    is_used[6] = tables
        .iter()
        .any(|table| table.counts.iter().any(|&count| count != 1));
    let mut writer = ::csv::WriterBuilder::new()
        .comment(Some(b'#'))
        .from_writer(out);
    let header = [
        "model", "subject", "probe", "group", "attack", "label", "count", "score",
    ]
    .map(String::from);
    for row in std::iter::once(header).chain(batches().flat_map(|batch| csv_rows(&batch, groups))) {
        writer.write_record(
            row.iter()
                .enumerate()
                .filter(|(column, _)| is_used.get(*column) != Some(&false))
                .map(|(_, field)| field),
        )?;
    }
    writer.flush()
}

fn csv_rows(batch: &Batch, groups: &[Field]) -> Vec<[String; 8]> {
    let (ids, attack_types, mut group) =
        (batch.ids(), batch.column(&Field::AttackType), Vec::new());
    let groups: Vec<_> = groups.iter().map(|field| batch.column(field)).collect();
    let row = |index: usize| {
        let [model, subject, probe] = ids.four_columns(index).map(id_for_csv);
        group_name(&groups, index, &mut group);
        let attack = match (batch.classes[index], attack_types.get(index)) {
            (Class::Attack, []) => "attack".to_owned(),
            (Class::Attack, named) => id_for_csv(named),
            _ => String::new(),
        };
        let label = if batch.classes[index] == Class::Genuine {
            "genuine"
        } else {
            "impostor"
        };
        [
            model,
            subject,
            probe,
            id_for_csv(&group),
            attack,
            label.to_owned(),
            batch.count(index).to_string(),
            csv_number(batch.scores[index]),
        ]
    };
    (0..batch.len()).map(row).collect()
}

/// Whether rows of `model subject probe score` would be read back as these trials.
fn fits_four_columns(batch: &Batch) -> bool {
    let (ids, is_word) = (batch.ids(), |id: &[u8]| {
        !id.is_empty() && !id.iter().copied().any(is_punctuation)
    });
    (0..batch.len()).all(|index| {
        let ids @ [model, subject, _] = ids.four_columns(index);
        let class = if model == subject {
            Class::Genuine
        } else {
            Class::Impostor
        };
        (batch.classes[index], batch.count(index)) == (class, 1) && ids.into_iter().all(is_word)
    })
}

pub fn write_four_columns(batch: &Batch, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    let ids = batch.ids();
    for (index, &score) in batch.scores.iter().enumerate() {
        for id in ids.four_columns(index) {
            out.write_all(id)?;
            out.write_all(b" ")?;
        }
        out.write_all(zmij::Buffer::new().format(score).as_bytes())?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// Whether a reader could take this byte for something other than part of an id.
fn is_punctuation(byte: u8) -> bool {
    byte <= b' ' || b"\",;|#".contains(&byte)
}

/// A name as one field of a score file. Different names stay different.
pub fn as_word(name: &str) -> String {
    let spell = |character: char| match u8::try_from(character) {
        Ok(byte) if is_punctuation(byte) || byte == b'%' => format!("%{byte:02X}"),
        _ => character.to_string(),
    };
    name.chars().map(spell).collect()
}
