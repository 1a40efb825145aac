//! The words that each field has for the two errors.

/// The words for the two errors, in figures and tables. Keys stay the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Terms {
    /// FMR and FNMR, as in ISO/IEC 19795
    #[default]
    #[cfg_attr(feature = "cli", value(aliases = ["fnmr", "fmr/fnmr"]))]
    Fmr,
    /// FAR and FRR, with TAR
    #[cfg_attr(feature = "cli", value(aliases = ["frr", "tar", "far/frr"]))]
    Far,
    /// Miss and false alarm
    #[cfg_attr(feature = "cli", value(aliases = ["false-alarm"]))]
    Miss,
}

/// Each phrase in its three forms, in the order of the variants of `Terms`.
const PHRASES: [[&str; 3]; 9] = [
    ["TMR", "TAR", "Detection rate"],
    ["False match rate", "False accept rate", "False alarm rate"],
    ["False non-match rate", "False reject rate", "Miss rate"],
    ["True match rate", "True accept rate", "Detection rate"],
    ["False matches", "False accepts", "False alarms"],
    ["False non-matches", "False rejects", "Misses"],
    ["an FMR", "a FAR", "a P(fa)"],
    ["FNMR", "FRR", "P(miss)"],
    ["FMR", "FAR", "P(fa)"],
];

impl Terms {
    /// Rewords one of our own texts. It must contain no name from the user, which could be altered.
    pub(crate) fn reword(self, text: &str) -> String {
        let replace =
            |text: String, phrases: &[&str; 3]| text.replace(phrases[0], phrases[self as usize]);
        PHRASES.iter().fold(text.to_owned(), replace)
    }
}
