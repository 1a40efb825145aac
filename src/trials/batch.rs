//! One comparison, whatever it was read from.

use std::io::{self, Write};

/// What a trial compares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Class {
    /// Two samples of one subject.
    Genuine,
    /// Samples of two subjects.
    #[default]
    Impostor,
    /// A presentation attack, which is neither of the others.
    Attack,
}

impl Class {
    pub(crate) const ALL: [Self; 3] = [Self::Genuine, Self::Impostor, Self::Attack];

    pub(crate) fn name(self) -> &'static str {
        ["genuine", "impostor", "attack"][self as usize]
    }
}

/// An id that the input does not give is empty.
#[derive(Clone, Copy, Default)]
pub struct Trial<'a> {
    pub class: Class,
    /// NaN is a failure to acquire.
    pub score: f64,
    /// How many such comparisons there were.
    pub count: u64,
    /// The subject of the model.
    pub model: &'a [u8],
    /// The model's own id, where its subject is not that.
    pub reference: &'a [u8],
    /// The subject of the probe.
    pub subject: &'a [u8],
    pub probe: &'a [u8],
    pub group: &'a [u8],
    pub attack_type: &'a [u8],
    pub fold: &'a [u8],
    pub line: u64,
    /// Its line in a key, or 0.
    pub key_line: u64,
}

impl<'a> Trial<'a> {
    /// The id of what the probe was compared with.
    #[inline(always)]
    pub fn model_id(&self) -> &'a [u8] {
        if self.reference.is_empty() {
            self.model
        } else {
            self.reference
        }
    }

    /// What sorts trials into groups, attack types and folds.
    #[inline(always)]
    pub fn tags(&self) -> [&'a [u8]; 3] {
        [self.group, self.attack_type, self.fold]
    }

    /// With those of `tags` that are not empty in place of its own.
    #[inline(always)]
    pub fn tagged(self, tags: [&'a [u8]; 3]) -> Self {
        let own = self.tags();
        let [group, attack_type, fold] = [0, 1, 2].map(|tag| {
            if tags[tag].is_empty() {
                own[tag]
            } else {
                tags[tag]
            }
        });
        Self {
            group,
            attack_type,
            fold,
            ..self
        }
    }

    /// Whether a row of `model subject probe score` would be read back as this trial.
    pub fn fits_four_columns(&self) -> bool {
        let is_word = |id: &[u8]| !id.is_empty() && !id.iter().copied().any(is_punctuation);
        let class = if self.model == self.subject {
            Class::Genuine
        } else {
            Class::Impostor
        };
        (self.class, self.count) == (class, 1)
            && self.group.is_empty()
            && [self.model, self.subject, self.probe]
                .into_iter()
                .all(is_word)
    }

    pub fn write_four_columns(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        for id in [self.model, self.subject, self.probe] {
            out.write_all(id)?;
            out.write_all(b" ")?;
        }
        out.write_all(zmij::Buffer::new().format(self.score).as_bytes())?;
        out.write_all(b"\n")
    }
}

/// Whether a reader could take this byte for something other than part of an id.
fn is_punctuation(byte: u8) -> bool {
    byte <= b' ' || b"\",;|#".contains(&byte)
}

/// A name as one field of a score file. Different names stay different.
pub fn as_word(name: &str) -> String {
    let spell = |character: char| match u8::try_from(character) {
        Ok(byte) if is_punctuation(byte) || byte == b'%' => format!("%{byte:02X}"),
        _ => character.to_string(),
    };
    name.chars().map(spell).collect()
}

/// Trials as typed columns. Whole trials are put together only for the features that need ids.
pub trait Batch {
    fn classes(&self) -> &[Class];

    fn scores(&self) -> &[f64];

    /// Empty if each trial occurs once.
    fn counts(&self) -> &[u64] {
        &[]
    }

    fn trial(&self, row: usize) -> Trial<'_>;
}
