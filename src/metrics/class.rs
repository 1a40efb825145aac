//! The three classes of trials.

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
