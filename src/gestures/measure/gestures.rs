//! Gestures with their true error rates.

pub struct Gesture {
    pub id: String,
    /// From a `name` column, or else the id.
    pub name: String,
    pub eer: f64,
    pub score: Option<f64>,
}

pub struct Gestures {
    pub source: String,
    pub all: Vec<Gesture>,
}
