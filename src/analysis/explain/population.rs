//! The samples and the subjects of a set, numbered so that each subject's samples are neighbours.

use std::ops::Range;

use crate::metrics::class::Class;
use crate::support::names::Names;
use crate::support::text::lossy;
use crate::trials::batch::Field;
use crate::trials::columns::bins::numbers_of;
use crate::trials::table::TrialTable;
use crate::trials::text_column::TextColumn;

/// Trials without ids are spread over this many made-up subjects, and so treated as independent.
const MADE_UP_SUBJECTS: usize = 1000;
/// A column of texts with more values than this is taken for an id.
pub const MOST_TEXTS: usize = 250;

pub struct Sample {
    pub name: String,
    pub subject: u32,
    /// False for a sample that is only ever a model.
    pub is_probe: bool,
}

pub struct Population {
    pub subjects: Names,
    pub samples: Vec<Sample>,
    /// Each sample's subject, copied here for fast loops over trials.
    pub subject_of: Vec<u32>,
    /// Whether the subjects are real, and whether trials name both a model and a probe of them.
    pub has_subjects: bool,
    pub has_pairs: bool,
    /// Whether the subjects are those that the input names, and not only samples that genuine
    /// trials link.
    pub names_subjects: bool,
    /// Whether dependent trials can be identified, by subject or by a column such as the video.
    pub has_clusters: bool,
}

impl Population {
    /// The samples are in the order of their subjects.
    pub fn new(subjects: Names, samples: Vec<Sample>) -> Self {
        let subject_of = samples.iter().map(|sample| sample.subject).collect();
        Self {
            subjects,
            samples,
            subject_of,
            has_subjects: true,
            has_clusters: true,
            has_pairs: true,
            names_subjects: true,
        }
    }

    pub fn samples_of(&self, subject: usize) -> Range<usize> {
        let start = |subject: usize| {
            self.subject_of
                .partition_point(|&other| (other as usize) < subject)
        };
        start(subject)..start(subject + 1)
    }

    /// The population of some trials, and each trial's model and probe. A trial with one id uses it
    /// for both. If the trials name no subjects, one of their `own` columns may cluster them.
    pub fn of_table(table: &TrialTable, own: &[(Field, String)]) -> (Self, Vec<[u32; 2]>) {
        let [model, model_subject, probe, probe_subject] =
            Field::IDS.map(|field| table.column(&field));
        let has_subjects = model.or(probe_subject).is_some();
        let clusters = own
            .iter()
            .filter(|_| !has_subjects)
            .filter_map(|(field, _)| table.column(field))
            .filter(|column| is_cluster_id(column, &table.classes))
            .min_by_key(|column| column.names.len());
        let probe_subject = probe_subject.or(clusters);
        if model.or(probe).or(probe_subject).is_none() {
            return Self::made_up(table.len());
        }
        let sides = [
            Side::new(table, model, model_subject.or(model)),
            Side::new(table, probe, probe_subject),
        ];
        let has_side = [model.is_some(), probe.or(probe_subject).is_some()];

        // A sample may be a model in one trial and a probe in another. But if any trial has the
        // same name on both sides, the sides are numbered separately.
        let number = |apart: bool| {
            let mut names = Names::<3>::default();
            let numbers = [0, 1].map(|side| {
                let mark: &[u8] = if apart && side == 0 { b"model" } else { b"" };
                let number = |&[name, subject]: &[&[u8]; 2]| {
                    names.number([
                        name,
                        if probe_subject.is_some() {
                            subject
                        } else {
                            b""
                        },
                        mark,
                    ])
                };
                sides[side]
                    .samples
                    .iter()
                    .filter(|_| has_side[side])
                    .map(number)
                    .collect::<Vec<_>>()
            });
            let pair = |row: usize| {
                let of_side = |side: usize| numbers[side][sides[side].of_row[row] as usize];
                // An attack counts as the subject that it claims to be.
                let is_one = has_side[0] && (!has_side[1] || table.classes[row] == Class::Attack);
                if is_one {
                    [of_side(0); 2]
                } else if has_side[0] {
                    [of_side(0), of_side(1)]
                } else {
                    [of_side(1); 2]
                }
            };
            let pairs: Vec<_> = (0..table.len()).map(pair).collect();
            (names, numbers, pairs)
        };
        let (mut names, mut numbers, mut pairs) = number(false);
        let has_pairs = model.is_some() && probe.is_some();
        if has_pairs
            && pairs
                .iter()
                .zip(&table.classes)
                .any(|(pair, &class)| pair[0] == pair[1] && class != Class::Attack)
        {
            (names, numbers, pairs) = number(true);
        }

        let mut subjects: Vec<&[u8]> = (0..names.len() as u32)
            .map(|sample| names.get(sample)[usize::from(probe_subject.is_some())])
            .collect();
        if probe_subject.is_none() {
            for (&sample, &[_, subject]) in numbers[0].iter().zip(&sides[0].samples) {
                subjects[sample as usize] = subject;
            }
            link_by_genuine_trials(&mut subjects, &numbers[0], &pairs, &table.classes);
        }
        let mut is_probe = vec![false; names.len()];
        numbers[1]
            .iter()
            .for_each(|&sample| is_probe[sample as usize] = true);

        let mut order: Vec<_> = (0..names.len() as u32).collect();
        order.sort_unstable_by_key(|&sample| (subjects[sample as usize], names.get(sample)));
        let (mut subject_names, mut samples, mut renumbered) =
            (Names::default(), Vec::new(), vec![0; order.len()]);
        for sample in order {
            renumbered[sample as usize] = samples.len() as u32;
            samples.push(Sample {
                name: lossy(names.get(sample)[0]),
                subject: subject_names.number([subjects[sample as usize]]),
                is_probe: is_probe[sample as usize],
            });
        }
        pairs
            .as_flattened_mut()
            .iter_mut()
            .for_each(|sample| *sample = renumbered[*sample as usize]);
        let population = Self {
            has_subjects,
            has_clusters: has_subjects || clusters.is_some(),
            has_pairs,
            names_subjects: has_subjects && probe_subject.is_some(),
            ..Self::new(subject_names, samples)
        };
        (population, pairs)
    }

