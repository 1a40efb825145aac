//! The listing and the figure of the errors against the gallery's size.

use crate::analysis::findings::Findings;
use crate::analysis::publish::plots::Plot;
use crate::error::Result;
use crate::metrics::gallery_size::{GallerySizes, Search};
use crate::metrics::ranks::{Probe, Ranks};
use crate::report::figure::{Point, Series};
use crate::report::{Entry, Listing, ResultRow, Unit};
/// For a threshold, gives each probe's counts of non-mates and false matches, by probe number.
pub type CountFalseMatches<'a> = &'a dyn Fn(f64) -> Result<Vec<[u64; 2]>>;

/// Without `count`, the ranks must have kept every score.
pub fn measure(
    row: &ResultRow,
    ranks: &Ranks,
    count: Option<CountFalseMatches>,
    threshold: f64,
    findings: &mut Findings,
) -> Result<()> {
    let of_kept = |scores: &Vec<f64>| {
        [
            scores.len(),
            scores.iter().filter(|&&score| score >= threshold).count(),
        ]
        .map(|count| count as u64)
    };
    let counts = count.map_or_else(
        || Ok(ranks.non_mate_scores.iter().map(of_kept).collect()),
        |count| count(threshold),
    )?;
    let search = |probe: &Probe, rank: Option<u64>| {
        let [non_mates, false_matches] = counts[probe.number as usize];
        Search {
            non_mates,
            false_matches,
            rank,
        }
    };
    let mated = ranks
        .mated
        .iter()
        .map(|probe| search(probe, Some(probe.rank)));
    let galleries =
        GallerySizes::new(mated.chain(ranks.unmated.iter().map(|probe| search(probe, None))));
    let sizes = |steps: &[f64]| {
        let all = (0..19).flat_map(|power| {
            steps
                .iter()
                .map(move |step| (step * 10_f64.powi(power)).round() as u64)
        });
        let mut sizes: Vec<_> = all
            .take_while(|&size| size < galleries.largest)
            .chain([galleries.largest])
            .collect();
        sizes.dedup();
        sizes
    };

    let rate = |rate: f64| {
        if rate.is_nan() {
            Entry::Absent
        } else {
            Entry::Number(rate, Unit::Rate)
        }
    };
    let entries = |size: u64| {
        vec![
            Entry::Count(size),
            rate(galleries.fpir(size)),
            rate(galleries.rank_1(size)),
        ]
    };
    let title = format!("Smaller galleries of {}", row.name());
    findings.listings.push(Listing::new(
        "gallery-size",
        title,
        ["Size", "FPIR", "Rank@1"],
        sizes(&[1.0, 2.0, 5.0]).into_iter().map(entries).collect(),
    ));

    let series = |remark: &str, rate: &dyn Fn(u64) -> f64| {
        let points = sizes(&[1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0])
            .into_iter()
            .map(|size| Point::new(size as f64, rate(size)));
        Series {
            remark: Some(remark.to_owned()),
            points: points.filter(|point| !point.y.is_nan()).collect(),
            ..Series::default()
        }
    };
    findings.draw(
        Plot::Gallery,
        row,
        vec![
            series("FPIR", &|size| galleries.fpir(size)),
            series("errors at rank 1", &|size| 1.0 - galleries.rank_1(size)),
        ],
    );
    Ok(())
}
