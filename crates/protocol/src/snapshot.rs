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
    /// Its `iframe`, such as `iframe#card`. `None` for the page's own, unless that is one of several tabs.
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

impl Snapshot {
    /// One after another, each under its tab's number. A tab that died has none.
    pub fn of_tabs(tabs: Vec<Option<Self>>) -> Self {
        let named = |(number, tab): (usize, Option<Self>)| {
            tab.unwrap_or_default().0.into_iter().map(move |document| {
                let frame = document.frame.as_ref().map(|frame| format!("{frame} in ")).unwrap_or_default();
                DocumentSnapshot { frame: Some(format!("{frame}tab {number}")), ..document }
            })
        };
        Self((1..).zip(tabs).flat_map(named).collect())
    }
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
