//! CSS, on Stylo.

mod computed;
pub(crate) mod sheets;

use std::sync::Once;

use dom::{NodeId, Tree};
use selectors::matching::QuirksMode;
use style::{
    properties::{PropertyDeclarationBlock, parse_style_attribute},
    servo_arc::Arc,
    shared_lock::{Locked, SharedRwLock},
    stylesheets::CssRuleType,
};
use stylo_static_prefs::set_pref;
use url::Url;

/// Comes before any parsing.
pub(crate) fn enable_features() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        set_pref!("layout.columns.enabled", true);
        set_pref!("layout.container-queries.enabled", true);
        set_pref!("layout.css.at-scope.enabled", true);
        set_pref!("layout.css.basic-shape-shape.enabled", true);
        set_pref!("layout.css.content.alt-text.enabled", true);
        set_pref!("layout.css.has-selector.enabled", true);
        set_pref!("layout.css.nth-child-of.enabled", true);
        set_pref!("layout.css.progress-function.enabled", true);
        set_pref!("layout.css.starting-style-at-rules.enabled", true);
        set_pref!("layout.css.tree-counting-functions.enabled", true);
        set_pref!("layout.flexbox.balance", true);
        set_pref!("layout.grid.enabled", true);
        set_pref!("layout.unimplemented", true);
        set_pref!("layout.variable_fonts.enabled", true);
    });
}

pub(crate) fn quirks_mode(tree: &Tree, node: NodeId) -> QuirksMode {
    match tree.document(tree.node_document(node)).map(|document| document.mode) {
        Some(dom::QuirksMode::Quirks) => QuirksMode::Quirks,
        _ => QuirksMode::NoQuirks,
    }
}

pub(crate) fn parse_block(
    text: &str,
    base: &Url,
    mode: QuirksMode,
    lock: &SharedRwLock,
) -> Arc<Locked<PropertyDeclarationBlock>> {
    Arc::new(lock.wrap(parse_style_attribute(text, &base.clone().into(), None, mode, CssRuleType::Style)))
}
