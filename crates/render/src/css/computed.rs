//! Computed and resolved values.

use dom::NodeId;
use style::{properties::ComputedValues, servo_arc::Arc};

use crate::Mirror;

impl Mirror {
    /// Also under `display: none`, where it is worked out on each call. `None` outside the flat tree.
    pub fn style(&self, element: NodeId) -> Option<Arc<ComputedValues>> {
        let stored = self.with_element(element, |node| Some(node.primary_styles()?.clone()));
        stored.or_else(|| self.blitz().resolve_undisplayed_style(self.blitz_id(element)?))
    }

    /// What `getComputedStyle` gives. <https://drafts.csswg.org/cssom/#resolved-values>
    pub fn resolved_value(&self, element: NodeId, property: &str) -> String {
        self.blitz_id(element).map(|id| self.blitz().resolved_style_value(id, property)).unwrap_or_default()
    }
}
