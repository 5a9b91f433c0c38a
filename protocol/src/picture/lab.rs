//! The design lab.

use serde::{Deserialize, Serialize};

use super::HeatMap;

/// One write load run under several designs, each on a scratch cluster of its own.
///
/// Buttons: the statements in [`LabPicture::EXPERIMENTS`]. Each takes `rows=N`, and asks for this
/// view. Before the first, there are no measures and no trials.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LabPicture {
    /// The comparison, in one sentence.
    pub headline: String,
    /// `families` or `keys`; empty before the first experiment.
    pub experiment: String,
    /// What was run, in words.
    pub setup: String,
    /// What was measured. For each of them, less is cheaper unless its meaning says otherwise.
    pub measures: Vec<Measure>,
    /// The designs.
    pub trials: Vec<LabTrial>,
}

impl LabPicture {
    /// Each experiment's statement, and the question that it answers.
    pub const EXPERIMENTS: [(&str, &str); 2] = [
        (".lab families", "What do more families cost a writer?"),
        (".lab keys", "Which row key spreads the writes, and what does a range cost then?"),
    ];
}

/// Something that is measured in every trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// A short name.
    pub name: String,
    /// Exactly what was counted.
    pub meaning: String,
}

/// One design, and what it came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LabTrial {
    /// The design: "3 families", or "salted".
    pub title: String,
    /// Its flush policy, or an example of its keys.
    pub detail: String,
    /// One for each of the picture's measures.
    pub figures: Vec<Figure>,
    /// Where the writes went. Only for row keys.
    pub heat: Option<HeatMap>,
}

/// A measurement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The number, for drawing a bar beside the other trials'.
    pub value: f64,
    /// The number with its unit.
    pub text: String,
}
