//! Gestures with their true error rates.

/// A gesture with its true error rate.
#[derive(Clone, Debug)]
pub struct Gesture {
    /// The gesture's id in the embeddings' labels.
    pub id: String,
    /// The gesture's name in tables and plots.
    pub name: String,
    /// Its measured equal error rate.
    pub eer: f64,
    /// An estimate of its quality, higher for a better gesture.
    pub score: Option<f64>,
}

pub struct Gestures {
    pub source: String,
    pub all: Vec<Gesture>,
}
