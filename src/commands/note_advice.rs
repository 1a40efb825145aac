//! What to do about a note, in terms of flags.

use crate::report::Note;

/// The note's sentence, with advice where a flag helps.
pub fn on_note(note: &Note) -> String {
    let advice: &str = match note {
        Note::MixedSubsets { column, .. } => &format!("to keep one, use --where {column}=VALUE"),
        Note::ReversingCalibration { .. } => "check whether --distance applies",
        Note::NotCalibrated { .. } => "--calibrate maps them to such",
        Note::FacelessImages {
            share_no_image: true,
            ..
        } => "no image is in both, so check that they are named alike",
        Note::ListingsNotInCsv { .. } => "--listings FILE writes those as CSV",
        Note::NoPhotographs => "give the photographs with -i DIR",
        Note::ConstantScale { scale, .. } => &format!("if so, use --fitted-scale {scale}"),
        Note::ConstantShift { offset, .. } => &format!("if so, use --fitted-offset {offset}"),
        Note::WorseThanChance { is_distance, .. } => {
            let first = if *is_distance {
                "if higher scores mean more alike, leave out"
            } else {
                "if these are distances, add"
            };
            &format!(
                "{first} --distance (for one system of several, --distance-for); otherwise check \
                 that the labels are not swapped"
            )
        }
        Note::TiedGroundTruth { are_kept: true, .. } => {
            "all tied gestures count here; --ties biomquant loses all but one, and reproduces that \
             package's figures"
        }
        Note::TiedGroundTruth {
            are_kept: false, ..
        } => "--ties biomquant loses all but the first of tied gestures",
        Note::MissingCharacters { .. } => "give a font that has them with --font FILE",
        Note::UnsuitedSteps { .. } => "use --folds with no protocol, or another --threshold-step",
        Note::JunkKept { .. } => "to leave it out, add --junk -1",
        Note::NoAttackTypes { .. } => {
            "if a column has them, name it `attack` in --columns or --key-columns"
        }
        Note::NoEmbeddings { weighs_icgd } => {
            let lacking = if *weighs_icgd {
                "ICGD, and so Ar* and nAr* unless --beta is 0, need"
            } else {
                "ICGD needs"
            };
            return format!("{lacking} --embeddings and --labels");
        }
        _ => return note.to_string(),
    };
    format!("{note}; {advice}")
}

/// Like `on_note`, for `match`, whose scores are always similarities.
pub fn on_note_of_match(note: &Note) -> String {
    match note {
        Note::WorseThanChance { .. } => {
            format!("{note}; check that the names or labels are in the order of the vectors")
        }
        _ => on_note(note),
    }
}
