//! The interface of each kind of rule. Those of the rarer kinds have only what every rule has.

use engine::{Interface, Members, Obj, This, interface};
use render::css::{Rule, RuleContext, RuleKind};

use super::{
    declaration::StyleDeclaration,
    media_list::define_media,
    rule::CssRule,
    rule_list::{Block, css_rules, define_rule_editing},
};

/// Declares the interfaces. A row has the kind and its `type`, the parent interface and the members.
macro_rules! rules {
    ($($kind:ident $type:literal: $id:ident $name:literal extends $parent:ident, $define:expr;)*) => {
        $(interface!($id: $name extends $parent, $define);)*

        pub const RULES_EXPOSED: &[&Interface] = &[&CSS_RULE, &GROUPING, &CONDITION, $(&$id),*];

        pub fn interface_and_type(kind: RuleKind) -> (&'static Interface, u16) {
            match kind {
                $(RuleKind::$kind => (&$id, $type),)*
            }
        }
    };
}

rules! {
    Style 1: STYLE "CSSStyleRule" extends CSS_RULE, |members| {
        define_selectors(members, "selectorText");
        define_rule_editing(members);
    };
    Import 3: IMPORT "CSSImportRule" extends CSS_RULE, |_| {};
    Media 4: MEDIA "CSSMediaRule" extends CONDITION, define_media;
    FontFace 5: FONT_FACE "CSSFontFaceRule" extends CSS_RULE, define_style;
    Page 6: PAGE "CSSPageRule" extends GROUPING, define_style;
    Keyframes 7: KEYFRAMES "CSSKeyframesRule" extends CSS_RULE, define_keyframes;
    Keyframe 8: KEYFRAME "CSSKeyframeRule" extends CSS_RULE, |members| define_selectors(members, "keyText");
    Namespace 10: NAMESPACE "CSSNamespaceRule" extends CSS_RULE, |_| {};
    CounterStyle 11: COUNTER_STYLE "CSSCounterStyleRule" extends CSS_RULE, define_name;
    Supports 12: SUPPORTS "CSSSupportsRule" extends CONDITION, |_| {};
    Container 0: CONTAINER "CSSContainerRule" extends CONDITION, |_| {};
    LayerBlock 0: LAYER_BLOCK "CSSLayerBlockRule" extends GROUPING, define_name;
    LayerStatement 0: LAYER_STATEMENT "CSSLayerStatementRule" extends CSS_RULE, |_| {};
    NestedDeclarations 0: NESTED_DECLARATIONS "CSSNestedDeclarations" extends CSS_RULE, define_style;
    Property 0: PROPERTY "CSSPropertyRule" extends CSS_RULE, define_name;
    Scope 0: SCOPE "CSSScopeRule" extends GROUPING, |_| {};
    StartingStyle 0: STARTING_STYLE "CSSStartingStyleRule" extends GROUPING, |_| {};
    ViewTransition 0: VIEW_TRANSITION "CSSViewTransitionRule" extends CSS_RULE, |_| {};
}

interface!(pub CSS_RULE: "CSSRule", |members| {
    members.getter("type", |this: This<CssRule>| interface_and_type(this.kind).1);
    // The standard has setting it do nothing.
    members.attribute("cssText", |this: This<CssRule>| this.css_text(), |_: This<CssRule>, _: String| {});
    members.getter("parentRule", |this: This<CssRule>| this.parent_rule());
    members.getter("parentStyleSheet", |this: This<CssRule>| this.sheet());
    let types = [
        "STYLE_RULE", "CHARSET_RULE", "IMPORT_RULE", "MEDIA_RULE", "FONT_FACE_RULE", "PAGE_RULE", "KEYFRAMES_RULE",
        "KEYFRAME_RULE", "MARGIN_RULE", "NAMESPACE_RULE", "COUNTER_STYLE_RULE", "SUPPORTS_RULE",
    ];
    types.into_iter().zip(1_u16..).for_each(|(name, value)| members.constant(name, value));
});

interface!(GROUPING: "CSSGroupingRule" extends CSS_RULE, define_rule_editing);
interface!(CONDITION: "CSSConditionRule" extends GROUPING, |members| members.getter("conditionText", prelude));

fn prelude(this: This<CssRule>) -> String {
    this.block.prelude.borrow().clone()
}

fn define_name(members: &mut Members) {
    members.getter("name", prelude);
}

fn define_style(members: &mut Members) {
    members.forwarding("style", "cssText", |this: This<CssRule>| {
        this.block.same_object(&this.style, || StyleDeclaration::of_rule(&this))
    });
}

fn define_selectors(members: &mut Members, name: &'static str) {
    members.attribute(name, prelude, |this: This<CssRule>, text: String| {
        let context = this.parent.borrow().as_ref().map_or(RuleContext::Sheet, |parent| parent.context);
        if let Some(selectors) = Rule::parse_selectors(&text, context) {
            Block::set_prelude(&this.0.upcast(), selectors);
        }
    });
    define_style(members);
}

fn find_keyframe(keyframes: &Block, offsets: &str) -> Option<(usize, Obj<CssRule>)> {
    let offsets = Rule::parse_selectors(offsets, RuleContext::Keyframes)?;
    keyframes
        .rules
        .borrow()
        .iter()
        .cloned()
        .enumerate()
        .rfind(|(_, rule)| *rule.block.prelude.borrow() == offsets)
}

fn define_keyframes(members: &mut Members) {
    members.attribute("name", prelude, |this: This<Block>, name: String| Block::set_prelude(&this, name));
    members.getter("cssRules", css_rules);
    members.getter("length", |this: This<Block>| this.len());
    // A malformed keyframe is ignored.
    members.method("appendRule", |this: This<Block>, text: String| {
        drop(Block::insert(&this, &text, this.len()))
    });
    members.method("deleteRule", |this: This<Block>, offsets: String| {
        find_keyframe(&this, &offsets).map_or(Ok(()), |(index, _)| Block::delete(&this, index))
    });
    members.method("findRule", |this: This<Block>, offsets: String| {
        find_keyframe(&this, &offsets).map(|found| found.1)
    });
}
