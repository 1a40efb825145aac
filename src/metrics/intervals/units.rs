//! The units that the bootstrap draws: subjects if they can be known, or else samples or rows.

use rayon::prelude::*;

use crate::metrics::intervals::bootstrap::{digest, units_named};
use crate::metrics::intervals::census::Census;
use crate::report::Units;
use crate::support::names::Names;

/// Rows or samples are assigned at random to this many bundles, which are drawn instead.
const BUNDLES: u32 = 4096;
/// More subjects than this are bundled too, since each has a weight in every resample.
pub const MOST_SUBJECTS: u32 = 1 << 16;
/// With fewer distinct ids in a class, the ids are taken to be placeholders or an attribute.
const FEWEST_SAMPLES: usize = 5;

/// As a row's first unit, this means that the second is the hash of a sample id.
pub const UNKNOWN: u32 = u32::MAX;
/// As a row's first unit, this means that the second is the hash of a row position, which
/// identifies the same trial in every system.
pub const POSITION: u32 = u32::MAX - 1;
/// A flag on a row's second unit: both units are recordings, whose subjects are not yet known.
pub const RECORDING: u32 = 1 << 31;

/// A trial for resampling. Its weight is the product of the weights of its two units.
#[derive(Clone, Copy, Debug)]
pub struct UnitRow {
    pub key: u64,
    /// The numbers of ids, until `prepare` turns them into units.
    pub units: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResampledUnit {
    Subjects,
    /// Subjects inferred as the sets of recordings that genuine trials link.
    LinkedSubjects,
    Samples,
    /// Rows, by their position in a table or key file that the systems share.
    Lines,
    Rows,
}

/// What is resampled in one set.
#[derive(Clone, Copy)]
pub struct Scheme {
    pub drawn: ResampledUnit,
    pub units: Units,
    /// How many subjects have genuine trials.
    pub subjects: usize,
}

/// The genuine, impostor and attack rows of a set or a group.
pub type RowsByClass<'a> = [&'a mut Vec<UnitRow>; 3];

/// Gives the rows their units, numbered in a way that does not depend on the order of arrival, and
/// sorts them. The first of `pools` is the whole set. The unit after the last always has the weight
/// 1.
pub fn prepare(pools: &mut [RowsByClass], ids: &Names, census: Option<&mut Census>) -> Scheme {
    let whole = pools[0].each_ref().map(|rows| &rows[..]);
    let all = || whole.into_iter().flatten();
    let subjects = if all().all(|row| row.units[0] < POSITION) {
        Subjects::find(whole, ids, census.is_some())
    } else {
        None
    };
    if let Some((census, subjects)) = census.zip(subjects.as_ref()) {
        census
            .renumber(|id| subjects.units[id].expect("each subject of a census is drawn") as usize);
    }
    let has_samples = all().all(|row| row.units[0] == UNKNOWN)
        && whole[..2].iter().all(|rows| has_many_samples(rows));
    // Sets are resampled alike if they have the same digest.
    let bundled = |drawn: ResampledUnit, identity: fn(&UnitRow) -> u64| {
        let digests = all().map(|row| digest(0, &identity(row).to_le_bytes()));
        Scheme {
            drawn,
            units: Units::new(BUNDLES as usize, digests.fold(0, u64::wrapping_add)),
            subjects: 0,
        }
    };
    let scheme = if let Some(subjects) = &subjects {
        subjects.scheme
    } else if has_samples {
        bundled(ResampledUnit::Samples, |row| row.units[1].into())
    } else if all().all(|row| row.units[0] == POSITION) {
        Scheme {
            drawn: ResampledUnit::Lines,
            units: Units::new(BUNDLES as usize, 0),
            subjects: 0,
        }
    } else {
        bundled(ResampledUnit::Rows, |row| row.key)
    };
    for (class, rows) in pools.iter_mut().flat_map(|pool| (0..).zip(pool)) {
        rows.par_iter_mut().for_each(|row| {
            row.units = match &subjects {
                Some(subjects) => subjects.units_of(row),
                None => [BUNDLES, row.units[1] % BUNDLES],
            };
        });
        rows.par_sort_unstable_by_key(|row| {
            u128::from(row.key) << 64 | u128::from(row.units[0]) << 32 | u128::from(row.units[1])
        });
        if scheme.drawn == ResampledUnit::Rows {
            let bundle =
                |index: usize| digest(class, &(index as u64).to_le_bytes()) as u32 % BUNDLES;
            rows.par_iter_mut()
                .enumerate()
                .for_each(|(index, row)| row.units[1] = bundle(index));
        }
    }
    scheme
}

