//! The files that `match` writes: every score, and each probe's best matches.

use std::io::{self, Write};

use crate::analysis::exports::{as_word, write_four_columns};
use crate::features::measure::pairs::Pairs;
use crate::features::measure::samples::{Matchup, Measure};
use crate::features::measure::state::{Match, ProbeState};
use crate::support::names::Names;
use crate::support::parallel;
use crate::support::text::{csv_number, csv_text};
use crate::trials::batch::Field;

pub fn write_scores(
    matchup: Matchup,
    identities: &Names,
    once: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let pairs = Pairs::new(matchup, identities, once, as_word);
    for batches in pairs.blocks().chunks(rayon::current_num_threads()) {
        let text_of = |probes| {
            let mut text = Vec::new();
            pairs
                .visit(probes, &Field::IDS, |batch| {
                    write_four_columns(&batch, &mut text)
                })
                .map(|()| text)
        };
        for text in parallel::try_map(batches, text_of)? {
            out.write_all(&text)?;
        }
    }
    Ok(())
}

/// The probes come in the order of their file.
pub fn write_top_matches(
    matchup: Matchup,
    identities: &Names,
    states: &[ProbeState],
    out: &mut dyn Write,
) -> io::Result<()> {
    let Matchup {
        filter: _,
        probes,
        gallery,
        measure,
    } = matchup;
    let (heading, sign) = if matches!(measure, Measure::Cosine | Measure::Similarities)
        || !gallery.norms.is_empty()
    {
        ("score", 1.0)
    } else {
        ("distance", -1.0)
    };
    let mut writer = ::csv::Writer::from_writer(out);
    writer.write_record([
        "probe",
        "probe_identity",
        "rank",
        "match",
        "match_identity",
        heading,
        "same",
    ])?;
    let mut order: Vec<_> = (0..probes.len()).collect();
    order.sort_unstable_by_key(|&probe| probes.rows[probe]);
    for probe in order {
        for (rank, &Match { score, sample }) in (1_u64..).zip(&states[probe].best) {
            let (ours, theirs) = (probes.identities[probe], gallery.identities[sample]);
            writer.write_record([
                csv_text(&probes.matrix.name(probes.rows[probe])),
                csv_text(&identities.text(ours)),
                rank.to_string(),
                csv_text(&gallery.matrix.name(gallery.rows[sample])),
                csv_text(&identities.text(theirs)),
                csv_number(sign * score + 0.0),
                (ours == theirs).to_string(),
            ])?;
        }
    }
    writer.flush()
}
