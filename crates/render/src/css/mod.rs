//! CSS, on Stylo: what the CSSOM keeps and edits, the sheets that apply, and computed values.

mod computed;
mod containers;
mod declarations;
mod dialect;
mod imports;
mod preludes;
pub(crate) mod properties;
mod rules;
pub(crate) mod sheets;
mod values;

use std::sync::{LazyLock, Once};

pub use computed::{Resolved, Subject};
pub use cssparser::serialize_identifier;
pub use declarations::DeclarationBlock;
pub use imports::{Import, leading_imports};
pub(crate) use properties::{STAND_IN, stylo_name};
pub use properties::{
    computed_properties, idl_attribute, is_supported, properties, property_for_idl_attribute,
};
pub use rules::{Rule, RuleContext, RuleKind};

use dom::{NodeId, Tree};
use selectors::matching::QuirksMode;
use style::{
    parser::ParserContext,
    properties::{PropertyDeclarationBlock, parse_style_attribute},
    servo_arc::Arc,
    shared_lock::{Locked, SharedRwLock},
    stylesheets::{CssRuleType, Origin, UrlExtraData, supports_rule::parse_condition_or_declaration},
};
use stylo_static_prefs::set_pref;
use url::Url;

pub(crate) static BLANK_URL: LazyLock<UrlExtraData> =
    LazyLock::new(|| Url::parse("about:blank").expect("it is a URL").into());

/// For a page's text that is parsed as if inside such a rule, in standards mode.
pub(crate) fn parser_context(base: &UrlExtraData, rule: CssRuleType) -> ParserContext<'_> {
    enable_features();
    ParserContext::new(
        Origin::Author,
        base,
        Some(rule),
        style_traits::ParsingMode::DEFAULT,
        QuirksMode::NoQuirks,
        Default::default(),
        None,
        None,
        Default::default(),
    )
}

/// <https://drafts.csswg.org/css-conditional/#dom-css-supports-conditiontext>
pub fn supports(condition: &str) -> bool {
    let context = parser_context(&BLANK_URL, CssRuleType::Style);
    let condition = dialect::translate(condition);
    cssparser::Parser::new(&condition)
        .parse_entirely(parse_condition_or_declaration)
        .is_ok_and(|condition| condition.eval(&context))
}

/// Comes before any parsing.
pub(crate) fn enable_features() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        set_pref!("layout.columns.enabled", true);
        set_pref!("layout.container-queries.enabled", true);
        set_pref!("layout.css.at-scope.enabled", true);
        set_pref!("layout.css.basic-shape-shape.enabled", true);
        set_pref!("layout.css.content.alt-text.enabled", true);
        set_pref!("layout.css.display-animations.enabled", true);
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
    Arc::new(lock.wrap(parse_style_attribute(
        &dialect::translate_for_rendering(text),
        &base.clone().into(),
        None,
        mode,
        CssRuleType::Style,
    )))
}
