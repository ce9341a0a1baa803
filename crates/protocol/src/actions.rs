//! What the user does, and how long replies take.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Place;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Actions {
    /// The first that matches a request holds.
    pub latencies: Vec<Latency>,
    /// Performed in order, once the page has loaded.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Latency {
    pub url_part: String,
    pub delay: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    /// Where the actions file says so.
    pub place: Place,
    /// The line as the user wrote it.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Wait(Duration),
}
