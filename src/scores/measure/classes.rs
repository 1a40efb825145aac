//! The three classes of trials that a result is measured on.

use super::pool::{Pool, Trials};
use super::sweep::{Sorted, Sweep};
use super::trial::Class;

/// The trials that a result is measured on.
pub struct Classes<'a> {
    pub genuine: &'a Trials,
    pub impostor: &'a Trials,
    pub attack: &'a Trials,
}

impl<'a> Classes<'a> {
    /// A group that lacks genuine or impostor scores borrows them from the whole set.
    pub fn of(group: &'a Pool, whole: &'a Pool) -> Self {
        let own_or_borrowed = |class: Class| {
            if group.of(class).scores.total() > 0 {
                group.of(class)
            } else {
                whole.of(class)
            }
        };
        Self {
            genuine: own_or_borrowed(Class::Genuine),
            impostor: own_or_borrowed(Class::Impostor),
            attack: &group.attack,
        }
    }

    pub fn sweep(&self) -> Sweep<'a> {
        Sweep {
            genuine: &self.genuine.scores,
            impostor: &self.impostor.scores,
        }
    }
}
