//! A page as it ended.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SnapshotKind {
    /// What the user can see: the text, and what the form controls hold.
    Text,
    Html,
}

/// The page's document, then those of its frames, parents first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Snapshot(pub Vec<DocumentSnapshot>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DocumentSnapshot {
    /// Its `iframe`, such as `iframe#card`. `None` for the page's own.
    pub frame: Option<String>,
    pub content: String,
    pub controls: Vec<Control>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Control {
    /// Such as `input#email`, which need not be the only one of that name.
    pub element: String,
    pub value: String,
}

/// Each line ends in a line break.
impl fmt::Display for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for DocumentSnapshot { frame, content, controls } in &self.0 {
            frame.iter().try_for_each(|frame| writeln!(out, "--- {frame}"))?;
            if !content.is_empty() {
                writeln!(out, "{content}")?;
            }
            controls
                .iter()
                .try_for_each(|Control { element, value }| writeln!(out, "{element} = {value:?}"))?;
        }
        Ok(())
    }
}
