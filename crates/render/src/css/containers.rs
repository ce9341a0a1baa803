//! `@container`. Stylo evaluates it, but parses it only for Gecko. So [`dialect`](super::dialect) disguises each such
//! rule as `@supports`, and this puts the real one in its place.

use cssparser::Parser;
use style::{
    servo_arc::Arc,
    shared_lock::{Locked, SharedRwLock},
    stylesheets::{
        ContainerRule, CssRule, CssRuleType, CssRules, Stylesheet, SupportsRule,
        container_rule::{ContainerCondition, ContainerConditions},
        supports_rule::SupportsCondition,
    },
};
use style_traits::arc_slice::ArcSlice;

/// The function whose argument is the query.
pub(super) const DISGUISE: &str = "\u{e000}container(";

/// Takes a sheet that can be written to, and gives one that any document can read.
pub(super) fn unmask(sheet: Stylesheet) -> Stylesheet {
    let (lock, read_only) = (&sheet.shared_lock, SharedRwLock::read_only());
    let contents = sheet.contents.read_with(&lock.read()).clone();
    unmask_among(&contents.rules, lock);
    let contents = read_only.wrap(contents.deep_clone(&read_only, None, &lock.read()));
    Stylesheet { contents, shared_lock: read_only, ..sheet }
}

/// The parser bounds how deep rules nest, and so this recursion.
fn unmask_among(list: &Locked<CssRules>, lock: &SharedRwLock) {
    let mut rules = std::mem::take(&mut list.write_with(&mut lock.write()).0);
    for rule in &mut rules {
        let children = match &*rule {
            CssRule::Style(rule) => rule.read_with(&lock.read()).rules.clone(),
            CssRule::Media(rule) => Some(rule.rules.clone()),
            CssRule::Supports(rule) => Some(rule.rules.clone()),
            CssRule::LayerBlock(rule) => Some(rule.rules.clone()),
            CssRule::Scope(rule) => Some(rule.rules.clone()),
            CssRule::StartingStyle(rule) => Some(rule.rules.clone()),
            _ => None,
        };
        children.inspect(|children| unmask_among(children, lock));
        // Stylo's deep clone would leave these under the old lock.
        if let CssRule::NestedDeclarations(nested) = rule {
            let block = nested.read_with(&lock.read()).block.read_with(&lock.read()).clone();
            nested.write_with(&mut lock.write()).block = Arc::new(SharedRwLock::read_only().wrap(block));
        }
        if let CssRule::Supports(disguised) = rule
            && let Some(container) = container_rule(disguised)
        {
            *rule = CssRule::Container(Arc::new(container));
        }
    }
    list.write_with(&mut lock.write()).0 = rules;
}

fn container_rule(disguised: &SupportsRule) -> Option<ContainerRule> {
    let SupportsCondition::FutureSyntax(text) = &disguised.condition else { return None };
    let context = super::parser_context(&super::BLANK_URL, CssRuleType::Container);
    let conditions = Parser::new(text.trim_ascii().strip_prefix(DISGUISE)?.strip_suffix(')')?)
        .parse_comma_separated(|input| ContainerCondition::parse(&context, input))
        .ok()?;
    Some(ContainerRule {
        conditions: ContainerConditions(ArcSlice::from_iter(conditions.into_iter())),
        rules: disguised.rules.clone(),
        source_location: disguised.source_location,
    })
}
