//! Recognising from their names that the arrays of a file each hold one class.

use crate::input::arrays::{NamedArrays, heading};
use crate::input::tables::header::words;
use crate::input::trials::labels::{is_label_word, usual_class};
use crate::scores::Class;

/// Whether one array is named for the genuine scores, and others for the other classes. A second
/// array of a class would be of another set or system.
pub fn has_an_array_per_class(arrays: &NamedArrays) -> bool {
    let count = |class| {
        arrays
            .names()
            .filter(|name| class_of_array(name) == Some(class))
            .count()
    };
    matches!(Class::ALL.map(count), [1, 1, 0 | 1] | [1, 0, 1])
}

/// The class of an array named like `genuine`, `imposter_scores` or Bob's `negatives`.
pub fn class_of_array(name: &str) -> Option<Class> {
    let mut words = words(heading(name));
    words.retain(|word| {
        !["score", "scores", "distance", "distances", "dist", "dists"].contains(&word.as_str())
    });
    let name = words.concat();
    match name
        .strip_suffix('s')
        .filter(|_| name != "pos")
        .unwrap_or(&name)
    {
        "gen" | "tar" | "pos" | "positive" => Some(Class::Genuine),
        "non" | "nontar" | "neg" | "negative" => Some(Class::Impostor),
        word if is_label_word(word) => usual_class(word.as_bytes()),
        _ => None,
    }
}
