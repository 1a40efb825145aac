//! Groups: where a trial's group comes from.

use super::trial::{Class, Trial};
use crate::error::{Error, OrFail, Result, ScoreError, ensure};
use crate::names::Names;
use crate::text::lossy;

/// The group of each subject.
pub struct SubjectTable {
    pub name: String,
    pub subjects: Names,
    pub groups: Vec<Box<[u8]>>,
}

impl SubjectTable {
    /// An impostor trial belongs to a group when both of its subjects do, and else to none.
    pub fn group_of(&self, trial: &Trial) -> Result<&[u8]> {
        let of = |subject: &[u8]| {
            let number = self
                .subjects
                .find([subject])
                .or_fail(|| ScoreError::SubjectUnlisted {
                    subject: lossy(subject),
                    table: self.name.clone(),
                })?;
            Ok::<_, Error>(&*self.groups[number as usize])
        };
        match (trial.class, trial.model, trial.subject) {
            (Class::Genuine, model, []) | (Class::Attack, model @ [_, ..], _) => of(model),
            (Class::Genuine | Class::Attack, _, subject) => of(subject),
            (Class::Impostor, model, subject) => {
                ensure!(
                    !model.is_empty() && !subject.is_empty(),
                    ScoreError::GroupsNeedIds
                );
                let group = of(model)?;
                Ok(if group == of(subject)? { group } else { &[] })
            }
        }
    }
}
