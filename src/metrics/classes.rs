//! The three classes of trials that a result is measured on.

use crate::metrics::class::Class;
use crate::metrics::pool::{Pool, Trials};
use crate::metrics::sweep::{ClassScores, Sorted, Sweep};

/// The trials that a result is measured on.
pub struct Classes<'a> {
    pub genuine: &'a Trials,
    pub impostor: &'a Trials,
    pub attack: &'a Trials,
    /// The attacks by type name, if that was requested.
    pub attack_types: Vec<(&'a str, &'a Trials)>,
}

impl<'a> Classes<'a> {
    /// A group with no genuine or no impostor attempts borrows that class from the whole set, for
    /// the metrics that need both.
    pub fn of(group: &'a Pool, whole: &'a Pool) -> Self {
        let own_or_borrowed = |class: Class| {
            if group.of(class).attempts() > 0 {
                group.of(class)
            } else {
                whole.of(class)
            }
        };
        Self {
            genuine: own_or_borrowed(Class::Genuine),
            impostor: own_or_borrowed(Class::Impostor),
            attack: &group.attack,
            attack_types: group
                .attack_types
                .iter()
                .map(|(name, pool)| (name.as_str(), &pool.attack))
                .collect(),
        }
    }

    pub fn scores(&self) -> ByClass<'a, ClassScores> {
        ByClass {
            genuine: &self.genuine.scores,
            impostor: &self.impostor.scores,
            attack: &self.attack.scores,
            attack_types: self
                .attack_types
                .iter()
                .map(|(_, trials)| &trials.scores)
                .collect(),
        }
    }

    /// Whether both classes have scores. All of a group's attempts may have failed.
    pub fn has_both(&self) -> bool {
        self.genuine.scores.total() > 0 && self.impostor.scores.total() > 0
    }

    pub fn sweep(&self) -> Sweep<'a> {
        Sweep {
            genuine: &self.genuine.scores,
            impostor: &self.impostor.scores,
        }
    }
}

/// The scores of a result, either as observed or in one resample.
pub struct ByClass<'a, S> {
    pub genuine: &'a S,
    pub impostor: &'a S,
    /// Empty where the attacks stand in for the impostors.
    pub attack: &'a S,
    pub attack_types: Vec<&'a S>,
}

impl<'a, S: Sorted> ByClass<'a, S> {
    pub fn sweep(&self) -> Sweep<'a, S> {
        Sweep {
            genuine: self.genuine,
            impostor: self.impostor,
        }
    }

    /// The attacks, whether or not they stand in for the impostors.
    pub fn spoofs(&self) -> &'a S {
        if self.attack.total() > 0 {
            self.attack
        } else {
            self.impostor
        }
    }
}