    fn made_up(trials: usize) -> (Self, Vec<[u32; 2]>) {
        let mut subjects = Names::default();
        let sample = |number: usize| Sample {
            name: String::new(),
            subject: subjects.number([&number.to_le_bytes()]),
            is_probe: false,
        };
        let samples = (0..MADE_UP_SUBJECTS).map(sample).collect();
        let population = Self {
            has_subjects: false,
            has_clusters: false,
            has_pairs: false,
            names_subjects: false,
            ..Self::new(subjects, samples)
        };
        (
            population,
            (0..trials)
                .map(|row| [(row % MADE_UP_SUBJECTS) as u32; 2])
                .collect(),
        )
    }
}

/// The distinct samples on one side of the trials.
struct Side<'a> {
    /// Each sample's name and subject.
    samples: Vec<[&'a [u8]; 2]>,
    of_row: Vec<u32>,
}

impl<'a> Side<'a> {
    fn new(
        table: &TrialTable,
        names: Option<&'a TextColumn>,
        subjects: Option<&'a TextColumn>,
    ) -> Self {
        let code =
            |column: Option<&TextColumn>, row: usize| column.map_or(0, |column| column.codes[row]);
        let (mut samples, mut numbers) = (Vec::new(), foldhash::HashMap::default());
        // Nearly always a name has one subject, which spares the hashing.
        let mut last = vec![None; names.map_or(1, |names| names.names.len())];
        let number = |row: usize| {
            let (name, subject) = (code(names, row), code(subjects, row));
            if let Some((known, number)) = last[name as usize]
                && known == subject
            {
                return number;
            }
            let number = *numbers.entry((name, subject)).or_insert_with(|| {
                samples.push(
                    [names, subjects]
                        .map(|column| column.map_or(&[][..], |column| column.get(row))),
                );
                samples.len() as u32 - 1
            });
            last[name as usize] = Some((subject, number));
            number
        };
        let of_row = (0..table.len()).map(number).collect();
        Self { samples, of_row }
    }
}

/// Merges the samples that genuine trials link into one subject, named after its first model.
fn link_by_genuine_trials(
    subjects: &mut [&[u8]],
    models: &[u32],
    pairs: &[[u32; 2]],
    classes: &[Class],
) {
    let mut is_model = vec![false; subjects.len()];
    models
        .iter()
        .for_each(|&model| is_model[model as usize] = true);
    let mut parents: Vec<_> = (0..subjects.len()).collect();
    let root = |parents: &mut [usize], mut sample: usize| {
        while parents[sample] != sample {
            parents[sample] = parents[parents[sample]];
            sample = parents[sample];
        }
        sample
    };
    for (pair, _) in pairs
        .iter()
        .zip(classes)
        .filter(|(_, class)| **class == Class::Genuine)
    {
        let mut roots = pair.map(|sample| root(&mut parents, sample as usize));
        roots.sort_by_key(|&sample| (!is_model[sample], subjects[sample]));
        parents[roots[1]] = roots[0];
    }
    for sample in 0..subjects.len() {
        subjects[sample] = subjects[root(&mut parents, sample)];
    }
}

/// Whether a column holds cluster ids, such as videos, and not a condition: it has many names or
/// integers that each occur in one class, or too many values to search.
fn is_cluster_id(column: &TextColumn, classes: &[Class]) -> bool {
    const FEWEST_PER_CLASS: usize = 10;
    if numbers_of(column)
        .is_some_and(|numbers| numbers.iter().any(|number| number.fract().abs() > 0.0))
    {
        return false;
    }
    let mut has_class = vec![[false; 2]; column.names.len()];
    for (&code, &class) in column.codes.iter().zip(classes) {
        has_class[code as usize][usize::from(class == Class::Genuine)] = true;
    }
    let count = |classes: [bool; 2]| has_class.iter().filter(|&&found| found == classes).count();
    column.names.len() > MOST_TEXTS
        || (count([true; 2]) == 0
            && count([true, false]).min(count([false, true])) >= FEWEST_PER_CLASS)
}
