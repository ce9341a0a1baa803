//! What the user does, and how long replies take.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Key, Place, Viewport};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Actions {
    /// The first that matches a request holds.
    pub latencies: Vec<Latency>,
    /// Performed in order once the page has loaded, but for those that have a time.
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
    /// The tab that the user is in, counting from 0.
    pub tab: usize,
    /// The page time of an `at` line.
    pub at: Option<Duration>,
    /// Where the actions file says so.
    pub place: Place,
    /// The line as the user wrote it.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Wait(Duration),
    Hide,
    /// The user turns to this tab, which shows it.
    Show {
        tab: usize,
        hides_the_last: bool,
    },
    /// The keys go down in order, and come up in reverse.
    Press(Vec<Key>),
    /// Turns the wheel where the mouse is, by so many pixels right and down.
    Wheel(i32, i32),
    Resize(Viewport),
    /// On the first element that matches, once it is ready for the verb.
    On {
        selector: String,
        verb: Verb,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    Hover,
    Click,
    DoubleClick,
    /// Clicks unless the checkbox or radio button is already in this state.
    Check(bool),
    Type(String),
    /// Options, by value or label.
    Select(Vec<String>),
    /// Moves the mouse there and turns its wheel.
    Wheel(i32, i32),
    ScrollIntoView,
    /// Waits for this text.
    Expect(String),
}

impl Verb {
    pub fn uses_mouse(&self) -> bool {
        matches!(self, Self::Hover | Self::Click | Self::DoubleClick | Self::Check(_) | Self::Wheel(..))
    }
}
