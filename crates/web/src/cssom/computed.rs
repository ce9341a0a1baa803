//! <https://drafts.csswg.org/cssom/#dom-window-getcomputedstyle>

use std::time::Duration;

use engine::{Obj, Opt, Result};
use render::{
    Mirror,
    css::{Resolved, Subject, computed_properties},
};

use super::declaration::StyleDeclaration;
use crate::{
    agent::spend,
    dom::nodes::{ElementArgument, Node},
    layout::{Reason, with_layout, with_style},
};

const REASON: Reason = Reason::Forced("getComputedStyle");
const READ_COST: Duration = Duration::from_nanos(300);

/// It is live, so nothing is computed until it is read.
pub(super) struct Computed {
    pub element: Obj<Node>,
    /// Not of one of its pseudo-elements.
    pub is_of_element: bool,
    subject: Option<Subject>,
}

pub(super) fn get_computed_style(
    ElementArgument(element): ElementArgument,
    Opt(pseudo): Opt<Option<String>>,
) -> Result<Obj<StyleDeclaration>> {
    let pseudo = pseudo.flatten().unwrap_or_default();
    let subject = Subject::new(element.id, &pseudo);
    StyleDeclaration::computed(Computed { element, is_of_element: pseudo.is_empty(), subject })
}

impl Computed {
    fn subject(&self) -> Option<Subject> {
        self.subject.filter(|_| self.element.is_connected())
    }

    pub fn value(&self, property: &str) -> String {
        spend(READ_COST);
        let Some(subject) = self.subject() else { return String::new() };
        let read = |mirror: &mut Mirror| mirror.resolved_value(subject, property);
        let resolved = match with_style(&self.element, REASON, read) {
            Some(Resolved::NeedsLayout) => with_layout(&self.element, REASON, read),
            resolved => resolved,
        };
        if let Some(Resolved::Value(value)) = resolved { value } else { String::new() }
    }

    pub fn names(&self) -> &'static [&'static str] {
        let is_styled = self
            .subject()
            .and_then(|subject| with_style(&self.element, REASON, |mirror| mirror.is_styled(subject)));
        if is_styled == Some(true) { computed_properties() } else { &[] }
    }
}