fn has_many_samples(rows: &[UnitRow]) -> bool {
    let mut seen = foldhash::HashSet::default();
    rows.iter()
        .any(|row| seen.insert(row.units[1]) && seen.len() >= FEWEST_SAMPLES)
}

/// Counts the trials that each unit is in.
pub fn trials_by_unit(rows: &[UnitRow], units: Units) -> Vec<f64> {
    let mut sizes = vec![0.0; units.count + 1];
    for unit in rows.iter().flat_map(|row| row.units) {
        sizes[unit as usize] += 1.0;
    }
    // The last only stands in where a trial has one unit.
    sizes.pop();
    sizes
}

/// How many units of equal size would hold as much information as those of `sizes` (Kish, 1965).
pub fn effective_count(sizes: &[f64]) -> f64 {
    sizes.iter().sum::<f64>().powi(2) / sizes.iter().map(|size| size * size).sum::<f64>()
}

/// The unit of each id.
struct Subjects {
    links: Links,
    /// The unit of each node of `links`. None for an unknown person's recording with only one
    /// trial.
    units: Vec<Option<u32>>,
    scheme: Scheme,
}

impl Subjects {
    /// Returns None if the ids are placeholders, which would give every resample the same rates.
    /// With a census, every subject was compared with all the others, even where no row shows it.
    fn find(
        [genuine, impostor, attack]: [&[UnitRow]; 3],
        ids: &Names,
        has_census: bool,
    ) -> Option<Self> {
        let links = Links::of(genuine, impostor, ids.len());
        let vary = |rows: &[UnitRow]| {
            rows.iter()
                .any(|row| links.people(row) != links.people(&rows[0]))
        };
        if !vary(genuine) || !(has_census || vary(impostor)) {
            return None;
        }
        let mut trials = vec![0_u8; links.nodes()];
        for person in [genuine, impostor, attack]
            .into_iter()
            .flatten()
            .flat_map(|row| links.people(row))
        {
            trials[person] = trials[person].saturating_add(1);
        }
        // A recording with only one trial links it to no other, so drawing it would only add
        // variance.
        let mut is_drawn: Vec<_> = trials
            .iter()
            .map(|&trials| trials > 1 || has_census)
            .collect();
        for row in impostor.iter().chain(attack) {
            let [model, probe] = links.people(row);
            is_drawn[model] |= row.units[1] & RECORDING == 0 || trials[probe] == 1;
            is_drawn[probe] |= row.units[1] & RECORDING == 0;
        }
        let (mut units, mut names) = (vec![None; links.nodes()], Vec::new());
        for id in ids.in_order() {
            for person in links.people_called(id) {
                if is_drawn[person] && units[person].is_none() {
                    units[person] = Some(names.len() as u32 % MOST_SUBJECTS);
                    names.push(ids.get(id)[0]);
                }
            }
        }
        let named = units_named(names);
        let is_linked = genuine.iter().any(|row| row.units[1] & RECORDING != 0);
        let scheme = Scheme {
            drawn: if is_linked {
                ResampledUnit::LinkedSubjects
            } else {
                ResampledUnit::Subjects
            },
            units: Units::new(named.count.min(MOST_SUBJECTS as usize), named.digest),
            subjects: genuine
                .iter()
                .map(|row| links.people(row)[0])
                .collect::<foldhash::HashSet<_>>()
                .len(),
        };
        Some(Self {
            links,
            units,
            scheme,
        })
    }

    /// The two units of a row. If it has only one, the first is the unit of constant weight.
    fn units_of(&self, row: &UnitRow) -> [u32; 2] {
        let constant = self.scheme.units.count as u32;
        match self.links.people(row).map(|person| self.units[person]) {
            [Some(model), Some(probe)] if model != probe => [model, probe],
            [model, probe] => [constant, probe.or(model).unwrap_or(constant)],
        }
    }
}

/// Which ids are one person, because genuine trials link them.
struct Links {
    /// An id's node is its number, plus this for a probe if probes are numbered separately.
    probe_offset: usize,
    /// The union-find representative of each node's person.
    person: Vec<u32>,
}

