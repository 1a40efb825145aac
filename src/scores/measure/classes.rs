//! The three classes of trials that a result is measured on.

use super::collector::{Pool, Trials};
use super::sweep::{Sorted, Sweep};

/// The trials that a result is measured on.
pub struct Classes<'a> {
    pub genuine: &'a Trials,
    pub impostor: &'a Trials,
    pub attack: &'a Trials,
}

impl<'a> Classes<'a> {
    /// A group that lacks genuine or impostor scores borrows them from the whole set.
    pub fn of(Pool(own): &'a Pool, Pool(whole): &'a Pool) -> Self {
        let class = |index: usize| if own[index].scores.total() > 0 { &own[index] } else { &whole[index] };
        Self { genuine: class(0), impostor: class(1), attack: &own[2] }
    }

    pub fn sweep(&self) -> Sweep<'a> {
        Sweep { genuine: &self.genuine.scores, impostor: &self.impostor.scores }
    }
}
