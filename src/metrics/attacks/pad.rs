//! Presentation attack detection by the type of attack, as in ISO/IEC 30107-3.

use crate::metrics::catalogue::{APCER, BPCER};
use crate::metrics::classes::{ByClass, Classes};
use crate::metrics::pool::Trials;
use crate::metrics::sweep::{Sorted, Sweep};
use crate::report::{Entry, Listing, MetricKey, Unit, Value};

/// The value of `key`, which must be in `BY_ATTACK_TYPE`.
pub fn value<S: Sorted>(key: MetricKey, scores: &ByClass<S>, threshold: f64) -> Value {
    let types = || {
        scores
            .attack_types
            .iter()
            .filter(|attacks| attacks.total() > 0)
    };
    let bona_fide = scores.genuine.total();
    let shares = types().map(|attacks| Value::Share(attacks.accepted(threshold), attacks.total()));
    let Some(apcer) = shares.max_by(|a, b| a.number().total_cmp(&b.number())) else {
        return f64::NAN.into();
    };
    let bpcer = Value::Share(bona_fide - scores.genuine.accepted(threshold), bona_fide);
    if let Some(target) = key.at {
        let rejected = |&impostor: &&S| {
            Sweep {
                genuine: scores.genuine,
                impostor,
            }
            .cut_at_fmr(target)
            .false_non_matches
        };
        Value::Share(types().map(rejected).max().unwrap_or(0), bona_fide)
    } else if key.metric == &APCER {
        apcer
    } else if key.metric == &BPCER {
        bpcer
    } else {
        apcer.number().midpoint(bpcer.number()).into()
    }
}

/// Lists the APCER of each attack type.
pub fn listing(result: &str, classes: &Classes, threshold: f64) -> Listing {
    let row = |(name, attacks): &(&str, &Trials)| {
        let (accepted, total) = (attacks.scores.accepted(threshold), attacks.scores.total());
        vec![
            Entry::Text(if name.is_empty() { "attack" } else { name }.to_owned()),
            Entry::Count(total),
            Entry::Count(accepted),
            Entry::Number(accepted as f64 / total as f64, Unit::Rate),
        ]
    };
    Listing::new(
        "attack-types",
        format!("Attacks on {result}"),
        ["Type", "Attacks", "Accepted", "APCER"],
        classes.attack_types.iter().map(row).collect(),
    )
}