impl Links {
    fn of(genuine: &[UnitRow], impostor: &[UnitRow], ids: usize) -> Self {
        // If model 7 and probe 7 are different recordings, treating them as one merges people, so
        // that impostor trials appear within one person.
        let errors = |links: &Self| {
            impostor
                .iter()
                .filter(|row| matches!(links.people(row), [a, b] if a == b))
                .count()
        };
        let together = Self::with_offset(genuine, ids, 0);
        if 100 * errors(&together) <= impostor.len() {
            return together;
        }
        let apart = Self::with_offset(genuine, ids, ids);
        if 2 * errors(&apart) < errors(&together) {
            apart
        } else {
            together
        }
    }

    fn with_offset(genuine: &[UnitRow], ids: usize, probe_offset: usize) -> Self {
        let mut links = Self {
            probe_offset,
            person: (0..(ids + probe_offset) as u32).collect(),
        };
        for row in genuine {
            let [a, b] = links.nodes_of(row).map(|node| links.root(node));
            links.person[a.max(b)] = a.min(b) as u32;
        }
        for node in 0..links.nodes() {
            links.person[node] = links.root(node) as u32;
        }
        links
    }

    /// Finds a node's root, with path halving to keep later searches short.
    fn root(&mut self, mut node: usize) -> usize {
        while self.person[node] as usize != node {
            self.person[node] = self.person[self.person[node] as usize];
            node = self.person[node] as usize;
        }
        node
    }

    fn nodes(&self) -> usize {
        self.person.len()
    }

    fn nodes_of(
        &self,
        &UnitRow {
            units: [model, probe],
            ..
        }: &UnitRow,
    ) -> [usize; 2] {
        let offset = if probe & RECORDING == 0 {
            0
        } else {
            self.probe_offset
        };
        [model as usize, (probe & !RECORDING) as usize + offset]
    }

    fn people(&self, row: &UnitRow) -> [usize; 2] {
        self.nodes_of(row).map(|node| self.person[node] as usize)
    }

    /// The person of an id as a model, and as a probe.
    fn people_called(&self, id: u32) -> [usize; 2] {
        [0, self.probe_offset].map(|offset| self.person[id as usize + offset] as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::class::Class;
    use crate::support::memory::Memory;
    use crate::trials::collect::rows::RowMaker;

    /// Each trial is a model, a probe, and whether it is genuine.
    fn scheme(trials: &[(&str, &str, bool)]) -> Scheme {
        let (ids, mut rows) = (
            std::sync::Arc::default(),
            [Vec::new(), Vec::new(), Vec::new()],
        );
        let mut maker = RowMaker::new(&ids, &Memory::new(1 << 20));
        for &(model, probe, is_genuine) in trials {
            let class = if is_genuine {
                Class::Genuine
            } else {
                Class::Impostor
            };
            let units = maker.units(class, [model.as_bytes(), b"", probe.as_bytes()], None);
            maker.add(&mut rows[class as usize], units, 0.0, 1).unwrap();
        }

        prepare(
            &mut [rows.each_mut()],
            &crate::support::names::SharedNames::take(&ids),
            None,
        )
    }

    #[test]
    fn recordings_that_genuine_trials_link_are_one_subject() {
        let found = scheme(&[
            ("a1", "a2", true),
            ("a3", "a2", true),
            ("b1", "b2", true),
            ("a3", "b1", false),
            ("b2", "a1", false),
            ("a1", "x", false),
        ]);
        assert_eq!(
            (found.drawn, found.subjects, found.units.count),
            (ResampledUnit::LinkedSubjects, 2, 2)
        );
    }

    #[test]
    fn a_model_and_a_probe_with_the_same_number_may_be_different_people() {
        let found = scheme(&[
            ("1", "2", true),
            ("2", "3", true),
            ("3", "1", true),
            ("1", "3", false),
            ("2", "1", false),
        ]);
        assert_eq!(
            (found.drawn, found.subjects),
            (ResampledUnit::LinkedSubjects, 3)
        );
    }

    #[test]
    fn placeholders_are_no_subjects() {
        assert_eq!(
            scheme(&[("x", "y", true), ("x", "y", true), ("x", "z", false)]).drawn,
            ResampledUnit::Rows
        );
    }
}
