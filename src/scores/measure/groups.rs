//! Groups: where a trial's group comes from.

use crate::error::{OrFail, Result, ensure, error};
use crate::support::names::Names;
use crate::support::text::{lossy, quoted};
use crate::trials::batch::{Class, Trial};

/// The group of each subject.
pub struct SubjectTable {
    pub name: String,
    pub subjects: Names,
    pub groups: Vec<Box<[u8]>>,
}

impl SubjectTable {
    pub fn group_of_subject(&self, subject: &[u8]) -> Result<&[u8]> {
        let number = self.subjects.find([subject]).or_fail(|| {
            error!(
                UnmatchedId,
                "the subject {} is not in {}; add it, with - if it has no group",
                quoted(subject),
                self.name
            )
        })?;
        Ok(&self.groups[number as usize])
    }

    /// An impostor trial belongs to a group when both of its subjects do, and else to none.
    pub fn group_of(&self, trial: &Trial) -> Result<&[u8]> {
        let of = |subject: &[u8]| self.group_of_subject(subject);
        match (trial.class, trial.model, trial.subject) {
            (Class::Genuine, model, []) | (Class::Attack, model @ [_, ..], _) => of(model),
            (Class::Genuine | Class::Attack, _, subject) => of(subject),
            (Class::Impostor, model, subject) => {
                ensure!(
                    !model.is_empty() && !subject.is_empty(),
                    MissingColumn,
                    "a table of subjects needs each score's model and subject; name them in \
                     --columns"
                );
                let group = of(model)?;
                Ok(if group == of(subject)? { group } else { &[] })
            }
        }
    }
}

/// The group of several columns' values, such as `f/old`. Empty if any of them gives none.
pub fn joined_group<'a>(parts: impl Iterator<Item = &'a [u8]>, name: &mut Vec<u8>) {
    name.clear();
    for (index, part) in parts.enumerate() {
        if matches!(part, b"" | b"-") {
            return name.clear();
        }
        name.extend((index > 0).then_some(b'/'));
        name.extend_from_slice(part);
    }
}
