//! Groups: where a trial's group comes from.

use anyhow::{Context, Result, ensure};

use super::trial::{Class, Trial};
use crate::names::Names;
use crate::text::quoted;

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
            let number = self.subjects.find([subject]).with_context(|| {
                format!(
                    "the subject {} is not in {}; add it, with - if it has no group",
                    quoted(subject),
                    self.name
                )
            })?;
            anyhow::Ok(&*self.groups[number as usize])
        };
        match (trial.class, trial.model, trial.subject) {
            (Class::Genuine, model, []) | (Class::Attack, model @ [_, ..], _) => of(model),
            (Class::Genuine | Class::Attack, _, subject) => of(subject),
            (Class::Impostor, model, subject) => {
                ensure!(
                    !model.is_empty() && !subject.is_empty(),
                    "a table of subjects needs each score's model and subject; name them in --columns"
                );
                let group = of(model)?;
                Ok(if group == of(subject)? { group } else { &[] })
            }
        }
    }
}
